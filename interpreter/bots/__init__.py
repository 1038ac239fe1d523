"""Players that are programs. A bot gets a `Seat`, and so knows only what its player may know."""

from interpreter.bots.base import Bot, Seat, make_bot, make_bots, play_out

__all__ = ["Bot", "Seat", "make_bot", "make_bots", "play_out"]
