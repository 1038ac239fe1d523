"""Builds the C engine for a ruleset with some jobs, loads it, and calls them."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from interpreter.native.building import FLAGS, RUNTIME, Build, Unavailable
from interpreter.native.emitter.source import MOST_SEATS, MOST_ZONES, source
from rulelang.ir import model as m
from rulelang.ir.layout import Layout

_LOCKS: dict[Path, threading.Lock] = {}  # Equal rules share one file, and so one static block.
_WAKE = 0.1  # Seconds between looks for Ctrl-C, which on Windows does not interrupt a wait.


def c_files(
    rules: m.Ruleset, jobs: Sequence[Path], extras: Sequence[m.Expr] = ()
) -> tuple[dict[str, str], Mapping[str, int]]:
    """The files to compile by name, and the positions of the hints. The runtime is one file, for inlining."""
    if rules.players[1] > MOST_SEATS or len(Layout(rules).places) > MOST_ZONES:
        raise Unavailable(
            f"it takes rules for at most {MOST_SEATS} players, with at most {MOST_ZONES:,} zones"
        )
    generated = source(rules, extras)
    files = {path.name: path.read_text(encoding="utf-8") for path in (*RUNTIME.glob("*.h"), *jobs)}
    runtime = (
        f'#line 1 "{path.name}"\n{path.read_text(encoding="utf-8")}' for path in sorted(RUNTIME.glob("*.c"))
    )
    files |= {"sizes.h": generated.sizes, "rules.c": generated.rules, "extras.c": generated.extras}
    files["runtime.c"] = "".join(runtime)
    return files, generated.hints


class Library:
    """`jobs` are `.c` files that include engine.h, with any headers of their own.

    `game_value` has the hints that give a number for the game or a player, at the positions in
    `hints`, and then `extras`.
    """

    def __init__(
        self,
        rules: m.Ruleset,
        jobs: Sequence[Path],
        extras: Sequence[m.Expr] = (),
        flags: Sequence[str] = FLAGS,
    ) -> None:
        files, self.hints = c_files(rules, jobs, extras)
        self._build = Build(files, flags)
        self._lock = _LOCKS.setdefault(self._build.path, threading.Lock())
        self._loaded: ctypes.CDLL | None = None

    def __getstate__(self) -> tuple[Mapping[str, int], Build]:
        return self.hints, self._build

    def __setstate__(self, state: tuple[Mapping[str, int], Build]) -> None:
        self.hints, self._build = state
        self._lock, self._loaded = _LOCKS.setdefault(self._build.path, threading.Lock()), None

    @property
    def is_built(self) -> bool:
        return self._build.path.exists()

    def load(self) -> ctypes.CDLL:
        """Build it, unless it is in the cache. Raises Unavailable."""
        for last in (False, True):
            try:
                self._loaded = self._loaded or ctypes.CDLL(str(self._build.make()))
                return self._loaded
            except OSError as problem:  # The file is damaged, or another process has just pruned it.
                self._build.discard()
                if last:
                    raise Unavailable(f"what the C compiler built cannot be loaded: {problem}") from None
        raise AssertionError

    def call(self, job: str, *arguments: Any) -> int:
        """Run a job. It takes numbers as `Value` and writable buffers as pointers, and gives a `Value`.

        Ctrl-C stops it, so that each game gives up. It is raised once the job has left the buffers alone.
        """
        loaded = self.load()
        function, stopping = loaded[job], ctypes.c_int.in_dll(loaded, "engine_stopping")
        function.restype = ctypes.c_int64
        values = [
            ctypes.c_int64(each)
            if isinstance(each, int)
            else (ctypes.c_char * memoryview(each).nbytes).from_buffer(each)
            for each in arguments
        ]
        results, done = list[int](), threading.Event()

        def run() -> None:
            try:
                results.append(function(*values))
            finally:
                done.set()

        with self._lock:
            stopping.value = 0
            _start(run)
            try:
                while not done.wait(_WAKE):
                    pass
            finally:
                stopping.value = 1
                done.wait()
        return results[0]


def _start(run: Any) -> None:
    """A thread with a stack of a known size: a Mac gives far less by default."""
    before = threading.stack_size(16 * 2**20)
    try:
        threading.Thread(target=run, daemon=True).start()
    finally:
        threading.stack_size(before)


@lru_cache(maxsize=16)
def library(rules: m.Ruleset, jobs: tuple[Path, ...], extras: tuple[m.Expr, ...] = ()) -> Library:
    """Generating the source takes a moment, so a process does it once."""
    return Library(rules, jobs, extras)
