"""Finds where each procedure can pause, and which slots live across each pause."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from attrs import evolve

from rulelang.ir.lowered import Block, Do, Pause, Procedure, Stmt, free_locals, statements

PAUSING = frozenset({
    Do.DEFER, Do.JUMP, Do.CALL_WAY, Do.CALL_AGAIN, Do.CANCEL, Do.END_STEP, Do.RESTART, Do.ASK, Do.ASK_SEALED,
    Do.ANSWERS, Do.SETTLE,
})  # fmt: skip
_DEEPEST_CALL = 60
_LOOPS = (Do.FOR, Do.REPEAT, Do.WHILE)


def callees_first(procedures: Sequence[Procedure], ways: Sequence[int]) -> Iterator[int]:
    """Every procedure, after those that it calls, except where they call each other."""

    def callees(number: int) -> Iterator[int]:
        for line in statements(procedures[number].body):
            yield from (line.value,) if line.op is Do.CALL else ways if line.op is Do.CALL_WAY else ()

    seen: set[int] = set()
    path: list[tuple[int | None, Iterator[int]]] = [(None, iter(range(len(procedures))))]
    while path:
        number, rest = path[-1]
        callee = next((each for each in rest if each not in seen), None)
        if callee is not None:
            seen.add(callee)
            path.append((callee, callees(callee)))
        elif path.pop() and number is not None:
            yield number


def with_pauses(procedures: Sequence[Procedure], order: Sequence[int]) -> tuple[Procedure, ...]:
    """A call that could recurse, or that would nest too deep, is deferred."""
    done, heights = list(procedures), dict[int, int]()
    pausing: set[int] = set()
    for number in order:
        procedure = procedures[number]
        calls = {line.value for line in statements(procedure.body) if line.op is Do.CALL}
        direct = {callee for callee in calls if heights.get(callee, _DEEPEST_CALL) < _DEEPEST_CALL}
        heights[number] = 1 + max((heights[callee] for callee in direct), default=0)
        marker = _Marker(calls - direct, pausing)
        body = marker.block(procedure.body, frozenset(range(procedure.arity)), frozenset())
        if marker.pauses:
            pausing.add(number)
            done[number] = evolve(procedure, body=body)
    return tuple(done)


def _used(block: Block) -> set[int]:
    return set(free_locals(*(arg for line in statements(block) for arg in line.args)))


def _counters(loop: Stmt) -> tuple[int, ...]:
    """The slots in which a loop keeps its place."""
    return loop.value[1:] if loop.op is Do.FOR else (loop.value,) if loop.op is Do.REPEAT else ()


class _Marker:
    """A slot is live if it has been set, and a later line or the next round of a loop reads it."""

    def __init__(self, deferred: Collection[int], pausing: Collection[int]) -> None:
        self._deferred, self._pausing = deferred, pausing
        self._positions = count(2, 2)
        self.pauses = False

    def _may_pause(self, line: Stmt) -> bool:
        calls = line.op is Do.CALL and (line.value in self._deferred or line.value in self._pausing)
        return calls or line.op in PAUSING

    def block(self, block: Block, known: frozenset[int], later: frozenset[int]) -> Block:
        if not any(map(self._may_pause, statements(block))):
            return block
        afterwards = [later]
        for line in reversed(block[1:]):
            afterwards.append(afterwards[-1] | _used((line,)))
        lines = []
        for line, read in zip(block, reversed(afterwards), strict=True):
            lines.append(self._line(line, known, read))
            if line.op in (Do.SET_LOCAL, Do.FOR):
                known |= {line.value if line.op is Do.SET_LOCAL else line.value[0]}
        return tuple(lines)

    def _line(self, line: Stmt, known: frozenset[int], read: frozenset[int]) -> Stmt:
        if self._may_pause(line):
            self.pauses = True
            if line.op in (Do.ASK, Do.ASK_SEALED):  # `given` runs this line again.
                read |= _used((line,))
            op = Do.DEFER if line.op is Do.CALL and line.value in self._deferred else line.op
            return evolve(line, op=op, pause=Pause(next(self._positions), tuple(sorted(known & read))))
        if line.op in _LOOPS:
            known |= {*_counters(line), *(line.value[:1] if line.op is Do.FOR else ())}
            read |= {*_counters(line), *_used((line,) if line.op is Do.WHILE else line.body)}
        if not line.body and not line.otherwise:
            return line
        return evolve(
            line, body=self.block(line.body, known, read), otherwise=self.block(line.otherwise, known, read)
        )
