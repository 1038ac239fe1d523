"""Which games a study plays. Each follows from the study's seed and its own number, and nothing else."""

from __future__ import annotations

import re
from collections.abc import Mapping

from attrs import field, frozen

from interpreter import chance
from interpreter.bots.learning import Lesson
from interpreter.game import Rules
from interpreter.play.endless import MOST_MOVES
from rulelang.diagnostics import misuse
from rulelang.shell import command_line

MOST_VALUES = 50


@frozen
class Arm:
    """One ruleset at one size of table."""

    label: str
    rules: Rules
    players: int
    words: tuple[str, ...] = ()  # How the command line names these rules.
    value: int | str | None = None  # Of the setting that is swept.
    lessons: Mapping[str, Lesson] | None = field(default=None, eq=False)  # Of the `learned` bots, by name.


@frozen
class StudyPlan:
    """Every arm plays the same seeds."""

    arms: tuple[Arm, ...]
    games: int
    bots: tuple[str, ...]  # One for each seat, or one for all.
    seed: int = 0
    rotate: bool = False
    paired: bool = False  # There are two arms, and a seed counts only if both finish it.
    swept: str | None = None
    most_moves: int = MOST_MOVES
    keep_going: bool = False
    planted: tuple[str, ...] = ()  # The one arm plays each seed again with each of these in a starting hand.
    engine: str = "python"  # With `auto`, a worker that cannot build the C engine plays in Python.

    @property
    def games_of_a_seed(self) -> list[tuple[int, str | None]]:
        """The arm of each, and the card that is planted in it."""
        return [*((arm, None) for arm in range(len(self.arms))), *((0, card) for card in self.planted)]

    def seed_of(self, number: int) -> int:
        """Short enough to type, and never the same twice in one study."""
        return chance.derive(self.seed, 1) % 10**9 + number

    def shift_of(self, number: int) -> int:
        """By how many seats the bots have moved on in that game."""
        return number % len(self.bots) if self.rotate else 0

    def bots_of(self, number: int) -> tuple[str, ...]:
        shift = self.shift_of(number)
        return self.bots[-shift:] + self.bots[:-shift]

    @property
    def seats_alike(self) -> bool:
        """Whether a difference between seats is the seats' own, and not that of their bots."""
        return self.rotate or len(set(self.bots)) == 1

    def command(self, arm: int, number: int) -> str:
        """The command that plays one game of the study again."""
        words = ["rulelang", "run", *self.arms[arm].words, "--players", str(self.arms[arm].players)]
        words += ["--seed", str(self.seed_of(number)), "--bots", ",".join(self.bots_of(number))]
        return command_line(words)


def read_sweep(text: str) -> tuple[str, list[int | str]]:
    """The name and the values of `NAME=1..5`, `NAME=yes,no` or `NAME=1..3,10`."""
    name, _, written = (part.strip() for part in text.partition("="))
    items = [item.strip() for item in written.split(",")]
    if not name or not all(items):
        raise misuse(f"`--sweep {text}` needs the form NAME=1..5 or NAME=2,4,8")
    values: list[int | str] = []
    for item in items:
        if span := re.fullmatch(r"(-?[0-9]{1,19})(?:\s*\.\.\s*(-?[0-9]{1,19}))?", item):
            first, last = int(span[1]), int(span[2] or span[1])
            if first > last:
                raise misuse(f"`{item}` runs backwards: write `{last}..{first}`")
            values += range(first, last + 1)[: MOST_VALUES + 1]
        elif ".." in item:
            raise misuse(f"`{item}` is not a range of whole numbers, such as `1..5`")
        else:
            values.append(item)
    values = list(dict.fromkeys(values))
    if len(values) > MOST_VALUES:
        raise misuse(f"`--sweep` takes at most {MOST_VALUES} values: pick some, as in `{name}=10,20,40`")
    return name, values
