"""Turns a checked ruleset into Python functions, once.

The generated source holds only numbers and names of our own. Whatever a user wrote reaches it as data.
"""

from interpreter.compiler.program import Program
from interpreter.compiler.writer import Options, Site

__all__ = ["Options", "Program", "Site"]
