"""Cuts a trial in which two rulesets part down to a short scenario, and proves it under both."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from attrs import evolve, frozen

from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.scenarios import Runner
from interpreter.studies.plan import Arm
from interpreter.studies.positions import piles
from interpreter.studies.trials import Item, Trial, last_turn, moved, started
from rulelang.diagnostics import RulesError
from rulelang.files.lookup import parse_file
from rulelang.source import Source

_MOST_REPLAYS = 1500
_MOST_MOVES_DROPPED = 8
_OTHER_SEEDS = range(1, 6)

Judge = Callable[[Game, Game | None], list[str]]  # Gives the lines that could end the scenario here.


@frozen
class Divergence:
    moves_tried: int
    scenario: str | None = None
    passes: str = ""  # The labels of the two arms.
    fails: str = ""
    why: str = ""


@frozen
class Contest:
    """Ours is the arm under which the scenario is to pass. Without `both`, only ours is played."""

    ours: Arm
    theirs: Arm
    judge: Judge
    both: bool = True

    def start(self, trial: Trial) -> tuple[Game | None, Game | None]:
        """A given position that breaks one side's rules may never arise there, so it proves nothing."""
        ours, theirs = (
            started(trial, self.ours.rules),
            started(trial, self.theirs.rules) if self.both else None,
        )
        return (None, None) if self.both and not (ours and theirs) and not trial.dealt else (ours, theirs)

    def lines(self, ours: Game | None, theirs: Game | None) -> list[str]:
        try:
            return self.judge(ours, theirs) if ours else []
        except RuleFailure:
            return []

    def ending(self, trial: Trial, steady: bool) -> str | None:
        """A line to follow the trial's moves. A `steady` one owes nothing to the luck of the shuffle."""
        lines: list[str] | None = None
        for seed in (trial.seed, *(trial.seed + more for more in _OTHER_SEEDS if steady)):
            ours, theirs = self.start(evolve(trial, seed=seed))
            for _, player, move in trial.of("move"):
                if self.both and not theirs:
                    return None
                ours, theirs = moved(ours, player, move), moved(theirs, player, move)
            found = self.lines(ours, theirs)
            lines = found if lines is None else [line for line in lines if line in found]
            if not lines:
                return None
        return lines[0] if lines else None

    def shrunk(self, trial: Trial, steady: bool) -> Trial:
        replays, progress = 0, True
        while progress:
            progress = False
            for cuts in (_runs, _moves_with_their_cards):
                at = 0
                while (cut := next(islice(cuts(trial.items), at, None), None)) and replays < _MOST_REPLAYS:
                    shorter, replays = trial.without(cut), replays + 1
                    if self.ending(shorter, steady):
                        trial, progress = shorter, True
                    else:
                        at += 1
            if later := next((each for each in _later_starts(trial) if self.ending(each, steady)), None):
                trial, progress = later, replays < _MOST_REPLAYS
        fewer = evolve(trial, players=trial.players[:-1])
        idle = all(trial.players[-1] != item.name.partition(".")[0] for item in trial.items)
        allowed = all(len(fewer.players) in arm.rules.player_counts for arm in (self.ours, self.theirs))
        return fewer if idle and allowed and self.ending(fewer, steady) else trial

    def proved(self, trial: Trial, steady: bool) -> Divergence | None:
        if not self.ending(trial, steady):
            return None
        shorter = last_turn(trial, self.ours.rules, piles(self.ours.rules))
        if shorter and self.ending(shorter, steady=True):
            trial, steady = shorter, True
        trial = self.shrunk(trial, steady)
        text = trial.written(
            f"{self.ours.label} differs from {self.theirs.label}", str(self.ending(trial, steady))
        )
        try:
            (scenario,) = parse_file(Source("scenario", text)).scenarios
        except RulesError:
            return None
        ours, theirs = (Runner(arm.rules).run(scenario) for arm in (self.ours, self.theirs))
        if not ours.passed or theirs.passed:
            return None
        return Divergence(0, text, self.ours.label, self.theirs.label, theirs.problems[0].message)


def _later_starts(trial: Trial) -> Iterator[Trial]:
    """The first few moves may only be there to bring on another player's turn."""
    moves = [at for at, item in enumerate(trial.items) if item.op == "move"]
    for dropped in range(1, min(len(moves), _MOST_MOVES_DROPPED) + 1):
        for player in trial.players[1:]:
            yield trial.without(moves[:dropped]).turned(player)


def _runs(items: Sequence[Item]) -> Iterator[Sequence[int]]:
    """What to try leaving out: long runs first, and at last single items."""
    size = len(items)
    while size:
        size = (size + 1) // 2
        yield from (range(start, start + size) for start in range(0, len(items), size))
        size *= size > 1


def _moves_with_their_cards(items: Sequence[Item]) -> Iterator[Sequence[int]]:
    """Moves may only make sense together, as a play and its answer do, or with the card that they use."""
    moves = [at for at, item in enumerate(items) if item.op == "move"]
    for first in range(len(moves)):
        for last in range(first, min(first + 4, len(moves))):
            run = moves[first : last + 1]
            words = {word.partition("@")[0] for at in run for word in items[at].value.split()}
            yield run
            yield [*run, *(at for at, item in enumerate(items) if item.op == "card" and item.value in words)]
