"""What a variant changes, in words and tables: its rules, a scenario, and the figures."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from interpreter.studies.contests import Divergence
from interpreter.studies.figures import CARD_MEASURES, Change, Summary, changes, summaries
from interpreter.studies.intervals import RISK
from interpreter.studies.running import Study
from interpreter.studies.sheets import Cell, Sheet, cell, label, seat_verdict, signed_cell, uncapitalised
from interpreter.studies.tally import Metric
from interpreter.studies.usage import Usage, usages, with_second_look
from rulelang.diagnostics import plural
from rulelang.differences import Difference, summary
from rulelang.novelties import Novelty, novelties_between

_LONGEST_HEADING = 14
_VERDICTS = {"real": "real", "doubtful": "may be noise", "noise": "noise", "few": "too few games"}


@frozen
class Comparison:
    study: Study
    differences: Sequence[Difference]
    divergence: Divergence
    sides: Sequence[Summary]
    changes: Sequence[Change]
    novelties: Sequence[Novelty] = ()
    second_look: Summary | None = (
        None  # The variant between `learned` bots, if the others left a part unused.
    )

    @property
    def usages(self) -> list[Usage]:
        found = usages(self.novelties, self.sides[1])
        return with_second_look(found, self.second_look) if self.second_look else found

    @classmethod
    def of(cls, study: Study, differences: Sequence[Difference], divergence: Divergence) -> Comparison:
        before, after = summaries(study)
        novel = novelties_between(before.arm.rules.loaded, after.arm.rules.loaded)
        return cls(study, differences, divergence, (before, after), changes(study, before, after), novel)


def rules_sheet(differences: Sequence[Difference]) -> Sheet:
    same = [] if differences else ["The two have the same rules and card texts."]
    return Sheet("Rules and texts that differ", points=summary(differences), notes=same)


def scenario_sheet(found: Divergence) -> Sheet:
    title = "A scenario that tells them apart"
    if found.scenario:
        return Sheet(
            title,
            code=found.scenario,
            notes=[f"It passes under {found.passes}, and fails under {found.fails}: {found.why}"],
        )
    tried = f"None was found: they behaved alike in {plural(found.moves_tried, 'random move')}."
    return Sheet(title, notes=[f"{tried} A rare difference can escape that search."])


def _row(change: Change, titles: dict[str, str], intervals: bool) -> list[Cell]:
    real = change.verdict == "real"
    return [
        Cell(label(change.key, titles)),
        cell(change.before, intervals),
        cell(change.after, intervals),
        signed_cell(change.key, change.estimate, real),
        Cell(_VERDICTS.get(change.verdict, "one side only"), strong=real),
    ]


def _conclusion(found: Sequence[Change]) -> list[str]:
    tested = sum(each.chance is not None for each in found)
    real = sum(each.verdict == "real" for each in found)
    doubtful = sum(each.verdict == "doubtful" for each in found)
    if not tested:
        return ["There are too few games to tell any change from noise."]
    notes = [
        f"Of {plural(tested, 'figure')} compared, {real or 'none'} changed beyond noise."
        + (
            f" Allowing for that many, the risk that any “real” is a fluke is at most {RISK:.0%}."
            if real
            else ""
        )
    ]
    if doubtful:
        notes.append(
            f"“May be noise” marks {doubtful} whose own interval leaves out 0. "
            "That happens by chance to one unchanged figure in 20."
        )
    if real < tested:
        notes.append(
            "“Noise” does not mean equal: a change within the interval may be there. More games narrow it."
        )
    return notes


def _game_notes(comparison: Comparison) -> list[str]:
    verdicts = {side.arm.label: seat_verdict(comparison.study, side) for side in comparison.sides}
    if len(set(verdicts.values())) == 1:
        verdicts = {"both": verdicts.popitem()[1]}
    seats = [f"Under {side}: {uncapitalised(verdict)}" for side, verdict in verdicts.items()]
    return ["A share's change is in percentage points.", *seats]


def _clearest(cards: Sequence[Change], most: int) -> tuple[list[Change], list[str]]:
    """Real changes first, and among them the cards that do something. With a note on the rest."""
    clear = [each for each in cards if each.verdict in ("real", "doubtful")]
    clear.sort(key=lambda each: (each.verdict != "real", bool(each.key.verb), each.chance))
    if len(clear) > most:
        return clear[:most], [
            f"{len(clear) - most} more stand out. `--report` and `--csv` have every figure."
        ]
    if any(each.chance is not None for each in cards):
        return clear, [f"No {'other ' * bool(clear)}figure of a card has changed beyond noise."]
    return [], []


def figure_sheets(comparison: Comparison, cards_shown: int | None = None) -> list[Sheet]:
    """With `cards_shown`, the short form: the cards' clearest changes, and intervals only for changes."""
    if not comparison.sides[0].tally.games:
        return []
    labels = [side.arm.label for side in comparison.sides]
    columns = (
        "",
        *(labels if max(map(len, labels)) <= _LONGEST_HEADING else ("Before", "After")),
        "Change",
        "Verdict",
    )
    game = [each for each in comparison.changes if each.key.measure not in CARD_MEASURES]
    cards = [each for each in comparison.changes if each.key.measure in CARD_MEASURES]
    cards, notes = (cards, []) if cards_shown is None else _clearest(cards, cards_shown)
    if cards and any(each.key == Metric("turns") and each.verdict == "real" for each in game):
        notes.append("The length of a game has changed, which by itself changes how often cards are played.")
    titles = comparison.sides[0].titles | comparison.sides[1].titles
    rows = [[_row(each, titles, cards_shown is None) for each in group] for group in (game, cards)]
    return [
        Sheet("The game, on the same seeds", columns, rows[0], _game_notes(comparison)),
        *([Sheet("The cards and moves", columns, rows[1], notes)] if cards or notes else []),
        Sheet("What is noise", notes=_conclusion(comparison.changes)),
    ]
