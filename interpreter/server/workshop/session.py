"""The workshop's requests. Whatever loads or plays the text runs in a worker process."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

from interpreter.server import limits
from interpreter.server.connection import Connection, Handlers, Reply
from interpreter.server.messages import Message, Refused
from interpreter.server.offerings import Offerings, files_in, shelf
from interpreter.server.room import Room
from interpreter.server.workshop import assisting, checking, reviewing, showing, starting, trying
from interpreter.server.workshop.drafts import Edit, RulesDraft
from interpreter.server.workshop.variant import Variant, extends_line, plain_name
from rulelang import limits as language_limits
from rulelang.files import lookup, reading

_MOST_LINES, _MOST_FINDINGS = 2000, 50


def _openable(folder: Path) -> dict[str, Path]:
    shipped = {f"shipped:{path.name}": path for path in shelf()}
    return {f"file:{path.name}": path for path in files_in(folder)} | shipped


def _as_data(draft: RulesDraft) -> Reply:
    return {"name": draft.name, "revision": draft.revision}


class WorkshopSession:
    def __init__(self, connection: Connection, room: Room, offerings: Offerings) -> None:
        self._connection, self._room, self._offerings = connection, room, offerings
        self._workers, self._drafts = room.workers, room.store.drafts

    @property
    def handlers(self) -> Handlers:
        return {
            "files": self._files,
            "read": self._read,
            "drafts": self._list_drafts,
            "open_draft": self._open_draft,
            "save_draft": self._save_draft,
            "rename_draft": self._rename_draft,
            "delete_draft": self._delete_draft,
            "check": self._check,
            "colours": self._colours,
            "complete": lambda message: self._at_cursor(assisting.complete, message),
            "hover": lambda message: self._at_cursor(assisting.hover, message),
            "sources": lambda message: self._quickly(assisting.sources, message),
            "reference": lambda message: self._workers.thread(assisting.reference),
            "recipes": lambda message: self._quickly(starting.recipes, message),
            "topics": lambda message: self._quickly(starting.topics, message),
            "nearest": self._nearest,
            "compose": self._compose,
            "removal": self._removal,
            "position": self._position,
            "keep": self._keep,
            "fuzz": self._fuzz,
            "review": self._review,
            "stop_review": self._stop_review,
            "print": self._print,
        }

    async def _variant(self, message: Message) -> Variant:
        return await self._workers.thread(Variant.sent, message, self._offerings)

    async def _quickly(self, function: Callable[..., Any], message: Message, *arguments: Any) -> Any:
        """Run a short job in the workers that are kept free of searches and reviews."""
        return await self._workers.workshop.run(function, await self._variant(message), *arguments)

    # Files and drafts

    async def _files(self, message: Message) -> Reply:
        def listing() -> Reply:
            folder, game = self._offerings.folder, self._offerings.chosen(message)
            return {
                "files": [{"key": key, "name": path.name} for key, path in _openable(folder).items()],
                "game": lookup.shipped_name(game) or game.name,
                "extends": extends_line(game, folder),
                "own": self._offerings.own_variant,
            }

        return await self._workers.thread(listing)

    async def _read(self, message: Message) -> Reply:
        def read() -> Reply:
            path = _openable(self._offerings.folder).get(message.get("key", str))
            if path is None:
                raise Refused("That file is not in the served folder.")
            return {"name": path.name, "text": reading.read(path).text}

        return await self._workers.thread(read)

    async def _list_drafts(self, message: Message) -> Reply:
        drafts = await self._workers.thread(self._drafts.all)
        return {"drafts": [_as_data(draft) for draft in drafts], "folder": str(self._drafts.folder)}

    async def _open_draft(self, message: Message) -> Reply:
        draft = await self._workers.thread(self._drafts.get, message.get("name", str))
        return _as_data(draft) | {"text": draft.text}

    async def _save_draft(self, message: Message) -> Reply:
        name, text, base = message.get("name", str), message.get("text", str), message.get("base", str, "")
        edit = Edit(name, text, base or None, message.get("writer", str), message.get("number", int))
        return _as_data(await self._workers.thread(self._drafts.save, edit))

    async def _rename_draft(self, message: Message) -> Reply:
        await self._workers.thread(self._drafts.rename, message.get("name", str), plain_name(message, "to"))
        return {}

    async def _delete_draft(self, message: Message) -> Reply:
        await self._workers.thread(self._drafts.delete, message.get("name", str))
        return {}

    # Writing

    async def _check(self, message: Message) -> Any:
        return await self._quickly(checking.check, message, message.each("findings", str, _MOST_FINDINGS))

    async def _colours(self, message: Message) -> Reply:
        return await self._workers.thread(assisting.colours, message.each("lines", str, _MOST_LINES))

    async def _at_cursor(self, function: Callable[..., Reply], message: Message) -> Any:
        place = [message.get(key, int) for key in ("line", "character")]
        if not all(0 <= number <= limits.HOST_MESSAGE_BYTES for number in place):
            raise Refused("That place is not in the text.")
        return await self._quickly(function, message, *place)

    async def _nearest(self, message: Message) -> Reply:
        return {"near": await self._quickly(starting.nearest, message, message.get("sentence", str))}

    async def _compose(self, message: Message) -> Any:
        given = message.get("values", dict, {})
        values = {name: Message(given).get(name, str) for name in given}
        part = message.get("kind", str), message.get("part", str)
        return await self._quickly(starting.compose, message, *part, values)

    async def _removal(self, message: Message) -> Any:
        return await self._quickly(
            starting.removal, message, message.get("kind", str), message.get("part", str)
        )

    # Trying

    async def _position(self, message: Message) -> Reply:
        card, players = message.get("card", str), message.each("players", str, language_limits.PLAYERS)
        return await self._workers.searches.run(trying.position, await self._variant(message), card, players)

    async def _keep(self, message: Message) -> Reply:
        save = self._room.store.folder / self._room.entry(message.get("table", str)).plan.save
        return await self._workers.workshop.run(trying.scenario, save, message.get("title", str))

    async def _fuzz(self, message: Message) -> Reply:
        seconds = message.seconds("seconds", 10, limits.FUZZ_SECONDS)
        seed = message.get("seed", int, secrets.randbits(32))
        return await self._workers.searches.run(checking.fuzz, await self._variant(message), seconds, seed)

    async def _review(self, message: Message) -> Reply:
        """One runs at a time, so one that is under way gives its verdict so far."""
        variant, loop = await self._variant(message), asyncio.get_running_loop()
        players = message.get("players", int) if message.has("players") else None
        seconds = message.seconds("seconds", 60, limits.REVIEW_SECONDS)

        def tell(progress: Reply) -> None:
            asyncio.run_coroutine_threadsafe(self._connection.send(progress | {"type": "progress"}), loop)

        self._workers.reviews.interrupt()
        seed = message.get("seed", int, 0)
        found = await self._workers.reviews.run(
            reviewing.review, variant, players, seconds, seed, on_report=tell
        )
        page = found.pop("page")
        return found | {"link": self._room.pages.add(page)}

    async def _stop_review(self, message: Message) -> Reply:
        self._workers.reviews.interrupt()
        return {}

    async def _print(self, message: Message) -> Reply:
        what, paper = message.get("what", str), message.get("paper", str, "a4")
        return {"link": self._room.pages.add(await self._quickly(showing.printed, message, what, paper))}
