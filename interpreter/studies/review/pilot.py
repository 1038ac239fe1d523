"""Chooses the bots among which a variant's cards are worth the most.

When a card is played can change its worth far more than it changes who wins. A card may decide games only if
it is saved, or only if nobody saves it, and neither must clear it. The pilot studies have deals of their own,
so the choice does not bias the figures that follow.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import cache

from interpreter.bots.learning.reading import Weights
from interpreter.bots.learning.timing import timed_cards, with_saving, without_saving
from interpreter.game import Rules
from interpreter.studies.effects import Effect
from interpreter.studies.intervals import RISK

_MOST_GAMES = 1500
# Saving must add this much to a card's worth, by a standard error. Noise must not displace what was learnt.
_LEAST_GAIN, _ONE_STANDARD_ERROR = 0.03, 0.16


def games_after(lesson: int) -> int:
    """The size of each pilot study, after a lesson of so many games."""
    return min(lesson // 2, _MOST_GAMES)


def usual_games(rules: Rules, lesson: int) -> int:
    """Of all the pilot studies together, unless the bots have learnt to save a card."""
    cards = len(timed_cards(rules))
    return games_after(lesson) * (cards + bool(cards))


def _shows_more(saved: Effect | None, usual: Effect | None) -> bool:
    if saved is None or usual is None or saved.basis != "dealt":
        return False
    return saved.chance_above() <= RISK and saved.less(usual).chance_above(_LEAST_GAIN) <= _ONE_STANDARD_ERROR


def most_telling(
    rules: Rules, learnt: Weights, cards: Collection[str], study: Callable[[Weights], Mapping[str, Effect]]
) -> Weights:
    """`study` gives the worth of each card when every seat has those weights."""
    effects = cache(study)

    def worth(weights: Weights) -> float:
        return sum(effect.value for name, effect in effects(weights).items() if name in cards)

    outright = without_saving(rules, learnt)
    best = learnt if outright == learnt else max(learnt, outright, key=worth)
    for name in timed_cards(rules):
        saving = with_saving(rules, best, name)
        if saving != best and _shows_more(effects(saving).get(name), effects(best).get(name)):
            best = saving
    return best
