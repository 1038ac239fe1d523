"""Moves, attaches, shuffles and shows cards."""

from __future__ import annotations

from itertools import filterfalse

from interpreter import chance
from interpreter.engine.faults import fail
from interpreter.engine.knowledge import Knowledge
from interpreter.engine.state import State
from rulelang.ir.layout import ATTACHMENTS_CHANGED, EVERYONE
from rulelang.ir.lowered import Check, Program

CardList = tuple[int, ...]


class InOrder(tuple[tuple[int, int], ...]):
    """Cards of a pile, which a sentence lists in order instead of grouping them by kind."""


class Cards:
    def __init__(self, program: Program) -> None:
        self._layout = layout = program.layout
        self._seen_by = layout.seen_by
        self._attachments = program.change(ATTACHMENTS_CHANGED)
        zones = [program.change(layout.zone_bit(zone)) for zone in range(len(layout.rules.zones))]
        self._bits = [
            zones[place.zone] | (0 if place.owner is None else layout.seat_bit(place.owner)) if place else 0
            for place in layout.places
        ]

    def put_one(
        self, g: State, card: int | None, to: int, position: int, by_place: int, by_name: int, depth: int
    ) -> None:
        """`put`, with a short cut for a card that goes on top and changes nobody's knowledge."""
        if card is None:
            return
        source, seen_by = g.where[card], self._seen_by
        known = (
            g.placed
            or g.shown
            or g.incoming
            or (g.loose and source in g.loose)
            or (seen_by[source] | by_name) & ~seen_by[to]
        )
        if known or g.attached or source == to or position != 1 or depth != EVERYONE:
            return self.put(g, (card,), to, position, by_place, by_name, depth)
        zones = g.zones
        cards = zones[source]
        at = cards.index(card)
        zones[source] = cards[:at] + cards[at + 1 :] if at else cards[1:]
        zones[to] = (card,) + zones[to]
        g.where[card] = to
        g.dirty |= self._bits[source] | self._bits[to]

    def put(
        self, g: State, cards: CardList, to: int, position: int, by_place: int, by_name: int, depth: int
    ) -> None:
        """Move cards, in their order, so that the first is at `position`. The masks are those of `Do.PUT`."""
        if not cards:
            return
        zones, where, seen_by, moving = g.zones, g.where, self._seen_by, dict.fromkeys(cards)
        before, changed = zones[to], self._bits[to]
        if g.attached:
            self._bring_attached(g, moving, to)
        picked = bool(by_name) and g.picked.issuperset(moving)
        if g.incoming and not picked:
            self.admit(g)
        sources = {*map(where.__getitem__, moving)}
        if seen_by[to] != EVERYONE or (
            (g.placed or g.loose) and any(seen_by[each] != EVERYONE for each in sources)
        ):
            knowledge = Knowledge(self._layout, g)
            knowledge.follow(list(moving), to, by_place, by_name, depth, picked)
            knowledge.keep()
        if g.shown:  # Once a zone loses a card, those who were shown its cards could otherwise tell which.
            kept = (
                (c, seats & depth if where[c] == to else seats)
                for c, seats in g.shown.items()
                if where[c] not in sources
            )
            g.shown = {card: seats for card, seats in kept if seats}
        for source in sources:
            zones[source] = (*filterfalse(moving.__contains__, zones[source]),)
            changed |= self._bits[source]
        for card in moving:
            where[card] = to
        above = max(position - 1, 0)
        zones[to] = (*zones[to][:above], *moving, *zones[to][above:])
        if zones[to] != before:
            g.dirty |= changed

    def admit(self, g: State) -> None:
        knowledge = Knowledge(self._layout, g)
        knowledge.admit()
        knowledge.keep()

    def _bring_attached(self, g: State, moving: dict[int, None], to: int) -> None:
        """A card follows its host. It comes loose if it moves alone, or where not everyone can see it."""
        pending = list(moving)
        for host in pending:
            followers = [card for card in attached_to(g, host) if card not in moving]
            pending += followers
            moving.update(dict.fromkeys(followers))
        in_sight = self._seen_by[to] == EVERYONE
        kept = {
            card: host
            for card, host in g.attached.items()
            if card not in moving or (in_sight and host in moving)
        }
        if len(kept) != len(g.attached):
            g.attached, g.dirty = kept, g.dirty | self._attachments

    def attach(self, g: State, card: int, host: int, check: Check) -> None:
        if self._seen_by[g.where[host]] != EVERYONE:
            fail(check, "a card can be attached only to one that is face up")
        above: int | None = host
        while above is not None:
            if above == card:
                fail(check, "a card cannot be attached to itself, or to a card that is attached to it")
            above = g.attached.get(above)
        if g.attached.get(card) != host:
            self.put(g, (card,), g.where[host], 1, 0, 0, EVERYONE)
            g.attached, g.dirty = {**g.attached, card: host}, g.dirty | self._attachments

    def shuffle(self, g: State, zone: int) -> None:
        if g.incoming:
            self.admit(g)
        if g.shown:
            g.shown = {card: seats for card, seats in g.shown.items() if g.where[card] != zone}
        if g.placed or g.loose:
            g.placed = {card: seats for card, seats in g.placed.items() if g.where[card] != zone}
            g.loose = {other: known for other, known in g.loose.items() if other != zone}
        if len(g.zones[zone]) > 1:
            g.rng, g.zones[zone] = chance.shuffled(g.rng, g.zones[zone])
            g.steps -= len(g.zones[zone]) // 4  # So that a loop of shuffles is caught as soon as another.
            g.dirty |= self._bits[zone]

    def show(self, g: State, cards: CardList, players: tuple[int, ...]) -> None:
        seats = g.seating.mask(players)
        cards = tuple(card for card in dict.fromkeys(cards) if self._seen_by[g.where[card]] != EVERYONE)
        if seats and cards:
            g.shown = g.shown | {card: g.shown.get(card, 0) | seats for card in cards}
            known = dict(g.incoming)
            if all(c in known and not seats & ~(known[c] | self._seen_by[g.where[c]]) for c in cards):
                return
            knowledge = Knowledge(self._layout, g)
            knowledge.admit()
            knowledge.learn(cards, seats)
            knowledge.keep()

    def named(self, names: tuple[int, ...], cards: CardList) -> CardList:
        kinds = {kind for name in {*names} for kind in self._layout.rules.names[name].cards}
        return tuple([card for card in cards if self._layout.kinds[card] in kinds])

    def sight(self, g: State, card: int) -> int:
        """The seats that can see a card. Views, stories, errors and `imagine` all go by this."""
        return self._seen_by[g.where[card]] | g.shown.get(card, 0)

    def sighted(self, g: State, cards: CardList) -> tuple[tuple[int, int], ...]:
        in_a_pile = len(cards) > 2 and all(self._layout.piles[g.where[card]] for card in cards)
        return (InOrder if in_a_pile else tuple)([(card, self.sight(g, card)) for card in cards])

    def sighted_one(self, g: State, card: int | None) -> tuple[tuple[int, int], ...]:
        if card is None:
            return ()
        return ((card, self.sight(g, card) if g.shown else self._seen_by[g.where[card]]),)


def attached_to(g: State, host: int | None) -> CardList:
    return tuple([card for card, other in g.attached.items() if other == host]) if g.attached else ()
