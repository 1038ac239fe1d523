"""The C engine plays the same games as the Python engine, and stays within its memory."""

import pytest
from generated import modes, strategy
from native.comparing import compare, library_walker, sanitized_walker

from interpreter import load
from interpreter.native import Unavailable, building
from interpreter.native.library import c_files
from rulelang.files.catalogue import games
from rulelang.source import Source

try:
    building.compiler()
except Unavailable as problem:
    pytest.skip(str(problem), allow_module_level=True)

STACKS = [(game.name,) for game in games()]
STACKS += [("deal_official", "boomerang", "spy", "padlock", "characters", "heist"), ("bid", "open_auction")]
TOY = (
    'game "Toy"\nplayers 2\nzone deck is face down\ncounter n\ncounter l: list of number\ncard c: copies 3\n'
)
TURN = "turn:\n    step act: ask current to go\nevent echo: announce echo\nmove go:\n    "


@pytest.mark.parametrize("stack", STACKS, ids="+".join)
def test_shipped_games_are_the_same(stack):
    rules = load(*stack)
    walker = library_walker(rules)
    counts = compare(rules, walker, range(2, 5), 600, False) + compare(rules, walker, range(1, 3), 200, True)
    assert counts["moves"] and not counts["gave up"] and not counts["faulted"]


@pytest.mark.parametrize("seed", range(6))
def test_generated_rules_are_the_same_under_the_sanitizers(seed, tmp_path):
    with modes.small_budgets():
        rules = modes.loaded(strategy.rules_text(seed))
        walker = sanitized_walker(rules, tmp_path)
        counts = compare(rules, walker, range(8), 60, False) + compare(rules, walker, range(1, 9), 60, True)
    assert counts["gave up"] < 8


def test_each_limit_is_a_fault_or_is_left_to_python(tmp_path):
    lines = {
        "while yes: n += 0": "faulted",
        "n = 9223372036854775807 + count(deck)": "faulted",
        "n = sum([9223372036854775807, count(deck), 0 - count(deck)])": "cut off",
        "n = (-9223372036854775807 - 1) / (2 - count(deck))": "faulted",
        "n = l[count(deck)]": "faulted",
        "n = count(numbers(1, 100000) + numbers(1, count(deck)))": "gave up",
        "if (every a in numbers(1, 99999) has every b in numbers(1, 99999) has a + b > n): n = 1": "faulted",
        "announce echo": "gave up",
        "repeat 12 times: l += l + [1]": "gave up",
        "start again": "cut off",
    }
    cases = "\n    else ".join(f"if count(players) = {n}:\n        {line}" for n, line in enumerate(lines, 1))
    rules = load(Source("toy.rules", TOY.replace("players 2", f"players 1 to {len(lines)}") + TURN + cases))
    hints, walk = sanitized_walker(rules, tmp_path)
    endings = [
        ("ended", "cut off", "faulted", "gave up")[walk(n, range(1), 2, False)[0].ending]
        for n in rules.player_counts
    ]
    assert endings == list(lines.values())
    for at in (0, 1, 2, 3, 4, 9):
        assert compare(rules, (hints, walk), range(at, at + 1), 2, False)[endings[at]] == 1


def test_no_text_or_name_of_the_rules_enters_the_source():
    text = (
        TOY + 'counter zebra: text = "*/ giraffe \\"; //"\n' + TURN + 'zebra = "okapi"\n    say "{zebra} gnu"'
    )
    files, _ = c_files(load(Source("llama.rules", text)).ruleset, [])
    generated = files["rules.c"] + files["sizes.h"]
    assert not [
        word for word in ("zebra", "giraffe", "okapi", "gnu", "llama", "echo", "Toy") if word in generated
    ]
