"""Runs card games written in the rules language. docs/python.md describes this interface."""

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game
from interpreter.moves import Move
from interpreter.rules import Rules, load
from rulelang.diagnostics import RulesError

__all__ = ["Game", "IllegalMove", "Move", "RuleFailure", "Rules", "RulesError", "load"]
