"""The fuzzer's search: plays games by habit, and goes on from the positions that reached something new.

It judges nothing. An `Observer` tests the games, each of which is a seed and a list of moves.
"""

from __future__ import annotations

import random
from collections import deque
from functools import partial
from typing import Protocol

from attrs import Factory, define

from interpreter.errors import IllegalMove
from interpreter.fuzz import archive
from interpreter.fuzz.archive import Archive, Moment, Trail
from interpreter.fuzz.habits import LONGEST_GAME, STYLES, Habit, Plan, Players, optional_verbs
from interpreter.fuzz.steering import Targets, nearness
from interpreter.game import Game, Rules
from interpreter.scenarios.breaches import PlayerMove
from interpreter.scenarios.budget import Budget
from interpreter.scenarios.coverage import Coverage

UNDEALT = 20  # If so many deals all fail, a search gives up.
_ALL_MOVES = 1 / 40  # The chance that the moves which were not chosen are tried too.
_MOST_TRIED = 30
_MOST_FAILURES = 4  # In one game. After a move fails, the player makes another.
_LONG_TURN, _DEEP_STACK = 300, 40
_EXCURSION = 30  # Moves from a kept position.


@define
class SearchTotals:
    games: int = 0
    moves: int = 0
    unfinished: int = 0
    coverage: Coverage = Factory(Coverage)

    def add(self, other: SearchTotals) -> None:
        self.games += other.games
        self.moves += other.moves
        self.unfinished += other.unfinished
        self.coverage.add(other.coverage)


class Playout:
    """One game as it is played, from its deal or from a position in the archive."""

    def __init__(self, game: Game, plan: Plan, trail: Trail, from_deal: bool) -> None:
        self.game, self.plan, self.trail, self.from_deal = game, plan, trail, from_deal
        self.turns: deque[Moment] = deque(maxlen=len(game.players) + 1)  # How the last few began.
        self.failures = 0
        self.abandoned = False


class Observer(Protocol):
    def not_dealt(self, plan: Plan, error: Exception) -> None: ...

    def dealt(self, playout: Playout) -> None: ...

    def moved(self, playout: Playout, new: bool) -> None:
        """`new` says that the position was kept."""

    def failed(self, playout: Playout, error: Exception, move: PlayerMove | None) -> None:
        """A move raised an error or, with None, the listing of moves did."""

    def check(self, playout: Playout, name: str, whole: bool = True) -> bool:
        """Test a property that the search has reason to doubt. Says whether it is broken."""

    def ended(self, playout: Playout) -> None:
        """A game was played from its deal to its end, or to the limit, and nothing failed."""


