"""Builds and runs a library in another process, which can be ended at once and may crash without harm."""

from __future__ import annotations

import contextlib
import mmap
import os
import tempfile
from array import array
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

from interpreter import processes
from interpreter.native.building import Unavailable
from interpreter.native.choosing import choose
from interpreter.native.library import Library

_VALUE_BYTES = 8
_job: list[Any] = []  # In a worker: the library, the job's name and its arguments.


def choose_apart(library: Library, python_seconds: float) -> tuple[str, list[str]]:
    """`choose` for `auto`, as a task for a pool. It also gives what there is to tell."""
    remarks: list[str] = []
    return choose("auto", lambda: [library], python_seconds, remarks.append), remarks


class IsolatedJob:
    """A job that is called again and again with the same arguments, in a process of its own.

    The arrays among them are copied to shared memory, where `read` finds them even after a crash.
    """

    def __init__(self, library: Library, job: str, *arguments: int | array[int]) -> None:
        self._places: list[int | slice] = []
        handle, self._path = tempfile.mkstemp(prefix="rulelang-")
        with open(handle, "r+b") as file:
            for each in arguments:
                start = file.tell()
                self._places.append(each if isinstance(each, int) else slice(start, start + file.write(each)))
            file.flush()
            self._memory = mmap.mmap(handle, 0)
        self._pool = processes.Pool(1)
        self._unsent: tuple[Any, ...] = (library, job, self._path, self._places)

    def start(self) -> Future[int]:
        """The future raises WorkerDied after a crash, or Unavailable."""
        unsent, self._unsent = self._unsent, ()
        return self._pool.submit(_open_and_call if unsent else _call, *unsent)

    def read(self, argument: int, count: int | None = None) -> array[int]:
        """One of the arrays, or its first values, as the job has left it."""
        place = self._places[argument]
        assert isinstance(place, slice)
        return array(
            "q",
            self._memory[place.start : place.stop if count is None else place.start + count * _VALUE_BYTES],
        )

    def close(self) -> None:
        self._pool.close()
        self._memory.close()
        with contextlib.suppress(OSError):
            os.unlink(self._path)


def _open_and_call(library: Library, job: str, path: str, places: Sequence[int | slice]) -> int:
    with open(path, "r+b") as file:
        memory = memoryview(mmap.mmap(file.fileno(), 0))
    with contextlib.suppress(
        OSError
    ):  # Except on Windows, nothing is then left if both processes are killed.
        os.unlink(path)
    _job[:] = library, job, *(each if isinstance(each, int) else memory[each] for each in places)
    return _call()


def _call() -> int:
    if not _job:  # The pool has replaced a worker that was killed between two calls.
        raise Unavailable("its process was killed")
    library, *arguments = _job
    return int(library.call(*arguments))
