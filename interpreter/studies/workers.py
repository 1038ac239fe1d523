"""Where batches of games are played: in this process, or in several on this computer."""

from __future__ import annotations

import pickle
from concurrent import futures
from typing import Protocol

from interpreter.native import Unavailable
from interpreter.processes import Pool, WorkerDied
from interpreter.studies.plan import StudyPlan
from interpreter.studies.playing import Batch, play_batch, play_packed, play_singly

POLL_SECONDS = 0.2


class WorkersLost(Exception):
    """No more games can be played. The message says why."""


class Workers(Protocol):
    def room(self) -> int:
        """How many batches to keep under way."""

    def submit(self, start: int, stop: int) -> None: ...

    def collect(self) -> list[Batch]:
        """Wait a little, and give the batches that have been finished since the last call."""

    def close(self) -> None:
        """Stop at once, whatever is under way."""


class ThisProcess:
    def __init__(self, plan: StudyPlan) -> None:
        self._plan = plan
        self._asked: list[tuple[int, int]] = []

    def room(self) -> int:
        return 1

    def submit(self, start: int, stop: int) -> None:
        self._asked.append((start, stop))

    def collect(self) -> list[Batch]:
        return [play_batch(self._plan, *self._asked.pop())]

    def close(self) -> None:
        pass


def why_it_died(death: WorkerDied, pool: Pool, packed: bytes, numbers: range) -> WorkersLost:
    """A batch on the C engine is played once more, to find the game that crashes it."""
    plan: StudyPlan = pickle.loads(packed)
    begun: list[int] = []
    try:
        if plan.engine != "python":
            pool.submit(play_singly, packed, numbers.start, numbers.stop, on_report=begun.append).result()
    except WorkerDied as again:
        if begun:
            return WorkersLost(
                f"the C engine crashed{again.how} in game {begun[-1] + 1:,}, with seed "
                f"{plan.seed_of(begun[-1])}. That is no fault of the rules: `--engine python` plays them"
            )
    return WorkersLost(f"a process that was playing games has died{death.how}: try fewer `--jobs`")


def unbuilt(problem: Unavailable) -> WorkersLost:
    return WorkersLost(f"a worker cannot use the C engine: {problem}")


class Processes:
    def __init__(self, plan: StudyPlan, count: int, borrowed: Pool | None = None) -> None:
        self._packed, self._count, self._pool = pickle.dumps(plan), count, borrowed or Pool(count)
        self._borrowed = borrowed is not None
        self._under_way: dict[futures.Future[Batch], range] = {}

    def room(self) -> int:
        return self._count

    def submit(self, start: int, stop: int) -> None:
        self._under_way[self._pool.submit(play_packed, self._packed, start, stop)] = range(start, stop)

    def collect(self) -> list[Batch]:
        done = futures.wait(self._under_way, POLL_SECONDS, futures.FIRST_COMPLETED).done
        return [self._result(future) for future in done]

    def _result(self, future: futures.Future[Batch]) -> Batch:
        numbers = self._under_way.pop(future)
        try:
            return future.result()
        except WorkerDied as death:
            raise why_it_died(death, self._pool, self._packed, numbers) from None
        except Unavailable as problem:
            raise unbuilt(problem) from None

    def close(self) -> None:
        for future in self._under_way:
            future.cancel()
        if not self._borrowed:
            self._pool.close()
