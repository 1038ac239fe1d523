"""Runs card games written in the rules language. docs/python.md describes this interface."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from interpreter.errors import IllegalMove, RuleFailure
    from interpreter.game import Game, Move, Rules, load
    from rulelang.diagnostics import RulesError

__all__ = ["Game", "IllegalMove", "Move", "RuleFailure", "Rules", "RulesError", "load"]

# Commands that only read rules start faster without the engine, so each name is imported on first use.
_HOMES = {
    "Game": "interpreter.game",
    "IllegalMove": "interpreter.errors",
    "Move": "interpreter.game",
    "RuleFailure": "interpreter.errors",
    "Rules": "interpreter.game",
    "RulesError": "rulelang.diagnostics",
    "load": "interpreter.game",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
