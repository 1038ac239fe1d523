"""Runs the lanes of a search, in this process or in several, and adds up what they find."""

from __future__ import annotations

import contextlib
import math
import multiprocessing
import os
import pickle
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from multiprocessing import connection
from typing import Any

from interpreter.fuzz.lanes import Harvest, Lane, Task
from interpreter.fuzz.reports import Report, report
from interpreter.fuzz.variations import house_rules
from interpreter.game import Rules
from rulelang.diagnostics import misuse

SECONDS = 10
_FIRST_LANES, _LONGEST_LANE = 100, 1000  # In games. A long lane goes deeper, and short ones share out better.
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
) -> Report:
    """Hunt for inconsistencies until `seconds` have passed or `games` are played; by default, for 10 seconds.

    `vary` also draws settings, and `mix` combinations of those house rules, or of the game's own shelf if
    it is empty. `progress` gets the report so far a few times a second. A KeyboardInterrupt ends the
    search, and the report is given as usual. With one job, no other process is started.
    """
    began = time.monotonic()
    if jobs < 1 or (games is not None and games < 1) or (seconds is not None and not seconds > 0):
        raise misuse("the seconds, the games and the jobs must each be more than 0")
    if seconds is None:
        seconds = math.inf if games else SECONDS
    names, foreign = ([], []) if mix is None else house_rules(rules, mix)
    harvests: dict[int, Harvest] = {}

    def tasks() -> Iterator[Task]:
        number, left = 0, games or math.inf
        while left and not any(harvest.hopeless for harvest in harvests.values()):
            size = int(min(left, _FIRST_LANES * (1 + number // 2), _LONGEST_LANE))
            known = {cause for harvest in harvests.values() for cause in harvest.findings}
            yield Task(rules, seed, number, size, vary, tuple(names), known)
            number, left = number + 1, left - size

    def so_far(interrupted: bool = False) -> Report:
        in_order = [harvests[number] for number in sorted(harvests)]
        return report(rules, in_order, foreign, time.monotonic() - began, interrupted)

    hunt = _Hunt(
        tasks(), harvests, began + seconds, min(seconds / 12, 2), lambda: progress and progress(so_far())
    )
    try:
        hunt.here() if jobs == 1 else hunt.elsewhere(jobs)
    except KeyboardInterrupt:
        return so_far(interrupted=True)
    return so_far()


class _Hunt:
    def __init__(
        self,
        tasks: Iterator[Task],
        harvests: dict[int, Harvest],
        deadline: float,
        reserve: float,
        show: Callable[[], object],
    ) -> None:
        self._tasks, self._harvests, self._show = tasks, harvests, show
        self._deadline, self._reserve = deadline, reserve

    def _next(self) -> Task | None:
        in_time = time.monotonic() < self._deadline - self._reserve
        return next(self._tasks, None) if in_time or not self._harvests else None

    def here(self) -> None:
        def tell(_: Harvest) -> None:
            self._show()

        while task := self._next():
            lane = Lane(task, self._deadline - time.monotonic(), self._reserve, tell)
            self._harvests[task.number] = lane.harvest
            lane.run()

    def elsewhere(self, jobs: int) -> None:
        context, busy, workers = multiprocessing.get_context("spawn"), dict[Any, int](), list[Any]()
        try:
            while len(workers) < jobs and (task := self._next()):
                ours, theirs = context.Pipe()
                worker = context.Process(target=_work, args=(theirs,), daemon=True)
                with _deaf():
                    worker.start()
                workers.append(worker)
                theirs.close()
                self._send(ours, task, busy)
            self._gather(busy, self._deadline + _GRACE, more=True)
        except KeyboardInterrupt:
            for pipe in busy:
                with contextlib.suppress(OSError):
                    pipe.send(None)
            self._gather(busy, time.monotonic() + _GRACE, more=False)
            raise
        finally:
            for worker in workers:
                worker.terminate()
                worker.join()

    def _send(self, pipe: Any, task: Task, busy: dict[Any, int]) -> None:
        """The deadline goes by the wall clock, which is the one that processes are sure to share."""
        pipe.send((task, time.time() + self._deadline - time.monotonic(), self._reserve))
        busy[pipe] = task.number

    def _gather(self, busy: dict[Any, int], until: float, more: bool) -> None:
        while busy and time.monotonic() < until:
            pipe: Any
            for pipe in connection.wait(list(busy), 0.2):
                try:
                    done, self._harvests[busy[pipe]] = pipe.recv()
                except (EOFError, OSError, pickle.UnpicklingError):
                    if more:
                        raise OSError("one of the jobs stopped unexpectedly; try `--jobs 1`") from None
                    done = True
                if done:
                    del busy[pipe]
                    if more and (task := self._next()):
                        self._send(pipe, task, busy)
            self._show()


@contextlib.contextmanager
def _deaf() -> Iterator[None]:
    """A process that is started meanwhile ignores Ctrl-C from its first moment, where the system allows."""
    try:
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    except ValueError:  # Only the main thread handles signals.
        before = None
    try:
        yield
    finally:
        if before is not None:
            signal.signal(signal.SIGINT, before)


def _work(pipe: Any) -> None:
    """Run the lanes that come down the pipe, until None does or the pipe is closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def tell(harvest: Harvest) -> None:
        if pipe.poll():
            raise KeyboardInterrupt
        pipe.send((False, harvest))

    with contextlib.suppress(EOFError, OSError):
        while order := pipe.recv():
            task, deadline, reserve = order
            lane = Lane(task, deadline - time.time(), reserve, tell)
            with contextlib.suppress(KeyboardInterrupt):
                lane.run()
            pipe.send((True, lane.harvest))
