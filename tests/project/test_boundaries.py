"""What the source may know: nothing of any game."""

import re
from pathlib import Path

import lark
import pytest

from interpreter import load
from rulelang.files.catalogue import games
from rulelang.parsing import tables

ROOT = Path(__file__).parents[2]
# These are names in a shipped game too, but in these places the source means something else by them.
EVERYDAY = {
    "called": "interpreter/server/static/",  # A seat that is asked.
    "group": "interpreter/server/",  # An ARIA role, and a group of recipes.
    "house": "rulelang/",  # The folder of house rules.
    "note": "interpreter/studies/review/",  # A kind of remark.
    "pile": "rulelang/differences.py",
    "played": "interpreter/",  # What happens to a card in any game.
    "points": "interpreter/server/workshop/",  # Those of a verdict.
    "yellow": "interpreter/terminal/",  # A colour of the terminal.
}


def sources(*patterns):
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))


def names_of(game):
    ruleset = load(game).ruleset
    parts = (*ruleset.cards, *ruleset.zones, *ruleset.settings, *ruleset.counters, *ruleset.tables)
    return {part.name for part in parts} | {row for table in ruleset.tables for row in table.rows}


def code_of(path):
    """The file without its comments and docstrings, whose examples come from the shipped games."""
    text = path.read_text(encoding="utf-8")
    prose = r'(?s:^\s*""".*?"""$)|(?:^|\s)# .*' if path.suffix == ".py" else r"(?s:/\*.*?\*/)|(?:^|\s)// .*"
    return re.sub(prose, "", text, flags=re.MULTILINE)


def named_in(code, names):
    """A plain word counts in quotes, as in `"hand"` or `f"{player}.hand"`. A compound counts anywhere."""
    quoted = re.findall(r"""(?:["'`]\.?|\}\.)(\w+)["'`\[]""", code)
    return names & {*quoted, *re.findall(r"\w+_\w+", code)}


def test_no_code_names_a_card_colour_zone_or_setting_of_a_shipped_game():
    names = set().union(*(names_of(entry.name) for entry in games()))
    sample = 'zones[f"{p}.hand"], "brown", just_say_no, rules.hand_limit, "a deck of cards"'
    assert named_in(sample, names) == {"hand", "brown", "just_say_no", "hand_limit"}
    found = [
        (place, name)
        for path in sources(
            "rulelang/**/*.py", "interpreter/**/*.py", "interpreter/**/*.js", "interpreter/**/*.[ch]"
        )
        for place in [path.relative_to(ROOT).as_posix()]
        for name in named_in(code_of(path), names)
        if not (name in EVERYDAY and place.startswith(EVERYDAY[name]))
    ]
    assert found == []


def test_the_grammar_has_no_conflict():
    def strictly(grammar, start):
        return lark.Lark(grammar, parser="lalr", lexer="basic", start=start, strict=True)

    grammar = tables.GRAMMAR.read_text(encoding="utf-8")
    strictly(grammar, tables.STARTS)
    with pytest.raises(lark.GrammarError, match="Shift/Reduce"):
        strictly('start: start "+" start | "1"', "start")
