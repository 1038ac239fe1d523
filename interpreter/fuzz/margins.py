"""How near a position is to breaking an `always` that compares numbers, so that play can press on that."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.errors import RuleFailure
from interpreter.fuzz.variations import own_sources
from interpreter.game import Game, Rules
from rulelang.ir import model as m

_FAR = -(10**9)


def margins(rules: Rules) -> list[m.Expr]:
    """For each comparison in the user's own `always` lines, a number that rises to 0 as its sides meet."""
    own = own_sources(rules)
    return [
        margin for each in rules.ruleset.invariants if each.pos.source in own for margin in _of(each.value)
    ]


def _of(test: m.Expr) -> Iterator[m.Expr]:
    def number(op: str, *args: m.Expr, value: object = None, type: m.Type = m.NUMBER) -> m.Expr:
        return m.Expr(op, type, test.pos, args, value)

    if test.op in ("<", "<=", ">", ">="):
        left, right = test.args
        yield number(
            "min", number("list", number("-", left, right), number("-", right, left), type=m.NUMBERS)
        )
    elif test.op in ("and", "or", "not"):
        for side in test.args:
            yield from _of(side)
    elif test.op in ("some", "every"):
        items, body = test.args
        for margin in _of(body):
            each = number(
                "for",
                items,
                number("const", value=True, type=m.TRUTH),
                margin,
                value=test.value,
                type=m.NUMBERS,
            )
            yield number(
                "if", number("any", items, type=m.TRUTH), number("max", each), number("const", value=_FAR)
            )


def nearness(game: Game, margin: m.Expr) -> int:
    try:
        return int(game.evaluate(margin))
    except RuleFailure:  # The comparison means nothing here, as when its event is not going on.
        return _FAR
