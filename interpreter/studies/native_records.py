"""Has the C engine fill in the records of a study's games. The job itself is records.c."""

from __future__ import annotations

from array import array
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from interpreter.bots.base import learners, twins_of
from interpreter.bots.native.twins import bots_library, lineup
from interpreter.game import Rules, flat
from interpreter.native import Library, Unavailable
from interpreter.studies.plan import Arm, StudyPlan
from interpreter.studies.records import Numbers, RecordLayout

_JOB = Path(__file__).with_name("records.c")


def study_library(rules: Rules) -> Library:
    """One for learning and playing alike. It may raise Unavailable."""
    return bots_library(rules, (_JOB,))


def _described(layout: RecordLayout, built: Library) -> array[int]:
    """The `Layout` of records.c."""
    ruleset, keeping = layout.rules.ruleset, {zone for zone, _ in layout.keeping}
    verbs = ["pass", *(move.verb for move in ruleset.moves)]
    values = array("q", [layout.seats, layout.width, 1 + len(layout.card_verbs), len(layout.figures)])
    values.extend(columns.start for columns in layout.columns.values())
    values.extend(layout.verbs.get(verb, -1) for verb in verbs)
    values.extend(layout.card_verbs.get(verb, 0) for verb in verbs)
    values.extend([*(card.name in layout.plain for card in ruleset.cards), 0])  # C has no empty arrays.
    values.extend(zone in keeping for zone in range(len(flat.layout(layout.rules).places)))
    values.extend(built.hints[name] for name in layout.figures)
    return values


class NativeRecorder:
    """For one arm of a study. Making it builds the library if need be, and may raise Unavailable."""

    def __init__(self, plan: StudyPlan, arm: Arm) -> None:
        self._plan, self._layout = plan, RecordLayout(arm.rules, arm.players)
        self._library = study_library(arm.rules)
        self._library.load()
        self._described = _described(self._layout, self._library)
        twins = twins_of(plan.bots, arm.lessons)
        if twins is None or learners(plan.bots).keys() - (arm.lessons or {}).keys():
            raise Unavailable(
                "it takes only shipped bots, with no budget in seconds and nothing left to learn"
            )
        self._lineup = lineup(arm.rules, self._library, twins)

    def record(self, numbers: range, planted: str | None) -> tuple[Numbers, NDArray[np.bool_]]:
        """The records of those games, and which of them were finished. The rest are for Python to play."""
        plan, layout = self._plan, self._layout
        copies = flat.layout(layout.rules).copies[layout.cards[planted]] if planted else []
        series = array("q", [plan.seed_of(numbers.start), len(numbers), plan.most_moves, len(plan.bots)])
        series.extend([plan.shift_of(numbers.start), plan.rotate, min(copies, default=0), len(copies)])
        records, finished = np.zeros((len(numbers), layout.width), np.int64), np.zeros(len(numbers), np.bool_)
        self._library.call("record_games", self._described, self._lineup, series, records, finished)
        return records, finished
