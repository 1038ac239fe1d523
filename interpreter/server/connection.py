"""One WebSocket: its limits, and the reply to each request."""

from __future__ import annotations

import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from interpreter.server import limits, problems
from interpreter.server.guard import Allowance
from interpreter.server.match import Stale
from interpreter.server.messages import Message, Refused
from interpreter.server.phrases import in_language, phrase
from interpreter.translation import ENGLISH
from rulelang.diagnostics import RulesError

Reply = dict[str, Any]
Handlers = Mapping[str, Callable[[Message], Awaitable[Reply]]]

_log = logging.getLogger("rulelang.serve")
# Close codes. After FINAL, the page shows the reason and does not try again.
BAD_DATA, TOO_FAST, TOO_LARGE, COME_BACK, TOO_MANY, FINAL = 1003, 1008, 1009, 1012, 1013, 4000
_MOST_REASON_BYTES = 120  # A WebSocket's closing frame has room for little more.


class Dismissed(Exception):
    def __init__(self, code: int, reason: str) -> None:
        self.code, self.reason = code, reason


class Connection:
    def __init__(self, socket: WebSocket) -> None:
        self._socket, self._allowance = socket, Allowance()
        self.language = ENGLISH  # That of a player's page. The host's is English.
        self.most_bytes = limits.SEAT_MESSAGE_BYTES

    async def receive(self) -> Message:
        event = await self._socket.receive()
        if event["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if not self._allowance.spend():
            raise Dismissed(TOO_FAST, phrase("too_many_messages"))
        text = event.get("text") or ""
        if len(text.encode()) > self.most_bytes:
            raise Dismissed(TOO_LARGE, phrase("too_large"))
        try:
            return Message.parse(text)
        except Refused as refused:
            raise Dismissed(BAD_DATA, str(refused)) from None

    async def messages(self) -> AsyncIterator[Message]:
        while True:
            yield await self.receive()

    async def send(self, frame: Reply) -> None:
        """A connection that has gone is noticed by whoever is receiving on it."""
        try:
            await self._socket.send_text(json.dumps(frame, separators=(",", ":")))
        except (WebSocketDisconnect, RuntimeError):
            return

    async def close(self, code: int, reason: str) -> None:
        words = in_language(reason, self.language).encode()
        try:
            await self._socket.close(code, words[:_MOST_REASON_BYTES].decode(errors="ignore"))
        except (WebSocketDisconnect, RuntimeError):
            return

    async def answer(self, message: Message, handlers: Handlers, folder: Path | None = None) -> None:
        """Errors in rules are told only to the host, who alone gives a `folder`."""
        number, reply = None, Reply()
        try:
            number = message.get("id", int, 0)
            kind = message.get("type", str)
            if kind in handlers:
                reply = await handlers[kind](message)
            elif kind != "ping":
                raise Refused("That is not something that this link may ask for.")
        except Refused as refused:
            reply = {
                "error": in_language(refused.message, self.language),
                "stale": isinstance(refused, Stale),
            }
        except Exception as failure:
            if folder and isinstance(failure, RulesError):
                found = problems.as_data(failure.problems, folder)
                reply = {"error": found[0]["message"], "problems": found}
            elif folder and isinstance(failure, OSError):
                reply = {"error": f"{failure.filename or 'The disk'}: {failure.strerror or failure}"}
            else:
                _log.exception("a request failed")
                reply = {"error": in_language(phrase("server_error"), self.language)}
        await self.send(reply | {"type": "reply", "id": number})
