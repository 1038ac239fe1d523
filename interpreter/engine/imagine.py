"""Makes a game that one player cannot tell from the real one, with all that they cannot see drawn anew."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain
from typing import Any

from interpreter import chance
from interpreter.engine.layout import ASIDE
from interpreter.engine.machine import Machine
from interpreter.engine.state import BEGIN, FIELDS, KIND, REVEAL, SEALED, Binding, Frame, State
from rulelang import limits
from rulelang.ir import model as m

_ATTEMPTS = 30
_MOST_PICKS = 200


def imagine(machine: Machine, real: State, seat: int, seed: int, picks: bool) -> State:
    """The result depends on what the player sees and on the seed, and not on where the hidden cards are.

    A seat that is not at the table is a spectator's.
    """
    sight, seen_by = machine.program.runtime.sight, machine.layout.seen_by
    unseen = [
        cards for zone, cards in enumerate(real.zones) if zone != ASIDE and not seen_by[zone] >> seat & 1
    ]
    hidden = [*chain.from_iterable(unseen)]
    if real.shown:
        hidden = [card for card in hidden if not sight(real, card) >> seat & 1]
    asked = [other for other in real.waiting if other != seat]
    rng = chance.derive(seed, 1)
    for attempt in range(_ATTEMPTS + 1):
        if attempt == _ATTEMPTS:  # No luck: those who are asked keep what they can see.
            hidden = [card for card in hidden if not any(sight(real, card) >> other & 1 for other in asked)]
        rng, swaps = _deal_anew(machine, hidden, rng)
        g = _renamed(machine, real, swaps)
        rng, g.rng = chance.below(rng, 2**64)
        g.steps = limits.STEPS
        _pick_anew(machine, g, seat)
        if not picks and g.stack and g.stack[-1][0] == SEALED:
            return _picks_taken_back(machine, g, seat)
        if all(machine.asked_of(g, other) for other in asked):
            return g
        for other in asked:
            g = _with_a_move(machine, g, other, list(swaps.values()))
        if all(machine.asked_of(g, other) for other in asked):
            return g
    return real.copy()


def _deal_anew(machine: Machine, hidden: list[int], rng: int) -> tuple[int, dict[int, int]]:
    """The card to put in the place of each. Cards that start in different zones have different backs."""
    piles: dict[int, list[int]] = {}
    for card in hidden:
        piles.setdefault(machine.layout.homes[card], []).append(card)
    swaps: dict[int, int] = {}
    for _, pile in sorted(piles.items()):
        rng, dealt = chance.shuffled(rng, sorted(pile))
        swaps.update(zip(pile, dealt, strict=True))
    return rng, swaps


def _with_a_move(machine: Machine, g: State, seat: int, hidden: list[int]) -> State:
    """If a player who is asked has no move, give them a hidden card that makes one."""
    g.steps = limits.STEPS
    if machine.asked_of(g, seat):
        return g
    layout, sight = machine.layout, machine.program.runtime.sight
    theirs = [card for card in hidden if sight(g, card) >> seat & 1]
    _, others = chance.shuffled(g.rng, [card for card in hidden if card not in theirs])
    for own in {g.where[card]: card for card in theirs}.values():
        for other in {
            layout.kinds[card]: card for card in others if layout.homes[card] == layout.homes[own]
        }.values():
            changed = _renamed(machine, g, {own: other, other: own})
            changed.steps = limits.STEPS
            if machine.asked_of(changed, seat):
                return changed
    return g


def _renamed(machine: Machine, old: State, swaps: dict[int, int]) -> State:
    """The state with cards exchanged, wherever it mentions them."""
    rules, g = machine.rules, old.copy()
    g.dirty = -1

    def value(type: m.Type, held: Any) -> Any:
        if held is None or type.kind not in ("card", "way"):
            return held
        if type == m.WAY:
            return (held[0], *values(rules.procedures[rules.ways[held[0]].procedure].slots[2:], held[1:]))
        return (*map(swaps.get, held, held),) if type.many else swaps.get(held, held)

    def values(types: Any, held: Any) -> list[Any]:
        return [value(type, each) for type, each in zip(types, held, strict=False)]

    def binding(pick: Binding) -> Binding:
        return (pick[0], *values(rules.procedures[rules.moves[pick[0]].procedure].slots[1:], pick[1:]))

    for zone in {*map(old.where.__getitem__, swaps)}:
        g.zones[zone] = value(m.CARDS, g.zones[zone])
    for before, after in swaps.items():
        g.where[after] = old.where[before]
    if any(each.type.kind == "card" for each in rules.counters):
        g.counters = values((each.type for _, each in machine.layout.counter_places(g.seats)), g.counters)
    for event in g.events:
        event[FIELDS:] = values((each.type for each in rules.events[event[KIND]].fields), event[FIELDS:])
    g.shown = {swaps.get(card, card): seats for card, seats in g.shown.items()}
    g.stack = [_frame(machine, frame, values, binding) for frame in g.stack]
    return g


def _frame(
    machine: Machine,
    frame: Frame,
    values: Callable[[Any, Any], list[Any]],
    binding: Callable[[Binding], Binding],
) -> Frame:
    if frame[0] >= 0:
        return (*frame[:2], *values(machine.program.frame_types[frame[0]], frame[2:]))
    if frame[0] == SEALED:
        return (*frame[:5], tuple(tuple(map(binding, picks)) for picks in frame[5]), *frame[6:])
    if frame[0] == REVEAL:
        return (*frame[:2], tuple((seat, binding(pick)) for seat, pick in frame[2]))
    return frame


def _pick_anew(machine: Machine, g: State, viewer: int) -> None:
    """Others' sealed picks are made again at random. Who is done stays as it is, since all can see that."""
    events = g.events
    for at, frame in enumerate(g.stack):
        if frame[0] == SEALED:
            _, _, question, players, times, picks, waiting, depth = frame
            g.events = events[:depth]  # As they were before any interruption.
            picks = tuple(
                own
                if seat == viewer
                else _random_picks(machine, g, question, seat, times, seat not in waiting)
                for seat, own in zip(players, picks, strict=True)
            )
            g.stack[at] = (*frame[:5], picks, *frame[6:])
    g.events = events


def _picks_taken_back(machine: Machine, g: State, viewer: int) -> State:
    _, _, question, players, times, picks, waiting, depth = g.stack.pop()
    picks = tuple(own if seat == viewer else () for seat, own in zip(players, picks, strict=True))
    g.steps = limits.STEPS
    g.waiting = tuple(
        seat
        for seat in players
        if (seat in waiting if seat == viewer else machine.sealed_moves(g, question, seat, ()))
    )
    g.stack.append((SEALED, BEGIN, question, players, times, picks, g.waiting, depth))
    return g


def _random_picks(
    machine: Machine, g: State, question: int, seat: int, times: int, done: bool
) -> tuple[Binding, ...]:
    finals = machine.rules.questions[question].finals
    picks: tuple[Binding, ...] = ()
    while len(picks) != times - (not done) and len(picks) < _MOST_PICKS:
        g.steps = limits.STEPS
        options = list(machine.sealed_moves(g, question, seat, picks).values())
        if not options:
            return picks if done else picks[:-1]
        g.rng, index = chance.below(g.rng, len(options))
        if options[index][0] in finals:
            return (*picks, options[index]) if done else picks
        picks = (*picks, options[index])
    return picks
