"""Shrinks a game on which two rulesets disagree to a short scenario, and proves it under both."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

from attrs import evolve, frozen

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game
from interpreter.scenarios import Runner
from interpreter.scenarios.budget import Budget, OutOfBudget
from interpreter.scenarios.restating import positions_of, restatements
from interpreter.scenarios.scripts import Script
from interpreter.scenarios.shrinking import Goal, Shrinker
from interpreter.scenarios.writing import scenario_text
from interpreter.studies.plan import Arm
from interpreter.studies.positions import started
from rulelang.diagnostics import RulesError
from rulelang.files.lookup import parse_file
from rulelang.source import Source

_EFFORT = 40_000  # Moves to spend on shrinking one scenario.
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

    def start(self, script: Script) -> tuple[Game | None, Game | None]:
        """A given position that breaks one side's rules may never arise there, so it proves nothing."""
        ours, theirs = (
            started(script, self.ours.rules),
            started(script, self.theirs.rules) if self.both else None,
        )
        return (None, None) if self.both and not (ours and theirs) and script.given else (ours, theirs)

    def lines(self, ours: Game | None, theirs: Game | None) -> list[str]:
        try:
            return self.judge(ours, theirs) if ours else []
        except RuleFailure:
            return []

    def ending(self, script: Script, steady: bool) -> str | None:
        """A line to follow the script's moves. A `steady` one owes nothing to the luck of the shuffle."""
        lines: list[str] | None = None
        for seed in (script.seed, *(script.seed + more for more in _OTHER_SEEDS if steady)):
            ours, theirs = self.start(evolve(script, seed=seed))
            for player, move in script.moves:
                if self.both and not theirs:
                    return None
                ours, theirs = moved(ours, player, move), moved(theirs, player, move)
            found = self.lines(ours, theirs)
            lines = found if lines is None else [line for line in lines if line in found]
            if not lines:
                return None
        return lines[0] if lines else None

    def proved(self, script: Script, steady: bool) -> Divergence | None:
        if not (ending := self.ending(script, steady)):
            return None
        rules = self.ours.rules
        # A later position, with or without its counters, saves the moves that led to it.
        later = restatements(rules, script, positions_of(rules, script))
        for each in (form for cut in later if not cut.seed for form in (evolve(cut, counters={}), cut)):
            if len(each.moves) < len(script.moves) and (line := self.ending(each, steady=True)):
                script, ending, steady = each, line, True
                break
        shrinker = Shrinker(rules, script, ending, _Disagreement(self, steady), Budget(_EFFORT))
        with contextlib.suppress(OutOfBudget):
            shrinker.run()
        script, title = shrinker.script, f"{self.ours.label} differs from {self.theirs.label}"
        lines = [*script.lines(rules.ruleset), shrinker.evidence]
        text = scenario_text(title, script.players, script.seed, lines)
        try:
            (scenario,) = parse_file(Source("scenario", text)).scenarios
        except RulesError:
            return None
        ours, theirs = (Runner(arm.rules).run(scenario) for arm in (self.ours, self.theirs))
        if not ours.passed or theirs.passed:
            return None
        return Divergence(0, text, self.ours.label, self.theirs.label, theirs.problems[0].message)


class _Disagreement(Goal[str]):
    def __init__(self, contest: Contest, steady: bool) -> None:
        self._contest, self._steady = contest, steady

    def shown(self, script: Script, game: Game | None, budget: Budget) -> str | None:
        budget.spend(2 * len(script.moves))
        seated = len(script.players) in self._contest.theirs.rules.player_counts
        return self._contest.ending(script, self._steady) if game and seated else None


def moved(game: Game | None, player: str, move: str) -> Game | None:
    """The game after a move, or None if it cannot be made."""
    try:
        if game:
            game.apply(player, move)
    except (RuleFailure, IllegalMove):
        return None
    return game
