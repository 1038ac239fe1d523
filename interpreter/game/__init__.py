"""What programs use: rules, games, moves, views, stories and refusals."""

from interpreter.game.game import Game, _restore
from interpreter.game.moves import Move, parse_move
from interpreter.game.names import parse_zone
from interpreter.game.rules import Rules, load
from interpreter.game.story import Happening, Story

__all__ = ["Game", "Happening", "Move", "Rules", "Story", "_restore", "load", "parse_move", "parse_zone"]
