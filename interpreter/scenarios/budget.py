"""How much work may still be done."""

from __future__ import annotations

import math
import time
from collections.abc import Callable


class OutOfBudget(BaseException):
    """The budget is used up. It is no `Exception`, so that nothing takes it for a fault of the game."""


class Budget:
    """Work is counted in moves, so that it ends at the same point in every run unless time runs out first.

    `pulse` is called a few times a second, and may raise to stop the work.
    """

    def __init__(
        self, moves: float = math.inf, seconds: float = math.inf, pulse: Callable[[], None] = lambda: None
    ) -> None:
        self.moves, self._pulse, self._next_pulse = moves, pulse, time.monotonic()
        self._deadline = self._next_pulse + seconds

    @property
    def seconds(self) -> float:
        return self._deadline - time.monotonic()

    def part(self, moves: float = math.inf, seconds: float = math.inf) -> Budget:
        return Budget(min(moves, self.moves), min(seconds, self.seconds), self._pulse)

    def spend(self, moves: int = 1) -> None:
        self.moves -= moves
        now = time.monotonic()
        if self.moves < 0 or now > self._deadline:
            raise OutOfBudget
        if now > self._next_pulse:
            self._next_pulse = now + 0.2
            self._pulse()
