"""Keeps what was learnt in the user's cache folder, so that it is learnt once."""

from __future__ import annotations

import contextlib
import hashlib
import json
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import platformdirs
from attrs import astuple

from interpreter.bots.learning.features import features_of
from interpreter.bots.learning.pace import is_quick, uses_c
from interpreter.bots.learning.reading import MOST_WEIGHT
from interpreter.bots.learning.rounds import (
    GAMES,
    Lesson,
    OnGames,
    Round,
    Runner,
    in_this_process,
    train,
)
from interpreter.bots.learning.timing import most_timing_games, timed_cards, with_timing
from interpreter.game import Rules
from rulelang.files import writing

_MOST_FILES = 500
_in_memory: dict[str, Lesson] = {}  # For when the folder cannot be written.


def folder() -> Path:
    return platformdirs.user_cache_path("rulelang", appauthor=False) / "learned"


def learn(
    rules: Rules,
    players: int,
    games: int = GAMES,
    seed: int = 0,
    run: Runner = in_this_process,
    progress: OnGames = lambda games: None,
    engine: str = "auto",
    tell: Callable[[str], None] = lambda text: None,
) -> Lesson:
    """Learn the rules from that many games, unless that has been done. The seed decides the outcome.

    A variant's new cards take some more. `engine` and `tell` are as for `native.choose`. Both engines learn
    the same.
    """
    key = _key(rules, players, games, seed)
    lesson = _recalled(rules, key)
    if lesson is None:
        most = games + most_timing_games(rules, games)
        native = uses_c(rules, players, most, engine, tell)
        fitted = train(rules, players, games, seed, run, progress, native)
        weights = with_timing(rules, players, fitted.weights, games, seed, run, progress, native)
        lesson = Lesson(weights, fitted.rounds, weights != fitted.weights)
        _write(key, lesson)
    if len(_in_memory) >= _MOST_FILES:
        _in_memory.clear()
    return _in_memory.setdefault(key, lesson)


def learns_quickly(rules: Rules, players: int) -> bool:
    """Whether `learn` with its defaults has been done, or takes only seconds. It may build the C engine."""
    if _recalled(rules, _key(rules, players, GAMES, 0)):
        return True
    return is_quick(rules, players, GAMES + most_timing_games(rules, GAMES))


def _key(rules: Rules, *numbers: int) -> str:
    return "-".join([_digest(rules), *(str(each % 2**64) for each in numbers)])


@lru_cache(maxsize=16)
def _digest(rules: Rules) -> str:
    """Of the checked rules, and of the bots' code, since a change in either changes what is learnt."""
    digest = hashlib.sha256(ascii((rules.ruleset, timed_cards(rules))).encode())
    for file in sorted(Path(__file__).parent.parent.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:32]


def _recalled(rules: Rules, key: str) -> Lesson | None:
    """A file that is damaged counts as missing."""
    if key in _in_memory:
        return _in_memory[key]
    with contextlib.suppress(OSError, ValueError, TypeError, RecursionError):
        weights, rounds, timed = json.loads((folder() / f"{key}.json").read_bytes())
        fitting = all(type(each) is int and abs(each) <= MOST_WEIGHT for each in weights)
        if fitting and len(weights) == len(features_of(rules.ruleset)):
            return Lesson(tuple(weights), tuple(Round(*each) for each in rounds), timed is True)
    return None


def _write(key: str, lesson: Lesson) -> None:
    with contextlib.suppress(OSError):
        folder().mkdir(0o700, parents=True, exist_ok=True)
        writing.replace(folder() / f"{key}.json", json.dumps(astuple(lesson)).encode())
        for old in sorted(folder().glob("*.json"), key=lambda file: file.stat().st_mtime)[:-_MOST_FILES]:
            old.unlink()
