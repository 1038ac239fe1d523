"""A bot that looks a few of its own moves ahead, and takes those that raise its lead the most."""

from __future__ import annotations

from collections.abc import Sequence

from interpreter import chance
from interpreter.bots.evaluation import Evaluation, Score, hinted_score
from interpreter.bots.forecast import Forecast
from interpreter.bots.offers import best_offer
from interpreter.bots.planner import PlannedMove, best_plan
from interpreter.bots.positions import at_rest, find
from interpreter.bots.seat import Seat
from interpreter.errors import RuleFailure
from interpreter.game import Game, Move

_PATIENCE = 200  # Decisions in one turn, after which the bot only tries to end it.
_MOST_DOUBLINGS = 10


class GreedyBot:
    def __init__(self, seed: int) -> None:
        self._rng = chance.derive(seed)
        self._turn = self._decisions = 0
        self._plan: list[PlannedMove] = []
        self._offers = self._quiet_until = 0  # The offers made, and the first turn for another.

    def choose(self, seat: Seat) -> Move:
        moves, plan, self._plan = seat.moves, self._plan, []
        if len(moves) == 1:
            self._plan = plan[1:]
            return moves[0]
        self._decisions = self._decisions + 1 if seat.turn == self._turn else 1
        self._turn = seat.turn
        if self._decisions > _PATIENCE:
            return self._any(seat.asked().finishers(moves) or moves)
        if not (plan and plan[0].checksum == seat.checksum() and find(moves, plan[0].move)):
            plan = self._new_plan(seat)
        move = find(moves, plan[0].move) if plan else None
        if move is None:
            return self._any(moves)
        self._plan = plan[1:]
        return move

    def _score(self, world: Game) -> Score | None:
        return hinted_score(world)

    def _new_plan(self, seat: Seat) -> list[PlannedMove]:
        seed = self._draw()
        world = seat.imagine(seed)
        forecast = Forecast(Evaluation(world, self._score(world)))
        try:
            plan = self._think(seat, world, seed, forecast)
            return self._offer(seat, world, plan[0].move, forecast) or plan
        except RuleFailure:  # If more than the imagined cards are to blame, real play will say so.
            forecast.evaluation.margin(world, seat.player)  # But only a bot meets a broken score.
            return []

    def _think(self, seat: Seat, world: Game, seed: int, forecast: Forecast) -> list[PlannedMove]:
        return best_plan(world, seat.imagine, seat.player, seed, forecast)

    def _offer(self, seat: Seat, world: Game, instead_of: Move, forecast: Forecast) -> list[PlannedMove]:
        """The bot looks for one just before it finishes its turn, in every other round.

        The wait after an offer is two rounds too, and doubles with each.
        """
        if world.turn < self._quiet_until or forecast.evaluation.score is None:
            return []
        if not at_rest(world, world.turn) or instead_of.verb not in seat.asked().finishing:
            return []
        try:
            plan = best_offer(world, seat.player, forecast)
        except RuleFailure:
            return []
        self._offers = min(self._offers + bool(plan), _MOST_DOUBLINGS)
        self._quiet_until = world.turn + (len(world.players) << (self._offers if plan else 1))
        return plan

    def _draw(self, bound: int = 2**64) -> int:
        self._rng, number = chance.below(self._rng, bound)
        return number

    def _any(self, moves: Sequence[Move]) -> Move:
        return moves[self._draw(len(moves))]
