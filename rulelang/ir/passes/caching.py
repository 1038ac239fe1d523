"""Marks the work that an engine may cache or skip. docs/speed.md lists these shortcuts."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from rulelang.ir import model as m
from rulelang.ir.layout import MEMOS, VOLATILE, Layout
from rulelang.ir.lowered import (
    LOOPS,
    Block,
    Do,
    Expr,
    Function,
    Keyed,
    Memo,
    Op,
    Procedure,
    Register,
    Seating,
    Stmt,
    statements,
)
from rulelang.ir.passes.reads import ReadAnalysis

_EFFORT = {Op.AMONG: 4, Op.SORTED: 6, Op.WITHOUT: 3, Op.ALL_CARDS: 4}
_WORTH_A_KEY = 5


class Caching:
    def __init__(self, layout: Layout, functions: Sequence[Function]) -> None:
        self._layout, self._reads = layout, ReadAnalysis(layout, functions)
        self._efforts: dict[int, int] = {}  # Roughly, the calls that each function makes after caching.
        self._memos = 0

    def cache_for(self, number: int, function: Function, may_remember: bool) -> Memo | Keyed | None:
        """Call this for each function after those that it uses."""
        effort, reads = self._effort(function.value), self._reads.of(function.value)
        cache: Memo | Keyed | None = None
        remembered = may_remember and effort and not function.parameters and not reads.bits & VOLATILE
        if remembered and self._memos < MEMOS:
            cache, self._memos = Memo(self._memos, reads.watched), self._memos + 1
        elif effort >= _WORTH_A_KEY:
            cache = self._key(function)
        self._efforts[number] = 1 if cache else effort + 1
        return cache

    def _effort(self, expr: Expr) -> int:
        effort = self._efforts[expr.value] if expr.op is Op.CALL else _EFFORT.get(expr.op, 0)
        for arg in expr.args:
            effort += self._effort(arg)
        return min(4 + 4 * effort if expr.op in LOOPS else effort, 1000)

    def _key(self, function: Function) -> Keyed | None:
        reads, arity = self._reads.of(function.value), len(function.parameters)
        if reads.other or (reads.placed and any(t.kind in ("card", "zone") for _, t in function.parameters)):
            return None
        for kind, zone, owner, _ in reads.named:
            if kind != "zone" or (self._layout.rules.zones[zone].owned and (owner is None or owner >= arity)):
                return None
        zones = {
            read if read.row is not None and read.row < arity else read._replace(row=None)
            for read in reads.named
        }
        return Keyed(tuple(sorted(zones, key=str)), reads.seating)

    def _if_changed(self, players: Expr, slot: int, test: Expr, bits: int, unchanged: bool) -> Expr:
        """If a test reads only one player's zones and counters, skip the players whose bit is clean."""
        from_current = players.value is Seating.SEATS_FROM and players.args[0].value is Register.CURRENT
        if not (players.op is Op.PLAYERS or from_current) or not self._reads.of(test).belongs_to(slot):
            return test
        player = Expr(Op.LOCAL, m.PLAYER, test.pos, value=slot)
        return Expr(Op.IF_CHANGED, m.TRUTH, test.pos, (player, test), (bits, unchanged))

    def invariant(self, value: Expr) -> tuple[Expr, int]:
        """The test of an `always`, and the changes after which it must be made again."""
        if value.op is Op.REACH:
            inner, triggers = self.invariant(value.args[0])
            return evolve(value, args=(inner,)), triggers
        triggers = self._reads.of(value).watched or VOLATILE
        if value.op is Op.EVERY:
            players, test = value.args
            value = evolve(value, args=(players, self._if_changed(players, value.value, test, 0, True)))
        return value, triggers

    def whenever(self, procedure: Procedure, bit: int) -> tuple[Procedure, int]:
        """The same for a `whenever`, which is one IF, perhaps in a FOR."""
        first = procedure.body[0]
        if first.op is Do.IF:
            return procedure, self._reads.of(first.args[0]).watched | bit
        if first.op is not Do.FOR or first.body[0].op is not Do.IF:  # It starts with a charge.
            return procedure, VOLATILE | bit
        (items,), (clause,) = first.args, first.body
        reads = self._reads.of(items) | self._reads.of(clause.args[0])
        test = self._if_changed(items, first.value[0], clause.args[0], bit, False)
        body = (evolve(first, body=(evolve(clause, args=(test,)),)),)
        return evolve(procedure, body=body), reads.bits | reads.placed | bit

    def lister(self, lister: Procedure, number: int, seats_change: bool) -> Procedure:
        """Mark the moves that start with a card, and otherwise depend only on that card and its place."""
        move = self._layout.rules.moves[number]
        cards = [choice for choice in move.choices if choice.source.type == m.CARDS]
        *before, loop = lister.body
        if len(cards) != 1 or cards[0] is not move.choices[0] or move.performs is not None:
            return lister
        if any(each.op is Do.SET_LOCAL and each.args[0].op is Op.GIVEN for each in before):
            return lister
        fixed = next(at for at in range(len(loop.body) + 1) if self._is_fixed(loop.body[at:], seats_change))
        rest = loop.body[fixed:]
        if not rest or rest[0].op is Do.OFFER or any(each.op is Do.SET_LOCAL for each in loop.body[:fixed]):
            return lister
        card = Expr(Op.LOCAL, m.CARD, loop.pos, value=cards[0].slot)
        body = (*loop.body[:fixed], Stmt(Do.BY_CARD, loop.pos, (card,), number, rest))
        return evolve(lister, body=(*before, evolve(loop, body=body)))

    def _is_fixed(self, block: Block, seats_change: bool) -> bool:
        for each in statements(block):
            reads = [self._reads.of(arg) for arg in each.args]
            if each.op is Do.CHARGE or any(one.bits or (one.seating and seats_change) for one in reads):
                return False
        return True
