"""Shrinks a list of moves while a predicate still holds of the game.

Taking a move out changes what is asked next, so a shortened list is seldom legal as it stands. It is
followed turn by turn: a move that no longer fits is skipped, and a question that the list has no
answer to gets the move that does least.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence

from interpreter.errors import RuleFailure
from interpreter.game import Game, parse_move
from interpreter.scenarios import mentions
from interpreter.scenarios.breaches import PlayerMove
from interpreter.scenarios.budget import Budget, OutOfBudget

Turns = list[list[PlayerMove]]
_MOST_INTERJECTIONS = 8
_LONGEST_FINISH = 100


class Follower:
    """Plays what it can of a list of moves, on a copy of a game."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self.game, self.made = game.copy(), list[PlayerMove]()
        self._budget, self._finishing = budget, mentions.finishing_verbs(game.rules.ruleset)

    def follow(self, turns: Turns, then: PlayerMove | None = None) -> None:
        """The last turn is left open, and ready for the move `then` if it can be."""
        for number, moves in enumerate(turns):
            turn = self.game.turn
            for step in moves:
                if self.game.turn == turn and self._make_way(step):
                    self._apply(step)
            if number < len(turns) - 1:
                for _ in range(_LONGEST_FINISH):
                    if self.game.turn != turn or not (idle := self._idle(self.game)):
                        break
                    self._apply(idle)
        if then:
            self._make_way(then)

    def follow_loosely(self, moves: Sequence[PlayerMove], then: PlayerMove | None = None) -> None:
        """The same for moves that end their own turns."""
        for step in moves:
            self.follow([[step]])
        self.follow([], then)

    def _apply(self, step: PlayerMove) -> None:
        self._budget.spend()
        self.game.apply(*step)
        self.made.append(step)

    def _idle(self, game: Game) -> PlayerMove | None:
        moves = game.legal_moves(game.to_act[0]) if game.to_act else ()
        if not moves:
            return None
        return game.to_act[0], next((move for move in moves if move.verb in self._finishing), moves[0])

    def _make_way(self, step: PlayerMove) -> bool:
        """Whether a move is legal now, or after some idle answers, which are then made."""
        player, move = step
        game, idled = self.game, list[PlayerMove]()
        while move not in game.legal_moves(player):
            asked = player in game.to_act and parse_move(move).verb in (game.question(player) or {}).get(
                "verbs", ()
            )
            idle = None if asked or len(idled) == _MOST_INTERJECTIONS else self._idle(game)
            if idle is None:
                return False
            self._budget.spend()
            game = game.copy()
            game.apply(*idle)
            idled.append(idle)
            if game.turn != self.game.turn:
                return False
        self.game = game
        self.made += idled
        return True


def by_turn(start: Game, moves: Sequence[PlayerMove]) -> tuple[Turns, list[Game]]:
    """The moves of each turn, the open one included, and the position in which each begins."""
    game, turns, starts = start.copy(), [list[PlayerMove]()], [start.copy()]
    for step in moves:
        turns[-1].append(
            (step[0], game.resolve(*step) if step[1] not in game.legal_moves(step[0]) else step[1])
        )
        game.apply(*step)
        if game.turn != starts[-1].turn:
            turns.append([])
            starts.append(game.copy())
    return turns, starts


def _sizes(most: int) -> Iterator[int]:
    size = 1 << max(most, 1).bit_length() - 1
    while size:
        yield size
        size //= 2


class Reducer:
    """`moves` is the shortest list so far, also when the budget has run out."""

    def __init__(
        self,
        start: Game,
        moves: Sequence[PlayerMove],
        holds: Callable[[Game, list[PlayerMove]], bool],
        budget: Budget,
        then: PlayerMove | None = None,
    ) -> None:
        self._start, self._holds, self._budget, self._then = start, holds, budget, then
        self._keep(moves)

    def _keep(self, moves: Sequence[PlayerMove]) -> None:
        self._turns, self._starts = by_turn(self._start, moves)
        self.moves = [step for turn in self._turns for step in turn]

    def _try(self, first: int, rest: Turns) -> bool:
        """Put `rest` in place of the turns from `first` on, if that is shorter and still holds."""
        follower = Follower(self._starts[first], self._budget)
        try:
            follower.follow(rest, self._then)
        except RuleFailure:
            return False
        moves = [*(step for turn in self._turns[:first] for step in turn), *follower.made]
        self._budget.spend()
        if len(moves) >= len(self.moves) or not self._holds(follower.game, moves):
            return False
        self._budget.moves -= len(moves)
        self._keep(moves)
        return True

    def run(self) -> None:
        before = None
        while before != len(self.moves):
            before = len(self.moves)
            self._drop_turns()
            self._idle_turns()
            self._drop_moves()

    def _drop_turns(self) -> None:
        """The last turns go, or whole rounds, which leaves each later turn with its player."""
        for size in _sizes(len(self._turns) - 1):
            while (at := len(self._turns) - 1 - size) >= 0 and self._try(at, [[]]):
                pass
        seats = len(self._start.players)
        for rounds in _sizes((len(self._turns) - 1) // seats):
            at = len(self._turns) - 1
            while (at := min(at, len(self._turns) - 1) - rounds * seats) >= 0:
                self._try(at, self._turns[at + rounds * seats :])

    def _idle_turns(self) -> None:
        for size in _sizes(len(self._turns) // 2):
            at = len(self._turns)
            while (at := min(at, len(self._turns)) - size) >= 0:
                if any(len(turn) > 1 for turn in self._turns[at : at + size]):
                    self._try(at, [[] for _ in range(size)] + self._turns[at + size :])

    def _drop_moves(self) -> None:
        for number in reversed(range(len(self._turns))):
            for size in _sizes(len(self._turns[number]) if number < len(self._turns) else 0):
                at = len(self._turns[number]) if number < len(self._turns) else 0
                while number < len(self._turns) and (at := min(at, len(self._turns[number])) - size) >= 0:
                    turn = self._turns[number]
                    self._try(number, [turn[:at] + turn[at + size :], *self._turns[number + 1 :]])


def reduce_moves(
    start: Game,
    moves: Sequence[PlayerMove],
    holds: Callable[[Game, list[PlayerMove]], bool],
    effort: int = 50_000,
) -> list[PlayerMove]:
    """A shorter list of `(player, move)` from `start`, of which `holds(game after it, list)` is still true.

    It stops after trying about `effort` moves. The result is legal from `start`, which is not changed.
    """
    reducer = Reducer(start, moves, holds, Budget(effort))
    with contextlib.suppress(OutOfBudget):
        reducer.run()
    return reducer.moves
