"""Compiled rules with named players: what all the games at one table share."""

from __future__ import annotations

from interpreter.engine.machine import Machine
from interpreter.engine.state import State
from interpreter.errors import Fault, RuleFailure
from interpreter.game import views
from interpreter.game.moves import MoveBook
from interpreter.game.names import Names
from interpreter.translation import Language
from rulelang.diagnostics import Diagnostic
from rulelang.ir.layout import SPECTATOR

_MOST_EVENTS_SHOWN = 12


class Roster:
    def __init__(self, machine: Machine, players: tuple[str, ...], language: Language) -> None:
        self.machine = machine
        self.names = Names(machine.layout, players, language)
        self.books: list[MoveBook] = []
        self.books += [MoveBook(self.names, self.books, seat) for seat in range(len(players))]

    def failure(self, g: State, fault: Fault) -> RuleFailure:
        player = None if fault.seat is None else self.names.players[fault.seat]
        message = f"{player} {fault.message}" if player else fault.message
        pos = fault.pos or self.machine.rules.pos
        problem = Diagnostic(pos, message, related=fault.related, advice=self._stack(g))
        return RuleFailure(fault.kind, problem, player, fault.summary, fault.cause)

    def _stack(self, g: State) -> str:
        lines = [*map(views.describe, views.events(self.machine, self.names, g, SPECTATOR, worded=False))]
        if len(lines) > _MOST_EVENTS_SHOWN:
            keep = _MOST_EVENTS_SHOWN // 2
            lines[keep:-keep] = [f"… {len(lines) - 2 * keep} more …"]
        when = f"In turn {g.turn}" if g.turn else "In the set-up"
        return (
            f"{when}, the event stack was, newest last:\n  " + "\n  ".join(lines)
            if lines
            else f"{when}, no event was going on."
        )
