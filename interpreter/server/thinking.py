"""A bot's turn to choose. This runs in a worker process, on a copy of the game."""

from __future__ import annotations

import pickle

from interpreter.bots import Bot, Seat, make_bot
from interpreter.bots.learned import LearnedBot
from interpreter.bots.learning import Lesson
from interpreter.bots.learning.rounds import starting_weights
from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.game.questions import still_picking


def think(
    game: Game, player: str, name: str, seed: int, memory: bytes | None, lesson: Lesson | None
) -> tuple[list[str], bytes]:
    """The bot's moves, and the bot itself for next time. It stays pickled while the server holds it.

    Until there is a lesson, `learned` plays as `greedy` does.
    """
    bot = pickle.loads(memory) if memory else make_bot(name, seed)
    if isinstance(bot, LearnedBot):
        bot.weights = lesson.weights if lesson else starting_weights(game.rules)
    return _choose(game, player, bot), pickle.dumps(bot)


def _choose(game: Game, player: str, bot: Bot) -> list[str]:
    """One move, or all of a sealed pick: made one by one, their pace would show how many there are."""
    moves = []
    while True:
        before = game.view(player)
        moves.append(str(bot.choose(Seat(game, player))))
        if before["question"]["kind"] != "sealed":
            return moves
        try:
            game.apply(player, moves[-1])
        except RuleFailure:  # It is reported when the move is really made.
            return moves
        if not still_picking(before, game):
            return moves


def warm_up(game: Game) -> None:
    """Receiving a game compiles its rules, which a bot's first answer then need not wait for."""
    game.view(None)
