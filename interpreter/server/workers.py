"""Keeps slow work off the event loop, so that one table never holds up another."""

from __future__ import annotations

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from interpreter.server import limits
from interpreter.server.messages import Refused

T = TypeVar("T")
LOADING = threading.RLock()  # The parser is shared, so threads take turns at loading rules.


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to the server, and ends with it even if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


class Processes:
    """For work that takes long enough to starve the other threads. A process starts when it is needed."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        if self._pool is None:
            self._pool = ProcessPoolExecutor(self._most, multiprocessing.get_context("spawn"), _follow_parent)
        pool = self._pool
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, function, *arguments)
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = None
            raise Refused("The process that was doing this has stopped. Try again.") from None

    def close(self) -> None:
        if self._pool:
            # A shutdown alone would wait for a long search or fuzz to end.
            running = list(self._pool._processes.values())
            for process in running:
                process.terminate()
            self._pool.shutdown(cancel_futures=True)


class Workers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(limits.TABLES + limits.WORKERS)  # No table waits for a thread.
        self.bots = Processes(limits.WORKERS)
        self.workshop = Processes(2)

    async def thread(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)

    def close(self) -> None:
        self.bots.close()
        self.workshop.close()
        self._threads.shutdown(cancel_futures=True)
