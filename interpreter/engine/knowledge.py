"""What each player remembers of the zones that they cannot see.

A card is *placed* for those who know where in a pile it lies. Otherwise a player knows at most that a card of
some kind is *loose* in a zone. That is never tied to one copy, which could tell them more than they observed.
Cards that were picked together count as leaving together: one that has reached a hand is *incoming*, and is
not forgotten when that hand's own picks leave.
Every set of seats is a bit mask, so each step serves all the players at once.
"""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.engine.state import State
from rulelang.ir.layout import EVERYONE, Layout


class Knowledge:
    """A working copy of a state's knowledge."""

    def __init__(self, layout: Layout, g: State) -> None:
        self._layout, self._g = layout, g
        self._placed, self._loose = dict(g.placed), dict(g.loose)

    def keep(self) -> None:
        self._g.placed, self._g.loose = self._placed, self._loose

    def _set(self, zone: int, known: Sequence[tuple[int, int]]) -> None:
        if left := tuple([entry for entry in known if entry[1]]):
            self._loose[zone] = left
        else:
            self._loose.pop(zone, None)

    def _add(self, zone: int, kind: int, seats: int) -> None:
        if seats:
            self._loose[zone] = (*self._loose.get(zone, ()), (kind, seats))

    def _drop(self, zone: int, kind: int, seats: int) -> None:
        """Each of the seats knows of one such card fewer."""
        if seats and zone in self._loose:
            known = list(self._loose[zone])
            for at, (other, knowers) in enumerate(known):
                if other == kind:
                    known[at], seats = (kind, knowers & ~seats), seats & ~knowers
            self._set(zone, known)

    def _loosen(self, zone: int, seats: int) -> None:
        """The seats still know which cards are in a pile, but no longer where."""
        for card in self._g.zones[zone] if seats and self._placed else ():
            if knowers := self._placed.pop(card, 0):
                self._add(zone, self._layout.kinds[card], knowers & seats)
                if knowers & ~seats:
                    self._placed[card] = knowers & ~seats

    def admit(self) -> None:
        """The incoming cards mix with the rest of their hands."""
        g = self._g
        for card, seats in g.incoming:
            self._add(g.where[card], self._layout.kinds[card], seats)
        g.incoming = ()

    def follow(
        self, moving: Sequence[int], to: int, by_place: int, by_name: int, depth: int, picked: bool
    ) -> None:
        """Call this before the cards move. The masks are those of `Do.PUT`."""
        layout, g = self._layout, self._g
        arrival, followers = layout.seen_by[to], {}
        for source in dict.fromkeys([g.where[card] for card in moving]):
            leaving, lost = [card for card in moving if g.where[card] == source], 0
            self._loosen(source, ~by_place)
            for card in leaving:
                watching = layout.seen_by[source] | self._placed.pop(card, 0)
                self._drop(source, layout.kinds[card], (arrival | by_name) & ~watching)
                followers[card] = (watching | by_name) & ~arrival
                lost |= ~(watching | by_name | arrival)
            if source != to and source in self._loose:
                if len(leaving) == len(g.zones[source]):  # Whatever was there has come along.
                    for kind, seats in self._loose.pop(source):
                        self._add(to, kind, seats & ~arrival)
                else:
                    self._set(source, [(kind, seats & ~lost) for kind, seats in self._loose[source]])
        if arrival != EVERYONE:
            depth = depth if layout.piles[to] else 0
            self._loosen(to, ~depth)
            for card, seats in followers.items():
                if not picked or layout.piles[to]:
                    self._add(to, layout.kinds[card], seats & ~depth)
                elif seats:
                    g.picked, g.incoming = g.picked - {card}, (*g.incoming, (card, seats))
                if seats & depth:
                    self._placed[card] = seats & depth

    def learn(self, cards: Sequence[int], seats: int) -> None:
        """Call this once the cards are shown. Any of them may be one that was already known to be loose."""
        layout, g = self._layout, self._g
        for card in cards:
            if layout.piles[zone := g.where[card]]:
                self._drop(zone, layout.kinds[card], seats & ~self._placed.get(card, 0))
                self._placed[card] = self._placed.get(card, 0) | seats
        for zone in dict.fromkeys([g.where[card] for card in cards if not layout.piles[g.where[card]]]):
            shown = [
                (layout.kinds[c], g.shown.get(c, 0) & seats & ~layout.seen_by[zone]) for c in g.zones[zone]
            ]
            for kind, knowers in shown:
                self._drop(zone, kind, knowers)
            for kind, knowers in shown:
                self._add(zone, kind, knowers)


def loose_kinds(g: State, zone: int, viewer: int) -> list[int]:
    """The kinds of the cards that a viewer knows to be somewhere in a zone."""
    return sorted([kind for kind, seats in g.loose.get(zone, ()) if seats & viewer])
