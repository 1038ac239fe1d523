"""Works out the values that must be known before a game starts: settings, tables, cards and texts.

No copy of a card exists yet, so a card is a position among the declared ones. Apart from that, each operation
means what it does in the lowered form. tests/generated holds the two to that.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import filterfalse
from typing import Any, Protocol

from rulelang import limits
from rulelang.diagnostics import Diagnostic, RulesError, error, listing
from rulelang.ir import model as m
from rulelang.ir.texts import Texts
from rulelang.source import Pos

_PLAIN: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "mod": operator.mod,
    "neg": operator.neg, "not": operator.not_, "=": operator.eq, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge, "join": operator.add, "contains": operator.contains,
    "count": len, "any": bool, "sum": sum,
    "min": lambda items: min(items, default=0),
    "max": lambda items: max(items, default=0),
    "same": lambda one, other: Counter(one) == Counter(other),
    "sorted": lambda cards: tuple(sorted(cards)),
    "openly": lambda value: value,
    "list": lambda *items: tuple(item for item in items if item is not None),
    "one": lambda item: () if item is None else (item,),
    "without": lambda items, others: tuple(filterfalse({*others}.__contains__, items)),
    "take": lambda items, count: items[: max(count, 0)],
    "numbers": lambda first, last: tuple(range(first, min(last, first + limits.LIST_LENGTH) + 1)),
}  # fmt: skip
_SPECIAL = (
    "text", "call", "trait", "cell", "name_of", "card_is", "has_sort", "among", "named", "item",
    "headline", "first", "last", "if", "and", "or", *m.LOOPS,
)  # fmt: skip
_ITEMS_TO_A_STEP = 100


class ReadsNothing(RulesError):
    """A value is read from a card or row that is not there."""


class Declared(Protocol):
    """The rules as far as they are known. Each answer may take more checking."""

    texts: Texts

    def definition(self, number: int) -> m.Definition: ...
    def column(self, number: int) -> m.Column: ...
    def trait(self, card: int, trait: int) -> Any: ...
    def row_title(self, table: int, row: int) -> str: ...
    def name(self, number: int) -> m.Name: ...
    def enter(self, pos: Pos, work: int = 1) -> None: ...
    def leave(self) -> None: ...


def evaluate(rules: Declared, expr: m.Expr, slots: dict[int, Any]) -> Any:
    """A slot may hold an expression, for an argument that is passed by name."""
    op, args = expr.op, expr.args
    if op == "const":
        return expr.value
    if op == "local" and expr.value in slots:
        held = slots[expr.value]
        return evaluate(rules, held, {}) if isinstance(held, m.Expr) else held
    if op not in _PLAIN and op not in _SPECIAL:
        raise error(
            expr.pos, "this can change during a game, and the value here must be known before it starts"
        )
    rules.enter(expr.pos)
    try:
        if op == "if":
            return evaluate(rules, args[1] if evaluate(rules, args[0], slots) else args[2], slots)
        if op in ("and", "or"):
            return (all if op == "and" else any)(evaluate(rules, arg, slots) for arg in args)
        if op == "call":
            return _call(rules, expr, slots)
        if op == "first" and args[0].op == "each":
            return next(
                (item for item, test, _ in _rounds(rules, args[0], slots) if test), m.blank(expr.type)
            )
        value = (
            _loop(rules, expr, slots)
            if op in m.LOOPS
            else _apply(rules, expr, [evaluate(rules, a, slots) for a in args])
        )
    finally:
        rules.leave()
    if expr.type == m.NUMBER and not limits.SMALLEST_NUMBER <= value <= limits.LARGEST_NUMBER:
        raise error(expr.pos, limits.TOO_LARGE)
    if (expr.type.many or expr.type == m.TEXT) and len(value) > limits.LIST_LENGTH:
        raise error(expr.pos, f"this is too long: the limit is {limits.LIST_LENGTH:,} items or characters")
    return value


def _call(rules: Declared, call: m.Expr, slots: dict[int, Any]) -> Any:
    definition, inner = rules.definition(call.value), {}
    for slot, arg in enumerate(call.args):
        if arg.op == "local" and isinstance(slots.get(arg.value), m.Expr):
            arg = slots[arg.value]
        inner[slot] = arg if definition.defers(arg) else evaluate(rules, arg, slots)
    return evaluate(rules, definition.value, inner)


def _rounds(
    rules: Declared, loop: m.Expr, slots: dict[int, Any]
) -> Iterator[tuple[Any, Any, dict[int, Any]]]:
    """Each item, with the value of the loop's condition and the slots that have the item."""
    for item in evaluate(rules, loop.args[0], slots):
        rules.enter(loop.pos)
        rules.leave()
        inner = {**slots, loop.value: item}
        yield item, evaluate(rules, loop.args[1], inner), inner


