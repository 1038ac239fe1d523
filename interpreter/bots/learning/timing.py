"""Tries out bots that play a new card sooner or later than the fitted one does, and keeps what wins more.

A fitted score values a card only through its features, and a card can gain in ways that none of them shows:
a heavy penalty on keeping it needs no idea of what it does. Other cards are wasted on their first chance, and
are better saved for some rounds, or until playing them gains enough.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from attrs import frozen

from interpreter import chance
from interpreter.bots.evaluation import clamp
from interpreter.bots.learning.features import features_of
from interpreter.bots.learning.reading import MOST_WEIGHT, Weights
from interpreter.bots.learning.rounds import OnGames, Runner
from interpreter.bots.learning.selfplay import TrainingGames
from interpreter.game import Rules
from rulelang.novelties import novelties

_MOST_CARDS = 3
_BATCH = 10
_LESSON_FOR_A_DEAL = 8  # So many games of fitting go with each deal of a heat.
_CONVINCING = 2.0  # Standard errors.
_REWARDS = (0.5, 1.5)  # For holding a card, in standard deviations of a player's score from the table's mean.
_CHALLENGERS = 5  # The most for one card.
_STREAM = 11  # Keeps these deals apart from those of the fitting.


@lru_cache(maxsize=16)
def timed_cards(rules: Rules) -> tuple[str, ...]:
    """The first few playable cards that a variant adds or changes."""
    playable = {card.name for card in rules.ruleset.cards if card.play is not None}
    found = [each.name for each in novelties(rules.loaded) if each.kind == "card" and each.name in playable]
    return tuple(found[:_MOST_CARDS])


def most_timing_games(rules: Rules, games: int) -> int:
    """What the trials can add to a lesson of so many games."""
    cards = len(timed_cards(rules))
    return games // _LESSON_FOR_A_DEAL * (cards * (_CHALLENGERS + 1) + 2 * bool(cards))


def _counting(rules: Rules, name: str) -> list[int]:
    """The positions of the features that count the cards of that name in a zone."""
    own = tuple(int(card.name == name) for card in rules.ruleset.cards)
    return [at for at, each in enumerate(features_of(rules.ruleset)) if each.values == own]


def _waiting(rules: Rules, name: str) -> list[int]:
    return [at for at, each in enumerate(features_of(rules.ruleset)) if each.waiting == name]


@frozen
class _Outcome:
    results: list[int]  # Of the seat on trial, by deal.
    seen: set[int]  # The features that were ever not 0.
    spread: float  # Of the scores at one table.


@frozen
class _Trials:
    """A challenger sits among bots that have the `usual` weights, and its seat moves on with each batch."""

    rules: Rules
    seats: int
    usual: Weights
    run: Runner
    progress: OnGames
    native: bool

    def play(self, challenger: Weights, deals: range) -> _Outcome:
        import numpy as np  # It is slow to import.

        seats, results, seen, squares, count = self.seats, list[int](), set[int](), 0, 0
        batches = [
            TrainingGames(
                tuple(challenger if seat == at // _BATCH % seats else self.usual for seat in range(seats)),
                deals[at : at + _BATCH],
                0,
                self.native,
            )
            for at in range(0, len(deals), _BATCH)
        ]
        for samples in self.run(self.rules, batches):
            features = np.array(samples.features, np.int64).reshape(-1, seats, len(challenger))
            seen.update(np.flatnonzero(features.any((0, 1))).tolist())
            scores = features @ np.array(self.usual)
            # Whole numbers add up to the same however the runner groups the batches.
            deviations = (scores - scores.sum(1, keepdims=True) // seats).ravel().tolist()
            squares, count = squares + sum(each * each for each in deviations), count + scores.size
            results += samples.results
            self.progress(len(samples.positions))
        own = [results[deal * seats + deal // _BATCH % seats] for deal in range(len(deals))]
        return _Outcome(own, seen, math.sqrt(squares / max(count, 1)))


def _challengers(rules: Rules, weights: Weights, name: str, usual: _Outcome) -> Iterator[Weights]:
    # Wherever the usual bots leave the card, as in a hand or a bank, an eager one will not.
    left = usual.seen.intersection(_counting(rules, name))
    eager = tuple(-MOST_WEIGHT // 2 if at in left else each for at, each in enumerate(weights))
    yield eager
    for wait in _waiting(rules, name):
        yield tuple(MOST_WEIGHT if at == wait else each for at, each in enumerate(eager))
    held = {at for at in left if features_of(rules.ruleset)[at].held}
    for reward in _REWARDS:
        more = math.ceil(reward * usual.spread)
        yield tuple(clamp(each + more * (at in held), MOST_WEIGHT) for at, each in enumerate(weights))


def with_timing(
    rules: Rules,
    seats: int,
    weights: Weights,
    games: int,
    seed: int,
    run: Runner,
    progress: OnGames,
    native: bool,
) -> Weights:
    """For each card, all challengers play one heat, and the best of them a second on other deals."""
    count, start = games // _LESSON_FOR_A_DEAL, chance.derive(seed, _STREAM) >> 2
    if not (count and timed_cards(rules)):
        return weights
    first, second = range(start, start + count), range(start + count, start + 2 * count)
    trials = _Trials(rules, seats, weights, run, progress, native)
    usual = trials.play(weights, first)
    best, results = weights, usual.results + trials.play(weights, second).results
    for name in timed_cards(rules):
        challengers = dict.fromkeys(each for each in _challengers(rules, best, name, usual) if each != best)
        heat = {each: trials.play(each, first).results for each in challengers}
        leader = max(heat, key=lambda each: sum(heat[each]), default=None)
        if leader and sum(heat[leader]) > sum(results[:count]):
            tried = heat[leader] + trials.play(leader, second).results
            gains = [new - old for new, old in zip(tried, results, strict=True)]
            if sum(gains) > _CONVINCING * math.sqrt(sum(gain * gain for gain in gains)):
                best, results = leader, tried
    return best


def with_saving(rules: Rules, weights: Weights, name: str) -> Weights:
    """The same bot, but it holds the card of that name through the shortest of the waits."""
    waits = _waiting(rules, name)
    return tuple(MOST_WEIGHT * (at == waits[0]) if at in waits else each for at, each in enumerate(weights))


def without_saving(rules: Rules, weights: Weights) -> Weights:
    """The same bot, with no reward for holding any of the timed cards."""
    features, names = features_of(rules.ruleset), timed_cards(rules)
    saving = {at for name in names for at in _counting(rules, name) if features[at].held}
    saving.update(*(_waiting(rules, name) for name in names))
    return tuple(min(each, 0) if at in saving else each for at, each in enumerate(weights))


def without_cards(rules: Rules, weights: Weights, names: Sequence[str]) -> Weights:
    """The same bot, with no liking of its own for the cards of those names."""
    dropped = {at for name in names for at in (*_counting(rules, name), *_waiting(rules, name))}
    return tuple(0 if at in dropped else each for at, each in enumerate(weights))
