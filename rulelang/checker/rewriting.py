"""Builds the lines that a construct is rewritten into."""

from __future__ import annotations

from collections.abc import Callable

from rulelang.checker.context import Scope
from rulelang.ir import model as m
from rulelang.source import Pos

Block = tuple[m.Stmt, ...]


class Rewriter:
    """Every node that it builds has the position of the line that is being rewritten."""

    def __init__(self, scope: Scope, pos: Pos) -> None:
        self._scope, self.pos = scope, pos

    def local(self, type: m.Type) -> m.Expr:
        return self._scope.inner().bind("", type, self.pos)

    def const(self, type: m.Type, value: object) -> m.Expr:
        return m.Expr("const", type, self.pos, value=value)

    def truth(self, op: str, *args: m.Expr) -> m.Expr:
        return m.Expr(op, m.TRUTH, self.pos, args)

    def players(self, op: str, *args: m.Expr) -> m.Expr:
        return m.Expr(op, m.PLAYERS, self.pos, args)

    def count(self, items: m.Expr) -> m.Expr:
        return m.Expr("count", m.NUMBER, self.pos, (items,))

    def first(self, items: m.Expr) -> m.Expr:
        return m.Expr("first", items.type.item, self.pos, (items,))

    def loop(self, op: str, items: m.Expr, test: Callable[[m.Expr], m.Expr]) -> m.Expr:
        item = self.local(items.type.item)
        type = m.TRUTH if op in ("some", "every") else items.type
        return m.Expr(op, type, self.pos, (items, test(item)), item.value)

    def assign(self, target: m.Expr, value: m.Expr) -> m.Stmt:
        return m.Stmt("assign", self.pos, (target, value))

    def when(self, test: m.Expr, body: Block, otherwise: Block = ()) -> m.Stmt:
        return m.Stmt("if", self.pos, (test,), "implicit", body, otherwise)

    def together(self, *lines: m.Stmt) -> m.Stmt:
        return self.when(self.const(m.TRUTH, True), lines)
