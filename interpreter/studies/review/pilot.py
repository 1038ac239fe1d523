"""Chooses the bots among which a variant's cards are worth the most.

When a card is played can change its worth far more than it changes who wins. A card may decide games only if
it is saved, or only if nobody saves it, and neither must clear it. The pilot studies plant the card, since
few deals hold it by luck. They have seeds of their own, so the choice does not bias the figures that follow.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from interpreter.bots.learning.reading import Weights
from interpreter.bots.learning.timing import timed_cards, with_saving, without_saving
from interpreter.game import Rules
from interpreter.studies.effects import Effect
from interpreter.studies.intervals import RISK

_MOST_SEEDS = 1500  # For all the cards together.
_GAMES_OF_A_SEED = 4  # With the card planted and without, among bots that save it and bots that do not.
# Saving must add this much to a card's worth, by a standard error. Noise must not displace what was learnt.
_LEAST_GAIN, _ONE_STANDARD_ERROR = 0.03, 0.16


def _cards(rules: Rules) -> list[str]:
    present = {card.name for card in rules.ruleset.cards if card.copies and not card.removed}
    return [name for name in timed_cards(rules) if name in present]


def seeds_after(rules: Rules, lesson: int) -> int:
    """The size of each pilot study, after a lesson of so many games."""
    cards = len(_cards(rules))
    return min(lesson // 4, _MOST_SEEDS) // cards if cards else 0


def usual_games(rules: Rules, lesson: int) -> int:
    """Of all the pilot studies together, unless the bots have learnt to save a card."""
    return seeds_after(rules, lesson) * len(_cards(rules)) * _GAMES_OF_A_SEED


def _shows_more(saved: Effect | None, usual: Effect | None) -> bool:
    if saved is None or usual is None:
        return False
    return saved.chance_above() <= RISK and saved.less(usual).chance_above(_LEAST_GAIN) <= _ONE_STANDARD_ERROR


def most_telling(rules: Rules, learnt: Weights, study: Callable[[Weights, str], Effect | None]) -> Weights:
    """`study` gives a card's worth when every seat has those weights, or None if it is never dealt."""
    effect, cards = cache(study), _cards(rules)

    def worth(weights: Weights) -> float:
        return sum(found.value for name in cards if (found := effect(weights, name)))

    outright = without_saving(rules, learnt)
    best = learnt if outright == learnt else max(learnt, outright, key=worth)
    for name in cards:
        saving = with_saving(rules, best, name)
        if saving != best and _shows_more(effect(saving, name), effect(best, name)):
            best = saving
    return best
