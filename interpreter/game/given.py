"""Lays out the position that a scenario gives, at the first question of the first turn."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from attrs import Factory, define

from interpreter import chance
from interpreter.engine.machine import Machine
from interpreter.engine.state import ANSWERS, BEGIN, State
from interpreter.errors import Fault
from interpreter.game.names import Names
from rulelang import limits
from rulelang.diagnostics import misuse, nearest
from rulelang.ir import model as m
from rulelang.ir.layout import ASIDE
from rulelang.source import fold

_MOST_SETUP_MOVES = 10_000
_TURN = {"turn_number": m.NUMBER, "next_player": m.PLAYER}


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


def from_names(names: Names, given: Mapping[str, Any]) -> Position:
    """Zones are given lists of cards, and counters their values as a view spells them."""
    zones = {fold(name): zone for zone, name in enumerate(names.zones) if name}
    counters = {fold(name): (number, type) for number, (name, type) in enumerate(names.counters)}
    position, laid = Position(), set[int]()
    for name, value in given.items():
        written, on_top = re.subn(r"\s+starts\s+with$", "", str(name).strip())
        key = fold("".join(written.split()))
        if key in zones:
            if zones[key] in laid or isinstance(value, str) or not isinstance(value, Iterable):
                raise misuse(f"give `{written}` once, as a list of the names of cards")
            laid.add(zones[key])
            (position.on_top if on_top else position.exactly)[zones[key]] = _kinds(names, value)
        elif key in counters and not on_top:
            position.counters[counters[key][0]] = _value(names, name, counters[key][1], value)
        elif key in _TURN and not on_top:
            position.turn[key] = _value(names, name, _TURN[key], value) or 0
        else:
            known = [*names.zones, *(counter for counter, _ in names.counters)]
            raise misuse(f"there is no zone or counter called `{name}`", nearest(written, known))
    for kind, count in Counter(chain(*position.exactly.values(), *position.on_top.values())).items():
        card = names.rules.cards[kind]
        if count > card.copies:
            raise misuse(f"this names {count} of `{card.name}`, and the game has only {card.copies}")
    return position


def _kinds(names: Names, cards: Iterable[object]) -> tuple[int, ...]:
    found = []
    for card in map(str, cards):
        many = re.fullmatch(r"([0-9]{1,5}) of (.*)", card)
        count, card = (int(many[1]), many[2]) if many else (1, card)
        if fold(card) not in names.kinds:
            raise misuse(f"there is no card called `{card}`", nearest(card, names.kinds))
        found += [names.kinds[fold(card)]] * count
    return tuple(found)


def _value(names: Names, name: str, type: m.Type, value: Any) -> Any:
    if type.many and isinstance(value, list | tuple) and None not in value:
        return tuple(_value(names, name, type.item, item) for item in value)
    if value is None and (type.many or m.blank(type) is None):
        return m.blank(type)
    if type == m.PLAYER:
        return names.seat(value)
    if type.kind == "row" and not type.many and value in names.rules.tables[type.of].rows:
        return names.rules.tables[type.of].rows.index(value)
    if (
        type.kind == "name"
        and not type.many
        and value in (known := [each.name for each in names.rules.names])
    ):
        return known.index(value)
    fits = not isinstance(value, int) or limits.SMALLEST_NUMBER <= value <= limits.LARGEST_NUMBER
    if type in (m.NUMBER, m.TRUTH, m.TEXT) and value.__class__ is m.blank(type).__class__ and fits:
        return value
    raise misuse(f"`{name}` cannot be given the value {value!r:.60}")


def start(machine: Machine, g: State, position: Position) -> None:
    """Run a new state to its first question, lay out the position, and ask that question of it."""
    rng, g.trusting = g.rng, True
    machine.run(g)
    for _ in range(_MOST_SETUP_MOVES):
        if g.turn or g.winners is not None:
            break
        seat = g.waiting[0]
        first = next(iter(machine.asked_of(g.refreshed(), seat).values()))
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
            g.stack.append((procedure, after - 1, *variables))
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
    g.zones, g.attached, g.shown, g.placed, g.loose = list(map(tuple, piles)), {}, {}, {}, {}
    for zone, cards in enumerate(piles):
        for card in cards:
            g.where[card] = zone
    for counter, value in position.counters.items():
        g.counters[counter] = value
    g.turn = position.turn.get("turn_number", g.turn)
    g.next_player = position.turn.get("next_player", g.next_player)
