"""Writes procedures as Python functions that can pause at a question and go on from a frame.

Lines that cannot pause become ordinary Python. The rest are cut into numbered positions under one
`while True`, and a frame is the position with the procedure's variables.
"""

from __future__ import annotations

from attrs import evolve

from interpreter.engine.emitter import loops
from interpreter.engine.emitter.analysis import operands
from interpreter.engine.emitter.expressions import Expressions
from interpreter.engine.emitter.lowering import Block, Lowered
from interpreter.engine.emitter.writer import Line, Site
from interpreter.engine.layout import TURN_CHANGED
from interpreter.engine.state import OPEN, SAID
from rulelang import limits
from rulelang.ir import model as m
from rulelang.source import Pos

_ALWAYS_PAUSE = ("ask", "pause", "cancel", "again")
_DEEPEST = 12  # CPython refuses more than 20 nested loops, so deeper blocks are cut into positions too.


def pausing(lowered: Lowered) -> set[int]:
    """The procedures that may pause, or that call one that may."""
    callers: dict[int, list[int]] = {}
    found = []
    for number, procedure in enumerate(lowered.procedures):
        for line in m.statements(procedure.body):
            if line.op in _ALWAYS_PAUSE:
                found.append(number)
            elif line.op in ("call", "announce"):
                callers.setdefault(_callee(lowered, line), []).append(number)
    for number in found:
        found += callers.pop(number, ())
    return set(found)


def _callee(lowered: Lowered, line: m.Stmt) -> int:
    return int(line.value if line.op == "call" else lowered.runners[line.value])


