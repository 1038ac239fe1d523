"""Information-set Monte Carlo tree search, within a budget. The tree itself is in tree.py."""

from __future__ import annotations

import math
import time
from contextlib import suppress

from interpreter.bots.greedy import GreedyBot
from interpreter.bots.judging import has_score, margin
from interpreter.bots.planner import Plan
from interpreter.bots.playouts import Playouts
from interpreter.bots.seat import Seat
from interpreter.bots.tree import Tree
from interpreter.errors import RuleFailure

ITERATIONS = 150
_GAUGES = 4  # Games played to the end, one at each of the first decisions, to learn what margin wins.


class SearchBot(GreedyBot):
    """The budget of a decision is `iterations` or, if given, `seconds` of the thread's CPU time."""

    def __init__(self, seed: int, iterations: int = ITERATIONS, seconds: float | None = None) -> None:
        super().__init__(seed)
        self._iterations, self._seconds = iterations if seconds is None else math.inf, seconds
        self._margins: list[float] = []

    def _think(self, seat: Seat) -> Plan:
        deadline = time.thread_time() + (self._seconds or math.inf)
        try:
            tree = self._tree(seat)
        except RuleFailure:
            return super()._think(seat)
        done = 0
        with suppress(RuleFailure):  # Some later move breaks a rule, which is for real play to report.
            while done < self._iterations and time.thread_time() < deadline and tree.iterate():
                done += 1
        return tree.plan(tree.best().line)

    def _tree(self, seat: Seat) -> Tree:
        world = seat.imagine(self._draw())
        if not has_score(world):
            return Tree(seat, self._draw(), None, Playouts(False, self._draw()))
        playouts = Playouts(True, self._draw())
        if len(self._margins) < _GAUGES:
            self._margins.append(abs(margin(playouts.until_turn(world, math.inf, self._draw()), seat.player)))
        return Tree(seat, self._draw(), max(self._margins) or 1, playouts)
