"""Checks that a lowered program is well formed, so that an emitter can rely on it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from rulelang.ir import model as m
from rulelang.ir.lowered import LOOPS, Block, Do, Expr, Function, Op, Procedure, Program, Stmt, statements
from rulelang.ir.passes.pauses import PAUSING

# The result, and then the arguments. A letter is a number, truth, player, card, zone, event or way, in
# capitals for a list. `x` is any type, but the same throughout. `*` is anything, and `…` repeats the last.
_SIGNATURES: dict[Op | Do, str] = {
    Op.CONST: "*", Op.LOCAL: "*", Op.REGISTER: "*", Op.COUNTER: "*p…", Op.CALL: "**…", Op.LOOKUP: "**",
    Op.MEMBER: "t*", Op.TOP_EVENT: "e", Op.NEAREST: "e", Op.DURING: "t", Op.HEADER: "ne", Op.FIELD: "*e",
    Op.REPLACING: "t", Op.WAY_OF: "nw", Op.ZONE: "z*…", Op.CARDS: "Cz", Op.ALL_CARDS: "Cp…", Op.PLACE: "zc",
    Op.ROW_OF: "*z", Op.HOST: "cc", Op.ATTACHED: "Cc", Op.AMONG: "CC", Op.HAS: "tC", Op.NAMED: "CXC",
    Op.SORTED: "CC", Op.NOT: "tt", Op.AND: "ttt", Op.OR: "ttt", Op.IF: "*t**", Op.EQUAL: "txx",
    Op.LESS: "tnn", Op.AT_MOST: "tnn", Op.MORE: "tnn", Op.AT_LEAST: "tnn", Op.SAME: "tXX", Op.NEGATE: "nn",
    Op.ADD: "nnn", Op.SUBTRACT: "nnn", Op.MULTIPLY: "nnn", Op.DIVIDE: "nnn", Op.SUM: "nN", Op.MODULO: "nnn",
    Op.MIN: "nN", Op.MAX: "nN", Op.LIST: "Xx…", Op.RANGE: "Nnn", Op.JOIN: "XXX", Op.WITHOUT: "XXX",
    Op.CONTAINS: "txX", Op.COUNT: "nX", Op.ANY: "tX", Op.FIRST: "xX", Op.LAST: "xX", Op.RANDOM: "xX",
    Op.TAKE: "XXn", Op.ITEM: "xXn", Op.EACH: "XXt", Op.SOME: "tXt", Op.EVERY: "tXt", Op.FIND: "xXt",
    Op.MAP: "*Xt*", Op.RANK: "XXn", Op.PLAYERS: "P", Op.EVERYONE: "P", Op.SEATING: "*p", Op.SEAT_BIT: "np",
    Op.SEAT_MASK: "nP", Op.GIVEN: "*", Op.PICKED: "tc", Op.HAS_WAY: "tc", Op.REQUIRE: "xx", Op.NONZERO: "nn",
    Op.ROUNDS: "nn", Op.CHARGE: "**", Op.METER: "XX", Op.REACH: "**", Op.EXPLAIN: "tt", Op.IF_CHANGED: "tpt",
    # A statement has no result.
    Do.SET_LOCAL: "*", Do.SET_REGISTER: "*", Do.SET_COUNTER: "*p…", Do.SET_FIELD: "*e", Do.SET_HEADER: "n",
    Do.IF: "t", Do.FOR: "X", Do.REPEAT: "n", Do.WHILE: "t", Do.BREAK: "", Do.CHARGE: "", Do.CALL: "*…",
    Do.DEFER: "*…", Do.JUMP: "", Do.CALL_WAY: "", Do.CALL_AGAIN: "", Do.PUSH: "*…", Do.PUSH_AGAIN: "e*…",
    Do.POP: "", Do.CANCEL: "e", Do.END_STEP: "", Do.RESTART: "", Do.END: "P", Do.ASK: "pn*…",
    Do.ASK_SEALED: "Pn*…", Do.ANSWERS: "", Do.SETTLE: "", Do.HOLD: "", Do.PUT: "Cznnnn", Do.SHUFFLE: "z",
    Do.SHOW: "CP", Do.ATTACH: "cc", Do.GO_OUT: "P", Do.SAY: "*…", Do.LOG: "", Do.REACH: "", Do.TRACE: "",
    Do.GUARD: "t", Do.OFFER: "*…", Do.OFFER_WAYS: "c*…", Do.BY_CARD: "c",
}  # fmt: skip
_KINDS = {"n": "number", "t": "truth", "p": "player", "c": "card", "z": "zone", "e": "event", "w": "way"}
_CHECKED = frozenset({
    Op.NEAREST, Op.RANGE, Op.JOIN, Op.ITEM, Op.REQUIRE, Op.NONZERO, Op.ROUNDS, Op.CHARGE, Op.METER,
    Do.WHILE, Do.CHARGE, Do.PUSH, Do.PUSH_AGAIN, Do.RESTART, Do.ATTACH,
})  # fmt: skip
_ONLY_IN_LISTERS = frozenset({Do.GUARD, Do.OFFER, Do.OFFER_WAYS, Do.BY_CARD, Op.GIVEN, Op.PICKED, Op.HAS_WAY})
_ALSO_IN_LISTERS = frozenset({Do.SET_LOCAL, Do.FOR, Do.CHARGE, Do.REACH})
Slots = Mapping[int, m.Type]
Problems = Iterator[str]


def _alike(one: m.Type, other: m.Type) -> bool:
    """An event may stand for any that it is."""
    return one == other or one.kind == other.kind == "event"


def _fits(signature: str, types: Sequence[m.Type]) -> bool:
    if signature.endswith("…"):
        signature = signature[:-2] + signature[-2] * (len(types) - len(signature) + 2)
    free = [type.item for letter, type in zip(signature, types, strict=False) if letter in "xX"]
    return (
        len(signature) == len(types)
        and all(_alike(type, free[0]) for type in free)
        and all(
            letter == "*"
            or (type.many == letter.isupper() and _KINDS.get(letter.lower(), type.kind) == type.kind)
            for letter, type in zip(signature, types, strict=True)
        )
    )


def problems(program: Program) -> list[str]:
    """What is wrong with a program. Anything here is a fault of the lowering, never of the rules."""
    verifier = _Verifier(program)
    found = [problem for function in program.functions for problem in verifier.function(function)]
    for procedure in program.procedures:
        found += verifier.procedure(procedure, lists=False)
    for lister in (*program.move_listers, *program.way_listers):
        found += verifier.procedure(lister, lists=True)
    return found


class _Verifier:
    def __init__(self, program: Program) -> None:
        self._program, self._lists = program, False
        self._pausing = [any(line.pause for line in statements(each.body)) for each in program.procedures]

    def function(self, function: Function) -> Problems:
        self._lists = False
        yield from self._expression(function.value, dict(function.parameters))

    def procedure(self, procedure: Procedure, lists: bool) -> Problems:
        self._lists, self._slots = lists, procedure.slots
        yield from self._block(procedure.body, dict(enumerate(procedure.slots[: procedure.arity])), False)
        positions = [line.pause.position for line in statements(procedure.body) if line.pause]
        if len(set(positions)) < len(positions):
            yield f"{procedure.pos}: two pauses share a position"

    def _node(self, node: Expr | Stmt, types: Sequence[m.Type], wanted: Sequence[m.Type] | None) -> Problems:
        """`wanted` are the types of the parameters, if it passes its arguments on."""
        given = [arg.type for arg in node.args]
        if not _fits(_SIGNATURES[node.op], types):
            yield f"{node.pos}: {node.op} has the wrong types"
        if wanted is not None and (len(wanted) != len(given) or not all(map(_alike, wanted, given))):
            yield f"{node.pos}: {node.op} passes the wrong arguments"
        if node.op in _CHECKED and not node.check:
            yield f"{node.pos}: {node.op} has no check"
        if node.op in _ONLY_IN_LISTERS and not self._lists:
            yield f"{node.pos}: {node.op} is outside a lister"

    def _expression(self, expr: Expr, known: Slots) -> Problems:
        called = self._program.functions[expr.value] if expr.op is Op.CALL else None
        wanted = [type for _, type in called.parameters] if called else None
        yield from self._node(expr, [expr.type, *(arg.type for arg in expr.args)], wanted)
        if expr.op is Op.LOCAL and not _alike(known.get(expr.value, m.NOTHING), expr.type):
            yield f"{expr.pos}: slot {expr.value} is read, and holds no {expr.type.kind} here"
        if expr.op is Op.RANDOM and self._lists:
            yield f"{expr.pos}: a lister draws a random number"
        for at, arg in enumerate(expr.args):
            binds = at and expr.op in LOOPS
            yield from self._expression(
                arg, {**known, expr.value: expr.args[0].type.item} if binds else known
            )

    def _parameters(self, line: Stmt) -> Sequence[m.Type] | None:
        if line.op in (Do.CALL, Do.DEFER):
            called: Procedure = self._program.procedures[line.value]
            return called.slots[: called.arity]
        if line.op is Do.PUSH:
            return [field.type for field in self._program.rules.events[line.value].fields]
        return [self._slots[line.value]] if line.op is Do.SET_LOCAL else None

    def _block(self, block: Block, outer: Slots, in_loop: bool) -> Problems:
        known = dict(outer)
        for line in block:
            yield from self._node(line, [arg.type for arg in line.args], self._parameters(line))
            for arg in line.args:
                yield from self._expression(arg, known)
            if bool(line.pause) != (line.op in PAUSING or (line.op is Do.CALL and self._pausing[line.value])):
                yield f"{line.pos}: {line.op} is marked wrongly as a pause"
            if line.pause and not known.keys() >= {*line.pause.live}:
                yield f"{line.pos}: a frame keeps a slot that has not been set"
            if (line.op is Do.BREAK and not in_loop) or (
                self._lists and line.op not in _ONLY_IN_LISTERS | _ALSO_IN_LISTERS
            ):
                yield f"{line.pos}: {line.op} cannot stand here"
            sets = line.value if line.op is Do.FOR else [line.value] * (line.op in (Do.SET_LOCAL, Do.REPEAT))
            known |= {slot: self._slots[slot] for slot in sets}
            yield from self._block(line.body, known, in_loop or line.op in (Do.FOR, Do.REPEAT, Do.WHILE))
            yield from self._block(line.otherwise, known, in_loop)
