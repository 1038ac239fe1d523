"""Fits weights: a ridge logistic regression of a side's result on its lead in each feature.

The targets are TD(λ) returns, which have less of the later luck in them than the result has. A weight that
chance could explain is dropped, and the rest are rounded to two digits, far above floating-point error.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from interpreter.bots.learning.features import Feature, Source
from interpreter.bots.learning.reading import MOST_WEIGHT, Weights
from interpreter.bots.learning.selfplay import Samples

Floats = NDArray[np.float64]
_LAMBDA, _SWEEPS, _NEWTON_STEPS = 0.7, 4, 3
_RIDGE, _CARD_RIDGE = 2.0, 20.0  # For a feature that is scaled to about 1 where it is not 0.
_WITHOUT_A_SCORE = 10  # Few weights are dropped then, so the penalties are this much heavier.
_SIGNIFICANT, _PARTICULAR = 2.5, 3.2  # Standard errors. Names are many, so chance gets more tries there.
_PRUNINGS = (0.6, 1)  # Features that overlap hide each other until the weakest have gone.
_MOST_CELLS = 12_000_000  # Beyond this many numbers, the oldest games are forgotten.


class Experience:
    """Each game is seen from one side, and the sides take turns."""

    def __init__(self, features: Sequence[Feature], sides: Sequence[Sequence[int]]) -> None:
        """`sides` has the allies of each seat, with the seat itself."""
        self._features, seats = [each for each in features if not each.waiting], len(sides)
        self._width = len(features)
        self._views = np.array(
            [
                [1 / len(own) if seat in own else -1 / (seats - len(own)) for seat in range(seats)]
                for own in sides
            ]
        )
        self._rows: list[NDArray[np.float32]] = []
        self._results: list[int] = []
        self._seen = 0

    def add(self, samples: Samples) -> None:
        seats = len(self._views)
        table = np.array(samples.features, np.float64).reshape(-1, seats, self._width)
        table = table[:, :, : len(self._features)]
        for number, game in enumerate(np.split(table, np.cumsum(samples.positions)[:-1])):
            for seat in range(seats) if seats > 2 else [self._seen % seats]:
                if len(game):
                    self._rows.append((self._views[seat] @ game).astype(np.float32))
                    self._results.append(samples.results[number * seats + seat])
            self._seen += 1

    def forget(self) -> None:
        self._rows, self._results = [], []

    def fit(self, holding: float) -> Weights | None:
        """None if the games had nothing to teach, as when all were drawn.

        `holding` discounts the cards in a hand. The games show what they are worth to one who goes on to play
        them, and a bot that valued them so would never part with them.
        """
        # On a busy machine, threads that wait for each other are many times slower.
        with threadpool_limits(1):
            fitted = self._fit(holding)
        return fitted and fitted + (0,) * (self._width - len(fitted))

    def _fit(self, holding: float) -> Weights | None:
        cells = np.cumsum([rows.size for rows in reversed(self._rows)])
        first = len(self._rows) - max(1, int(np.searchsorted(cells, _MOST_CELLS)))
        del self._rows[:first], self._results[:first]
        if len({*self._results}) < 2:
            return None
        lengths, results = np.array([*map(len, self._rows)]), np.array(self._results, float)
        outcomes = (results - results.min()) / np.ptp(results)
        x = np.hstack([np.vstack(self._rows), np.ones((lengths.sum(), 1))])  # The last is the intercept.
        used = np.count_nonzero(x, axis=0)
        units = np.sqrt(np.einsum("ij,ij->j", x, x) / np.maximum(used, 1)) + (used == 0)
        x /= units
        ridge, needed = np.array([*map(self._prior, self._features), (_RIDGE, 0)]).T
        kept = np.flatnonzero(used)
        for share in _PRUNINGS:
            weights, errors = _regress(x[:, kept], ridge[kept], lengths, outcomes)
            kept = kept[np.abs(weights) >= share * needed[kept] * errors]
        found = np.zeros(len(ridge))
        found[kept] = _regress(x[:, kept], ridge[kept], lengths, outcomes)[0] / units[kept]
        return _rounded(found[:-1] * [holding if each.held else 1 for each in self._features])

    def _prior(self, feature: Feature) -> tuple[float, float]:
        """Its ridge penalty, and by how many standard errors its weight must differ from 0."""
        if feature.particular:
            return _CARD_RIDGE, _PARTICULAR
        ridge = _CARD_RIDGE if feature.source is Source.CARDS else _RIDGE
        # A score is trusted until there is evidence against it. Without one, a doubtful weight beats none.
        if self._features[0].source is not Source.SCORE:
            return ridge * _WITHOUT_A_SCORE, 0
        return ridge, 0 if feature.source is Source.SCORE else _SIGNIFICANT


def _regress(x: Floats, ridge: Floats, lengths: NDArray[np.int64], outcomes: Floats) -> tuple[Floats, Floats]:
    """The weights, and their standard errors with the positions of a game as one cluster."""
    weights, targets = np.zeros(x.shape[1]), np.repeat(outcomes, lengths)
    for sweep in range(_SWEEPS):
        chances = _logistic(x @ weights)
        if sweep:
            targets = _returns(chances, lengths, outcomes)
        for _ in range(_NEWTON_STEPS if sweep == 0 else 1):
            scaled = x * np.sqrt(np.maximum(chances * (1 - chances), 0.02))[:, None]
            inverse = np.linalg.inv(scaled.T @ scaled + np.diag(ridge))
            weights = weights + inverse @ (x.T @ (targets - chances) - ridge * weights)
            chances = _logistic(x @ weights)
    misses = np.repeat(outcomes, lengths) - chances  # The returns lean on the fit, and would flatter it.
    by_game = np.add.reduceat(x * misses[:, None], np.cumsum(lengths) - lengths) @ inverse
    return weights, np.sqrt((by_game**2).sum(axis=0))


def _logistic(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _returns(chances: Floats, lengths: NDArray[np.int64], outcomes: Floats) -> Floats:
    last, targets = np.cumsum(lengths) - 1, np.empty_like(chances)
    targets[last] = outcomes
    for back in range(1, lengths.max()):
        at = last[lengths > back] - back
        targets[at] = (1 - _LAMBDA) * chances[at + 1] + _LAMBDA * targets[at + 1]
    return targets


def _rounded(weights: Floats) -> Weights | None:
    """Scaled by the power of ten that gives the smallest two digits, unless the largest would not fit."""
    sizes = np.abs(weights[np.abs(weights) > 1e-12])
    if not sizes.size or not np.isfinite(weights).all():
        return None
    power = min(
        math.ceil(math.log10(10 / sizes.min())), math.floor(math.log10(MOST_WEIGHT / 2 / sizes.max()))
    )
    return tuple(round(float(f"{each * 10.0**power:.2g}")) for each in weights)
