"""Lowers expressions and definitions, with a check wherever one could fail."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from attrs import Factory, define, evolve

from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.layout import Layout
from rulelang.ir.lowered import (
    LOOPS,
    Check,
    Expr,
    Failure,
    Function,
    Header,
    Op,
    Register,
    Seating,
    Site,
    const,
    subexpressions,
    truth,
)
from rulelang.ir.passes.caching import Caching
from rulelang.source import Label, Pos

_PLAIN = {
    "players": Op.PLAYERS, "everyone": Op.EVERYONE, "top": Op.TOP_EVENT, "cards": Op.CARDS, "host": Op.HOST,
    "attached": Op.ATTACHED, "named": Op.NAMED, "sorted": Op.SORTED, "not": Op.NOT, "and": Op.AND,
    "or": Op.OR, "=": Op.EQUAL, "<": Op.LESS, "<=": Op.AT_MOST, ">": Op.MORE, ">=": Op.AT_LEAST,
    "same": Op.SAME, "min": Op.MIN, "max": Op.MAX, "list": Op.LIST, "one": Op.LIST, "without": Op.WITHOUT,
    "count": Op.COUNT, "any": Op.ANY, "first": Op.FIRST, "last": Op.LAST, "random": Op.RANDOM,
    "take": Op.TAKE, "index_of": Op.ROW_OF,
}  # fmt: skip
_INDEXED = {"counter": Op.COUNTER, "zone": Op.ZONE, "all_cards": Op.ALL_CARDS, "place": Op.PLACE}
_CHECKED = {
    "numbers": (Op.RANGE, Failure.LONG_LIST), "join": (Op.JOIN, Failure.LONG_LIST),
    "item": (Op.ITEM, Failure.NO_ITEM),
}  # fmt: skip
_ARITHMETIC = {
    "neg": Op.NEGATE, "+": Op.ADD, "-": Op.SUBTRACT, "*": Op.MULTIPLY, "/": Op.DIVIDE, "mod": Op.MODULO,
    "sum": Op.SUM,
}  # fmt: skip
_LOOPS = {"each": Op.EACH, "some": Op.SOME, "every": Op.EVERY, "for": Op.MAP, "ranked": Op.RANK}
_SEATING = {
    "left": Seating.LEFT, "right": Seating.RIGHT, "seats_from": Seating.SEATS_FROM,
    "opponents": Seating.OPPONENTS, "partners": Seating.PARTNERS, "team": Seating.TEAM,
}  # fmt: skip
_REGISTERS = {
    "current": Register.CURRENT, "next_player": Register.NEXT_PLAYER, "answers_open": Register.ANSWERING,
    "turn_number": Register.TURN, "has_chosen": Register.HAS_CHOSEN, "chosen": Register.CHOSEN,
}  # fmt: skip
_NEVER_NOTHING = (Op.REGISTER, Op.SEATING, Op.ITEM, Op.REQUIRE)
_ANY_NUMBER = limits.LARGEST_NUMBER + 1
_LARGEST_INLINED = 24
_MOST_SPECIALISED = 10_000


@define
class Scope:
    """The part that is being lowered."""

    label: Label
    present: set[int] = Factory(set)  # The slots that never hold nothing.
    deferred: dict[int, m.Expr] = Factory(dict)  # The arguments that are passed by name.


@define
class _Summary:
    may_fail: bool
    present: bool
    magnitude: int
    inlined: bool


class Sites:
    def __init__(self) -> None:
        self.all: list[Site] = []
        self.coverable: dict[tuple[str, Pos], int] = {}

    def add(self, site: Site) -> int:
        self.all.append(site)
        return len(self.all) - 1

    def covered(self, kind: str, part: Label, pos: Pos) -> int:
        if (kind, pos) not in self.coverable:
            self.coverable[kind, pos] = self.add(Site(kind, part, pos))
        return self.coverable[kind, pos]


class Expressions:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.rules = layout, layout.rules
        self.functions: list[Function] = []
        self.sites, self.caching = Sites(), Caching(layout, self.functions)
        self.scope = Scope(Label())
        self.in_play = True  # Otherwise the program is complete, and gains no site or memo.
        used = {line.op for each in self.rules.procedures for line in m.statements(each.body)}
        self.goes_out, self.ends_turns, self.restarts = "out" in used, "end_turn" in used, "restart" in used
        self._numbers: dict[Hashable, int] = {}
        self._summaries: dict[int, _Summary] = {}
        self._tables: dict[Hashable, Any] = {}
        self._kept_alive: list[object] = []

    def __call__(self, expr: m.Expr) -> Expr:
        op, type, pos = expr.op, expr.type, expr.pos
        if op == "const":
            return const(type, expr.value, pos)
        if op == "local":
            by_name = self.scope.deferred.get(expr.value)
            return self(by_name) if by_name else Expr(Op.LOCAL, type, pos, value=expr.value)
        if op in _REGISTERS:
            found = Expr(Op.REGISTER, type, pos, value=_REGISTERS[op])
            if op == "turn_number" and self.restarts:
                earlier = evolve(found, value=Register.EARLIER_TURNS)
                return self.arithmetic(Op.SUBTRACT, pos, (found, earlier))
            return found
        if op == "call":
            return self._call(expr)
        if op in _LOOPS:
            self.scope.present.add(expr.value)
        args = tuple(map(self, expr.args))
        if op == "first" and args[0].op is Op.EACH and expr.args[0].op == "each":
            return evolve(args[0], op=Op.FIND, type=type)
        if op in _PLAIN:
            return Expr(_PLAIN[op], type, pos, args, expr.value)
        if op in _INDEXED:
            return Expr(_INDEXED[op], type, pos, tuple(map(self.required, args)), expr.value)
        if op in _CHECKED:
            return Expr(_CHECKED[op][0], type, pos, args, check=Check(_CHECKED[op][1], pos))
        if op in _ARITHMETIC:
            return self.arithmetic(_ARITHMETIC[op], pos, args)
        if op in _LOOPS:
            joins = op == "for" and args[2].type.many
            return Expr(
                _LOOPS[op], type, pos, args, expr.value, Check(Failure.LONG_LIST, pos) if joins else None
            )
        if op in _SEATING:
            return Expr(Op.SEATING, type, pos, (self.required(args[0]),), _SEATING[op])
        return self._other(expr, args)

    def _other(self, expr: m.Expr, args: tuple[Expr, ...]) -> Expr:
        op, type, pos, layout = expr.op, expr.type, expr.pos, self.layout
        if op in ("trait", "cell", "owner", "name_of"):
            values = self._table((op, expr.value), lambda: self._column(op, expr.value))
            return Expr(Op.LOOKUP, type, pos, (self.required(args[0]),), values)
        if op in ("card_is", "has_sort", "among"):
            cards = self._table(
                expr.value, lambda: frozenset(c for k in expr.value for c in layout.copies[k])
            )
            return Expr(
                {"card_is": Op.MEMBER, "has_sort": Op.HAS, "among": Op.AMONG}[op], type, pos, args, cards
            )
        if op in ("nearest", "during", "event_is"):
            event = self.rules.events[expr.value]
            family = self._table(("family", expr.value), lambda: frozenset(event.family))
            if op == "nearest":
                return Expr(Op.NEAREST, type, pos, (), family, Check(Failure.NO_EVENT, pos, event.name))
            kinds = tuple(Expr(Op.HEADER, m.NUMBER, pos, (arg,), Header.KIND) for arg in args)
            return Expr(Op.MEMBER if args else Op.DURING, type, pos, kinds, family)
        if op == "field":
            return Expr(Op.FIELD, type, pos, args, self.field_positions(expr.args[0].type.of, expr.value))
        if op == "happened":
            return truth(
                Op.EQUAL, Expr(Op.HEADER, m.NUMBER, pos, args, Header.HAPPENED), const(m.NUMBER, 1, pos)
            )
        if op == "contains":
            return Expr(Op.CONTAINS, type, pos, args[::-1])
        if op == "if":
            branches = (
                self.reached("branch", arg, each.pos)
                for arg, each in zip(args, expr.args, strict=True)
                if arg is not args[0]
            )
            return Expr(Op.IF, type, pos, (args[0], *branches))
        if op == "waive":
            waived = self.reached("waiver", const(m.TRUTH, True, pos), pos, expr.value)
            return truth(Op.OR, truth(Op.AND, args[0], waived), args[1])
        assert op == "openly", op
        return args[0]

    def _table(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self._tables:
            self._tables[key] = make()
        return self._tables[key]

    def _column(self, op: str, number: int) -> tuple[Any, ...]:
        if op == "trait":
            return self.layout.per_card([card.traits[number] for card in self.rules.cards])
        if op == "owner":
            return tuple(place and place.owner for place in self.layout.places)
        return self.layout.kinds if op == "name_of" else self.rules.columns[number].values

    def field_positions(self, event: int, name: str) -> dict[int, int]:
        events = self.rules.events
        return {
            kind: [each.name for each in events[kind].fields].index(name) for kind in events[event].family
        }

    def reached(self, kind: str, expr: Expr, pos: Pos, part: Label | None = None) -> Expr:
        if not self.in_play:
            return expr
        site = self.sites.covered(kind, part or self.scope.label, pos)
        return Expr(Op.REACH, expr.type, expr.pos, (expr,), site)

    # Checks

    def is_present(self, expr: Expr) -> bool:
        """Whether a value is never nothing."""
        op = expr.op
        if (
            m.blank(expr.type) is not None
            or expr.type.kind in ("zone", "event", "way")
            or op in _NEVER_NOTHING
        ):
            return True
        if op in (Op.IF, Op.REACH):
            return all(map(self.is_present, expr.args[op is Op.IF :]))
        if op is Op.CALL:
            return self._summaries[expr.value].present
        if op is Op.LOOKUP:
            return None not in expr.value
        return (
            expr.value in self.scope.present if op is Op.LOCAL else op is Op.CONST and expr.value is not None
        )

    def required(self, expr: Expr) -> Expr:
        if self.is_present(expr):
            return expr
        return Expr(
            Op.REQUIRE, expr.type, expr.pos, (expr,), check=Check(Failure.NOTHING, expr.pos, expr.type.kind)
        )

    def arithmetic(self, op: Op, pos: Pos, args: tuple[Expr, ...]) -> Expr:
        if op in (Op.DIVIDE, Op.MODULO) and not (args[1].op is Op.CONST and args[1].value):
            args = (args[0], Expr(Op.NONZERO, m.NUMBER, pos, args[1:], check=Check(Failure.ZERO, pos)))
        found = Expr(op, m.NUMBER, pos, args)
        by_positive = op is Op.DIVIDE and args[1].op is Op.CONST and args[1].value > 0
        if op is Op.MODULO or by_positive or self._magnitude(found) < _ANY_NUMBER:
            return found
        return evolve(found, check=Check(Failure.OVERFLOW, pos))

    def _magnitude(self, expr: Expr) -> int:
        """A bound on the absolute value of a number, or of each number in a list."""
        op, args = expr.op, expr.args
        if op in (Op.CONST, Op.LOOKUP):
            values = [expr.value] if op is Op.CONST else expr.value
            return max((abs(n) for each in values for n in (each if expr.type.many else (each,))), default=0)
        if op is Op.COUNT:
            return limits.LIST_LENGTH
        if op is Op.CALL:
            return self._summaries[expr.value].magnitude
        if expr.check and expr.check.failure is Failure.OVERFLOW:
            return _ANY_NUMBER
        if op in (Op.ADD, Op.SUBTRACT):
            return self._magnitude(args[0]) + self._magnitude(args[1])
        if op in (Op.MULTIPLY, Op.SUM):
            return self._magnitude(args[0]) * (self._magnitude(args[1]) if args[1:] else limits.LIST_LENGTH)
        if op in (Op.LIST, Op.RANGE, Op.JOIN, Op.IF, Op.MODULO, Op.MAP):
            return max(map(self._magnitude, args[{Op.IF: 1, Op.MODULO: 1, Op.MAP: 2}.get(op, 0) :]))
        keeping = (Op.NEGATE, Op.DIVIDE, Op.MIN, Op.MAX, Op.FIRST, Op.LAST, Op.ITEM, Op.NONZERO, Op.REACH)
        return self._magnitude(args[0]) if op in keeping else _ANY_NUMBER

    # Definitions

    def function(self, definition: m.Definition, label: Label, deferred: dict[int, m.Expr]) -> Function:
        outer, self.scope = self.scope, Scope(label, deferred=deferred)
        value = self.reached("definition", self(definition.value), definition.pos)
        self.scope = outer
        return Function(label, tuple(enumerate(definition.parameters)), value)

    def definition(self, number: int, deferred: dict[int, m.Expr] | None = None) -> int:
        """Its function. Arguments that are passed by name get a copy of their own."""
        key = (number, *((slot, id(arg)) for slot, arg in (deferred or {}).items()))
        if key not in self._numbers:
            source = self.rules.definitions[number]
            self._kept_alive.append(deferred)  # The key holds their `id`s, which must not be reused.
            function = self.function(source, Label("define", source.name), deferred or {})
            self._numbers[key] = index = len(self.functions)
            cache = self.caching.cache_for(index, function, self.in_play)
            self.functions.append(evolve(function, cache=cache))
            nodes = list(subexpressions(function.value))
            outer, self.scope = self.scope, Scope(function.label)
            self._summaries[index] = _Summary(
                any(e.check or (e.op is Op.CALL and self._summaries[e.value].may_fail) for e in nodes),
                self.is_present(function.value),
                self._magnitude(function.value) if function.value.type.kind == "number" else 0,
                not cache and len(nodes) <= _LARGEST_INLINED and LOOPS.isdisjoint(e.op for e in nodes),
            )
            self.scope = outer
        return self._numbers[key]

    def _call(self, expr: m.Expr) -> Expr:
        source, args, deferred = self.rules.definitions[expr.value], [], {}
        for slot, arg in enumerate(expr.args):
            arg = self.scope.deferred.get(arg.value, arg) if arg.op == "local" else arg
            may_fail = arg.op != "call" or self._summaries[self.definition(arg.value)].may_fail
            if source.defers(arg) and may_fail and len(self.functions) < _MOST_SPECIALISED:
                deferred[slot] = arg
                args.append(const(source.parameters[slot], m.blank(source.parameters[slot]), arg.pos))
            else:
                args.append(self(arg))
        number = self.definition(expr.value, deferred)
        if self._summaries[number].inlined and all(a.op in (Op.CONST, Op.LOCAL, Op.REGISTER) for a in args):
            return self._inlined(self.functions[number].value, args, expr.pos)
        return Expr(Op.CALL, expr.type, expr.pos, tuple(args), number)

    def _inlined(self, expr: Expr, args: list[Expr], pos: Pos | None = None) -> Expr:
        if expr.op is Op.LOCAL:
            return args[int(expr.value)]
        inner = tuple(self._inlined(arg, args) for arg in expr.args)
        if expr.op is Op.REQUIRE:
            return self.required(inner[0])
        return evolve(expr, args=inner, pos=pos or expr.pos)
