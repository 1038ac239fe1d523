"""Finds what is inconsistent in a ruleset. docs/fuzzing.md and docs/own-properties.md describe this."""

from interpreter.fuzz import strategies
from interpreter.fuzz.findings import Finding
from interpreter.fuzz.reports import Report, Unreached
from interpreter.fuzz.running import fuzz
from interpreter.fuzz.stateful import GameMachine
from interpreter.scenarios.reducer import reduce_moves

__all__ = ["Finding", "GameMachine", "Report", "Unreached", "fuzz", "reduce_moves", "strategies"]
