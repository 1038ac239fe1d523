"""The pool of worker processes that studies, the fuzzer and the server share.

The pools of the standard library and of Pebble start workers through `multiprocessing`, which imports from
the working folder, so a user's `signal.py` would be run. They also cannot report from a running task.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any, TypeVar

T = TypeVar("T")
# The path is replaced before anything is imported, since `-c` puts the working folder first.
_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as pool; pool.serve()"
_READY = b"rulelang worker\n"  # Whatever Python printed while it started comes before this.
_KILLED = -9


class WorkerDied(OSError):
    """A worker ended in the middle of a task. `how` completes "the process has died"."""

    def __init__(self, code: int) -> None:
        self.how = ", perhaps for lack of memory" if code == _KILLED else f" with exit code {code}"
        super().__init__(f"a worker process has died{self.how}")


class Pool:
    """Runs up to `most` tasks at once. A process starts when it is needed, and one that dies is replaced.

    Functions, arguments and results are pickled. Workers get no Ctrl-C, print to standard error, and end
    with this process even if it is killed.
    """

    def __init__(self, most: int) -> None:
        self._threads = ThreadPoolExecutor(most)  # Each waits on one worker.
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def submit(
        self, function: Callable[..., T], *arguments: Any, on_report: Callable[[Any], object] | None = None
    ) -> Future[T]:
        """`on_report` is called, in another thread, with each value that the task passes to `report`."""
        return self._threads.submit(self._run, (function, arguments), on_report)

    def interrupt(self) -> None:
        """Have each running task's next call of `report` raise KeyboardInterrupt."""
        with self._lock:
            busy = list(self._busy)
        for worker in busy:
            worker.send(b"")

    def close(self) -> None:
        """Stop at once, whatever is under way."""
        with self._lock:
            self._closed, workers = True, [*self._idle, *self._busy]
        for worker in workers:
            worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()

    def _run(self, task: object, on_report: Callable[[Any], object] | None) -> Any:
        data = pickle.dumps(task)
        with self._lock:
            if self._closed:
                raise WorkerDied(0)
            while self._idle and self._idle[-1].process.poll() is not None:
                self._idle.pop().close()
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
        try:
            kind, value = worker.run(data, on_report)
        except BaseException:
            worker.close()
            raise
        finally:
            with self._lock:
                self._busy.remove(worker)
                if worker.process.returncode is None:
                    self._idle.append(worker)
        if kind == "raised":
            raise value[0] from Exception(f"in a worker process:\n{value[1]}")
        return value


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, *_import_path()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # This, and the flag on Windows, keep it from the terminal's Ctrl-C.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self._tasks, self._replies = self.process.stdin, self.process.stdout
        self._sending, self._ready = threading.Lock(), False

    def send(self, data: bytes) -> None:
        with self._sending, contextlib.suppress(OSError, ValueError):  # `run` notices a death.
            _write(self._tasks, data)

    def run(self, task: bytes, on_report: Callable[[Any], object] | None) -> tuple[str, Any]:
        self.send(task)
        self._ready = self._ready or any(line.endswith(_READY) for line in self._replies)
        while (data := _read(self._replies)) is not None:
            kind, value = pickle.loads(data)
            if kind != "report":
                return kind, value
            if on_report:
                on_report(value)
        raise WorkerDied(self.process.wait())

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for stream in (self._tasks, self._replies):
            with contextlib.suppress(OSError):
                stream.close()


def _import_path() -> list[str]:
    """Ours, without the working folder, unless this package is there. A user's bot adds it again, last."""
    home, unwanted = Path(__file__).resolve().parent.parent, Path(os.curdir).resolve()
    folders = (Path(entry).resolve() for entry in sys.path)
    return [str(folder) for folder in folders if folder == home or folder != unwanted]


def _write(stream: IO[bytes], data: bytes) -> None:
    stream.write(len(data).to_bytes(8, "big") + data)
    stream.flush()


def _read(stream: IO[bytes]) -> bytes | None:
    """None if the other end has gone."""
    header = stream.read(8)
    size = int.from_bytes(header, "big")
    data = stream.read(size) if len(header) == 8 else None
    return data if data is not None and len(data) == size else None


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


# ---- In a worker

_to_parent: IO[bytes] | None = None
_interrupted = threading.Event()


def report(value: object) -> None:
    """Send a value to the running task's `on_report`. Outside a worker it does nothing."""
    if _interrupted.is_set():
        _interrupted.clear()
        raise KeyboardInterrupt
    _reply(pickle.dumps(("report", value)))


def _reply(data: bytes) -> None:
    try:
        if _to_parent:
            _write(_to_parent, data)
    except OSError:  # The parent has gone.
        os._exit(0)


def serve() -> None:
    """A worker's main loop. It keeps the pipes to itself, so that a task can neither read nor print there."""
    global _to_parent
    from_parent, _to_parent = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    _to_parent.write(_READY)
    tasks = queue.SimpleQueue[bytes]()

    def listen() -> None:
        while (data := _read(from_parent)) is not None:
            if data:
                _interrupted.clear()
                tasks.put(data)
            else:
                _interrupted.set()
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            function, arguments = pickle.loads(tasks.get())
            reply = pickle.dumps(("returned", function(*arguments)))
        except (Exception, KeyboardInterrupt) as cause:
            reply = pickle.dumps(("raised", (cause, traceback.format_exc())))
        _reply(reply)
