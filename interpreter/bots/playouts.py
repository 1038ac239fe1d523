"""Plays an imagined game on for a while, with a quick likeness of `greedy` in every seat."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from interpreter import chance
from interpreter.bots.judging import (
    Instinct,
    after,
    at_rest,
    decisive,
    finishing_moves,
    lead,
    question,
)
from interpreter.bots.planner import Plan, Planner, best_plan
from interpreter.game import Game, Move
from interpreter.game.questions import asked_moves

_LONGEST = 600  # Moves in one playout.
_CHECKED = 2  # Of the moves that have done best so far, how many are tried again.
_MOST_NEW = 20


class Playouts:
    def __init__(self, scored: bool, seed: int) -> None:
        self.instinct, self._scored, self._rng = Instinct(), scored, seed

    def until_turn(self, game: Game, turn: float, seed: int) -> Game:
        for _ in range(_LONGEST):
            if game.over or game.turn >= turn:
                break
            game = self.step(game, game.to_act[0], seed)
        return game

    def following(self, game: Game, player: str, moves: Sequence[Move], open: bool, seed: int) -> Game:
        """Make each of a player's moves that is still legal when its time comes."""
        turn, pending = game.turn, list(reversed(moves))
        for _ in range(_LONGEST):
            if not pending or game.over or game.turn != turn:
                break
            if player in game.to_act and (not open or at_rest(game, turn)):
                move = pending.pop()
                game = after(game, player, move) if move in game.legal_moves(player) else game
            else:
                game = self.step(game, game.to_act[0], seed)
        return game

    def others_pick(self, game: Game, player: str, seed: int) -> Game:
        """Let all but one player finish a sealed question, just as `greedy` would."""
        for _ in range(_LONGEST):
            if player not in game.to_act or len(game.to_act) == 1:
                break
            other = next(each for each in game.to_act if each != player)
            luck = chance.derive(seed, game.players.index(other))
            game = _made(game, other, best_plan(partial(game.imagine, other), other, luck, self.instinct))
        return game

    def step(self, game: Game, player: str, seed: int) -> Game:
        """The game after a move or a few. Luck goes by the turn, so that playouts with one seed share it."""
        asked = question(game, player)
        moves = asked_moves(game, player, asked)
        if len(moves) == 1:
            return after(game, player, moves[0])
        if not self._scored:
            self._rng, index = chance.below(self._rng, len(moves))
            return after(game, player, moves[index])
        if asked["kind"] == "answers":
            return after(game, player, self.instinct.answered(game, player, moves)[0])
        if asked["kind"] == "sealed":
            return self._sealed(game, player, chance.derive(seed, game.turn, game.players.index(player)))
        ending = finishing_moves(moves, asked)
        if ending and game.depth <= 1:
            return self._open(game, player, moves, ending)
        return after(game, player, self.instinct.pick(game, player, ending or moves, afresh=game.depth <= 1))

    def _sealed(self, game: Game, player: str, seed: int) -> Game:
        # The player must not see the others' picks, so they plan in a game of their own imagining.
        planner = Planner([game.imagine(player, seed)], player, seed, self.instinct)
        return _made(game, player, planner.plan(planner.lines()[0], stop=True))

    def _open(self, game: Game, player: str, moves: Sequence[Move], ending: Sequence[Move]) -> Game:
        gains, now = self.instinct.gains, lead(game, player)
        moves = [move for move in moves if move not in ending]
        known = sorted([m for m in moves if (player, m) in gains], key=lambda move: -gains[player, move])
        best, most = None, 0.0
        for move in [m for m in moves if (player, m) not in gains][:_MOST_NEW] + known[:_CHECKED]:
            moved = after(game, player, move)
            gain = lead(self.instinct.settled(moved, game.turn), player) - now
            if not decisive(gain):
                gains[player, move] = (gain + gains.get((player, move), gain)) / 2
            if gain > most:
                best, most = moved, gain
        return best or after(game, player, self.instinct.pick(game, player, ending, afresh=True))


def _made(game: Game, player: str, plan: Plan) -> Game:
    """The game after as much of a plan as is legal."""
    for _, move in plan:
        if move not in game.legal_moves(player):
            break
        game = after(game, player, move)
    return game
