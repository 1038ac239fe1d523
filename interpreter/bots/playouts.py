"""Plays an imagined game on for a while, with a quick likeness of `greedy` in every seat.

`playout` and `others_pick` depend on their arguments alone, so either engine can run them for `search`.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from interpreter import chance
from interpreter.bots.evaluation import Evaluation, decisive, hinted_score
from interpreter.bots.forecast import Forecast, Gains
from interpreter.bots.planner import PlannedMove, Planner, best_plan
from interpreter.bots.positions import after, asked, at_rest, choices, find, identity
from interpreter.game import Game, Move

NO_HORIZON = 2**62
_LONGEST = 600  # Steps in one playout.
_CHECKED = 2  # Of the moves that have done best so far, how many are tried again.
_MOST_NEW = 20


def playout(
    game: Game, player: str, moves: Sequence[Move], open: bool, horizon: int, seed: int, gains: Gains
) -> tuple[int, int]:
    """The player's lead and margin after making the moves, and playing on until turn `horizon`.

    Each move is made if it is legal when its time comes: with `open`, when the game is next at rest.
    `gains` is read and added to. The playouts of a decision share it, which halves their work, and nothing
    else looks inside it.
    """
    policy, turn, pending = _Policy(game, seed, gains), game.turn, list(reversed(moves))
    for _ in range(_LONGEST):
        if game.over or game.turn >= horizon:
            break
        if pending and game.turn == turn and player in game.to_act and (not open or at_rest(game, turn)):
            move = find(game.legal_moves(player), pending.pop())
            game = after(game, player, move) if move else game
        else:
            game = policy.step(game, game.to_act[0])
    evaluation = policy.forecast.evaluation
    return evaluation.lead(game, player), evaluation.margin(game, player)


def others_pick(game: Game, player: str, seed: int) -> Game:
    """Let all but one player finish a sealed question, just as `greedy` would."""
    forecast = Forecast(Evaluation(game, hinted_score(game)))
    for _ in range(_LONGEST):
        if player not in game.to_act or len(game.to_act) == 1:
            break
        other = next(each for each in game.to_act if each != player)
        luck, imagine = chance.derive(seed, game.players.index(other)), partial(game.imagine, other)
        game = _made(game, other, best_plan(imagine(luck), imagine, other, luck, forecast))
    return game


class _Policy:
    def __init__(self, game: Game, seed: int, gains: Gains) -> None:
        self.forecast = Forecast(Evaluation(game, hinted_score(game)), gains)
        self._seed, self._rng = seed, chance.derive(seed)

    def step(self, game: Game, player: str) -> Game:
        """The game after a move or a few."""
        question, forecast = asked(game), self.forecast
        moves = choices(game, player)
        if len(moves) == 1:
            return after(game, player, moves[0])
        if forecast.evaluation.score is None:
            self._rng, index = chance.below(self._rng, len(moves))
            return after(game, player, moves[index])
        if question.kind == "answers":
            return after(game, player, forecast.answered(game, player, moves)[0])
        if question.kind == "sealed":
            return self._sealed(game, player)
        finishers = question.finishers(moves)
        if finishers and game.depth <= 1:
            others = [move for move in moves if move.verb not in question.finishing]
            return self._open(game, player, others, finishers)
        return after(game, player, forecast.pick(game, player, finishers or moves, afresh=game.depth <= 1))

    def _sealed(self, game: Game, player: str) -> Game:
        # Luck goes by the turn, so that playouts with one seed share it.
        seed = chance.derive(self._seed, game.turn, game.players.index(player))
        # The player must not see the others' picks, so they plan in a game of their own imagining.
        planner = Planner([game.imagine(player, seed)], player, seed, self.forecast)
        return _made(game, player, planner.plan(planner.candidates()[0], finish=True))

    def _open(self, game: Game, player: str, moves: Sequence[Move], finishers: Sequence[Move]) -> Game:
        forecast = self.forecast
        gains, now = forecast.gains, forecast.lead(game, player)
        keyed = [((player, identity(move)), move) for move in moves]
        new = [pair for pair in keyed if pair[0] not in gains]
        known = sorted([pair for pair in keyed if pair[0] in gains], key=lambda pair: -gains[pair[0]])
        best, most = None, 0
        for key, move in new[:_MOST_NEW] + known[:_CHECKED]:
            moved = after(game, player, move)
            gain = forecast.lead(forecast.settled(moved, game.turn), player) - now
            if not decisive(gain):
                gains[key] = (gain + gains.get(key, gain)) // 2
            if gain > most:
                best, most = moved, gain
        if best:
            return best
        finished = after(game, player, forecast.pick(game, player, finishers, afresh=True))
        if moves and finished.over and forecast.lead(finished, player) < now:
            going_on = after(game, player, forecast.pick(game, player, moves, afresh=True))
            return max(finished, going_on, key=lambda each: forecast.lead(each, player))
        return finished


def _made(game: Game, player: str, plan: Sequence[PlannedMove]) -> Game:
    """The game after as much of a plan as is legal."""
    for planned in plan:
        if (move := find(game.legal_moves(player), planned.move)) is None:
            break
        game = after(game, player, move)
    return game
