"""A Hypothesis state machine that plays any ruleset, for users to add their own invariants to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from hypothesis import HealthCheck, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from interpreter.fuzz import strategies
from interpreter.fuzz.habits import Players
from interpreter.game import Game, Rules
from interpreter.scenarios.breaches import PlayerMove
from interpreter.scenarios.properties import PROPERTIES
from interpreter.scenarios.writing import move_line, scenario_text


class GameMachine(RuleBasedStateMachine):
    """Subclass it with `game_rules = load(…)`, and add `@invariant()` methods that look at `self.game`.

    A step is one move that Hypothesis picks, or a stretch of moves that the players' habits pick. So a
    run goes deep into a game with few draws, which Hypothesis can shrink. Invariants are tested after
    each step, and `moved` is called after each move.
    """

    game_rules: ClassVar[Rules]
    players: ClassVar[int | None] = None  # By default, any number that the rules allow.
    checks: ClassVar[Iterable[str]] = ("cards", "moves", "secrets")  # As in a scenario's `check`.

    game: Game
    moves: list[PlayerMove]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.TestCase.settings = settings(
            max_examples=30,
            stateful_step_count=25,
            deadline=None,
            suppress_health_check=[HealthCheck.too_slow],
        )

    @initialize(data=st.data())
    def deal(self, data: st.DataObject) -> None:
        self.plan = data.draw(strategies.plans(self.game_rules, self.players))
        self.moves = []
        self.game = self.plan.deal(self.game_rules)
        self._players = Players(self.game, self.plan.habits, self.plan.seed)

    @rule(number=st.integers(0, 255))
    def make_a_move(self, number: int) -> None:
        game = self.game
        if steps := [(player, move) for player in game.players for move in game.legal_moves(player)]:
            self._make(steps[number % len(steps)])

    @rule(count=st.integers(1, 60))
    def play_on(self, count: int) -> None:
        for _ in range(count):
            if step := self._players.choose(self.game):
                self._make(step)

    def _make(self, step: PlayerMove) -> None:
        before = self.game.copy()
        self.moves.append(step)
        self.game.apply(*step)
        self.moved(before, *step)

    def moved(self, before: Game, player: str, move: str) -> None:
        """Override this to test each move: `before` is the game as it was, and `self.game` as it is."""

    @invariant()
    def general_properties_hold(self) -> None:
        for name in self.checks:
            for breach in PROPERTIES[name](self.game, len(self.moves)):
                if breach.serious:
                    raise AssertionError(breach.sentence)

    def scenario(self, title: str = "found by a state machine") -> str:
        """The game so far, to paste into a rules file."""
        lines = [move_line(*step) for step in self.moves]
        return scenario_text(title, self.game.players, self.plan.seed, lines)

    def teardown(self) -> None:
        if hasattr(self, "game"):
            note(self.scenario())
