"""Guesses how an exchange that is under way, such as a charge and its payment, will end."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from interpreter.bots.evaluation import Evaluation
from interpreter.bots.positions import after, asked, at_rest, choices, identity
from interpreter.game import Game, Move

Gains = dict[tuple[str, Hashable], int]  # A cache: what a player's move gained when it was tried.
_LONGEST_EXCHANGE = 60
MOST_REPLIES = 20


class Forecast:
    """Quick guesses at anybody's moves, for one decision."""

    def __init__(self, evaluation: Evaluation, gains: Gains | None = None) -> None:
        self.evaluation, self.lead = evaluation, evaluation.lead
        self.gains = {} if gains is None else gains

    def settled(self, game: Game, turn: int, until: str | None = None, answering: str | None = None) -> Game:
        """Play on until the game is at rest, or only `until` is asked. All but `answering` pass.

        The game that was given is not changed, and is given back if no move was made.
        """
        given = game
        for _ in range(_LONGEST_EXCHANGE):
            if at_rest(game, turn) or (waiting := game.to_act) == (until,):
                break
            player, question = waiting[waiting[0] == until], asked(game)
            moves = choices(game, player)
            if question.kind == "answers" and player == answering:
                return self.answered(game, player, moves)[1]
            moves = question.finishers(moves) or moves
            move = moves[0] if question.kind == "sealed" else self.pick(game, player, moves)
            game = game.copy() if game is given else game
            game.apply(player, move)
        return game

    def answered(self, game: Game, player: str, moves: Sequence[Move]) -> tuple[Move, Game]:
        """The best answer if nobody answers it in turn, and where it leads. A tie goes to passing."""
        ordered = sorted(moves, key=lambda move: move.verb != "pass")[:MOST_REPLIES]
        ends = [(move, self.settled(after(game, player, move), game.turn)) for move in ordered]
        return max(ends, key=lambda pair: self.lead(pair[1], player))

    def pick(self, game: Game, player: str, moves: Sequence[Move], afresh: bool = False) -> Move:
        """The move that gains the most at once."""
        if len(moves) == 1:
            return moves[0]
        gains, now = [], None
        for move in moves[:MOST_REPLIES]:
            key = player, identity(move)
            if afresh or key not in self.gains:
                now = self.lead(game, player) if now is None else now
                self.gains[key] = self.lead(after(game, player, move), player) - now
            gains.append(self.gains[key])
        return moves[gains.index(max(gains))]
