"""Builds a library with the bots in it, and describes bots and scores to it as arrays of numbers."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, chain, count
from pathlib import Path

from attrs import frozen

from interpreter.bots.evaluation import cooperative
from interpreter.bots.learning.features import Feature, Source, features_of
from interpreter.bots.learning.reading import Weights
from interpreter.bots.positions import Asked, declared
from interpreter.game import Rules, flat
from interpreter.native.library import Library, library
from rulelang.ir import model as m

FILES = tuple(sorted(Path(__file__).parent.glob("*.[ch]")))
_NO_SCORE, _HINTED_SCORE = -2, -1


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


def bots_library(rules: Rules, jobs: Sequence[Path] = ()) -> Library:
    """The bots and their training games, with a caller's own jobs. It may raise Unavailable."""
    return library(rules.ruleset, (*FILES, *jobs), _extras(rules.ruleset))


@lru_cache(maxsize=16)
def _extras(rules: m.Ruleset) -> tuple[m.Expr, ...]:
    return tuple(each.expression for each in features_of(rules) if each.expression)


def lineup(rules: Rules, built: Library, twins: Sequence[Twin]) -> array[int]:
    """What bots.h takes: whether games must remember, where the facts and each bot start, and then those."""
    scores = [_score(rules, len(built.hints), each.weights) for each in twins]
    parts = [_facts(rules.ruleset)]
    parts += [
        array("q", [each.kind, each.iterations]) + score for each, score in zip(twins, scores, strict=True)
    ]
    starts = accumulate(map(len, parts[:-1]), initial=1 + len(parts))
    return sum(parts, array("q", [any(each.kind is not Kind.RANDOM for each in twins), *starts]))


@lru_cache(maxsize=16)
def _facts(rules: m.Ruleset) -> array[int]:
    """`Facts` of thinking.h."""
    verbs = ["pass", *(move.verb for move in rules.moves)]
    sealed = any(each.sealed for each in rules.questions)
    facts = array("q", [cooperative(rules), rules.result is None, sealed, *map(verbs.index, verbs)])
    answers = Asked("", ["pass", *(move.verb for move in rules.moves if move.answers)], ["pass"])
    questions = [answers, *(declared(rules, "", number) for number in range(len(rules.questions)))]
    restful = [False, *(not each.sealed and each.picks is None for each in rules.questions)]
    for question, rests in zip(questions, restful, strict=True):
        facts.extend([questions.index(question), rests])
        facts.extend((verb in (question.verbs or ())) + 2 * (verb in question.finishing) for verb in verbs)
    return facts


@lru_cache(maxsize=64)
def _score(rules: Rules, hints: int, weights: Weights | None) -> array[int]:
    """The terms of reading.c. All the features of the cards in one zone make a single term."""
    if weights is None or not any(weights):
        return array("q", [_HINTED_SCORE if weights is None else _NO_SCORE])
    terms, worths = [], dict[int, list[int]]()
    for feature, record, weight in zip(
        features_of(rules.ruleset), _records(rules, hints), weights, strict=True
    ):
        if weight and feature.source is Source.CARDS:
            worth = worths.setdefault(feature.of, [1, *record, *[0] * len(feature.values)])
            for at, value in enumerate(feature.values, 1 + len(record)):
                worth[at] += weight * value
        elif weight:
            terms.append([weight, *record])
    return array("q", [len(terms) + len(worths), *chain(*terms, *worths.values())])


@lru_cache(maxsize=16)
def feature_terms(rules: Rules, built: Library) -> array[int]:
    """A term of reading.c for each feature."""
    pairs = zip(features_of(rules.ruleset), _records(rules, len(built.hints)), strict=True)
    terms = [[1, *record, *feature.values] for feature, record in pairs]
    return array("q", [len(terms), *chain(*terms)])


@lru_cache(maxsize=16)
def _records(rules: Rules, hints: int) -> list[tuple[int, ...]]:
    """For each feature, the fields of a `Term` from `source` to `detail`."""
    ruleset, layout, expressions = rules.ruleset, flat.layout(rules), count(hints)

    def place(feature: Feature) -> tuple[int, int, int, int]:
        source, of = feature.source, feature.of
        if source in (Source.COUNTER, Source.POSITIVE, Source.NAMED):
            counter = ruleset.counters[of]
            stride = layout.counter_stride * counter.owned
            return layout.counter_starts[of], stride, 0, counter.type.kind in ("number", "truth")
        if source in (Source.CARDS, Source.ATTACHED, Source.ROWS):
            stride = layout.zone_stride * ruleset.zones[of].owned
            return layout.zone_starts[of], stride, layout.widths[of], feature.least
        return next(expressions) if source is Source.EXPRESSION else 0, 0, 0, 0

    return [(each.source.value, *place(each)) for each in features_of(ruleset)]
