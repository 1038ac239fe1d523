"""The figures of a study, and how they change from one ruleset to another."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from attrs import evolve, frozen

from interpreter.studies import effects, intervals
from interpreter.studies.effects import Effect
from interpreter.studies.intervals import Estimate
from interpreter.studies.plan import Arm
from interpreter.studies.running import Study
from interpreter.studies.tally import ArmTally, Metric, Sums

USE_MEASURES = ("played", "cancelled", "won")
EFFECT_MEASURES = {"dealt": "effect", "gained": "association"}  # By the effect's basis.
CARD_MEASURES = (*USE_MEASURES, *EFFECT_MEASURES.values(), "made")  # Moves are many too, so go with cards.
FEEL_MEASURES = ("lead_changes", "comebacks", "no_choice", "forced", "wiped_out")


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
            for each in USE_MEASURES
            if each != "cancelled" or not self.verb
        ]


@frozen
class Summary:
    """All the figures of one arm."""

    arm: Arm
    tally: ArmTally
    figures: dict[Metric, Figure]
    cards: tuple[CardUse, ...]
    effects: dict[str, Effect]  # By card, the largest first.
    risk: float  # This arm's part of the study's risk of seeing an edge that is not there.

    def of(self, *measures: str) -> list[Figure]:
        return [figure for key, figure in self.figures.items() if key.measure in measures]

    @property
    def titles(self) -> dict[str, str]:
        return {card.name: card.title for card in self.arm.rules.ruleset.cards}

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
        if not card.present:
            continue
        if card.play is not None or card.answer is not None:
            yield CardUse(card.name, card.title, "")
        elif used := verbs.get(card.name):
            yield CardUse(card.name, card.title, max(sorted(used), key=used.__getitem__))


def measure(tally: ArmTally, key: Metric) -> Figure:
    if key.measure in ("own", "result"):
        return Figure(key, tally[key], intervals.signed_mean(tally[key]))
    return Figure(key, tally[key], (intervals.mean if key.is_mean else intervals.share)(tally[key]))


def _has_results(tally: ArmTally) -> bool:
    """Whether the players' results say more than who won."""
    decided = tally.games - tally[Metric("drawn")].x
    return any(
        (tally[key].x, tally[key].xx) != (2 * tally[key._replace(measure="seat")].x - decided, decided)
        for key in tally.measured("result")
    )


def _metrics(study: Study, arm: Arm, tally: ArmTally) -> Iterator[Metric]:
    """All but the cards', and only those that mean something in this game."""
    seats = [str(seat + 1) for seat in range(arm.players)]
    scored = any(hint.name == "score" for hint in arm.rules.ruleset.hints)
    yield from (Metric("seat", seat) for seat in seats)
    yield Metric("drawn")
    yield from (Metric("result", seat) for seat in seats if _has_results(tally))
    yield from (Metric("bot", bot) for bot in study.plan.bots)
    yield from (Metric("turns"), Metric("moves"))
    feel = (Metric(each) for each in FEEL_MEASURES if scored or each != "lead_changes")
    yield from (key for key in feel if tally[key].n)
    yield from (*tally.measured("own"), *tally.measured("made"))


def summaries(study: Study) -> list[Summary]:
    found = []
    for arm, tally in zip(study.plan.arms, study.tally.arms, strict=True):
        cards = tuple(_card_uses(arm, study.tally.arms))
        keys = [*_metrics(study, arm, tally), *(key for card in cards for key in card.keys)]
        figures = {key: measure(tally, key) for key in keys}
        summary = Summary(arm, tally, figures, cards, {}, intervals.RISK / len(study.plan.arms))
        found.append(with_effects(summary, effects.of_cards(arm.rules.ruleset.cards, tally, arm.players)))
    return found


def with_effects(summary: Summary, measured: dict[str, Effect]) -> Summary:
    figures = dict(summary.figures)
    for name, effect in measured.items():
        key = Metric(EFFECT_MEASURES[effect.basis], name)
        figures[key] = Figure(key, Sums(n=effect.holders), effect.estimate)
    return evolve(summary, figures=figures, effects=measured)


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


def _change(study: Study, key: Metric, sides: tuple[Summary, Summary]) -> Change:
    before, after = (side.figures.get(key) for side in sides)
    if not (before and after):
        return Change(key, before, after)
    if key.measure in EFFECT_MEASURES.values():  # Taken as independent, which like deals only make safer.
        gap = sides[1].effects[key.subject].less(sides[0].effects[key.subject])
        tail = min(gap.chance_above(), gap.chance_below())
        found: tuple[Estimate, float | None] | None
        found = gap.estimate, 2 * tail if gap.holders >= intervals.FEWEST_GAMES else None
    else:
        method = intervals.difference if key.is_mean else intervals.share_difference
        found = method(before.sums, after.sums, study.tally.cross(key))
    estimate, chance = found or (None, None)
    verdict = "few" if chance is None else "doubtful" if chance < intervals.RISK else "noise"
    return Change(key, before, after, estimate, chance, verdict)


def changes(study: Study, before: Summary, after: Summary, risk: float = intervals.RISK) -> list[Change]:
    """Half the risk of a false alarm goes to the game's few figures, and half to the cards' many."""
    several_bots = len(set(study.plan.bots)) > 1
    keys = [key for key in before.figures | after.figures if several_bots or key.measure != "bot"]
    found = [_change(study, key, (before, after)) for key in keys]
    real: set[Metric] = set()
    for of_cards in (False, True):
        chances = {
            each.key: each.chance
            for each in found
            if each.chance is not None and (each.key.measure in CARD_MEASURES) == of_cards
        }
        real |= intervals.beyond_noise(chances, risk / 2)
    return [evolve(each, verdict="real") if each.key in real else each for each in found]
