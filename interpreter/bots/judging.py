"""How good a position is for a player, and how an exchange that is under way will probably end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.moves import Move

WON = 1e30  # More than any score.
_LONGEST_EXCHANGE = 40
_MOST_REPLIES = 12


def question(game: Game, player: str) -> dict[str, Any]:
    return game.view(player)["question"]


def depth(game: Game) -> int:
    return len(game.view(None)["stack"])


def has_score(game: Game) -> bool:
    return any(hint.name == "score" for hint in game.rules.ruleset.hints)


def lead(game: Game, player: str) -> float:
    """The player's score less that of the opponents, of whom the best counts for more."""
    if game.over:
        winners = game.winners
        if winners:
            return WON / len(winners) if player in winners else -WON
    own = game.hint("score", player)
    if own is None:
        return 0
    others = [game.hint("score", other) for other in game.players if other != player] or [0]
    return float(own - (max(others) + sum(others) / len(others)) / 2)


def after(game: Game, player: str, move: Move) -> Game:
    """The game after a move. If a rule breaks down, the game stays: only real play should report that."""
    game = game.copy()
    try:
        game.apply(player, move)
    except RuleFailure:
        raise
    return game


def asked_moves(moves: Sequence[Move], asked: dict[str, Any]) -> Sequence[Move]:
    """Leave out the moves that merely interrupt the question."""
    verbs = asked.get("verbs")
    return moves if verbs is None else [move for move in moves if move.verb in verbs] or moves


def finishing_moves(moves: Sequence[Move], asked: dict[str, Any]) -> list[Move]:
    verbs = asked.get("finishing", ("pass",))
    return [move for move in moves if move.verb in verbs]


def at_rest(game: Game, turn: int) -> bool:
    """Whether all that was set going in this turn has run its course."""
    return (
        game.over
        or game.turn != turn
        or (depth(game) <= 1 and question(game, game.to_act[0])["kind"] == "move")
    )


def settled(game: Game, turn: int, answering: str | None = None, until: str | None = None) -> Game:
    """Play on until the game is at rest, or `until` is asked. Only `answering` thinks of using an answer."""
    for _ in range(_LONGEST_EXCHANGE):
        if at_rest(game, turn) or game.to_act == (until,):
            break
        player = next(each for each in game.to_act if each != until)
        asked = question(game, player)
        moves = asked_moves(game.legal_moves(player), asked)
        if asked["kind"] == "answers" and player == answering:
            ends = [settled(after(game, player, move), turn) for move in reversed(moves[-_MOST_REPLIES:])]
            return max(ends, key=lambda end: lead(end, player))
        moves = finishing_moves(moves, asked) or moves
        if len(moves) == 1 or asked["kind"] == "sealed":
            game = after(game, player, moves[0])
        else:
            game = max((after(game, player, m) for m in moves[:_MOST_REPLIES]), key=lambda g: lead(g, player))
    return game
