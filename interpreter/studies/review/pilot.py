"""Chooses the bots among which a variant's cards and moves are worth the most.

How the table plays can change a card's worth far more than it changes who wins. A card may decide games only
if it is saved, or only if nobody saves it, or unless all bend their whole play to guard against it, and none
of these must clear it. The pilot studies plant the card, since few deals hold it by luck. They have seeds of
their own, so the choice does not bias the figures that follow.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from interpreter.bots.learning.features import features_of
from interpreter.bots.learning.reading import Weights
from interpreter.bots.learning.rounds import starting_weights
from interpreter.bots.learning.timing import timed_cards, with_saving, without_cards, without_saving
from interpreter.game import Rules
from interpreter.studies.effects import Effect
from interpreter.studies.intervals import RISK

_MOST_SEEDS = 1500  # For all the cards together.
_MOST_FOR_MOVES = 400
_GAMES_OF_A_SEED = 8  # With the card planted and without, among four kinds of bot.
# Other bots must add this much to its worth, by a standard error. Noise must not displace what was learnt.
_LEAST_GAIN, _ONE_STANDARD_ERROR = 0.03, 0.16


def _cards(rules: Rules) -> list[str]:
    present = {card.name for card in rules.ruleset.cards if card.present}
    return [name for name in timed_cards(rules) if name in present]


def seeds_after(rules: Rules, lesson: int) -> int:
    """The size of each pilot study, after a lesson of so many games."""
    cards = len(_cards(rules))
    return min(lesson // 4, _MOST_SEEDS) // cards if cards else 0


def usual_games(rules: Rules, lesson: int) -> int:
    """Of all the pilot studies together, unless the bots have learnt to save a card."""
    return seeds_after(rules, lesson) * len(_cards(rules)) * _GAMES_OF_A_SEED


def _shows_more(other: Effect | None, usual: Effect | None) -> bool:
    if other is None or usual is None:
        return False
    return other.chance_above() <= RISK and other.less(usual).chance_above(_LEAST_GAIN) <= _ONE_STANDARD_ERROR


def unadapted(rules: Rules, base: Rules | None, weights: Weights) -> Weights:
    """The same bot in what the variant adds. All else it leaves to the rules' score, if they have one."""
    scores = starting_weights(rules)
    if base is None or not any(scores):
        return weights
    old = {each.text for each in features_of(base.ruleset)}
    others = without_cards(rules, weights, timed_cards(rules))
    return tuple(
        0 if feature.text in old and other and not score else weight
        for feature, weight, other, score in zip(
            features_of(rules.ruleset), weights, others, scores, strict=True
        )
    )


def most_telling(
    rules: Rules, base: Rules | None, learnt: Weights, study: Callable[[Weights, str], Effect | None]
) -> Weights:
    """`study` gives a card's worth when every seat has those weights, or None if it is never dealt."""
    effect, cards = cache(study), _cards(rules)

    def worth(names: Sequence[str], weights: Weights) -> float:
        return sum(found.value for name in names if (found := effect(weights, name)))

    outright = without_saving(rules, learnt)
    best = learnt if outright == learnt else max(learnt, outright, key=partial(worth, cards))
    for name in cards:
        plain = unadapted(rules, base, best)
        others = [with_saving(rules, best, name), plain, with_saving(rules, plain, name)]
        leader = max((each for each in others if each != best), key=partial(worth, [name]), default=None)
        if leader and _shows_more(effect(leader, name), effect(best, name)):
            best = leader
    return best


def seeds_for_moves(compared: int) -> int:
    """The size of each pilot study of the moves. That of the main study shows how fast these games are."""
    return min(compared // 10, _MOST_FOR_MOVES)


def most_telling_for_moves(
    rules: Rules, base: Rules, learnt: Weights, study: Callable[[Weights], Mapping[str, Effect]]
) -> Weights:
    """`study` gives each new move's worth when every seat has those weights."""
    plain = unadapted(rules, base, learnt)
    if plain == learnt:
        return learnt
    other, usual = study(plain), study(learnt)
    return plain if any(_shows_more(effect, usual.get(verb)) for verb, effect in other.items()) else learnt
