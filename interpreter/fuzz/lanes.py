"""A lane is one independent batch of the search. What it finds depends only on its seed and its games."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Callable, Collection, Iterator

from attrs import Factory, define, evolve, frozen
from hypothesis.strategies import SearchStrategy

from interpreter import chance
from interpreter.fuzz import strategies
from interpreter.fuzz.blame import blamed
from interpreter.fuzz.checking import PropertyChecker, Witness, unwinnable
from interpreter.fuzz.findings import Finding, finding
from interpreter.fuzz.habits import CAREFUL, Habit, Plan
from interpreter.fuzz.minimizing import Minimizer, without_changes
from interpreter.fuzz.native.jobs import SearchJob
from interpreter.fuzz.native.searching import NativeSearch, Unfit
from interpreter.fuzz.search import UNDEALT, Search, SearchTotals
from interpreter.fuzz.steering import Targets
from interpreter.fuzz.strategies import Examples
from interpreter.fuzz.variations import Changes, Variation, VariationLoader
from interpreter.game import Rules
from interpreter.native import Library
from interpreter.scenarios.breaches import Cause
from interpreter.scenarios.budget import Budget, OutOfBudget, cut_off
from rulelang.diagnostics import RulesError

_BATCH = 25  # Plans are drawn so many at a time.
_GAMES_A_VARIATION = 2  # In the first lanes. Later ones play more.
_EXCURSIONS = 6  # Short runs from kept positions, after each game.
_BEFORE_TRYING = 2  # Games without a winner, after which the players try hard to have one.
FRUITLESS = 6  # So many without a winner make the rules unwinnable.
_FRUITLESS_VARIATION = 20  # Among many variations, some will be hard to win.
_DUELS = 7  # One game in so many is between two hoarders of answers.
OVERTIME = 0.5  # Seconds past the limit, after which a move is cut off.
_SHORT, _TRIES = 9, 3  # A scenario of more lines is shrunk afresh from up to so many games.


@frozen
class LaneTask:
    rules: Rules
    seed: int
    number: int
    games: int
    vary: bool
    mix: tuple[str, ...]
    changes: Changes
    known: Collection[Cause]  # Found in earlier lanes, and not worth shrinking again.
    rank: int = 0  # How many of the lanes before it are Python's.
    native: SearchJob | None = None  # With this, it searches one variation on the C engine.
    awaited: tuple[Library, ...] = ()  # It ends as soon as one of these is built.
    counted: bool = False  # The user asked for a number of games, so Python plays any that C cannot.


@define
class LaneResult:
    """What a lane has done so far."""

    totals: SearchTotals = Factory(SearchTotals)
    warnings: set[str] = Factory(set)
    findings: dict[Cause, Finding] = Factory(dict)
    won: set[Variation] = Factory(set)
    fruitless: int = 0  # Games of the rules as they were given, in which nobody won.
    variations: set[Variation] = Factory(set)
    clashes: set[frozenset[str]] = Factory(set)
    hopeless: bool = False  # No game can be dealt, so there is nothing more to find.
    native: bool = False  # The C engine has searched.
    unfit: Variation | None = None  # The C engine cannot search this one, so Python must.


class Lane:
    """`tell` gets the result so far a few times a second, and may raise to stop the lane."""

    def __init__(
        self, task: LaneTask, seconds: float, reserve: float, tell: Callable[[LaneResult], None]
    ) -> None:
        self.result, self._task, self._loader = LaneResult(), task, VariationLoader(task.rules)
        self._whole = Budget(seconds=seconds, pulse=lambda: tell(self.result))
        self._search_budget = self._whole.part(seconds=seconds - reserve)  # A late finding is still shrunk.
        self._left = task.games
        self._variation = Variation()
        self._tries: dict[Cause, list[tuple[int, Variation]]] = {}
        self._plans: Examples[Plan] | None = None

    def run(self) -> None:
        task = self._task
        with contextlib.suppress(OutOfBudget), cut_off(self._whole.seconds + OVERTIME):
            if task.native:
                self._play_natively(task.native)
                self._left -= self.result.totals.games
                if self.result.unfit is None or not task.counted:
                    return
            if not (task.vary or task.mix):
                return self._play(Variation(), task.games, self._seed())
            games = min(_GAMES_A_VARIATION + task.rank // 2, _BATCH)
            if task.rank == 0:
                self._play(Variation(), games, self._seed())
                for number, variation in enumerate(self._extremes()):
                    self._play(variation, games, self._seed(number, 3))
            count = 2 * task.games // games + 2
            drawn = Examples(strategies.combinations(task.mix), count, self._seed()).examples
            mixes = drawn[1:] or drawn
            random.Random(self._seed()).shuffle(mixes)
            for number in range(task.games):
                if self._left <= 0 or self.result.hopeless:
                    break
                self._search_budget.spend()
                variation = self._vary(
                    self._loader.stackable(mixes[number % len(mixes)]), self._seed(number, 1)
                )
                self.result.clashes = self._loader.clashes
                self._play(variation, games, self._seed(number, 2))

    def _seed(self, *numbers: int) -> int:
        return chance.derive(self._task.seed, self._task.number, *numbers)

    def _extremes(self) -> Iterator[Variation]:
        """All the house rules together, then every setting at its least, then at its most."""
        together = self._loader.stackable(self._task.mix)
        self.result.clashes = self._loader.clashes
        if together != Variation():
            yield together
        ranges = strategies.free_settings(self._loader.load(together)) if self._task.vary else {}
        for end in (0, -1) if ranges else ():
            varied = evolve(together, settings=tuple((name, str(each[end])) for name, each in ranges.items()))
            try:
                self._loader.load(varied)
            except RulesError:
                continue
            yield varied

    def _vary(self, variation: Variation, seed: int) -> Variation:
        """Settings are drawn after the house rules, which may bring their own."""
        if self._task.vary:
            for settings in reversed(
                Examples(strategies.settings(self._loader.load(variation)), 4, seed).examples
            ):
                varied = evolve(
                    variation, settings=tuple((name, str(each)) for name, each in settings.items())
                )
                with contextlib.suppress(RulesError):
                    self._loader.load(varied)
                    return varied
        return variation

    def _play(self, variation: Variation, games: int, seed: int) -> None:
        result, self._variation = self.result, variation
        rules = self._loader.load(variation).with_options(cover=True)
        pickles = variation == Variation() or seed % 8 == 0
        checker = PropertyChecker(rules, seed, self._search_budget, self._found, pickles)
        targets = Targets(rules, self._task.changes)
        search = Search(rules, seed, self._search_budget, checker, result.totals, targets)
        enough = FRUITLESS if variation == Variation() else _FRUITLESS_VARIATION
        strategy, plans, played = strategies.plans(rules), list[Plan](), 0
        try:
            # A variation is played on for as long as it may turn out to be unwinnable.
            while self._left > 0 and (
                played < games or (not search.won and played <= search.fruitless + 1 <= enough)
            ):
                if not plans:
                    plans = self._draw(strategy, min(max(games, played), _BATCH), chance.derive(seed, played))
                plan, trying = plans.pop(), not search.won and search.fruitless >= _BEFORE_TRYING
                self._left, played = self._left - 1, played + 1
                if trying and played % 4:
                    plan = _trying(plan, played)
                elif result.totals.games % _DUELS == 2:
                    plan = _duel(plan, rules)
                fruitless = search.fruitless
                result.variations.add(variation)
                search.play(plan)
                result.fruitless += (search.fruitless - fruitless) * (variation == Variation())
                result.won |= {variation} if search.won else set()
                for _ in range(1 if trying else _EXCURSIONS * (1 + targets.unreached)):
                    search.explore()
                if any(each.is_built for each in self._task.awaited):
                    self._left = 0
                if played >= UNDEALT and not search.dealt:
                    result.hopeless = not (self._task.vary or self._task.mix)
                    break
        finally:
            result.totals.coverage.note_rules(rules)
            result.warnings |= checker.warnings
            result.won |= {variation} if search.won else set()
        if variation != Variation() and not search.won and search.fruitless >= enough:
            self._unwinnable(variation, search.fruitless)

    def _play_natively(self, job: SearchJob) -> None:
        task, result, self._variation = self._task, self.result, job.variation
        rules, as_given = (
            self._loader.load(job.variation).with_options(cover=True),
            job.variation == Variation(),
        )
        checker = PropertyChecker(rules, self._seed(), self._search_budget, self._found, as_given)
        search = NativeSearch(rules, job, self._seed(), self._search_budget, checker, result.totals)
        try:
            for counts in search.batches(task.games):
                result.variations.add(job.variation)
                result.native, result.fruitless = True, counts.fruitless * as_given
                result.won |= {job.variation} if search.won else set()
            result.hopeless = search.cannot_deal and not (task.vary or task.mix)
        except Unfit as problem:
            result.unfit = job.variation
            result.warnings.update(problem.args)
        finally:
            result.totals.coverage.note_rules(rules)
            result.warnings |= checker.warnings
            result.won |= {job.variation} if search.won else set()

    def _draw(self, strategy: SearchStrategy[Plan], count: int, seed: int) -> list[Plan]:
        """Hypothesis starts with the plainest examples, and follows each other one with some much like it."""
        self._plans = Examples(strategy, 2 * count + 2, seed)
        return list({plan.seed: plan for plan in self._plans.examples[:1:-1]}.values())

    def _found(self, witness: Witness) -> None:
        cause = witness.breach.cause
        earlier = self.result.findings.get(cause)
        if cause in self._task.known or (earlier and not self._worth_another_try(earlier, witness)):
            return
        # One hard case must not take all the time.
        budget = self._whole.part(seconds=max(self._whole.seconds / 2, 1))
        minimizer = Minimizer(self._loader, self._variation, witness, budget)
        try:
            minimizer.run(self._plans)
        finally:
            played = len(witness.script.steps)
            rules, variation, script = minimizer.rules, minimizer.variation, minimizer.script
            breach, culprits = minimizer.breach, frozenset[str]()
            with contextlib.suppress(OutOfBudget):
                breach, culprits = blamed(rules, self._loader.base(variation), script, breach)
            new = evolve(finding(rules, variation, breach, script, played), culprits=culprits)
            self.result.findings[cause] = min(
                earlier or new, new, key=lambda each: (len(each.house_rules), each.lines)
            )
            self._tries.setdefault(cause, []).append((witness.script.seed, self._variation))

    def _worth_another_try(self, earlier: Finding, witness: Witness) -> bool:
        """Another game may come to the same fault by a shorter way."""
        tries = self._tries[earlier.cause]
        return (
            earlier.lines > _SHORT
            and len(tries) < _TRIES
            and (witness.script.seed, self._variation) not in tries
        )

    def _unwinnable(self, variation: Variation, games: int) -> None:
        """Find the fewest changes with which nobody wins."""
        found = unwinnable(self._loader.load(variation), games)
        if found.cause in (*self._task.known, *self.result.findings) or not self.result.won:
            return

        def holds(other: Variation) -> bool:
            nonlocal variation
            try:
                rules = self._loader.load(other)
            except RulesError:
                return False
            search = Search(rules, 0, self._whole, PropertyChecker(rules, 0, self._whole, lambda _: None))
            for number, plan in enumerate(Examples(strategies.plans(rules), 10, 0).examples):
                search.play(_trying(plan, number))
                if search.won:
                    return False
            variation = other
            return True

        try:
            without_changes(lambda: variation, holds)
        finally:
            rules = self._loader.load(variation)
            self.result.findings[found.cause] = finding(rules, variation, unwinnable(rules, games), None, 0)


def _duel(plan: Plan, rules: Rules) -> Plan:
    """The fewest players, all saving their answers: the longest chains need those to be in few hands."""
    if all(card.answer is None for card in rules.ruleset.cards):
        return plan
    return evolve(plan, habits=(Habit("ambusher"),) * rules.player_counts[0])


def _trying(plan: Plan, number: int) -> Plan:
    """One player goes all out and the others keep out of the way, or else all take care together."""
    if number % 4 == 3:
        return evolve(plan, habits=(Habit(CAREFUL),) * len(plan.habits))
    first = evolve(plan.habits[0], style="keen" if number % 4 == 1 else "eager", shuns=None)
    return evolve(plan, habits=(first, *[Habit("meek")] * (len(plan.habits) - 1)))
