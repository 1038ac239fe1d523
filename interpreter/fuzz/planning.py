"""Divides a search into lanes, and decides which of them run on the C engine.

Each variation is a ruleset of its own, which would need a build. Two are worth that: the rules as they were
given, and the rules with all of `mix`, where every pair of house rules meets. Python searches the others.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from concurrent import futures

from attrs import evolve

from interpreter import native, processes
from interpreter.fuzz.lanes import LaneResult, LaneTask
from interpreter.fuzz.native.jobs import SearchJob, search_job
from interpreter.fuzz.variations import Variation, VariationLoader
from interpreter.native.choosing import BUILD_SECONDS
from interpreter.native.isolation import choose_apart

# In games. A long lane goes deeper, and short ones share out better.
_FIRST_LANES, _LONGEST_LANE = 100, 1000
_NATIVE_LANE, _TIMED_NATIVE_LANE = 1000, 5000
_VARIED_NATIVE_LANE = 200  # Where variations are asked for, most of the time is theirs.
_SHORTEST_NATIVE = 2  # Seconds. It takes a moment to start the process, even if there is nothing to build.


class Wait:
    """The next lane needs a library that is still being built."""


class Planner:
    """With a number of `games`, the lanes are the same whatever is cached and however long a build takes.

    Otherwise Python searches until a library is built.
    """

    def __init__(
        self,
        first: LaneTask,
        games: int | None,
        results: Mapping[int, LaneResult],
        tell: Callable[[str], None],
    ) -> None:
        self._first, self._games, self._results, self._tell = first, games, results, tell
        self._varied = bool(first.vary or first.mix)
        self._jobs: list[SearchJob] = []
        self._builder = processes.Pool(1)
        self._builds: dict[Variation, futures.Future[tuple[str, list[str]]]] = {}
        self._python_first = False

    def close(self) -> None:
        self._builder.close()

    def choose_engine(self, wanted: str, seconds: float) -> None:
        """For `native` it waits for the libraries. For `auto` they are built meanwhile."""
        too_short = seconds < _SHORTEST_NATIVE or (self._games or math.inf) <= _FIRST_LANES
        if wanted == "auto" and too_short:
            return
        apart = wanted == "auto" and seconds >= BUILD_SECONDS
        self._python_first = wanted == "auto" and self._games is not None

        def needed_now() -> list[native.Library]:
            loader = VariationLoader(self._first.rules)
            variations = dict.fromkeys([loader.stackable(self._first.mix), Variation()])
            self._jobs = [search_job(loader, each, self._first.changes) for each in variations]
            return [] if apart else [job.library for job in self._jobs]

        if native.choose(wanted, needed_now, seconds, self._tell) == "python":
            self._jobs = []
        for job in self._jobs:
            if not job.library.is_built:
                self._builds[job.variation] = self._builder.submit(choose_apart, job.library, seconds)

    def _drop_failures(self) -> None:
        failed = {result.unfit for result in self._results.values()}
        for variation, build in list(self._builds.items()):
            if build.done():
                del self._builds[variation]
                engine, remarks = ("python", []) if build.exception() else build.result()
                failed |= {variation} if engine == "python" else set()
                for remark in remarks:
                    self._tell(remark)
        self._jobs = [job for job in self._jobs if job.variation not in failed]

    def tasks(self) -> Iterator[LaneTask | Wait]:
        """The lanes in order. Among variations, each library gets one after each whole lane of Python's."""
        number, in_python, left = 0, 0, self._games or math.inf
        due = [] if self._python_first else list(self._jobs)
        while left and not any(result.hopeless for result in self._results.values()):
            self._drop_failures()
            due = [job for job in due if job in self._jobs]
            ready = [job for job in due if job.library.is_built or job.variation not in self._builds]
            if self._games and ready != due:
                futures.wait(self._builds.values(), 0.1)
                yield Wait()
                continue
            known = {cause for result in self._results.values() for cause in result.findings}
            task = evolve(self._first, number=number, known=known, counted=self._games is not None)
            if ready:
                due = [job for job in due if job is not ready[0]] if self._varied else due
                task = evolve(task, games=self._native_size(left), native=ready[0])
            else:
                size = int(min(left, _FIRST_LANES * (1 + in_python // 2), _LONGEST_LANE))
                task = evolve(task, games=size, rank=in_python, awaited=tuple(job.library for job in due))
                in_python, due = in_python + 1, due or list(self._jobs)
            yield task
            number, left = number + 1, left - task.games

    def _native_size(self, left: float) -> int:
        if self._varied:
            return math.ceil(min(left / 4, _VARIED_NATIVE_LANE))
        return int(min(left, _NATIVE_LANE if self._games else _TIMED_NATIVE_LANE))
