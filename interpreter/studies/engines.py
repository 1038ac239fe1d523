"""Chooses the engine for a study."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable
from itertools import islice
from statistics import mean

from attrs import evolve

from interpreter import native
from interpreter.bots import is_shipped, make_bot, make_bots, play_out
from interpreter.bots.base import learners, twins_of
from interpreter.bots.greedy import GreedyBot
from interpreter.bots.search import SearchBot
from interpreter.errors import RuleFailure
from interpreter.studies.native_records import study_library
from interpreter.studies.plan import Arm, StudyPlan
from rulelang.diagnostics import misuse

# About what Python takes for a move. A count, unlike a clock, makes the same choice on every run.
_RANDOM_SECONDS, _GREEDY_SECONDS, _ITERATION_SECONDS = 50e-6, 1e-3, 2e-3
_WORKER_SECONDS = 1.0  # To start the process that the C engine runs in.
_SAMPLED_GAMES, _MOST_SAMPLED_MOVES = 3, 2000


def _moves_a_game(arm: Arm) -> float:
    moves = 0
    for seed in range(_SAMPLED_GAMES):
        with contextlib.suppress(RuleFailure):  # It is for the study to report.
            game = arm.rules.new_game(arm.players, seed)
            for _ in islice(play_out(game, make_bots(["random"], game.players, seed)), _MOST_SAMPLED_MOVES):
                moves += 1
    return 1 + moves / _SAMPLED_GAMES


def _seconds_a_move(name: str) -> float:
    bot = make_bot(name, 0)
    if isinstance(bot, SearchBot):
        return _GREEDY_SECONDS + _ITERATION_SECONDS * (bot.iterations or 0)
    return _GREEDY_SECONDS if isinstance(bot, GreedyBot) else _RANDOM_SECONDS


def _python_seconds(plan: StudyPlan) -> float:
    learning = sum(bot.games for bot in learners(plan.bots).values()) * _GREEDY_SECONDS
    playing = plan.games * mean(map(_seconds_a_move, plan.bots))
    return sum(map(_moves_a_game, plan.arms)) * (learning + playing)


def with_engine(
    plan: StudyPlan, wanted: str, tell: Callable[[str], None], most_seconds: float = math.inf
) -> StudyPlan:
    """`wanted` is one of `native.ENGINES`. Whatever the plan then needs has been built.

    `most_seconds` is for a study that a clock will end: the longest that a build is worth waiting for.
    """
    if wanted == "python":
        return evolve(plan, engine=wanted)
    for name in plan.bots:
        if twins_of([name]) is None:
            if wanted == "native":
                what = "has a budget in seconds" if is_shipped(name) else "is written in Python"
                raise misuse(f"the C engine cannot play the bot `{name}`, which {what}: leave out `--engine`")
            return evolve(plan, engine="python")
    seconds = min(_python_seconds(plan), most_seconds) if wanted == "auto" else 0
    if wanted == "auto" and seconds < _WORKER_SECONDS:
        return evolve(plan, engine="python")
    chosen = native.choose(
        wanted, lambda: [*dict.fromkeys(study_library(arm.rules) for arm in plan.arms)], seconds, tell
    )
    return evolve(plan, engine=wanted if chosen == "native" else chosen)
