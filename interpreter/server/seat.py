"""What a seat's link may do, and what it is sent. The token alone says whose seat it is."""

from __future__ import annotations

import asyncio
from typing import Any

from interpreter.server import limits, pictures, scenes
from interpreter.server.connection import COME_BACK, Connection, Reply
from interpreter.server.messages import Message, Refused
from interpreter.server.phrases import phrase
from interpreter.server.table import LiveTable
from interpreter.translation import ENGLISH


def _new_scenes(sent: pictures.Picture | None, picture: pictures.Picture) -> list[dict[str, Any]]:
    """A page that has just connected starts in the present."""
    return (
        scenes.as_data(scenes.since(sent["scenes"], picture["scenes"]), picture["view"]["zones"])
        if sent
        else []
    )


class SeatSession:
    def __init__(self, connection: Connection, table: LiveTable, player: str) -> None:
        self._connection, self._table, self._player = connection, table, player
        self._code = ""  # That of the language into which the game is retold.

    async def run(self) -> None:
        table = self._table
        handlers = {"move": self._move, "draft": self._draft, "why": self._why, "time": self._time}
        self._rules, legend = await table.edition(self._connection.language)
        if self._connection.language is not ENGLISH:
            await table.act(table.match.retell, self._player, self._rules)
            self._code = self._rules.language.code
        hello = {"type": "seat", "you": self._player, "table": table.plan.key, "legend": legend}
        await self._connection.send(hello)
        with table.attended(self._player):
            feeding = asyncio.create_task(self._feed())
            try:
                async for message in self._connection.messages():
                    await self._connection.answer(message, handlers)
            finally:
                feeding.cancel()

    async def _feed(self) -> None:
        """Send the picture whenever it is a different one. A slow reader skips some, and delays nobody."""
        table, sent, told = self._table, None, 0
        lines = (
            table.match.retellings[self._player][self._code].lines
            if self._code
            else table.match.lines[self._player]
        )
        while not table.closed:
            change, picture = table.next_change(), table.picture(self._player, self._code)
            if picture != sent:
                story = lines[told : picture["told"]]
                frame = {"type": "picture", "story": story, "scenes": _new_scenes(sent, picture)}
                await self._connection.send(picture | frame)
                sent, told = picture, picture["told"]
            await change.wait()
        # The page comes back, to find the game that has taken over its link or to be told that none has.
        await self._connection.close(COME_BACK, phrase("table_cleared"))

    def _ticket(self, message: Message) -> str:
        if self._table.closed:
            raise Refused(phrase("table_closed"))
        if self._player in self._table.plan.bots:
            raise Refused(phrase("seat_has_bot"))
        return message.get("ticket", str)

    async def _move(self, message: Message) -> Reply:
        moves = message.each("moves", str, limits.PICKS)
        await self._table.act(self._table.match.move, self._player, self._ticket(message), moves)
        return {}

    async def _draft(self, message: Message) -> Reply:
        moves = message.each("moves", str, limits.PICKS)
        draft = await self._table.look(self._table.match.draft, self._player, self._ticket(message), moves)
        picks, options = pictures.as_data(draft.picks), pictures.as_data(draft.options)
        game = draft.game and draft.game.told_by(self._rules)
        asked = game and pictures.asked(game, game.view(self._player))
        return {"picks": picks, "options": options, "asked": asked}

    async def _why(self, message: Message) -> Reply:
        asked = (self._player, self._ticket(message), message.get("card", str), message.get("zone", str))
        return {"reasons": await self._table.look(self._table.match.why_not, *asked, self._code)}

    async def _time(self, message: Message) -> Reply:
        await self._table.act(self._table.match.ask_for_time, self._player, self._ticket(message))
        return {}
