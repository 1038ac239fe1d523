"""Whether a card is too strong beside the strongest that was there.

It must beat every old card, each by a one-sided test of its own. Such an intersection-union test needs no
correction for the number of old cards, and does not have to know which of them is the strongest.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence

from attrs import evolve, frozen

from interpreter.studies.effects import Effect
from interpreter.studies.figures import Summary
from interpreter.studies.intervals import FEWEST_GAMES, RISK
from rulelang.novelties import Novelty

# Of calling anything too strong that is not: once each for the variant's cards, its moves and the old cards.
# For cards it may double, since the first games choose which of them are planted.
_FALSE_ALARM = 0.005
# A smaller lead over the strongest is not worth a flag, however sure. What the bots happen to learn moves a
# lead by a point or two, and no interval covers that.
_LEAST_LEAD = 0.04
_TOLERANCE = 0.05  # A card is cleared once it is surely no more than this above the strongest.
# What an old card must gain on its former self. Any change to a game shifts its best card's worth a little.
_GAIN_IF_CHANGED, _GAIN_IF_UNTOUCHED = 0.05, 0.10
_LEAST_FOR_A_MOVE = 0.25  # A move can be made again and again, so a fair one may outweigh a modest card.
_MOST_PLANTED, _MOST_RIVALS = 3, 2


@frozen
class Rival:
    """A card of the base game. One that the variant changes or removes is taken as it was there."""

    name: str
    effect: Effect
    in_base: bool


@frozen
class Strength:
    """`verdict` is `too_strong`, `cleared` or `undecided`."""

    name: str
    effect: Effect
    strongest: Rival | None  # None if no old card was measured well enough to name it.
    verdict: str


def _dealt(summary: Summary) -> dict[str, Effect]:
    return {name: effect for name, effect in summary.effects.items() if effect.basis == "dealt"}


def _rivals(name: str, base: Summary, variant: Summary, novel: Collection[str]) -> list[Rival]:
    before, after = _dealt(base), _dealt(variant)
    return [
        Rival(old, after[old], False)
        if old != name and old not in novel and old in after
        else Rival(old, effect, True)
        for old, effect in before.items()
    ]


def _gap(effect: Effect, rival: Rival) -> Effect:
    return effect.less(rival.effect, "" if rival.in_base else rival.name)


def _surely_best(rivals: Sequence[Rival]) -> Rival | None:
    """By the low end of the interval, so that a rare card's luck does not crown it."""
    measured = [each for each in rivals if each.effect.holders >= FEWEST_GAMES]
    return max(measured, key=lambda each: each.effect.estimate.bounds[0], default=None)


def judge(
    name: str, effect: Effect, rivals: Sequence[Rival], own_gain: float, risk: float, floor: float = 0
) -> Strength:
    """To be too strong it must top `floor` and every rival, and its own former self by `own_gain`."""
    gaps = [(_gap(effect, each), own_gain * (each.name == name)) for each in rivals]
    gaps += [(evolve(effect, value=effect.value - floor), 0.0)] * (floor > 0)
    if gaps and all(gap.chance_above(least) <= risk and gap.value >= _LEAST_LEAD for gap, least in gaps):
        verdict = "too_strong"
    elif any(gap.chance_below(least + _TOLERANCE) <= RISK / len(gaps) for gap, least in gaps):
        verdict = "cleared"  # Any one rival can clear it, so here their number does count.
    else:
        verdict = "undecided"
    return Strength(name, effect, _surely_best(rivals), verdict)


def strengths(base: Summary, variant: Summary, novelties: Sequence[Novelty]) -> Iterator[Strength]:
    """Of every card that the variant deals, the strongest first."""
    novel, dealt = {each.name for each in novelties if each.kind == "card"}, _dealt(variant)
    # A variant may weaken all the old cards. To top them is then not enough: it takes half the former best.
    best = _surely_best([Rival(name, effect, True) for name, effect in _dealt(base).items()])
    floor = best.effect.value / 2 if best else 0
    for name, effect in dealt.items():
        gain, tests = (_GAIN_IF_CHANGED, len(novel)) if name in novel else (_GAIN_IF_UNTOUCHED, len(dealt))
        rivals = _rivals(name, base, variant, novel)
        yield judge(name, effect, rivals, gain, _FALSE_ALARM / tests, floor)


def move_strengths(
    base: Summary, variant: Summary, novelties: Sequence[Novelty], moves: Mapping[str, Effect]
) -> Iterator[Strength]:
    rivals = _rivals("", base, variant, {each.name for each in novelties if each.kind == "card"})
    for verb, effect in moves.items():
        yield judge(verb, effect, rivals, 0, _FALSE_ALARM / len(moves), _LEAST_FOR_A_MOVE)


def _in_doubt(found: Strength, rivals: Sequence[Rival]) -> bool:
    """A flag is in doubt too, while the lead that earned it may be less than the least that would."""
    narrow = any(_gap(found.effect, each).chance_above(_LEAST_LEAD) > _FALSE_ALARM for each in rivals)
    return found.verdict == "undecided" or (found.verdict == "too_strong" and narrow)


def worth_planting(base: Summary, variant: Summary, novelties: Sequence[Novelty]) -> tuple[str, ...]:
    """The variant's cards that the first games leave in doubt, and the old cards likeliest to match them."""
    novel = {each.name for each in novelties if each.kind == "card"}
    found = (each for each in strengths(base, variant, novelties) if each.name in novel)
    doubtful = [each.name for each in found if _in_doubt(each, _rivals(each.name, base, variant, novel))]
    if not doubtful:
        return ()
    rivals = [each for each in _rivals(doubtful[0], base, variant, novel) if not each.in_base]
    best, lead = _surely_best(rivals), variant.effects[doubtful[0]]
    close = [each for each in rivals if each is not best and _gap(lead, each).chance_above() > _FALSE_ALARM]
    # With many in reach, to plant one more of them would settle nothing.
    chosen = [best] * bool(best) + (close if len(close) < _MOST_RIVALS else [])
    return (*doubtful[:_MOST_PLANTED], *(each.name for each in chosen if each))
