"""Which values fit where. Each conversion becomes an explicit operation of the checked ruleset."""

from __future__ import annotations

import re

from rulelang.checker.context import Context
from rulelang.diagnostics import Diagnostic, RulesError, error, listing
from rulelang.ir import model as m
from rulelang.source import fold

WHICH_ZONE = "there are several of this zone, so say which, in square brackets after its name"
_DIGITS = re.compile(r"^\d+(?:,\d+)+$")
_OPTIONAL = ("player", "card", "row", "name")


def const(like: m.Expr, type: m.Type, value: object) -> m.Expr:
    return m.Expr("const", type, like.pos, value=value)


def lineage(cx: Context, kind: str, index: int) -> list[int]:
    """An event, or a kind of card, and all that it `is`, nearest first."""

    def work() -> list[int]:
        parents = [cx.find(name, kind) for name in part.parents or ()]
        return list(dict.fromkeys([index, *(up for each in parents for up in lineage(cx, kind, each.index))]))

    part = cx.all(kind)[index].part
    return cx.once(("lineage", kind, index), part.name, work)


def converted(cx: Context, expr: m.Expr, want: m.Type) -> m.Expr | None:
    have = expr.type
    if have == want:
        return expr
    if have == m.NOTHING:
        return const(expr, want, m.blank(want)) if want.many or want.kind in _OPTIONAL else None
    if have == m.SORT and want.kind == "name":  # A sort's argument is the same value as names.
        return converted(cx, expr.args[0], want)
    if have == m.ZONE and want == m.CARDS:
        return m.Expr("cards", want, expr.pos, (expr,))
    if want.many and have == want.item:
        return m.Expr("one", want, expr.pos, (expr,))
    if have.kind == want.kind == "event" and want.of in lineage(cx, "event", have.of):
        return expr
    return None


def fit(cx: Context, expr: m.Expr, want: m.Type) -> m.Expr:
    if fitted := converted(cx, expr, want):
        return fitted
    raise mismatch(cx, expr, cx.describe(want), want)


def mismatch(cx: Context, expr: m.Expr, needed: str, want: m.Type | None = None) -> RulesError:
    advice = ""
    if expr.type.kind in ("sort", "name") and want and want.kind == "card":
        advice = "A name stands for every copy. To get those in a zone, write `NAME among ZONE`."
    elif expr.type == m.SORT and want == m.TEXT:
        advice = "A text goes in double quotes."
    elif expr.type == m.Type("event", m.TURN) and want == m.NUMBER:
        advice = "Perhaps you meant `turn_number`."
    elif expr.type in (m.ZONE, m.CARDS) and want == m.NUMBERS:
        advice = "Say which number of each card, as in `(card.TRAIT for card in …)`."
    elif expr.type == m.PLAYERS and want == m.PLAYER:
        advice = "To do it for each of them, write `for p in …:` above it. `first(…)` gives just one."
    elif expr.type == m.PLAYER and want == m.ZONE and (own := _own_zones(cx)):
        advice = f"Say which zone of theirs: {listing((f'`{expr.pos.text}.{name}`' for name in own), 'or')}."
    elif expr.type == m.NUMBER and want == m.TRUTH:
        advice = "Compare it with something, as in `… > 0`."
    elif expr.op == "const" and expr.type.kind in ("sort", "row") and not expr.type.many and want == m.TRUTH:
        advice = f"Each side of `and` and `or` is a whole test, as in `… is {expr.pos.text}`."
    elif expr.type == m.NUMBERS and want == m.NUMBER and (digits := _DIGITS.search(expr.pos.text)):
        whole = len(digits[0].rpartition(",")[2]) == 3
        how = f"write `{digits[0].replace(',', '')}`" if whole else "numbers are whole, with no decimals"
        advice = f"A comma makes a list: {how}."
    elif expr.type.many or expr.type == m.ZONE:
        hints = {m.TRUTH: "any …", m.NUMBER: "count(…)", expr.type.item: "first(…)", m.CARD: "top(…)"}
        advice = f"Perhaps you meant `{hints[want]}`." if want in hints else ""
    message = f"{needed} is needed here, but this is {cx.describe(expr.type)}"
    return RulesError([Diagnostic(expr.pos, message, advice=advice)])


def _own_zones(cx: Context) -> list[str]:
    return [each.part.name.text for each in cx.all("zone") if each.part.owned and not each.part.index]


def as_list(cx: Context, expr: m.Expr) -> m.Expr:
    if expr.type.many:
        return expr
    if expr.type == m.SORT and expr.args[0].type.many:
        return expr.args[0]
    if expr.type == m.ZONE:
        return fit(cx, expr, m.CARDS)
    raise mismatch(cx, expr, "a list or a zone", m.CARDS if expr.type == m.SORT else None)


def alike(cx: Context, left: m.Expr, right: m.Expr) -> tuple[m.Expr, m.Expr]:
    """Two values brought to one type."""
    left, right = (each.args[0] if each.type == m.SORT else each for each in (left, right))
    for want in (left.type, right.type, m.CARDS):
        one, other = converted(cx, left, want), converted(cx, right, want)
        if one and other:
            return one, other
    both = f"{cx.describe(left.type)} and {cx.describe(right.type)}"
    advice = "A name is written without quotes." if right.type == m.TEXT and right.op == "const" else ""
    if right.type == m.NUMBER and (left.type.many or left.type == m.ZONE):
        advice = "Perhaps you meant `count(…)`."
    elif left.type == m.CARD and right.type.kind == "row":
        advice = "Compare one of the card's traits with it, as in `card.TRAIT is …`."
    message = f"these are {both}, and they must be of one type here"
    raise RulesError([Diagnostic(left.pos.through(right.pos), message, advice=advice)])


def storable(cx: Context, expr: m.Expr) -> m.Expr:
    """A value that is given a name. A zone's cards are taken as they are now."""
    if expr.type == m.NOTHING:
        if fold(expr.pos.text) == "nobody":
            return fit(cx, expr, m.PLAYER)
        raise error(
            expr.pos, "this does not say what it will hold: use a counter, as in `counter NAME: card`"
        )
    if expr.type == m.SORT:
        return expr.args[0]
    return fit(cx, expr, m.CARDS) if expr.type == m.ZONE else expr
