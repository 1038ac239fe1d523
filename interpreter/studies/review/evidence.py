"""What a review has found out, before it is judged."""

from __future__ import annotations

from typing import NamedTuple

from attrs import Factory, define

from interpreter.studies.effects import Effect
from interpreter.studies.figures import Summary
from interpreter.studies.plan import Arm
from interpreter.studies.review.remarks import Remark
from interpreter.studies.running import Study
from rulelang.novelties import Novelty


class Work(NamedTuple):
    """How much each stage did. The figures follow from this and the seed, whatever the machine's speed."""

    fuzzed: int = 0  # Games.
    learned: int = 0  # Games.
    skill: int = 0  # Seeds, like the rest.
    compared: int = 0
    permitted: int = 0
    planted: int = 0

    def __str__(self) -> str:
        return ",".join(map(str, self))


@define
class Evidence:
    """It is filled in stage by stage, so a review that is stopped keeps what it has."""

    arms: tuple[Arm, ...]  # The base, if there is one, and then the rules under review.
    seed: int
    novelties: list[Novelty]
    work: Work = Factory(Work)
    soundness: list[Remark] = Factory(list)
    pilots: list[Study] = Factory(list)  # Of the cards. Only their failures are reported.
    skill: Study | None = None
    compared: Study | None = None
    planted: Study | None = None
    sides: list[Summary] = Factory(list)  # Of `compared`, with the effects that `planted` has sharpened.
    moves: dict[str, Effect] = Factory(dict)  # What the new moves are worth, by their verbs.
    engine: str = "python"
    stopped: str | None = None  # `interrupted`, or `workers` if one was lost.

    @property
    def studies(self) -> list[Study]:
        return [each for each in (self.compared, self.planted, self.skill, *self.pilots) if each]

    @property
    def failed(self) -> int:
        """The games that the figures leave out."""
        return sum(study.tally.failed for study in self.studies)
