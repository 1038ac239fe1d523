"""The options of `play`, `replay` and `run --save`."""

import errno
import json
import os
from pathlib import Path

import pytest

from interpreter.play import saves

BROKEN = 'extends deal\nalways "nobody is rich": every p in players has money_10 not in p.bank'


def bots():
    return saves.open_save(saves.latest())[0].bots


@pytest.mark.parametrize(
    ("options", "seats"),
    [
        ("", "You are Ann, against the bot Bob"),
        ("--players 4", "You are Ann, against the bots Bob, Cy and Dee"),
        ("--people Bob,Zoë --players 3", "You are Bob and Zoë, against the bot Ann"),
        ("--people 3", "You are Ann, Bob and Cy (seed"),
        ("--bots random,greedy", "You are Ann, against the bots Bob and Cy"),
    ],
)
def test_seats(play, options, seats):
    assert seats in play(f"deal {options}")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("", "name the rules to play"),
        ("deal --players 9", "is for 2 to 5 players, not 9"),
        ("deal --people 3 --players 2", "3 people do not fit in 2 seats"),
        ("deal --people 0", "how many people are at the keyboard, and not `0`"),
        ("deal --people 9999999999", "how many people are at the keyboard"),
        ("--resume deal", "holds no saved game or other scenario"),
        ("deal --people Ann,ann", "two players are called"),
        ("deal --people Ann,", "a player's name is one word"),
        ("deal --bots gredy", "Did you mean `greedy`?"),
        ("deal --players 4 --bots random,random", "one for each of the 3"),
        ("deal --moves 2", "goes with `--from`"),
        ("--resume", "there is no unfinished game"),
        ("--resume nowhere.rules", "there is no rules file"),
        ("--resume --seed 3", "cannot go with `--resume`"),
        ("--from deal", "holds no saved game or other scenario"),
    ],
)
def test_a_wrong_call_says_why_and_saves_nothing(play, saves_folder, arguments, reason):
    assert reason in play(arguments, code=2) and not saves_folder.exists()


def test_each_new_game_has_its_own_seed_and_file(play, saves_folder):
    play("deal")
    play("deal")
    assert len({saves.open_save(path)[0].seed for path in saves_folder.iterdir()}) == 2


def test_resume_takes_the_latest_unfinished_game_with_its_bots(play, moves, cli, saves_folder):
    play("deal --seed 1 --players 3 --bots random,greedy", "1", "quit")
    before, path = moves(), saves.latest()
    play("crazy_eights --seed 1")
    assert cli("run", "bid", "--set", "turn_limit=1", "--save", saves_folder)[0] == 0
    for age, each in enumerate(sorted(saves_folder.iterdir(), key=lambda each: "deal" in each.name)):
        os.utime(each, (0, 1000 - age))
    assert "Crazy Eights" in play("--resume")
    assert "The game goes on after 1 move." in play("deal --resume", "1")
    assert saves.latest() == path and moves()[:-1] == before and bots() == {"Bob": "random", "Cy": "greedy"}
    assert "You are Bob, against the bots Ann and Cy" in play(f"{path} --resume --people bob")


def test_a_save_cannot_name_code_to_run(play, write):
    write("raise SystemExit(9)", "trap.py")
    write('extends deal\nscenario "s":\n    players Ann, Bob\n    # Bob is the bot trap:Bot\n')
    assert "only `--bots` can seat" in play("--resume my.rules") and bots() == {"Bob": "greedy"}


def test_from_takes_other_rules_settings_a_seed_and_some_of_the_moves(play, position, write, moves):
    start = position("set birthday_gift = 3", "given Ann.hand = birthday, money_1", "Ann: bank money_1")
    assert "The scenario has made 1 move" in play(start) and moves() == ["Ann: bank money_1"]
    write('extends deal\nchange card birthday: title "Party"')
    out = play(f"my.rules {start} --moves 0 --seed 5 --set birthday_gift=4")
    assert "Party" in out and "pays you 4M" in out and "(seed 5)" in out and moves() == []
    assert "It's My Birthday" in play(f"deal --from {saves.latest()}")


def test_save_goes_on_in_another_file_and_replaces_none(play, write):
    write("mine", "taken.rules")
    out = play("deal --seed 1 --save taken.rules", "save taken", "save taken.rules/x", "save my game", "1")
    assert "is saved as `taken-2.rules`" in out and "exists already" in out and "cannot be written" in out
    assert Path("taken.rules").read_text(encoding="utf-8") == "mine"
    assert [len(saves.open_save(name)[0].moves) for name in ("taken-2.rules", "my game.rules")] == [0, 1]


