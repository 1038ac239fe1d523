"""Plays a batch of a study's games and tallies them. This is all that a worker does."""

from __future__ import annotations

import pickle
import threading
import time
import traceback
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from attrs import frozen

from interpreter.bots import Bot, make_bots
from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.studies import counting
from interpreter.studies.plan import StudyPlan
from interpreter.studies.records import Endless, Numbers, RecordLayout, record_game
from interpreter.studies.tally import MOST_GAMES_AT_ONCE, Failure, StudyTally, gram
from rulelang.diagnostics import RulesError, error

_MOST_NUMBERS_HELD = 500_000  # In records that wait to be tallied.

# A cluster's worker may run tasks in threads, which would share one `Rules` and gain nothing by it.
_ONE_AT_A_TIME = threading.Lock()


@frozen
class Batch:
    start: int
    stop: int
    tally: StudyTally
    seconds: float


def _failure(number: int, arm: int, cause: Exception) -> Failure:
    if not isinstance(cause, RulesError):
        where = traceback.extract_tb(cause.__traceback__)[-1]
        what = traceback.format_exception_only(cause)[-1].strip()
        cause = error(None, f"the game broke down at {where.filename}:{where.lineno}: {what}")
    kind = "rule" if isinstance(cause, RuleFailure) else "endless" if isinstance(cause, Endless) else "bot"
    return Failure(number, arm, kind, cause.problems)


def _play_seed(
    plan: StudyPlan, layouts: list[RecordLayout], number: int, tally: StudyTally
) -> dict[int, Numbers]:
    """The records of one seed that count, by their places in `plan.games_of_a_seed`."""
    seed, names, finished = plan.seed_of(number), plan.bots_of(number), {}

    def bots(game: Game) -> dict[str, Bot]:
        return make_bots(names, game.players, seed, plan.arms[arm].lessons)

    for at, (arm, card) in enumerate(plan.games_of_a_seed):
        planted = None if card is None else layouts[arm].cards[card]
        try:
            finished[at] = record_game(layouts[arm], seed, bots, plan.most_moves, planted)
        except Exception as cause:  # Even a fault of our own comes back with its game's seed.
            tally.fail(_failure(number, arm, cause))
            if plan.planted or not plan.keep_going:
                return {}
    return {} if plan.paired and len(finished) < len(plan.arms) else finished


def add_records(
    plan: StudyPlan,
    layouts: Sequence[RecordLayout],
    played: Sequence[tuple[Sequence[int], Numbers]],
    tally: StudyTally,
) -> None:
    """Tally games. For each of `plan.games_of_a_seed`, `played` has the games' numbers and their records."""
    counted = []
    for layout, (numbers, records), arm in zip(layouts, played, tally.arms, strict=False):
        if not numbers:
            continue
        counted.append(counting.counts(layout, records, [plan.bots_of(number) for number in numbers]))
        arm.add(counted[-1])
        won = layout.block(records, "won")
        arm.dealt = arm.dealt + gram(counting.holding_terms(layout.block(records, "dealt"), won))
        arm.gained = arm.gained + gram(counting.holding_terms(layout.block(records, "gained"), won))
    if counted and plan.paired:
        tally.pair(*counted)
    if counted and plan.planted:
        control, *planted = (records for _, records in played)
        tally.planted = tally.planted + gram(counting.planting_terms(layouts[0], control, planted))


def play_batch(plan: StudyPlan, start: int, stop: int) -> Batch:
    """Play the games numbered from `start` up to `stop`, or up to the first that fails."""
    began, tally = time.perf_counter(), StudyTally.none(len(plan.arms))
    layouts = [RecordLayout(arm.rules, arm.players) for arm in plan.arms]
    step = min(max(_MOST_NUMBERS_HELD // sum(layout.width for layout in layouts), 1), MOST_GAMES_AT_ONCE)
    for first in range(start, stop, step):
        kept: list[dict[int, Numbers]] = [{} for _ in plan.games_of_a_seed]
        for number in range(first, min(first + step, stop)):
            if tally.failed and not plan.keep_going:
                break
            for at, record in _play_seed(plan, layouts, number, tally).items():
                kept[at][number] = record
            tally.tried += 1
        add_records(plan, layouts, [(list(each), np.array([*each.values()])) for each in kept], tally)
    return Batch(start, stop, tally, time.perf_counter() - began)


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> StudyPlan:
    plan: StudyPlan = pickle.loads(packed)
    return plan


def play_packed(packed: bytes, start: int, stop: int) -> Batch:
    """The same for a pickled plan, which holds the text of its rules. A process compiles them once."""
    with _ONE_AT_A_TIME:
        return play_batch(_unpacked(packed), start, stop)
