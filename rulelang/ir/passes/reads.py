"""What state an expression reads: the facts behind the caches and the dirty bits."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve, frozen

from rulelang.ir.layout import ATTACHMENTS_CHANGED, TURN_CHANGED, VOLATILE, Layout
from rulelang.ir.lowered import Expr, Function, Op, Read, Register

TURN_REGISTERS = (Register.CURRENT, Register.NEXT_PLAYER, Register.TURN, Register.EARLIER_TURNS)
# Charges to the budget are volatile too, so that no cache can change what a move costs.
_VOLATILE = frozenset({
    Op.TOP_EVENT, Op.NEAREST, Op.DURING, Op.HEADER, Op.FIELD, Op.REPLACING, Op.RANDOM, Op.REGISTER,
    Op.GIVEN, Op.PICKED, Op.HAS_WAY, Op.CHARGE, Op.METER,
})  # fmt: skip
_STORES = (Op.COUNTER, Op.FIELD, Op.HOST, Op.ATTACHED)  # They can give a card that lies anywhere.


@frozen
class Reads:
    bits: int = 0  # As dirty bits, apart from `placed`.
    named: frozenset[Read] = frozenset()
    other: bool = False  # It reads more than `named` and `placed` say.
    seating: bool = False
    placed: int = 0  # The zones, as dirty bits, whose changes could move a card whose place it asks.
    foreign: bool = False  # It may handle cards that do not come from the zones that it reads.

    def __or__(self, more: Reads) -> Reads:
        return Reads(
            self.bits | more.bits, self.named | more.named, self.other or more.other,
            self.seating or more.seating, self.placed | more.placed, self.foreign or more.foreign,
        )  # fmt: skip

    @property
    def watched(self) -> int:
        """The changes that can alter the value, if no card comes in through a slot."""
        return self.bits | (self.placed if self.foreign else 0)

    def belongs_to(self, slot: int) -> bool:
        """Whether it reads nothing but the zones and counters of the player in a slot."""
        strays = self.other or (self.placed and self.foreign)
        return not strays and all(read.owner == slot for read in self.named)


_NOTHING = Reads()


def _slot(expr: Expr) -> int | None:
    while expr.op in (Op.REQUIRE, Op.REACH):
        expr = expr.args[0]
    return int(expr.value) if expr.op is Op.LOCAL else None


class ReadAnalysis:
    def __init__(self, layout: Layout, functions: Sequence[Function]) -> None:
        self._layout, self._functions = layout, functions
        self._known: dict[Expr, Reads] = {}

    def of(self, expr: Expr) -> Reads:
        if expr in self._known:
            return self._known[expr]
        if expr.op is Op.CARDS and expr.args[0].op is Op.ZONE:
            found = self.of(expr.args[0])
        elif expr.op is Op.ROW_OF and expr.args[0].op is Op.PLACE:  # Only that one zone can change it.
            found = self.of(expr.args[0].args[0]) | Reads(placed=self._layout.zone_bit(expr.value))
        else:
            found = self._own(expr)
            for arg in expr.args:
                part = self.of(arg)
                found = found if part is _NOTHING else part if found is _NOTHING else found | part
        self._known[expr] = found
        return found

    def _own(self, expr: Expr) -> Reads:
        layout, op = self._layout, expr.op
        foreign = op in _STORES and expr.type.kind in ("card", "zone")
        if op in (Op.ZONE, Op.ALL_CARDS):
            slots, owned = [*map(_slot, expr.args)], layout.rules.zones[expr.value].owned
            read = Read("zone", expr.value, slots[0] if owned else None, slots[-1] if slots[owned:] else None)
            return Reads(layout.zone_bit(expr.value), frozenset([read]))
        if op is Op.COUNTER:
            read = Read("counter", expr.value, _slot(expr.args[0]) if expr.args else None)
            return Reads(layout.counter_bit(expr.value), frozenset([read]), foreign=foreign)
        if op is Op.CALL:
            inner = self.of(self._functions[expr.value].value)
            outer = dict[int | None, int | None](enumerate(map(_slot, expr.args))).get
            named = frozenset(r._replace(owner=outer(r.owner), row=outer(r.row)) for r in inner.named)
            return evolve(inner, named=named)
        if op is Op.PLACE:
            return Reads(placed=layout.all_zone_bits)
        if op is Op.CARDS:
            return Reads(layout.all_zone_bits, other=True)
        if op in (Op.HOST, Op.ATTACHED):
            return Reads(ATTACHMENTS_CHANGED, other=True, foreign=True)
        if op is Op.REGISTER and expr.value in TURN_REGISTERS:
            return Reads(TURN_CHANGED, other=True)
        if op in _VOLATILE:
            return Reads(VOLATILE, other=True, foreign=foreign)
        return Reads(seating=True) if op in (Op.PLAYERS, Op.EVERYONE, Op.SEATING) else _NOTHING
