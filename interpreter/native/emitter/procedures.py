"""Writes procedures and listers as C functions. A procedure goes on from a frame with a `goto`.

A procedure keeps each of its lists in a buffer of its own, so the arena is free between its lines.
"""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.chance import derive
from interpreter.native.emitter.code import bits, c_type, is_list, number
from interpreter.native.emitter.expressions import REGISTERS, Expressions, Use
from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.layout import TURN_CHANGED
from rulelang.ir.lowered import (
    SUSPECT_ROUNDS,
    Block,
    Do,
    Expr,
    Failure,
    Log,
    Op,
    Procedure,
    Stmt,
    statements,
    unhandled,
)
from rulelang.ir.passes.reads import TURN_REGISTERS

Typed = Sequence[tuple[str, m.Type]]  # C expressions, with their types.


def pauses(procedure: Procedure) -> bool:
    return any(line.pause for line in statements(procedure.body))


def call(procedures: Sequence[Procedure], procedure: int, arguments: Sequence[str] = ()) -> str:
    start = "g, NULL, 0" if pauses(procedures[procedure]) else "g"
    return f"p{procedure}({', '.join([start, *arguments])})"


def zero(type: m.Type) -> str:
    return "(List){NULL, 0}" if is_list(type) else "0"


class ProcedureWriter:
    def __init__(self, values: Expressions, procedure: Procedure) -> None:
        self.values, self.code, self.emit, self.procedure = values, values.code, values.emit, procedure
        self.program = values.code.program
        self._number = -1
        self._rounds = {
            line: f"n{at}" for at, line in enumerate(statements(procedure.body)) if line.op is Do.WHILE
        }

    def write(self, index: int) -> None:
        self._number, procedure, lines = index, self.procedure, list(statements(self.procedure.body))
        slots = {
            *range(procedure.arity),
            *(line.value for line in lines if line.op in (Do.SET_LOCAL, Do.REPEAT)),
        }
        slots.update(slot for line in lines if line.op is Do.FOR for slot in line.value)
        start = "Game *g, const Value *frame, int position" if pauses(procedure) else "Game *g"
        parameters = "".join(f", {c_type(procedure.slots[slot])} v{slot}" for slot in range(procedure.arity))
        with self.code.function(f"static bool p{index}({start}{parameters})"):
            self.emit(
                "Value *entry = engine.arena;", *(f"Value {name} = 0;" for name in self._rounds.values())
            )
            for slot in sorted(slots):
                type = procedure.slots[slot]
                if slot >= procedure.arity:
                    self.emit(f"{c_type(type)} v{slot} = {zero(type)};")
                if is_list(type):
                    self.emit(
                        f"Value *b{slot} = allocate(LIST_CAPACITY);", f"v{slot} = keep(b{slot}, v{slot});"
                    )
            self.emit("Value *bottom = engine.arena;")
            for pause in (line.pause for line in lines if line.pause and line.op is not Do.JUMP):
                with self.code.block(f"if (position == {pause.position})"):
                    for slot in pause.live:
                        self._set(slot, "read_list(&frame)" if is_list(procedure.slots[slot]) else "*frame++")
                    self.emit(f"goto resume_{pause.position};")
            self.block(procedure.body)
            self.emit("engine.arena = entry;", "return false;")

    def _set(self, slot: int, value: str) -> None:
        self.emit(
            f"v{slot} = keep(b{slot}, {value});"
            if is_list(self.procedure.slots[slot])
            else f"v{slot} = {value};"
        )

    def block(self, block: Block) -> None:
        for line in block:
            before = self.code.allocations
            with self.code.block():
                self.statement(line)
            if self.code.allocations != before:
                self.emit("engine.arena = bottom;")
                self.code.allocations = before

    def _packed(self, values: Typed) -> str:
        """A `List` of values in the form that frames have."""
        if not values:
            return "(List){NULL, 0}"
        size = " + ".join([str(len(values)), *(f"{value}.count" for value, type in values if is_list(type))])
        start = self.code.temporary(f"allocate({size})", "Value *")
        out = self.code.temporary(start, "Value *")
        self.emit(
            *(
                f"{out} = write_list({out}, {v});" if is_list(type) else f"*{out}++ = {v};"
                for v, type in values
            )
        )
        self.code.allocations += 1
        return self.code.temporary(f"{{{start}, {out} - {start}}}", "List")

    def _frame(self, values: Typed) -> str:
        layout = self.code.layout_of(type for _, type in values)
        packed = self._packed([(str(layout), m.NUMBER), *values])
        return f"{packed}.at, {packed}.count"

    def _invoke(self, line: Stmt, called: str) -> None:
        if not line.pause:
            return self.emit(f"{called};")
        with self.code.block(f"if ({called})"):
            frame = self._frame([(f"v{slot}", self.procedure.slots[slot]) for slot in line.pause.live])
            self.emit(f"return pause_at(g, {self._number}, {line.pause.position}, {frame});")
        self.emit(f"resume_{line.pause.position}:;")

    def _typed(self, args: Sequence[Expr]) -> list[tuple[str, m.Type]]:
        return [(self.values.held(arg), arg.type) for arg in args]

    def statement(self, line: Stmt) -> None:
        code, values, emit, value, args = self.code, self.values, self.emit, line.value, line.args
        match line.op:
            case Do.SET_LOCAL:
                self._set(value, values(args[0]))
            case Do.SET_REGISTER:
                if value in TURN_REGISTERS:
                    self._change(
                        REGISTERS[value],
                        values.held(args[0]),
                        args[0].type,
                        bits(self.program.change(TURN_CHANGED)),
                    )
                else:
                    emit(f"{REGISTERS[value]} = {values(args[0])};")
            case Do.SET_COUNTER:
                new, *owner = map(values.held, args)
                dirty = [
                    bits(self.program.change(code.layout.counter_bit(value))),
                    *(f"SEAT_DIRTY({o})" for o in owner),
                ]
                self._change(values.counter(value, *owner), new, args[0].type, " | ".join(dirty))
            case Do.SET_FIELD:
                new = values.held(args[0])
                self._store(values.field(args[1], value), new, args[0].type)
            case Do.SET_HEADER:
                emit(f"g->events[g->depth - 1].header[{int(value)}] = {values(args[0])};")
            case Do.IF:
                with code.block(f"if ({values(args[0])})"):
                    self.block(line.body)
                with code.block("else"):
                    self.block(line.otherwise)
            case Do.FOR:
                self.loop(line)
            case Do.REPEAT:
                self._set(value, values(args[0]))
                with code.block(f"while (v{value} > 0)"):
                    emit(f"v{value}--;")
                    self.block(line.body)
            case Do.WHILE:
                self._while(line)
            case Do.BREAK:
                emit("break;")
            case Do.CHARGE:
                emit(f"charge({number(min(value, 2 * limits.WORK))});")
            case Do.CALL:
                self._invoke(line, call(self.program.procedures, value, [*map(values.held, args)]))
            case Do.DEFER:
                self._invoke(line, f"defer(g, {value}, {self._frame(self._typed(args))})")
            case Do.JUMP:
                emit(f"return defer(g, {value}, (Value[]){{0}}, 1);")
            case Do.CALL_WAY:
                self._invoke(line, "call_way(g)")
            case Do.CALL_AGAIN:
                repeater = f"{code.array(self.program.repeaters)}[g->events[g->depth - 1].header[KIND]]"
                self._invoke(line, f"defer(g, {repeater}, (Value[]){{0}}, 1)")
            case Do.PUSH:
                self._push(value, self._typed(args))
            case Do.PUSH_AGAIN:
                self._push_again(line)
            case Do.POP:
                emit("g->depth--;")
            case Do.CANCEL:
                self._invoke(line, f"cancel(g, {values(args[0])})")
            case Do.END_STEP:
                self._invoke(line, "(engine.unwind = END_STEP, true)")
            case Do.RESTART:
                self._invoke(line, f"restart(g, {code.members(value, len(code.rules.counters))})")
            case Do.END:
                emit(f"end_game(g, copied({values(args[0])}), {value});")
            case Do.ASK | Do.ASK_SEALED:
                who, times = map(values.held, args[:2])
                start = "ask(g, 0" if line.op is Do.ASK else "ask_sealed(g"
                self._invoke(
                    line, f"{start}, {value}, {who}, {times}, {self._packed(self._typed(args[2:]))})"
                )
            case Do.ANSWERS:
                self._invoke(line, "answers(g, 0, g->depth - 1, 0)")
            case Do.SETTLE:
                self._invoke(line, "settle(g, 0, 0, 0)")
            case Do.HOLD:
                emit(f"g->held |= {bits(value)};")
            case Do.PUT:
                single = args[0].op is Op.LIST and len(args[0].args) == 1
                cards, zone, position, *masks = map(
                    values.held, (args[0].args[0] if single else args[0], *args[1:])
                )
                seats = "".join(f", (Seats){mask}" for mask in masks)
                emit(f"put{'_one' * single}(g, {cards}, {zone}, {position}{seats});")
            case Do.SHUFFLE:
                emit(f"shuffle(g, {values(args[0])});")
            case Do.SHOW:
                emit(f"show(g, {values.held(args[0])}, {values.mask(args[1])});")
            case Do.ATTACH:
                emit(f"attach(g, {values.held(args[0])}, {values.held(args[1])});")
            case Do.GO_OUT:
                emit(f"go_out(g, {values(args[0])});")
            case Do.SAY:  # Nothing is told, but its values may fail.
                for arg in args:
                    if not values.is_inert(arg):
                        values.held(arg)
            case Do.LOG:
                if value is Log.PLAYED:
                    emit("log_play(g, g->depth - 1, false);")
            case Do.REACH:
                emit(f"engine.reached[{value}] = 1;")
            case Do.TRACE:
                pass
            case Do.GUARD | Do.OFFER | Do.OFFER_WAYS | Do.BY_CARD:
                self.listing(line)
            case _:
                unhandled(line.op)

    def listing(self, line: Stmt) -> None:
        raise AssertionError(f"{line.op} belongs in a lister")

    def loop(self, line: Stmt) -> None:
        item, items, at = line.value
        self._set(items, self.values(line.args[0]))
        with self.code.block(f"for (v{at} = 0; v{at} < v{items}.count;)"):
            self.emit(f"v{item} = v{items}.at[v{at}++];")
            self.block(line.body)

    def _while(self, line: Stmt) -> None:
        rounds = self._rounds[line]
        hopeless = " || engine.steps < -STEPS / 2" * bool(line.check and line.check.failure is Failure.LOOP)
        with self.code.block(f"for ({rounds} = 0;;)"):
            self.emit(f"if (!{self.values(line.args[0])}) break;", f"{rounds}++;")
            self.emit(
                f"if (UNLIKELY(--engine.steps < 0) && ({rounds} > {SUSPECT_ROUNDS}{hopeless})) fault();"
            )
            self.block(line.body)

    def _store(self, place: str, value: str, type: m.Type) -> None:
        self.emit(f"store_list(g, &{place}, {value});" if is_list(type) else f"{place} = {value};")

    def _change(self, place: str, value: str, type: m.Type, dirty: str) -> None:
        with self.code.block(
            f"if (!equal_lists(stored_list(g, {place}), {value}))"
            if type.many
            else f"if ({place} != {value})"
        ):
            self._store(place, value, type)
            self.emit(f"g->dirty |= {dirty};")

    def _push(self, kind: int, fields: Typed) -> None:
        if sum(is_list(type) for _, type in fields) > 1:  # Storing one list may move the others.
            fields = [
                (self.code.temporary(f"copied({v})", "List") if is_list(t) else v, t) for v, t in fields
            ]
            self.code.allocations += 1
        event = self.code.temporary(f"push_event(g, {kind})", "Event *")
        for at, (value, type) in enumerate(fields):
            self._store(f"{event}->fields[{at}]", value, type)

    def _push_again(self, line: Stmt) -> None:
        code, (index, *new) = self.code, map(self.values.held, line.args)
        changes, old = (
            dict(zip(line.value, new, strict=True)),
            code.temporary(f"&g->events[{index}]", "Event *"),
        )
        for kind in code.rules.events[line.args[0].type.of].family:
            with code.block(f"if ({old}->header[KIND] == {kind})"):
                fields = []
                for at, each in enumerate(code.rules.events[kind].fields):
                    kept = (
                        f"stored_list(g, {old}->fields[{at}])"
                        if is_list(each.type)
                        else f"{old}->fields[{at}]"
                    )
                    value = (
                        kept
                        if each.required
                        else self.values(Expr(Op.CONST, each.type, line.pos, value=each.value))
                    )
                    fields.append(
                        (code.temporary(changes.get(each.name, value), c_type(each.type)), each.type)
                    )
                self._push(kind, fields)


