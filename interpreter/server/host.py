"""What the host's link may do: run the lobby and the workshop."""

from __future__ import annotations

import asyncio
import secrets
from functools import partial

from attrs import evolve

from interpreter.server import limits, lobby, plans, workshop
from interpreter.server.connection import Connection, Reply
from interpreter.server.messages import Message, Refused
from interpreter.server.offerings import Offerings
from interpreter.server.room import Room, TableEntry
from interpreter.server.site import Site
from interpreter.server.workshop import Variant

_AT_ONCE = 8


class HostSession:
    def __init__(self, connection: Connection, room: Room, offerings: Offerings, site: Site) -> None:
        self._connection, self._room, self._offerings, self._site = connection, room, offerings, site
        self._workers = room.workers

    async def run(self) -> None:
        handlers = {
            "offerings": self._list_offerings,
            "preview": self._preview,
            "deal": self._deal,
            "again": self._again,
            "tables": self._tables,
            "codes": self._codes,
            "arrange": self._arrange,
            "close": self._close,
            "files": self._files,
            "read": self._read,
            "check": self._check,
            "fuzz": self._fuzz,
        }
        self._connection.most_bytes = limits.HOST_MESSAGE_BYTES
        await self._connection.send(
            {
                "type": "host",
                "shared": self._site.shared,
                "bots": plans.BOTS,
                "limits": {"bytes": limits.HOST_MESSAGE_BYTES, "name": limits.NAME_CHARACTERS},
            }
        )
        # Requests overlap, so that the page goes on checking while it fuzzes.
        running = self._room.requests
        async for message in self._connection.messages():
            task = asyncio.create_task(self._connection.answer(message, handlers, self._offerings.folder))
            running.add(task)
            task.add_done_callback(running.discard)
            while len(running) >= _AT_ONCE:
                await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)

    # The lobby

    async def _list_offerings(self, message: Message) -> Reply:
        return await self._workers.thread(self._offerings.listing)

    async def _preview(self, message: Message) -> Reply:
        return await self._workers.thread(lobby.preview, self._offerings, message)

    async def _deal(self, message: Message) -> Reply:
        plan = plans.plan_from(message)
        replaces = self._room.entry(message.get("replaces", str)) if message.has("replaces") else None
        make = partial(lobby.deal, self._offerings, message, plan)
        return self._summary(await self._room.deal(plan, make, replaces))

    async def _again(self, message: Message) -> Reply:
        """The same rules, seats and links, with a new deal."""
        entry = self._entry(message)
        rules, old = (await self._room.table(entry)).match.game.rules, entry.plan
        plan = plans.TablePlan([evolve(chair) for chair in old.chairs], old.pause, old.pace)
        return self._summary(await self._room.deal(plan, partial(lobby.shuffled, rules, plan), entry))

    async def _tables(self, message: Message) -> Reply:
        return {"tables": [self._summary(entry) for entry in reversed(self._room.entries.values())]}

    def _summary(self, entry: TableEntry) -> Reply:
        plan = entry.plan
        seats = [
            {
                "name": chair.name,
                "bot": chair.bot,
                "token": chair.token,
                "link": chair.token and self._site.seat_link(chair.token),
                "here": bool(entry.table and entry.table.is_here(chair.name)),
            }
            for chair in plan.chairs
        ]
        return {
            "key": plan.key,
            "title": plan.title,
            "opened": plan.opened,
            "over": plan.over,
            "pause": plan.pause,
            "save": str(self._room.store.folder / plan.save),
            "seats": seats,
        }

    def _entry(self, message: Message) -> TableEntry:
        return self._room.entry(message.get("table", str))

    async def _codes(self, message: Message) -> Reply:
        chairs = self._entry(message).plan.chairs
        codes = await self._workers.thread(
            lambda: [chair.token and self._site.code(chair.token) for chair in chairs]
        )
        return {"codes": codes}

    async def _arrange(self, message: Message) -> Reply:
        """Change the length of the pause, or hand a person's seat to a bot or back."""
        entry = self._entry(message)
        table, plan = await self._room.table(entry), entry.plan
        pause, bot = message.seconds("pause", plan.pause, limits.LONGEST_PAUSE), plans.bot_named(message)
        chairs = [chair for chair in plan.chairs if chair.name == message.get("seat", str, "")]
        if message.has("seat") and not (chairs and chairs[0].token):
            raise Refused("Only a person's seat can change hands.")

        def arrange() -> None:
            plan.pause = pause
            for chair in chairs:
                chair.bot = bot
            plans.choose_bots(plan, table.match.game.rules)
            table.match.replan()

        await table.act(arrange)
        return self._summary(entry)

    async def _close(self, message: Message) -> Reply:
        await self._room.close(self._entry(message))
        return {}

    # The workshop

    async def _files(self, message: Message) -> Reply:
        return await self._workers.thread(workshop.listing, self._offerings)

    async def _read(self, message: Message) -> Reply:
        return await self._workers.thread(workshop.read, self._offerings.folder, message.get("key", str))

    async def _check(self, message: Message) -> Reply:
        return await self._workers.workshop.run(workshop.check, Variant.sent(message, self._offerings))

    async def _fuzz(self, message: Message) -> Reply:
        variant, seconds = (
            Variant.sent(message, self._offerings),
            message.seconds("seconds", 10, limits.FUZZ_SECONDS),
        )
        seed = message.get("seed", int, secrets.randbits(32))
        return await self._workers.workshop.run(workshop.fuzz, variant, seconds, seed)
