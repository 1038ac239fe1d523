"""`run`, `check`, `test` and `list`: what goes to which stream, and the exit codes."""

import json
import re

import pytest

from interpreter import load
from rulelang.files.catalogue import catalogue

RANDOM = ("--bots", "random")
SHORT = ("--set", "turn_limit=6", *RANDOM)
SCENARIOS = """
    extends deal

    scenario "right":
        players Ann, Bob
        expect waiting for Ann

    scenario "wrong":
        players Ann, Bob
        given Ann.hand = money_1, house
        expect Ann.hand = money_1, hotel
"""


@pytest.mark.parametrize("game", ["deal", "deal_official", "bid"])
def test_run_tells_a_whole_game(cli, game):
    code, out, err = cli("run", game, "--players", 4, *RANDOM)
    assert (code, err) == (0, "")
    assert "P1, P2, P3 and P4" in out.splitlines()[0] and "\nTurn 4: P4\n" in out
    assert re.fullmatch(r"P\d wins\.|The game is drawn\.", out.splitlines()[-1])
    assert "\x1b" not in out


def test_run_needs_only_the_rules_and_the_seed_decides_the_game(cli):
    plain, again, other = (
        cli("run", "deal", "--set", "turn_limit=4", *seed) for seed in ([], ["--seed", 0], ["--seed", 1])
    )
    assert plain == again and plain[0] == 0
    assert plain[1].splitlines()[1:] != other[1].splitlines()[1:]


def test_run_tells_the_sentences_of_the_rules_and_no_secret(cli, write):
    variant = write('step greet before draw_cards: say "Hello {current}, holder of {top(current.hand)}."')
    assert "  Hello P1, holder of a card.\n" in cli("run", "deal", variant, *SHORT)[1]


def test_a_trace_gives_the_stack_and_the_line_behind_each_thing(cli, write):
    variant = write('rule cheer:\n    after draw when during turn: say "Hooray."')
    code, out, _ = cli("run", "deal", variant, "--trace", *SHORT)
    assert code == 0
    assert "  Hooray.  (rule cheer, my.rules:2)\n" in out
    assert re.search(r"\[turn > draw\] .+\(event draw, drawing\.rules:\d+\)", out)


@pytest.mark.parametrize("trace", [[], ["--trace"]])
def test_json_lines_hold_enough_to_play_the_game_again(cli, trace):
    code, out, err = cli("run", "bid", "--players", 3, "--seed", 5, "--json", *trace, *SHORT)
    start, *records, end = map(json.loads, out.splitlines())
    assert (code, start["kind"], end["kind"]) == (0, "start", "end") and "error" not in err
    assert any(record["kind"] == "trace" for record in records) == bool(trace)
    game = load("bid", settings={"turn_limit": 6}).new_game(start["players"], start["seed"])
    for record in records:
        if record["kind"] == "move":
            game.apply(record["player"], record["text"])
    assert game.over and list(game.winners) == end["winners"]


def test_a_rule_that_fails_in_a_run_gives_its_line_and_the_stack(cli, write):
    variant = write("rule oops:\n    after draw when turn_number = 2: plays_left = 1 / (turn_number - 2)")
    code, out, err = cli("run", "deal", variant, *RANDOM)
    assert code == 1 and "Turn 1: P1" in out
    assert err.startswith("my.rules:2:51: error: this divides by zero\n")
    assert "turn: actor P2\n" in err and "draw: actor P2, amount 2" in err


def test_check_of_sound_rules(cli):
    assert cli("check", "deal") == (0, "deal: no problems found\n", "")


def test_check_shows_the_place_the_line_a_marker_and_the_nearest_name(cli, write):
    code, out, err = cli("check", write("extends deal\nset hand_limt = 9"))
    first, line, marker = err.splitlines()
    assert (code, out) == (1, "my.rules: 1 error\n")
    assert first.startswith("my.rules:2:5: error: ") and first.endswith("Did you mean `hand_limit`?")
    assert (line, marker) == ("  2 | set hand_limt = 9", "    |     ^^^^^^^^^")


def test_a_warning_does_not_fail_check(cli, write):
    code, out, err = cli("check", write("extends deal\nsetting spare = 1"))
    assert (code, out) == (0, "my.rules: 1 warning\n")
    assert err.startswith("my.rules:2:9: warning: ")


@pytest.mark.parametrize("command", ["run", "check", "test"])
def test_wrong_rules_exit_with_1(cli, write, command):
    code, _, err = cli(command, write("extends deal\nremove card jackpt"))
    assert code == 1 and err.startswith("my.rules:2:13: error: ")


def test_a_failing_scenario_shows_expected_against_found(cli, write):
    code, out, err = cli("test", write(SCENARIOS))
    assert (code, out) == (1, "FAILED my.rules:7: wrong\n1 passed, 1 failed\n")
    assert "my.rules:10:5: error: expected Ann.hand = money_1, hotel, but found money_1, house\n" in err
    assert "missing: hotel\n" in err and "not expected: house\n" in err


def test_test_takes_folders_and_runs_only_the_scenarios_written_there(cli, write):
    write(SCENARIOS.replace("hotel", "house"), "house/deep/a.rules")
    write('extends "deep/a"\nscenario "more":\n    players 2\n    expect waiting for P1', "house/b.rules")
    write("not rules", "house/notes.txt")
    assert cli("test", "house") == (0, "3 passed, 0 failed\n", "")
    assert cli("test", "house/b.rules") == (0, "1 passed, 0 failed\n", "")


def test_test_of_a_shipped_name_runs_the_scenarios_that_ship_with_it(cli):
    code, out, _ = cli("test", "deal_official", "--verbose")
    assert code == 0 and "pass go draws two" in out and out.endswith(" passed, 0 failed\n")


def test_list_gives_each_ruleset_a_line_and_says_that_deal_is_not_the_boxed_game(cli):
    code, out, err = cli("list")
    lines = {line.split()[0]: line for line in out.splitlines() if line.strip()}
    assert (code, err) == (0, "")
    assert {"deal", "deal_official", "bid"} <= {entry.name for entry in catalogue()} <= set(lines)
    assert "French" in lines["deal"] and "differs from the boxed game" in lines["deal"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("", "usage:"),
        ("rnu deal", "Did you mean `run`?"),
        ("run", "RULES"),
        ("run dael", "Did you mean `deal`?"),
        ("run deal --players 6", "2 to 5 players"),
        ("run deal --players two", "`two` is not a whole number"),
        ("run deal --seed x", "`x` is not a whole number"),
        ("run deal --bots randon", "Did you mean `random`?"),
        ("run deal --players 3 --bots random,random", "3"),
        ("run deal --set hand_limit", "NAME=VALUE"),
        ("run deal --set hand_limt=9", "Did you mean `hand_limit`?"),
        ("run deal --set hand_limit=yes", "a number is needed"),
        ("run deal --fast", "--fast"),
        ("check missing.rules", "missing.rules"),
        ("check .", "is a folder"),
        ("test missing.rules", "missing.rules"),
        ("list dael", "Did you mean `deal`?"),
    ],
)
def test_a_wrong_call_exits_with_2_and_says_why(cli, tmp_path, monkeypatch, call, cause):
    monkeypatch.chdir(tmp_path)
    code, out, err = cli(*call.split())
    assert (code, out) == (2, "")
    assert cause in err