class ListerWriter(ProcedureWriter):
    """Nothing changes while moves are listed, so each choice's list is streamed."""

    def __init__(self, values: Expressions, lister: Procedure, is_way: bool) -> None:
        super().__init__(values, lister)
        self._is_way, self._next = is_way, "listed"

    def write(self, index: int) -> None:
        way = "Value v1, Value v2, const Move *start, int used"
        header = (
            f"static bool w{index}(Game *g, Value v0, {way})"
            if self._is_way
            else f"static bool m{index}(Game *g, Value v0)"
        )
        with self.code.function(header.replace("v2", "event") if self.procedure.arity < 3 else header):
            self.emit("bool offered = false;")
            with self.code.releasing():
                with self.code.block():
                    self.block(self.procedure.body)
                self.emit("listed:;")
            self.emit("return offered;")

    def _set(self, slot: int, value: str) -> None:
        self.emit(f"{c_type(self.procedure.slots[slot])} v{slot} = {value};")

    def block(self, block: Block) -> None:
        for line in block:
            self.statement(line)

    def loop(self, line: Stmt) -> None:
        def write(item: str) -> None:
            outer, self._next = self._next, self.code.fresh("next")
            with self.code.block():
                self._set(line.value[0], item)
                self.block(line.body)
            self.emit(f"{self._next}:;")
            self._next = outer

        self.values.stream(line.args[0], Use(write))

    def _identity(self, start: str, text: str, choices: Sequence[Expr]) -> str:
        """Moves that read alike are one move, so the hash goes by the verb and the types."""
        kinds = " ".join(f"{each.type.kind}{each.type.of}" for each in choices)
        seed = derive(*f"{text} {kinds}".encode()) >> 1
        identity = f"mix({start}, {number(seed)})" if start else number(seed)
        for each in choices:
            identity = (
                f"mix_card(g, {identity}, v{each.value})"
                if each.type == m.CARD
                else f"mix({identity}, v{each.value})"
            )
        return identity

    def listing(self, line: Stmt) -> None:
        code, args = self.code, line.args[line.op is Do.OFFER_WAYS :]
        if line.op is Do.GUARD:
            with code.block(f"if (!{self.values(args[0])})"):
                self.block(line.otherwise)
                self.emit(f"goto {self._next};")
        elif line.op is Do.BY_CARD:
            self.block(line.body)
        elif self._is_way:
            identity = self._identity(
                "start->identity", "", [each for each in args if each.type.kind != "event"]
            )
            self.emit("Move move = *start;", f"move.way = {line.value};", f"move.identity = {identity};")
            self.emit(*(f"move.arguments[used + {at}] = v{each.value};" for at, each in enumerate(args)))
            self.emit("offer(g, &move);", "offered = true;")
        else:
            verbs = [move.verb for move in code.rules.moves]
            identity = self._identity("", str(verbs.index(verbs[line.value])), args)
            chosen = ", ".join(f"v{each.value}" for each in args) or "0"
            self.emit(f"Move move = {{{line.value}, NOTHING, v0, {identity}, {{{chosen}}}}};")
            ways = line.op is Do.OFFER_WAYS
            self.emit(
                f"offer_ways(g, &move, {len(args)}, v{line.args[0].value});" if ways else "offer(g, &move);"
            )
