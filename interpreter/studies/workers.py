"""Where batches of games are played: in this process, or in several on this computer."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from multiprocessing import connection
from typing import Any, Protocol

from interpreter.studies.plan import Plan
from interpreter.studies.playing import Batch, play_batch, play_packed

POLL_SECONDS = 0.2
_MOST_ON_WINDOWS = 60  # It cannot wait on many more pipes at once.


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


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


class ThisProcess:
    def __init__(self, plan: Plan) -> None:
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
    """Processes that are spawned on every system, as they must be on Windows and a Mac.

    Each has a pipe of its own. The standard library's pools share one, so they either cannot be stopped
    in mid-task or wait for ever on a process that has died.
    """

    def __init__(self, plan: Plan, count: int) -> None:
        self._packed = pickle.dumps(plan)
        self._count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
        self._processes: list[Any] = []
        self._idle: list[Any] = []
        self._busy: list[Any] = []

    def room(self) -> int:
        return self._count

    def _spawn(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with _interrupts_held():
            process.start()
            self._processes.append(process)
        theirs.close()
        return ours

    def submit(self, start: int, stop: int) -> None:
        pipe = self._idle.pop() if self._idle else self._spawn()
        self._busy.append(pipe)
        with _noticing_deaths():
            pipe.send((self._packed, start, stop))

    def collect(self) -> list[Batch]:
        ready: list[Any] = connection.wait(self._busy, POLL_SECONDS)
        for pipe in ready:
            self._busy.remove(pipe)
            self._idle.append(pipe)
        with _noticing_deaths():
            return [pipe.recv() for pipe in ready]

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()
        for pipe in self._idle + self._busy:
            pipe.close()


@contextlib.contextmanager
def _noticing_deaths() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        raise WorkersLost(
            "a process that was playing games has died, perhaps for lack of memory: try fewer `--jobs`"
        ) from None


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C reaches every process. One that starts with it held shows no traceback while it loads."""
    if sys.platform == "win32":
        yield
    else:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # The first process would start it, which lets go of Ctrl-C.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr  # What a bot prints is no part of the results.
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        while True:
            pipe.send(play_packed(*pipe.recv()))


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
