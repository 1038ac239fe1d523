"""Writes expressions and definitions as Python. The state is `g`, and slot 3 is `v3`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from interpreter.engine.emitter import loops
from interpreter.engine.emitter.analysis import Analysis, free_slots
from interpreter.engine.emitter.caches import Caches
from interpreter.engine.emitter.writer import Line, Writer, names
from interpreter.engine.state import FIELDS
from rulelang.ir import model as m
from rulelang.source import Label

_TEMPLATES = {
    "current": "g.current", "next_player": "g.next_player", "turn_number": "g.turn",
    "answers_open": "g.answering", "players": "SEATS[g.seats][0]", "top": "(len(g.events) - 1)",
    "cards": "g.zones[{}]", "place": "g.where[{}]", "owner": "OWNERS[{}]",
    "host": "g.attached.get({})", "attached": "attached_to(g, {})",
    "sorted": "tuple(sorted({}, key=kind_of))",
    "not": "(not {})", "and": "({} and {})", "or": "({} or {})", "same": "(sorted({}) == sorted({}))",
    "=": "({} == {})", "<": "({} < {})", "<=": "({} <= {})", ">": "({} > {})", ">=": "({} >= {})",
    "neg": "(-{})", "+": "({} + {})", "-": "({} - {})", "*": "bounded({} * {})", "/": "({} // {})",
    "mod": "({} % {})", "sum": "sum({})", "min": "min({}, default=0)", "max": "max({}, default=0)",
    "numbers": "numbers({}, {})", "one": "one({})", "join": "sized({} + {})", "without": "without({}, {})",
    "count": "len({})", "take": "{}[: max({}, 0)]", "item": "item({}, {})",
    "left": "(({} + 1) % g.seats)", "right": "(({} - 1) % g.seats)",
    "opponents": "SEATS[g.seats][{}][1:]", "seats_from": "SEATS[g.seats][{}]",
}  # fmt: skip
# CPython's parser gives up at 200 brackets, so a deeper expression goes on in a function of its own.
_DEEPEST = 24
_CACHE_SIZE = 4096


class Expressions:
    def __init__(self, writer: Writer) -> None:
        self.writer, self.layout, self.rules = writer, writer.layout, writer.rules
        self.analysis = Analysis(writer.layout)
        self.caches = Caches(writer.layout, self.analysis, writer.options)
        self.part = Label()  # The part that is being written.
        self._depth = 0

    def __call__(self, expr: m.Expr) -> str:
        code = self._written(expr)
        self.writer.blame.note(expr, code)
        return code

    def _written(self, expr: m.Expr) -> str:
        if self._depth >= _DEEPEST and expr.args:
            name, slots = self.function(expr)
            return f"{name}({names('g', slots)})"
        self._depth += 1
        try:
            if loop := loops.whole(expr):
                return loops.call(self, *loop)
            special = getattr(self, f"_{expr.op}", None)
            return (special and special(expr)) or _TEMPLATES[expr.op].format(*map(self, expr.args))
        finally:
            self._depth -= 1

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """What is written in the block goes in another function."""
        depth, self._depth = self._depth, 0
        try:
            yield
        finally:
            self._depth = depth

    def function(self, expr: m.Expr) -> tuple[str, list[int]]:
        """Write a function that gives the expression's value. It takes the state and these slots."""
        name, slots = self.writer.fresh("x"), free_slots(expr)
        with self.afresh():
            self.writer.function(f"{name}({names('g', slots)})", self._returning(expr), expr.pos)
        return name, slots

    def _returning(self, expr: m.Expr) -> list[Line]:
        loop = loops.whole(expr)
        return loops.body(self, *loop) if loop else [(f"return {self(expr)}", expr.pos)]

    def definition(self, name: str, definition: m.Definition, label: Label, number: int = -1) -> None:
        """`number` is its position among the ruleset's definitions, if it is one of them."""
        self.part, pos = label, definition.value.pos
        lines: list[Line] = []
        if reach := self.writer.reach("definition", label, definition.pos):
            lines.append((reach, pos))
        if self.analysis.of(definition.value).cost > 100_000:  # Definitions can multiply each other's work.
            lines.append(("counted(g, (0,))", pos))
        if number in self.caches.keys:
            cache = self.writer.data(name, dict)
            lines += [
                (f"value = {cache}.get(key := {self.caches.keys[number]})", pos),
                ("if value is None:", pos),
                (f" if len({cache}) > {_CACHE_SIZE}: {cache}.clear()", pos),
                (f" value = {cache}[key] = {self(definition.value)}", pos),
                ("return value", pos),
            ]
        elif (memo := self.caches.remembered.get(number)) is not None:
            lines += [
                (f"value = g.memos[{memo}] = {self(definition.value)}", pos),
                (f"g.dirty &= {~self.layout.memo_bit(memo):#x}", pos),
                ("return value", pos),
            ]
        else:
            lines += self._returning(definition.value)
        slots = list(range(len(definition.parameters)))
        self.writer.function(f"{name}({names('g', slots)})", lines, definition.pos)

    def _reached(self, expr: m.Expr) -> str:
        reach = self.writer.reach("branch", self.part, expr.pos)
        return f"({reach} or {self(expr)})" if reach else self(expr)

    # Values

    def _const(self, expr: m.Expr) -> str:
        return self.literal(expr.value)

    def literal(self, value: Any) -> str:
        if value is None or isinstance(value, int) or value == ():
            return f"({value!r})" if isinstance(value, int) and value < 0 else repr(value)
        return self.writer.data(("value", repr(value)), lambda: value)

    def _local(self, expr: m.Expr) -> str:
        return f"v{expr.value}"

    def _python(self, expr: m.Expr) -> str:
        return str(expr.value)

    def _counter(self, expr: m.Expr) -> str:
        seat = f" + {self.layout.counter_stride} * {self(expr.args[0])}" if expr.args else ""
        return f"g.counters[{self.layout.counter_starts[expr.value]}{seat}]"

    def _call(self, expr: m.Expr) -> str:
        if inlined := self.caches.inlined(expr):
            return self(inlined)
        call = f"d{expr.value}({', '.join(['g', *map(self, expr.args)])})"
        memo = self.caches.remembered.get(expr.value)
        if memo is None:
            return call
        return f"({call} if g.dirty & {self.layout.memo_bit(memo):#x} else g.memos[{memo}])"

    def spoken(self, expr: m.Expr) -> str:
        """A value to be told. Cards come with who can see them now, and an event as its kind."""
        if expr.type.kind == "card":
            return f"sighted{'' if expr.type.many else '_one'}(g, {self(expr)})"
        return f"g.events[{self(expr)}][0]" if expr.type.kind == "event" else self(expr)

    def _if(self, expr: m.Expr) -> str:
        then, otherwise = map(self._reached, expr.args[1:])
        return f"({then} if {self(expr.args[0])} else {otherwise})"

    def _waive(self, expr: m.Expr) -> str:
        when, test = expr.args
        reach = self.writer.reach("waiver", expr.value, expr.pos)
        return f"({self(when)}{f' and not {reach}' if reach else ''} or {self(test)})"

    def _cell(self, expr: m.Expr) -> str:
        return f"{self.literal(self.rules.columns[expr.value].values)}[{self(expr.args[0])}]"

    # Events

    def family(self, event: int) -> str:
        return self.writer.data(("family", event), lambda: frozenset(self.rules.events[event].family))

    def _nearest(self, expr: m.Expr) -> str:
        return f"nearest(g, {expr.value}, {self.family(expr.value)})"

    def _during(self, expr: m.Expr) -> str:
        return f"during(g, {self.family(expr.value)})"

    def _event_is(self, expr: m.Expr) -> str:
        return f"({self._record(expr.args[0])}[0] in {self.family(expr.value)})"

    def _record(self, event: m.Expr) -> str:
        return "g.events[-1]" if event.op == "top" else f"g.events[{self(event)}]"

    def _field(self, expr: m.Expr) -> str:
        event, record = expr.args[0], self._record(expr.args[0])
        offsets = {
            kind: FIELDS + [each.name for each in self.rules.events[kind].fields].index(expr.value)
            for kind in self.rules.events[event.type.of].family
        }
        if len(set(offsets.values())) == 1:
            return f"{record}[{offsets[event.type.of]}]"
        by_kind = self.writer.data(("field", event.type.of, expr.value), lambda: offsets)
        return f"{record}[{by_kind}[{record}[0]]]"

    # Zones and cards

    def _zone(self, expr: m.Expr) -> str:
        args = list(map(self, expr.args))
        start = self.layout.zone_code(expr.value, args[0] if args else "")
        return f"({start})" if self.rules.zones[expr.value].index is None else f"({start} + {args[-1]})"

    def _piles(self, expr: m.Expr) -> str:
        """The zones of an indexed zone, as a list."""
        start, width = self.layout.zone_starts[expr.value], self.layout.widths[expr.value]
        if not expr.args:
            return f"g.zones[{start} : {start + width}]"
        firsts = [start + seat * self.layout.zone_stride for seat in range(self.rules.players[1])]
        slices = self.writer.data(
            ("slices", expr.value), lambda: [slice(first, first + width) for first in firsts]
        )
        return f"g.zones[{slices}[{self(expr.args[0])}]]"

    def _all_cards(self, expr: m.Expr) -> str:
        return f"sum({self._piles(expr)}, ())"

    def _index_of(self, expr: m.Expr) -> str:
        rows = [place.row if place and place.zone == expr.value else None for place in self.layout.places]
        return f"{self.literal(tuple(rows))}[{self(expr.args[0])}]"

    def _trait(self, expr: m.Expr) -> str:
        def values() -> tuple[Any, ...]:
            return self.layout.per_card([card.traits[expr.value] for card in self.rules.cards])

        return f"{self.writer.data(('trait', expr.value), values)}[{self(expr.args[0])}]"

    def _members(self, sort: tuple[int, ...]) -> frozenset[int]:
        return frozenset(card for kind in sort for card in self.layout.copies[kind])

    def sort(self, sort: tuple[int, ...]) -> str:
        return self.writer.data(("sort", sort), lambda: self._members(sort))

    def _card_is(self, expr: m.Expr) -> str:
        return f"({self(expr.args[0])} in {self.sort(expr.value)})"

    def _has_sort(self, expr: m.Expr) -> str:
        return f"(not {self.sort(expr.value)}.isdisjoint({self(expr.args[0])}))"

    def _among(self, expr: m.Expr) -> str:
        test = self.writer.data(("among", expr.value), lambda: self._members(expr.value).__contains__)
        return f"(*filter({test}, {self(expr.args[0])}),)"

    # Lists

    def _list(self, expr: m.Expr) -> str:
        items = f"({', '.join(map(self, expr.args))},)"
        return items if m.blank(expr.type.item) is not None else f"without({items}, (None,))"

    def _any(self, expr: m.Expr) -> str:
        items = expr.args[0]
        return f"any({self._piles(items)})" if items.op == "all_cards" else f"({self(items)} != ())"

    def _not(self, expr: m.Expr) -> str | None:
        """None leaves it to the template, here and below."""
        inner = expr.args[0]
        return f"(not {self(inner.args[0])})" if inner.op == "any" else None

    def _count(self, expr: m.Expr) -> str | None:
        items = expr.args[0]
        if items.op == "among" and items.args[0].op == "cards":  # No card is in a zone twice.
            return f"len({self.sort(items.value)}.intersection({self(items.args[0])}))"
        zones = items.op == "join" and all(arg.op == "cards" for arg in items.args)
        return "(len({}) + len({}))".format(*map(self, items.args)) if zones else None

    def _min(self, expr: m.Expr) -> str | None:
        items = expr.args[0]
        several = items.op == "list" and len(items.args) > 1
        return f"{expr.op}({', '.join(map(self, items.args))})" if several else None

    _max = _min

    def _numbers(self, expr: m.Expr) -> str | None:
        return f"rounds({self(expr.args[1])})" if expr.value == "repeat" else None

    def _contains(self, expr: m.Expr) -> str:
        return f"({self(expr.args[1])} in {self(expr.args[0])})"

    def _first(self, expr: m.Expr) -> str:
        default = self.literal((m.blank(expr.type),))
        return f"({self(expr.args[0])} or {default})[{0 if expr.op == 'first' else -1}]"

    _last = _first

    def _random(self, expr: m.Expr) -> str:
        return f"pick(g, {self(expr.args[0])}, {self.literal(m.blank(expr.type))})"

    def items(self, source: m.Expr, nested: bool) -> str:
        """The list that a loop runs over. A loop with another inside it is charged to the step budget."""
        return f"counted(g, {self(source)})" if nested else self(source)
