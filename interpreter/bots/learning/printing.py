"""Writes learnt weights as a `hint score`, for a variant to keep or edit."""

from __future__ import annotations

import itertools

from interpreter.bots.learning.features import features_of
from interpreter.bots.learning.reading import Weights
from interpreter.game import Rules
from rulelang.source import fold

_CHAINED = 40  # Each `+` is a level of nesting, and those are limited, so a longer sum is a list.


def as_hint(rules: Rules, weights: Weights) -> str:
    """Lines for a file that extends the rules. With them, `greedy` plays as `learned` does."""
    parts = rules.loaded.merged.parts
    taken = {part.name.key for part in parts}
    score = next((part for part in parts if (part.kind, part.name.key) == ("hint", "score")), None)
    player = score.parameters[0].name.text if score and score.parameters else _unused("p", taken)
    names = {"p": player, "x": _unused("x", taken | {fold(player)})}
    terms = [
        f"{weight} * {feature.text.format_map(names)}"
        for feature, weight in zip(features_of(rules.ruleset), weights, strict=True)
        if weight
    ] or ["0"]
    heading = "change hint score =" if score else f"hint score({player}: player) ="
    if len(terms) > _CHAINED:
        return f"{heading} sum([\n    " + ",\n    ".join(terms) + "])\n"
    later = (f"    - {term[1:]}\n" if term.startswith("-") else f"    + {term}\n" for term in terms[1:])
    return f"{heading} {terms[0]}\n{''.join(later)}"


def _unused(letter: str, taken: set[str]) -> str:
    return next(name for count in itertools.count(1) if (name := letter * count) not in taken)
