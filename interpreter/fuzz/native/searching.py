"""Runs search.c in a process of its own, and meanwhile replays its handovers for an `Observer`."""

from __future__ import annotations

import contextlib
from array import array
from collections.abc import Iterator
from concurrent import futures

from interpreter.fuzz.habits import Habit, Plan
from interpreter.fuzz.native import handovers as reading
from interpreter.fuzz.native.handovers import Counts, Handover, Interest, Reason
from interpreter.fuzz.native.jobs import SearchJob
from interpreter.fuzz.search import UNDEALT, Observer, Playout, Search, SearchTotals
from interpreter.game import Rules
from interpreter.native import Unavailable
from interpreter.native.isolation import IsolatedJob
from interpreter.processes import WorkerDied
from interpreter.scenarios.budget import Budget

_TOTALS, _HANDOVERS = 1, 2  # Positions among the job's arguments.
_CAPACITY = 2**17
_FAILURES = (Reason.FAULT, Reason.GIVEN_UP, Reason.LONG_TURN)
_OUTGROWN = 10  # If more than one game in so many is too large for the C engine, Python searches better.
_LOOKS = 2
_OURS = "That is a fault of rulelang, not of the rules, and the search went on in Python"


class Unfit(Exception):
    """The C engine cannot search these rules. Any arguments are warnings."""


class NativeSearch:
    """`rules` are those of the job's variation, with the option `cover`."""

    def __init__(
        self,
        rules: Rules,
        job: SearchJob,
        seed: int,
        budget: Budget,
        observer: Observer,
        totals: SearchTotals,
    ) -> None:
        self._rules, self._job, self._seed = rules, job, seed
        self._budget, self._observer, self._totals = budget, observer, totals
        self._python = Search(rules, seed, budget, observer, totals)
        self._counts = Counts()
        self._outgrown = 0  # How often the C engine gave up where Python can play on.

    @property
    def won(self) -> bool:
        return bool(self._counts.can_be_won) or self._python.won

    @property
    def cannot_deal(self) -> bool:
        return self._counts.games >= UNDEALT and not (self._counts.dealt or self._outgrown)

    def batches(self, games: int) -> Iterator[Counts]:
        """Gives the counts so far a few times a second. Raises Unfit."""
        buffers = self._job.facts, reading.empty_totals(self._rules), array("q", [0]) * _CAPACITY
        try:
            job = IsolatedJob(
                self._job.library, "fuzz_search", *buffers, _CAPACITY, self._seed >> 1, min(games, 2**62)
            )
        except OSError as problem:
            raise Unfit(f"the search went on in Python, since the C engine cannot run: {problem}") from None
        with contextlib.closing(job):
            batch = job.start()
            while not (self._counts.finished or self.cannot_deal):
                handed = list(reading.handovers(job.read(_HANDOVERS, self._wait(job, batch))))
                totals = job.read(_TOTALS)
                batch = job.start()
                self._count(reading.counts_of(totals))
                yield self._counts
                # Nothing counts as reached until what failed on the way has been looked into.
                for each in handed:
                    if each.reason in _FAILURES:
                        self._replay(each)
                reading.note_coverage(totals, self._rules, self._totals.coverage)
                for each in handed:
                    if each.reason not in _FAILURES:
                        self._replay(each)
                if self._outgrown > _OUTGROWN + self._counts.games / _OUTGROWN:
                    raise Unfit

    def _wait(self, job: IsolatedJob, batch: futures.Future[int]) -> int:
        while not futures.wait([batch], 0.05).done:
            self._budget.spend(0)
        try:
            return batch.result()
        except WorkerDied as death:
            last = reading.counts_of(job.read(_TOTALS))
            where = f" in {_game(last.seats, last.seed)}" if last.seats else ""
            raise Unfit(f"the C engine crashed{where}: its process has died{death.how}. {_OURS}") from None
        except (Unavailable, OSError) as problem:
            raise Unfit(f"the search went on in Python, since the C engine cannot run: {problem}") from None

    def _count(self, now: Counts) -> None:
        totals, before, self._counts = self._totals, self._counts, now
        totals.games += now.games - before.games
        totals.moves += now.moves - before.moves
        totals.unfinished += now.unfinished - before.unfinished
        totals.coverage.won += now.won - before.won
        totals.coverage.drawn += now.drawn - before.drawn

    def _replay(self, handover: Handover) -> None:
        observer, plan = self._observer, Plan(handover.seed, (Habit(),) * handover.seats)
        self._budget.spend()
        try:
            playout = Playout(plan.deal(self._rules), plan, None, from_deal=False)
        except Exception as error:
            return observer.not_dealt(plan, error)
        if not handover.first:
            observer.dealt(playout)
        if not self._follow(playout, handover):
            return
        if handover.reason is Reason.WHOLE_GAME:
            observer.ended(playout)
        elif handover.reason is Reason.LONG_TURN:
            observer.check(playout, "turns")
        elif handover.reason is Reason.SAMPLE:
            observer.check(playout, "cards")
        elif not observer.check(playout, "moves"):
            if handover.reason is Reason.FAULT:
                raise _disagreement(handover, len(handover.packed))
            self._outgrown += 1
            self._python.resume(playout)

    def _follow(self, playout: Playout, handover: Handover) -> bool:
        """Makes the moves, and says whether none failed."""
        game, observer = playout.game, self._observer
        for number, step in enumerate(handover.steps()):
            self._budget.spend()
            player, move = game.players[step.seat], None
            rare = number >= handover.first and step.interest == Interest.RARE
            for _ in range(_LOOKS * rare):  # What a rule gives away shows in the position before it runs.
                observer.check(playout, "secrets", whole=False)
            try:
                moves = game.legal_moves(player)
                if len(moves) == step.listed:
                    move = player, moves[step.position]
                    game.apply(*move)
            except Exception as error:
                observer.failed(playout, error, move)
                return False
            if move is None:
                raise _disagreement(handover, number)
            playout.trail = playout.trail, move
            if number >= handover.first and not game.over:
                observer.moved(playout, step.interest != Interest.PLAIN)
                for name in ("secrets", "moves") * rare:
                    observer.check(playout, name, whole=False)
        return True


def _game(seats: int, seed: int) -> str:
    return f"a game for {seats} with seed {seed}"


def _disagreement(handover: Handover, moves: int) -> Unfit:
    where = f"after {moves:,} moves of {_game(handover.seats, handover.seed)}"
    return Unfit(f"the C engine and the Python engine disagree {where}. {_OURS}")
