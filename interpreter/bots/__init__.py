"""Players that are programs. A bot gets a `Seat`, and so knows only what its player may know."""

from interpreter.bots.base import (
    DEFAULT,
    HELP,
    NAMES,
    default_for,
    is_shipped,
    lessons_for,
    make_bot,
    make_bots,
    play_out,
)
from interpreter.bots.own import BotError
from interpreter.bots.seat import Bot, Seat

__all__ = [
    "DEFAULT", "HELP", "NAMES", "Bot", "BotError", "Seat", "default_for", "is_shipped", "lessons_for",
    "make_bot", "make_bots", "play_out",
]  # fmt: skip