def test_on_a_full_disk_play_goes_on_and_no_move_is_lost(play, position, monkeypatch, moves):
    writes = []

    def filling(descriptor):
        writes.append(descriptor)
        if len(writes) > 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", filling)
    out = play(position("given Ann.hand = money_1, money_2, money_3"), "1", "1", code=2)
    assert "cannot be saved" in out.after("1") and moves() == ["Ann: bank money_1"]
    with saves.latest().open("a", encoding="utf-8") as file:
        file.write(out.rpartition("for the rest:\n")[2])
    assert moves() == ["Ann: bank money_1", "Ann: bank money_2"]


def test_a_rule_that_breaks_down_costs_nothing_and_leaves_a_failing_test(play, position, moves, cli):
    out = play(position("given Ann.hand = money_10, money_1", rules=BROKEN), "bank 10M", "bank 1M")
    assert "nobody is rich" in out and moves() == ["Ann: bank money_1"]
    (report,) = saves.folder().glob("*-failure.rules")
    code, _, err = cli("test", report)
    assert code == 1 and "nobody is rich" in err
    code, _, err = cli("replay", report)
    assert code == 1 and "it happened at move 1" in err


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_replay_tells_what_run_told(cli, tmp_path, options):
    path = tmp_path / "game.rules"
    code, told, err = cli("run", "bid", "--bots", "random", "--set", "turn_limit=6", "--save", path, *options)
    assert code == 0 and str(path) in err and cli("test", path)[0] == 0
    again = cli("replay", path, *options)[1]
    if options:  # The rules are now lines of the save.
        told, again = ([json.loads(line).get("text") for line in text.splitlines()] for text in (told, again))
    assert again == told and len(told) > 50


def test_run_save_keeps_the_move_in_which_a_rule_broke_down(cli, write):
    write('extends deal\nalways "short": turn_number < 3')
    assert cli("run", "my.rules", "--bots", "random", "--save", "game")[0] == 1
    assert (cli("test", "game.rules")[0], cli("test", "game-failure.rules")[0]) == (0, 1)


def test_replay_keeps_secrets_unless_asked(cli, position):
    rules = "extends deal\nmove tuck(card from me.hand) along with lay: put card under deck"
    path = position("given Ann.hand = hotel", "Ann: tuck hotel", rules=rules).split()[1]
    assert "Ann: tuck (a card)\n\nThe game is not over" in cli("replay", path)[1]
    assert "hotel" not in cli("replay", path, "--as", "Bob")[1]
    assert "Ann: tuck hotel" in cli("replay", path, "--as", "ann")[1]
    assert "put Hotel under deck" in cli("replay", path, "--trace")[1]
    assert cli("replay", path, "--as", "Cy")[:2] == (2, "")


def test_more_moves_than_a_scenario_has_are_refused(play, position):
    start = position("given Ann.hand = money_1", "Ann: bank money_1")
    assert "the scenario has 1 move" in play(f"{start} --moves 2", code=2)


def test_a_save_that_is_named_as_rules_points_to_resume(play):
    assert "This is a new game" not in play("deal --save old")
    assert "This is a new game under the rules in `old`. `--resume`" in play("old")


def test_replay_gives_the_command_that_goes_on_with_that_file(play, position, cli):
    play("deal --save old")
    assert cli("replay", "old.rules")[1].endswith("  rulelang play --resume old.rules\n")
    position()
    assert cli("replay", "start", "--scenario", 1)[1].endswith("  rulelang play --from start --scenario 1\n")
    assert "holds no saved game" in cli("replay", "deal")[2]


def test_a_file_in_the_place_of_the_folder_is_named(cli, write):
    write("mine", "notes")
    code, _, err = cli("run", "deal", "--save", "notes/game.rules")
    assert code == 2 and "`notes` is not a folder" in err


def test_what_a_bot_prints_stays_out_of_the_results(cli, write):
    for command in (["run"], ["simulate", "--games", 1]):
        name = f"talker_{command[0]}"
        write(
            "print('loading')\ndef bot(seat):\n    print('thinking')\n    return seat.moves[0]", f"{name}.py"
        )
        code, out, err = cli(*command, "crazy_eights", "--bots", f"{name}:bot", "--json")
        assert code == 0 and all(map(json.loads, out.splitlines()))
        assert "loading" in err and "thinking" in err


def test_run_gives_up_a_game_that_does_not_end(cli):
    code, out, err = cli("run", "deal", "--bots", "random", "--max-moves", "7")
    assert code == 1 and "Turn 1" in out
    assert "error: this game is not over after 7 moves" in err and "--max-moves" in err
