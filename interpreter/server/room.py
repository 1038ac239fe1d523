"""All the tables of one server, and the tokens that lead to them."""

from __future__ import annotations

import asyncio
import hashlib
import logging
from collections.abc import Callable, Iterable

from attrs import Factory, define

from interpreter.play import saves
from interpreter.play.record import Record
from interpreter.server import limits
from interpreter.server.director import Director
from interpreter.server.match import Match
from interpreter.server.messages import Refused
from interpreter.server.pages import Pages
from interpreter.server.phrases import phrase
from interpreter.server.plans import TablePlan, choose_bots
from interpreter.server.store import Store
from interpreter.server.table import LiveTable
from interpreter.server.workers import LOADING, Workers
from interpreter.translation import Language
from rulelang.diagnostics import RulesError

_log = logging.getLogger("rulelang.serve")


def _digest(token: str) -> bytes:
    """Tokens are looked up by digest, so the time that a wrong guess takes says nothing about a right one."""
    return hashlib.sha256(token.encode()).digest()


@define
class TableEntry:
    """A table that is known. After a restart, its game is read back when somebody first comes to it."""

    plan: TablePlan
    table: LiveTable | None = None
    director: asyncio.Task[None] | None = None
    opening: asyncio.Lock = Factory(asyncio.Lock)
    being_replaced: bool = False


class Room:
    def __init__(self, store: Store, workers: Workers, languages: Iterable[Language] = ()) -> None:
        self.store, self.workers = store, workers
        self.languages = tuple(languages)  # Those that a player may pick.
        self.host_token = store.host_token()
        self.entries: dict[str, TableEntry] = {}
        self._seats: dict[bytes, tuple[TableEntry, str]] = {}
        self.requests: set[asyncio.Task[None]] = set()  # The host's. Each runs on if its page is closed.
        self.pages = Pages()
        self._dealing = 0
        for plan in store.plans(_log.warning):
            self._add(TableEntry(plan))

    def is_host(self, token: str) -> bool:
        return _digest(token) == _digest(self.host_token)

    def seat(self, token: str) -> tuple[TableEntry, str] | None:
        return self._seats.get(_digest(token))

    def entry(self, key: str) -> TableEntry:
        if key not in self.entries:
            raise Refused(phrase("table_gone"))
        return self.entries[key]

    async def deal(
        self, plan: TablePlan, make: Callable[[], Record], replaces: TableEntry | None = None
    ) -> TableEntry:
        """Open a table for what `make` gives. People at a table that it replaces keep their links."""
        if len(self.entries) + self._dealing - bool(replaces) >= limits.TABLES:
            raise Refused(f"There are {limits.TABLES} tables, which is the limit. Close one first.")
        if replaces and (replaces.being_replaced or replaces.plan.key not in self.entries):
            raise Refused("A new game has already been dealt at that table.")
        tokens = {chair.name: chair.token for chair in replaces.plan.chairs} if replaces else {}
        for chair in plan.chairs:
            chair.token = chair.token and (tokens.get(chair.name) or chair.token)

        def work() -> LiveTable:
            with LOADING:
                record = make()
            choose_bots(plan, record.game.rules)
            record.bots = plan.bots
            file = saves.SaveFile.named_for(record.game.rules, self.store.folder)
            # The windows of a scenario's own moves are in the past.
            plan.windows = sum(len(game.windows()) for game in record.positions) if record.moves else 0
            plan.title, plan.save = record.game.rules.title, file.write(record).name
            table = LiveTable(Match(plan, record, file, self.store), self.workers)
            self.store.keep(plan)
            return table

        self._dealing += 1
        if replaces:
            replaces.being_replaced = True
        try:
            table = await self.workers.thread(work)
        except BaseException:
            if replaces:
                replaces.being_replaced = False
            raise
        finally:
            self._dealing -= 1
        entry = self._add(TableEntry(plan))
        self._start(entry, table)
        if replaces and replaces.plan.key in self.entries:
            await self.close(replaces)
        return entry

    async def table(self, entry: TableEntry) -> LiveTable:
        async with entry.opening:
            self.entry(entry.plan.key)
            return entry.table or self._start(entry, await self.workers.thread(self._reopen, entry.plan))

    async def close(self, entry: TableEntry) -> None:
        """Its links stop working, unless another table has taken them over. The saved game stays."""
        async with entry.opening:
            self.entry(entry.plan.key)
            await self._stop(entry)
            del self.entries[entry.plan.key]
            self._seats = {}
            for other in list(self.entries.values()):  # After a kill in mid-deal, two can have one link.
                self._add(other)
            if entry.table:
                entry.table.closed = True
                entry.table.stir()
            await self.workers.thread(self.store.forget, entry.plan)

    async def shut(self) -> None:
        await asyncio.gather(*map(self._stop, self.entries.values()))

    def _add(self, entry: TableEntry) -> TableEntry:
        self.entries[entry.plan.key] = entry
        self._seats |= {
            _digest(chair.token): (entry, chair.name) for chair in entry.plan.chairs if chair.token
        }
        return entry

    def _reopen(self, plan: TablePlan) -> LiveTable:
        try:
            with LOADING:
                record, file = saves.open_save(self.store.folder / plan.save, windows=True)
            if record.game.players != tuple(chair.name for chair in plan.chairs):
                raise Refused(phrase("save_has_others"))
        except RulesError as failure:
            _log.warning("%s", failure)  # It could quote a move, so it is for the host's terminal alone.
            raise Refused(phrase("save_unreadable")) from None
        if file.path.parent != self.store.folder:  # It was edited, and must not be written over.
            file = saves.SaveFile.named_for(record.game.rules, self.store.folder)
        record.bots = plan.bots
        return LiveTable(Match(plan, record, file, self.store), self.workers)

    def _start(self, entry: TableEntry, table: LiveTable) -> LiveTable:
        entry.table, entry.director = table, asyncio.create_task(Director(table).run())
        return table

    async def _stop(self, entry: TableEntry) -> None:
        if entry.table and entry.director:
            async with entry.table.lock:  # Not in the middle of a move.
                entry.director.cancel()
