"""The operations on the event stack, and what they log for the story."""

from __future__ import annotations

from typing import Any

from interpreter.engine.cards import Cards
from interpreter.engine.faults import fail
from interpreter.engine.state import (
    CANCELLED,
    CLOSED,
    DONE,
    EFFECT,
    END_STEP,
    FIELDS,
    KIND,
    OPEN,
    PLAY_WAY,
    PLAYED,
    REPLACING,
    RESUME,
    SEEN,
    STAGE,
    THWARTED,
    TRACED,
    UNTOLD,
    Frame,
    State,
)
from rulelang.ir import model as m
from rulelang.ir.lowered import Check, Program


class Events:
    def __init__(self, program: Program, cards: Cards) -> None:
        self._rules, self._cards = program.rules, cards

    def cancel(self, g: State, index: int) -> bool:
        """Whether the event's effect had begun, so that the stack must be cut back to below it."""
        event = g.events[index]
        stage = event[STAGE]
        if stage >= DONE:
            return False
        event[STAGE] = CANCELLED
        for below in range(index, -1, -1):
            if g.events[below][KIND] == m.PLAY:
                g.log.append((THWARTED, *g.events[below][FIELDS:PLAY_WAY], below))
                break
        self._close_answered(g, event)
        if index and g.events[index - 1][STAGE] == EFFECT:
            self._close_answered(g, g.events[index - 1])
        if stage == EFFECT:
            g.unwind = index
        return bool(stage == EFFECT)

    def _close_answered(self, g: State, event: list[Any]) -> None:
        """An answer fails if its play, or an event that it announces, is cancelled. That ends the asking."""
        if event[KIND] == m.PLAY and self._rules.ways[event[PLAY_WAY][0]].answers is not None:
            answered = g.events[event[PLAY_WAY][1]]
            if answered[STAGE] == OPEN:
                answered[STAGE] = CLOSED

    def repeated(self, g: State, names: tuple[str, ...], index: int, *values: Any) -> list[Any]:
        """A new event like the one at `index`. Fields that have a default start from it again."""
        old, changes = g.events[index], dict(zip(names, values, strict=True))
        fields = zip(self._rules.events[old[KIND]].fields, old[FIELDS:], strict=True)
        return [
            old[KIND],
            OPEN,
            -1,
            0,
            *(changes.get(f.name, v if f.required else f.value) for f, v in fields),
        ]

    def log_untold(self, g: State) -> None:
        actor, card, (way, *values) = g.events[-1][FIELDS:]
        choices = self._rules.ways[way].choices
        told = [
            self._cards.sighted_one(g, value) if choice.source.type == m.CARDS else value
            for choice, value in zip(choices, values[len(values) - len(choices) :], strict=True)
        ]
        g.log.append((UNTOLD, actor, card, self._cards.sight(g, card), way, told))

    def log_seen(self, g: State) -> None:
        card = g.events[-1][FIELDS + 1]
        g.log.append((SEEN, card, self._cards.sight(g, card)))


def log_played(g: State) -> None:
    event = g.events[-1]
    g.log.append((PLAYED, event[FIELDS], event[FIELDS + 1], len(g.events) - 1))


def nearest(g: State, family: frozenset[int], check: Check) -> int:
    index = len(g.events) - 1
    while index >= 0:
        if g.events[index][KIND] in family:
            return index
        index -= 1
    fail(check)


def during(g: State, family: frozenset[int]) -> bool:
    for event in g.events:  # noqa: SIM110 (a generator is several times slower)
        if event[KIND] in family:
            return True
    return False


def replacing(g: State, hook: int) -> bool:
    """An `instead` rule does not apply to an event that it has announced itself."""
    return any(event[REPLACING] == hook for event in g.events)


def trace(g: State, site: int, *values: Any) -> None:
    g.log.append((TRACED, site, tuple(event[KIND] for event in g.events), *values))


def defer(g: State, frame: Frame) -> bool:
    """Pause every caller, and have the machine go on from this frame."""
    g.stack.append(frame)
    g.unwind = RESUME
    return True


def end_step(g: State) -> bool:
    g.unwind = END_STEP
    return True
