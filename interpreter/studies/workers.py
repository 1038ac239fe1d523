"""Where batches of games are played: in this process, or in several on this computer."""

from __future__ import annotations

import pickle
from concurrent import futures
from typing import Protocol

from interpreter.processes import Pool, WorkerDied
from interpreter.studies.plan import StudyPlan
from interpreter.studies.playing import Batch, play_batch, play_packed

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


class Processes:
    def __init__(self, plan: StudyPlan, count: int, borrowed: Pool | None = None) -> None:
        self._packed, self._count, self._pool = pickle.dumps(plan), count, borrowed or Pool(count)
        self._borrowed = borrowed is not None
        self._under_way: set[futures.Future[Batch]] = set()

    def room(self) -> int:
        return self._count

    def submit(self, start: int, stop: int) -> None:
        self._under_way.add(self._pool.submit(play_packed, self._packed, start, stop))

    def collect(self) -> list[Batch]:
        done, self._under_way = futures.wait(self._under_way, POLL_SECONDS, futures.FIRST_COMPLETED)
        try:
            return [future.result() for future in done]
        except WorkerDied as death:
            raise WorkersLost(
                f"a process that was playing games has died{death.how}: try fewer `--jobs`"
            ) from None

    def close(self) -> None:
        for future in self._under_way:
            future.cancel()
        if not self._borrowed:
            self._pool.close()
