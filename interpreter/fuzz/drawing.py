"""Runs Hypothesis as a source of examples, and has it shrink one of them. It stores nothing."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Callable
from typing import Generic, TypeVar

import hypothesis
from hypothesis import Phase
from hypothesis.errors import NoSuchExample
from hypothesis.strategies import SearchStrategy

from interpreter.fuzz.budget import Spent

T = TypeVar("T")


class Draw(Generic[T]):
    """Up to `count` examples; the same seed gives the same. Hypothesis starts with the simplest."""

    def __init__(self, strategy: SearchStrategy[T], count: int, seed: int) -> None:
        self._strategy, self._count, self._seed = strategy, count, seed
        self.examples: list[T] = []
        self._find(lambda example: bool(self.examples.append(example)))  # type: ignore[func-returns-value]

    def _find(self, wanted: Callable[[T], bool]) -> None:
        settings = hypothesis.settings(
            max_examples=self._count,
            database=None,
            deadline=None,
            derandomize=False,
            phases=[Phase.generate, Phase.shrink],
            verbosity=hypothesis.Verbosity.quiet,
        )
        with contextlib.suppress(NoSuchExample):
            hypothesis.find(self._strategy, wanted, settings=settings, random=random.Random(self._seed))

    def shrink(self, example: T, holds: Callable[[T], bool]) -> T:
        """The simplest example like this one of which something `holds`, as far as the budget goes.

        Hypothesis shrinks only what it has just drawn, so it draws the examples again as far as this one.
        """
        verdicts: dict[str, bool] = {}
        best = example

        def wanted(other: T) -> bool:
            nonlocal best
            if not verdicts and other != example:
                return False
            if repr(other) not in verdicts:
                verdicts[repr(other)] = not verdicts or holds(other)
                best = other if verdicts[repr(other)] else best
            return verdicts[repr(other)]

        with contextlib.suppress(Spent):
            self._find(wanted)
        return best
