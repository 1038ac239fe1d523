"""Runs a compiled ruleset from one question to the next.

Every procedure takes the state and a position, and returns True if it had to pause. It has then left
a frame on the stack from which it goes on later, so nothing of a game lives in Python's own stack.
The procedures here are the engine's own: they ask the questions.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from interpreter.engine.compiled import Compiled, Function
from interpreter.engine.emitter.writer import Options
from interpreter.engine.faults import fail
from interpreter.engine.seating import seats
from interpreter.engine.settling import Settler
from interpreter.engine.state import (
    ANSWERS,
    ASK,
    BEGIN,
    END_STEP,
    ENDED,
    KIND,
    OPEN,
    PASS,
    RESTART,
    REVEAL,
    SEALED,
    SETTLE,
    STAGE,
    TURN_BEGAN,
    WINDOW,
    Binding,
    Listing,
    State,
    actor_slot,
    new_state,
)
from interpreter.errors import Fault, GameOver
from rulelang import limits
from rulelang.diagnostics import listing
from rulelang.ir import model as m
from rulelang.ir.layout import VOLATILE
from rulelang.ir.lowered import Check, TurnState

Given = tuple[Any, ...]  # The values of `Question.given`.
Picks = tuple[tuple[Binding, ...], ...]
SETTLED, NEXT, ANSWERED, PICKED = range(BEGIN + 1, 5)  # Positions in the engine's procedures.


class Machine:
    def __init__(self, rules: m.Ruleset, options: Options) -> None:
        self.rules, self._windows = rules, options.windows
        self.compiled = compiled = Compiled(rules, options)
        self.program, self.layout, self.cards = compiled.program, compiled.program.layout, compiled.cards
        settler = Settler(compiled, options.caches)
        self.settle, self._watched = settler.settle, settler.watched
        compiled.bind(
            ask=self.ask, sealed=self.sealed, answers=self.answers, settle=self.settle, end=self._end,
            go_out=self._go_out, restart=self._restart,
        )  # fmt: skip
        self._runners = {*self.program.runners, *self.program.repeaters}
        # Negative numbers count from the end of the list.
        self._procedures: list[Function] = [
            *compiled.procedures, self.ask, self.sealed, self.answers, self.reveal, self.settle,
        ]  # fmt: skip
        self._never_stuck = [
            any(rules.moves[move].is_free for move in each.moves) for each in rules.questions
        ]
        self._actors = [actor_slot(event) for event in rules.events]
        self._card_slots = [
            [at + 1 for at, choice in enumerate(move.choices) if choice.source.type == m.CARDS]
            for move in rules.moves
        ]

    def run(self, g: State) -> None:
        """Go on until somebody is asked, or the game is over."""
        stack, procedures = g.stack, self._procedures
        g.steps, g.work = limits.STEPS, limits.WORK
        try:
            while True:
                frame = stack.pop()
                g.base = len(stack)
                if frame[0] == ASK:  # The commonest frames are called without unpacking, which is slow.
                    paused = self.ask(g, frame[1], frame[2], frame[3], frame[4], frame[5])
                elif len(frame) == 2:
                    paused = procedures[frame[0]](g, frame[1])
                elif len(frame) == 3:
                    paused = procedures[frame[0]](g, frame[1], frame[2])
                elif len(frame) == 4:
                    paused = procedures[frame[0]](g, frame[1], frame[2], frame[3])
                else:
                    paused = procedures[frame[0]](g, *frame[1:])
                if paused:
                    if g.unwind is None:
                        return
                    self._unwind(g, g.unwind)
        except GameOver:
            stack.clear()
            g.events.clear()
            g.offered = {}

    def _unwind(self, g: State, target: int) -> None:
        """Drop the frames and events of a cancelled event, an ended step or a finished deal."""
        g.unwind, steps = None, self.program.steps
        if target == RESTART:
            g.stack[:], g.events[:], g.settling = [(self.program.main, BEGIN)], [], False
        elif target == END_STEP and any(frame[0] == steps for frame in g.stack):
            while g.stack[-1][0] != steps:
                self._drop_frame(g)
        while 0 <= target < len(g.events):
            self._drop_frame(g)

    def _drop_frame(self, g: State) -> None:
        """Each event has one frame that runs it."""
        procedure = g.stack.pop()[0]
        if procedure in self._runners:
            g.events.pop()
        elif procedure == SETTLE:
            g.settling, g.dirty = False, -1

    def _end(self, g: State, winners: tuple[int, ...], others: int) -> NoReturn:
        results = [1 if seat in winners else others for seat in range(g.seats)]
        if self.program.result is not None:
            results = [self.compiled.functions[self.program.result](g, seat) for seat in range(g.seats)]
        if g.log and g.log[-1][0] == TURN_BEGAN:  # Nothing happened in it.
            g.log.pop()
        g.winners, g.results, g.waiting = tuple(dict.fromkeys(winners)), tuple(results), ()
        g.log.append((ENDED, g.winners, others < 0))
        raise GameOver

    def _go_out(self, g: State, players: tuple[int, ...]) -> None:
        if not g.seating.out.issuperset(players):
            g.seating, g.dirty = seats(g.seats, self.rules.teams, g.seating.out.union(players)), -1

    def _restart(self, g: State, kept: frozenset[int], check: Check) -> bool:
        g.steps -= 1
        if g.steps < -limits.STEPS:
            fail(check)
        fresh, layout = new_state(self.program, g.books, 0), self.layout
        for counter in kept:
            for seat in range(g.seats if self.rules.counters[counter].owned else 1):
                at = layout.counter_starts[counter] + seat * layout.counter_stride
                fresh.counters[at] = g.counters[at]
        g.seating, g.zones, g.where, g.counters = fresh.seating, fresh.zones, fresh.where, fresh.counters
        g.attached, g.shown, g.placed, g.loose, g.incoming = {}, {}, {}, {}, ()
        g.turn_state, g.dirty, g.unwind = int(TurnState.GOING), -1, RESTART
        return True

    # Making a move

    def moves(self, g: State, seat: int) -> Listing:
        """Everything that a player may do now."""
        if g.winners is not None or seat in g.seating.out:
            return {}
        g.work = limits.WORK
        return self._with_anytime(g, seat, self.asked_of(g, seat) if seat in g.waiting else {})

    def _with_anytime(self, g: State, seat: int, found: Listing) -> Listing:
        return self._listed(self.compiled.anytime, g, seat, (), (), found) if self.compiled.anytime else found

    @staticmethod
    def _listed(
        lister: Function, g: State, seat: int, taken: Sequence[int], given: Given, found: Listing
    ) -> Listing:
        book = g.books[seat]
        lister(g, seat, taken, given, book, found)
        return book.told_apart(found) if book.twins else found

    def asked_of(self, g: State, seat: int) -> Listing:
        """The moves that answer the pending question."""
        frame = g.stack[-1]
        if frame[0] == ANSWERS:
            return self._answers_of(g, seat, frame[2])
        picks = frame[6][frame[3].index(seat)] if frame[0] == SEALED else ()
        return self.sealed_moves(g, frame[2], seat, frame[5], picks)

    def sealed_moves(
        self, g: State, question: int, seat: int, given: Given, picks: tuple[Binding, ...]
    ) -> Listing:
        taken = self.picked_cards(picks) if picks else ()
        return self._listed(self.compiled.questions[question], g, seat, taken, given, {})

    def picked_cards(self, picks: Sequence[Binding]) -> list[int]:
        return [pick[slot] for pick in picks for slot in self._card_slots[pick[0]]]

    def apply(self, g: State, seat: int, binding: Binding) -> None:
        stack, move = g.stack, binding[0]
        frame, offered = stack[-1], g.offered
        g.answering, g.offered = False, {}
        if frame[0] == ANSWERS:
            if move == PASS[0]:
                stack[-1] = (ANSWERS, NEXT, frame[2], frame[3] + 1)
                return self.run(g)
            if self.rules.moves[move].answered is not None:  # It costs no card, so each may make it once.
                stack[-1] = (ANSWERS, NEXT, frame[2], frame[3] + 1)
            elif self.rules.moves[move].answers:
                stack[-1] = (ANSWERS, ANSWERED, frame[2], 0)
        elif seat in g.waiting and move in (question := self.rules.questions[frame[2]]).moves:
            if frame[0] == SEALED:
                return self._pick(g, seat, binding, offered)
            if move in question.finals or frame[4] == 1:
                stack.pop()
            elif frame[4] > 1:
                stack[-1] = (*frame[:4], frame[4] - 1, frame[5])
        # Any other move interrupts the question, whose frame stays where it is.
        stack.append((self.rules.moves[move].procedure, 0, seat) + binding[1:])  # noqa: RUF005 (faster)
        self.run(g)

    def _pick(self, g: State, seat: int, binding: Binding, offered: dict[int, Listing]) -> None:
        """A sealed pick changes nothing for the others, unless it is the last."""
        _, _, question, players, times, given, picks, waiting, depth = g.stack.pop()
        at = players.index(seat)
        mine = (*picks[at], binding)
        picks = (*picks[:at], mine, *picks[at + 1 :])
        if binding[0] in self.rules.questions[question].finals or len(mine) == times:
            at = waiting.index(seat)
            waiting = waiting[:at] + waiting[at + 1 :]
        g.offered = offered.copy()
        g.offered.pop(seat, None)
        g.stack.append((SEALED, PICKED, question, players, times, given, picks, waiting, depth))
        self.run(g)

    # The engine's procedures

    def ask(self, g: State, pc: int, question: int, seat: int | None, times: int, given: Given) -> bool:
        """A question to one player."""
        if times == 0:
            return False
        if pc == BEGIN and (g.dirty | g.held | VOLATILE) & self._watched and self.settle(g, BEGIN):
            return g.pause((ASK, SETTLED, question, seat, times, given))
        if seat is None:
            raise Fault("value", "this asks nobody", self.rules.questions[question].pos)
        if seat in g.seating.out:
            return False
        found: Listing = {}
        book, compiled = g.books[seat], self.compiled
        compiled.questions[question](g, seat, (), given, book, found)
        if not found:
            return self._nothing_to_do(question, seat)
        if compiled.anytime:
            compiled.anytime(g, seat, (), (), book, found)
        if book.twins:
            found = book.told_apart(found)
        g.waiting, g.offered = (seat,), {seat: found}
        g.stack.insert(g.base, (ASK, BEGIN, question, seat, times, given))
        return True

    def _nothing_to_do(self, number: int, seat: int) -> bool:
        question = self.rules.questions[number]
        if question.optional:
            return False
        verbs = listing((self.rules.moves[move].verb for move in question.moves), "or") or "make a move"
        raise Fault(
            "stuck",
            f"is asked to {verbs} and has no legal move, so the game cannot go on",
            question.pos,
            seat,
        )

    def sealed(
        self, g: State, pc: int, question: int, players: tuple[int, ...], times: int, given: Given,
        picks: Picks | None = None, waiting: tuple[int, ...] = (), depth: int = 0,
    ) -> bool:  # fmt: skip
        """A question to several players. Their moves are kept, and made together when the last is done."""
        if picks is None:
            players = tuple(dict.fromkeys(players))
            picks, waiting, depth = ((),) * len(players), players if times else (), len(g.events)
        if (
            waiting
            and pc == BEGIN
            and (g.dirty | g.held | VOLATILE) & self._watched
            and self.settle(g, BEGIN)
        ):
            return g.pause((SEALED, SETTLED, question, players, times, given, picks, waiting, depth))
        if g.seating.out:
            waiting = tuple([seat for seat in waiting if seat not in g.seating.out])
            picks = tuple(
                [() if seat in g.seating.out else own for seat, own in zip(players, picks, strict=True)]
            )
        if pc != PICKED and any(picks):  # It was interrupted.
            picks = tuple(
                [self._still_legal(g, question, given, *pair) for pair in zip(players, picks, strict=True)]
            )
        if not self._never_stuck[question]:
            for seat in waiting:
                if not g.offered.get(seat):
                    if found := self.sealed_moves(g, question, seat, given, picks[players.index(seat)]):
                        g.offered[seat] = self._with_anytime(g, seat, found)
                    elif not self._nothing_to_do(question, seat):
                        waiting = tuple([other for other in waiting if other != seat])
                if pc == PICKED:  # The budget must not depend on whether the others' moves were cached.
                    g.work = limits.WORK
        if waiting:
            g.waiting = waiting
            return g.pause((SEALED, BEGIN, question, players, times, given, picks, waiting, depth))
        g.offered = {}
        return self.reveal(
            g, 0, tuple([(seat, pick) for seat, own in zip(players, picks, strict=True) for pick in own])
        )

    def _still_legal(
        self, g: State, question: int, given: Given, seat: int, picks: tuple[Binding, ...]
    ) -> tuple[Binding, ...]:
        kept: tuple[Binding, ...] = ()
        for pick in picks:
            # A listing offers one copy of each card, so the others are held back.
            cards, layout = self.picked_cards((pick,)), self.layout
            others = [
                copy for card in cards for copy in layout.copies[layout.kinds[card]] if copy not in cards
            ]
            taken = self.picked_cards(kept) + others
            if pick in self._listed(self.compiled.questions[question], g, seat, taken, given, {}).values():
                kept += (pick,)
        return kept

    def reveal(self, g: State, pc: int, picks: tuple[tuple[int, Binding], ...]) -> bool:
        g.picked = frozenset(self.picked_cards([pick for _, pick in picks[pc:]]))
        try:
            for at in range(pc, len(picks)):
                seat, binding = picks[at]
                if self._procedures[self.rules.moves[binding[0]].procedure](g, 0, seat, *binding[1:]):
                    return g.pause((REVEAL, at + 1, picks))
            return False
        finally:
            g.picked = frozenset()
            if g.incoming:
                self.cards.admit(g)

    def answers(self, g: State, pc: int, index: int, at: int) -> bool:
        """Ask those who can answer an event, leftwards from its actor. `at` counts the seats passed."""
        event = g.events[index]
        if event[STAGE] != OPEN:
            return False
        if pc in (BEGIN, ANSWERED):
            g.log.append((WINDOW, event[KIND], _snapshot(g, index) if self._windows else None))
        slot = self._actors[event[KIND]]
        actor = g.current if slot is None or event[slot] is None else event[slot]
        while at < g.seats:
            seat = (actor + 1 + at) % g.seats
            work, found = g.work, {} if seat in g.seating.out else self._answers_of(g, seat, index)
            spent = work - g.work
            if found and pc != SETTLED and (g.dirty | g.held | VOLATILE) & self._watched:
                g.work += spent  # The answers are listed again, and paid for then.
                if self.settle(g, BEGIN):
                    return g.pause((ANSWERS, SETTLED, index, at))
                return self.answers(g, SETTLED, index, at)
            if found:
                g.waiting, g.answering = (seat,), True
                g.offered = {seat: self._with_anytime(g, seat, found)}
                return g.pause((ANSWERS, NEXT, index, at))
            at += 1
        return False

    def _answers_of(self, g: State, seat: int, index: int) -> Listing:
        found: Listing = {}
        kind = g.events[index][KIND]
        ways = self.compiled.answers[kind]
        book, before = g.books[seat], g.answering
        g.answering = True
        for lister in self.compiled.answering_moves[kind]:
            lister(g, seat, (), (), book, found, ways, index)
        g.answering = before
        if found:
            found[book[PASS]] = PASS
        return book.told_apart(found) if found and book.twins else found


def _snapshot(g: State, index: int) -> State:
    """The position with answers open and nobody asked. It can be looked at, but not played on."""
    still = g.copy()
    still.stack, still.waiting, still.answering = [(ANSWERS, NEXT, index, 0)], (), True
    return still