class Search:
    """With the option `cover`, newly reached rules guide it, and so do the `targets` not yet reached."""

    def __init__(
        self,
        rules: Rules,
        seed: int,
        budget: Budget,
        observer: Observer,
        totals: SearchTotals | None = None,
        targets: Targets | None = None,
    ) -> None:
        self.rules, self._budget, self._observer = rules, budget, observer
        self._totals, self._targets = totals or SearchTotals(), targets or Targets(rules)
        self.won = False
        self.fruitless = 0  # Games in which nothing broke down and nobody won.
        self.dealt = 0  # Games that got as far as their first question.
        self._rng, self._archive = random.Random(seed), Archive(rules)
        self._reached, self._sites = rules.reached, 0
        self._listed: set[str] = set()
        self._verbs = optional_verbs(rules)

    def play(self, plan: Plan) -> None:
        self._totals.games += 1
        self._budget.spend()
        try:
            game = plan.deal(self.rules)
        except Exception as error:
            return self._observer.not_dealt(plan, error)
        self.dealt += 1
        playout = Playout(game, plan, None, from_deal=True)
        self._observer.dealt(playout)
        self._go_on(playout, Players(game, plan.habits, plan.seed), LONGEST_GAME)
        self._totals.coverage.note_end(game)
        if not (playout.failures or playout.abandoned):
            self.fruitless += not game.winners
            self._totals.unfinished += not game.over
            self._observer.ended(playout)

    def explore(self) -> None:
        """Go on for a while from a kept position, with other habits."""
        rng, kept, aim, margins = self._rng, self._archive.pick(self._rng), None, self._targets.margins
        if margins and rng.random() < 0.5:
            number = rng.choice(list(margins))
            aim = partial(nearness, margin=margins[number])
            if nearest := self._archive.holder("margin", number):
                kept, nearest.visits = nearest, nearest.visits + 1
        if kept is None:
            return
        verbs = [None] * len(self._verbs) + [None, *self._verbs]
        habits = [Habit(rng.choice(list(STYLES)), rng.choice(verbs), rng.choice(verbs)) for _ in range(2)]
        seats = [rng.choice(habits) for _ in kept.plan.habits] if rng.random() < 0.75 else kept.plan.habits
        game, trail = rng.choice([kept.moments[-1], rng.choice(kept.moments)])
        playout, wait = Playout(game.copy(), kept.plan, trail, False), rng.choice((0, 0, 1, 3)) * len(seats)
        players = Players(playout.game, seats, rng.getrandbits(32), wait, aim, self._targets.cards)
        self._go_on(playout, players, _EXCURSION + 4 * wait)

    def resume(self, playout: Playout) -> None:
        """Go on for a while from a position that another search has reached."""
        players = Players(playout.game, playout.plan.habits, self._rng.getrandbits(32))
        self._go_on(playout, players, _EXCURSION)

    def _go_on(self, playout: Playout, players: Players, most: int) -> None:
        game, failed, coverage = playout.game, list[PlayerMove](), self._totals.coverage
        turn, length = game.turn, 0
        while players.moves < most and not game.over and not playout.abandoned:
            self._budget.spend()
            try:
                step = players.choose(game, failed)
            except Exception as error:
                self._observer.failed(playout, error, None)
                step = None
            if step is None:
                if not failed:
                    self._observer.check(playout, "moves")
                playout.abandoned = True
                break
            self._try_others(playout, step)
            before, depth = coverage.before_move(game), game.depth
            if not self._apply(playout, game, step):
                failed.append(step)
                playout.failures += 1
                playout.abandoned = playout.failures >= _MOST_FAILURES
                continue
            failed, playout.trail = [], (playout.trail, step)
            self._totals.moves += 1
            coverage.note_move(before, step[1], game)
            turn, length = game.turn, length + 1 if game.turn == turn else 0
            if not length and not game.over:
                playout.turns.append((game.copy(), playout.trail))
            if length == _LONG_TURN or depth < _DEEP_STACK <= game.depth:
                playout.abandoned = self._observer.check(playout, "turns")
            self._observer.moved(playout, self._measure(playout, deeper=game.depth > depth))
        self.won |= bool(game.winners)
        coverage.note_zones(game)
        self._observer.check(playout, "cards")

    def _apply(self, playout: Playout, game: Game, step: PlayerMove) -> bool:
        try:
            game.apply(*step)
        except IllegalMove:
            self._observer.check(playout, "moves")
            return False
        except Exception as error:
            self._observer.failed(playout, error, step)
            return False
        return True

    def _try_others(self, playout: Playout, chosen: PlayerMove) -> None:
        """A move that was never listed before is tried at once. Now and then, so are all the others."""
        player, game = chosen[0], playout.game
        moves = game.legal_moves(player)
        if self._rng.random() < _ALL_MOVES:
            others = self._rng.sample(moves, min(len(moves), _MOST_TRIED))
        elif self._listed.issuperset(moves):
            return
        else:
            others = [move for move in moves if move not in self._listed][:_MOST_TRIED]
        for move in others:
            self._listed.add(move)
            self._budget.spend()
            after = game.copy()
            if not self._apply(playout, after, (player, move)):
                break
            self.won |= bool(after.winners)
            self._totals.coverage.note_move(None, move, after)
            shape = move.verb, *move.names[:1]
            self._offer(playout, after, (playout.trail, (player, move)), [("move", shape, 1)])

    def _offer(self, playout: Playout, game: Game, trail: Trail, features: list[archive.Measure]) -> bool:
        if len(self._reached) != self._sites:
            self._sites = len(self._reached)
            self._targets.drop_reached()
            features.append(("rule", self._sites, 1))
        return bool(features) and self._archive.offer(features, game, trail, playout.plan, playout.turns)

    def _measure(self, playout: Playout, deeper: bool) -> bool:
        """Take some measures of the position, and keep it if one is a record. Taking all would be slow."""
        game, luck = playout.game, self._rng.random()
        features: list[archive.Measure] = [("depth", "stack", game.depth)] if deeper else []
        if luck < 0.1:
            features += self._archive.of_zones(game)
        if luck > (0.75 if deeper else 0.97):
            features += archive.of_view(game)
        if deeper or luck < 0.3:
            features += [("margin", at, nearness(game, each)) for at, each in self._targets.margins.items()]
        return self._offer(playout, game, playout.trail, features)
