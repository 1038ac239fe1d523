"""Writes expressions and definitions as Python. The state is `g`, and slot 3 is `v3`."""

from __future__ import annotations

from typing import Any

from interpreter.compiler.analysis import LOOPS, Analysis, free_slots
from interpreter.compiler.writer import Line, Writer
from interpreter.state import FIELDS
from rulelang import model as m
from rulelang.source import Pos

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
_WORTH_CACHING = 7
_CACHE_SIZE = 4096


class Expressions:
    def __init__(self, writer: Writer) -> None:
        self.writer, self.layout, self.rules = writer, writer.layout, writer.rules
        self.analysis = Analysis(writer.layout)
        self.part = ""  # The part that is being written.
        self._depth = 0

    def __call__(self, expr: m.Expr) -> str:
        if self._depth >= _DEEPEST and expr.args:
            name, slots = self.function(expr)
            return f"{name}({names('g', slots)})"
        self._depth += 1
        try:
            if expr.op in _TEMPLATES:
                return _TEMPLATES[expr.op].format(*map(self, expr.args))
            return self._loop(expr) if expr.op in LOOPS else str(getattr(self, f"_{expr.op}")(expr))
        finally:
            self._depth -= 1

    def function(self, expr: m.Expr) -> tuple[str, list[int]]:
        """Write a function that gives the expression's value. It takes the state and these slots."""
        depth, self._depth = self._depth, 0
        name, slots = self.writer.fresh("x"), free_slots(expr)
        self.writer.function(f"{name}({names('g', slots)})", [(f"return {self(expr)}", expr.pos)], expr.pos)
        self._depth = depth
        return name, slots

    def definition(self, name: str, definition: m.Definition, label: str) -> None:
        self.part = label
        slots, pos = list(range(len(definition.parameters))), definition.value.pos
        value = self._reached("definition", definition.value, definition.pos)
        lines: list[Line] = [(f"return {value}", pos)]
        if key := self._cache_key(definition):
            cache = self.writer.data(name, dict)
            lines = [
                (f"key = {key}", pos),
                (f"value = {cache}.get(key)", pos),
                ("if value is None:", pos),
                (f" if len({cache}) > {_CACHE_SIZE}: {cache}.clear()", pos),
                (f" value = {cache}[key] = {value}", pos),
                ("return value", pos),
            ]
        elif (
            self.analysis.of(definition.value).cost > 100_000
        ):  # Definitions that multiply each other's work.
            lines.insert(0, ("counted(g, (0,))", pos))
        self.writer.function(f"{name}({names('g', slots)})", lines, definition.pos)

    def _cache_key(self, definition: m.Definition) -> str | None:
        """A value that depends only on its arguments and some zones is remembered by their contents.

        Such a cache is never wrong, so all games share it and no state has to carry it.
        """
        facts, arity = self.analysis.of(definition.value), len(definition.parameters)
        if not self.writer.options.caches or facts.zones is None or facts.cost < _WORTH_CACHING:
            return None
        items = [f"v{slot}" for slot in range(arity)]
        # `or 0`, since an argument may be nothing, and the definition may test for that.
        for zone, owner, row in sorted(facts.zones, key=str):
            if self.rules.zones[zone].owned and (owner is None or owner >= arity):
                return None
            start, width = self._start(zone, f"(v{owner} or 0)"), self.layout.widths[zone]
            first = start if row is None or row >= arity else f"{start} + (v{row} or 0)"
            one_row = width == 1 or first != start
            items.append(f"g.zones[{first}]" if one_row else f"*g.zones[{start} : {start} + {width}]")
        return f"({', '.join(items)},)" if items else "()"

    def _reached(self, kind: str, expr: m.Expr, pos: Pos | None = None) -> str:
        reach = self.writer.reach(kind, self.part, pos or expr.pos)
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
        return f"g.counters[{self.counter_index(expr)}]"

    def counter_index(self, expr: m.Expr) -> str:
        start = self.layout.counter_starts[expr.value]
        return f"{start} + {self.layout.counter_stride} * {self(expr.args[0])}" if expr.args else str(start)

    def _call(self, expr: m.Expr) -> str:
        return f"d{expr.value}({', '.join(['g', *map(self, expr.args)])})"

    def spoken(self, expr: m.Expr) -> str:
        """A value to be told. Cards come with who can see them now, and an event as its kind."""
        if expr.type.kind == "card":
            return f"sighted(g, {self(expr) if expr.type.many else f'one({self(expr)})'})"
        return f"g.events[{self(expr)}][0]" if expr.type.kind == "event" else self(expr)

    def _if(self, expr: m.Expr) -> str:
        then, otherwise = (self._reached("branch", arg) for arg in expr.args[1:])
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

    def _start(self, zone: int, owner: str) -> str:
        start = self.layout.zone_starts[zone]
        return (
            f"{start} + {self.layout.zone_stride} * {owner}" if self.rules.zones[zone].owned else str(start)
        )

    def _zone(self, expr: m.Expr) -> str:
        args = list(map(self, expr.args))
        start = self._start(expr.value, args[0] if args else "")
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

    def _sort(self, sort: tuple[int, ...]) -> str:
        return self.writer.data(("sort", sort), lambda: self._members(sort))

    def _card_is(self, expr: m.Expr) -> str:
        return f"({self(expr.args[0])} in {self._sort(expr.value)})"

    def _has_sort(self, expr: m.Expr) -> str:
        return f"(not {self._sort(expr.value)}.isdisjoint({self(expr.args[0])}))"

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

    def _loop(self, expr: m.Expr) -> str:
        source, condition, *result = expr.args
        nested = any(self.analysis.of(arg).loops for arg in expr.args[1:])
        over = f"for v{expr.value} in {self.items(source, nested)}"
        if expr.op in ("some", "every"):
            return f"{'any' if expr.op == 'some' else 'all'}({self(condition)} {over})"
        over += "" if condition.op == "const" and condition.value else f" if {self(condition)}"
        if not result:
            return f"tuple([v{expr.value} {over}])"
        items = f"[{self(result[0])} {over}]"
        if result[0].type.many:
            return f"flat({items})"
        return (
            f"tuple({items})" if m.blank(result[0].type) is not None else f"without(tuple({items}), (None,))"
        )


def names(first: str, slots: list[int]) -> str:
    return ", ".join([first, *(f"v{slot}" for slot in slots)])
