"""What an expression reads, and what it costs: the facts behind the caches and the step budget."""

from __future__ import annotations

from attrs import frozen

from interpreter.layout import ATTACHMENTS_CHANGED, TURN_CHANGED, VOLATILE, Layout
from rulelang import model as m

LOOPS = ("each", "some", "every", "for")
_FIXED_BITS = {
    "current": TURN_CHANGED, "next_player": TURN_CHANGED, "turn_number": TURN_CHANGED,
    "host": ATTACHMENTS_CHANGED, "attached": ATTACHMENTS_CHANGED,
    "top": VOLATILE, "nearest": VOLATILE, "during": VOLATILE, "field": VOLATILE, "event_is": VOLATILE,
    "answers_open": VOLATILE, "random": VOLATILE,
}  # fmt: skip
_SEATING = ("players", "left", "right", "opponents", "seats_from")
_COSTS = {"among": 4, "sorted": 6, "without": 3, "all_cards": 4, "call": 1}

# A zone that a definition reads: which, and the parameters that give its owner and its row.
# A row of None is every row, and an owner of None is every player or, if it has no owner, the table.
ZoneRead = tuple[int, int | None, int | None]


@frozen
class Facts:
    bits: int = 0  # What it reads, as the bits of `State.dirty`.
    zones: frozenset[ZoneRead] | None = frozenset()  # None if it reads more than the contents of zones.
    loops: int = 0  # How deep its loops nest.
    cost: int = 0


class Analysis:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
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
            parts = [self.of(expr.args[0].args[0]), Facts(self._layout.zone_bit(expr.value), None)]
        parts.append(self._own(expr))
        bits, zones, cost = 0, frozenset[ZoneRead](), _COSTS.get(expr.op, 0)
        for part in parts:
            bits, zones, cost = bits | part.bits, zones | (part.zones or frozenset()), cost + part.cost
        loops = max(part.loops for part in parts)
        if expr.op in LOOPS:
            loops, cost = max(parts[0].loops, 1 + max(part.loops for part in parts[1:])), 4 + 4 * cost
        return Facts(bits, None if any(part.zones is None for part in parts) else zones, loops, cost)

    def _own(self, expr: m.Expr) -> Facts:
        layout, op = self._layout, expr.op
        if op in ("zone", "all_cards"):
            owned = layout.rules.zones[expr.value].owned
            slots = [_slot(arg) for arg in expr.args]
            read = (expr.value, slots[0] if owned else None, slots[-1] if len(slots) > owned else None)
            return Facts(layout.zone_bit(expr.value), frozenset([read]))
        if op == "call":
            inner = self.of(layout.rules.definitions[expr.value].value)
            slots = [_slot(arg) for arg in expr.args]

            def outer(slot: int | None) -> int | None:
                return slots[slot] if slot is not None and slot < len(slots) else None

            zones = inner.zones and frozenset(
                (zone, outer(owner), outer(row)) for zone, owner, row in inner.zones
            )
            return Facts(inner.bits, zones, inner.loops, inner.cost)
        if op in ("place", "cards"):
            return Facts(layout.counter_bit(0) - layout.zone_bit(0), None)
        if op == "counter":
            return Facts(layout.counter_bit(expr.value), None)
        return Facts(_FIXED_BITS.get(op, 0), None if op in _FIXED_BITS or op in _SEATING else frozenset())

    def loops_in(self, block: tuple[m.Stmt, ...]) -> bool:
        """Whether a block may hold a loop of its own."""
        return any(
            each.op in ("for", "find", "call") or any(self.of(arg).loops for arg in each.args)
            for each in m.statements(block)
        )


def _slot(expr: m.Expr) -> int | None:
    return int(expr.value) if expr.op == "local" else None


def free_slots(*roots: m.Expr) -> list[int]:
    """The locals that expressions take from outside themselves."""
    nodes = list(m.subexpressions(*roots))
    return sorted(
        {each.value for each in nodes if each.op == "local"}
        - {each.value for each in nodes if each.op in LOOPS}
    )
