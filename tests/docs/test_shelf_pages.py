"""The pages that repeat what ships."""

import re
from pathlib import Path

from rulelang import loader
from rulelang.files import lookup
from rulelang.files.catalogue import games, house_rules
from rulelang.source import Source

DOCS = Path(__file__).parents[2] / "docs"


def read(name):
    return (DOCS / name).read_text(encoding="utf-8")


def section(page, heading):
    return read(page).partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def test_the_tables_are_the_shelf():
    for heading, entries in {
        "Games": games(),
        "House rules for `deal` and `deal_official`": house_rules("deal"),
        "House rules for `bid`": house_rules("bid"),
    }.items():
        rows = re.findall(
            r"^\| \[`(\w+)`\]\(.*/\1\.rules\) \| (.*) \|$", section("shelf.md", heading), re.MULTILINE
        )
        assert rows == [(entry.name, entry.description) for entry in entries]


def test_each_pair_in_the_table_has_a_scenario():
    pairs = re.findall(r"^\| `(\w+)`, `(\w+)` \|", section("shelf.md", "Together"), re.MULTILINE)
    assert pairs
    assert {"_and_".join(pair) for pair in pairs} <= set(
        lookup.rules_in(lookup.SHIPPED / "scenarios" / "pairs")
    )


def test_the_tutorial_writes_the_shipped_game():
    text = read("write-a-game.md").partition("\n## Test it\n")[0]
    written = "\n".join(re.findall(r"^```rules.*?\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    assert written == "# eights.rules\n" + lookup.shipped()["crazy_eights"].read_text(encoding="utf-8")


def test_each_idea_for_a_first_house_rule_checks_clean():
    ideas = re.findall(r"\| `(.*)` \|$", section("first-house-rule.md", "More ideas"), re.MULTILINE)
    assert ideas
    for idea in ideas:
        assert loader.diagnose(["deal_official", Source("idea.rules", idea)]) == []
