"""Lays out the position that a scenario gives, at the first question of the first turn."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import Factory, define

from interpreter import chance
from interpreter.errors import Fault
from interpreter.layout import ASIDE
from interpreter.machine import BEGIN, Machine
from interpreter.names import Names
from interpreter.state import ANSWERS, State
from rulelang import model as m
from rulelang.diagnostics import misuse, nearest
from rulelang.source import fold

_MOST_SETUP_MOVES = 10_000


@define
class Position:
    """Cards are positions in `Ruleset.cards`, top first."""

    exactly: dict[int, tuple[int, ...]] = Factory(dict)
    on_top: dict[int, tuple[int, ...]] = Factory(dict)
    counters: dict[int, Any] = Factory(dict)
    turn: dict[str, int] = Factory(dict)  # `turn_number` and `next_player`.


def from_scenes(machine: Machine, scenes: Sequence[m.Scene]) -> Position:
    layout, position = machine.layout, Position()
    for scene in scenes:
        target = scene.args[0]
        values = [arg.value or 0 for arg in target.args]
        if target.op == "zone":
            owner = values.pop(0) if machine.rules.zones[target.value].owned else 0
            zone = layout.zone_starts[target.value] + owner * layout.zone_stride + sum(values)
            (position.exactly if scene.op == "given" else position.on_top)[zone] = scene.value
        elif target.op == "counter":
            position.counters[layout.counter_starts[target.value] + sum(values) * layout.counter_stride] = (
                scene.value
            )
        else:
            position.turn[target.op] = scene.value or 0
    return position


def from_names(names: Names, given: Mapping[str, Sequence[str]]) -> Position:
    zones = {fold(name): zone for zone, name in enumerate(names.zones) if name}
    kinds = {fold(card.name): kind for kind, card in enumerate(names.rules.cards) if not card.removed}
    position, taken = Position(), Counter[int]()
    for name, cards in given.items():
        zone = zones.get(fold("".join(str(name).split())))
        if zone is None:
            raise misuse(f"there is no zone called `{name}`", nearest(str(name), names.zones))
        if zone in position.exactly or isinstance(cards, str):
            raise misuse(f"give `{name}` once, as a list of the names of cards")
        found = []
        for card in map(str, cards):
            many = re.fullmatch(r"([0-9]{1,5}) of (.*)", card)
            count, card = (int(many[1]), many[2]) if many else (1, card)
            if fold(card) not in kinds:
                raise misuse(f"there is no card called `{card}`", nearest(card, kinds))
            found += [kinds[fold(card)]] * count
        taken.update(found)
        position.exactly[zone] = tuple(found)
    for kind, count in taken.items():
        known = names.rules.cards[kind]
        if count > known.copies:
            raise misuse(f"this names {count} of `{known.name}`, and the game has only {known.copies}")
    return position


def start(machine: Machine, g: State, position: Position) -> None:
    """Run a new state to its first question, lay out the position, and ask that question of it."""
    rng, g.trusting = g.rng, True
    machine.run(g)
    for _ in range(_MOST_SETUP_MOVES):
        if g.turn or g.winners is not None:
            break
        seat = g.waiting[0]
        first = next(iter(machine.asked_of(g, seat).values()))
        machine.apply(g, seat, first)
    else:
        raise Fault("endless", "the set-up does not end when each of its questions gets its first answer")
    g.rng = rng
    _lay_out(machine, g, position)
    g.trusting, g.answering, g.dirty, g.log, g.offered = False, False, -1, [], {}
    if g.winners is None:
        question = g.stack.pop()
        if question[0] == ANSWERS:
            g.stack.append((ANSWERS, BEGIN, question[2], 0))
        else:  # Whom it asks may depend on the cards too, so the line runs again.
            procedure, after, *variables = g.stack.pop()
            g.stack.append((procedure, machine.program.restarts[procedure, after], *variables))
        machine.run(g)


def _lay_out(machine: Machine, g: State, position: Position) -> None:
    layout = machine.layout
    spare = [copies[::-1] for copies in layout.copies]
    piles: list[list[int]] = [[] for _ in g.zones]
    for zone, kinds in (position.exactly | position.on_top).items():
        piles[zone] = [spare[kind].pop() for kind in kinds]
    rest: dict[int, list[int]] = {}
    for card in sorted(card for copies in spare for card in copies):
        home = layout.homes[card]
        rest.setdefault(ASIDE if home in position.exactly else home, []).append(card)
    for zone, cards in sorted(rest.items()):
        g.rng, order = chance.shuffled(g.rng, cards)
        piles[zone] += order
    g.zones, g.attached, g.shown = list(map(tuple, piles)), {}, {}
    for zone, cards in enumerate(piles):
        for card in cards:
            g.where[card] = zone
    for counter, value in position.counters.items():
        g.counters[counter] = value
    g.turn = position.turn.get("turn_number", g.turn)
    g.next_player = position.turn.get("next_player", g.next_player)
