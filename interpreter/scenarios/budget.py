"""How much work may still be done."""

from __future__ import annotations

import contextlib
import ctypes
import math
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator

from interpreter.game.flat import RULES_FILE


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


@contextlib.contextmanager
def cut_off(seconds: float) -> Iterator[None]:
    """A single move can take seconds. Past the deadline, a move in progress raises OutOfBudget.

    The exception comes from another thread, as Ctrl-C's does, and only while the rules' own code runs.
    """
    deadline, ended, thread = time.monotonic() + seconds, threading.Event(), threading.get_ident()

    def watch() -> None:
        while not ended.wait(0.2):
            if time.monotonic() > deadline and _is_in_the_rules(thread):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(OutOfBudget)
                )

    if seconds < math.inf:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _is_in_the_rules(thread: int) -> bool:
    top = sys._current_frames().get(thread)
    return bool(top) and any(frame.f_code.co_filename == RULES_FILE for frame, _ in traceback.walk_stack(top))
