"""A bot that looks a few of its own moves ahead, and takes the line that raises its lead the most."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter import chance
from interpreter.bots.judging import Instinct, margin
from interpreter.bots.planner import Plan, best_plan
from interpreter.bots.seat import Seat
from interpreter.errors import RuleFailure
from interpreter.game.moves import Move

_PATIENCE = 200  # Decisions in one turn, after which the bot only tries to end it.


class GreedyBot:
    def __init__(self, seed: int) -> None:
        self._rng = chance.derive(seed)
        self._turn = self._decisions = 0
        self._plan: Plan = []

    def choose(self, seat: Seat) -> str:
        moves, plan, self._plan = seat.moves, self._plan, []
        if len(moves) == 1:
            self._plan = plan[1:]
            return moves[0]
        view = seat.view()
        self._decisions = self._decisions + 1 if view["turn"] == self._turn else 1
        self._turn = view["turn"]
        asked = view["question"] or {}
        if self._decisions > _PATIENCE:
            return self._any(
                [move for move in moves if move.verb in asked.get("finishing", ["pass"])] or moves
            )
        if not (plan and plan[0][1] in moves and _alike(plan[0][0].view(seat.player), view)):
            try:
                plan = self._think(seat)
            except RuleFailure:  # If more than the imagined cards are to blame, real play will say so.
                margin(seat.imagine(), seat.player)  # But only a bot meets a broken score.
                plan = []
        if not plan or plan[0][1] not in moves:
            return self._any(moves)
        self._plan = plan[1:]
        return plan[0][1]

    def _think(self, seat: Seat) -> Plan:
        return best_plan(seat.imagine, seat.player, self._draw(), Instinct())

    def _draw(self, bound: int = 2**64) -> int:
        self._rng, number = chance.below(self._rng, bound)
        return number

    def _any(self, moves: Sequence[Move]) -> Move:
        return moves[self._draw(len(moves))]


def _alike(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Whether two views are the same, but for who else is still picking."""
    return {**one, "question": None} == {**other, "question": None}
