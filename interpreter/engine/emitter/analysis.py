"""What an expression reads, and what it costs: the facts behind the caches and the step budget."""

from __future__ import annotations

from typing import NamedTuple

from attrs import evolve, frozen

from interpreter.engine.layout import ATTACHMENTS_CHANGED, TURN_CHANGED, VOLATILE, Layout
from rulelang.ir import model as m

LOOPS = ("each", "some", "every", "for")
_FIXED_BITS = {
    "current": TURN_CHANGED, "next_player": TURN_CHANGED, "turn_number": TURN_CHANGED,
    "host": ATTACHMENTS_CHANGED, "attached": ATTACHMENTS_CHANGED,
    "top": VOLATILE, "nearest": VOLATILE, "during": VOLATILE, "field": VOLATILE, "event_is": VOLATILE,
    "answers_open": VOLATILE, "random": VOLATILE, "python": VOLATILE,
}  # fmt: skip
_SEATING = ("players", "left", "right", "opponents", "seats_from")
_STORES = ("counter", "field", "host", "attached")  # They can give a card that lies anywhere.


class Read(NamedTuple):
    """A zone or a counter, with the slots that give its owner and its row. None is any, or all."""

    kind: str
    number: int
    owner: int | None
    row: int | None = None


@frozen
class Facts:
    bits: int = 0  # What it reads, as the bits of `State.dirty`, apart from `placed`.
    reads: frozenset[Read] = frozenset()
    other: bool = False  # It reads more than `reads` and `placed` say.
    seating: bool = False  # It depends on the number of players.
    placed: int = 0  # The zones, as bits, whose changes could move a card whose place it asks.
    foreign: bool = False  # It may handle cards that do not come from the zones that it reads.
    loops: int = 0  # How deep its loops nest.
    cost: int = 0  # Roughly, the calls that it makes.

    def __or__(self, more: Facts) -> Facts:
        return Facts(
            self.bits | more.bits, self.reads | more.reads, self.other or more.other,
            self.seating or more.seating, self.placed | more.placed, self.foreign or more.foreign,
            max(self.loops, more.loops), self.cost + more.cost,
        )  # fmt: skip

    @property
    def watched(self) -> int:
        """The changes that can alter the value, if no card comes in through a slot."""
        return self.bits | (self.placed if self.foreign else 0)

    def belongs_to(self, slot: int) -> bool:
        """Whether it reads nothing but the zones and counters of the player in a slot."""
        strays = self.other or (self.placed and self.foreign)
        return not strays and all(read.owner == slot for read in self.reads)


_NOTHING = Facts()


class Analysis:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._zones = layout.counter_bit(0) - layout.zone_bit(0)
        self._known: dict[int, tuple[m.Expr, Facts]] = {}

    def of(self, expr: m.Expr) -> Facts:
        if id(expr) not in self._known:
            self._known[id(expr)] = expr, self._work_out(expr)
        return self._known[id(expr)][1]

    def _work_out(self, expr: m.Expr) -> Facts:
        parts = [self.of(arg) for arg in expr.args]
        if expr.op == "cards" and expr.args[0].op == "zone":
            return parts[0]
        if expr.op == "index_of" and expr.args[0].op == "place":  # Only that one zone can change it.
            return self.of(expr.args[0].args[0]) | Facts(placed=self._layout.zone_bit(expr.value))
        facts = self._own(expr)
        for part in parts:
            facts = facts if part is _NOTHING else part if facts is _NOTHING else facts | part
        if expr.op in LOOPS:
            loops = max(parts[0].loops, 1 + max(part.loops for part in parts[1:]))
            facts = evolve(facts, loops=loops, cost=4 + 4 * facts.cost)
        return facts

    def _own(self, expr: m.Expr) -> Facts:
        layout, op = self._layout, expr.op
        slots = [int(arg.value) if arg.op == "local" else None for arg in expr.args]
        foreign = op in _STORES and expr.type.kind in ("card", "zone")
        if op in ("zone", "all_cards"):
            owned = layout.rules.zones[expr.value].owned
            read = Read("zone", expr.value, slots[0] if owned else None, slots[-1] if slots[owned:] else None)
            return Facts(layout.zone_bit(expr.value), frozenset([read]))
        if op == "counter":
            read = Read("counter", expr.value, slots[0] if slots else None)
            return Facts(layout.counter_bit(expr.value), frozenset([read]), foreign=foreign)
        if op == "call":
            inner = self.of(layout.rules.definitions[expr.value].value)
            outer = dict[int | None, int | None](enumerate(slots)).get
            reads = frozenset(r._replace(owner=outer(r.owner), row=outer(r.row)) for r in inner.reads)
            return evolve(inner, reads=reads, cost=inner.cost + 1)
        if op == "place":
            return Facts(placed=self._zones)
        if op == "cards":
            return Facts(self._zones, other=True)
        if op in _FIXED_BITS:
            return Facts(_FIXED_BITS[op], other=True, foreign=foreign)
        return Facts(seating=True) if op in _SEATING else _NOTHING

    def loops_in(self, block: tuple[m.Stmt, ...]) -> bool:
        """Whether a block may hold a loop of its own."""
        return any(
            each.op in ("for", "find", "call") or any(self.of(arg).loops for arg in each.args)
            for each in m.statements(block)
        )


def free_slots(*roots: m.Expr) -> list[int]:
    """The locals that expressions take from outside themselves."""
    nodes = list(m.subexpressions(*roots))
    return sorted(
        {each.value for each in nodes if each.op == "local"}
        - {each.value for each in nodes if each.op in LOOPS}
    )


def operands(expr: m.Expr, op: str) -> list[m.Expr]:
    """The parts of a chain of `and` or of `or`, in order."""
    return [each for arg in expr.args for each in operands(arg, op)] if expr.op == op else [expr]
