"""The lobby and the workshop, as the host's page asks for them."""

import pytest
from server.serving import scenario


def put(folder, name, text):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def check(server, text, name="my.rules"):
    return server.host.ask("check", name=name, text=text)


def test_the_lobby_offers_the_shelf_and_the_folder_for_the_games_that_they_fit(server):
    put(server.folder, "nine.rules", "extends deal\nset hand_limit = 9")
    put(server.folder, "any.rules", "set starting_hand = 4")
    put(server.folder, "broken.rules", "extends nowhere")
    put(server.folder, "tests.rules", scenario("deal", "Ann Bob"))
    offered = server.host.ask("offerings")
    extras = {game["key"]: set(game["extras"]) for game in offered["games"]}
    assert {"file:nine.rules", "file:any.rules", "two_decks"} <= extras["deal"] & extras["deal_official"]
    assert extras["hearts"] == {"file:any.rules"} and "file:tests.rules" not in extras["deal"]
    assert offered["broken"] == ["broken.rules"]


def test_the_lobby_starts_from_the_command_line(start, tmp_path):
    elsewhere = put(tmp_path, "elsewhere/short.rules", "extends bid\nset sets_to_win = 1")
    server = start([str(elsewhere), "no_trades"], settings={"starting_hand": "2"})
    chosen = server.host.ask("offerings")["start"]
    assert (chosen["game"], chosen["extras"][1:], chosen["settings"]) == (
        "bid",
        ["no_trades"],
        {"starting_hand": "2"},
    )
    ann, _ = server.sit(server.deal("Ann Bob", **chosen))
    assert ann.picture["view"]["counters"]["Ann.sets_to_win"] == 1
    assert len(ann.picture["view"]["zones"]["Ann.hand"]) == 3


def test_a_clash_names_both_files(server):
    for number in (5, 9):
        put(server.folder, f"keep{number}.rules", f"extends deal\nset hand_limit = {number}")
    (clash,) = server.host.ask("preview", game="deal", extras=["file:keep5.rules", "file:keep9.rules"])[
        "problems"
    ]
    assert all(name in str(clash) for name in ("keep5.rules", "keep9.rules", "hand_limit"))
    assert str(server.folder) not in str(clash)


def test_a_wrong_setting_is_reported_beside_the_settings(server):
    found = server.host.ask("preview", game="hearts", settings={"cards_passed": "many"})
    passing = next(setting for setting in found["settings"] if setting["name"] == "passing")
    assert ["across", "Across the table"] in passing["choices"]
    assert "many" in found["problems"][0]["message"] and "players" not in found


def test_a_wrong_number_of_seats_or_no_person_is_refused(server):
    assert "4" in server.host.ask("deal", game="hearts", seats=[{"name": "Ann"}])["error"]
    assert (
        "person" in server.host.ask("deal", game="deal", seats=[{"name": "A", "bot": "random"}] * 2)["error"]
    )


def test_the_workshop_places_each_problem_and_runs_the_scenarios(server):
    (problem,) = check(server, "extends deal\nset hand_limt = 3")["problems"]
    assert [problem[key] for key in ("file", "line", "column", "width")] == ["my.rules", 2, 5, 9]
    assert "`hand_limit`" in problem["message"]
    found = check(server, scenario("deal", "Ann Bob") + "    Ann: end\n    expect waiting for Ann\n")
    assert [(each["passed"], each["players"], each["moves"]) for each in found["scenarios"]] == [
        (False, ["Ann", "Bob"], 1)
    ]
    assert "waiting for Bob" in found["problems"][0]["message"]


def test_a_variant_that_names_no_game_is_told_so_and_can_still_be_dealt(server):
    (problem,) = server.host.ask("check", name="my.rules", text="set starting_hand = 3", game="bid")[
        "problems"
    ]
    assert problem["fixes"][0]["lines"] == ["extends bid"]
    _, bob = server.sit(server.deal("Ann Bob", "set starting_hand = 3"))
    assert len(bob.picture["view"]["zones"]["Bob.hand"]) == 3


def test_a_scenario_can_be_started_before_or_after_its_moves(server):
    text = scenario("deal", "Ann Bob", "Ann.hand = money_1") + "    Ann: end\n"
    turns = [
        server.sit(server.deal("Ann Bob", text, played=played))[0].picture["view"]["turn"]
        for played in (False, True)
    ]
    assert turns == [1, 2]


@pytest.mark.parametrize("how", ["relative", "absolute", "link"])
def test_the_workshop_reaches_no_file_outside_the_served_folder(server, tmp_path, how):
    outside = put(tmp_path, "private.rules", "extends deal\nset hand_limit = 77")
    put(server.folder, "inside.rules", "extends deal\nset hand_limit = 8")
    target = outside.as_posix() if how == "absolute" else f"../{tmp_path.name}/private"
    if how == "link":
        try:
            (server.folder / (target := "link.rules")).symlink_to(outside)
        except OSError:
            pytest.skip("this user cannot make symbolic links")
    assert check(server, "extends inside")["problems"] == []
    variant = {"name": "my.rules", "text": f'extends "{target}"'}
    replies = [
        server.host.ask("check", **variant),
        server.host.ask("fuzz", **variant),
        server.host.ask("preview", variant=variant),
        server.host.ask("deal", variant=variant, seats=[{"name": "Ann"}, {"name": "Bob"}]),
    ]
    assert all("there is no rules file" in reply["problems"][0]["message"] for reply in replies)
    assert "not in the served folder" in server.host.ask("read", key=f"file:{target}")["error"]
    assert "not on offer" in server.host.ask("preview", game="deal", extras=[f"file:{target}"])["error"]


@pytest.mark.parametrize("name", ["../my.rules", "/my.rules", "a\\b.rules", "my.txt", ""])
def test_the_workshop_takes_only_a_plain_file_name(server, name):
    assert "plain name" in check(server, "extends deal", name)["error"]


def test_the_workshop_opens_a_file_and_never_writes_one(server):
    path = put(server.folder, "mine.rules", "extends deal\n")
    assert {"key": "file:mine.rules", "name": "mine.rules"} in server.host.ask("files")["files"]
    assert server.host.ask("read", key="file:mine.rules")["text"] == "extends deal\n"
    server.deal("Ann Bob", variant={"name": "mine.rules", "text": "extends bid\n"})
    assert path.read_text(encoding="utf-8") == "extends deal\n"


def test_a_finding_of_the_fuzzer_is_a_scenario_that_fails(server):
    text = 'extends crazy_eights\nalways "nobody plays": discard is empty\n'
    (finding,) = server.host.ask("fuzz", name="my.rules", text=text, seconds=3, seed=1)["findings"]
    assert finding["problem"]["line"] == 2
    assert [each["passed"] for each in check(server, f"{text}\n{finding['scenario']}")["scenarios"]] == [
        False
    ]
