"""The quick part of benchmarks/faults.py: planted faults, each found within a few seeded games."""

import runpy
import shutil
from pathlib import Path

import pytest

from interpreter import load
from interpreter.fuzz import fuzz
from interpreter.scenarios import Runner

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "faults.py"))
CORPUS = BENCHMARK["CORPUS"]

# The line that the finding must point at, and the most lines that its scenario may have.
QUICK = {
    "empty_table": ("ask target to pay", 8),
    "ping_pong": ("whenever count(note", 8),
    "echo": ("announce seizure", 8),
    "free_wilds": ("move move(", 6),
    "endless_offers": ("move trade(", 8),
    "returning_no": ("card just_say_no", 9),
    "pickpocket": ("loot from victim.hand", 8),
    "hand_value": ("p.wealth =", 7),
    "three_nos": ("no more than two Nos", 12),
    "rent_table": ("c.rent[", 9),
    "bad_excuse": ("needs money_value", 6),
    "forgotten_call": ("a suit is called only for an eight", 10),
    "no_way_out": ("step ", 10),
}
# The scenarios of these name nothing of the variant's own, so they pass when it is taken back.
MENDABLE = ["empty_table", "ping_pong", "echo", "free_wilds", "returning_no", "rent_table"]


def run_file(path):
    rules = load(path)
    (scenario,) = rules.loaded.scenarios()
    return Runner(rules).run(scenario)


def test_the_corpus_loads_and_covers_every_property_that_rules_can_break():
    paths = [*CORPUS.glob("*.rules"), *CORPUS.glob("deep/*.rules")]
    kinds = {path.read_text(encoding="utf-8").split()[2] for path in paths}
    assert kinds == {
        "always",
        "stuck",
        "endless",
        "limit",
        "value",
        "turns",
        "ending",
        "secrets",
        "unwinnable",
    }
    assert len([load(path) for path in paths]) >= 20


@pytest.mark.parametrize("name", QUICK)
def test_a_planted_fault_comes_back_as_a_short_failing_scenario(name, tmp_path):
    path = Path(shutil.copy(CORPUS / f"{name}.rules", tmp_path))
    finding, _ = BENCHMARK["hunt"](path, 0, None, games=40, engine="python")
    line, most = QUICK[name]
    assert line in finding.problem.pos.source_line
    assert finding.lines <= most, finding.scenario

    written = finding.write(load(path), tmp_path / "findings")
    (problem,) = run_file(written).problems
    assert finding.problem.message in problem.message
    if name in MENDABLE:
        path.write_text("extends deal\n", encoding="utf-8")
        assert run_file(written).passed, finding.scenario


def test_a_game_that_nobody_can_win_gets_a_report_and_no_scenario():
    finding, report = BENCHMARK["hunt"](CORPUS / "nobody_goes_out.rules", 0, None, games=6)
    assert finding.scenario is None
    assert "p wins" in finding.problem.pos.source_line
    assert report.coverage.won == 0


def test_a_fault_of_two_house_rules_is_shrunk_to_those_two(write):
    write('extends crazy_eights\ncounter fees\nalways "one fee a turn": fees <= turn_number\n')
    for name in ("toll", "tax"):
        write(f"extends my\nrule {name}:\n    after turn: fees += 1\n", f"{name}.rules")
    for name in ("chat", "banter", "gossip"):
        write(f'extends my\nrule {name}:\n    after turn: say "{name}"\n', f"{name}.rules")
    mix = [f"{name}.rules" for name in ("chat", "toll", "banter", "tax", "gossip")]
    (finding,) = fuzz(load("my.rules"), games=20, mix=mix).findings
    assert finding.house_rules == ("toll.rules", "tax.rules")
    assert run_file(finding.write(load("my.rules"), "out")).failure.kind == "always"


def test_a_fault_of_one_setting_is_shrunk_to_that_setting():
    finding, _ = BENCHMARK["hunt"](CORPUS / "no_hand_limit.rules", 0, None, games=40, engine="python")
    assert finding.settings == (("hand_limit", "0"),)
    assert "set hand_limit = 0" in finding.scenario
