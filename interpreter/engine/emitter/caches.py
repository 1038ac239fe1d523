"""Decides how each definition avoids needless work. With `Options.caches` off, none does.

- One without arguments is *remembered* in the state, until something that it reads changes.
- One that reads only zones that its arguments name is *keyed* by their contents. Such a cache is never
  wrong, so all games share it.
- A small one is *inlined*.
- A condition on every player is tested only for those whose zones or counters have changed.
"""

from __future__ import annotations

from attrs import evolve

from interpreter.engine.emitter.analysis import LOOPS, Analysis
from interpreter.engine.emitter.writer import Options
from interpreter.engine.layout import MEMOS, VOLATILE, Layout
from rulelang.ir import model as m

_WORK = {"among": 4, "sorted": 6, "without": 3, "all_cards": 4}
_WORTH_A_KEY = 5
_LARGEST_INLINED = 16
# These can fail for reasons of their own, which are best reported on the definition's line.
_NOT_INLINED = (*LOOPS, "/", "mod", "*", "item", "nearest", "numbers", "join")


class Caches:
    def __init__(self, layout: Layout, analysis: Analysis, options: Options) -> None:
        self._layout, self._analysis, self._on = layout, analysis, options.caches
        self.remembered: dict[int, int] = {}  # Each one's position in `State.memos`.
        self.keys: dict[int, str] = {}
        self._work: list[int] = []
        self._inlined: dict[int, int] = {}  # Each one's size.
        # A definition comes after those that it uses.
        for number, definition in enumerate(layout.rules.definitions if self._on else ()):
            work, size = self._work_of(definition.value), self._size(definition.value)
            volatile = analysis.of(definition.value).bits & VOLATILE
            if work and not definition.parameters and not volatile and len(self.remembered) < MEMOS:
                self.remembered[number], work = len(self.remembered), 0
            elif work >= _WORTH_A_KEY and (key := self._key(definition)):
                self.keys[number], work = key, 0
            elif size <= _LARGEST_INLINED and not options.cover:
                self._inlined[number] = size
            self._work.append(work + 1)

    def _work_of(self, expr: m.Expr) -> int:
        work = sum(map(self._work_of, expr.args))
        work += self._work[expr.value] if expr.op == "call" else _WORK.get(expr.op, 0)
        return min(4 + 4 * work if expr.op in LOOPS else work, 1000)

    def _size(self, expr: m.Expr) -> int:
        own = _LARGEST_INLINED + 1 if expr.op in _NOT_INLINED else 1
        return sum(map(self._size, expr.args), self._inlined.get(expr.value, 1) if expr.op == "call" else own)

    def _key(self, definition: m.Definition) -> str | None:
        layout, facts = self._layout, self._analysis.of(definition.value)
        arity = len(definition.parameters)
        if facts.other or (facts.placed and any(p.kind in ("card", "zone") for p in definition.parameters)):
            return None
        items = [f"v{slot}" for slot in range(arity)] + ["g.seats"] * facts.seating
        for kind, zone, owner, row in sorted(facts.reads, key=str):
            if kind != "zone" or (layout.rules.zones[zone].owned and (owner is None or owner >= arity)):
                return None
            # `or 0`, since an argument may be nothing, and the definition may test for that.
            start, width = layout.zone_code(zone, f"(v{owner} or 0)"), layout.widths[zone]
            if row is not None and row < arity:
                items.append(f"g.zones[{start} + (v{row} or 0)]")
            else:
                items.append(f"g.zones[{start}]" if width == 1 else f"*g.zones[{start} : {start} + {width}]")
        return f"({', '.join(items)},)" if items else "()"

    def inlined(self, call: m.Expr) -> m.Expr | None:
        if call.value not in self._inlined or any(arg.args for arg in call.args):
            return None

        def filled(expr: m.Expr) -> m.Expr:
            if expr.op == "local":
                return call.args[int(expr.value)]
            return evolve(expr, args=tuple(map(filled, expr.args))) if expr.args else expr

        return filled(self._layout.rules.definitions[call.value].value)

    def change(self, bits: int) -> int:
        """What to add to `State.dirty` when these change: they, and the remembered values that read them."""
        definitions = self._layout.rules.definitions
        for number, position in self.remembered.items():
            if self._analysis.of(definitions[number].value).watched & bits:
                bits |= self._layout.memo_bit(position)
        return bits

    def _by_seat(self, players: m.Expr, slot: int, test: m.Expr) -> bool:
        """Whether a loop tests all the players, each by their own things alone."""
        everyone = players.op == "players" or (players.op == "seats_from" and players.args[0].op == "current")
        return self._on and everyone and self._analysis.of(test).belongs_to(slot)

    def if_changed(self, players: m.Expr, slot: int, test: m.Expr, bit: int) -> m.Expr:
        """The test of `whenever some`, which is taken to fail again for a player who has not changed."""
        if not self._by_seat(players, slot, test):
            return test
        code = f"((g.pending | g.dirty | g.held) & ({self._layout.seat_bit(0):#x} << v{slot} | {bit:#x}))"
        return m.Expr("and", m.TRUTH, test.pos, (m.Expr("python", m.TRUTH, test.pos, value=code), test))

    def invariant(self, value: m.Expr) -> m.Expr:
        """An `always`, which is taken to hold still for a player who has not changed."""
        if value.op != "every" or not self._by_seat(value.args[0], value.value, value.args[1]):
            return value
        players, test = value.args
        bits = f"g.pending >> {self._layout.seat_bit(0).bit_length() - 1} & (1 << g.seats) - 1"
        return evolve(value, args=(m.Expr("python", m.PLAYERS, players.pos, value=f"seats_in({bits})"), test))

    def triggers(self, *exprs: m.Expr) -> int:
        """The changes after which a `whenever` or an `always` must be looked at again."""
        bits = 0 if self._on else VOLATILE
        for expr in exprs:  # A card that one of them lists may be placed by another.
            facts = self._analysis.of(expr)
            bits |= facts.watched if len(exprs) == 1 else facts.bits | facts.placed
        return bits
