"""What is kept of the games: sums of whole numbers.

They take the same room for any number of games, and add up to the same in any order or grouping. So the
figures cannot depend on how the work was spread.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import add
from typing import Any, NamedTuple

import numpy as np
from attrs import Factory, cmp_using, define, field, frozen
from numpy.typing import NDArray

from rulelang.diagnostics import Diagnostic

MOST_FAILURES_KEPT = 5
MOST_GAMES_AT_ONCE = 1024
_LARGEST_FAST = 2**26  # The squares of MOST_GAMES_AT_ONCE such numbers add up within 64 bits.


class Metric(NamedTuple):
    """What a figure measures. docs/studies.md defines each `measure`:

    of the game          drawn, turns, moves, lead_changes, comebacks, no_choice, forced, wiped_out
    of a seat `subject`  seat (games won), share (of all wins), result
    of a bot             bot (seats won)
    of a move            made
    of a card            effect; played, cancelled and won, with a `verb` if it is used in that move
    of the rules' own    own
    """

    measure: str
    subject: str = ""
    verb: str = ""

    @property
    def is_mean(self) -> bool:
        """Whether it is a number for each game. The others are shares, or differences of shares."""
        return self.measure in ("turns", "moves", "played", "made", "lead_changes", "own", "result")


# Each game's part in each figure: so many, out of so many. What is left out is 0.
Counts = Mapping[Metric, tuple[NDArray[np.int64], NDArray[np.int64]]]


class Sums(NamedTuple):
    """Over the games, of a count `x` out of `n`, and of their products."""

    x: int = 0
    n: int = 0
    xx: int = 0
    xn: int = 0
    nn: int = 0
    games: int = 0  # Those in which `n` is not 0.


class Cross(NamedTuple):
    """Over the seeds, of the products of one arm's `x` and `n` with the other's."""

    xx: int = 0
    xn: int = 0
    nx: int = 0
    nn: int = 0


def gram(terms: NDArray[np.int64]) -> NDArray[np.int64]:
    """The Gram matrix of terms [..., game, term]: the sum over the games of each product of two terms."""
    floats = terms.astype(float)  # Much faster, and exact: the terms are small counts.
    return np.asarray(floats.swapaxes(-1, -2) @ floats, np.int64)


def _no_gram() -> NDArray[np.int64]:
    """A plain 0, to which a matrix of any shape can be added."""
    return np.zeros((), np.int64)


def _matrices(counts: Counts, metrics: Sequence[Metric]) -> tuple[NDArray[Any], NDArray[Any]]:
    """`x` and `n`, each as [metric, game]. Python's own numbers are used where 64 bits might overflow."""
    both = np.array([counts[metric] for metric in metrics])
    if both.max() > _LARGEST_FAST or both.min() < -_LARGEST_FAST or both.shape[2] > MOST_GAMES_AT_ONCE:
        both = both.astype(object)
    return both[:, 0], both[:, 1]


def _totals(metrics: Sequence[Metric], *terms: NDArray[Any]) -> Iterable[tuple[Metric, tuple[int, ...]]]:
    return zip(metrics, zip(*(term.sum(1).tolist() for term in terms), strict=True), strict=True)


def _gather(totals: dict[Metric, tuple[int, ...]], more: Iterable[tuple[Metric, tuple[int, ...]]]) -> None:
    for metric, terms in more:
        totals[metric] = tuple(map(add, totals[metric], terms)) if metric in totals else terms


@define(eq=False)
class ArmTally:
    """The games of one arm."""

    games: int = 0
    lengths: Counter[int] = Factory(Counter)  # Games by their number of turns.
    dealt: NDArray[np.int64] = Factory(_no_gram)  # For each card, the Gram matrix of its `holding_terms`.
    gained: NDArray[np.int64] = Factory(_no_gram)
    _sums: dict[Metric, tuple[int, ...]] = Factory(dict)

    def add(self, counts: Counts) -> None:
        turns, metrics = counts[Metric("turns")][0], list(counts)
        self.games += len(turns)
        self.lengths.update(turns.tolist())
        x, n = _matrices(counts, metrics)
        _gather(self._sums, _totals(metrics, x, n, x * x, x * n, n * n, n != 0))

    def __add__(self, other: ArmTally) -> ArmTally:
        sums = dict(self._sums)
        _gather(sums, other._sums.items())
        games, lengths = self.games + other.games, self.lengths + other.lengths
        return ArmTally(games, lengths, self.dealt + other.dealt, self.gained + other.gained, sums)

    def __getitem__(self, metric: Metric) -> Sums:
        sums = Sums(*self._sums.get(metric, ()))
        if metric.is_mean:
            return sums._replace(n=self.games, nn=self.games, games=self.games)
        return sums

    def __eq__(self, other: object) -> bool:
        """A batch leaves out the cards that it never saw, so the sums are compared as they are read."""
        if not isinstance(other, ArmTally):
            return NotImplemented
        return (
            self.lengths == other.lengths
            and np.array_equal(self.dealt, other.dealt)
            and np.array_equal(self.gained, other.gained)
            and all(self[metric] == other[metric] for metric in self._sums | other._sums)
        )

    def measured(self, measure: str) -> list[Metric]:
        return sorted(metric for metric in self._sums if metric.measure == measure)


@frozen
class Failure:
    """A game that did not reach its end."""

    number: int
    arm: int
    kind: str  # `rule`, `endless` or `bot`
    problems: tuple[Diagnostic, ...]


@define
class StudyTally:
    """Of a batch of games, or of a whole study."""

    arms: tuple[ArmTally, ...]
    tried: int = 0  # Seeds, each in every arm.
    failed: int = 0
    failures: tuple[Failure, ...] = ()  # The first few.
    # The Gram matrix of the `planting_terms`.
    planted: NDArray[np.int64] = field(
        factory=_no_gram, eq=cmp_using(np.array_equal, require_same_type=False)
    )
    _cross: dict[Metric, tuple[int, ...]] = Factory(dict)

    @classmethod
    def none(cls, arms: int) -> StudyTally:
        return cls(tuple(ArmTally() for _ in range(arms)))

    def fail(self, failure: Failure) -> None:
        self.failed += 1
        self.failures = (*self.failures, failure)[:MOST_FAILURES_KEPT]

    def pair(self, first: Counts, second: Counts) -> None:
        metrics = [metric for metric in first if metric in second]
        (x, n), (y, m) = _matrices(first, metrics), _matrices(second, metrics)
        totals = _totals(metrics, x * y, x * m, n * y, n * m)
        # `cross` works out the rest for a mean, whose games may be missing here.
        kept = ((metric, sums[:1] if metric.is_mean else sums) for metric, sums in totals)
        _gather(self._cross, ((metric, sums) for metric, sums in kept if any(sums)))

    def cross(self, metric: Metric) -> Cross:
        cross, (first, second) = Cross(*self._cross.get(metric, ())), self.arms
        return Cross(cross.xx, first[metric].x, second[metric].x, first.games) if metric.is_mean else cross

    def __add__(self, later: StudyTally) -> StudyTally:
        cross = dict(self._cross)
        _gather(cross, later._cross.items())
        return StudyTally(
            tuple(map(add, self.arms, later.arms)),
            self.tried + later.tried,
            self.failed + later.failed,
            (*self.failures, *later.failures)[:MOST_FAILURES_KEPT],
            self.planted + later.planted,
            cross,
        )
