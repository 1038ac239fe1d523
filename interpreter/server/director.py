"""Whatever happens at a table by itself: the clock of a pause, and the moves of bots."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import random
import secrets
import time
from collections.abc import Callable

from attrs import frozen

from interpreter.bots.learning import Lesson, learn
from interpreter.game import Game
from interpreter.server import limits, thinking
from interpreter.server.match import Stale, Unsaved
from interpreter.server.messages import Refused
from interpreter.server.pauses import AWAY, EXTENDED, OPEN, PASS, Pause
from interpreter.server.table import LiveTable

_log = logging.getLogger("rulelang.serve")
_CLOSING = 0.2  # Seconds set aside at the end of every pause for making and saving any answers.
_RETRY = 3.0


@frozen
class _Call:
    """A bot's turn to move."""

    player: str
    ticket: str
    game: Game


class Director:
    def __init__(self, table: LiveTable) -> None:
        self._table, self._match, self._plan = table, table.match, table.plan
        self._seeds = random.Random(secrets.randbits(62))
        self._memories: dict[tuple[str, str], bytes] = {}
        self._stuck: set[tuple[str, str]] = set()  # Players and tickets at which every move breaks a rule.
        self._lesson: Lesson | None = None

    async def run(self) -> None:
        warming, learning = asyncio.create_task(self._warm_up()), asyncio.create_task(self._learn())
        try:
            while True:
                try:
                    await self._step()
                except Unsaved:
                    await asyncio.sleep(_RETRY)
                except Exception:
                    _log.exception("the table of %s met an error, and will try again", self._plan.save)
                    await asyncio.sleep(_RETRY)
        finally:
            warming.cancel()
            learning.cancel()

    async def _step(self) -> None:
        change = self._table.next_change()
        if pause := self._match.pause:
            await self._sit_out(pause)
        elif self._plan.bots and (call := await self._table.look(self._next_call)):
            await self._let_move(call)
        else:
            await change.wait()

    # Pauses

    async def _sit_out(self, pause: Pause) -> None:
        # A bot that has not chosen in time passes: waiting for it would show that it holds an answer.
        bots = [
            asyncio.create_task(self._let_answer(pause, p)) for p in pause.holders if p in self._plan.bots
        ]
        try:
            await self._run_clock(pause)
            await self._table.act(self._time_up, pause, not_before=time.monotonic() + _CLOSING)
            if self._match.pause is pause:
                await self._within(limits.MORE_TIME, lambda: not (pause.thinking and self._plan.pausing))
                await self._table.act(self._match.end_pause, not_before=time.monotonic() + _CLOSING)
        finally:
            for task in bots:
                task.cancel()

    async def _run_clock(self, pause: Pause) -> None:
        """A pause waits once for those who are away, whatever they hold, and then runs its whole time."""
        table, waited = self._table, False
        while self._plan.pausing:
            if table.awaited and not waited:
                waited = True
                await self._wait_for_absent(pause)
            elif waited:
                await asyncio.sleep(self._plan.pause)
                return
            elif not await self._within(self._plan.pause, lambda: table.awaited):
                return

    async def _wait_for_absent(self, pause: Pause) -> None:
        table, absent = self._table, self._table.awaited
        await table.act(self._enter, pause, AWAY)
        await self._within(limits.AWAY_TIME, lambda: not (table.awaited and self._plan.pausing))
        table.given_up |= table.awaited & absent
        await table.act(self._enter, pause, OPEN)

    async def _within(self, seconds: float, holds: Callable[[], object]) -> bool:
        """Waits until something holds, and returns whether that was in time."""
        try:
            await asyncio.wait_for(self._table.until(holds), seconds)
        except asyncio.TimeoutError:
            return False
        return True

    @staticmethod
    def _enter(pause: Pause, phase: str) -> None:
        pause.phase = phase
        pause.starts += phase == OPEN

    def _time_up(self, pause: Pause) -> None:
        if pause.thinking:
            pause.phase = EXTENDED
        else:
            self._match.end_pause()

    async def _let_answer(self, pause: Pause, player: str) -> None:
        holder = pause.holders[player]
        moves = await self._think(player, holder.game)
        if moves and moves[0] in holder.moves:
            pause.chosen[player] = moves[0]

    # Bots

    async def _warm_up(self) -> None:
        if self._plan.bots and not self._plan.over:
            with contextlib.suppress(Refused):
                game = await self._table.look(lambda: self._match.game.copy())
                await self._table.workers.bots.run(thinking.warm_up, game)

    async def _learn(self) -> None:
        """Once a seat has `learned`. It can take minutes, so the game goes on meanwhile."""
        table = self._table
        await table.until(lambda: "learned" in self._plan.bots.values() and not self._plan.over)
        table.learning = True
        table.stir()
        try:
            game = self._match.game
            self._lesson = await table.workers.lessons.run(learn, game.rules, len(game.players))
        except Exception as failure:
            _log.warning("the bot learned could not learn the rules, and plays as greedy does: %s", failure)
        table.learning = False
        table.stir()

    def _next_call(self) -> _Call | None:
        if self._match.pause:
            return None
        for player in self._match.game.to_act:
            if (
                player in self._plan.bots
                and (player, ticket := self._match.ticket(player)) not in self._stuck
            ):
                return _Call(player, ticket, self._match.game.copy())
        return None

    async def _think(self, player: str, game: Game) -> list[str]:
        """Nothing, if the bot has failed."""
        name = self._plan.bots.get(player)
        if name is None:
            return []
        try:
            asked = (game, player, name, self._seeds.getrandbits(62), self._memories.get((player, name)))
            moves, memory = await self._table.workers.bots.run(thinking.think, *asked, self._lesson)
        except Exception as failure:
            _log.warning("the bot %s failed, and moves at random: %s", name, failure)
            return []
        self._memories[player, name] = memory
        return moves

    async def _let_move(self, call: _Call) -> None:
        moves = await self._think(call.player, call.game)
        if moves != [PASS] and self._plan.pace:
            await asyncio.sleep(self._table.shown_by + self._breather() - time.monotonic())
        await self._table.act(self._move, call, moves)

    def _breather(self) -> float:
        """Sealed picks that have just opened take longer to read."""
        latest = next(iter(self._match.lines.values()))[-8:]
        recent = [line["kind"] for line in latest if line["kind"] != "turn"]
        return self._plan.pace * (2 if "reveal" in recent else 1)

    def _move(self, call: _Call, moves: list[str]) -> None:
        """If the bot's own choice breaks a rule, any move that does not keeps the game going."""
        if call.player not in self._plan.bots:
            return
        others: list[str] = list(self._match.moves(call.player))
        self._seeds.shuffle(others)
        for attempt in [moves, *([move] for move in others)]:
            try:
                self._match.move(call.player, call.ticket, attempt)
                return
            except Stale:
                return
            except Unsaved:
                raise
            except Refused as refused:
                if attempt:
                    _log.warning(
                        "%s: `%s: %s`: %s", self._plan.save, call.player, ", ".join(attempt), refused
                    )
        self._stuck.add((call.player, call.ticket))
