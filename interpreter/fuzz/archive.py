"""Keeps the positions that reached something new, so that later games can go on from them."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from attrs import define

from interpreter.fuzz.habits import Plan
from interpreter.game import Game, Rules, parse_zone
from interpreter.scenarios.breaches import PlayerMove
from rulelang.parsing.tokens import WORD
from rulelang.source import fold

Trail = tuple[Any, PlayerMove] | None  # The moves of a game: those before the last, and the last.
Moment = tuple[Game, Trail]
Measure = tuple[str, Hashable, int]  # Its group, what is measured, and how much there is of it.


def steps_of(trail: Trail) -> tuple[PlayerMove, ...]:
    steps = []
    while trail:
        trail, step = trail
        steps.append(step)
    return tuple(reversed(steps))


@define
class KeptPosition:
    """A position that set a record, after the turns before it, where its cards were not yet spent."""

    plan: Plan  # How its game was dealt.
    moments: Sequence[Moment]
    visits: int = 0


class Archive:
    """For everything that is measured, the position with the most of it so far."""

    def __init__(self, rules: Rules) -> None:
        self._edited = edited_words(rules)
        self._indexed = {zone.name for zone in rules.ruleset.zones if zone.index is not None}
        self._records: dict[tuple[str, Hashable], int] = {}
        self._spots: dict[str, dict[Hashable, KeptPosition]] = {}
        self._zones: dict[str, list[str]] = {}  # As they were last measured.

    def offer(
        self, features: list[Measure], game: Game, trail: Trail, plan: Plan, earlier: Iterable[Moment]
    ) -> bool:
        """Keep the position if one of its measures is a record, and say whether one is."""
        spot = None
        for group, name, amount in features:
            record = self._records.get((group, name), amount - 1)
            # On a plateau, moving on to a later position is the only way forward.
            if amount > record or (amount == record and group == "margin" and self._is_stale(group, name)):
                self._records[group, name] = amount
                spot = spot or KeptPosition(plan, [*earlier, (game.copy(), trail)])
                if not game.over:
                    self._spots.setdefault(group, {})[name] = spot
                    words = set(re.findall(WORD, fold(str(name)))) - {"least", "all", "none"}
                    if words and words <= self._edited:
                        self._spots.setdefault("edited", {})[group, name] = spot
        return spot is not None

    def _is_stale(self, group: str, name: Hashable) -> bool:
        spot = self.holder(group, name)
        return spot is not None and spot.visits > 1

    def pick(self, rng: random.Random) -> KeptPosition | None:
        """Half of the picks concern what a variant mentions. New records are likelier than tried ones."""
        if not self._spots:
            return None
        weights = [len(self._spots) if group == "edited" else 1 for group in self._spots]
        spots = list(rng.choices(list(self._spots.values()), weights)[0].values())
        spot = min(rng.choices(spots, k=3), key=lambda each: each.visits)
        spot.visits += 1
        return spot

    def holder(self, group: str, name: Hashable) -> KeptPosition | None:
        return self._spots.get(group, {}).get(name)

    def of_zones(self, game: Game) -> Iterator[Measure]:
        zones, before = game.zones(), self._zones
        self._zones, totals, changed = zones, Counter[tuple[str | None, str]](), set[str]()
        for name, cards in zones.items():
            owner, kind, row = parse_zone(name)
            if cards and row:
                totals[owner, kind] += len(cards)
            if cards != before.get(name):
                changed.add(kind)
                yield "size", kind, len(cards)
                if owner or row:
                    yield from (("copies", (kind, card), count) for card, count in Counter(cards).items())
                else:
                    yield "size", (kind, "least"), -len(cards)
        # Rare meetings start with copies of one card in several zones.
        for kind in sorted(changed & self._indexed):
            alike = {name: cards for name, cards in zones.items() if cards and parse_zone(name).name == kind}
            spread = Counter(card for cards in alike.values() for card in cards)
            yield from (("spread", (kind, card), count) for card, count in spread.items() if count > 1)
        yield from (("size", (kind, "all"), total) for (_, kind), total in totals.items())


def edited_words(rules: Rules) -> set[str]:
    """The names in the user's own variants, which is where a fault is likeliest."""
    layers = [layer for layer in rules.loaded.merged.layers if not layer.base and not layer.shipped]
    return {word for layer in layers for word in re.findall(WORD, fold(layer.file.source.text))}


def of_view(game: Game) -> Iterator[Measure]:
    """The counters, the numbers in the events, and which events are going on together."""
    view = game.view(None)
    numbers = [(parse_zone(name).name, value) for name, value in view["counters"].items()]
    for event in view["stack"]:
        numbers += [(f"{event['event']}.{name}", value) for name, value in event["fields"].items()]
    for name, value in numbers:
        if type(value) is int:
            yield "number", name, value
            yield "number", (name, "least"), -value
    events = (
        event["fields"].get("card") if event["event"] == "play" else event["event"] for event in view["stack"]
    )
    yield "stack", tuple(events)[:12], 1
    yield "size", "attached", len(view["attached"])
