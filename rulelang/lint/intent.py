"""Suppresses warnings about lines that are intended: each such warning quotes a ruling that silences it.

A ruling is a part of the rules, so it survives `show` and saves, and players read it in the rulebook.
"""

from __future__ import annotations

from collections.abc import Iterable

from rulelang import syntax as s
from rulelang.checker.context import Context
from rulelang.diagnostics import Diagnostic
from rulelang.lint.tracing import Route
from rulelang.source import Pos, fold

UNREFUSABLE = "This cannot be refused."
OWN_TAKING = "This takes cards in its own way."
SETTLED_EARLY = "This is settled before anyone answers."
SEEN = "This lets a player see hidden cards."
NO_EFFECT = "This is never played."
REPLACES = "This replaces the earlier rule."


def says(parts: Iterable[s.Part], ruling: str) -> bool:
    """Whether one of the parts has a ruling that starts with these words."""
    for part in parts:
        inner = (n.args[0] for n in s.walk(part) if isinstance(n, s.Statement) and n.op == "ruling")
        if any(fold(str(text)).startswith(fold(ruling[:-1])) for text in (*(part.rulings or ()), *inner)):
            return True
    return False


def warning(pos: Pos, message: str, advice: str, ruling: str) -> Diagnostic:
    return Diagnostic(pos, message, "warning", advice=f'{advice}\nIf it is meant, add `ruling "{ruling}"`')


def is_shipped(cx: Context, pos: Pos) -> bool:
    return any(layer.shipped and layer.file.source is pos.source for layer in cx.merged.layers)


def own_lines(cx: Context, route: Route) -> list[Pos]:
    """The lines of a route that the user wrote, or all of them if there are none."""
    lines = [pos for _, pos in route.lines]
    return [pos for pos in lines if not is_shipped(cx, pos)] or lines


def is_meant(cx: Context, route: Route, ruling: str) -> bool:
    """Whether any part on the route has the ruling. For a kind's block, all its cards may have it instead."""
    labels = {label for label, _ in route.lines}
    kinds = {label.name for label in labels if label.kind == "kind"}
    cards = [p for p in cx.merged.parts if p.kind == "card" and kinds & {k.text for k in p.parents or ()}]
    every = bool(cards) and all(says([card], ruling) for card in cards)
    return every or says((part for part in cx.merged.parts if part.label in labels), ruling)
