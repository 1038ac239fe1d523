"""Works out the values that must be known before a game starts: settings, tables, cards and texts."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from rulelang import limits
from rulelang.checker import declarations
from rulelang.checker.context import Context
from rulelang.diagnostics import Diagnostic, RulesError, error, listing
from rulelang.ir import model as m

_PLAIN: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "mod": operator.mod,
    "neg": operator.neg, "not": operator.not_, "=": operator.eq, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge, "join": operator.add, "contains": operator.contains,
    "count": len, "any": bool, "sum": sum,
    "min": lambda items: min(items, default=0),
    "max": lambda items: max(items, default=0),
    "list": lambda *items: tuple(item for item in items if item is not None),
    "one": lambda item: () if item is None else (item,),
    "without": lambda items, others: tuple(item for item in items if item not in others),
    "take": lambda items, count: items[: max(count, 0)],
    "numbers": lambda first, last: tuple(range(first, min(last, first + limits.LIST_LENGTH) + 1)),
}  # fmt: skip
_LOOPS = ("each", "some", "every", "for")
_SPECIAL = ("text", "call", "trait", "cell", "card_is", "item", "first", "last")


class ReadsNothing(RulesError):
    """A value is read from a card or row that is not there."""


def evaluate(cx: Context, expr: m.Expr, slots: dict[int, Any]) -> Any:
    """Here a card is a position in the list of declared cards, since no copy of it exists yet."""
    op, args = expr.op, expr.args
    if op == "const" or (op == "local" and expr.value in slots):
        return expr.value if op == "const" else slots[expr.value]
    if op not in _PLAIN and op not in (*_LOOPS, *_SPECIAL, "if", "and", "or"):
        raise error(
            expr.pos, "this can change during a game, and the value here must be known before it starts"
        )
    cx.enter(expr.pos)
    try:
        if op == "if":
            return evaluate(cx, args[1] if evaluate(cx, args[0], slots) else args[2], slots)
        if op in ("and", "or"):
            return (all if op == "and" else any)(evaluate(cx, arg, slots) for arg in args)
        value = (
            _loop(cx, expr, slots)
            if op in _LOOPS
            else _apply(cx, expr, [evaluate(cx, a, slots) for a in args])
        )
    finally:
        cx.leave()
    if expr.type == m.NUMBER and not limits.SMALLEST_NUMBER <= value <= limits.LARGEST_NUMBER:
        raise error(expr.pos, limits.TOO_LARGE)
    if (expr.type.many or expr.type == m.TEXT) and len(value) > limits.LIST_LENGTH:
        raise error(expr.pos, f"this is too long: the limit is {limits.LIST_LENGTH:,} items or characters")
    return value


def _loop(cx: Context, expr: m.Expr, slots: dict[int, Any]) -> Any:
    items = evaluate(cx, expr.args[0], slots)
    kept: list[Any] = []
    for item in items:
        cx.enter(expr.pos)  # Counts the turn of the loop as work.
        cx.leave()
        inner = {**slots, expr.value: item}
        if evaluate(cx, expr.args[1], inner) and len(kept) <= limits.LIST_LENGTH:
            result = evaluate(cx, expr.args[2], inner) if expr.op == "for" else item
            kept += result if isinstance(result, tuple) else () if result is None else (result,)
    return bool(kept) if expr.op == "some" else len(kept) == len(items) if expr.op == "every" else tuple(kept)


def _apply(cx: Context, expr: m.Expr, values: list[Any]) -> Any:
    op = expr.op
    if op in ("/", "mod") and values[1] == 0:
        raise error(expr.pos, "this divides by zero")
    if op in _PLAIN:
        return _PLAIN[op](*values)
    if op == "text":
        words = [_words(cx, hole.type, value) for hole, value in zip(expr.args, values, strict=True)]
        return "".join(piece + word for piece, word in zip(expr.value, [*words, ""], strict=True))
    if op == "call":
        return evaluate(cx, cx.definitions[expr.value].value, dict(enumerate(values)))
    if op == "card_is":
        return values[0] in expr.value
    if op in ("first", "last"):
        return values[0][0 if op == "first" else -1] if values[0] else m.blank(expr.type)
    if op == "item":
        if not 1 <= values[1] <= len(values[0]):
            raise error(expr.pos, f"this asks for item {values[1]} of a list of {len(values[0])}")
        return values[0][values[1] - 1]
    if values[0] is None:
        raise ReadsNothing([Diagnostic(expr.args[0].pos, "this is nothing, so nothing can be read from it")])
    if op == "trait":
        return declarations.trait_value(cx, values[0], expr.value)
    return cx.columns[expr.value].values[values[0]]


def _words(cx: Context, type: m.Type, value: Any) -> str:
    if value is None or value == ():
        return "nothing"
    if type.many or type == m.SORT:
        return listing(_words(cx, m.CARD if type == m.SORT else type.item, item) for item in value)
    if type == m.CARD:
        return str(declarations.trait_value(cx, value, m.TITLE))
    if type.kind == "row":
        return declarations.row_title(cx, type.of, value)
    return ("yes" if value else "no") if type == m.TRUTH else str(value)
