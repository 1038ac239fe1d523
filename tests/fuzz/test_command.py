"""`rulelang fuzz` and `rulelang test --coverage`, as a user meets them."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from interpreter import load
from interpreter.fuzz import fuzz, planning

SMALL_HANDS = """
    extends crazy_eights
    always "hands stay small": every p in players has count(p.hand) < 8
"""
HEAP = 'always "the discard pile stays small": count(discard) < 4\n'


def fuzzed(cli, *words):
    code, out, _ = cli("fuzz", *words, "--json")
    return code, json.loads(out)


@pytest.mark.parametrize("game", ["deal", "deal_official", "bid", "hearts", "crazy_eights"])
def test_shipped_games_give_no_finding_and_leave_no_file(cli, write, game):
    code, out, err = cli("fuzz", game, "--games", 2)
    assert (code, err) == (0, "")
    assert "No findings in 2 games" in out
    assert not os.listdir()


def test_a_finding_is_told_written_and_fails_until_mended(cli, write):
    code, out, _ = cli("fuzz", write(SMALL_HANDS), "--games", 4)
    assert code == 1
    assert '\nmy.rules:2:1: error: this does not hold: "hands stay small"' in out
    assert "1 finding in 4 games" in out
    (path,) = Path("findings").iterdir()
    assert path.read_text(encoding="utf-8").startswith("extends ../my.rules\n")
    code, _, err = cli("test", "findings")
    assert code == 1 and "hands stay small" in err
    write("extends crazy_eights\n")
    assert cli("test", "findings")[0] == 0


@pytest.mark.parametrize("out", [".", "a/b/c", "é {x}, #1", "../elsewhere"])
def test_the_file_works_in_any_folder_with_stacked_rules_and_settings(cli, write, monkeypatch, tmp_path, out):
    write("setting most = 99\n", "here/my house/limit.rules")
    write('always "hands stay small": count(current.hand) < most\n', "here/rule.rules.txt")
    monkeypatch.chdir("here")
    stack = ["crazy_eights", "my house/limit.rules", "rule.rules.txt"]
    _, report = fuzzed(cli, *stack, "--set", "most=usual-93", "--games", 3, "--out", out)
    path = Path(report["findings"][0]["file"]).resolve()
    monkeypatch.chdir(tmp_path)
    code, _, err = cli("test", path)
    assert code == 1 and 'does not hold: "hands stay small"' in err


def test_a_file_that_hides_a_shipped_name_is_not_extended(cli, write):
    write("this is no game\n", "out/crazy_eights.rules")
    _, report = fuzzed(cli, "crazy_eights", write(HEAP), "--games", 1, "--out", "out")
    assert "discard pile stays small" in cli("test", report["findings"][0]["file"])[2]


def test_rules_that_cannot_be_extended_are_written_out(cli, write):
    _, report = fuzzed(cli, write(SMALL_HANDS, "mine.txt"), "--games", 4)
    assert 'does not hold: "hands stay small"' in cli("test", report["findings"][0]["file"])[2]


def test_nothing_is_overwritten_and_nothing_is_written_twice(cli, write):
    words = ("crazy_eights", write(HEAP), "--games", 1)
    first = Path(fuzzed(cli, *words)[1]["findings"][0]["file"])
    assert Path(fuzzed(cli, *words)[1]["findings"][0]["file"]) == first
    first.write_text("# mine\n", encoding="utf-8")
    assert Path(fuzzed(cli, *words)[1]["findings"][0]["file"]) != first
    assert first.read_text(encoding="utf-8") == "# mine\n"


def test_findings_are_grouped_by_cause(cli, write):
    _, report = fuzzed(
        cli, write(SMALL_HANDS), write(HEAP, "heap.rules"), "--set", "starting_hand=7", "--games", 8
    )
    assert sorted(each["place"]["file"] for each in report["findings"]) == ["heap.rules", "my.rules"]


def test_a_set_up_that_always_fails_ends_the_search(cli, write):
    write('extends crazy_eights\nalways "impossible": count(deck) > 52\n')
    _, report = fuzzed(cli, "my.rules", "--games", 1000)
    assert report["games"] == 20
    assert report["findings"][0]["scenario"] == 'scenario "impossible":\n    players Ann, Bob\n'


def test_few_games_without_a_winner_are_only_a_warning(cli, write):
    code, _, err = cli("fuzz", "crazy_eights", "--set", "turn_limit=2", "--games", 3)
    assert code == 0 and "too few were played" in err
    assert cli("fuzz", "crazy_eights", "--set", "turn_limit=2", "--games", 8)[0] == 1
    assert not os.listdir()


def test_many_draws_are_a_warning(cli, write):
    code, report = fuzzed(cli, "crazy_eights", "--set", "turn_limit=16", "--games", 30)
    assert code == 0 and "of the games were drawn" in report["warnings"][0]


def test_mix_keeps_clashing_and_foreign_rules_out(cli, write):
    write("extends crazy_eights\nset starting_hand = 3\n", "house/three.rules")
    write("extends crazy_eights\nset starting_hand = 4\n", "house/four.rules")
    code, report = fuzzed(cli, "crazy_eights", "--mix", "house", "no_trades", "--games", 24)
    assert code == 0 and report["variations"] == 3
    assert "another game: no_trades" in report["warnings"][0]
    assert "four.rules and three.rules do not load together" in report["warnings"][1]


def test_mix_finds_the_house_rule_that_nobody_can_win_with(cli, write):
    write("extends crazy_eights\nset turn_limit = 2\n", "house/short.rules")
    write("extends crazy_eights\nset starting_hand = 4\n", "house/four.rules")
    (finding,) = fuzzed(cli, "crazy_eights", "--mix", "house", "--games", 40)[1]["findings"]
    assert (finding["kind"], finding["file"]) == ("unwinnable", None)
    assert [Path(name).name for name in finding["house_rules"]] == ["short.rules"]


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["--seconds", "0"], 2, "not a number of seconds"),
        (["--seconds", "nan"], 2, "not a number of seconds"),
        (["--jobs", "0"], 2, "not a whole number"),
        (["--out", "my.rules/below"], 2, "is a file"),
        (["--mix"], 2, "no house rule"),
        (["--mix", "missing.rules"], 2, "missing.rules"),
        (["--mix", "my.rules"], 1, "my.rules:2:"),
    ],
)
def test_wrong_calls(cli, write, words, code, said):
    write("extends crazy_eights\nset no_such_thing = 1\n")
    found, _, err = cli("fuzz", "crazy_eights", *words)
    assert found == code and said in err


def test_a_seed_finds_the_same_with_any_jobs_and_in_any_process(write, monkeypatch):
    def found(report):
        return report["findings"][0]["scenario"], report["moves"], report["coverage"]

    write(SMALL_HANDS)
    words = [
        sys.executable,
        "-m",
        "interpreter.cli",
        "fuzz",
        "my.rules",
        "--games",
        "6",
        "--seed",
        "3",
        "--json",
    ]
    apart = subprocess.run(words, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "7"}, check=False)
    assert found(json.loads(apart.stdout)) == found(fuzz(load("my.rules"), seed=3, games=6).as_data())
    assert sorted(os.listdir()) == ["findings", "my.rules"]

    monkeypatch.setattr(planning, "_FIRST_LANES", 2)
    one, two, other = (
        fuzz(load("my.rules"), seed=seed, games=8, jobs=jobs, engine="python")
        for seed, jobs in [(3, 1), (3, 2), (4, 1)]
    )
    assert found(one.as_data()) == found(two.as_data()) != found(other.as_data())


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_keeps_what_was_found(cli, write, monkeypatch, jobs):
    def interrupted(*arguments, **options):
        def press(so_far):
            if so_far.findings and not pressed:
                pressed.append(True)
                signal.raise_signal(signal.SIGINT)

        pressed = []
        return fuzz(*arguments, **options | {"progress": press})

    monkeypatch.setattr("interpreter.fuzz.fuzz", interrupted)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        code, out, _ = cli("fuzz", write(SMALL_HANDS), "--seconds", 600, "--jobs", jobs, "--engine", "python")
    finally:
        signal.signal(signal.SIGINT, handler)
    assert code == 1 and "Interrupted. 1 finding" in out
    assert cli("test", "findings")[0] == 1


def test_coverage_names_what_no_scenario_reaches(cli, write):
    write("""
        extends deal
        rule fee:
            after seizure: say "Seized."
        scenario "two Nos":
            players Ann, Bob
            given Ann.hand = birthday, just_say_no
            given Bob.hand = just_say_no
            Ann: play birthday
            Bob: play just_say_no
            Ann: play just_say_no
    """)
    code, out, _ = cli("test", "my.rules", "--coverage")
    assert code == 0
    assert "my.rules:3: rule fee never applies" in out
    assert "card jackpot never runs" in out and "card birthday never runs" not in out
    unplayed = next(line for line in out.splitlines() if line.startswith("Never played"))
    assert "jackpot" in unplayed and "birthday" not in unplayed
    assert "Longest chain: 3 cards (birthday, just_say_no, just_say_no)." in out
    assert "hint" not in out


@pytest.mark.parametrize("game", ["deal", "deal_official", "bid"])
def test_the_shipped_scenarios_reach_every_rule(cli, game):
    code, out, _ = cli("test", game, "--coverage")
    _, reached, _, total, *_ = out.split()
    assert (code, reached) == (0, total), out
    assert int(total) > 60
