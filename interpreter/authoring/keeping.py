"""Writes a game that was played as a scenario that expects the same outcome."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from interpreter.authoring.layouts import given_lines, scenario_in, starting_zones
from interpreter.game import Game, Rules
from interpreter.game.names import counted_names
from interpreter.play import saves
from interpreter.scenarios import Runner
from interpreter.scenarios.scripts import counted
from interpreter.scenarios.writing import INDENT, ending_line, move_line, scenario_text
from rulelang import syntax as s
from rulelang.diagnostics import misuse
from rulelang.parsing.tokens import quote


def kept_scenario(rules: Rules, played: s.Scenario, title: str) -> str:
    """`played` is a save's scenario.

    Any change to the cards changes what a seed deals, so the cards are named wherever the game allows it.
    """
    record, steps = saves.begin(rules, played)
    start = record.game.copy()
    for _ in steps:
        pass
    if not record.moves:
        raise misuse("nothing has been played yet: make a move first")
    end, players = record.game, record.game.players
    ending = [*(move_line(*move) for move in record.moves), *_expectations(start, end)]
    named = scenario_text(title, players, record.seed, [*_start(start, end), *ending])
    if Runner(rules).run(scenario_in(named)).passed:
        return named
    as_saved = record.scenario().partition("\n")[2]
    expected = [line for line in _expectations(start, end) if line not in as_saved]
    return f"scenario {quote(title)}:\n{as_saved}" + "".join(f"{INDENT}{line}\n" for line in expected)


def _start(start: Game, end: Game) -> Iterator[str]:
    piles, before, after = starting_zones(start.rules.ruleset), start.zones(), end.zones()
    yield from given_lines({zone: cards for zone, cards in before.items() if zone not in piles})
    for pile, cards in before.items():
        drawn = (Counter(cards) - Counter(after[pile])).total()
        if pile in piles and drawn and len(set(cards)) > 1:
            yield f"given {pile} starts with {', '.join(counted(cards[:drawn]))}"


def _expectations(start: Game, end: Game) -> Iterator[str]:
    piles, before = starting_zones(start.rules.ruleset), start.zones()
    for zone, cards in end.zones().items():
        if zone not in piles and Counter(cards) != Counter(before[zone]):
            yield f"expect {zone} = {counted_names(cards)}"
    counters = start.view(None)["counters"]
    for name, value in end.view(None)["counters"].items():
        if value != counters[name] and type(value) is int:
            yield f"expect {name} = {value}"
    yield ending_line(end.winners) if end.over else f"expect waiting for {', '.join(end.to_act)}"
