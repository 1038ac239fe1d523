"""A server, from taking its port to putting everything away."""

from __future__ import annotations

import asyncio
import contextlib
import signal
import sys
import threading
from collections.abc import Coroutine, Mapping, Sequence
from pathlib import Path

import uvicorn

from interpreter.server import limits
from interpreter.server.app import make_app
from interpreter.server.languages import Languages
from interpreter.server.offerings import Offerings
from interpreter.server.room import Room
from interpreter.server.site import LOOPBACK, listen
from interpreter.server.store import Store, default_folder
from interpreter.server.workers import Workers

_PING = 10  # Seconds between pings, and to answer one: a phone that has dropped off must soon count as away.


def _run_on_a_selector_loop(work: Coroutine[None, None, None]) -> None:
    """Windows' default loop closes a listening socket for good after one reset connection (CPython 93821)."""
    if sys.version_info >= (3, 11):
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(work)
    else:
        if sys.platform == "win32":
            asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
        asyncio.run(work)


class Server:
    """It holds its port and its folder from the moment that it is made, and serves once it is run."""

    def __init__(
        self,
        rules: Sequence[str],
        settings: Mapping[str, object] | None = None,
        *,
        host: str = LOOPBACK,
        port: int = 0,
        folder: Path | None = None,
        saves: Path | None = None,
        languages: Languages | None = None,
    ) -> None:
        offerings = Offerings(folder or Path.cwd(), rules, settings or {})
        languages = languages or Languages()
        with contextlib.ExitStack() as held:
            self._listener, self.site = listen(host, port)
            held.enter_context(self._listener)
            store = held.enter_context(contextlib.closing(Store(saves or default_folder(self.site.port))))
            workers = held.enter_context(contextlib.closing(Workers()))
            self.room = Room(store, workers, languages.offered.values())
            self._held = held.pop_all()
        self.host_link = self.site.host_link(self.room.host_token)
        config = uvicorn.Config(
            make_app(self.room, offerings, self.site, languages),
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws_max_size=limits.HOST_MESSAGE_BYTES,
            ws_ping_interval=_PING,
            ws_ping_timeout=_PING,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C or a request to terminate, or until another thread calls `stop`."""
        with self._held, contextlib.suppress(KeyboardInterrupt):
            if threading.current_thread() is threading.main_thread():
                before = signal.signal(signal.SIGTERM, signal.default_int_handler)
                self._held.callback(signal.signal, signal.SIGTERM, before)
            _run_on_a_selector_loop(self._serve())

    def stop(self) -> None:
        self._uvicorn.should_exit = True

    async def _serve(self) -> None:
        try:
            await self._uvicorn.serve([self._listener])
        finally:
            await self.room.shut()
