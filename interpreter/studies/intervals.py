"""The statistics. Every figure is a ratio of two sums, and only whole games are taken to be independent.

Plays in one game are not: three copies of a card in one hand meet the same answers. So variances come
from how the games differ from each other.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from statistics import NormalDist
from typing import TypeVar

from attrs import frozen

from interpreter.studies.tally import Cross, Sums

RISK = 0.05
FEWEST_GAMES = 30  # Below this, the normal approximation is no ground for calling a difference real.
K = TypeVar("K")


@frozen
class Estimate:
    """`low` and `high` are None if there are too few games to say."""

    value: float
    low: float | None = None
    high: float | None = None


def _z(risk: float) -> float:
    return NormalDist().inv_cdf(1 - risk / 2)


def _t(freedom: int) -> float:
    """Student's t for a 95% interval. The series is within 0.2% from 3 degrees of freedom."""
    if freedom < 3:
        return (12.706, 4.303)[freedom - 1]
    z = _z(RISK)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom ** (power + 1) for power, term in enumerate(terms))


def _variance(sums: Sums) -> Fraction:
    """Of the ratio. It is exact, since the terms nearly cancel."""
    ratio = Fraction(sums.x, sums.n)
    return (sums.xx - 2 * ratio * sums.xn + ratio**2 * sums.nn) / sums.n**2


def share(sums: Sums, risk: float = RISK) -> Estimate | None:
    """Wilson's interval, for as many independent trials as the games are worth."""
    if not sums.n:
        return None
    rate, variance = Fraction(sums.x, sums.n), _variance(sums)
    trials = min(float(rate * (1 - rate) / variance), sums.n) if variance else sums.games
    value, pull = float(rate), _z(risk) ** 2 / trials
    middle, spread = value + pull / 2, math.sqrt(pull * value * (1 - value) + pull**2 / 4)
    low, high = (middle - spread) / (1 + pull), (middle + spread) / (1 + pull)
    return Estimate(value, low if sums.x else 0.0, high if sums.x < sums.n else 1.0)


def mean(sums: Sums) -> Estimate | None:
    """A score interval for a count whose variance grows with its mean.

    For a common count it is the usual t interval. For a rare one it stays above 0 and has some width.
    """
    if sums.n < 2:
        return Estimate(float(sums.x)) if sums.n else None
    value = sums.x / sums.n
    dispersion = float(_variance(sums)) * sums.n**2 / (sums.n - 1) / value if value else 1.0
    pull = _t(sums.n - 1) ** 2 * dispersion / sums.n
    middle, spread = value + pull / 2, math.sqrt(pull * value + pull**2 / 4)
    return Estimate(value, middle - spread if value else 0.0, middle + spread)


def difference(first: Sums, second: Sums, cross: Cross) -> tuple[Estimate, float | None] | None:
    """The second less the first on paired seeds, and the chance of one as large from noise alone."""
    if not (first.n and second.n):
        return None
    a, b = Fraction(first.x, first.n), Fraction(second.x, second.n)
    games = min(first.games, second.games)
    if games < FEWEST_GAMES:
        return Estimate(float(b - a)), None
    # The 1 counts as one more pair that disagrees, so that a few which happen to agree prove nothing.
    together = cross.xx - b * cross.xn - a * cross.nx + a * b * cross.nn
    variance = _variance(first) + _variance(second) + (1 - 2 * together) / (first.n * second.n)
    value, error = float(b - a), math.sqrt(variance * games / (games - 1))
    reach, freedom = _t(games - 1) * error, games - 1
    # Wallace's approximation turns Student's t into a normal deviate.
    z = (
        math.sqrt(freedom * math.log1p((value / error) ** 2 / freedom))
        * (8 * freedom + 1)
        / (8 * freedom + 3)
    )
    return Estimate(value, value - reach, value + reach), math.erfc(z / math.sqrt(2))


def beyond_noise(chances: Mapping[K, float], risk: float) -> set[K]:
    """Holm's method: the chance that any of those it picks is only noise is at most `risk`."""
    found: set[K] = set()
    for key in sorted(chances, key=chances.__getitem__):
        if chances[key] > risk / (len(chances) - len(found)):
            break
        found.add(key)
    return found
