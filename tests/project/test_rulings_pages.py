"""docs/deal.md and docs/bid.md list the rulings that the rules files mark, each with its scenario."""

import re
from pathlib import Path

import pytest

from interpreter import load
from interpreter.scenarios.discovery import shipped_scenarios
from rulelang.files import lookup, reading

DOCS = Path(__file__).parents[2] / "docs"


def section(page, heading):
    text = (DOCS / page).read_text(encoding="utf-8")
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def rulings(game):
    return {(text, f"{note.kind} {note.name}") for note in load(game).ruleset.notes for text in note.rulings}


@pytest.mark.parametrize(
    ("game", "base", "page", "heading"),
    [
        ("deal", None, "deal.md", "Rulings"),
        ("deal_official", "deal", "deal.md", "Rulings of the boxed edition"),
        ("bid", None, "bid.md", "Rulings"),
    ],
)
def test_a_page_lists_every_ruling_with_a_scenario_that_ships(game, base, page, heading):
    rows = re.findall(r"^\| (.+) \| `(.+)` \| (.+) \|$", section(page, heading), re.MULTILINE)
    assert {row[:2] for row in rows} == rulings(game) - (rulings(base) if base else set())
    parsed = [lookup.parse_file(reading.read(path)) for path in shipped_scenarios(game)]
    assert {row[2] for row in rows} <= {scenario.title for file in parsed for scenario in file.scenarios}


def test_the_page_names_the_rulings_that_the_boxed_edition_drops():
    prose = section("deal.md", "Rulings of the boxed edition").split("\n|")[0]
    dropped = {part for _, part in rulings("deal") - rulings("deal_official")}
    assert set(re.findall(r"`(\w+ \w+)`", prose)) == dropped
