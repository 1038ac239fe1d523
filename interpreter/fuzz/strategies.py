"""Hypothesis strategies for any ruleset. Each shrinks towards few seats, seed 0 and the rules as written.

They draw nothing but booleans. Hypothesis mixes into its numbers constants from whatever modules
are loaded, which would make a seeded run depend on the program that it is part of.
"""

from __future__ import annotations

import contextlib
import random
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import islice
from typing import Generic, TypeVar

import hypothesis
from hypothesis import Phase
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from interpreter.fuzz.habits import STYLES, Habit, Plan, optional_verbs
from interpreter.game import Game, Rules
from interpreter.scenarios.budget import OutOfBudget
from rulelang.ir import model as m
from rulelang.source import fold

T = TypeVar("T")
_SEED_BITS = 16
_PROGRESS_BITS = 6


def _bits(count: int) -> st.SearchStrategy[int]:
    drawn = st.tuples(*[st.booleans()] * count)
    return drawn.map(lambda bits: sum(bit << place for place, bit in enumerate(reversed(bits))))


def among(options: Sequence[T]) -> st.SearchStrategy[T]:
    """One of the options, shrinking towards the first."""
    count = (len(options) - 1).bit_length()
    return _bits(count).map(lambda number: options[number * len(options) >> count])


def habits(rules: Rules) -> st.SearchStrategy[Habit]:
    """A way of playing."""
    verbs = optional_verbs(rules)
    shunning, favouring = [(verb, None) for verb in verbs], [(None, verb) for verb in verbs]
    attitudes: list[tuple[str | None, str | None]] = [(None, None)] * (2 * len(verbs) or 1)
    drawn = st.tuples(among(list(STYLES)), among([*attitudes, *shunning, *favouring]))
    return drawn.map(lambda pair: Habit(pair[0], *pair[1]))


def plans(rules: Rules, players: int | None = None) -> st.SearchStrategy[Plan]:
    """The seats, the seed and the habits of a game. Half of the tables share one habit."""
    seeds, habit, shared = _bits(_SEED_BITS), habits(rules), st.booleans()
    counts = list(rules.player_counts)
    if players is not None:
        counts = [len(rules.roster(players).names.players)]
    sizes = among([counts[0], *counts])

    @st.composite
    def plan(draw: st.DrawFn) -> Plan:
        seed, seats, first = draw(seeds), draw(sizes), draw(habit)
        others = [draw(habit) for _ in range(seats - 1)] if draw(shared) else [first] * (seats - 1)
        return Plan(seed, (first, *others))

    return plan()


def games(rules: Rules, players: int | None = None) -> st.SearchStrategy[Game]:
    """A game that has been played to its end."""

    def finish(plan: Plan) -> Game:
        game = plan.deal(rules)
        for _ in plan.play(game):
            pass
        return game

    return plans(rules, players).map(finish)


def positions(rules: Rules, players: int | None = None) -> st.SearchStrategy[Game]:
    """A game in progress, anywhere from its first question to its last. It shrinks towards the first."""

    def reach(drawn: tuple[Plan, int]) -> Game:
        plan, progress = drawn
        game = plan.deal(rules)
        moves = list(plan.play(game.copy()))
        for step in islice(moves, len(moves) * progress >> _PROGRESS_BITS):
            game.apply(*step)
        return game

    return st.tuples(plans(rules, players), _bits(_PROGRESS_BITS)).map(reach)


def values_of(rules: Rules, setting: m.Variable) -> Sequence[object]:
    """What a setting may be: its declared range, yes and no, or the rows of its table."""
    if setting.bounds:
        least, most = setting.bounds
        step = (most - least) // 1000 + 1
        return [*range(least, most, step), most]
    if setting.type == m.TRUTH:
        return ["no", "yes"]
    return (
        rules.ruleset.tables[setting.type.of].rows
        if setting.type.kind == "row" and not setting.type.many
        else ()
    )


def _often_an_end(values: Sequence[object], drawn: tuple[int | None, object]) -> object:
    return drawn[1] if drawn[0] is None else values[drawn[0]]


def free_settings(rules: Rules) -> dict[str, Sequence[object]]:
    """The values of each setting that can be varied and was not given to `load`."""
    fixed: Collection[str] = {name.key for name in rules.loaded.overrides}
    return {
        each.name: values
        for each in rules.ruleset.settings
        if fold(each.name) not in fixed and (values := values_of(rules, each))
    }


def settings(rules: Rules) -> st.SearchStrategy[dict[str, object]]:
    """Other values for some of the settings, to pass to `rules.with_settings`. Any given to `load` stay."""
    ranges = {
        name: st.tuples(among([0, 0, 0, None, None, -1, -1, -1]), among(values)).map(
            partial(_often_an_end, values)
        )
        for name, values in free_settings(rules).items()
    }

    @st.composite
    def changes(draw: st.DrawFn) -> dict[str, object]:
        return {name: draw(ranges[name]) for name in draw(combinations(list(ranges)))}

    return changes()


def combinations(names: Sequence[str]) -> st.SearchStrategy[tuple[str, ...]]:
    """Some of the names, in their order: about a half of them, or a quarter of many."""
    sparse, coin = among([False, False, False, len(names) > 4]), st.booleans()

    @st.composite
    def combination(draw: st.DrawFn) -> tuple[str, ...]:
        coins = 1 + draw(sparse)
        return tuple(name for name in names if all(draw(coin) for _ in range(coins)))

    return combination()


class Examples(Generic[T]):
    """Up to `count` examples; the same seed gives the same. Hypothesis starts with the simplest."""

    def __init__(self, strategy: st.SearchStrategy[T], count: int, seed: int) -> None:
        self._strategy, self._count, self._seed = strategy, count, seed
        self.examples: list[T] = []
        self._find(lambda example: bool(self.examples.append(example)))  # type: ignore[func-returns-value]

    def _find(self, wanted: Callable[[T], bool]) -> None:
        settings = hypothesis.settings(
            max_examples=self._count,
            database=None,
            deadline=None,
            derandomize=False,
            phases=[Phase.generate, Phase.shrink],
            verbosity=hypothesis.Verbosity.quiet,
        )
        with contextlib.suppress(NoSuchExample):
            hypothesis.find(self._strategy, wanted, settings=settings, random=random.Random(self._seed))

    def shrink(self, example: T, holds: Callable[[T], bool]) -> T:
        """The simplest example like this one of which something `holds`, as far as the budget goes.

        Hypothesis shrinks only what it has just drawn, so it draws the examples again as far as this one.
        """
        verdicts: dict[str, bool] = {}
        best = example

        def wanted(other: T) -> bool:
            nonlocal best
            if not verdicts and other != example:
                return False
            if repr(other) not in verdicts:
                verdicts[repr(other)] = not verdicts or holds(other)
                best = other if verdicts[repr(other)] else best
            return verdicts[repr(other)]

        with contextlib.suppress(OutOfBudget):
            self._find(wanted)
        return best
