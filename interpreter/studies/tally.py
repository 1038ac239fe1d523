"""What is kept of the games: sums of whole numbers.

They take the same room for any number of games, and add up to the same in any order or grouping. So the
figures cannot depend on how the work was spread.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from operator import add
from typing import NamedTuple, TypeVar

from attrs import Factory, define, frozen

from rulelang.diagnostics import Diagnostic

MOST_FAILURES_KEPT = 5
K = TypeVar("K")


class Metric(NamedTuple):
    """What a figure measures. `measure` is one of:

    seat       games that the seat `subject` wins        share   the same, out of all wins
    bot        seats at which the bot `subject` wins     drawn   games that nobody wins
    turns      turns in a game                           moves   moves in a game
    played     times in a game that the card `subject` is played or, with a `verb`, used in that move
    cancelled  its plays that are cancelled              won     its players who win
    """

    measure: str
    subject: str = ""
    verb: str = ""

    @property
    def is_mean(self) -> bool:
        """Whether it is a count for each game. The others are shares, from 0 to 1."""
        return self.measure in ("turns", "moves", "played")


# One game's part in each figure: so many, out of so many. What is left out is 0.
Counts = Mapping[Metric, tuple[int, int]]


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


def _gather(totals: dict[K, tuple[int, ...]], more: Iterable[tuple[K, tuple[int, ...]]]) -> None:
    for key, terms in more:
        totals[key] = tuple(map(add, totals[key], terms)) if key in totals else terms


@define
class ArmTally:
    """The games of one arm."""

    games: int = 0
    lengths: Counter[int] = Factory(Counter)  # Games by their number of turns.
    _sums: dict[Metric, tuple[int, ...]] = Factory(dict)

    def add(self, counts: Counts) -> None:
        self.games += 1
        self.lengths[counts[Metric("turns")][0]] += 1
        _gather(self._sums, ((key, (x, n, x * x, x * n, n * n, 1)) for key, (x, n) in counts.items() if n))

    def __add__(self, other: ArmTally) -> ArmTally:
        sums = dict(self._sums)
        _gather(sums, other._sums.items())
        return ArmTally(self.games + other.games, self.lengths + other.lengths, sums)

    def __getitem__(self, key: Metric) -> Sums:
        sums = Sums(*self._sums.get(key, ()))
        return sums._replace(n=self.games, nn=self.games, games=self.games) if key.is_mean else sums

    def measured(self, measure: str) -> list[Metric]:
        return sorted(key for key in self._sums if key.measure == measure)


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
    _cross: dict[Metric, tuple[int, ...]] = Factory(dict)

    @classmethod
    def none(cls, arms: int) -> StudyTally:
        return cls(tuple(ArmTally() for _ in range(arms)))

    def fail(self, failure: Failure) -> None:
        self.failed += 1
        self.failures = (*self.failures, failure)[:MOST_FAILURES_KEPT]

    def pair(self, first: Counts, second: Counts) -> None:
        both = ((key, first[key], second[key]) for key in first.keys() & second.keys())
        _gather(self._cross, ((key, (x * y, x * m, n * y, n * m)) for key, (x, n), (y, m) in both))

    def cross(self, key: Metric) -> Cross:
        cross, (first, second) = Cross(*self._cross.get(key, ())), self.arms
        return Cross(cross.xx, first[key].x, second[key].x, first.games) if key.is_mean else cross

    def __add__(self, later: StudyTally) -> StudyTally:
        cross = dict(self._cross)
        _gather(cross, later._cross.items())
        return StudyTally(
            tuple(map(add, self.arms, later.arms)),
            self.tried + later.tried,
            self.failed + later.failed,
            (*self.failures, *later.failures)[:MOST_FAILURES_KEPT],
            cross,
        )
