"""How good a position is for a player, and how an exchange that is under way will probably end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter.game import Game, Move
from interpreter.game.questions import asked_moves

Question = dict[str, Any]
WON = 1e30  # More than any score.
_LONGEST_EXCHANGE = 60
_MOST_REPLIES = 20


def has_score(game: Game) -> bool:
    return any(hint.name == "score" for hint in game.rules.ruleset.hints)


def margin(game: Game, player: str) -> float:
    """The player's score less that of the opponents, of whom the best counts for more."""
    own: int | None = game.hint("score", player)
    if own is None:
        return 0
    others: list[int] = [game.hint("score", other) for other in game.players if other != player] or [0]
    return own - (max(others) + sum(others) / len(others)) / 2


def lead(game: Game, player: str) -> float:
    """The margin, unless somebody has won."""
    if game.over and (winners := game.winners):
        return WON / len(winners) if player in winners else -WON
    return margin(game, player)


def decisive(value: float) -> bool:
    """Whether a win or a loss went into a lead, or into a mean of leads."""
    return abs(value) > WON / 10_000


def after(game: Game, player: str, move: Move) -> Game:
    game = game.copy()
    game.apply(player, move)
    return game


def question(game: Game, player: str) -> Question:
    """What is asked, in one form for every kind of question."""
    asked = game.question(player) or {"kind": "none"}
    return asked if "verbs" in asked else {**asked, "verbs": None, "finishing": ["pass"]}


def finishing_moves(moves: Sequence[Move], asked: Question) -> list[Move]:
    verbs = asked["finishing"]
    return [move for move in moves if move.verb in verbs]


def at_rest(game: Game, turn: int) -> bool:
    """Whether all that a move in this turn set going has run its course."""
    if game.over or game.turn != turn:
        return True
    return game.depth <= 1 and question(game, game.to_act[0])["kind"] == "move"


class Instinct:
    """Quick guesses at anybody's moves. It remembers what each move gained when it was last tried."""

    def __init__(self) -> None:
        self.gains: dict[tuple[str, Move], float] = {}

    def settled(self, game: Game, turn: int, until: str | None = None, answering: str | None = None) -> Game:
        """Play on until the game is at rest, or only `until` is asked. All but `answering` pass."""
        for _ in range(_LONGEST_EXCHANGE):
            if at_rest(game, turn) or (waiting := game.to_act) == (until,):
                break
            player = waiting[waiting[0] == until]
            asked = question(game, player)
            moves = asked_moves(game, player, asked)
            if asked["kind"] == "answers" and player == answering:
                return self.answered(game, player, moves)[1]
            moves = finishing_moves(moves, asked) or moves
            game = after(
                game, player, moves[0] if asked["kind"] == "sealed" else self.pick(game, player, moves)
            )
        return game

    def answered(self, game: Game, player: str, moves: Sequence[Move]) -> tuple[Move, Game]:
        """The best answer if nobody answers it in turn, and where it leads. A tie goes to passing."""
        ordered = sorted(moves, key=lambda move: move.verb != "pass")[:_MOST_REPLIES]
        ends = [(move, self.settled(after(game, player, move), game.turn)) for move in ordered]
        return max(ends, key=lambda pair: lead(pair[1], player))

    def pick(self, game: Game, player: str, moves: Sequence[Move], afresh: bool = False) -> Move:
        """The move that gains the most at once."""
        if len(moves) == 1:
            return moves[0]
        gains, moves = self.gains, moves[:_MOST_REPLIES]
        if unknown := [move for move in moves if afresh or (player, move) not in gains]:
            now = lead(game, player)
            for move in unknown:
                gains[player, move] = lead(after(game, player, move), player) - now
        return max(moves, key=lambda move: gains[player, move])
