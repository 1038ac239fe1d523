"""Keeps slow work off the event loop, so that one table never holds up another."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from interpreter.processes import Pool, WorkerDied
from interpreter.server import limits
from interpreter.server.messages import Refused

T = TypeVar("T")
LOADING = threading.RLock()  # The parser is shared, so threads take turns at loading rules.


class Processes(Pool):
    """For work that takes long enough to starve the other threads."""

    async def run(
        self, function: Callable[..., T], *arguments: Any, on_report: Callable[[Any], object] | None = None
    ) -> T:
        try:
            return await asyncio.wrap_future(self.submit(function, *arguments, on_report=on_report))
        except WorkerDied:
            raise Refused("The process that was doing this has stopped. Try again.") from None


class Workers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(limits.TABLES + limits.WORKERS)  # No table waits for a thread.
        self.bots = Processes(limits.WORKERS)
        self.lessons = Processes(2)
        self.workshop = Processes(2)  # For the checks and hints that run as the host types.
        self.searches = Processes(2)
        self.reviews = Processes(1)  # A review starts processes of its own, one for each core.

    async def thread(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)

    def close(self) -> None:
        self.bots.close()
        self.lessons.close()
        self.workshop.close()
        self.searches.close()
        self.reviews.close()
        self._threads.shutdown(cancel_futures=True)
