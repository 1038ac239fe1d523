"""The limit on the moves of a game between bots, who can keep some games going for ever."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulelang.diagnostics import Diagnostic, plural

if TYPE_CHECKING:
    from interpreter.game import Game

MOST_MOVES = 20_000


def not_over(game: Game, moves: int) -> Diagnostic:
    message = f"this game is not over after {plural(moves, 'move')}, in turn {game.turn:,}"
    advice = (
        "If it can go on for ever, add a limit: `if turn_number > 500: the game is drawn`.\n"
        "If it is only long, allow more with `--max-moves`."
    )
    return Diagnostic(game.rules.ruleset.pos, message, advice=advice)
