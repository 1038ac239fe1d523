"""Writes each loop in an expression as a function of its own, which is faster than a generator."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interpreter.engine.emitter.analysis import free_slots
from interpreter.engine.emitter.writer import Line, names
from rulelang.ir import model as m
from rulelang.source import Pos

if TYPE_CHECKING:
    from interpreter.engine.emitter.expressions import Expressions

# For each use of a loop: what comes before it, what is done with an item that fits, and the result.
_FORMS = {
    "some": ("pass", "return True", "False"),
    "every": ("pass", "return False", "True"),
    "first": ("pass", "return {}", "{}"),
    "find": ("pass", "return {}", "None"),
    "sum": ("found = 0", "found += {}", "found"),
    "items": ("found = []", "found.append({})", "tuple(found)"),
    "present": ("found = []", "(each := {}) is None or found.append(each)", "tuple(found)"),
    "lists": ("found = []", "found += {}; len(found) > LIST_LENGTH and sized(found)", "tuple(found)"),
}


def header(code: Expressions, slot: int, source: m.Expr, nested: bool, pos: Pos) -> list[Line]:
    """The `for` line, and a test for each `among` that the list would have been filtered by."""
    tests: list[Line] = []
    while source.op == "among":
        tests.append((f" if v{slot} not in {code.sort(source.value)}: continue", pos))
        source = source.args[0]
    return [(f"for v{slot} in {code.items(source, nested)}:", pos), *tests]


def body(code: Expressions, loop: m.Expr, use: str | None = None) -> list[Line]:
    """`use` is `first`, `find` or `sum` if only that is wanted of the list."""
    source, test, *result = loop.args
    if result and not use:
        type = result[0].type
        use = "lists" if type.many else "present" if m.blank(type) is None else "items"
    before, action, value = _FORMS[use or ("items" if loop.op == "each" else loop.op)]
    # A loop over the players is short, so it is charged only if there are two more inside it.
    nested = any(code.analysis.of(arg).loops > (source.op in ("players", "python")) for arg in loop.args[1:])
    action = action.format(code(result[0]) if result else f"v{loop.value}")
    if loop.op == "every" or test.op != "const" or not test.value:
        action = f"if {'not ' * (loop.op == 'every')}{code(test)}: {action}"
    return [
        (before, loop.pos),
        *header(code, loop.value, source, nested, loop.pos),
        (f" {action}", loop.pos),
        (f"return {value.format(code.literal(m.blank(loop.type.item)))}", loop.pos),
    ]


def call(code: Expressions, loop: m.Expr, use: str | None = None) -> str:
    signature = f"{code.writer.fresh('x')}({names('g', free_slots(loop))})"
    with code.afresh():
        code.writer.function(signature, body(code, loop, use), loop.pos)
    return signature


def whole(expr: m.Expr) -> tuple[m.Expr, str | None] | None:
    """The loop and its use, if the expression is no more than that."""
    if expr.op in ("each", "some", "every", "for"):
        return expr, None
    if expr.op == "first" and expr.args[0].op == "each":
        return expr.args[0], "first"
    if expr.op == "sum" and expr.args[0].op == "for" and not expr.args[0].args[2].type.many:
        return expr.args[0], "sum"
    return None
