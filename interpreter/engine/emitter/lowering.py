"""Spells out the stages of each event and the round of turns as procedures, like the ruleset's own.

They use two more statements: `python` [code] does something, and `pause` [code] does something that
may have to wait. A `python` expression is code too.
"""

from __future__ import annotations

from attrs import evolve

from interpreter.engine.emitter.caches import Caches
from interpreter.engine.layout import TURN_CHANGED, Layout
from interpreter.engine.state import (
    CLOSED,
    DONE,
    EFFECT,
    FIELDS,
    OPEN,
    PLAY_WAY,
    PLAYED,
    REPLACING,
    STAGE,
    TURN_BEGAN,
    actor_slot,
)
from rulelang.ir import model as m
from rulelang.source import Label, Pos

Block = tuple[m.Stmt, ...]
_TOP = "g.events[-1]"


def _python(pos: Pos, *codes: str) -> Block:
    return tuple(m.Stmt("python", pos, value=code) for code in codes)


def _test(pos: Pos, code: str) -> m.Expr:
    return m.Expr("python", m.TRUTH, pos, value=code)


def _if(pos: Pos, code: str, body: Block) -> Block:
    return (m.Stmt("if", pos, (_test(pos, code),), "implicit", body),) if body else ()


def _call(pos: Pos, *procedures: int | None) -> Block:
    return tuple(m.Stmt("call", pos, value=each) for each in procedures if each is not None)


