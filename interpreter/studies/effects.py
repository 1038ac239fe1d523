"""What a card is worth: the change in the chance to win from starting with it instead of an average card.

The shuffle assigns starting cards at random, so comparing those who are dealt a card with all players in the
same seats is a randomised experiment. Planting a card in a deal measures the same thing, more precisely for
a few cards. Variances are by the delta method, with whole games as the independent units.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
from attrs import Factory, evolve, frozen
from numpy.typing import NDArray

from interpreter.studies import intervals
from interpreter.studies.intervals import FEWEST_GAMES, Estimate
from interpreter.studies.tally import ArmTally
from rulelang.ir import model as m

_GAMES_TO_TURN_UP = 300
_COIN_VARIANCE = 0.25  # The most that winning or not can vary.


@frozen
class Effect:
    """`basis` is `dealt`, `permitted` for a move, or `gained` for a card that no shuffle deals.

    The last compares those who used the card or ended with it. It shows what goes with winning, not why.
    """

    value: float
    variance: float
    basis: str = "dealt"
    holders: int = 0  # The starting cards, or the players, that it was measured on.
    covariances: Mapping[str, float] = Factory(dict)  # With the cards that were planted in the same deals.

    @property
    def estimate(self) -> Estimate:
        reach = intervals.critical_z(intervals.RISK) * math.sqrt(self.variance)
        return Estimate(self.value, max(self.value - reach, -1.0), min(self.value + reach, 1.0))

    def less(self, other: Effect, name: str = "") -> Effect:
        """The difference from another effect. `name` is the other's card, if it is of the same study."""
        variance = self.variance + other.variance - 2 * self.covariances.get(name, 0)
        return Effect(self.value - other.value, variance, self.basis, min(self.holders, other.holders))

    def chance_above(self, bound: float = 0) -> float:
        """The one-sided p-value of the effect's being above `bound`. Too few holders prove nothing."""
        if self.holders < FEWEST_GAMES:
            return 1.0
        return math.erfc((self.value - bound) / math.sqrt(2 * self.variance)) / 2

    def chance_below(self, bound: float = 0) -> float:
        return evolve(self, value=-self.value).chance_above(-bound)


def _scatter(gram: NDArray[np.int64]) -> NDArray[np.float64]:
    """The sums of products about the means, from a Gram matrix whose first term is 1."""
    sums = gram[0].astype(float)
    return np.asarray(gram - np.outer(sums, sums) / sums[0])


def _guarded(scatter: float, count: int) -> float:
    """The variance of a mean over so many holders. A few that happen to agree must not make it small."""
    floor = _COIN_VARIANCE * count if count < FEWEST_GAMES else 0
    return (max(scatter, floor) + 2) / count**2


def holders(gram: NDArray[np.int64]) -> int:
    """From the Gram matrix of one card's `holding_terms`: how often it was held."""
    return int(gram[0, 2 : 1 + len(gram) // 2].sum())


def from_holdings(gram: NDArray[np.int64], seats: int, basis: str) -> Effect | None:
    """From the Gram matrix of one card's `holding_terms`. None if chance has no say in who holds it."""
    strata, games, scatter = (len(gram) - 2) // 2, gram[0, 0], _scatter(gram)
    sizes = np.array([1] * (strata - 1) + [seats - strata + 1])
    held, wins = gram[0, 2 : 2 + strata], gram[0, 2 + strata :]
    if not (np.diagonal(scatter)[2 : 2 + strata] > 0.25).any():
        return None
    count, win_rates = holders(gram), wins / sizes / games
    value = float(gram[0, 1] - held @ win_rates) / count
    gradient = np.concatenate([[0, 1], -win_rates - value, -held / sizes / games])
    return Effect(value, _guarded(float(gradient @ scatter @ gradient), count), basis, count)


def of_cards(cards: Sequence[m.Card], tally: ArmTally, seats: int) -> dict[str, Effect]:
    """The effects that could be measured, the largest first."""
    if not tally.dealt.ndim:
        return {}
    dealt = {at: from_holdings(tally.dealt[at], seats, "dealt") for at in range(len(cards))}
    piles = {cards[at].home for at, effect in dealt.items() if effect}
    found = {}
    for at, card in enumerate(cards):
        # In a few games, a card of a dealt pile may just not have turned up.
        too_soon = card.home in piles and tally.games < _GAMES_TO_TURN_UP
        if effect := dealt[at] or (None if too_soon else from_holdings(tally.gained[at], seats, "gained")):
            found[card.name] = effect
    return ranked(found)


def ranked(effects: Mapping[str, Effect]) -> dict[str, Effect]:
    """Those with too few holders to be ranked come after the others of their basis."""

    def place(name: str) -> tuple[bool, bool, float]:
        effect = effects[name]
        return effect.basis != "dealt", effect.holders < FEWEST_GAMES, -effect.value

    return {name: effects[name] for name in sorted(effects, key=place)}


def with_plantings(
    effects: Mapping[str, Effect], planted: Sequence[str], gram: NDArray[np.int64]
) -> dict[str, Effect]:
    """Pools in an experiment on other seeds, from the Gram matrix of its `planting_terms`.

    The weights are the inverse variances that a toss of a coin would give, so that luck has no say in them.
    """
    found, count = dict(effects), len(planted)
    if not gram.ndim:
        return found
    scatter, gradients = _scatter(gram), {}
    for at, name in enumerate(planted):
        deals = int(gram[0, 1 + count + at])
        if not deals:
            continue
        value, gradient = float(gram[0, 1 + at]) / deals, np.zeros(len(gram))
        gradient[1 + at], gradient[1 + count + at] = 1, -value
        variance = _guarded(float(gradient @ scatter @ gradient), deals)
        earlier = effects.get(name, Effect(0, 0))
        weight = deals / (deals + earlier.holders)
        found[name] = Effect(
            weight * value + (1 - weight) * earlier.value,
            weight**2 * variance + (1 - weight) ** 2 * earlier.variance,
            holders=deals + earlier.holders,
        )
        gradients[name] = gradient * weight / deals
    for name, gradient in gradients.items():
        shared = {other: float(gradient @ scatter @ each) for other, each in gradients.items()}
        found[name] = evolve(found[name], covariances=shared)
    return ranked(found)