class ProcedureWriter:
    def __init__(self, code: Expressions, lowered: Lowered, pauses: set[int], number: int) -> None:
        self.code, self.writer, self.rules = code, code.writer, code.rules
        self.lowered, self.pauses, self.number = lowered, pauses, number
        self.procedure = procedure = lowered.procedures[number]
        self.restarts: dict[int, int] = {}  # From the position after a question to the one that asks it.
        self.variables = {f"v{slot}": procedure.slots[slot] for slot in range(procedure.arity)}
        self._cut: set[int] = set()
        self._survey(procedure.body)
        self._lines: list[Line] = []
        self._rounds: list[str] = []
        self._indent = self._positions = 0

    def _survey(self, block: Block) -> tuple[bool, int]:
        """Find the lines to cut and the variables to keep. Gives whether any is cut, and the depth."""
        any_cut, deepest = False, 0
        for line in block:
            cut, depth = self._survey(line.body + line.otherwise)
            calls = line.op in ("call", "announce") and _callee(self.lowered, line) in self.pauses
            if cut or calls or depth >= _DEEPEST or line.op in _ALWAYS_PAUSE:
                self._cut.add(id(line))
                any_cut = True
                if line.op == "for":
                    self.variables |= {f"l{line.value}": line.args[0].type, f"i{line.value}": m.NUMBER}
                if line.op in ("for", "find"):
                    self.variables[f"v{line.value}"] = line.args[0].type.item
            if line.op == "assign" and line.args[0].op == "local":
                self.variables[f"v{line.args[0].value}"] = line.args[0].type
            deepest = max(deepest, depth + 1)
        return any_cut, deepest

    def write(self) -> None:
        procedure, pos = self.procedure, self.procedure.pos
        self.code.part = procedure.label
        if self._cut:
            self._emit("while True:", pos)
            self._label(0, pos, fall=False)
        if procedure.label and procedure.label.kind != "rule":
            self._reach("part", pos)
        self._block(procedure.body)
        if self._cut:
            self._emit("return False", pos)
        start = [(f"{name} = 0", pos) for name in self._rounds]
        arguments = "".join(f", {name}=None" for name in self.variables)
        self.writer.function(f"p{self.number}(g, pc{arguments})", [*start, *self._lines], pos)

    # Lines and positions

    def _emit(self, code: str, pos: Pos) -> None:
        self._lines.append((" " * self._indent + code, pos))

    def _new_position(self) -> int:
        self._positions += 1
        return self._positions

    def _label(self, position: int, pos: Pos, fall: bool = True) -> None:
        if fall:
            self._emit(f"pc = {position}", pos)
        self._indent = 1
        self._emit(f"if pc == {position}:", pos)
        self._indent = 2

    def _wait(self, call: str, pos: Pos) -> int:
        position = self._new_position()
        frame = ", ".join([str(self.number), str(position), *self.variables])
        self._emit(f"if {call}: g.stack.insert(g.base, ({frame})); return True", pos)
        self._label(position, pos)
        return position

    def _invoke(self, line: m.Stmt, call: str) -> None:
        if id(line) in self._cut:
            self._wait(call, line.pos)
        else:
            self._emit(call, line.pos)

    def _reach(self, kind: str, pos: Pos) -> None:
        if reach := self.writer.reach(kind, self.procedure.label, pos):
            self._emit(reach, pos)

    def _trace(
        self, kind: str, pos: Pos, words: tuple[str, ...], *values: m.Expr, event: str | None = None
    ) -> None:
        if self.writer.options.trace and self.procedure.label:
            site = self.writer.site(
                Site(kind, self.procedure.label, pos, tuple(v.type for v in values), words, event)
            )
            self._emit(f"trace({', '.join(['g', str(site), *map(self.code.spoken, values)])})", pos)

    def _held(self, line: m.Stmt) -> list[m.Expr]:
        """The line's arguments. When tracing they are worked out first, so that each is worked out once."""
        if not self.writer.options.trace:
            return list(line.args)
        for number, arg in enumerate(line.args):
            self._emit(f"t{number} = {self.code(arg)}", line.pos)
        return [
            m.Expr("python", arg.type, arg.pos, value=f"t{number}") for number, arg in enumerate(line.args)
        ]

    def _block(self, block: Block) -> None:
        for line in block:
            getattr(self, f"_{line.op}")(line)

    def _branch(self, line: m.Stmt, block: Block) -> None:
        if block and line.value == "clause" and block is line.body:
            self._reach("rule", line.pos)
            self._trace("applies", line.pos, (f"{self.procedure.label} applies",))
        elif block and line.value not in ("clause", "implicit") and self.procedure.label:
            self._reach("branch", block[0].pos)
        self._block(block)

    def _nested(self, header: str, line: m.Stmt, block: Block, first: str = "pass") -> None:
        self._emit(header, line.pos)
        self._indent += 1
        self._emit(first, line.pos)
        self._branch(line, block)
        self._indent -= 1

    # Control

    def _if(self, line: m.Stmt, condition: str = "") -> None:
        condition = condition or self.code(line.args[0])
        if line.value == "clause" and self.writer.options.trace and self.number not in self.lowered.whenevers:
            self._trace_failing(line.args[0])
        if id(line) not in self._cut:
            self._nested(f"if {condition}:", line, line.body)
            if line.otherwise:
                self._nested("else:", line, line.otherwise)
            return
        other = end = self._new_position()
        self._emit(f"if not {condition}: pc = {other}; continue", line.pos)
        self._branch(line, line.body)
        if line.otherwise:
            end = self._new_position()
            self._emit(f"pc = {end}; continue", line.pos)
            self._label(other, line.pos, fall=False)
            self._branch(line, line.otherwise)
        self._label(end, line.pos)

    def _trace_failing(self, when: m.Expr) -> None:
        """Name the first part of a rule's `when` that does not hold."""
        for number, part in enumerate(operands(when, "and")):
            self._emit(f"{'el' * (number > 0)}if not {self.code(part)}:", part.pos)
            self._indent += 1
            self._emit("pass", part.pos)
            if part.op != "python":
                self._trace("skipped", part.pos, (f"{self.procedure.label} does not apply",))
            self._indent -= 1

    def _find(self, line: m.Stmt) -> None:
        loop = m.Expr("each", line.args[0].type, line.pos, line.args, line.value)
        self._emit(f"v{line.value} = {loops.call(self.code, loop, 'find')}", line.pos)
        self._if(line, f"(v{line.value} is not None)")

    def _loop(self, line: m.Stmt, test: str, first: str) -> None:
        top, end = self._new_position(), self._new_position()
        self._label(top, line.pos)
        self._emit(f"if not {test}: pc = {end}; continue", line.pos)
        self._emit(first, line.pos)
        self._branch(line, line.body)
        self._emit(f"pc = {top}; continue", line.pos)
        self._label(end, line.pos, fall=False)
        self._emit("pass", line.pos)

    def _for(self, line: m.Stmt) -> None:
        slot, items = line.value, self.code.items(line.args[0], self.code.analysis.loops_in(line.body))
        if id(line) not in self._cut:
            return self._nested(f"for v{slot} in {items}:", line, line.body)
        self._emit(f"l{slot} = {items}; i{slot} = 0", line.pos)
        self._loop(line, f"i{slot} < len(l{slot})", f"v{slot} = l{slot}[i{slot}]; i{slot} += 1")

    def _while(self, line: m.Stmt) -> None:
        rounds = f"n{len(self._rounds)}"
        self._rounds.append(rounds)
        self._emit(f"{rounds} = 0", line.pos)
        overrun = "idle_turns" if line.value == "implicit" else "overrun"
        count = f"g.steps -= 1; {rounds} += 1; g.steps < 0 and {overrun}(g, {rounds})"
        if id(line) in self._cut:
            self._loop(line, self.code(line.args[0]), count)
        else:
            self._nested(f"while {self.code(line.args[0])}:", line, line.body, count)

    def _python(self, line: m.Stmt) -> None:
        self._emit(line.value, line.pos)

    def _pause(self, line: m.Stmt) -> None:
        self._wait(line.value, line.pos)

    def _call(self, line: m.Stmt) -> None:
        if self.procedure.label.kind == "define":  # Definitions that call each other can multiply work.
            self._emit("counted(g, (0,))", line.pos)
        self._invoke(line, f"p{line.value}({', '.join(['g', '0', *map(self.code, line.args)])})")

    # Events and questions

    def _push(self, event: str, pos: Pos) -> None:
        self._emit("g.steps -= 1", pos)
        self._emit(f"if g.steps < 0 or len(g.events) >= {limits.STACK_DEPTH}: check_stack(g)", pos)
        self._emit(f"g.events.append({event})", pos)

    def _announce(self, line: m.Stmt) -> None:
        args, event = self._held(line), self.rules.events[line.value]
        shown = [
            (each.name, arg)
            for each, arg in zip(event.fields, args, strict=True)
            if each.name and each.required
        ]
        words = [f"{', ' if number else ': '}{name} " for number, (name, _) in enumerate(shown)]
        words = [f"announce {event.name}{''.join(words[:1])}", *words[1:], *([""] if shown else [])]
        self._trace("announce", line.pos, tuple(words), *(arg for _, arg in shown), event=event.name)
        self._push(f"[{', '.join([str(line.value), str(OPEN), '-1', *map(self._stored, args)])}]", line.pos)
        self._invoke(line, f"p{_callee(self.lowered, line)}(g, 0)")

    def _again(self, line: m.Stmt) -> None:
        event, *values = self._held(line)
        self._trace("announce", line.pos, ("announce ", " again"), event)
        pairs = zip(line.value, values, strict=True)
        changes = ", ".join(f"{self.code.literal(name)}: {self._stored(value)}" for name, value in pairs)
        self._push(f"repeated(g, {self.code(event)}, {{{changes}}})", line.pos)
        self._wait("REPEATERS[g.events[-1][0]](g, 0)", line.pos)

    def _cancel(self, line: m.Stmt) -> None:
        (event,) = self._held(line)
        self._trace("cancel", line.pos, ("cancel ", ""), event)
        self._wait(f"cancel(g, {self.code(event)})", line.pos)

    def _ask(self, line: m.Stmt) -> None:
        start = self._new_position()
        self._label(start, line.pos)
        who, *times = self._held(line)
        self._trace("ask", line.pos, ("ask ", ""), who)
        count = f"max({self.code(times[0])}, 0)" if times else "-1"
        engine = "sealed" if self.rules.questions[line.value].sealed else "ask"
        self.restarts[self._wait(f"{engine}(g, 0, {line.value}, {self.code(who)}, {count})", line.pos)] = (
            start
        )

    def _drawn(self, line: m.Stmt) -> None:
        self._trace("drawn", line.pos, ("the game is drawn",))
        self._emit("end(g, ())", line.pos)

    # Changes

    def _stored(self, value: m.Expr) -> str:
        may_grow = value.type == m.NUMBER and value.op not in ("const", "count", "local", "counter", "field")
        return f"bounded({self.code(value)})" if may_grow else self.code(value)

    def _assign(self, line: m.Stmt) -> None:
        target, value = line.args
        pos, stored = line.pos, self._stored(value)
        if target.op == "local":
            return self._emit(f"v{target.value} = {stored}", pos)
        self._emit(f"t0 = {stored}", pos)
        self._trace(
            "assign", pos, (f"{target.pos.text} = ", ""), m.Expr("python", value.type, pos, value="t0")
        )
        if target.op == "field":
            return self._emit(f"{self.code(target)} = t0", pos)
        layout, seat = self.code.layout, ""
        if target.op == "next_player":
            self._emit("t0 += 0", pos)  # Fails on this line, not at the next turn, if it is nobody.
        elif target.args:
            self._emit(f"t1 = {self.code(target.args[0])}", pos)
            target = evolve(target, args=(m.Expr("python", m.PLAYER, pos, value="t1"),))
            seat = f" | {layout.seat_bit(0):#x} << t1"
        bits = self.code.caches.change(
            layout.counter_bit(target.value) if target.op == "counter" else TURN_CHANGED
        )
        place = self.code(target)
        self._emit(f"if {place} != t0: {place} = t0; g.dirty |= {bits:#x}{seat}", pos)

    def _put(self, line: m.Stmt) -> None:
        cards, zone, *position = self._held(line)
        self._trace(
            "put", line.pos, ("put ", " under " if line.value == "bottom" else " in ", ""), cards, zone
        )
        if line.value == "top" and cards.op == "one":
            return self._emit(f"put_one(g, {self.code(cards.args[0])}, {self.code(zone)})", line.pos)
        above = f", {self.code(position[0])} - 1" if position else ", 0" if line.value == "top" else ""
        self._emit(f"put(g, {self.code(cards)}, {self.code(zone)}{above})", line.pos)

    def _shuffle(self, line: m.Stmt) -> None:
        args = self._held(line)
        self._trace(line.op, line.pos, (f"{line.op} ", *[" to "] * (len(args) - 1), ""), *args)
        self._emit(f"{line.op}(g, {', '.join(map(self.code, args))})", line.pos)

    _show = _attach = _shuffle

    def _say(self, line: m.Stmt) -> None:
        text = line.args[0]
        words = text.value if text.op == "text" else (text.value,)
        site = self.writer.site(
            Site("say", self.procedure.label, line.pos, tuple(h.type for h in text.args), words)
        )
        values = "".join(f", {self.code.spoken(hole)}" for hole in text.args)
        traced = self.writer.options.trace
        self._emit(
            f"trace(g, {site}{values})" if traced else f"g.log.append(({SAID}, {site}{values}))", line.pos
        )
