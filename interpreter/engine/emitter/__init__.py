"""Turns a checked ruleset into Python functions, once.

The generated source holds only numbers and names of our own. Whatever a user wrote reaches it as data.
"""

from interpreter.engine.emitter.program import Function, Program
from interpreter.engine.emitter.writer import Options, Site

__all__ = ["Function", "Options", "Program", "Site"]
