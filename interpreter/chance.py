"""The random generator: SplitMix64, whose whole state is one number.

Saved games depend on every draw, so none of this may ever change.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import SupportsIndex, TypeVar

from rulelang.diagnostics import misuse

T = TypeVar("T")
MASK = 2**64 - 1


def below(state: int, bound: int) -> tuple[int, int]:
    """The next state, and a number from 0 to `bound` - 1."""
    state = (state + 0x9E3779B97F4A7C15) & MASK
    mixed = ((state ^ (state >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & MASK
    return state, ((mixed ^ (mixed >> 31)) * bound) >> 64


def shuffled(state: int, items: Iterable[T]) -> tuple[int, tuple[T, ...]]:
    order = list(items)
    for last in range(len(order) - 1, 0, -1):
        state = (state + 0x9E3779B97F4A7C15) & MASK  # As in `below`, without the cost of a call.
        mixed = ((state ^ (state >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & MASK
        other = ((mixed ^ (mixed >> 31)) * (last + 1)) >> 64
        order[last], order[other] = order[other], order[last]
    return state, tuple(order)


def whole_seed(seed: SupportsIndex) -> int:
    try:
        return operator.index(seed)
    except TypeError:
        raise misuse(f"a seed is a whole number, and {seed!r:.60} is not") from None


def derive(*numbers: int) -> int:
    """One seed from several numbers, such as a study's seed and a game's number."""
    seed = 0
    for number in numbers:
        seed = below(seed ^ (number & MASK), 2**64)[1]
    return seed
