"""Charges all work to the budget, in a way that no cache can change.

A unit of work is about one operation. Whatever has a small bound is *flat*: it has a fixed price, which is
paid by the nearest loop or event around it, and it may be cached. The rest pays as it goes, and is never
cached.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import evolve

from rulelang import limits
from rulelang.ir.layout import Layout
from rulelang.ir.lowered import (
    LOOPS,
    Block,
    Check,
    Do,
    Expr,
    Failure,
    Function,
    Op,
    Procedure,
    Stmt,
    statements,
)

_FLAT = 300_000  # The most work that is flat, at worst.
_DISCOUNT = 32  # A price is for zones of a likely size, but never less than this part of the worst case.
_SPLIT = 12  # A player's zone is likely to hold this part of the cards, and a row that part again.
_UNASKED = 16  # A question counts only if nobody is asked, and then little of its listing has been run.
_DEAR_BRANCH = _FLAT // 16  # A branch with a higher price pays only when it is taken.
_STEP = limits.WORK // (2 * limits.STEPS)  # What costs a step need not pay so little as this.
_SHORT = 64  # A list that is no longer is not worth measuring.
_FEW_CARDS = 500  # In a game with more, the cards that a statement handles are counted.
_ROUND, _CALL, _OFFER, _RANKING = 2, 4, 20, 24
# The work for each item of a list that an operation goes through, or makes.
_SCANS = {
    Op.AMONG: 1, Op.HAS: 1, Op.NAMED: 2, Op.SORTED: 4, Op.SAME: 4, Op.SUM: 1, Op.MIN: 1, Op.MAX: 1,
    Op.JOIN: 1, Op.WITHOUT: 2, Op.CONTAINS: 1, Op.TAKE: 1, Op.SEAT_MASK: 2,
}  # fmt: skip
_MAKES = {Op.RANGE: 1, Op.ALL_CARDS: 1, Op.ATTACHED: 2}
_DEAR = {Op.NEAREST: 10, Op.DURING: 10, Op.REPLACING: 10, Op.RANDOM: 40}
_SCANNING = {Do.PUT: 32, Do.SHOW: 32, Do.SAY: 32, Do.GO_OUT: 4, Do.SET_COUNTER: 1}


class Size(NamedTuple):
    """An amount at worst, and with zones of a likely size."""

    worst: int
    likely: int

    def plus(self, more: Size) -> Size:
        return Size(self.worst + more.worst, self.likely + more.likely)

    def times(self, more: Size) -> Size:
        return Size(self.worst * more.worst, self.likely * more.likely)

    def at_least(self, other: Size) -> Size:
        return Size(max(self.worst, other.worst), max(self.likely, other.likely))

    def at_most(self, most: int) -> Size:
        return Size(min(self.worst, most), min(self.likely, most))

    @property
    def price(self) -> int:
        return max(self.likely, self.worst // _DISCOUNT)


def _exactly(amount: int) -> Size:
    return Size(amount, amount)


_ONE = _exactly(1)
_UNKNOWN = _exactly(_FLAT + 1)  # Such a list is most often short, so work on it is measured, not priced.
Lengths = Mapping[int, Size]  # Of the lists in slots, where they are known.
Estimate = tuple[Size, Size]  # The work, and the length of the result.


class _Estimates:
    def __init__(self, layout: Layout, functions: Sequence[Function]) -> None:
        self._layout, self._functions = layout, functions
        self._cards = max(len(layout.kinds), 1)
        self._calls: dict[tuple[int, tuple[Size, ...]], Estimate] = {}

    def of(self, expr: Expr, lengths: Lengths, known: dict[Expr, Estimate]) -> Estimate:
        if expr not in known:
            parts = []
            for arg in expr.args:
                parts.append(self.of(arg, lengths, known))  # A comprehension would double the depth.
            if expr.op is Op.CALL:
                work, length = self._call(expr, [length for _, length in parts])
            else:
                length = self._length(expr, [length for _, length in parts], lengths)
                work = self._work(expr, parts, length)
            for part, _ in parts[:1] if expr.op in LOOPS or expr.op is Op.IF else parts:
                work = work.plus(part)
            known[expr] = work.at_most(_FLAT + 1), length.at_most(_FLAT + 1)
        return known[expr]

    def _call(self, expr: Expr, lengths: list[Size]) -> Estimate:
        # Rounded up, so that a chain of definitions is estimated for few combinations.
        rounded = tuple(Size(*(1 << max(n - 1, 0).bit_length() for n in each)) for each in lengths)
        if (expr.value, rounded) not in self._calls:
            work, length = self.of(self._functions[expr.value].value, dict(enumerate(rounded)), {})
            self._calls[expr.value, rounded] = work.plus(_exactly(_CALL)), length
        return self._calls[expr.value, rounded]

    @staticmethod
    def _work(expr: Expr, parts: list[Estimate], length: Size) -> Size:
        """Its own work, with that of a loop's rounds or of the dearer branch."""
        op = expr.op
        if op in (Op.REACH, Op.EXPLAIN):
            return _exactly(0)
        if op is Op.IF:
            return parts[1][0].at_least(parts[2][0])
        if op in LOOPS:
            each = _exactly(_ROUND + _RANKING * (op is Op.RANK))
            for work, items in parts[1:]:
                each = each.plus(work).plus(items)
            return each.times(parts[0][1])
        work = length.times(_exactly(_MAKES[op])) if op in _MAKES else _exactly(_DEAR.get(op, 1))
        for arg, (_, items) in zip(expr.args, parts, strict=True):
            if arg.type.many and op in _SCANS:
                work = work.plus(items.times(_exactly(_SCANS[op])))
        return work

    def _length(self, expr: Expr, parts: list[Size], lengths: Lengths) -> Size:
        op, cards, rules = expr.op, self._cards, self._layout.rules
        if not expr.type.many:
            return _ONE
        if op is Op.CONST:
            return _exactly(len(expr.value))
        if op is Op.LOOKUP:
            return _exactly(max(map(len, expr.value), default=0))
        if op is Op.LOCAL:
            return lengths.get(expr.value, _UNKNOWN)
        if op in (Op.CARDS, Op.ALL_CARDS):
            zone = expr.args[0] if op is Op.CARDS else expr
            splits = len(zone.args) if zone.op in (Op.ZONE, Op.ALL_CARDS) else 1
            return Size(cards, -(-cards // _SPLIT**splits))
        if op is Op.ATTACHED:
            return Size(cards, 2)
        if op is Op.AMONG:
            return parts[0].at_most(len(expr.value) * -(-parts[0].worst // cards))
        if op in (Op.PLAYERS, Op.EVERYONE, Op.SEATING):
            return _exactly(rules.players[1])
        if op is Op.LIST:
            return _exactly(len(parts))
        if op is Op.RANGE and all(arg.op is Op.CONST for arg in expr.args):
            return _exactly(max(expr.args[1].value - expr.args[0].value + 1, 0))
        if op is Op.TAKE and expr.args[1].op is Op.CONST:
            return parts[0].at_most(max(expr.args[1].value, 0))
        if op is Op.JOIN:
            return parts[0].plus(parts[1])
        if op is Op.IF:
            return parts[1].at_least(parts[2])
        if op is Op.MAP:
            return parts[0].times(parts[2]).at_most(cards if _gathers_zones(expr) else _FLAT + 1)
        if op is Op.NAMED:
            return parts[1]
        shortening = (Op.EACH, Op.RANK, Op.TAKE, Op.WITHOUT, Op.SORTED, Op.REACH)
        return parts[0] if op in shortening else _UNKNOWN


def _gathers_zones(loop: Expr) -> bool:
    """Whether it takes a zone of each of some players, and so no card twice."""
    source, _, result = loop.args
    zone = result.args[0] if result.op is Op.CARDS else result
    owned = zone.op in (Op.ZONE, Op.ALL_CARDS) and zone.args and zone.args[0].op is Op.LOCAL
    return source.op in (Op.PLAYERS, Op.SEATING) and bool(owned) and zone.args[0].value == loop.value


def _charged(expr: Expr, work: int, blamed: Expr) -> Expr:
    return Expr(Op.CHARGE, expr.type, expr.pos, (expr,), work, Check(Failure.WORK, blamed.pos))


def _measured(expr: Expr, work: int) -> Expr:
    return Expr(Op.METER, expr.type, expr.pos, (expr,), work, Check(Failure.WORK, expr.pos))


class Meter:
    """It adds to `functions` a paying copy of each function that is too dear for some call of it."""

    def __init__(self, layout: Layout, functions: list[Function]) -> None:
        self._functions, self._estimates = functions, _Estimates(layout, functions)
        self._cards = len(layout.kinds)
        self._paying: dict[int, int] = {}
        self._lengths: dict[int, Size] = {}
        self._known: dict[Expr, Estimate] = {}
        self._reassigned: set[int] = set()
        self.prices: dict[tuple[Do, int | None], int] = {}  # What a statement pays for what it calls.

    def function(self, function: Function) -> Function:
        """For one that is called from outside, with a budget of its own."""
        self._lengths, self._known = {}, {}
        return evolve(function, value=self._expression(function.value)[0])

    def price(self, function: Function) -> int:
        self._lengths, self._known = {}, {}
        return self._expression(function.value)[1]

    def _estimate(self, expr: Expr) -> Estimate:
        return self._estimates.of(expr, self._lengths, self._known)

    def _expression(self, expr: Expr) -> tuple[Expr, int]:
        """The expression with its charges, and the price that is left for its user to pay."""
        work, _ = self._estimate(expr)
        if work.worst <= _FLAT:
            return expr, work.price
        args, prices = [], []
        for arg in expr.args:
            metered, price = self._scanned(arg, _SCANS.get(expr.op, 0))
            args.append(metered)
            prices.append(price)
        if expr.op in LOOPS:
            if expr.op is Op.MAP and args[2].type.many:
                args[2] = _measured(args[2], 1)
            each = sum(prices[1:]) + 2 * _ROUND + _RANKING * (expr.op is Op.RANK)
            args[1], prices = _charged(args[1], each, expr), prices[:1]
        elif expr.op in (Op.IF, Op.AND, Op.OR):
            for at in range(1, len(args)):
                if prices[at] > _STEP:
                    args[at], prices[at] = _charged(args[at], prices[at], args[at]), 0
        value = self._paying_copy(expr.value) if expr.op is Op.CALL else expr.value
        expr = evolve(expr, args=tuple(args), value=value)
        return _measured(expr, _MAKES[expr.op]) if expr.op in _MAKES else expr, sum(prices) + 1

    def _scanned(self, expr: Expr, each: int) -> tuple[Expr, int]:
        """The same, for a user that spends `each` on every item."""
        metered, price = self._expression(expr)
        length = self._estimate(expr)[1]
        if not each or not expr.type.many:
            return metered, price
        if length.worst <= max(_SHORT, self._cards // 100):
            return metered, price + each * length.likely
        return _measured(metered, each), price

    def _paying_copy(self, number: int) -> int:
        if number not in self._paying:
            outer, function = (self._lengths, self._known), self._functions[number]
            self._lengths, self._known = {}, {}
            value, price = self._expression(function.value)
            self._lengths, self._known = outer
            self._functions.append(evolve(function, value=_charged(value, price + _CALL, value), cache=None))
            self._paying[number] = len(self._functions) - 1
        return self._paying[number]

    def procedure(self, procedure: Procedure, pays: bool) -> tuple[Procedure, int]:
        """The procedure with its charges, and the price that is left for its callers, unless it `pays`."""
        slots = Counter(each.value for each in statements(procedure.body) if each.op is Do.SET_LOCAL)
        self._reassigned = {slot for slot, times in slots.items() if times > 1}
        self._lengths, self._known = {}, {}
        body, price = self._block(procedure.body, _STEP if pays else _FLAT)
        return evolve(procedure, body=body), 0 if pays else price

    def _block(self, block: Block, most: int) -> tuple[Block, int]:
        """A block pays for itself if its price is more than `most`."""
        lines, total = [], 0
        for line in block:
            line, price = self._statement(line)
            lines.append(line)
            total += price
        return (_paid(tuple(lines), total, block[0]), 0) if total > most else (tuple(lines), total)

    def _statement(self, line: Stmt) -> tuple[Stmt, int]:
        if line.op in (Do.REACH, Do.TRACE):
            return line, 0
        pairs = [self._operand(line, arg) for arg in line.args]
        args, price = tuple(arg for arg, _ in pairs), sum(price for _, price in pairs) + self._own(line)
        if line.op is Do.SET_LOCAL and line.value not in self._reassigned:
            self._lengths[line.value] = self._estimate(line.args[0])[1]
        if line.op is Do.WHILE:
            body, each = self._block(line.body, _FLAT)
            body = _paid(body, each + price, line) if each + price > _STEP else body
            return evolve(line, args=args, body=body), price
        if line.op in (Do.FOR, Do.REPEAT):
            body, each = self._block(line.body, _FLAT)
            rounds = self._estimate(line.args[0])[1] if line.op is Do.FOR else _UNKNOWN
            work = rounds.times(_exactly(each + _ROUND))
            if work.worst > _FLAT:
                return evolve(line, args=args, body=_counted(_paid(body, each + _ROUND, line))), price
            return evolve(line, args=args, body=body), price + work.price
        # A `whenever` that applies pays for its own block, since `Do.SETTLE` pays only for the tests.
        most = 0 if line.body and line.body[0].op is Do.HOLD else _DEAR_BRANCH
        (body, one), (otherwise, other) = self._block(line.body, most), self._block(line.otherwise, most)
        return evolve(line, args=args, body=body, otherwise=otherwise), price + max(one, other)

    def _operand(self, line: Stmt, arg: Expr) -> tuple[Expr, int]:
        work, length = self._estimate(arg)
        if line.op in _SCANNING and length.worst <= self._cards <= _FEW_CARDS and work.worst <= _FLAT:
            return arg, work.price + length.price * _SCANNING[line.op] // 4
        return self._scanned(arg, _SCANNING.get(line.op, 0))

    def _own(self, line: Stmt) -> int:
        if line.op in (Do.PUT, Do.ATTACH, Do.SHOW):
            return 150 + self._cards // 2
        if line.op in (Do.SHUFFLE, Do.RESTART):
            return 100 + 16 * self._cards
        own = _OFFER if line.op in (Do.OFFER, Do.OFFER_WAYS, Do.PUSH, Do.PUSH_AGAIN, Do.SAY) else 1
        called = line.value if line.op in (Do.CALL, Do.ASK, Do.ASK_SEALED) else None
        price = self.prices.get((line.op, called), 0)
        if line.op in (Do.ASK, Do.ASK_SEALED, Do.ANSWERS):
            price = (price + self.prices.get((Do.SETTLE, None), 0)) // _UNASKED
        return own + _CALL * (line.op is Do.CALL) + price


def _paid(block: Block, work: int, blamed: Stmt) -> Block:
    return (Stmt(Do.CHARGE, blamed.pos, value=work, check=Check(Failure.WORK, blamed.pos)), *block)


def _counted(block: Block) -> Block:
    """In a loop that is not flat, a lister could offer more moves than a list may hold."""
    return tuple(
        evolve(line, check=Check(Failure.LONG_LIST, line.pos))
        if line.op in (Do.OFFER, Do.OFFER_WAYS)
        else evolve(line, body=_counted(line.body))
        if line.op is Do.FOR
        else line
        for line in block
    )
