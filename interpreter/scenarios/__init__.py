"""Scenarios: the language's tests, its bug reports and its saved games."""

from interpreter.scenarios.runner import Outcome, Runner

__all__ = ["Outcome", "Runner"]
