"""Runs a study: hands out its games in batches, and adds up what comes back."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable

from attrs import frozen

from interpreter.processes import Pool
from interpreter.studies.plan import StudyPlan
from interpreter.studies.playing import Batch
from interpreter.studies.tally import StudyTally
from interpreter.studies.workers import Processes, ThisProcess, Workers, WorkersLost

_BATCH_SECONDS = 0.4  # Long enough to be worth sending, and short enough to lose to Ctrl-C.
_MOST_WAITING = 1000  # Finished batches that wait for a slow one before them.

Progress = Callable[[int, bool], object]  # Takes the seeds played so far, and whether there is any worker.


@frozen
class Study:
    """`stopped` says why it ended early, if it did: `interrupted`, `failure` or `workers`."""

    plan: StudyPlan
    tally: StudyTally
    stopped: str | None = None
    trouble: str = ""  # What became of the workers.
    engine: str = "python"  # `native` if any worker ran that.
    why_python: str = ""  # If a worker could not build it.


class _OrderedSum:
    """Adds up batches in the order of their games, so that a study always stops at the same failure."""

    def __init__(self, plan: StudyPlan) -> None:
        self._plan = plan
        self.tally = StudyTally.none(len(plan.arms))
        self.waiting: dict[int, Batch] = {}
        self._next = 0
        self._native, self._why_python = False, ""

    @property
    def halted(self) -> bool:
        return bool(self.tally.failed) and not self._plan.keep_going

    @property
    def played(self) -> int:
        return self.tally.tried + sum(batch.tally.tried for batch in self.waiting.values())

    def add(self, batches: list[Batch]) -> None:
        self.waiting.update((batch.start, batch) for batch in batches)
        for batch in batches:
            self._native, self._why_python = (
                self._native or batch.native,
                self._why_python or batch.why_python,
            )
        while self._next in self.waiting and not self.halted:
            batch = self.waiting.pop(self._next)
            self.tally, self._next = self.tally + batch.tally, batch.stop

    def study(self, stopped: str | None, trouble: str = "") -> Study:
        """One that was cut short from outside also has the batches that were finished ahead of their turn."""
        ahead = sorted(self.waiting) if stopped in ("interrupted", "workers") else []
        tally = sum((self.waiting[start].tally for start in ahead), self.tally)
        native = self._native or (self._plan.engine != "python" and not self._why_python)
        return Study(self._plan, tally, stopped, trouble, "native" if native else "python", self._why_python)


def _play(plan: StudyPlan, workers: Workers, total: _OrderedSum, progress: Progress, until: float) -> None:
    sent, under_way, size = 0, 0, 1
    while total.tally.tried < plan.games and not total.halted and time.monotonic() < until:
        room = workers.room()
        while sent < plan.games and under_way < room and len(total.waiting) < _MOST_WAITING:
            stop = sent + min(size, -((sent - plan.games) // room))
            workers.submit(sent, stop)
            sent, under_way = stop, under_way + 1
        batches = workers.collect()
        total.add(batches)
        under_way -= len(batches)
        for batch in batches:
            fitting = batch.tally.tried * _BATCH_SECONDS / max(batch.seconds, 1e-6)
            size = max(1, min(int(fitting), 2 * batch.tally.tried))
        progress(total.played, room > 0)


def _workers(plan: StudyPlan, jobs: int, scheduler: str | None, pool: Pool | None) -> Workers:
    if scheduler is not None:
        from interpreter.studies.cluster import Cluster

        return Cluster(plan, scheduler)
    if min(jobs, plan.games) == 1 and plan.engine == "python":  # A crash in C must spare this process.
        return ThisProcess(plan)
    return Processes(plan, jobs, pool)


def run_study(
    plan: StudyPlan,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = lambda *_: None,
    *,
    pool: Pool | None = None,
    until: float = math.inf,
) -> Study:
    """Play the games. After Ctrl-C or the loss of the workers, it gives those that were finished.

    At the moment `until` of the monotonic clock, it gives the unbroken run of games from the first, which a
    study of just so many repeats. A `pool` is used in the place of new processes, and is left open.
    """
    total = _OrderedSum(plan)
    with contextlib.closing(_workers(plan, jobs, scheduler, pool)) as workers:
        try:
            _play(plan, workers, total, progress, until)
        except KeyboardInterrupt:
            return total.study("interrupted")
        except WorkersLost as cause:
            return total.study("workers", str(cause))
    return total.study("failure" if total.halted else None)
