"""Finds a trade that both sides gain by.

An offer is a move that is open at any time, followed by questions to its player and then one to somebody
else. The offerer's questions are taken in order. Each gets the pick with the greatest joint gain, while the
later ones get their first pick, so the work is the sum of the choices and not their product.
"""

from __future__ import annotations

from typing import NamedTuple

from interpreter.bots.forecast import MOST_REPLIES, Forecast
from interpreter.bots.planner import PlannedMove
from interpreter.bots.positions import after, asked, at_rest, checksum, choices
from interpreter.game import Game, Move

_MOST_OPENINGS = 8
_MOST_QUESTIONS = 8


class _Offer(NamedTuple):
    gain: int  # In the offerer's lead.
    plan: list[PlannedMove]


def best_offer(game: Game, player: str, forecast: Forecast) -> list[PlannedMove]:
    """The moves of an offer that the other player should accept, or none. The game is at rest."""
    verbs = asked(game).verbs or ()
    openings = [move for move in game.legal_moves(player) if move.verb not in verbs][:_MOST_OPENINGS]
    best = _Offer(0, [])
    for opening in openings:
        offer = _Bargain(game, player, forecast).offer(opening)
        if offer and offer.gain > best.gain:
            best = offer
    return best.plan


class _Bargain:
    def __init__(self, start: Game, player: str, forecast: Forecast) -> None:
        self._start, self._player, self._forecast = start, player, forecast
        self._before = {each: forecast.evaluation.standing(start, each) for each in start.players}

    def offer(self, opening: Move) -> _Offer | None:
        start, player, lead = self._start, self._player, self._forecast.lead
        plan, game = [PlannedMove(opening, checksum(start, player))], after(start, player, opening)
        while self._drafting(game) and len(plan) <= _MOST_QUESTIONS:
            if (move := self._best_pick(game)) is None:
                return None
            plan.append(PlannedMove(move, checksum(game, player)))
            game = after(game, player, move)
        if not self._proposed(game):
            return None
        partner = game.to_act[0]
        ends = [self._replied(game, move) for move in self._picks(game)]
        end = max(ends, key=lambda each: lead(each, partner))
        if min(self._gain(end, player), self._gain(end, partner)) <= 0:
            return None
        return _Offer(lead(end, player) - lead(start, player), plan)

    def _drafting(self, game: Game) -> bool:
        return not at_rest(game, self._start.turn) and game.to_act == (self._player,)

    def _proposed(self, game: Game) -> bool:
        waits = not at_rest(game, self._start.turn) and self._player not in game.to_act
        return waits and asked(game).kind == "move"

    def _picks(self, game: Game) -> list[Move]:
        """An offer is kept as small as the rules allow, by finishing each question that can be finished."""
        question = asked(game)
        moves = choices(game, game.to_act[0])
        return (question.finishers(moves) or list(moves))[:MOST_REPLIES]

    def _best_pick(self, game: Game) -> Move | None:
        moves = self._picks(game)
        if len(moves) == 1:
            return moves[0]
        best, most = None, 0
        for move in moves:
            joint = self._joint_gain(after(game, self._player, move))
            if joint is not None and (best is None or joint > most):
                best, most = move, joint
        return best

    def _joint_gain(self, game: Game) -> int | None:
        """Of the first reply that changes a score, once the offer is complete. None if it is withdrawn."""
        for _ in range(_MOST_QUESTIONS):
            if not self._drafting(game):
                break
            for move in self._picks(game):
                if not at_rest(following := after(game, self._player, move), self._start.turn):
                    break
            game = following
        if not self._proposed(game):
            return None
        for move in self._picks(game):
            end = self._replied(game, move)
            own, theirs = self._gain(end, self._player), self._gain(end, game.to_act[0])
            if own or theirs:
                return own + theirs
        return 0

    def _replied(self, game: Game, move: Move) -> Game:
        return self._forecast.settled(after(game, game.to_act[0], move), self._start.turn)

    def _gain(self, game: Game, player: str) -> int:
        return self._forecast.evaluation.standing(game, player) - self._before[player]
