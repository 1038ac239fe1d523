"""What the shipped bots ask of a game, beyond `copy`, `apply`, `legal_moves` and `imagine`.

The bots have twins in C that must make the same moves. So they use whole numbers that fit in 64 bits, with
division that rounds down; they take the first of equals in the order of `legal_moves`; their luck comes from
`interpreter.chance`; and of a move they read only its verb and its `identity`.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple

from interpreter.game import Game, Move, flat
from interpreter.game.questions import asked_moves
from rulelang.ir import model as m


class Asked(NamedTuple):
    """The pending question."""

    kind: str  # move, sealed or answers; none once the game is over.
    verbs: Sequence[str] | None  # None for answers.
    finishing: Sequence[str]

    def finishers(self, moves: Sequence[Move]) -> list[Move]:
        return [move for move in moves if move.verb in self.finishing]


def asked(game: Game) -> Asked:
    return declared(game.rules.ruleset, *flat.question(game))


@lru_cache(maxsize=256)
def declared(rules: m.Ruleset, kind: str, number: int | None) -> Asked:
    if number is None:
        return Asked(kind, None, ("pass",))
    question = rules.questions[number]
    verbs, finishing = (
        tuple(rules.moves[move].verb for move in each) for each in (question.moves, question.finals)
    )
    return Asked(kind, verbs, finishing)


def choices(game: Game, player: str) -> Sequence[Move]:
    """`asked_moves`, without the cost of wording the question. If there are none, every legal move."""
    question = {"waiting": (player,), "verbs": asked(game).verbs}
    return asked_moves(game, player, question) or game.legal_moves(player)


def identity(move: Move) -> Hashable:
    """Equal for the same verb with the same arguments, cards being known by their name and zone."""
    return move.verb, *[(each.name, each.zone) for each in move.arguments]


def find(moves: Sequence[Move], wanted: Move) -> Move | None:
    """The move among these that has the identity of one listed in another position."""
    for move in moves:
        if move is wanted:
            return move
    key = identity(wanted)
    return next((move for move in moves if move.verb == wanted.verb and identity(move) == key), None)


def after(game: Game, player: str, move: Move) -> Game:
    game = game.copy()
    game.apply(player, move)
    return game


def at_rest(game: Game, turn: int) -> bool:
    """Whether all that a move in this turn set going has run its course."""
    if game.over or game.turn != turn:
        return True
    pending = game.pending if game.depth <= 1 else None
    return pending is not None and not pending.sealed and pending.picks is None


def checksum(game: Game, player: str) -> int:
    """Of a few things that the player can see. When it is as a plan expected, nothing has upset the plan."""
    total = 0
    for number in (game.turn, game.depth, len(game.legal_moves(player)), *map(len, flat.zones(game))):
        total = (total * 1_000_003 + number) % 2**64
    return total
