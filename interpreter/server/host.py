"""What the host's link may do: run the lobby and the workshop."""

from __future__ import annotations

import asyncio
from functools import partial

from attrs import evolve

from interpreter.server import limits, lobby, plans
from interpreter.server.connection import Connection, Reply
from interpreter.server.messages import Message, Refused
from interpreter.server.offerings import Offerings
from interpreter.server.room import Room, TableEntry
from interpreter.server.site import Site
from interpreter.server.workshop.session import WorkshopSession

_AT_ONCE = 16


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
            **WorkshopSession(self._connection, self._room, self._offerings).handlers,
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

    async def _list_offerings(self, message: Message) -> Reply:
        return await self._workers.thread(self._offerings.listing)

    async def _preview(self, message: Message) -> Reply:
        return await self._workers.thread(lobby.preview, await self._selection(message), self._offerings)

    async def _selection(self, message: Message) -> lobby.Selection:
        return await self._workers.thread(
            lobby.Selection.sent, message, self._offerings, self._room.store.drafts
        )

    async def _deal(self, message: Message) -> Reply:
        plan = plans.plan_from(message)
        replaces = self._room.entry(message.get("replaces", str)) if message.has("replaces") else None
        make = partial(lobby.deal, await self._selection(message), message, plan, self._room.languages)
        return self._summary(await self._room.deal(plan, make, replaces))

    async def _again(self, message: Message) -> Reply:
        """The same rules, seats and links, with a new deal. No bot stands in for somebody who is there."""
        entry = self._entry(message)
        table, old = await self._room.table(entry), entry.plan
        chairs = [evolve(chair, bot=None if table.is_here(chair.name) else chair.bot) for chair in old.chairs]
        plan = plans.TablePlan(chairs, old.pause, old.pace, trial=old.trial, house_rules=old.house_rules)
        plan.translated_changes, plan.own_files = old.translated_changes, old.own_files
        rules, plan.changes = table.match.game.rules, old.changes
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
            "trial": plan.trial,
            "house_rules": plan.house_rules,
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
