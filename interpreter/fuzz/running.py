"""Runs the lanes of a search, in this process or in several, and adds up what they find."""

from __future__ import annotations

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from functools import partial

from interpreter import processes
from interpreter.fuzz.checking import won_in_a_scenario
from interpreter.fuzz.lanes import OVERTIME, Lane, LaneResult, LaneTask
from interpreter.fuzz.planning import Planner, Wait
from interpreter.fuzz.reports import Report, report
from interpreter.fuzz.variations import Changes, Variation, VariationLoader, house_rules
from interpreter.game import Rules
from interpreter.scenarios.budget import OutOfBudget, cut_off
from rulelang.diagnostics import misuse

SECONDS = 10
_GRACE = 2  # Seconds for another process to hand in its work.


def fuzz(
    rules: Rules,
    seconds: float | None = None,
    seed: int = 0,
    *,
    games: int | None = None,
    vary: bool = False,
    mix: Iterable[str | os.PathLike[str]] | None = None,
    jobs: int = 1,
    progress: Callable[[Report], None] | None = None,
    engine: str = "auto",
    tell: Callable[[str], None] = lambda remark: None,
) -> Report:
    """Hunt for inconsistencies until `seconds` have passed or `games` are played; by default, for 10 seconds.

    `vary` also draws settings, and `mix` combinations of those house rules, or of the game's own shelf if
    it is empty. `progress` gets the report so far a few times a second. A KeyboardInterrupt ends the
    search, and the report is given as usual. With one job and the `engine` `python`, no other process is
    started. `tell` hears why the C engine cannot be had.
    """
    began = time.monotonic()
    if jobs < 1 or (games is not None and games < 1) or (seconds is not None and not seconds > 0):
        raise misuse("the seconds, the games and the jobs must each be more than 0")
    if seconds is None:
        seconds = math.inf if games else SECONDS
    names, foreign = ([], []) if mix is None else house_rules(rules, mix)
    results: dict[int, LaneResult] = {}
    changes, winnable = Changes.of(rules, VariationLoader(rules).base(Variation())), False
    first = LaneTask(rules, seed, 0, 0, vary, tuple(names), changes, ())

    def so_far(interrupted: bool = False) -> Report:
        in_order = [results[number] for number in sorted(results)]
        return report(rules, changes, winnable, in_order, foreign, time.monotonic() - began, interrupted)

    def show() -> None:
        if progress:
            progress(so_far())

    with contextlib.closing(Planner(first, games, results, tell)) as planner:
        try:
            planner.choose_engine(engine, seconds)
            began = time.monotonic() if engine == "native" else began
            with contextlib.suppress(OutOfBudget), cut_off(seconds + OVERTIME):
                winnable = won_in_a_scenario(rules)
            scheduler = _Scheduler(planner.tasks(), results, began + seconds, min(seconds / 12, 2), show)
            scheduler.here() if jobs == 1 else scheduler.elsewhere(jobs)
        except KeyboardInterrupt:
            return so_far(interrupted=True)
    return so_far()


class _Scheduler:
    def __init__(
        self,
        tasks: Iterator[LaneTask | Wait],
        results: dict[int, LaneResult],
        deadline: float,
        reserve: float,
        show: Callable[[], object],
    ) -> None:
        self._tasks, self._results, self._show = tasks, results, show
        self._deadline, self._reserve = deadline, reserve

    def _next(self) -> LaneTask | None:
        while time.monotonic() < self._deadline - self._reserve or not self._results:
            if not isinstance(task := next(self._tasks, None), Wait):
                return task
            self._show()
        return None

    def here(self) -> None:
        def tell(_: LaneResult) -> None:
            self._show()

        while task := self._next():
            lane = Lane(task, self._deadline - time.monotonic(), self._reserve, tell)
            self._results[task.number] = lane.result
            lane.run()

    def elsewhere(self, jobs: int) -> None:
        running: dict[futures.Future[LaneResult], int] = {}

        def gather() -> None:
            for future in futures.wait(running, 0.2, futures.FIRST_COMPLETED).done:
                self._results[running.pop(future)] = future.result()
            self._show()

        with contextlib.closing(processes.Pool(jobs)) as pool:
            # The deadline goes by the wall clock, which is the one that processes are sure to share.
            deadline = time.time() + self._deadline - time.monotonic()
            try:
                while time.monotonic() < self._deadline + _GRACE:
                    while len(running) < jobs and (task := self._next()):
                        keep = partial(self._results.__setitem__, task.number)
                        keep(LaneResult())
                        future = pool.submit(_run_lane, task, deadline, self._reserve, on_report=keep)
                        running[future] = task.number
                    if not running:
                        break
                    gather()
            except KeyboardInterrupt:
                pool.interrupt()
                until = time.monotonic() + _GRACE
                with contextlib.suppress(processes.WorkerDied):
                    while running and time.monotonic() < until:
                        gather()
                raise


def _run_lane(task: LaneTask, deadline: float, reserve: float) -> LaneResult:
    lane = Lane(task, deadline - time.time(), reserve, processes.report)
    with contextlib.suppress(KeyboardInterrupt):
        lane.run()
    return lane.result
