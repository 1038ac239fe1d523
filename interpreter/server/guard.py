"""Turns away requests from other sites, and puts the security headers on every response."""

from __future__ import annotations

import re
import time
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from interpreter.server import limits

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^\[\]:]+))(?::[0-9]{1,5})?")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self' ws://{host}; frame-src 'self'; frame-ancestors 'none'; base-uri 'none'; "
    "form-action 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    """`Host` stops a foreign name that resolves to this computer; `Origin` stops a foreign page."""

    def __init__(self, app: ASGIApp, names: frozenset[str]) -> None:
        self._app, self._names = app, names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        problem = self._problem(host, headers.get("origin"))

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                outgoing = MutableHeaders(scope=message)
                outgoing.update(_HEADERS)
                # Older Safari does not count a WebSocket as 'self'.
                outgoing.setdefault(
                    "content-security-policy", _POLICY.format(host="localhost" if problem else host)
                )
            await send(message)

        if not problem:
            await self._app(scope, receive, with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await PlainTextResponse(problem, 403)(scope, receive, with_headers)

    def _problem(self, host: str, origin: str | None) -> str | None:
        found = _HOST.fullmatch(host)
        if not found or (found[1] or found[2]) not in self._names:
            return "This server does not go by that name. Use the link that `rulelang serve` gave."
        if origin is not None and origin.lower() != f"http://{host}":
            return "This server answers only its own page."
        return None


class Allowance:
    """How many messages one connection may still send."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._last = clock, clock()
        self._left = float(limits.MESSAGE_BURST)

    def spend(self) -> bool:
        now = self._clock()
        self._left = (
            min(limits.MESSAGE_BURST, self._left + (now - self._last) * limits.MESSAGES_PER_SECOND) - 1
        )
        self._last = now
        return self._left >= 0
