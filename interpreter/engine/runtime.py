"""What compiled rules call on: moving cards, and the operations that are too long to write inline."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import filterfalse
from typing import Any, NoReturn

from interpreter import chance
from interpreter.engine.layout import ATTACHMENTS_CHANGED, EVERYONE, Layout
from interpreter.engine.state import (
    CANCELLED,
    CLOSED,
    DONE,
    EFFECT,
    ENDED,
    FIELDS,
    KIND,
    OPEN,
    PLAY_WAY,
    REPLACING,
    STAGE,
    THWARTED,
    TRACED,
    TURN_BEGAN,
    State,
)  # fmt: skip
from interpreter.errors import Fault, GameOver
from rulelang import limits
from rulelang.ir import model as m

Cards = tuple[int, ...]
_BOTTOM = limits.CARDS
_BUDGET = f"{limits.STEPS:,} steps between two questions"


class Runtime:
    """The operations that need to know the layout. `change` gives what a change adds to `State.dirty`."""

    def __init__(self, layout: Layout, change: Callable[[int], int]) -> None:
        self._rules, self._seen_by = layout.rules, layout.seen_by
        self._attachments = change(ATTACHMENTS_CHANGED)
        zones = [change(layout.zone_bit(zone)) for zone in range(len(layout.rules.zones))]
        self._bits = [
            zones[place.zone] | (0 if place.owner is None else layout.seat_bit(place.owner)) if place else 0
            for place in layout.places
        ]

    def put_one(self, g: State, card: int | None, to: int) -> None:
        if card is None:
            return
        source = g.where[card]
        if g.attached or g.shown or source == to:
            return self.put(g, (card,), to, 0)
        zones = g.zones
        cards = zones[source]
        at = cards.index(card)
        zones[source] = cards[:at] + cards[at + 1 :] if at else cards[1:]
        zones[to] = (card,) + zones[to]
        g.where[card] = to
        g.dirty |= self._bits[source] | self._bits[to]

    def put(self, g: State, cards: Cards, to: int, above: int = _BOTTOM) -> None:
        """Move cards, in their order, to just below the first `above` cards of a zone."""
        if not cards:
            return
        zones, where, moving = g.zones, g.where, dict.fromkeys(cards)
        before, changed = zones[to], self._bits[to]
        if g.attached:
            self._bring_attached(g, moving, to)
        for source in {*map(where.__getitem__, moving)}:
            if g.shown:
                _forget(g, source)
            zones[source] = (*filterfalse(moving.__contains__, zones[source]),)
            changed |= self._bits[source]
        for card in moving:
            where[card] = to
        above = max(above, 0)
        zones[to] = (*zones[to][:above], *moving, *zones[to][above:])
        if zones[to] != before:
            g.dirty |= changed

    def _bring_attached(self, g: State, moving: dict[int, None], to: int) -> None:
        """A card follows its host. It comes loose if it moves alone, or where not everyone can see it."""
        pending = list(moving)
        for host in pending:
            pending += [card for card in attached_to(g, host) if card not in moving]
            moving.update(dict.fromkeys(pending))
        in_sight = self._seen_by[to] == EVERYONE
        kept = {
            card: host
            for card, host in g.attached.items()
            if card not in moving or (in_sight and host in moving)
        }
        if len(kept) != len(g.attached):
            g.attached, g.dirty = kept, g.dirty | self._attachments

    def attach(self, g: State, card: int, host: int) -> None:
        if self._seen_by[g.where[host]] != EVERYONE:
            raise Fault("value", "a card can be attached only to one that is face up")
        above: int | None = host
        while above is not None:
            if above == card:
                raise Fault(
                    "value", "a card cannot be attached to itself, or to a card that is attached to it"
                )
            above = g.attached.get(above)
        if g.attached.get(card) != host:
            self.put(g, (card,), g.where[host], 0)
            g.attached, g.dirty = {**g.attached, card: host}, g.dirty | self._attachments

    def shuffle(self, g: State, zone: int) -> None:
        if g.shown:
            _forget(g, zone)
        if len(g.zones[zone]) > 1:
            g.rng, g.zones[zone] = chance.shuffled(g.rng, g.zones[zone])
            g.steps -= len(g.zones[zone]) // 4  # So that a loop of shuffles is caught as soon as another.
            g.dirty |= self._bits[zone]

    def sight(self, g: State, card: int) -> int:
        """The seats that can see a card. Views, stories, errors and `imagine` all go by this."""
        return self._seen_by[g.where[card]] | g.shown.get(card, 0)

    def sighted(self, g: State, cards: Cards) -> tuple[tuple[int, int], ...]:
        return tuple([(card, self.sight(g, card)) for card in cards])

    def sighted_one(self, g: State, card: int | None) -> tuple[tuple[int, int], ...]:
        if card is None:
            return ()
        return ((card, self.sight(g, card) if g.shown else self._seen_by[g.where[card]]),)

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

    def repeated(self, g: State, index: int, changes: dict[str, Any]) -> list[Any]:
        """A new event like the one at `index`. Fields that have a default start from it again."""
        old = g.events[index]
        fields = zip(self._rules.events[old[KIND]].fields, old[FIELDS:], strict=True)
        return [
            old[KIND],
            OPEN,
            -1,
            *(changes.get(f.name, value if f.required else f.value) for f, value in fields),
        ]

    def nearest(self, g: State, kind: int, family: frozenset[int]) -> int:
        index = len(g.events) - 1
        while index >= 0:
            if g.events[index][KIND] in family:
                return index
            index -= 1
        name = self._rules.events[kind].name
        raise Fault(
            "value", f"this needs an event `{name}`, and none is going on: test `during {name}` first"
        )


def _forget(g: State, zone: int) -> None:
    """Once a zone loses a card, those who were shown its cards could otherwise tell which."""
    g.shown = {card: seats for card, seats in g.shown.items() if g.where[card] != zone}


def show(g: State, cards: Cards, players: tuple[int, ...]) -> None:
    seats = EVERYONE if len({*players}) == g.seats else sum(1 << seat for seat in {*players})
    g.shown = g.shown | {card: g.shown.get(card, 0) | seats for card in cards}


def attached_to(g: State, host: int | None) -> Cards:
    return tuple([card for card, other in g.attached.items() if other == host]) if g.attached else ()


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


def end(g: State, winners: tuple[int, ...]) -> NoReturn:
    if g.log and g.log[-1][0] == TURN_BEGAN:  # Nothing happened in it.
        g.log.pop()
    g.winners, g.waiting = tuple(dict.fromkeys(winners)), ()
    g.log.append((ENDED, g.winners))
    raise GameOver


def pick(g: State, items: tuple[Any, ...], blank: Any) -> Any:
    if not items:
        return blank
    g.rng, index = chance.below(g.rng, len(items))
    return items[index]


def item(items: tuple[Any, ...], number: int) -> Any:
    if not 1 <= number <= len(items):
        raise Fault("value", f"this asks for item {number} of a list of {len(items)}")
    return items[number - 1]


@lru_cache(maxsize=256)
def seats_in(bits: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(bits.bit_length()) if bits >> seat & 1)


def one(value: Any) -> tuple[Any, ...]:
    return () if value is None else (value,)


def without(items: tuple[Any, ...], others: tuple[Any, ...]) -> tuple[Any, ...]:
    if not others:
        return items
    return (*filterfalse((others if len(others) < 8 else set(others)).__contains__, items),)


def sized(items: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(items) > limits.LIST_LENGTH:
        raise too_long()
    return items


def too_long() -> Fault:
    return Fault("limit", "this list is too long", limit=f"the limit is {limits.LIST_LENGTH:,} items")


def numbers(first: int, last: int) -> tuple[int, ...]:
    if last - first >= limits.LIST_LENGTH:
        raise too_long()
    return tuple(range(first, last + 1))


def rounds(times: int) -> tuple[int, ...]:
    if times > limits.LIST_LENGTH:
        raise Fault("limit", "this repeats too many times", limit=f"the limit is {limits.LIST_LENGTH:,}")
    return numbers(1, times)


def bounded(number: int) -> int:
    if limits.SMALLEST_NUMBER <= number <= limits.LARGEST_NUMBER:
        return number
    raise Fault("limit", limits.TOO_LARGE)


def counted(g: State, items: tuple[Any, ...]) -> Iterable[Any]:
    """Charge a loop over a list to the step budget.

    Such a loop ends by itself, so it fails only well past the budget. That leaves the blame to any
    `while` that keeps running it.
    """
    g.steps -= len(items)
    if g.steps < -limits.STEPS:
        raise Fault("limit", "this loop takes too long", limit=f"the limit is {_BUDGET}")
    return items


def overrun(g: State, rounds: int) -> None:
    """The budget is spent. A `while` that has barely started is probably not the one to blame."""
    if rounds > 100 or g.steps < -limits.STEPS // 2:
        raise Fault(
            "endless",
            "this loop does not end",
            limit=f"it has gone past the limit of {_BUDGET}",
            cause="loop",
        )


def idle_turns(g: State, rounds: int) -> None:
    if rounds > 100:
        raise Fault(
            "endless",
            "turns keep passing and nobody is asked anything",
            limit=f"the limit is {_BUDGET}",
            cause="turns",
        )


def check_stack(g: State) -> None:
    if len(g.events) >= limits.STACK_DEPTH:
        raise too_deep()
    if g.steps < -limits.STEPS:
        raise Fault(
            "endless",
            "events keep being announced",
            limit=f"this has gone past the limit of {_BUDGET}",
            cause="events",
        )


def too_deep() -> Fault:
    return Fault(
        "endless",
        "events announce each other without end",
        limit=f"the limit is {limits.STACK_DEPTH} on the stack",
        cause="events",
    )
