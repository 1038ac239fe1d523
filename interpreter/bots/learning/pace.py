"""Judges how long learning will take, from the CPU time of a few training games."""

from __future__ import annotations

import time
from collections.abc import Callable

from interpreter import native
from interpreter.bots.learning.rounds import starting_weights
from interpreter.bots.learning.selfplay import TrainingGames, play_training_games
from interpreter.bots.native.twins import bots_library
from interpreter.game import Rules
from interpreter.processes import cores

_QUICK = 5.0  # Seconds of games on each core.
_MOST_CORES = 4  # With more, the fitting is what takes the time.
_PROBED, _PROBING = 20, 0.1  # Games and seconds, whichever are over first.
_MOST_SPEEDUP = 200  # Of C over Python.


def _seconds_a_game(rules: Rules, players: int, in_c: bool) -> float:
    weights, games, began = (starting_weights(rules),) * players, 0, time.process_time()
    while games < _PROBED and time.process_time() - began < _PROBING:
        play_training_games(rules, [TrainingGames(weights, range(games, games + 1), 0, in_c)])
        games += 1
    return (time.process_time() - began) / max(games, 1)


def _chooses_c(
    rules: Rules, engine: str, seconds: float, tell: Callable[[str], None] = lambda text: None
) -> bool:
    """With no seconds of Python to save, `auto` takes C only if it has been built."""
    return native.choose(engine, lambda: [bots_library(rules)], seconds, tell) == "native"


def uses_c(rules: Rules, players: int, games: int, engine: str, tell: Callable[[str], None]) -> bool:
    """If so, the library has been built."""
    if engine != "auto":
        return _chooses_c(rules, engine, 0)
    return _chooses_c(rules, engine, 0) or _chooses_c(
        rules, engine, games * _seconds_a_game(rules, players, False), tell
    )


def is_quick(rules: Rules, players: int, games: int) -> bool:
    allowed = _QUICK * min(cores(), _MOST_CORES)
    if not _chooses_c(rules, "auto", 0):
        seconds = games * _seconds_a_game(rules, players, False)
        if not (allowed < seconds < allowed * _MOST_SPEEDUP and _chooses_c(rules, "auto", seconds)):
            return seconds < allowed
    return games * _seconds_a_game(rules, players, True) < allowed
