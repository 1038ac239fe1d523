"""Writes expressions and functions as Python. The state is `g`, and slot 3 is `v3`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter.engine.emitter.writer import Writer, variables
from interpreter.engine.state import FIELDS
from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.lowered import (
    LOOPS,
    Check,
    Expr,
    Function,
    Keyed,
    Memo,
    Op,
    Register,
    free_locals,
    unhandled,
)

REGISTERS = {each: f"g.{each.name.lower()}" for each in Register}
# CPython's parser gives up at 200 brackets, so a deeper expression goes on in a function of its own.
_DEEPEST = 24
_CACHE_SIZE = 4096


class Expressions:
    def __init__(self, writer: Writer, functions: Sequence[Function]) -> None:
        self.writer, self.options, self.functions = writer, writer.options, functions
        self.layout, self.rules = writer.program.layout, writer.program.rules
        self._depth = 0

    def __call__(self, expr: Expr) -> str:
        expr = self.bare(expr)
        if (self._depth >= _DEEPEST and expr.args) or self._is_loop(expr):
            return self._outlined(expr)
        self._depth += 1
        code = self._written(expr)
        self._depth -= 1
        return code

    def bare(self, expr: Expr) -> Expr:
        """The expression without the marks that these options ignore."""
        options = self.options
        while (
            (expr.op is Op.REACH and not options.cover)
            or (expr.op is Op.EXPLAIN and not options.trace)
            or (expr.op is Op.IF_CHANGED and not options.caches)
        ):
            expr = expr.args[-1]
        return expr

    def test(self, expr: Expr) -> str:
        """Code that is true or false as the expression is, but need not be a `bool`."""
        expr = self.bare(expr)
        if expr.op is Op.ANY and self.bare(expr.args[0]).op is not Op.ALL_CARDS:
            return self(expr.args[0])
        if expr.op in (Op.AND, Op.OR) and self._depth < _DEEPEST:
            self._depth += 1
            code = f"({self.test(expr.args[0])} {expr.op.name.lower()} {self.test(expr.args[1])})"
            self._depth -= 1
            return code
        return self(expr)

    def literal(self, value: Any) -> str:
        if value is None or isinstance(value, int) or value == ():
            return f"({value!r})" if isinstance(value, int) and value < 0 else repr(value)
        return self.writer.held(value)

    def fail(self, check: Check | None) -> str:
        return f"fail({self.writer.held(check)})"

    def spoken(self, code: str, type: m.Type) -> str:
        """A value to be told. Cards come with who can see them now, and an event as its kind."""
        if type.kind == "card":
            return f"sighted{'' if type.many else '_one'}(g, {code})"
        return f"g.events[{code}][0]" if type.kind == "event" else code

    def _written(self, expr: Expr) -> str:
        args, value, writer = tuple(map(self.bare, expr.args)), expr.value, self.writer

        def form(template: str) -> str:
            return template.format(*map(self, args))

        match expr.op:
            case Op.CONST:
                return self.literal(value)
            case Op.LOCAL:
                return f"v{value}"
            case Op.REGISTER:
                return REGISTERS[value]
            case Op.COUNTER:
                return self.counter(value, *map(self, args))
            case Op.CALL:
                return self._call(value, form(", {}" * len(args)))
            case Op.LOOKUP:
                return form(writer.held(value) + "[{}]")
            case Op.MEMBER:
                return form(f"({{}} in {writer.held(value)})")
            case Op.TOP_EVENT:
                return "(len(g.events) - 1)"
            case Op.NEAREST:
                return f"nearest(g, {writer.held(value)}, {writer.held(expr.check)})"
            case Op.DURING:
                return f"during(g, {writer.held(value)})"
            case Op.HEADER:
                return f"{self._record(args[0])}[{int(value)}]"
            case Op.FIELD:
                return self.field(args[0], value)
            case Op.REPLACING:
                return f"replacing(g, {value})"
            case Op.WAY_OF:
                return form("{}[0]")
            case Op.ZONE:
                return f"({self._zone(value, *map(self, args))})"
            case Op.CARDS:
                return form("g.zones[{}]")
            case Op.ALL_CARDS:
                return f"sum({self._piles(expr)}, ())"
            case Op.PLACE:
                return form("g.where[{}]")
            case Op.ROW_OF:
                rows = [each.row if each and each.zone == value else None for each in self.layout.places]
                return form(writer.data(("rows", value), lambda: rows) + "[{}]")
            case Op.HOST:
                return form("g.attached.get({})")
            case Op.ATTACHED:
                return form("attached_to(g, {})")
            case Op.AMONG:
                return form(f"(*filter({writer.data(('in', id(value)), lambda: value.__contains__)}, {{}}),)")
            case Op.HAS:
                return form(f"(not {writer.held(value)}.isdisjoint({{}}))")
            case Op.NAMED:
                return form("named({}, {})")
            case Op.SORTED:
                return form("tuple(sorted({}, key=kind_of))")
            case Op.NOT:
                self._depth += 1
                code = f"(not {self.test(args[0])})"
                self._depth -= 1
                return code
            case Op.AND:
                return form("({} and {})")
            case Op.OR:
                return form("({} or {})")
            case Op.IF:
                return f"({self(args[1])} if {self.test(args[0])} else {self(args[2])})"
            case Op.EQUAL:
                return form("({} == {})")
            case Op.LESS:
                return form("({} < {})")
            case Op.AT_MOST:
                return form("({} <= {})")
            case Op.MORE:
                return form("({} > {})")
            case Op.AT_LEAST:
                return form("({} >= {})")
            case Op.SAME:
                return form("(sorted({}) == sorted({}))")
            case Op.NEGATE:
                return self._fitting(form("-{}"), expr)
            case Op.ADD:
                return self._fitting(form("{} + {}"), expr)
            case Op.SUBTRACT:
                return self._fitting(form("{} - {}"), expr)
            case Op.MULTIPLY:
                return self._fitting(form("{} * {}"), expr)
            case Op.DIVIDE:
                return self._fitting(form("{} // {}"), expr)
            case Op.SUM:
                return self._fitting(form("sum({})"), expr)
            case Op.MODULO:
                return form("({} % {})")
            case Op.MIN | Op.MAX:
                several = args[0].op is Op.LIST and len(args[0].args) > 1
                items = ", ".join(map(self, args[0].args)) if several else form("{}, default=0")
                return f"{expr.op.name.lower()}({items})"
            case Op.LIST:
                items = form("(" + "{}, " * len(args) + ")")
                if m.blank(expr.type.item) is not None:
                    return items
                return (
                    f"(() if (t := {items})[0] is None else t)"
                    if len(args) == 1
                    else f"without({items}, (None,))"
                )
            case Op.RANGE:
                return form(f"numbers({{}}, {{}}, {writer.held(expr.check)})")
            case Op.JOIN:
                return form(
                    f"(t if len(t := {{}} + {{}}) <= {limits.LIST_LENGTH} else {self.fail(expr.check)})"
                )
            case Op.WITHOUT:
                return form("without({}, {})")
            case Op.CONTAINS:
                return form("({} in {})")
            case Op.COUNT:
                return self._count(args[0])
            case Op.ANY:
                return f"any({self._piles(args[0])})" if args[0].op is Op.ALL_CARDS else form("({} != ())")
            case Op.FIRST | Op.LAST:
                return form(f"({{}} or ({m.blank(expr.type)!r},))[{0 if expr.op is Op.FIRST else -1}]")
            case Op.RANDOM:
                return form(f"pick(g, {{}}, {m.blank(expr.type)!r})")
            case Op.TAKE:
                return form("{}[: max({}, 0)]")
            case Op.ITEM:
                return form(f"item({{}}, {{}}, {writer.held(expr.check)})")
            case Op.EACH | Op.SOME | Op.EVERY | Op.FIND | Op.MAP | Op.RANK:
                return self._outlined(expr)
            case Op.PLAYERS:
                return "g.seating.players"
            case Op.EVERYONE:
                return "g.seating.everyone"
            case Op.SEATING:
                return form(f"g.seating.{value.name.lower()}[{{}}]")
            case Op.SEAT_BIT:
                return form("(1 << {})")
            case Op.SEAT_MASK:
                return form("g.seating.mask({})")
            case Op.GIVEN:
                return f"given[{value}]"
            case Op.PICKED:
                return form("({} in taken)")
            case Op.HAS_WAY:
                return form("({} in ways)")
            case Op.REQUIRE:
                if args[0].op is Op.LOCAL:
                    return form(f"({{0}} if {{0}} is not None else {self.fail(expr.check)})")
                return form(f"(t if (t := {{}}) is not None else {self.fail(expr.check)})")
            case Op.NONZERO:
                return form(f"({{}} or {self.fail(expr.check)})")
            case Op.ROUNDS:
                return form(f"(t if (t := {{}}) <= {limits.LIST_LENGTH} else {self.fail(expr.check)})")
            case Op.CHARGE:
                return form(f"(charge(g, {value}, {writer.held(expr.check)}) or {{}})")
            case Op.METER:
                return form(f"metered(g, {{}}, {value}, {writer.held(expr.check)})")
            case Op.REACH:
                return form(f"(reach({value}) or {{}})")
            case Op.EXPLAIN:
                return form(f"({{}} or trace(g, {value}) or False)")
            case Op.IF_CHANGED:
                changed = f"(g.pending | g.dirty | g.held) & (SEAT_BITS[{{}}] | {value[0]})"
                return form(f"(not {changed} or {{}})" if value[1] else f"({changed} != 0 and {{}})")
            case _:
                unhandled(expr.op)

    def _fitting(self, code: str, expr: Expr) -> str:
        if not expr.check:
            return f"({code})"
        fits = f"{limits.SMALLEST_NUMBER} <= (t := {code}) <= {limits.LARGEST_NUMBER}"
        return f"(t if {fits} else {self.fail(expr.check)})"

    def _count(self, items: Expr) -> str:
        inner = [*map(self.bare, items.args)]
        if items.op is Op.AMONG and inner[0].op is Op.CARDS:  # No card is in a zone twice.
            return f"len({self.writer.held(items.value)}.intersection({self(inner[0])}))"
        if items.op is Op.JOIN and all(each.op is Op.CARDS for each in inner):
            return "(len({}) + len({}))".format(*map(self, inner))
        return f"len({self(items)})"

    # Places in the state

    def counter(self, number: int, owner: str = "") -> str:
        seat = f" + {self.layout.counter_stride} * {owner}" if owner else ""
        return f"g.counters[{self.layout.counter_starts[number]}{seat}]"

    def _record(self, event: Expr) -> str:
        return "g.events[-1]" if event.op is Op.TOP_EVENT else f"g.events[{self(event)}]"

    def field(self, event: Expr, positions: dict[int, int]) -> str:
        if len(found := set(positions.values())) == 1:
            return f"{self._record(event)}[{FIELDS + found.pop()}]"
        return f"(t := {self._record(event)})[{FIELDS} + {self.writer.held(positions)}[t[0]]]"

    def _zone(self, zone: int, *args: str) -> str:
        terms = list(args)
        if self.rules.zones[zone].owned:
            terms[0] = f"{self.layout.zone_stride} * {terms[0]}"
        return " + ".join([str(self.layout.zone_starts[zone]), *terms])

    def _piles(self, expr: Expr) -> str:
        """The zones of an indexed zone, as a list."""
        start, width = self.layout.zone_starts[expr.value], self.layout.widths[expr.value]
        if not expr.args:
            return f"g.zones[{start} : {start + width}]"
        firsts = [start + seat * self.layout.zone_stride for seat in range(self.rules.players[1])]
        slices = self.writer.data(("slices", expr.value), lambda: [slice(at, at + width) for at in firsts])
        return f"g.zones[{slices}[{self(expr.args[0])}]]"

    # Loops, each of which is a function of its own. That is faster than a generator.

    def _is_loop(self, expr: Expr) -> bool:
        return expr.op in LOOPS or (expr.op is Op.SUM and self._sums(self.bare(expr.args[0])))

    @staticmethod
    def _sums(items: Expr) -> bool:
        return items.op is Op.MAP and not items.args[2].type.many

    def _outlined(self, expr: Expr) -> str:
        signature = f"{self.writer.fresh('x')}({variables('g', free_locals(expr))})"
        depth, self._depth = self._depth, 0
        self.writer.function(signature, self._returning(expr))
        self._depth = depth
        return signature

    def loop_header(self, slot: int, source: Expr) -> list[str]:
        """The `for` line, and a test for each `among` that the list would have been filtered by."""
        tests, source = list[str](), self.bare(source)
        while source.op is Op.AMONG:
            tests.append(f" if v{slot} not in {self.writer.held(source.value)}: continue")
            source = self.bare(source.args[0])
        return [f"for v{slot} in {self(source)}:", *tests]

    def _returning(self, expr: Expr, keep: str = "return") -> list[str]:
        """Lines that give the value to `keep`."""
        expr = self.bare(expr)
        if not self._is_loop(expr) or (keep != "return" and expr.op in (Op.SOME, Op.EVERY, Op.FIND)):
            return [f"{keep} {self(expr)}"]
        loop = self.bare(expr.args[0]) if expr.op is Op.SUM else expr
        lines, test = self.loop_header(loop.value, loop.args[0]), self.bare(loop.args[1])
        if test.op is Op.CHARGE:
            lines += [f" g.work -= {test.value}", f" if g.work < 0: {self.fail(test.check)}"]
            test = self.bare(test.args[0])
        item = self(loop.args[2]) if loop.op is Op.MAP else f"v{loop.value}"
        start, action, end = "found = []", f"found.append({item})", "tuple(found)"
        if expr.op is Op.RANK:
            ranked = "tuple([pair[1] for pair in sorted(found, key=lambda pair: -pair[0])])"
            return [start, *lines, f" found.append(({self(test)}, {item}))", f"{keep} {ranked}"]
        if expr.op is Op.SUM:
            start, action, end = "found = 0", f"found += {item}", self._fitting("found", expr)
        elif expr.op in (Op.SOME, Op.EVERY):
            start, action, end = "pass", f"return {expr.op is Op.SOME}", str(expr.op is Op.EVERY)
        elif expr.op is Op.FIND:
            start, action, end = "pass", f"return {item}", repr(m.blank(expr.type))
        elif expr.op is Op.MAP and expr.args[2].type.many:
            action = f"found += {item}; len(found) > {limits.LIST_LENGTH} and {self.fail(expr.check)}"
        elif expr.op is Op.MAP and m.blank(expr.type.item) is None:
            action = f"(each := {item}) is None or found.append(each)"
        if expr.op is Op.EVERY or test.op is not Op.CONST or not test.value:
            action = f"if {'not ' * (expr.op is Op.EVERY)}{self.test(test)}: {action}"
        return [start, *lines, f" {action}", f"{keep} {end}"]

    # Functions

    def _cache(self, number: int) -> Memo | Keyed | None:
        return self.functions[number].cache if self.options.caches else None

    def _call(self, number: int, args: str) -> str:
        call, cache = f"f{number}(g{args})", self._cache(number)
        if isinstance(cache, Memo):
            return f"({call} if g.dirty & {self.layout.memo_bit(cache.index):#x} else g.memos[{cache.index}])"
        return call

    def function(self, number: int) -> None:
        function, cache = self.functions[number], self._cache(number)
        slots = [slot for slot, _ in function.parameters]
        if isinstance(cache, Keyed):
            store = self.writer.data(("cache", number), dict)
            lines = [
                f"if (value := {store}.get(key := {self._key(slots, cache)})) is not None: return value",
                f"if len({store}) > {_CACHE_SIZE}: {store}.clear()",
                *self._returning(function.value, f"value = {store}[key] ="),
                "return value",
            ]
        elif isinstance(cache, Memo):
            lines = self._returning(function.value, f"value = g.memos[{cache.index}] =")
            lines += [f"g.dirty &= {~self.layout.memo_bit(cache.index):#x}", "return value"]
        else:
            lines = self._returning(function.value)
        self.writer.function(f"f{number}({variables('g', slots)})", lines)

    def _key(self, slots: list[int], cache: Keyed) -> str:
        """The key holds all that the function reads, so all games can share the cache."""
        items = [f"v{slot}" for slot in slots] + ["g.seating"] * cache.seating
        for _, zone, owner, row in cache.zones:
            # `or 0`, since an argument may be nothing, and the definition may test for that.
            start = self._zone(zone, *[f"(v{owner} or 0)"] * self.rules.zones[zone].owned)
            width = self.layout.widths[zone]
            if row is not None:
                items.append(f"g.zones[{start} + (v{row} or 0)]")
            else:
                items.append(f"g.zones[{start}]" if width == 1 else f"*g.zones[(t := {start}) : t + {width}]")
        return f"({''.join(f'{item}, ' for item in items)})"
