"""Spells out the listing of moves: a loop for each choice, with the conditions between."""

from __future__ import annotations

from functools import reduce

from attrs import evolve

from rulelang.ir import model as m
from rulelang.ir.lowered import Block, Do, Expr, Op, Procedure, Stmt, const, truth
from rulelang.ir.lowering.expressions import Expressions
from rulelang.ir.lowering.statements import Statements


class _Lister:
    def __init__(self, code: Expressions, owner: m.Move | m.Way, arity: int) -> None:
        source = code.rules.procedures[owner.procedure]
        self.code, self.choices, self.stages = code, owner.choices, m.stages(owner)
        self.lines, self.pos = Statements(code, evolve(source, arity=arity, body=()), ()), source.pos
        self.values = tuple(
            Expr(Op.LOCAL, c.source.type.item, c.source.pos, value=c.slot) for c in self.choices
        )
        self.guards: dict[int, list[Expr]] = {each.slot: [] for each in self.choices}
        code.scope.present |= {*range(arity), *self.guards}

    def block(self, offer: Stmt, depth: int = 0) -> Block:
        """What is done once `depth` choices have been made."""
        tests = tuple(map(self._guard, self.stages[depth]))
        if depth == len(self.choices):
            return (*tests, offer)
        choice, conditions = self.choices[depth], self.stages[depth + 1]
        items, before = self.code(choice.source), list[Stmt]()
        guards = tuple(Stmt(Do.GUARD, test.pos, (test,)) for test in self.guards[choice.slot])
        while (
            not guards
            and conditions
            and (filtered := self._hoisted(choice.slot, items, conditions[0], before))
        ):
            items = filtered
            conditions.pop(0)
        body = (*guards, *self.block(offer, depth + 1))
        return *tests, *before, self.lines.loop(choice.slot, items, body, choice.source.pos)

    def _refusal(self, condition: m.Condition) -> int:
        return self.code.sites.covered("refusal", condition.rule or self.lines.label, condition.pos)

    def _guard(self, condition: m.Condition) -> Stmt:
        refused = (Stmt(Do.REACH, condition.pos, value=self._refusal(condition)),) if condition.name else ()
        return Stmt(Do.GUARD, condition.pos, (self.code(condition.test),), otherwise=refused)

    def _hoisted(self, slot: int, items: Expr, condition: m.Condition, before: list[Stmt]) -> Expr | None:
        """Hoists A and C out of the loop, in a condition `A or B or C` where only B reads the choice."""
        parts, pos, type = m.operands(condition.test, "or"), condition.pos, items.type
        about = [at for at, part in enumerate(parts) if slot in m.free_slots(part)]
        if not about or not about[0]:
            return None
        first, test, last = (
            reduce(lambda a, b: truth(Op.OR, a, b), map(self.code, some))
            if some
            else const(m.TRUTH, False, pos)
            for some in (parts[: about[0]], parts[about[0] : about[-1] + 1], parts[about[-1] + 1 :])
        )
        whole, kept = self.lines.temporary(type, pos), self.lines.temporary(type, pos)
        needed = truth(Op.AND, truth(Op.ANY, whole), truth(Op.NOT, first))
        passing = Expr(Op.IF, type, pos, (needed, Expr(Op.EACH, type, pos, (whole, test), slot), whole))
        before += [
            Stmt(Do.SET_LOCAL, pos, (items,), whole.value),
            Stmt(Do.SET_LOCAL, pos, (passing,), kept.value),
        ]
        fewer = truth(Op.LESS, *(Expr(Op.COUNT, m.NUMBER, pos, (each,)) for each in (kept, whole)))
        refused = Expr(Op.REACH, type, pos, (kept,), self._refusal(condition)) if condition.name else kept
        return Expr(Op.IF, type, pos, (truth(Op.AND, fewer, truth(Op.NOT, last)), refused, whole))


def move_lister(code: Expressions, number: int, question: m.Question | None, sealed: bool) -> Procedure:
    """`question` is the one whose values the move is given, if there is one."""
    move = code.rules.moves[number]
    lister = _Lister(code, move, 1)
    offer = Stmt(Do.OFFER, move.pos, lister.values, number)
    for value in lister.values:
        if sealed and value.type == m.CARD:
            lister.guards[value.value].append(truth(Op.NOT, truth(Op.PICKED, value)))
        if value.value == move.performs:
            lister.guards[value.value].append(truth(Op.HAS_WAY, value))
            offer = Stmt(Do.OFFER_WAYS, move.pos, (value, *lister.values), number)
    used, types = m.free_slots(*(choice.source for choice in move.choices)), lister.lines.slots
    given = tuple(
        Stmt(
            Do.SET_LOCAL,
            move.pos,
            (Expr(Op.GIVEN, types[slot + m.GIVEN], move.pos, value=at),),
            slot + m.GIVEN,
        )
        for at, slot in enumerate(question.given if question else ())
        if slot + m.GIVEN in used
    )
    return lister.lines.procedure((*given, *lister.block(offer)))


def way_lister(code: Expressions, number: int) -> Procedure:
    way = code.rules.ways[number]
    lister = _Lister(code, way, 2 if way.answers is None else 3)
    event = (
        () if way.answers is None else (Expr(Op.LOCAL, m.Type("event", way.answers), lister.pos, value=2),)
    )
    return lister.lines.procedure(lister.block(Stmt(Do.OFFER, lister.pos, (*event, *lister.values), number)))
