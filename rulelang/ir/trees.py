"""Traversals that serve both the checked model and the lowered form."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Protocol, TypeVar

E = TypeVar("E", bound="_Expr")
S = TypeVar("S", bound="_Stmt")


class _Expr(Protocol):
    @property
    def args(self: E) -> tuple[E, ...]: ...


class _Stmt(Protocol):
    @property
    def body(self: S) -> tuple[S, ...]: ...
    @property
    def otherwise(self: S) -> tuple[S, ...]: ...


def subexpressions(*roots: E) -> Iterator[E]:
    pending = list(roots)
    while pending:
        expr = pending.pop()
        yield expr
        pending += expr.args


def statements(block: tuple[S, ...]) -> Iterator[S]:
    """The lines of a block and of the blocks in it, in the order written."""
    pending = list(reversed(block))
    while pending:
        statement = pending.pop()
        yield statement
        pending += reversed(statement.body + statement.otherwise)
