"""Keeps a shrinking position true to the fault that was found.

With fewer cards, a position can fail at the same line for a reason that no real game has, such as an
empty hand. Its scenario would mislead, and would still fail after the rules were mended.
"""

from __future__ import annotations

import contextlib
from functools import lru_cache

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.fuzz.scripts import Script
from interpreter.game import Game, Rules, parse_zone
from interpreter.scenarios import mentions
from interpreter.scenarios.breaches import Breach
from rulelang.diagnostics import RulesError

_PASSES, _NOT_LEGAL, _FAILS = range(3)


class Likeness:
    """`base` is the game that the rules build on, if they are a variant."""

    def __init__(self, rules: Rules, base: Rules | None, script: Script, breach: Breach) -> None:
        self._rules, self._base = rules, base
        self._verdict = self._in_base(script)
        self._stuck = breach.kind == "stuck" and script.given and script.last is not None
        self._holding = self._stuck and self._holds_choices(script, breach)
        self._reasons = self._refusals(script) if self._stuck else set()

    def admits(self, script: Script, breach: Breach) -> bool:
        """It must do no worse in the base game, and a player who is stuck must be so for the same reasons."""
        verdict = self._in_base(script)
        if verdict > self._verdict or (self._holding and not self._holds_choices(script, breach)):
            return False
        if self._stuck and not self._refusals(script) <= self._reasons:
            return False
        self._verdict = verdict
        return True

    def suits_base_better(self, script: Script) -> bool:
        """Then it is the likelier to pass once the variant is mended."""
        return self._verdict != _PASSES and self._in_base(script) == _PASSES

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
