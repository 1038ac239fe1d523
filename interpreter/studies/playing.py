"""Plays a batch of a study's games and tallies them. This is all that a worker does."""

from __future__ import annotations

import pickle
import threading
import time
import traceback
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from attrs import frozen

from interpreter import processes
from interpreter.bots import Bot, make_bots
from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.native import Unavailable
from interpreter.studies import counting
from interpreter.studies.native_records import NativeRecorder
from interpreter.studies.plan import StudyPlan
from interpreter.studies.records import Endless, Numbers, RecordLayout, record_game
from interpreter.studies.tally import MOST_GAMES_AT_ONCE, Failure, StudyTally, gram
from rulelang.diagnostics import RulesError, error

_MOST_NUMBERS_HELD = 200_000  # In records that wait to be tallied.

# A cluster's worker may run tasks in threads, which would share one `Rules` and gain nothing by it.
_ONE_AT_A_TIME = threading.Lock()


@frozen
class Batch:
    start: int
    stop: int
    tally: StudyTally
    seconds: float
    native: bool = False
    why_python: str = ""  # If the worker could not build the C engine.


def _failure(number: int, arm: int, cause: Exception) -> Failure:
    if not isinstance(cause, RulesError):
        where = traceback.extract_tb(cause.__traceback__)[-1]
        what = traceback.format_exception_only(cause)[-1].strip()
        cause = error(None, f"the game broke down at {where.filename}:{where.lineno}: {what}")
    kind = "rule" if isinstance(cause, RuleFailure) else "endless" if isinstance(cause, Endless) else "bot"
    return Failure(number, arm, kind, cause.problems)


def _play_seed(
    plan: StudyPlan, layouts: list[RecordLayout], number: int, tally: StudyTally, ready: Mapping[int, Numbers]
) -> dict[int, Numbers]:
    """The records of one seed that count, by their places in `plan.games_of_a_seed`. Some are `ready`."""
    seed, names, finished = plan.seed_of(number), plan.bots_of(number), dict(ready)

    def bots(game: Game) -> dict[str, Bot]:
        return make_bots(names, game.players, seed, plan.arms[arm].lessons)

    for at, (arm, card) in enumerate(plan.games_of_a_seed):
        if at in ready:
            continue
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


def _native_recorders(plan: StudyPlan) -> tuple[list[NativeRecorder], str]:
    """One for each arm; or none, with the reason if the C engine was wanted."""
    try:
        return [NativeRecorder(plan, arm) for arm in plan.arms if plan.engine != "python"], ""
    except Unavailable as problem:
        if plan.engine == "native":
            raise
        return [], str(problem)


def _play_seeds(
    plan: StudyPlan,
    layouts: list[RecordLayout],
    recorders: list[NativeRecorder],
    numbers: range,
    tally: StudyTally,
) -> Sequence[tuple[Sequence[int], Numbers]]:
    """What `add_records` takes. Python plays the games that C has not finished, and explains any failure."""
    native = [recorders[arm].record(numbers, card) for arm, card in plan.games_of_a_seed if recorders]
    if native and all(finished.all() for _, finished in native):
        tally.tried += len(numbers)
        return [(numbers, records) for records, _ in native]
    kept: list[dict[int, Numbers]] = [{} for _ in plan.games_of_a_seed]
    for row, number in enumerate(numbers):
        if tally.failed and not plan.keep_going:
            break
        ready = {at: records[row] for at, (records, finished) in enumerate(native) if finished[row]}
        for at, record in _play_seed(plan, layouts, number, tally, ready).items():
            kept[at][number] = record
        tally.tried += 1
    return [(list(each), np.array([*each.values()])) for each in kept]


def play_batch(plan: StudyPlan, start: int, stop: int) -> Batch:
    """Play the games numbered from `start` up to `stop`, or up to the first that fails."""
    recorders, why_python = _native_recorders(plan)
    began, tally = time.perf_counter(), StudyTally.none(len(plan.arms))
    layouts = [RecordLayout(arm.rules, arm.players) for arm in plan.arms]
    width = sum(layouts[arm].width for arm, _ in plan.games_of_a_seed)
    step = min(max(_MOST_NUMBERS_HELD // width, 1), MOST_GAMES_AT_ONCE)
    for first in range(start, stop, step):
        if tally.failed and not plan.keep_going:
            break
        numbers = range(first, min(first + step, stop))
        add_records(plan, layouts, _play_seeds(plan, layouts, recorders, numbers, tally), tally)
    return Batch(start, stop, tally, time.perf_counter() - began, bool(recorders), why_python)


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> StudyPlan:
    plan: StudyPlan = pickle.loads(packed)
    return plan


def play_packed(packed: bytes, start: int, stop: int) -> Batch:
    """The same for a pickled plan, which holds the text of its rules. A process compiles them once."""
    with _ONE_AT_A_TIME:
        return play_batch(_unpacked(packed), start, stop)


def play_singly(packed: bytes, start: int, stop: int) -> None:
    """Play the games again, reporting each one's number first, to find the one that kills the process."""
    for number in range(start, stop):
        processes.report(number)
        play_packed(packed, number, number + 1)
