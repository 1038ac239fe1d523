"""Reads features off a game's state: all of them for fitting, or their weighted sum as a score."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

from interpreter.bots.evaluation import Score, clamp
from interpreter.bots.learning.features import MOST_VALUE, Feature, Source, features_of, magnitude
from interpreter.game import Game, Rules, flat

Weights = tuple[int, ...]  # One for each of `features_of` the rules.
MOST_WEIGHT = 2**20
_Reader = Callable[[Game, int], int]  # Takes a seat.


class FeatureReader:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._layout = rules, flat.layout(rules)
        self.features = features_of(rules.ruleset)
        self._readers = {
            at: self._reader(each) for at, each in enumerate(self.features) if each.source is not Source.CARDS
        }
        # For each declared zone and declared card: the features that it adds to, and how much.
        self._adds: dict[int, list[list[tuple[int, int]]]] = {}
        for at, feature in enumerate(self.features):
            for card, value in enumerate(feature.values):
                if value:
                    if feature.of not in self._adds:
                        self._adds[feature.of] = [[] for _ in feature.values]
                    self._adds[feature.of][card].append((at, value))

    def read(self, game: Game, seat: int) -> list[int]:
        row, kinds = [0] * len(self.features), self._layout.kinds
        for at, reader in self._readers.items():
            row[at] = clamp(reader(game, seat), MOST_VALUE)
        for zone, adds in self._adds.items():
            for cards in self._piles(game, seat, zone):
                for card in cards:
                    for at, value in adds[kinds[card]]:
                        row[at] += value
        return row

    def score(self, weights: Weights) -> Score | None:
        """The sum of the features times their weights; None if every weight is 0."""
        terms = [(weights[at], reader) for at, reader in self._readers.items() if weights[at]]
        worths = {
            zone: self._layout.per_card([sum(weights[at] * value for at, value in each) for each in adds])
            for zone, adds in self._adds.items()
        }
        tables = [(zone, worth.__getitem__) for zone, worth in worths.items() if any(worth)]

        def score(game: Game, player: str) -> int:
            seat, total = game.players.index(player), 0
            for weight, reader in terms:
                total += weight * clamp(reader(game, seat), MOST_VALUE)
            for zone, worth in tables:
                for cards in self._piles(game, seat, zone):
                    if cards:
                        total += sum(map(worth, cards))
            return total

        return score if any(weights) else None

    def _piles(self, game: Game, seat: int, zone: int) -> Sequence[Sequence[int]]:
        """The cards of each row of a declared zone."""
        layout = self._layout
        start = layout.zone_starts[zone]
        if layout.rules.zones[zone].owned:
            start += layout.zone_stride * seat
        elif flat.current_and_next(game)[0] != seat:
            return ()
        return flat.zones(game)[start : start + layout.widths[zone]]

    def _reader(self, feature: Feature) -> _Reader:
        source, of = feature.source, feature.of
        if source is Source.SCORE:
            return lambda game, seat: game.hint("score", game.players[seat]) or 0
        if source in (Source.CURRENT, Source.NEXT):
            which = int(source is Source.NEXT)
            return lambda game, seat: flat.current_and_next(game)[which] == seat
        if source is Source.ROWS:
            return lambda game, seat: sum(
                [len(cards) >= feature.least for cards in self._piles(game, seat, of)]
            )
        if source is Source.ATTACHED:
            return lambda game, seat: sum(
                [card in cards for cards in self._piles(game, seat, of) for card in flat.attached(game)]
            )
        if feature.expression:
            return flat.compiled(self._rules, feature.expression)
        return self._counter(source, of)

    def _counter(self, source: Source, number: int) -> _Reader:
        counter, start = self._rules.ruleset.counters[number], self._layout.counter_starts[number]
        stride = self._layout.counter_stride * counter.owned

        def read(game: Game, seat: int) -> int:
            value = flat.counters(game)[start + stride * seat]
            if source is Source.NAMED:
                return seat in value if counter.type.many else seat == value
            if not counter.owned and flat.current_and_next(game)[0] != seat:
                return 0
            size = magnitude(counter.type, value)
            return size > 0 if source is Source.POSITIVE else size

        return read


@lru_cache(maxsize=8)
def reader_of(rules: Rules) -> FeatureReader:
    return FeatureReader(rules)


@lru_cache(maxsize=16)
def weighted_score(rules: Rules, weights: Weights) -> Score | None:
    return reader_of(rules).score(weights)
