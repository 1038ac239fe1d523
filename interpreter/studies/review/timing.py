"""Tries out bots that play a new card sooner or later than the learnt one does, and keeps what wins more.

A learnt score values a card only through its features, and a card can gain in ways that none of them shows:
a heavy penalty on keeping it needs no idea of what it does. Other cards are wasted on their first chance, and
a reward for holding one saves it for a better.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen

from interpreter import chance
from interpreter.bots.evaluation import clamp
from interpreter.bots.learning.features import features_of
from interpreter.bots.learning.reading import MOST_WEIGHT, Weights
from interpreter.bots.learning.rounds import Runner
from interpreter.bots.learning.selfplay import TrainingGames
from interpreter.studies.plan import Arm
from interpreter.studies.records import Numbers

_MOST_CARDS = 3
_BATCH = 10
_CONVINCING = 2.0  # Standard errors.
_REWARDS = (0.5, 1.0)  # For holding a card, in standard deviations of a player's score from the table's mean.
_STREAM = 11  # Keeps these deals apart from those of the learning.


@frozen
class _Outcome:
    results: Numbers  # Of the seat on trial, by deal.
    seen: set[int]  # The features that were ever not 0.
    spread: float  # Of the scores at one table.


def _counting(arm: Arm, name: str) -> list[int]:
    """The positions of the features that count a playable card in a zone."""
    own = tuple(int(card.name == name and card.play is not None) for card in arm.rules.ruleset.cards)
    return [at for at, each in enumerate(features_of(arm.rules.ruleset)) if any(own) and each.values == own]


def _play(arm: Arm, one: Weights, others: Weights, deals: range, run: Runner, native: bool) -> _Outcome:
    """The seat that has `one` moves on with each batch."""
    seats, results, seen, squares, count = arm.players, list[int](), set[int](), 0, 0
    batches = [
        TrainingGames(
            tuple(one if seat == at // _BATCH % seats else others for seat in range(seats)),
            deals[at : at + _BATCH],
            0,
            native,
        )
        for at in range(0, len(deals), _BATCH)
    ]
    for samples in run(arm.rules, batches):
        features = np.array(samples.features, np.int64).reshape(-1, seats, len(one))
        seen.update(np.flatnonzero(features.any((0, 1))).tolist())
        scores = features @ np.array(others)
        # Whole numbers add up to the same however the runner groups the batches.
        squares += sum(
            each * each for each in (scores - scores.sum(1, keepdims=True) // seats).ravel().tolist()
        )
        results, count = results + samples.results, count + scores.size
    rows = np.arange(len(deals))
    own = np.reshape(results, (-1, seats))[rows, rows // _BATCH % seats]
    return _Outcome(own, seen, math.sqrt(squares / max(count, 1)))


def _challengers(arm: Arm, weights: Weights, counting: list[int], usual: _Outcome) -> Iterator[Weights]:
    # Wherever the usual bots leave the card, as in a hand or a bank, an eager one will not.
    left = usual.seen.intersection(counting)
    yield tuple(-MOST_WEIGHT if at in left else each for at, each in enumerate(weights))
    held = {at for at in left if features_of(arm.rules.ruleset)[at].held}
    for reward in _REWARDS:
        more = math.ceil(reward * usual.spread)
        yield tuple(clamp(each + more * (at in held), MOST_WEIGHT) for at, each in enumerate(weights))


def with_timing(
    arm: Arm, weights: Weights, cards: Sequence[str], games: int, seed: int, run: Runner, native: bool
) -> Weights:
    """Each challenger plays the same `games` deals, in one seat among bots that have the `weights`."""
    trials, start = (
        [*filter(None, (_counting(arm, name) for name in cards))],
        chance.derive(seed, _STREAM) >> 2,
    )
    if not (trials and games):
        return weights
    deals = range(start, start + games)
    usual = _play(arm, weights, weights, deals, run, native)
    best, results = weights, usual.results
    for counting in trials[:_MOST_CARDS]:
        for challenger in [*_challengers(arm, best, counting, usual)]:
            if challenger != best:
                tried = _play(arm, challenger, weights, deals, run, native).results
                gains = (tried - results).astype(float)
                if gains.sum() > _CONVINCING * math.sqrt(gains @ gains):
                    best, results = challenger, tried
    return best


def without_saving(arm: Arm, weights: Weights, cards: Sequence[str]) -> Weights:
    """The same bot, with no reward for holding any of the `cards`."""
    features, counting = features_of(arm.rules.ruleset), {at for name in cards for at in _counting(arm, name)}
    return tuple(
        min(each, 0) if at in counting and features[at].held else each for at, each in enumerate(weights)
    )
