"""Information-set Monte Carlo tree search, within a budget. The tree itself is in tree.py."""

from __future__ import annotations

import math
import time
from contextlib import suppress

from interpreter.bots.forecast import Forecast
from interpreter.bots.greedy import GreedyBot
from interpreter.bots.planner import PlannedMove
from interpreter.bots.playouts import NO_HORIZON, playout
from interpreter.bots.seat import Seat
from interpreter.bots.tree import Tree
from interpreter.errors import RuleFailure
from interpreter.game import Game

ITERATIONS = 150
_GAUGES = 4  # Games played to the end, one at each of the first decisions, to learn what margin wins.


class SearchBot(GreedyBot):
    """The budget of a decision is `iterations` or, if given, `seconds` of the thread's CPU time."""

    def __init__(self, seed: int, iterations: int = ITERATIONS, seconds: float | None = None) -> None:
        super().__init__(seed)
        self.iterations, self._seconds = iterations if seconds is None else None, seconds
        self._margins: list[int] = []

    def _think(self, seat: Seat, world: Game, seed: int, forecast: Forecast) -> list[PlannedMove]:
        deadline = time.thread_time() + (self._seconds or math.inf)
        try:
            scale = self._winning_margin(world, seat.player) if forecast.evaluation.score else None
            tree = Tree(seat, self._draw(), scale, forecast)
        except RuleFailure:
            return super()._think(seat, world, seed, forecast)
        done = 0
        with suppress(RuleFailure):  # Some later move breaks a rule, which is for real play to report.
            while done != self.iterations and time.thread_time() < deadline and tree.iterate():
                done += 1
        return tree.plan(tree.best().candidate)

    def _winning_margin(self, world: Game, player: str) -> int:
        if len(self._margins) < _GAUGES:
            self._margins.append(abs(playout(world, player, (), False, NO_HORIZON, self._draw(), {})[1]))
        return max(self._margins) or 64
