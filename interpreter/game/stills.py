"""The positions that a move passes through, for a front end that shows it a step at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from interpreter.engine.machine import Machine
from interpreter.engine.state import MOVED, WINDOW, Binding, State


class _RecordingLog(list[tuple[Any, ...]]):
    """A log that copies the state at each entry before which a card has moved, or has been shown."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._cards = state, (state.zones[:], state.shown)
        self.copies: list[tuple[int, State]] = []  # Each with the position of its entry.

    def append(self, entry: tuple[Any, ...]) -> None:
        if (self._state.zones, self._state.shown) != self._cards:
            self._cards = (self._state.zones[:], self._state.shown)
            self.copies.append((len(self), self._state.copy()))
        super().append(entry)


def stills(machine: Machine, before: State, seat: int, move: str, binding: Binding) -> Iterator[State]:
    """Plays a move on a copy. A still's log runs from the start of the move to the next change or window."""
    state = before.copy()
    state.offered = before.offered
    state.log = log = _RecordingLog(state)
    log.append((MOVED, seat, move))
    machine.apply(state, seat, binding)
    ends = [at for at, _ in log.copies[1:]] + [len(log)]
    for (start, still), change in zip(log.copies, ends, strict=False):
        end = next((at for at in range(start, change) if log[at][0] == WINDOW), change)
        # In the middle of a move there is no question to show, as in a game that is over.
        still.stack, still.events, still.waiting, still.winners, still.log = [], [], (), (), log[:end]
        yield still
