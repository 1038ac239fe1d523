"""Checks `{unit}` and `headline(…)`, which let a variant rename things in the texts that it inherits."""

from __future__ import annotations

from contextlib import suppress

from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.checker.context import Context, Reported, Scope
from rulelang.checker.conversions import mismatch
from rulelang.checker.operators import check_count
from rulelang.diagnostics import RulesError
from rulelang.ir import model as m
from rulelang.source import Pos
from rulelang.variants.later import original_name


def unit(cx: Context, hole: s.Expr, scope: Scope) -> m.Expr | None:
    """The `unit` hint, if this hole of a text names it and nothing else has the name.

    A hint is optional, so one that is missing or not known before the game gives an empty text.
    """
    if not isinstance(hole, s.Name) or original_name(hole.key) != "unit":
        return None
    if hole.key in scope.names or hole.key in cx.values:
        return None
    hint = cx.symbols.get("hint", {}).get("unit")

    def work() -> str:
        with suppress(RulesError, Reported):
            if hint and hint.part.value:
                return str(declarations.constant(cx, hint.part.value, m.TEXT)[1])
        return ""

    return m.Expr("const", m.TEXT, hole.pos, value=cx.once(("hint", "unit"), hole, work))


def headline(cx: Context, pos: Pos, args: list[m.Expr], scope: Scope) -> m.Expr:
    check_count("headline", pos, len(args), 1, 1)
    if args[0].type.kind != "row":
        raise mismatch(cx, args[0], "a row of a table, or a list of rows")
    made = m.Expr("headline", m.TEXT, pos, (args[0],))
    return made if scope.fixed else m.Expr("const", m.TEXT, pos, value=declarations.evaluate(cx, made, {}))
