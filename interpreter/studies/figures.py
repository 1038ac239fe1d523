"""The figures of a study, and how they change from one ruleset to another."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from attrs import evolve, frozen

from interpreter.studies import intervals
from interpreter.studies.intervals import Estimate
from interpreter.studies.plan import Arm
from interpreter.studies.running import Study
from interpreter.studies.tally import ArmTally, Metric, Sums

CARD_MEASURES = ("played", "cancelled", "won")


@frozen
class Figure:
    key: Metric
    sums: Sums
    estimate: Estimate | None  # None if there was nothing to measure, as for a card that was never played.


@frozen
class CardUse:
    name: str
    title: str
    verb: str  # Empty if the card is played. For any other, the move in which it is most often used.

    @property
    def keys(self) -> list[Metric]:
        return [
            Metric(each, self.name, self.verb)
            for each in CARD_MEASURES
            if each != "cancelled" or not self.verb
        ]


@frozen
class Summary:
    """All the figures of one arm."""

    arm: Arm
    tally: ArmTally
    figures: dict[Metric, Figure]
    cards: tuple[CardUse, ...]
    risk: float  # This arm's part of the study's risk of seeing an edge that is not there.

    def of(self, *measures: str) -> list[Figure]:
        return [figure for key, figure in self.figures.items() if key.measure in measures]

    def turns_at(self, percent: int) -> int | None:
        """The length that so many per cent of the games do not exceed."""
        lengths = sorted(self.tally.lengths)
        reached = accumulate(self.tally.lengths[turns] for turns in lengths)
        pairs = zip(lengths, reached, strict=True)
        return next((turns for turns, games in pairs if games * 100 >= percent * self.tally.games), None)

    def edges(self, singly: bool = False) -> dict[str, int] | None:
        """The seats that win more (1) or less (-1) than an even share; None if it is too soon to say.

        `singly` judges each seat as if it were the only one looked at.
        """
        seats, found = self.arm.players, {}
        risk = self.risk / (seats if seats > 2 else 1)  # Two seats make one comparison.
        for seat in map(str, range(1, seats + 1)):
            sums = self.tally[Metric("share", seat)]
            won = intervals.share(sums, intervals.RISK if singly else risk)
            if sums.games < intervals.FEWEST_GAMES or not won or won.low is None or won.high is None:
                return None
            if edge := (won.low > 1 / seats) - (won.high < 1 / seats):
                found[seat] = edge
        return found


def _card_uses(arm: Arm, tallies: tuple[ArmTally, ...]) -> Iterator[CardUse]:
    """The verb of a card is chosen over all the arms, so that their figures can be compared."""
    verbs: dict[str, dict[str, int]] = {}
    for tally in tallies:
        for key in tally.measured("played"):
            if key.verb:
                known = verbs.setdefault(key.subject, {})
                known[key.verb] = known.get(key.verb, 0) + tally[key].x
    for card in arm.rules.ruleset.cards:
        if card.removed or not card.copies:
            continue
        if card.play is not None or card.answer is not None:
            yield CardUse(card.name, card.title, "")
        elif used := verbs.get(card.name):
            yield CardUse(card.name, card.title, max(sorted(used), key=used.__getitem__))


def summaries(study: Study) -> list[Summary]:
    found = []
    for arm, tally in zip(study.plan.arms, study.tally.arms, strict=True):
        cards = tuple(_card_uses(arm, study.tally.arms))
        keys = [
            *(Metric("seat", str(seat + 1)) for seat in range(arm.players)),
            Metric("drawn"),
            *(Metric("bot", bot) for bot in study.plan.bots),
            Metric("turns"),
            Metric("moves"),
            *(key for card in cards for key in card.keys),
        ]
        figures = {
            key: Figure(key, tally[key], (intervals.mean if key.is_mean else intervals.share)(tally[key]))
            for key in keys
        }
        found.append(Summary(arm, tally, figures, cards, intervals.RISK / len(study.plan.arms)))
    return found


@frozen
class Change:
    """`verdict` is one of:

    real      beyond noise, allowing for the number of figures compared
    doubtful  its own interval leaves out 0, which among so many figures happens by chance
    noise     within noise
    few       too few games to tell
    unpaired  measured on one side only
    """

    key: Metric
    before: Figure | None
    after: Figure | None
    estimate: Estimate | None = None
    chance: float | None = None  # Of a change as large from noise alone, for this figure by itself.
    verdict: str = "unpaired"


def _change(study: Study, key: Metric, before: Figure | None, after: Figure | None) -> Change:
    if not (before and after):
        return Change(key, before, after)
    found = intervals.difference(before.sums, after.sums, study.tally.cross(key))
    estimate, chance = found or (None, None)
    if estimate and estimate.low is not None and estimate.high is not None and not key.is_mean:
        estimate = evolve(estimate, low=max(estimate.low, -1.0), high=min(estimate.high, 1.0))
    verdict = "few" if chance is None else "doubtful" if chance < intervals.RISK else "noise"
    return Change(key, before, after, estimate, chance, verdict)


def changes(study: Study, before: Summary, after: Summary) -> list[Change]:
    """Half the risk of a false alarm goes to the game's few figures, and half to the cards' many."""
    several_bots = len(set(study.plan.bots)) > 1
    keys = [key for key in before.figures | after.figures if several_bots or key.measure != "bot"]
    found = [_change(study, key, before.figures.get(key), after.figures.get(key)) for key in keys]
    real: set[Metric] = set()
    for of_cards in (False, True):
        chances = {
            each.key: each.chance
            for each in found
            if each.chance is not None and (each.key.measure in CARD_MEASURES) == of_cards
        }
        real |= intervals.beyond_noise(chances, intervals.RISK / 2)
    return [evolve(each, verdict="real") if each.key in real else each for each in found]