class Lowered:
    def __init__(self, layout: Layout, caches: Caches) -> None:
        self.rules = rules = layout.rules
        self._caches = caches
        self.procedures = list(rules.procedures)
        self.unused: set[int] = set()  # The `instead` rules, which are copied for each event.
        self.whenevers = {hook.procedure for hook in rules.hooks if hook.event is None}
        self._hooks: list[list[tuple[int, m.Hook]]] = [[] for _ in rules.events]
        for number, hook in enumerate(rules.hooks):
            if hook.event is None:
                self._mark_held(hook.procedure, layout.hook_bit(number))
            for event in () if hook.event is None else rules.events[hook.event].family:
                self._hooks[event].append((number, hook))
            if hook.stage == "instead":
                self.unused.add(hook.procedure)
        ways = (way.answers for way in rules.ways if way.answers is not None)
        self.answerable = {event for parent in ways for event in rules.events[parent].family}
        self.runners = [self._runner(number) for number in range(len(rules.events))]
        self.main = self._main()

    def _add(self, pos: Pos, body: Block, slots: tuple[m.Type, ...] = (), label: Label | None = None) -> int:
        self.procedures.append(m.Procedure(label or Label(), pos, 0, slots, body))
        return len(self.procedures) - 1

    def _mark_held(self, number: int, bit: int) -> None:
        def marked(line: m.Stmt) -> m.Stmt:
            if line.op == "for":
                inner = marked(line.body[0])
                test = self._caches.if_changed(line.args[0], line.value, inner.args[0], bit)
                return evolve(line, body=(evolve(inner, args=(test,)),))
            return evolve(line, body=(*_python(line.pos, f"g.held |= {bit:#x}"), *line.body))

        self.procedures[number] = evolve(
            self.procedures[number], body=(marked(self.procedures[number].body[0]),)
        )

    def _runner(self, number: int) -> int:
        """Takes the event on top of the stack through its stages, and then removes it."""
        pos = self.rules.events[number].pos or self.rules.pos
        stands = f"{_TOP}[{STAGE}] <= {CLOSED}"

        def stage(name: str) -> list[int]:
            return [hook.procedure for _, hook in self._hooks[number] if hook.stage == name]

        early = tuple(line for each in stage("before") for line in _if(pos, stands, _call(pos, each)))
        if number in self.answerable:
            early += (m.Stmt("pause", pos, value="answers(g, 0, len(g.events) - 1, 0)"),)
        late = (*_python(pos, f"{_TOP}[{STAGE}] = {EFFECT}"), *self._effect(number, pos))
        if stage("after") or number == m.WIN:
            late += (*_python(pos, f"{_TOP}[{STAGE}] = {DONE}"), *_call(pos, *stage("after")))
        if number == m.WIN:
            late += _python(pos, "if g.winners is not None: end(g, g.winners)")
        body = (*early, *(_if(pos, stands, late) if early else late), *_python(pos, "g.events.pop()"))
        if number == m.PLAY:
            played = f"({PLAYED}, {_TOP}[{FIELDS}], {_TOP}[{FIELDS + 1}], len(g.events) - 1)"
            body = (*_python(pos, f"g.log.append({played})"), *body)
        return self._add(pos, body)

    def _effect(self, number: int, pos: Pos) -> Block:
        """The event's own effect, inside the `instead` rules that may replace it, the first outermost."""
        effect = _call(pos, self.rules.events[number].effect)
        if number == m.TURN:
            effect = _call(pos, *self.rules.turn)
        elif number == m.PLAY:
            way = f"{_TOP}[{PLAY_WAY}]"
            effect = (
                m.Stmt("pause", pos, value=f"WAYS[{way}[0]](g, 0, *{_TOP}[{FIELDS}:{PLAY_WAY}], *{way}[1:])"),
            )
        elif number == m.WIN:
            effect = _python(pos, f"g.winners = {_TOP}[{FIELDS + 1}]")
        for index, hook in reversed(self._hooks[number]):
            if hook.condition is not None:
                rule = self.rules.procedures[hook.procedure]
                begin, stop = (_python(rule.pos, f"{_TOP}[{REPLACING}] = {value}") for value in (index, -1))
                applies = m.Expr(
                    "and",
                    m.TRUTH,
                    rule.pos,
                    (_test(rule.pos, f"(not replacing(g, {index}))"), hook.condition),
                )
                body = (*begin, *_with_usual(rule.body, (*stop, *effect, *begin)), *stop)
                choice = m.Stmt("if", rule.pos, (applies,), "clause", body, effect)
                effect = _call(pos, self._add(rule.pos, (choice,), rule.slots, rule.label))
        return effect

    def _main(self) -> int:
        turn = next((note.pos for note in self.rules.notes if note.kind == "turn"), self.rules.pos)
        start = _python(
            turn,
            "g.turn += 1",
            "g.current = g.next_player",
            "g.next_player = (g.current + 1) % g.seats",
            f"g.dirty |= {self._caches.change(TURN_CHANGED):#x}",
            f"g.log.append(({TURN_BEGAN}, g.turn, g.current))",
        )
        announce = m.Stmt("announce", turn, (m.Expr("current", m.PLAYER, turn),), m.TURN)
        body = (*start, announce, m.Stmt("pause", turn, value="settle(g, 0)"))
        forever = m.Stmt("while", turn, (_test(turn, "True"),), "implicit", body)
        return self._add(turn, (*_call(turn, *self.rules.setup), forever))

    def add_repeaters(self) -> list[int]:
        """For each event, what runs it when it is announced again: its `from` fields are chosen first."""
        repeaters = []
        for number, event in enumerate(self.rules.events):
            pos, run = event.pos or self.rules.pos, self.runners[number]
            if event.afresh is not None:
                # The stage says whether a choice was made: choosing opens the event.
                who = actor_slot(event)
                seat = m.Expr("python", m.PLAYER, pos, value="g.current" if who is None else f"{_TOP}[{who}]")
                move = self.rules.moves[self.rules.questions[event.afresh].moves[0]]
                chosen = self.procedures[move.procedure]
                opened = _python(pos, f"{_TOP}[{STAGE}] = {OPEN}")
                self.procedures[move.procedure] = evolve(chosen, body=chosen.body + opened)
                ask = (*_python(pos, f"{_TOP}[{STAGE}] = {DONE}"), m.Stmt("ask", pos, (seat,), event.afresh))
                go_on = m.Stmt(
                    "if", pos, (_test(pos, f"{_TOP}[{STAGE}] == {OPEN}"),), "implicit",
                    (m.Stmt("python", pos, value=f"return p{run}(g, 0)"),), _python(pos, "g.events.pop()"),
                )  # fmt: skip
                run = self._add(pos, (*ask, go_on))
            repeaters.append(run)
        return repeaters


def _with_usual(block: Block, usual: Block) -> Block:
    return tuple(
        each
        for line in block
        for each in (
            usual
            if line.op == "usual"
            else (
                evolve(
                    line, body=_with_usual(line.body, usual), otherwise=_with_usual(line.otherwise, usual)
                ),
            )
        )
    )
