"""Builds a library with the bots in it, and describes bots and scores to it as arrays of numbers."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from pathlib import Path

from attrs import frozen

from interpreter.bots.evaluation import cooperative
from interpreter.bots.learning.features import Source, features_of
from interpreter.bots.learning.reading import Weights, definition_value
from interpreter.game import Rules
from interpreter.native.library import Library, library
from rulelang.ir import model as m

FILES = tuple(sorted(Path(__file__).parent.glob("*.[ch]")))


class Kind(IntEnum):
    RANDOM = 0
    GREEDY = 1
    SEARCH = 2


@frozen
class Twin:
    """A bot as C knows it. Without weights, it goes by the rules' own score."""

    kind: Kind
    weights: Weights | None = None
    iterations: int = 0


def bots_library(rules: Rules, jobs: Sequence[Path] = (), extras: Sequence[m.Expr] = ()) -> Library:
    """The bots and their training games, with a caller's own jobs. It may raise Unavailable."""
    return library(rules.ruleset, (*FILES, *jobs), (*_extras(rules.ruleset), *extras))


def first_extra(rules: Rules, built: Library) -> int:
    """The position in `game_value` of the first of a caller's `extras`."""
    return len(built.hints) + len(_extras(rules.ruleset))


@lru_cache(maxsize=16)
def _extras(rules: m.Ruleset) -> tuple[m.Expr, ...]:
    features = features_of(rules)
    return tuple(definition_value(rules, each.of) for each in features if each.source is Source.DEFINITION)


def lineup(rules: Rules, built: Library, twins: Sequence[Twin]) -> array[int]:
    """What bots.h takes: whether games must remember, where the facts and each bot start, and then those."""
    parts: list[list[int]] = [[cooperative(rules.ruleset)], *([each.kind, each.iterations] for each in twins)]
    values, start = array("q", [any(each.kind is not Kind.RANDOM for each in twins)]), 1 + len(parts)
    for part in parts:
        values.append(start)
        start += len(part)
    for part in parts:
        values.extend(part)
    return values
