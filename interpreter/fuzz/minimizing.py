"""Turns a game that broke a property into the shortest scenario, with the fewest house rules, that does.

It chooses which games and positions to hand to the shrinker of `interpreter.scenarios`.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence

from attrs import evolve

from interpreter.fuzz import strategies
from interpreter.fuzz.checking import PropertyChecker, Witness
from interpreter.fuzz.habits import Plan
from interpreter.fuzz.reproducing import SameCause, SameFault, reproduce
from interpreter.fuzz.search import Search
from interpreter.fuzz.strategies import Examples
from interpreter.fuzz.variations import Variation, VariationLoader
from interpreter.game import Game, Rules
from interpreter.scenarios import restating
from interpreter.scenarios.breaches import Breach
from interpreter.scenarios.budget import Budget, OutOfBudget
from interpreter.scenarios.scripts import Script
from interpreter.scenarios.shrinking import Shrinker, fitted, without_what_can_go
from rulelang.diagnostics import RulesError
from rulelang.ir import model as m

_SHORT = 6  # Lines. No more work goes into a script of this length.
# Up to this length, `given` is better than a shorter game from a seed, whose cards nobody sees.
_READABLE = 10
_OF_THE_ENGINE = ("crash", "cards", "moves", "copies", "replays")


class _Seen(BaseException):
    def __init__(self, witness: Witness) -> None:
        self.witness = witness


class Minimizer:
    """`variation`, `script` and `breach` are the best so far, whenever the work is cut short."""

    def __init__(
        self, loader: VariationLoader, variation: Variation, witness: Witness, budget: Budget
    ) -> None:
        self.variation, self.script, self.breach = variation, witness.script, witness.breach
        self._loader, self._budget, self._witness = loader, budget, witness
        self._cause = witness.breach.cause

    @property
    def rules(self) -> Rules:
        return self._loader.load(self.variation)

    def run(self, plans: Examples[Plan] | None) -> None:
        """Restating the game as it was played is quick and often enough, so that is tried first."""
        played = self._witness.script
        # An engine that is at fault may go wrong in any way while its game is being shrunk.
        with contextlib.suppress(OutOfBudget, *[Exception] * (self.breach.kind in _OF_THE_ENGINE)):
            if played.expects:
                return
            second = Minimizer(self._loader, self.variation, self._witness, self._budget)
            self._restate(played)
            self._fewer_changes()
            long = self._lines(self.script) > _SHORT or not self.script.given
            if long and (played.steps or played.check) and played.check != "deal":
                try:
                    second._shorten_and_restate(plans)
                finally:
                    self._offer(second.script, second.breach, second.variation)
            self._other_settings()
            self._hunt_without_house_rules()

    def _shorten_and_restate(self, plans: Examples[Plan] | None) -> None:
        simplest = self._simplest_plan(plans)
        self._restate(self._shrink(simplest.script, simplest.breach, self.variation, 15_000, share=0.5))
        self._fewer_changes()

    def _lines(self, script: Script) -> int:
        return script.size(self.rules.ruleset)[0]

    def _rank(self, script: Script, variation: Variation) -> tuple[int, ...]:
        lines, *rest = script.size(self._loader.load(variation).ruleset)
        lines += len(variation.settings)
        plain = script.given and lines <= _READABLE and bool(script.steps or script.check)
        return len(variation.house_rules), not plain, lines, *rest

    def _offer(self, script: Script, found: Breach | None, variation: Variation, best: bool = False) -> bool:
        """Keep a script if it is better than the best so far, or is said to be the `best`."""
        if not best and self._rank(script, variation) >= self._rank(self.script, self.variation):
            return False
        if script.check in ("turns", "ending"):  # Shrinking went by a quicker test.
            found = reproduce(script, self._loader.load(variation), self._cause, Budget(), quick=False)
        if found:
            self.script, self.variation, self.breach = script, variation, found
        return found is not None

    def _shrink(
        self, script: Script, found: Breach, variation: Variation, moves: int = 30_000, share: float = 0.8
    ) -> Script:
        rules, base = self._loader.load(variation), self._loader.base(variation)
        budget = self._budget.part(moves, self._budget.seconds * share)
        shrinker = Shrinker(rules, script, found, SameFault(rules, base, script, found), budget)
        try:
            with contextlib.suppress(OutOfBudget):
                shrinker.run()
        finally:
            self._offer(shrinker.script, shrinker.evidence, variation)
        self._budget.spend(0)
        return shrinker.script

    def _restate(self, played: Script) -> None:
        variation = self.variation
        if not (played.steps or played.check) or played.check == "deal":
            self._shrink(played, self.breach, variation)
            return
        positions = restating.positions_of(self.rules, played)
        for other in (variation, *self._other_openings(played, variation, positions)):
            rules = self._loader.load(other)
            for script in restating.restatements(rules, played, positions):
                if found := reproduce(script, rules, self._cause, self._budget):
                    if self._lines(self._shrink(script, found, other)) <= _READABLE:
                        return
                    break

    def _other_openings(
        self, played: Script, variation: Variation, positions: Sequence[Game]
    ) -> list[Variation]:
        """`given` lays out the first question. If later turns lack that, find a setting that skips it."""
        rules = self._loader.load(variation)
        first = restating.opening(rules, played.players, 0)
        later = [restating.question_of(game) for game in positions if game.turn > 1]
        if first is None or not later or restating.question_of(first) in later:
            return []
        choices = [
            (each.name, str(value))
            for each in rules.ruleset.settings
            for value in reversed(strategies.values_of(rules, each))
            if each.type != m.NUMBER or value == 0
        ]
        for name, value in choices[:8]:
            other = variation.with_setting(name, value)
            with contextlib.suppress(RulesError):
                first = restating.opening(self._loader.load(other), played.players, 0)
                if first and restating.question_of(first) in later:
                    return [other]
        return []

    def _hunt(self, rules: Rules, plans: Sequence[Plan], budget: Budget) -> Witness | None:
        def found(witness: Witness) -> None:
            if witness.breach.cause == self._cause:
                raise _Seen(witness)

        search = Search(rules, 0, budget, PropertyChecker(rules, 0, budget, found))
        try:
            for plan in plans:
                search.play(plan)
        except _Seen as seen:
            return seen.witness
        return None

    def _simplest_plan(self, plans: Examples[Plan] | None) -> Witness:
        """Hypothesis looks for fewer seats, a smaller seed and plainer habits with the same breach."""
        plan, rules = self._witness.plan, self.rules
        if plans is None or plan is None or plan not in plans.examples:
            return self._witness
        budget, witnesses = self._budget.part(6000, self._budget.seconds / 4), {plan: self._witness}

        def holds(other: Plan) -> bool:
            budget.spend(50)
            if witness := self._hunt(rules, [other], budget):
                witnesses[other] = witness
            return witness is not None

        return witnesses[plans.shrink(plan, holds)]

    def _fewer_changes(self) -> None:
        """Leave out the house rules and settings that the scenario does without."""

        def fits(variation: Variation) -> bool:
            shown = self._under(variation)
            if shown and variation.settings != self.variation.settings:  # One may be there to save moves.
                shown = shown if self._lines(shown[0]) <= self._lines(self.script) + 2 else None
            return shown is not None and self._offer(*shown, variation, best=True)

        before = self.variation
        without_changes(lambda: self.variation, fits)
        if self.variation != before:
            self._shrink(self.script, self.breach, self.variation)

    def _under(self, variation: Variation) -> tuple[Script, Breach] | None:
        self._budget.spend()
        try:
            rules = self._loader.load(variation)
            return fitted(rules, self.script, SameCause(rules, self._cause), self._budget)
        except RulesError:
            return None

    def _other_settings(self) -> None:
        """Hypothesis takes each setting that is needed as near to the rules' own value as it can."""
        usual = self._loader.load(evolve(self.variation, settings=())).ruleset.settings
        for each in usual:
            value = dict(self.variation.settings).get(each.name)
            if value is not None and each.type == m.NUMBER:
                step = 1 if int(value) > each.value else -1
                nearer = range(each.value + step, int(value) + step, step)
                if len(nearer) > 1:
                    self._nearest(each.name, nearer)

    def _nearest(self, name: str, values: Sequence[int]) -> None:
        def holds(value: int) -> bool:
            variation = self.variation.with_setting(name, value)
            shown = self._under(variation)
            return shown is not None and self._offer(*shown, variation, best=True)

        draw = Examples(strategies.among([*values[:: len(values) // 8 + 1][:-1], values[-1]]), 32, 0)
        draw.shrink(values[-1], holds)

    def _hunt_without_house_rules(self) -> None:
        """The scenario may use a house rule that the fault does not need. Other games can show that."""
        for name in self.variation.house_rules:
            fewer = evolve(
                self.variation, house_rules=tuple(n for n in self.variation.house_rules if n != name)
            )
            pos = self.breach.problem.pos
            with contextlib.suppress(RulesError, OutOfBudget):
                rules = self._loader.load(fewer)
                sources = [layer.file.source.name for layer in rules.loaded.merged.layers]
                if fewer == self.variation or (pos and pos.source.name not in sources):
                    continue
                budget = self._budget.part(5000, self._budget.seconds / 3)
                if witness := self._hunt(rules, Examples(strategies.plans(rules), 12, 0).examples, budget):
                    other = Minimizer(self._loader, fewer, witness, self._budget)
                    other._restate(witness.script)
                    self._offer(other.script, other.breach, other.variation, best=True)


def without_changes(best: Callable[[], Variation], holds: Callable[[Variation], bool]) -> None:
    """Offer the best variation so far to `holds`, with fewer and fewer of its settings and house rules."""

    def try_without(names: Sequence[object]) -> bool:
        now = best()
        settings = tuple(pair for pair in now.settings if pair not in names)
        return holds(Variation(tuple(name for name in now.house_rules if name not in names), settings))

    without_what_can_go(best().settings, try_without)
    without_what_can_go(best().house_rules, try_without)
