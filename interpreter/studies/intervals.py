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
_FEWEST_EXPECTED = 20  # Successes or failures on a side, for the same to hold far out in the tail.
K = TypeVar("K")


@frozen
class Estimate:
    """`low` and `high` are None if there are too few games to say."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def bounds(self) -> tuple[float, float]:
        """The interval, which is without limit if there is none."""
        return -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high


def critical_z(risk: float) -> float:
    return NormalDist().inv_cdf(1 - risk / 2)


def _t(freedom: int) -> float:
    """Student's t for a 95% interval. The series is within 0.2% from 3 degrees of freedom."""
    if freedom < 3:
        return (12.706, 4.303)[freedom - 1]
    z = critical_z(RISK)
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


def _trials(sums: Sums) -> float:
    """The effective sample size of a share: as many independent trials as its games are worth."""
    rate, variance = Fraction(sums.x, sums.n), _variance(sums)
    return min(float(rate * (1 - rate) / variance), sums.n) if variance else sums.games


def share(sums: Sums, risk: float = RISK) -> Estimate | None:
    """Wilson's interval, for the effective sample size."""
    if not sums.n:
        return None
    value, pull = sums.x / sums.n, critical_z(risk) ** 2 / _trials(sums)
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


def signed_mean(sums: Sums) -> Estimate | None:
    """Student's interval, for a number that need not be a count."""
    if sums.n < 2:
        return Estimate(float(sums.x)) if sums.n else None
    value, reach = sums.x / sums.n, _t(sums.n - 1) * math.sqrt(_variance(sums) * sums.n / (sums.n - 1))
    return Estimate(value, value - reach, value + reach)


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


def _fisher(first: tuple[int, int], second: tuple[int, int]) -> float:
    """Fisher's exact test of two counts out of so many trials: twice the smaller tail."""
    (x, n), (y, m) = first, second

    def log_ways(total: int, chosen: int) -> float:
        return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)

    chances = {
        k: math.exp(log_ways(n, k) + log_ways(m, x + y - k) - log_ways(n + m, x + y))
        for k in range(max(x + y - m, 0), min(x + y, n) + 1)
    }
    tails = sum(p for k, p in chances.items() if k <= x), sum(p for k, p in chances.items() if k >= x)
    return min(2 * min(tails), 1.0)


def share_difference(first: Sums, second: Sums, cross: Cross) -> tuple[Estimate, float | None] | None:
    """As `difference`, guarded against a side with few trials, whose own variance may be far too small.

    The interval is at least Newcombe's, which combines the Wilson intervals. The chance is at least that of
    the score test or, where few successes or failures are to be expected, of Fisher's exact test.
    """
    found, before, after = difference(first, second, cross), share(first), share(second)
    if not (found and before and after) or found[1] is None:
        return found
    (estimate, chance), a, b = found, Fraction(first.x, first.n), Fraction(second.x, second.n)
    covariance = (cross.xx - b * cross.xn - a * cross.nx + a * b * cross.nn) / (first.n * second.n)
    spread = math.sqrt(_variance(first) * _variance(second))
    correlation = float(covariance) / spread if spread else 0.0

    def combined(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    (a_low, a_high), (b_low, b_high), (low, high) = before.bounds, after.bounds, estimate.bounds
    value, n, m = estimate.value, _trials(first), _trials(second)
    low = min(low, value - combined(after.value - b_low, a_high - before.value))
    high = max(high, value + combined(b_high - after.value, before.value - a_low))
    pooled = (before.value * n + after.value * m) / (n + m)
    if min(n, m) * min(pooled, 1 - pooled) < _FEWEST_EXPECTED:
        sides = ((round(rate * round(trials)), round(trials)) for rate, trials in ((a, n), (b, m)))
        guard = _fisher(*sides)
    else:
        error = math.sqrt(pooled * (1 - pooled)) * combined(n**-0.5, m**-0.5)
        guard = math.erfc(abs(value) / error / math.sqrt(2)) if error else 0.0
    return Estimate(value, max(low, -1.0), min(high, 1.0)), max(chance or 0.0, guard)


def beyond_noise(chances: Mapping[K, float], risk: float) -> set[K]:
    """Holm's method: the chance that any of those it picks is only noise is at most `risk`."""
    found: set[K] = set()
    for key in sorted(chances, key=chances.__getitem__):
        if chances[key] > risk / (len(chances) - len(found)):
            break
        found.add(key)
    return found
