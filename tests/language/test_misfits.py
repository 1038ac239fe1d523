"""What a user is told when the files of a stack do not fit together."""

import pytest

from interpreter import IllegalMove, RulesError, load
from interpreter.scenarios.discovery import scenario_files
from rulelang.files.lookup import passed_over, shipped
from rulelang.printing import part_texts


def problems(*origins):
    with pytest.raises(RulesError) as raised:
        load(*origins)
    return raised.value.problems


@pytest.fixture
def pair(write, pytestconfig):
    """Two variants of the sandbox, `a` and `b`."""
    write((pytestconfig.rootpath / "tests/language/sandbox.rules").read_text("utf-8"), "sandbox.rules")
    return lambda a, b: [write(f"extends sandbox\n{a}", "a.rules"), write(f"extends sandbox\n{b}", "b.rules")]


@pytest.mark.parametrize("order", [1, -1])
def test_a_change_of_every_card_does_not_clash_with_removing_one(pair, order):
    cards = load(*pair("change every card: copies 7", "remove card dime")[::order]).ruleset.cards
    left = ("penny", "nickel", "tip")
    assert {card.name: card.copies for card in cards if not card.removed} == dict.fromkeys(left, 7)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("change", "removal"),
    [
        ("change card dime: copies 5", "remove card dime"),
        ("change step act: ask current to end", "remove step act"),
        ("change table fruit:\n    name | price\n    pear | 9", "remove row pear"),
    ],
)
def test_a_copy_of_the_change_settles_its_clash_with_a_removal(pair, write, change, removal, order):
    both = pair(change, removal)[::order]
    assert "two variants clash" in problems(*both)[0].message
    settled = load(write(f"extends {both[0]}, {both[1]}\n{change}", "c.rules"))
    assert part_texts(settled.loaded) == part_texts(load(both[::order][0]).loaded)


def test_a_clash_of_texts_alone_says_how_texts_combine(pair):
    (clash,) = problems(*pair('change card tip: text "A."', 'change card tip: text "B."'))
    assert "the text of card tip" in clash.message and "{usual}" in clash.advice
    (clash,) = problems(*pair(*(f'change card tip:\n    text "{n}"\n    copies {n}' for n in (1, 2))))
    assert "text" not in clash.message + clash.advice


@pytest.mark.parametrize(
    "change",
    [
        "change define suit_to_match(n: number) = clubs",
        "change define is_wild(c: card) = usual or c.rank is two",
    ],
)
def test_an_error_in_a_shipped_file_leads_back_to_the_change_behind_it(write, change):
    mine = write(f"extends crazy_eights\nset starting_hand = 6\n{change}")
    for problem in problems(mine):
        assert problem.pos.source.name.endswith("crazy_eights.rules")
        assert [pos.brief for pos, _ in problem.related] == [f"{mine}:3"]


def test_a_second_game_is_pointed_out_by_its_heading():
    assert problems("hearts", "crazy_eights")[0].pos.source_line.startswith('game "Crazy Eights"')


def test_a_copy_of_a_game_under_a_shipped_house_rule_is_told_the_way_out(write):
    (problem,) = problems(write(shipped()["bid"].read_text("utf-8"), "bid.rules"), "no_trades")
    assert len(problem.related) == 2 and "`extends bid`" in problem.advice


def test_a_file_that_a_shipped_name_hides_is_pointed_out(write, monkeypatch):
    mine = write("extends crazy_eights\nset starting_hand = 6", "crazy_eights.rules")
    (warning,) = passed_over(["Crazy_Eights", "hearts"])
    assert str(warning).startswith("crazy_eights.rules:1:1: warning: `crazy_eights` means the shipped rules")
    assert passed_over(["crazy_eights", mine]) == passed_over([mine]) == []
    monkeypatch.chdir(shipped()["crazy_eights"].parent)
    assert passed_over(["crazy_eights"]) == []


def test_a_folder_is_tested_whole_though_two_files_share_a_name(write):
    paths = [write('scenario "s":\n    players 2', name) for name in ("x.rules", "x.rules.txt")]
    assert list(map(str, scenario_files(["."]))) == paths


@pytest.mark.parametrize("title", ["Big Tip!", "big tip! Ann"])
def test_a_move_that_gives_a_title_is_told_the_name(sandbox, title):
    game = sandbox('change card tip: title "Big Tip!"').new_game(["Ann"], given={"Ann.hand": ["tip"]})
    with pytest.raises(IllegalMove, match=r"not its title\. Did you mean `tip`"):
        game.apply("Ann", f"play {title}")


@pytest.mark.parametrize("command", ["check", "show", "test"])
def test_a_command_warns_of_the_file_that_a_shipped_name_hides(write, cli, command):
    write("extends crazy_eights\nset starting_hand = 6", "crazy_eights.rules")
    code, _, err = cli(command, "crazy_eights")
    assert code == 0 and err.count("write `crazy_eights.rules` in full") == 1


@pytest.mark.parametrize(("typed", "meant"), [("wv.rules", None), ("mien", "mine.rules"), ("deel", "deal")])
def test_a_missing_file_is_likened_to_others_by_its_name_alone(write, typed, meant):
    write("extends deal", "mine.rules")
    write("extends deal", "a.rules")
    assert problems(typed)[0].suggestion == meant
