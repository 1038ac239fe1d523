"""Pickles of version 0.1 name this module. With it they are refused in words, and not by a failed import."""

from interpreter.game.rules import Rules, _unpack, load

__all__ = ["Rules", "_unpack", "load"]
