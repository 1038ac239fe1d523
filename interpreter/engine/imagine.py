"""Determinization: samples a game that one player cannot tell from the real one.

Nothing here may depend on which hidden card lies where. The real cards only stand for their places.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from interpreter import chance
from interpreter.engine.emitter.procedures import kept_slots
from interpreter.engine.knowledge import loose_kinds
from interpreter.engine.machine import Given, Machine
from interpreter.engine.state import ASK, BEGIN, FIELDS, KIND, REVEAL, SEALED, Binding, Frame, State
from rulelang.ir import model as m
from rulelang.ir.layout import ASIDE, EVERYONE, SPECTATOR
from rulelang.ir.lowered import Do, statements

_ATTEMPTS = 30
_MOST_PICKS = 200
_MOST_FILLINGS = 2000
Swaps = dict[int, int]  # The card to put in the place of each.
Holders = list[tuple[int, m.Type]]  # The positions in a record of the values that can hold cards.


def _holders(types: Sequence[m.Type], first: int) -> Holders:
    return [(at, type) for at, type in enumerate(types, first) if type.kind in ("card", "way")]


class Imagination:
    def __init__(self, machine: Machine) -> None:
        self._machine, self._layout, self._rules = machine, machine.layout, machine.rules
        rules, procedures = machine.rules, machine.program.procedures
        self._frames = [_holders([each.slots[slot] for slot in kept_slots(each)], 2) for each in procedures]
        self._events = [_holders([each.type for each in event.fields], FIELDS) for event in rules.events]
        self._moves, self._ways = (
            [_holders((p := procedures[each.procedure]).slots[skipped : p.arity], 1) for each in offers]
            for offers, skipped in ((rules.moves, 1), (rules.ways, 2))
        )
        asks = (
            line
            for each in procedures
            for line in statements(each.body)
            if line.op in (Do.ASK, Do.ASK_SEALED)
        )
        self._given = {line.value: _holders([arg.type for arg in line.args[2:]], 0) for line in asks}
        self._private = any(each.type.kind == "card" or each.sight != "up" for each in rules.counters)

    def imagine(self, real: State, seat: int, seed: int, picks: bool) -> State:
        """A seat that is not at the table is a spectator's."""
        start, hidden = self._as_known(real, seat)
        asked = [other for other in real.waiting if other != seat]
        rng = chance.derive(seed, 1)
        for _ in range(_ATTEMPTS):
            rng, swaps, free = self._deal_anew(start, hidden, 1 << seat, rng)
            g = self._renamed(start, swaps)
            rng, g.rng = chance.below(rng, 2**64)
            self._pick_anew(g, seat)
            if not picks and g.stack and g.stack[-1][0] == SEALED:
                return self._picks_taken_back(g, seat)
            for other in asked:
                g = self._with_a_move(g, other, self._exchanges(g, other, free))
            if all(self._can_move(g, other) for other in asked):
                return g
        for other in asked:
            g = self._with_a_move(g, other, self._fillings(g, other, free))
        return g

    # What the viewer knows

    def _as_known(self, real: State, seat: int) -> tuple[State, list[int]]:
        """The state without what only others know, and the cards that stand for the unknown places."""
        layout, g, viewer = self._layout, real.copy(), 1 << seat
        g.trusting, g.dirty = True, -1
        for at, (owner, counter) in enumerate(layout.counter_places(g.seats) if self._private else ()):
            if not layout.counter_seen_by(owner, counter) & viewer:
                g.counters[at] = counter.value
        # A hand's order is secret. Its cards are sorted by where the state first refers to them.
        ranks: dict[int, int] = {}
        self._rename(g.copy(), lambda card: (ranks.setdefault(card, len(ranks)), card)[1], picks=False)
        hidden: list[int] = []
        for zone, cards in enumerate(g.zones):
            if zone == ASIDE or layout.seen_by[zone] & viewer or not cards:
                continue
            if layout.piles[zone]:
                hidden += (
                    [card for card in cards if not g.placed.get(card, 0) & viewer] if g.placed else cards
                )
                continue
            ordered = sorted(
                cards, key=lambda c: (layout.homes[c], ranks.get(c, len(ranks)), g.shown.get(c, 0))
            )
            unseen = [card for card in ordered if not g.shown.get(card, 0) & viewer]
            seen = sorted([card for card in ordered if card not in unseen], key=layout.kinds.__getitem__)
            g.zones[zone] = (*unseen, *seen)
            hidden += unseen
        # The others are taken to know what a spectator does, and what they are shown.
        if g.placed or g.loose:
            placed = (
                (c, EVERYONE if s & SPECTATOR else s & (viewer | g.shown.get(c, 0)))
                for c, s in g.placed.items()
            )
            g.placed = {card: seats for card, seats in placed if seats}
            loose = {
                zone: (
                    *((kind, viewer) for kind in loose_kinds(g, zone, viewer)),
                    *((kind, ~viewer & ~layout.seen_by[zone]) for kind in loose_kinds(g, zone, SPECTATOR)),
                )
                for zone in g.loose
            }
            g.loose = {zone: known for zone, known in loose.items() if known}
        return g, hidden

    def _deal_anew(self, g: State, hidden: list[int], viewer: int, rng: int) -> tuple[int, Swaps, list[int]]:
        """Also gives the cards that could be anywhere. Cards of different homes have different backs."""
        layout, swaps = self._layout, Swaps()
        places, pool = hidden, sorted(hidden)
        for zone in sorted(g.loose):
            kinds = loose_kinds(g, zone, viewer)
            for card in () if layout.piles[zone] or not g.shown else g.zones[zone]:
                if g.shown.get(card, 0) & viewer and layout.kinds[card] in kinds:
                    kinds.remove(layout.kinds[card])
            for kind in kinds:
                card = next((each for each in pool if layout.kinds[each] == kind), -1)
                fitting = [c for c in places if g.where[c] == zone and layout.homes[c] == layout.homes[card]]
                if card >= 0 and fitting:
                    rng, index = chance.below(rng, len(fitting))
                    swaps[fitting[index]] = card
                    pool.remove(card)
                    places = [each for each in places if each != fitting[index]]
        for home in sorted(layout.start):
            rng, dealt = chance.shuffled(rng, [card for card in pool if layout.homes[card] == home])
            swaps.update(zip([card for card in places if layout.homes[card] == home], dealt, strict=True))
        return rng, swaps, pool

    # Exchanging cards

    def _renamed(self, old: State, swaps: Swaps) -> State:
        """The state with cards exchanged, wherever it mentions them."""
        g = old.copy()
        g.dirty = -1
        for zone in {*map(old.where.__getitem__, swaps)}:
            g.zones[zone] = (*map(swaps.get, old.zones[zone], old.zones[zone]),)
        for before, after in swaps.items():
            g.where[after] = old.where[before]
        g.shown = {swaps.get(card, card): seats for card, seats in g.shown.items()}
        g.placed = {swaps.get(card, card): seats for card, seats in g.placed.items()}
        self._rename(g, lambda card: swaps.get(card, card), picks=True)
        return g

    def _rename(self, g: State, change: Callable[[int], int], picks: bool) -> None:
        """Change each card in the counters, the events and the frames, in that order."""

        def changed(record: Any, holders: Holders) -> Any:
            if not holders:
                return record
            found = list(record)
            for at, type in holders:
                if type == m.WAY and found[at] is not None:
                    found[at] = changed(found[at], self._ways[found[at][0]])
                elif found[at] is not None:
                    found[at] = (*map(change, found[at]),) if type.many else change(found[at])
            return found if isinstance(record, list) else tuple(found)

        def binding(pick: Binding) -> Binding:
            return tuple(changed(pick, self._moves[pick[0]]))

        def frame(old: Frame) -> Frame:
            if old[0] >= 0:
                return tuple(changed(old, self._frames[old[0]]))
            if old[0] == REVEAL:
                return (*old[:2], tuple((seat, binding(pick)) for seat, pick in old[2]))
            if old[0] in (ASK, SEALED):
                old = (*old[:5], changed(old[5], self._given[old[2]]), *old[6:])
            if old[0] == SEALED and picks:
                return (*old[:6], tuple(tuple(map(binding, own)) for own in old[6]), *old[7:])
            return old

        if self._private:
            types = [each.type for _, each in self._layout.counter_places(g.seats)]
            g.counters = changed(g.counters, _holders(types, 0))
        g.events = [changed(event, self._events[event[KIND]]) for event in g.events]
        g.stack = [*map(frame, g.stack)]

    # Whoever is asked must have a move

    def _can_move(self, g: State, seat: int) -> bool:
        return bool(self._machine.asked_of(g.refreshed(), seat))

    def _with_a_move(self, g: State, seat: int, trials: Iterator[Swaps]) -> State:
        if self._can_move(g, seat):
            return g
        changed = (self._renamed(g, swaps | {b: a for a, b in swaps.items()}) for swaps in trials)
        return next((each for each in changed if self._can_move(each, seat)), g)

    def _theirs_and_others(self, g: State, seat: int, free: list[int]) -> tuple[list[int], tuple[int, ...]]:
        theirs = [card for card in free if self._machine.cards.sight(g, card) >> seat & 1]
        return theirs, chance.shuffled(g.rng, [card for card in free if card not in theirs])[1]

    def _exchanges(self, g: State, seat: int, free: list[int]) -> Iterator[Swaps]:
        """Each way to give a player one other card."""
        layout, (theirs, others) = self._layout, self._theirs_and_others(g, seat, free)
        for own in {g.where[card]: card for card in theirs}.values():
            fitting = {layout.kinds[card]: card for card in others if layout.homes[card] == layout.homes[own]}
            yield from ({own: other} for other in fitting.values())

    def _fillings(self, g: State, seat: int, free: list[int]) -> Iterator[Swaps]:
        """Hands with as many cards as can be of one kind, and then of another."""
        layout, (theirs, others) = self._layout, self._theirs_and_others(g, seat, free)
        kinds = dict.fromkeys(layout.kinds[card] for card in (*others, *theirs))
        for pair, _ in zip(product(kinds, kinds), range(_MOST_FILLINGS), strict=False):
            wanted = sorted(
                (c for c in (*theirs, *others) if layout.kinds[c] in pair),
                key=lambda c: pair.index(layout.kinds[c]),
            )
            wanted = wanted[: len(theirs)]
            pairs = zip(
                [c for c in theirs if c not in wanted], [c for c in wanted if c not in theirs], strict=False
            )
            yield {own: other for own, other in pairs if layout.homes[own] == layout.homes[other]}

    # Sealed picks

    def _pick_anew(self, g: State, viewer: int) -> None:
        """Others' sealed picks are made again at random. Who is done stays, since all can see that."""
        events = g.events
        for at, frame in enumerate(g.stack):
            if frame[0] == SEALED:
                _, _, question, players, times, given, picks, waiting, depth = frame
                g.events = events[:depth]  # As they were before any interruption.
                picks = tuple(
                    own
                    if seat == viewer
                    else self._random_picks(g, question, seat, times, given, seat not in waiting)
                    for seat, own in zip(players, picks, strict=True)
                )
                g.stack[at] = (*frame[:6], picks, *frame[7:])
        g.events = events

    def _picks_taken_back(self, g: State, viewer: int) -> State:
        _, _, question, players, times, given, picks, waiting, depth = g.stack.pop()
        picks = tuple(own if seat == viewer else () for seat, own in zip(players, picks, strict=True))
        g.waiting = tuple(
            seat
            for seat in players
            if seat not in g.seating.out
            and (
                seat in waiting
                if seat == viewer
                else self._machine.sealed_moves(g.refreshed(), question, seat, given, ())
            )
        )
        g.stack.append((SEALED, BEGIN, question, players, times, given, picks, g.waiting, depth))
        return g

    def _random_picks(
        self, g: State, question: int, seat: int, times: int, given: Given, done: bool
    ) -> tuple[Binding, ...]:
        finals = self._rules.questions[question].finals
        picks: tuple[Binding, ...] = ()
        while len(picks) != times - (not done) and len(picks) < _MOST_PICKS and seat not in g.seating.out:
            options = list(self._machine.sealed_moves(g.refreshed(), question, seat, given, picks).values())
            if not options:
                return picks if done else picks[:-1]
            g.rng, index = chance.below(g.rng, len(options))
            if options[index][0] in finals:
                return (*picks, options[index]) if done else picks
            picks = (*picks, options[index])
        return picks
