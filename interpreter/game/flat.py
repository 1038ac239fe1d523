"""A game's state as the numbers that the engines share, for bots that read it thousands of times a second.

It holds every secret, so a bot reads more than the sizes of zones only in an imagined game.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from interpreter.engine.emitter.writer import RULES_FILE as RULES_FILE
from interpreter.engine.state import ANSWERS, SEALED
from interpreter.errors import Fault
from interpreter.game.game import Game
from interpreter.game.rules import Rules
from rulelang.ir import model as m
from rulelang.ir.layout import Layout as Layout
from rulelang.ir.layout import ZoneInstance as ZoneInstance


def layout(rules: Rules) -> Layout:
    return rules.machine.layout


def site_count(rules: Rules) -> int:
    """`Rules.sites` are some of these."""
    return len(rules.machine.program.sites)


def zones(game: Game) -> Sequence[Sequence[int]]:
    return game._state.zones


def counters(game: Game) -> Sequence[Any]:
    return game._state.counters


def attached(game: Game) -> Mapping[int, int]:
    """Each attached card's host."""
    return game._state.attached


def current_and_next(game: Game) -> tuple[int, int]:
    return game._state.current, game._state.next_player


def out(game: Game) -> Collection[int]:
    """The seats that are out of the game."""
    return game._state.seating.out


def generator(game: Game) -> int:
    return game._state.rng


def move_numbers(game: Game, player: str) -> list[int]:
    """For each legal move, its position in `Ruleset.moves`; -1 for a pass."""
    return [binding[0] for binding in game._options(game._seat(player)).values()]


def hint(rules: Rules, name: str) -> Callable[[Game, int], int]:
    """A hint that takes a player or nothing, as a function of a seat."""
    takes = len(rules.machine.program.functions[rules.machine.program.hints[name]].parameters)
    return lambda game, seat: int(game.hint(name, *game.players[seat : seat + takes]))


def question(game: Game) -> tuple[str, int | None]:
    """The pending question's kind, as in a view, and any position in `Ruleset.questions`."""
    if game.over:
        return "none", None
    frame = game._state.stack[-1]
    return (
        ("answers", None) if frame[0] == ANSWERS else ("sealed" if frame[0] == SEALED else "move", frame[2])
    )


def compiled(rules: Rules, expr: m.Expr) -> Callable[[Game, int], int]:
    """A number or truth of the seat in slot 0, as a function. It gives 0 where the expression fails."""
    function, slots = rules.machine.compiled.function(expr)

    def value(game: Game, seat: int) -> int:
        try:
            return function(game._state.refreshed(), *[seat] * len(slots)) or 0
        except Fault:
            return 0

    return value
