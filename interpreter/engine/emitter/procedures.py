"""Writes procedures as Python functions that can pause at a question and go on from a frame.

Lines that cannot pause become ordinary Python. The rest are cut into numbered positions under one
`while True`, and a frame is the position with the procedure's variables.
"""

from __future__ import annotations

from attrs import evolve

from interpreter.engine.emitter.expressions import REGISTERS, Expressions
from interpreter.engine.state import FIELDS, PLAY_WAY, SAID, TURN_BEGAN
from rulelang import limits
from rulelang.ir.layout import TURN_CHANGED
from rulelang.ir.lowered import Block, Do, Expr, Log, Op, Procedure, Stage, Stmt, statements, unhandled
from rulelang.ir.passes.reads import TURN_REGISTERS

_DEEPEST = 12  # CPython refuses more than 20 nested loops, so deeper blocks are cut into positions too.


def kept_slots(procedure: Procedure) -> list[int]:
    """What a frame holds after its position: the arguments, and whatever lives across a pause."""
    live = {slot for line in statements(procedure.body) if line.pause for slot in line.pause.live}
    return sorted({*range(procedure.arity), *live})


class ProcedureWriter:
    def __init__(self, code: Expressions, procedure: Procedure) -> None:
        self.code, self.writer, self.options, self.procedure = code, code.writer, code.options, procedure
        self.lines: list[str] = []
        self._number, self._kept = -1, kept_slots(procedure)
        self._cut: set[Stmt] = set()
        self._rounds: list[str] = []
        self._breaks: list[str] = []
        self._indent = 0
        self._positions = 0  # The emitter's own positions are negative, and those of pauses positive.

    def _survey(self, block: Block) -> tuple[bool, int]:
        """Find the lines to cut. Gives whether any is, and the depth."""
        any_cut, deepest = False, 0
        for line in block:
            cut, depth = self._survey(line.body + line.otherwise)
            if cut or line.pause or depth >= _DEEPEST:
                self._cut.add(line)
                any_cut = True
            deepest = max(deepest, depth + 1)
        return any_cut, deepest

    def write(self, number: int) -> None:
        self._number = number
        if self._survey(self.procedure.body)[0]:
            self.emit("while True:")
            self._label(0, fall=False)
        self.block(self.procedure.body)
        if self._cut:
            self.emit("return False")
        arguments = "".join(f", v{slot}=None" for slot in self._kept)
        self.writer.function(
            f"p{number}(g, pc{arguments})", [*(f"{n} = 0" for n in self._rounds), *self.lines]
        )

    # Lines and positions

    def emit(self, *lines: str) -> None:
        self.lines += [" " * self._indent + line for line in lines]

    def _new_position(self) -> int:
        self._positions -= 1
        return self._positions

    def _label(self, position: int, fall: bool = True) -> None:
        if fall:
            self.emit(f"pc = {position}")
        self._indent = 1
        self.emit(f"if pc == {position}:")
        self._indent = 2

    def _invoke(self, line: Stmt, call: str) -> None:
        if not line.pause:
            return self.emit(call)
        kept = "".join(f", v{slot}" if slot in line.pause.live else ", None" for slot in self._kept)
        self.emit(
            f"if {call}: g.stack.insert(g.base, ({self._number}, {line.pause.position}{kept})); return True"
        )
        self._label(line.pause.position)

    def nested(self, header: list[str], block: Block) -> None:
        self.emit(*header)
        self._indent += 1
        written = len(self.lines)
        self.block(block)
        if len(self.lines) == written:
            self.emit("pass")
        self._indent -= 1

    def _traced(self, line: Stmt) -> Stmt:
        """Trace the line. Its arguments are held in variables, so that each is worked out once."""
        assert line.site is not None
        held = [Expr(Op.LOCAL, arg.type, arg.pos, value=f"_{at}") for at, arg in enumerate(line.args)]
        self.emit(*(f"v_{at} = {self.code(arg)}" for at, arg in enumerate(line.args)))
        told = (
            self.code.spoken(f"v_{at}", held[at].type) for at in self.writer.program.sites[line.site].told
        )
        self.emit(f"trace({', '.join(['g', str(line.site), *told])})")
        return evolve(line, args=tuple(held))

    def block(self, block: Block) -> None:
        for line in block:
            if line.op in (Do.ASK, Do.ASK_SEALED) and line.pause:
                self._label(line.pause.position - 1)
            self.statement(self._traced(line) if self.options.trace and line.site is not None else line)

    def statement(self, line: Stmt) -> None:
        code, value, emit, held = self.code, line.value, self.emit, self.writer.held

        def args(start: int = 0) -> str:
            return "".join(f", {code(arg)}" for arg in line.args[start:])

        match line.op:
            case Do.SET_LOCAL:
                emit(f"v{value} = {code(line.args[0])}")
            case Do.SET_REGISTER:
                if value in TURN_REGISTERS:
                    emit(f"v_a = {code(line.args[0])}")
                    self._change(REGISTERS[value], TURN_CHANGED)
                else:
                    emit(f"{REGISTERS[value]} = {code(line.args[0])}")
            case Do.SET_COUNTER:
                emit(*(f"v_{name} = {code(arg)}" for name, arg in zip("ab", line.args, strict=False)))
                owner = "v_b" if line.args[1:] else ""
                self._change(code.counter(value, owner), code.layout.counter_bit(value), owner)
            case Do.SET_FIELD:
                emit(f"v_a = {code(line.args[0])}", f"{code.field(line.args[1], value)} = v_a")
            case Do.SET_HEADER:
                emit(f"g.events[-1][{int(value)}] = {code(line.args[0])}")
            case Do.IF:
                self._if(line)
            case Do.FOR:
                self._for(line)
            case Do.REPEAT:
                emit(f"v{value} = {code(line.args[0])}")
                self._loop(line, f"v{value} > 0", f"v{value} -= 1")
            case Do.WHILE:
                self._rounds.append(rounds := f"n{len(self._rounds)}")
                emit(f"{rounds} = 0")
                step = (
                    f"g.steps -= 1; {rounds} += 1; g.steps < 0 and overrun(g, {rounds}, {held(line.check)})"
                )
                self._loop(line, code.test(line.args[0]), step)
            case Do.BREAK:
                emit(self._breaks[-1])
            case Do.CHARGE:
                emit(f"g.work -= {value}", f"if g.work < 0: {code.fail(line.check)}")
            case Do.CALL:
                self._invoke(line, f"p{value}(g, 0{args()})")
            case Do.DEFER:
                self._invoke(line, f"defer(g, ({value}, 0{args()}))")
            case Do.JUMP:
                emit(f"return defer(g, ({value}, 0))")
            case Do.CALL_WAY:
                emit(f"v_a = g.events[-1]; v_b = v_a[{PLAY_WAY}]")
                self._invoke(line, f"WAYS[v_b[0]](g, 0, v_a[{FIELDS}], v_a[{FIELDS + 1}], *v_b[1:])")
            case Do.CALL_AGAIN:
                self._invoke(line, "defer(g, (REPEATERS[g.events[-1][0]], 0))")
            case Do.PUSH:
                self._push(line, f"[{value}, {int(Stage.OPEN)}, -1, 0{args()}]")
            case Do.PUSH_AGAIN:
                self._push(line, f"repeated(g, {held(value)}{args()})")
            case Do.POP:
                emit("g.events.pop()")
            case Do.CANCEL:
                self._invoke(line, f"cancel(g{args()})")
            case Do.END_STEP:
                self._invoke(line, "end_step(g)")
            case Do.RESTART:
                self._invoke(line, f"restart(g, {held(value)}, {held(line.check)})")
            case Do.END:
                emit(f"end(g{args()}, {value})")
            case Do.ASK | Do.ASK_SEALED:
                who, times, *given = map(code, line.args)
                engine = "ask" if line.op is Do.ASK else "sealed"
                self._invoke(
                    line, f"{engine}(g, 0, {value}, {who}, {times}, ({''.join(f'{v}, ' for v in given)}))"
                )
            case Do.ANSWERS:
                self._invoke(line, "answers(g, 0, len(g.events) - 1, 0)")
            case Do.SETTLE:
                self._invoke(line, "settle(g, 0)")
            case Do.HOLD:
                emit(f"g.held |= {value:#x}")
            case Do.PUT:
                cards = code.bare(line.args[0])
                single = cards.op is Op.LIST and len(cards.args) == 1
                emit(f"put_one(g, {code(cards.args[0])}{args(1)})" if single else f"put(g{args()})")
            case Do.SHUFFLE:
                emit(f"shuffle(g{args()})")
            case Do.SHOW:
                emit(f"show(g{args()})")
            case Do.ATTACH:
                emit(f"attach(g{args()}, {held(line.check)})")
            case Do.GO_OUT:
                emit(f"go_out(g{args()})")
            case Do.SAY:
                if not self.options.trace:
                    told = "".join(f", {code.spoken(code(arg), arg.type)}" for arg in line.args)
                    emit(f"g.log.append(({SAID}, {line.site}{told}))")
            case Do.LOG:
                turn = f"g.log.append(({TURN_BEGAN}, g.turn, g.current))"
                emit(turn if value is Log.TURN else f"log_{value.name.lower()}(g)")
            case Do.REACH:
                if self.options.cover:
                    emit(f"reach({value})")
            case Do.TRACE:
                pass
            case Do.GUARD | Do.OFFER | Do.OFFER_WAYS | Do.BY_CARD:
                self.listing(line)
            case _:
                unhandled(line.op)

    def listing(self, line: Stmt) -> None:
        raise AssertionError(f"{line.op} belongs in a lister")

    def _change(self, place: str, bit: int, owner: str = "") -> None:
        seat = f" | SEAT_BITS[{owner}]" if owner else ""
        self.emit(f"if {place} != v_a: {place} = v_a; g.dirty |= {self.writer.program.change(bit):#x}{seat}")

    def _push(self, line: Stmt, event: str) -> None:
        full = f"g.steps < {-limits.STEPS} or len(g.events) >= {limits.STACK_DEPTH}"
        self.emit(
            "g.steps -= 1", f"v_a = {event}", f"if {full}: too_many_events(g, {self.writer.held(line.check)})"
        )
        self.emit("g.events.append(v_a)")

    # Control

    def _if(self, line: Stmt) -> None:
        test = self.code.test(line.args[0])
        if line not in self._cut:
            self.nested([f"if {test}:"], line.body)
            if line.otherwise:
                self.nested(["else:"], line.otherwise)
            return
        other = end = self._new_position()
        self.emit(f"if not {test}: pc = {other}; continue")
        self.block(line.body)
        if line.otherwise:
            end = self._new_position()
            self.emit(f"pc = {end}; continue")
            self._label(other, fall=False)
            self.block(line.otherwise)
        self._label(end)

    def _for(self, line: Stmt) -> None:
        item, items, at = (f"v{slot}" for slot in line.value)
        if line in self._cut:
            self.emit(f"{items} = {self.code(line.args[0])}; {at} = 0")
            return self._loop(line, f"{at} < len({items})", f"{item} = {items}[{at}]; {at} += 1")
        self._breaks.append("break")
        self.nested(self.code.loop_header(line.value[0], line.args[0]), line.body)
        self._breaks.pop()

    def _loop(self, line: Stmt, test: str, first: str) -> None:
        if line not in self._cut:
            self._breaks.append("break")
            self.nested([f"while {test}:", f" {first}"], line.body)
        else:
            top, end = self._new_position(), self._new_position()
            self._breaks.append(f"pc = {end}; continue")
            self._label(top)
            self.emit(f"if not {test}: pc = {end}; continue", first)
            self.block(line.body)
            self.emit(f"pc = {top}; continue")
            self._label(end, fall=False)
            self.emit("pass")
        self._breaks.pop()
