"""Writes expressions as C statements that leave their value in a temporary.

A list is *streamed* into the code that uses its items wherever that cannot change the outcome, and is
otherwise built in the arena. The order of faults does not matter here, since Python replays the game to
report one. What must be kept is whether there is a fault, the total of the charges, and the order of draws.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from attrs import evolve

from interpreter.native.emitter.code import Code, bits, c_type, is_list, number
from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.lowered import Expr, Function, Op, Register, Seating, unhandled

REGISTERS = {each: f"g->{each.name.lower()}" for each in Register} | {
    Register.CHOSEN: "engine.chosen",
    Register.HAS_CHOSEN: "engine.has_chosen",
}
_SIGNS = {Op.EQUAL: "==", Op.LESS: "<", Op.AT_MOST: "<=", Op.MORE: ">", Op.AT_LEAST: ">="}
_ARITHMETIC = {Op.ADD: ("+", "add"), Op.SUBTRACT: ("-", "sub"), Op.MULTIPLY: ("*", "mul")}
_STREAMED = frozenset({
    Op.AMONG, Op.NAMED, Op.ATTACHED, Op.LIST, Op.RANGE, Op.JOIN, Op.WITHOUT, Op.TAKE, Op.EACH, Op.MAP,
    Op.PLAYERS, Op.EVERYONE, Op.SEATING,
})  # fmt: skip
_LONGEST_SEARCHED = 512  # Python takes out the items of a longer list with a set.


class Use(NamedTuple):
    """What is done with each item of a list."""

    write: Callable[[str], None]
    small: bool = False  # It may be written more than once.
    stops: bool = False  # It may leave before the last item.


class Expressions:
    def __init__(self, code: Code, functions: Sequence[Function]) -> None:
        self.code, self.emit, self.layout, self.functions = code, code.emit, code.layout, functions
        self.called: dict[int, None] = {}
        self.given_layout = 0  # That of the question whose move is being listed.
        self.domain = max(len(self.layout.kinds), len(code.rules.events), len(code.rules.ways))
        self._capacity = 2 * max(len(self.layout.kinds), 1) + 263  # LIST_CAPACITY
        self._inert: dict[Expr, bool] = {}
        self._draws: dict[Expr, bool] = {}

    def is_inert(self, expr: Expr) -> bool:
        """Whether it may be left out: it cannot fail, charges nothing and draws nothing."""
        if expr not in self._inert:
            inner = [*expr.args, *([self.functions[expr.value].value] if expr.op is Op.CALL else [])]
            fails = expr.check and (
                expr.op not in (Op.JOIN, Op.MAP) or self._longest(expr) > limits.LIST_LENGTH
            )
            self._inert[expr] = not fails and expr.op is not Op.RANDOM and all(map(self.is_inert, inner))
        return self._inert[expr]

    def _is_random(self, expr: Expr) -> bool:
        if expr not in self._draws:
            self._draws[expr] = expr.op is Op.RANDOM or any(map(self._is_random, expr.args))
        return self._draws[expr]

    def _longest(self, expr: Expr) -> int:
        """A bound on the length of a list, short of giving up."""
        op, args = expr.op, expr.args
        if not expr.type.many:
            return 1
        if op in (Op.CONST, Op.LOOKUP):
            return max(map(len, [expr.value] if op is Op.CONST else expr.value), default=0)
        if op in (Op.JOIN, Op.IF):
            return self._longest(args[-2]) + self._longest(args[-1])
        if op is Op.MAP:
            return self._longest(args[0]) * self._longest(args[2])
        if op in (Op.EACH, Op.AMONG, Op.WITHOUT, Op.TAKE, Op.REACH):
            return self._longest(args[0])
        if op in (Op.CARDS, Op.ALL_CARDS, Op.ATTACHED, Op.LIST):
            return len(args) if op is Op.LIST else len(self.layout.kinds)
        if op in (Op.PLAYERS, Op.EVERYONE, Op.SEATING):
            return self.code.rules.players[1]
        return limits.LIST_LENGTH if op in (Op.RANGE, Op.NAMED) else self._capacity

    def __call__(self, expr: Expr) -> str:
        """C for a `Value` or a `List`. It may read the state, so use it before changing that."""
        if is_list(expr.type):
            return self._written(expr)
        before = self.code.allocations
        with self.code.releasing():
            value = self._written(expr)
            return value if self.code.allocations == before else self.code.temporary(value)

    def held(self, expr: Expr) -> str:
        return self.code.temporary(self(expr), c_type(expr.type))

    def _written(self, expr: Expr) -> str:
        code, emit, args, value = self.code, self.emit, expr.args, expr.value
        if expr.type.many and (expr.op in _STREAMED or expr.op in (Op.CARDS, Op.ALL_CARDS)):
            return self._built(expr)
        match expr.op:
            case Op.CONST:
                return f"((List){code.list_of(value)})" if expr.type.many else number(code.encoded(value))
            case Op.LOCAL:
                return f"v{value}"
            case Op.REGISTER:
                return REGISTERS[value]
            case Op.COUNTER:
                return self._stored(self.counter(value, *map(self, args)), expr.type)
            case Op.CALL:
                self.called[value] = None
                call = f"f{value}({', '.join(['g', *map(self, args)])})"
                code.allocations += expr.type.many
                return code.temporary(call, c_type(expr.type))
            case Op.LOOKUP:
                return self._lookup(expr)
            case Op.MEMBER:
                return f"{code.members(value, self.domain)}[{self(args[0])} + 1]"
            case Op.TOP_EVENT:
                return "(g->depth - 1)"
            case Op.NEAREST:
                return self._checked(f"nearest(g, {code.members(value, self.domain)})", "< 0")
            case Op.DURING:
                return f"(nearest(g, {code.members(value, self.domain)}) >= 0)"
            case Op.HEADER:
                return f"g->events[{self(args[0])}].header[{int(value)}]"
            case Op.FIELD:
                return self._stored(self.field(args[0], value), expr.type)
            case Op.REPLACING:
                return f"replacing(g, {value})"
            case Op.WAY_OF:
                return f"{self(args[0])}.at[0]"
            case Op.ZONE:
                return self.zone(value, *map(self, args))
            case Op.PLACE:
                return f"(Value)g->where[{self(args[0])}]"
            case Op.ROW_OF:
                rows = [each.row if each and each.zone == value else None for each in self.layout.places]
                return f"(Value){code.array([*map(code.encoded, rows)])}[{self(args[0])}]"
            case Op.HOST:
                return f"host_of(g, {self(args[0])})"
            case Op.HAS:
                return self._search(
                    evolve(expr, op=Op.AMONG, type=m.CARDS), lambda _: "1", lambda _: "1", "0"
                )
            case Op.SORTED:
                code.allocations += 1
                return code.temporary(f"sorted_cards({self(args[0])})", "List")
            case Op.NOT:
                return f"(!{self(args[0])})"
            case Op.AND | Op.OR:
                result = self.held(args[0])
                with code.block(f"if ({'!' * (expr.op is Op.OR)}{result})"):
                    emit(f"{result} = {self(args[1])};")
                return result
            case Op.IF:
                test = self(args[0])
                emit(f"{c_type(expr.type)} {(result := code.fresh('t'))};")
                for header, branch in ((f"if ({test})", args[1]), ("else", args[2])):
                    with code.block(header):
                        emit(f"{result} = {self(branch)};")
                return result
            case Op.EQUAL | Op.LESS | Op.AT_MOST | Op.MORE | Op.AT_LEAST:
                return f"({self(args[0])} {_SIGNS[expr.op]} {self(args[1])})"
            case Op.SAME:
                code.allocations += 1
                return f"same_items({self(args[0])}, {self(args[1])})"
            case Op.NEGATE:
                return self._arithmetic(Op.SUBTRACT, "0", self(args[0]), expr)
            case Op.ADD | Op.SUBTRACT | Op.MULTIPLY:
                return self._arithmetic(expr.op, self(args[0]), self(args[1]), expr)
            case Op.DIVIDE | Op.MODULO:
                return code.temporary(f"floor_{expr.op.name.lower()}({self(args[0])}, {self(args[1])})")
            case Op.SUM:
                return self._sum(expr)
            case Op.MIN | Op.MAX:
                best, seen, sign = code.temporary("0"), code.temporary("0"), "<" if expr.op is Op.MIN else ">"
                self.stream(
                    args[0], Use(lambda n: emit(f"if (!{seen}++ || {n} {sign} {best}) {best} = {n};"), True)
                )
                return best
            case Op.CONTAINS:
                wanted = self.held(args[0])
                return self._search(args[1], lambda item: f"{item} == {wanted}", lambda _: "1", "0", True)
            case Op.COUNT:
                return self._count(args[0])
            case Op.ANY:
                return self._search(args[0], lambda _: "1", lambda _: "1", "0", True)
            case Op.FIRST:
                return self._search(args[0], lambda _: "1", str, self._blank(expr.type), True)
            case Op.LAST | Op.RANDOM:
                at, count = self._array(args[0])
                index = f"{count} - 1" if expr.op is Op.LAST else f"chance_below(&g->rng, (uint64_t){count})"
                return code.temporary(f"{count} ? (Value){at}[{index}] : {self._blank(expr.type)}")
            case Op.ITEM:
                at, count = self._array(args[0])
                position = self.held(args[1])
                emit(f"if (UNLIKELY({position} < 1 || {position} > {count})) fault();")
                return code.temporary(f"{at}[{position} - 1]")
            case Op.SOME | Op.EVERY | Op.FIND:
                return self._loop(expr)
            case Op.RANK:
                return self._ranked(expr)
            case Op.SEATING:
                return f"beside(g, {self(args[0])}, {1 if value is Seating.LEFT else -1})"
            case Op.SEAT_BIT:
                return f"(Value)SEAT({self(args[0])})"
            case Op.SEAT_MASK:
                return self.mask(args[0])
            case Op.GIVEN:
                at = code.temporary(
                    f"skip_values(engine.given, {self.given_layout}, {value})", "const Value *"
                )
                return code.temporary(f"read_list(&{at})", "List") if is_list(expr.type) else f"*{at}"
            case Op.PICKED:
                return f"(engine.picking && engine.picked[{self(args[0])}])"
            case Op.HAS_WAY:
                return f"has_way(g, {self(args[0])})"
            case Op.REQUIRE:
                return self._checked(self(args[0]), "== NOTHING")
            case Op.NONZERO:
                return self._checked(self(args[0]), "== 0")
            case Op.ROUNDS:
                return self._checked(self(args[0]), f"> {limits.LIST_LENGTH}")
            case Op.CHARGE:
                emit(f"charge({number(min(value, 2 * limits.WORK))});")
                return self(args[0])
            case Op.METER:
                emit(f"charge({value} * {(items := self.held(args[0]))}.count);")
                return items
            case Op.REACH:
                emit(f"engine.reached[{value}] = 1;")
                return self(args[0])
            case Op.EXPLAIN:
                return self(args[0])
            case Op.IF_CHANGED:
                changed = (
                    f"(g->pending | g->dirty | g->held) & (SEAT_DIRTY({self(args[0])}) | {bits(value[0])})"
                )
                result = code.temporary(str(int(value[1])))
                with code.block(f"if ({changed})"):
                    emit(f"{result} = {self(args[1])};")
                return result
            case (
                Op.CARDS | Op.ALL_CARDS | Op.ATTACHED | Op.AMONG | Op.NAMED | Op.LIST | Op.RANGE | Op.JOIN
                | Op.WITHOUT | Op.TAKE | Op.EACH | Op.MAP | Op.PLAYERS | Op.EVERYONE
            ):  # fmt: skip
                raise AssertionError(f"{expr.op} gives a list, which is built above")
            case _:
                unhandled(expr.op)

    # Single values

    def _blank(self, type: m.Type) -> str:
        return number(self.code.encoded(m.blank(type)))

    def _checked(self, value: str, failing: str) -> str:
        held = self.code.temporary(value)
        self.emit(f"if (UNLIKELY({held} {failing})) fault();")
        return held

    def _arithmetic(self, op: Op, left: str, right: str, expr: Expr) -> str:
        sign, name = _ARITHMETIC[op]
        if not expr.check:
            return f"((Value){left} {sign} {right})"
        result = self.code.temporary("0")
        self.emit(
            f"if (UNLIKELY(__builtin_{name}_overflow((Value){left}, (Value){right}, &{result}))) fault();"
        )
        return result

    def _sum(self, expr: Expr) -> str:
        total, wraps = self.code.temporary("0"), self.code.temporary("0")
        form = (
            f"if (UNLIKELY(__builtin_add_overflow({total}, {{0}}, &{total}))) {wraps} += {{0}} > 0 ? 1 : -1;"
        )
        form = form if expr.check else f"{total} += {{0}};"
        self.stream(expr.args[0], Use(lambda item: self.emit(form.format(item)), True))
        self.emit(f"if (UNLIKELY({wraps})) fault();")
        return total

    def _count(self, items: Expr) -> str:
        items = self._reached(items)
        if items.op not in _STREAMED:
            return self._array(items)[1]
        count = self.code.temporary("0")
        self.stream(items, Use(lambda _: self.emit(f"{count}++;"), True))
        return count

    def mask(self, players: Expr) -> str:
        seats = self.code.temporary("0", "Seats")
        self.stream(players, Use(lambda seat: self.emit(f"{seats} |= SEAT({seat});"), True))
        return f"seat_mask(g, {seats})"

    def _search(
        self,
        items: Expr,
        fits: Callable[[str], str],
        found: Callable[[str], str],
        default: str,
        small: bool = True,
    ) -> str:
        result, done = self.code.temporary(default), self.code.fresh("done")

        def look(item: str) -> None:
            self.emit(f"if ({fits(item)}) {{ {result} = {found(item)}; goto {done}; }}")

        with self.code.block():
            self.stream(items, Use(look, small, stops=True))
        self.emit(f"{done}:;")
        return result

    def _loop(self, expr: Expr) -> str:
        def fits(item: str) -> str:
            self.emit(f"Value v{expr.value} = {item};")
            return "!" * (expr.op is Op.EVERY) + self(expr.args[1])

        if expr.op is Op.FIND:
            return self._search(expr.args[0], fits, str, self._blank(expr.type), False)
        some = int(expr.op is Op.SOME)
        return self._search(expr.args[0], fits, lambda _: str(some), str(1 - some), False)

    # Places in the state

    def counter(self, counter: int, owner: str = "") -> str:
        seat = f" + {self.layout.counter_stride} * {owner}" if owner else ""
        return f"g->counters[{self.layout.counter_starts[counter]}{seat}]"

    def field(self, event: Expr, positions: dict[int, int]) -> str:
        record = self.code.temporary(f"&g->events[{self(event)}]", "Event *")
        if len(found := set(positions.values())) == 1:
            return f"{record}->fields[{found.pop()}]"
        by_kind = self.code.array([positions.get(kind, 0) for kind in range(len(self.code.rules.events))])
        return f"{record}->fields[{by_kind}[{record}->header[KIND]]]"

    def zone(self, zone: int, *args: str) -> str:
        terms = list(args)
        if self.code.rules.zones[zone].owned:
            terms[0] = f"{self.layout.zone_stride} * {terms[0]}"
        return f"({' + '.join([str(self.layout.zone_starts[zone]), *terms])})"

    @staticmethod
    def _stored(place: str, type: m.Type) -> str:
        return f"stored_list(g, {place})" if is_list(type) else place

    def _lookup(self, expr: Expr) -> str:
        code, index = self.code, self(expr.args[0])
        if not expr.type.many:
            return f"(Value){code.array([*map(code.encoded, expr.value)])}[{index}]"
        starts = [0]
        for each in expr.value:
            starts.append(starts[-1] + len(each))
        items = code.array([code.encoded(item) for each in expr.value for item in each], "Value")
        at = code.temporary(f"{code.array(starts)}[{index}]")
        return code.temporary(f"{{{items} + {at}, {code.array(starts)}[{index} + 1] - {at}}}", "List")

    # Lists

    def _reached(self, expr: Expr) -> Expr:
        while expr.op is Op.REACH:
            self.emit(f"engine.reached[{expr.value}] = 1;")
            expr = expr.args[0]
        return expr

    def _array(self, items: Expr) -> tuple[str, str]:
        """A pointer to the items, and their number."""
        code, items = self.code, self._reached(items)
        if items.op not in (Op.CARDS, Op.ALL_CARDS):
            held = self.held(items)
            return f"{held}.at", f"{held}.count"
        zone = (
            self.held(items.args[0])
            if items.op is Op.CARDS
            else code.temporary(self.zone(items.value, *map(self, items.args)))
        )
        width = 1 if items.op is Op.CARDS else self.layout.widths[items.value]
        return f"zone_cards(g, {zone})", code.temporary(f"g->starts[{zone} + {width}] - g->starts[{zone}]")

    def _in_order(self, items: Expr) -> Expr:
        """A list that draws random numbers is built before whatever follows it."""
        if not self._is_random(items):
            return items
        self.emit(f"List v{(name := self.code.fresh(''))} = {self(items)};")
        return Expr(Op.LOCAL, items.type, items.pos, value=name)

    def _built(self, items: Expr) -> str:
        code = self.code
        capacity = min(self._longest(items), self._capacity)
        buffer, count = code.temporary(f"allocate({capacity})", "Value *"), code.temporary("0")

        def append(item: str) -> None:
            self.emit(f"if (UNLIKELY({count} == {capacity})) give_up();", f"{buffer}[{count}++] = {item};")

        with code.block():
            self._fused(items, Use(append, True))
        self.emit(f"engine.arena = {buffer} + {count};")
        code.allocations += 1
        return code.temporary(f"{{{buffer}, {count}}}", "List")

    def _ranked(self, expr: Expr) -> str:
        code, items = self.code, self.held(expr.args[0])
        keys = code.temporary(f"allocate({items}.count)", "Value *")
        with code.block(f"for (Value {(at := code.fresh('i'))} = 0; {at} < {items}.count; {at}++)"):
            self.emit(f"Value v{expr.value} = {items}.at[{at}];")
            self.emit(f"{keys}[{at}] = ~(Value){self(expr.args[1])};")
        code.allocations += 1
        return code.temporary(f"sorted_by({items}, {keys})", "List")

    def stream(self, items: Expr, use: Use) -> None:
        """Write `use` for each item of a list. The state must not change meanwhile."""
        items = self._reached(items)
        lazy = items.args[1:] if items.op in (Op.EACH, Op.MAP, Op.JOIN, Op.LIST) else ()
        apart = (
            self._is_random(items)
            or (use.stops and not all(map(self.is_inert, lazy)))
            or (not use.small and (items.op is Op.JOIN or (items.op is Op.LIST and len(items.args) > 1)))
            or (items.op in (Op.JOIN, Op.MAP) and items.check and self._longest(items) > limits.LIST_LENGTH)
        )
        self._over_array(items, use) if apart else self._fused(items, use)

    def _over_array(self, items: Expr, use: Use) -> None:
        start, count = self._array(items)
        with self.code.block(f"for (Value {(at := self.code.fresh('i'))} = 0; {at} < {count}; {at}++)"):
            self._item(f"{start}[{at}]", use)

    def _item(self, value: str, use: Use, test: str = "") -> None:
        item = self.code.temporary(value)
        with self.code.block(f"if ({test.format(item)})" if test else ""), self.code.releasing():
            use.write(item)

    def _filtered(self, items: Expr, test: Callable[[str], str], use: Use, small: bool = True) -> None:
        def write(item: str) -> None:
            with self.code.block(f"if ({test(item)})"):
                use.write(item)

        self.stream(items, Use(write, use.small and small, use.stops))

    def _fused(self, items: Expr, use: Use) -> None:
        code, op, args = self.code, items.op, items.args
        present = "{} != NOTHING" if m.blank(items.type.item) is None else ""
        if op is Op.AMONG:
            self._filtered(args[0], lambda card: f"{code.members(items.value, self.domain)}[{card} + 1]", use)
        elif op is Op.NAMED:
            names = self.held(args[0])
            self._filtered(args[1], lambda card: f"is_named({names}, {card})", use)
        elif op is Op.WITHOUT:
            source, others = self._in_order(args[0]), self.held(args[1])
            self.emit(f"if (UNLIKELY({others}.count > {_LONGEST_SEARCHED})) give_up();")
            self._filtered(source, lambda item: f"!contains({others}, {item})", use)
        elif op in (Op.EACH, Op.MAP):
            self._mapped(items, use, present)
        elif op is Op.JOIN:
            self.stream(args[0], use)
            self.stream(args[1], use)
        elif op is Op.LIST:
            for arg in args:
                self._item(self(arg), use, present)
        elif op is Op.TAKE:
            self._taken(items, use)
        elif op is Op.RANGE:
            first, last = map(self.held, args)
            span = code.temporary(f"(uint64_t){last} - (uint64_t){first}", "uint64_t")
            self.emit(f"if (UNLIKELY({last} >= {first} && {span} >= {limits.LIST_LENGTH})) fault();")
            at = code.fresh("i")
            with code.block(f"for (Value {at} = 0; {last} >= {first} && {at} <= (Value){span}; {at}++)"):
                self._item(f"{first} + {at}", use)
        elif op is Op.ATTACHED:
            host = self.held(args[0])
            with code.block(f"for (int {(at := code.fresh('i'))} = 0; {at} < g->attached_count; {at}++)"):
                self._item(f"g->attached[{at}]", use, f"g->hosts[{at}] == {host}")
        elif op in (Op.PLAYERS, Op.EVERYONE, Op.SEATING):
            self._seats(items, use)
        else:
            self._over_array(items, use)

    def _mapped(self, items: Expr, use: Use, present: str) -> None:
        def fits(item: str) -> str:
            self.emit(f"Value v{items.value} = {item};")
            return self(items.args[1])

        def results(_: str) -> None:
            result = items.args[2]
            self.stream(result, use) if result.type.many else self._item(self(result), use, present)

        inner = use if items.op is Op.EACH else Use(results, stops=use.stops)
        self._filtered(items.args[0], fits, inner, small=False)

    def _taken(self, items: Expr, use: Use) -> None:
        source, left, done = self._in_order(items.args[0]), self.held(items.args[1]), self.code.fresh("done")

        def write(item: str) -> None:
            self.emit(f"if ({left} <= 0) goto {done};", f"{left}--;")
            use.write(item)

        with self.code.block():
            self.stream(source, Use(write, use.small, stops=True))
        self.emit(f"{done}:;")

    def _seats(self, items: Expr, use: Use) -> None:
        code, seat = self.code, self.held(items.args[0]) if items.args else "0"
        first, mask = seat, {
            None: "g->in" if items.op is Op.PLAYERS else "EVERYONE",
            Seating.SEATS_FROM: "g->in",
            Seating.OPPONENTS: f"g->in & ~team_of(g, {seat})",
            Seating.PARTNERS: f"g->in & team_of(g, {seat}) & ~SEAT({seat})",
            Seating.TEAM: f"team_of(g, {seat})",
        }[items.value]  # fmt: skip
        first, seats = (
            "0" if items.value is Seating.TEAM else first,
            code.temporary(f"(Seats)({mask})", "Seats"),
        )
        with code.block(
            f"for (Value {(at := code.fresh('i'))} = {first}; {at} < {first} + g->seats; {at}++)"
        ):
            self._item(f"{at} < g->seats ? {at} : {at} - g->seats", use, f"{seats} & SEAT({{}})")
