"""Keeps the positions that reached something new, so that later games can go on from them."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

from attrs import define

from interpreter.fuzz.habits import Plan
from interpreter.game import Game
from interpreter.rules import Rules
from interpreter.scenarios.breaches import Step
from interpreter.scenarios.mentions import family
from rulelang.source import fold
from rulelang.tokens import WORD

Trail = tuple[Any, Step] | None  # The moves of a game: those before the last, and the last.
Feature = tuple[str, Hashable, int]  # Its group, what is measured, and how much there is of it.


def steps_of(trail: Trail) -> tuple[Step, ...]:
    steps = []
    while trail:
        trail, step = trail
        steps.append(step)
    return tuple(reversed(steps))


@define
class Spot:
    game: Game
    plan: Plan  # How its game was dealt.
    trail: Trail
    visits: int = 0


class Archive:
    """For everything that is measured, the position with the most of it so far."""

    def __init__(self, rules: Rules) -> None:
        self._edited = _edited_words(rules)
        self._records: dict[tuple[str, Hashable], int] = {}
        self._spots: dict[str, dict[Hashable, Spot]] = {}
        self._zones: dict[str, list[str]] = {}  # As they were last measured.

    def offer(
        self, features: Iterator[Feature] | list[Feature], game: Game, plan: Plan, trail: Trail
    ) -> bool:
        """Whether the position set a record."""
        spot = None
        for group, name, amount in features:
            if amount > self._records.get((group, name), amount - 1):
                self._records[group, name] = amount
                spot = spot or Spot(game.copy(), plan, trail)
                if not game.over:
                    self._spots.setdefault(group, {})[name] = spot
                    words = set(re.findall(WORD, fold(str(name)))) - {"least", "all", "none"}
                    if words and words <= self._edited:
                        self._spots.setdefault("edited", {})[group, name] = spot
        return spot is not None

    def pick(self, rng: random.Random) -> Spot | None:
        """Half of the picks concern what a variant mentions. A new record is likelier than one that was tried."""
        if not self._spots:
            return None
        weights = [len(self._spots) if group == "edited" else 1 for group in self._spots]
        spots = list(rng.choices(list(self._spots.values()), weights)[0].values())
        spot = min(rng.choices(spots, k=3), key=lambda each: each.visits)
        spot.visits += 1
        return spot

    def of_zones(self, game: Game) -> Iterator[Feature]:
        zones, before = game.zones(), self._zones
        self._zones, totals = zones, Counter[str]()
        for name, cards in zones.items():
            if cards and name[-1] == "]":
                totals[name.partition("[")[0]] += len(cards)
            if cards != before.get(name):
                kind = family(name)
                yield "size", kind, len(cards)
                if "." in name or "[" in name:
                    yield from (("copies", (kind, card), count) for card, count in Counter(cards).items())
                else:
                    yield "size", (kind, "least"), -len(cards)
        yield from (("size", (family(name), "all"), total) for name, total in totals.items())


def _edited_words(rules: Rules) -> set[str]:
    """The names in the user's own variants, which is where a fault is likeliest."""
    layers = [layer for layer in rules.loaded.merged.layers if not layer.base and not layer.shipped]
    return {word for layer in layers for word in re.findall(WORD, fold(layer.file.source.text))}


def of_view(game: Game) -> Iterator[Feature]:
    """The counters, the numbers in the events, and which events are going on together."""
    view = game.view(None)
    numbers = [(family(name), value) for name, value in view["counters"].items()]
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
