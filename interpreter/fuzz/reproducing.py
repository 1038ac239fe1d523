"""Tests whether a script still shows the breach that was found, and for the same reason."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import lru_cache

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, Rules, parse_zone
from interpreter.scenarios import mentions, stalling
from interpreter.scenarios.breaches import Breach, Cause, from_error
from interpreter.scenarios.budget import Budget
from interpreter.scenarios.properties import PROPERTIES
from interpreter.scenarios.scripts import Script
from interpreter.scenarios.shrinking import Goal
from rulelang.diagnostics import RulesError, UsageError

_PASSES, _NOT_LEGAL, _FAILS = range(3)
_LONG_TURN = 150  # While shrinking, play that goes on for this many moves passes for endless.
_ENDLESS_COST = 600  # Running into the limit of steps takes about as long as this many moves.


def charged(error: Exception, budget: Budget) -> Breach:
    """The breach that an error stands for, with the work that it took taken from the budget."""
    found = from_error(error)
    budget.moves -= _ENDLESS_COST * (found.kind == "endless" and found.subject != "events")
    return found


def breach_at(script: Script, game: Game, cause: Cause, budget: Budget, quick: bool = True) -> Breach | None:
    """The breach with this cause, if the script's `last` move or its `check` finds it in a position."""
    budget.spend()
    found: Iterator[Breach] = iter(())
    try:
        if script.last:
            if script.last[1] in game.legal_moves(script.last[0]):
                game.copy().apply(*script.last)
        elif quick and script.check in ("turns", "ending"):
            test = stalling.turns if script.check == "turns" else stalling.ending
            found = test(game, None, budget.spend, _LONG_TURN)
        elif script.check:
            found = PROPERTIES[script.check](game, None, budget.spend)
        return next((each for each in found if each.cause == cause), None)
    except Exception as error:
        failure = charged(error, budget)
        return failure if failure.cause == cause else None


def reproduce(
    script: Script, rules: Rules, cause: Cause, budget: Budget, quick: bool = True
) -> Breach | None:
    """The same from the script's start. One with no move and no `check` has its breach in the deal."""
    budget.spend(len(script.moves) + 8)
    try:
        game = script.start(rules)
        for step in script.moves:
            game.apply(*step)
    except (IllegalMove, UsageError):
        return None
    except Exception as error:
        failure = charged(error, budget)
        return failure if not (script.steps or script.check) and failure.cause == cause else None
    return breach_at(script, game, cause, budget, quick)


class SameCause(Goal[Breach]):
    def __init__(self, rules: Rules, cause: Cause) -> None:
        self._rules, self._cause = rules, cause

    def shown(self, script: Script, game: Game | None, budget: Budget) -> Breach | None:
        if game:
            return breach_at(script, game, self._cause, budget)
        return None if script.steps or script.check else reproduce(script, self._rules, self._cause, budget)


class SameFault(SameCause):
    """Keeps a shrinking position true to the fault. `base` is the game that a variant builds on.

    With fewer cards, a position can fail at the same line for a reason that no real game has, such as an
    empty hand. Its scenario would mislead, and would still fail after the rules were mended.
    """

    def __init__(self, rules: Rules, base: Rules | None, script: Script, breach: Breach) -> None:
        super().__init__(rules, breach.cause)
        self._base = base
        self._verdict = self._in_base(script)
        self._stuck = breach.kind == "stuck" and script.given and script.last is not None
        self._holding = self._stuck and self._holds_choices(script, breach)
        self._reasons = self._refusals(script) if self._stuck else set()

    def admits(self, script: Script, evidence: Breach) -> bool:
        """It must do no worse in the base game, and a player who is stuck must be so for the same reasons."""
        verdict = self._in_base(script)
        if verdict > self._verdict or (self._holding and not self._holds_choices(script, evidence)):
            return False
        if self._stuck and not self._refusals(script) <= self._reasons:
            return False
        self._verdict = verdict
        return True

    def prefers(self, script: Script) -> bool:
        """One that passes in the base game is the likelier to pass once the variant is mended."""
        return self._verdict != _PASSES and self._in_base(script) == _PASSES

    def restarted(self, script: Script, evidence: Breach) -> SameFault:
        return SameFault(self._rules, self._base, script, evidence)

    def _in_base(self, script: Script) -> int:
        if self._base is None or not script.given:
            return _FAILS
        try:
            game = script.start(self._base)
            for step in script.steps:
                game.apply(*step)
        except RuleFailure:
            return _FAILS
        except (RulesError, IllegalMove):
            return _NOT_LEGAL
        return _PASSES

    def _holds_choices(self, script: Script, breach: Breach) -> bool:
        """Whether the player who is stuck has cards in a hand that the question chooses from."""
        ruleset, problem = self._rules.ruleset, breach.problem
        asked = [move for each in ruleset.questions if each.pos == problem.pos for move in each.moves]
        sources = [choice.source for move in asked for choice in ruleset.moves[move].choices]
        player = breach.player
        hands = [zone.name for zone in mentions.zones_read(ruleset, sources) if zone.sight == "owner"]
        zones = _before_last(self._rules, script).zones().items()
        held = sum(
            len(cards)
            for name, cards in zones
            if parse_zone(name).owner == player and parse_zone(name).name in hands
        )
        return held > (player == script.steps[-1][0])  # The last move may itself use one.

    def _refusals(self, script: Script) -> set[int]:
        """The conditions that stop a move while the last one is carried out."""
        rules = covered(self._rules)
        game = _before_last(rules, script)
        game.legal_moves(script.steps[-1][0])
        rules.reached.clear()
        with contextlib.suppress(RuleFailure):
            game.apply(*script.steps[-1])
        return rules.reached & {number for number, site in rules.sites.items() if site.kind == "refusal"}


@lru_cache(maxsize=2)
def covered(rules: Rules) -> Rules:
    return rules.with_options(cover=True)


def _before_last(rules: Rules, script: Script) -> Game:
    """A copy, so that a move that fails in it is taken back without playing the others again."""
    game = script.start(rules)
    for step in script.moves:
        game.apply(*step)
    return game.copy()