def _loop(rules: Declared, expr: m.Expr, slots: dict[int, Any]) -> Any:
    rounds = _rounds(rules, expr, slots)
    if expr.op in ("some", "every"):
        return (any if expr.op == "some" else all)(test for _, test, _ in rounds)
    if expr.op == "ranked":
        return tuple(item for item, _, _ in sorted(rounds, key=lambda each: -each[1]))
    kept: list[Any] = []
    for item, test, inner in rounds:
        if test:
            result = evaluate(rules, expr.args[2], inner) if expr.op == "for" else item
            kept += result if isinstance(result, tuple) else () if result is None else (result,)
            if len(kept) > limits.LIST_LENGTH:
                break
    return tuple(kept)


def _apply(rules: Declared, expr: m.Expr, values: list[Any]) -> Any:
    op = expr.op
    if op not in ("count", "any", "first", "last", "item"):
        rules.enter(
            expr.pos, sum(len(each) for each in values if isinstance(each, tuple)) // _ITEMS_TO_A_STEP
        )
        rules.leave()
    if op in ("/", "mod") and values[1] == 0:
        raise error(expr.pos, "this divides by zero")
    if op in _PLAIN:
        return _PLAIN[op](*values)
    if op == "text":
        told = [_told(rules, hole.type, value) for hole, value in zip(expr.args, values, strict=True)]
        words = [listing(map(str, each)) if isinstance(each, tuple) else str(each) for each in told]
        text = "".join(piece + word for piece, word in zip(expr.value, [*words, ""], strict=True))
        rules.texts.note_filled(text, expr.value, told)
        return text
    if op == "headline":
        return _headline(rules, expr.args[0].type, values[0])
    if op == "card_is":
        return values[0] in expr.value
    if op in ("has_sort", "among", "named"):
        sort = (
            {card for name in values[0] for card in rules.name(name).cards} if op == "named" else expr.value
        )
        found = tuple(card for card in values[-1] if card in sort)
        return bool(found) if op == "has_sort" else found
    if op in ("first", "last"):
        return values[0][0 if op == "first" else -1] if values[0] else m.blank(expr.type)
    if op == "item":
        if not 1 <= values[1] <= len(values[0]):
            raise error(expr.pos, f"this asks for item {values[1]} of a list of {len(values[0])}")
        return values[0][values[1] - 1]
    if values[0] is None:
        missing = expr.args[0]
        while missing.op == "openly":
            missing = missing.args[0]
        raise ReadsNothing([Diagnostic(missing.pos, "this is nothing, so nothing can be read from it")])
    if op == "trait":
        return rules.trait(values[0], expr.value)
    return values[0] if op == "name_of" else rules.column(expr.value).values[values[0]]


def _told(rules: Declared, type: m.Type, value: Any) -> Any:
    """A number, words, or a tuple of either."""
    if value is None or value == ():
        return "nothing"
    if type.many or type == m.SORT:
        return tuple(_told(rules, m.CARD if type == m.SORT else type.item, item) for item in value)
    if type == m.CARD:
        return str(rules.trait(value, m.TITLE))
    if type == m.NAME:
        return rules.name(value).title
    if type.kind == "row":
        return rules.row_title(type.of, value)
    return ("yes" if value else "no") if type == m.TRUTH else value


def _headline(rules: Declared, type: m.Type, value: Any) -> str:
    """`Brown/Light Blue`. Only first letters change, so that `NASA` stays as it is."""
    rows = value if type.many else () if value is None else (value,)
    titles = [rules.row_title(type.of, row) for row in rows]
    text = "/".join(" ".join(word[:1].upper() + word[1:] for word in title.split(" ")) for title in titles)
    if text not in titles:
        rules.texts.headlines.setdefault(text, titles)
    return text
