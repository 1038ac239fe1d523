"""Types the operators and the built-in functions, given their checked operands."""

from __future__ import annotations

from rulelang.checker import declarations
from rulelang.checker.context import Context
from rulelang.checker.conversions import alike, as_list, const, fit, mismatch, storable
from rulelang.diagnostics import error, plural
from rulelang.ir import model as m
from rulelang.source import Pos

_FIXED = {
    "sum": ((m.NUMBERS,), m.NUMBER),
    "numbers": ((m.NUMBER, m.NUMBER), m.NUMBERS),
    "sorted": ((m.CARDS,), m.CARDS),
    "attached": ((m.CARD,), m.CARDS),
    "host": ((m.CARD,), m.CARD),
    "left": ((m.PLAYER,), m.PLAYER),
    "right": ((m.PLAYER,), m.PLAYER),
    "opponents": ((m.PLAYER,), m.PLAYERS),
    "partners": ((m.PLAYER,), m.PLAYERS),
    "seats_from": ((m.PLAYER,), m.PLAYERS),
}


def check_count(name: str, pos: Pos, given: int, least: int, most: int, signature: str = "") -> None:
    if not least <= given <= most:
        wanted = plural(most, "value") if least == most else f"{least} to {most} values"
        raise error(pos, f"`{name}` takes {wanted}{signature and f' ({signature})'}, and is given {given}")


def function(cx: Context, name: str, pos: Pos, args: list[m.Expr]) -> m.Expr:
    if name in _FIXED:
        wanted, result = _FIXED[name]
        check_count(name, pos, len(args), len(wanted), len(wanted))
        return m.Expr(name, result, pos, tuple(fit(cx, *pair) for pair in zip(args, wanted, strict=True)))
    if name in ("min", "max"):
        numbers = args[0] if len(args) == 1 else list_of(cx, pos, args) if args else None
        if numbers is None:
            raise error(pos, f"`{name}` takes a list of numbers, or several numbers")
        return m.Expr(name, m.NUMBER, pos, (fit(cx, numbers, m.NUMBERS),))
    check_count(name, pos, len(args), 1, 2 if name in ("first", "top") else 1)
    if name == "openly":
        value = storable(cx, args[0])
        return m.Expr(name, value.type, pos, (value,))
    items = as_list(cx, args[0])
    if len(args) == 2:
        return m.Expr("take", items.type, pos, (items, fit(cx, args[1], m.NUMBER)))
    return m.Expr(
        name.replace("top", "first"), m.NUMBER if name == "count" else items.type.item, pos, (items,)
    )


def list_of(cx: Context, pos: Pos, items: list[m.Expr]) -> m.Expr:
    if all(item.type == m.SORT for item in items):
        names = (
            n
            for item in items
            for n in (item.args[0].value if item.args[0].type.many else (item.args[0].value,))
        )
        cards = tuple(sorted({card for item in items for card in item.value}))
        return m.Expr("const", m.SORT, pos, (m.Expr("const", m.NAMES, pos, value=tuple(names)),), cards)
    if any(item.type == m.NAME for item in items):
        items = [fit(cx, item, m.NAME) for item in items]
    first = items[0].type
    if first.many or first.kind in ("zone", "event", "nothing", "sort"):
        raise mismatch(cx, items[0], "a single value")
    return m.Expr("list", first.listed, pos, tuple(fit(cx, item, first) for item in items))


def negation(expr: m.Expr) -> m.Expr:
    return m.Expr("not", m.TRUTH, expr.pos, (expr,))


def binary(cx: Context, op: str, pos: Pos, left: m.Expr, right: m.Expr) -> m.Expr:
    if op in ("and", "or"):
        return m.Expr(op, m.TRUTH, pos, (fit(cx, left, m.TRUTH), fit(cx, right, m.TRUTH)))
    if op in ("is", "="):
        return _equal(cx, pos, left, right)
    if op in ("is not", "!="):
        return negation(_equal(cx, pos, left, right))
    if op in ("in", "not in"):
        return _contains(cx, pos, left, right) if op == "in" else negation(_contains(cx, pos, left, right))
    if op == "among" and left.type.kind == "name":
        return _named(cx, pos, left, right)
    if op == "among":
        return m.Expr("among", m.CARDS, pos, (fit(cx, right, m.CARDS),), fit(cx, left, m.SORT).value)
    if op in ("+", "-") and (left.type != m.NUMBER or right.type.many):
        return _join(cx, op, pos, left, right)
    result = m.TRUTH if op in ("<", "<=", ">", ">=") else m.NUMBER
    return m.Expr(op, result, pos, (fit(cx, left, m.NUMBER), fit(cx, right, m.NUMBER)))


