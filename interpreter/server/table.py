"""A table in use: who is connected to it, and what each of them is to be shown."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from interpreter.game import Rules
from interpreter.looks import looks
from interpreter.server import scenes
from interpreter.server.languages import translated
from interpreter.server.legend import legend
from interpreter.server.match import Match
from interpreter.server.pictures import Picture
from interpreter.server.workers import Workers
from interpreter.translation import ENGLISH, Language

T = TypeVar("T")


class LiveTable:
    def __init__(self, match: Match, workers: Workers) -> None:
        """This draws the first pictures, so make it in a thread."""
        self.match, self.plan, self.workers = match, match.plan, workers
        # The rules and their legend in each language that has been asked for.
        self._editions = {ENGLISH: (match.game.rules, legend(match.game.rules, match.looks))}
        self.papers: dict[tuple[str, str], str] = {}  # Its stylesheets and rulebooks, by name and language.
        self.lock = asyncio.Lock()
        self.closed = False
        self.learning = False  # Whether the bot `learned` is still at its lesson.
        self.given_up: set[str] = set()  # Those for whom a pause has waited in vain, until they come back.
        self.shown_by = time.monotonic()  # When the pages will have shown all that has happened.
        self._pictures = self.match.draw()
        self._connections = dict.fromkeys(self.plan.viewers, 0)
        self._changed = asyncio.Event()

    async def act(self, function: Callable[..., T], *arguments: Any, not_before: float = 0) -> T:
        """Call something that may change the match, then show the seats the outcome.

        With `not_before`, a time on the monotonic clock, they cannot tell how long the work took.
        """

        pictures: dict[str, Picture] = {}

        def work() -> T:
            try:
                return function(*arguments)
            finally:
                pictures.update(self.match.draw())

        async with self.lock:
            try:
                return await self.workers.thread(work)
            finally:
                if (early := not_before - time.monotonic()) > 0:
                    await asyncio.sleep(early)
                if any(pictures[seat]["told"] != self._pictures[seat]["told"] for seat in pictures):
                    self.shown_by = time.monotonic() + max(map(self._lag, pictures.items()))
                self._pictures.update(pictures)
                self.stir()

    def _lag(self, drawn: tuple[str, Picture]) -> float:
        """The seconds that a page spends on the scenes before a new picture."""
        new = scenes.since(self._pictures[drawn[0]]["scenes"], drawn[1]["scenes"])
        return sum(scene.seconds for scene in new[:-1])

    async def look(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call something that changes nothing."""
        async with self.lock:
            return await self.workers.thread(function, *arguments)

    async def edition(self, language: Language) -> tuple[Rules, dict[str, Any]]:
        """The table's rules in a language, and their legend."""

        def make() -> tuple[Rules, dict[str, Any]]:
            rules = translated(self.match.game.rules, language, self.plan.own_files)
            return rules, legend(rules, looks(rules))

        if language not in self._editions:
            self._editions[language] = await self.look(make)
        return self._editions[language]

    def picture(self, viewer: str, code: str = "") -> Picture:
        seats = [
            {"name": chair.name, "bot": chair.bot, "here": self.is_here(chair.name)}
            | ({"learning": True} if self.learning and chair.bot == "learned" else {})
            for chair in self.plan.chairs
        ]
        picture = dict(self._pictures[viewer])
        words: Picture = picture.pop("words").get(code, {})
        return picture | words | {"seats": seats}

    def is_here(self, player: str) -> bool:
        return bool(self._connections.get(player))

    @property
    def awaited(self) -> set[str]:
        """The people who are away, and for whom a pause should wait."""
        return {name for name in self.plan.people if not self.is_here(name)} - self.given_up

    @contextlib.contextmanager
    def attended(self, viewer: str) -> Iterator[None]:
        self._connections[viewer] += 1
        self.given_up.discard(viewer)
        self.stir()
        try:
            yield
        finally:
            self._connections[viewer] -= 1
            self.stir()

    def stir(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def next_change(self) -> asyncio.Event:
        """Take it before looking at the table, and wait for it afterwards: then no change is missed."""
        return self._changed

    async def until(self, holds: Callable[[], object]) -> None:
        while not holds():
            await self._changed.wait()