def _named(cx: Context, pos: Pos, names: m.Expr, cards: m.Expr) -> m.Expr:
    return m.Expr("named", m.CARDS, pos, (fit(cx, names, m.NAMES), fit(cx, cards, m.CARDS)))


def _name_is(cx: Context, pos: Pos, name: m.Expr, sort: m.Expr) -> m.Expr:
    """A name is another if it is that one, or if all its cards are: `street is property`."""
    written, cards = sort.args[0].value if sort.args[0].type.many else (sort.args[0].value,), {*sort.value}
    sorts = (declarations.sort(cx, each) for each in cx.all("card") + cx.all("kind"))
    names = tuple(at for at, own in enumerate(sorts) if at in written or (own and cards.issuperset(own)))
    return m.Expr("contains", m.TRUTH, pos, (const(sort, m.NAMES, names), name))


def _join(cx: Context, op: str, pos: Pos, left: m.Expr, right: m.Expr) -> m.Expr:
    if left.type == m.SORT and (left.args[0].type.many or right.type.kind == "name"):
        left = left.args[0]
    if left.type.kind in ("truth", "text", "event", "sort", "nothing") and not left.type.many:
        raise mismatch(cx, left, "a number or a list", m.CARDS)
    type = m.CARDS if left.type == m.ZONE else left.type.listed
    return m.Expr("join" if op == "+" else "without", type, pos, (fit(cx, left, type), fit(cx, right, type)))


def _equal(cx: Context, pos: Pos, left: m.Expr, right: m.Expr) -> m.Expr:
    if left.type in (m.SORT, m.NOTHING):
        left, right = right, left
    if {left.type, right.type} == {m.CARD, m.NAME}:
        card, name = (left, right) if left.type == m.CARD else (right, left)
        return m.Expr("any", m.TRUTH, pos, (_named(cx, pos, name, card),))
    if right.type == m.SORT and left.type == m.NAME:
        return _name_is(cx, pos, left, right)
    if right.type == m.SORT and left.type != m.NAMES:
        if left.type in (m.CARDS, m.ZONE):
            raise error(
                pos, "several cards cannot be one card: to look for one among them, write `NAME in ZONE`"
            )
        return m.Expr("card_is", m.TRUTH, pos, (fit(cx, left, m.CARD),), right.value)
    if left.type.kind == "event" and right.op == "nearest":
        return m.Expr("event_is", m.TRUTH, pos, (left,), right.value)
    if right.type == m.NOTHING and (left.type.many or left.type == m.ZONE):
        return negation(m.Expr("any", m.TRUTH, pos, (as_list(cx, left),)))
    if left.type == right.type == m.NOTHING:
        return const(left, m.TRUTH, True)
    if left.op == right.op == "zone":  # Both are named, so the question is about their cards.
        left, right = as_list(cx, left), as_list(cx, right)
    left, right = alike(cx, left, right)
    return m.Expr("same" if left.type.many else "=", m.TRUTH, pos, (left, right))


def _contains(cx: Context, pos: Pos, item: m.Expr, items: m.Expr) -> m.Expr:
    if item.type == m.NAME and items.type in (m.ZONE, m.CARDS):
        return m.Expr("any", m.TRUTH, pos, (_named(cx, pos, item, items),))
    if item.type == m.CARD and items.type.kind == "name":
        return m.Expr("any", m.TRUTH, pos, (_named(cx, pos, items, item),))
    if items.type == m.SORT and item.type == m.NAME:
        return _name_is(cx, pos, item, items)
    if items.type == m.SORT:
        return m.Expr("card_is", m.TRUTH, pos, (fit(cx, item, m.CARD),), items.value)
    if item.type == m.SORT and items.type != m.NAMES:
        return m.Expr("has_sort", m.TRUTH, pos, (fit(cx, items, m.CARDS),), item.value)
    items = as_list(cx, items)
    return m.Expr("contains", m.TRUTH, pos, (items, fit(cx, item, items.type.item)))
