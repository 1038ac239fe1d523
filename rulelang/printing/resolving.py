"""Works out for printing what merging leaves open: a card's `usual`, and a changed value's type."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING

from attrs import evolve

from rulelang import limits
from rulelang import syntax as s
from rulelang.checker import declarations, expressions
from rulelang.checker.context import Context, Reported, Scope
from rulelang.checker.conversions import storable
from rulelang.diagnostics import RulesError
from rulelang.ir import model as m
from rulelang.variants import usual

if TYPE_CHECKING:
    from rulelang.loader import Loaded

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def resolved_parts(loaded: Loaded) -> tuple[s.Part, ...]:
    """The merged parts, with what a card's `usual` takes from its kinds written out.

    A removed card or move is among them, with the action "remove" and little but its name.
    """
    return tuple(_resolved(loaded.context, part) for part in loaded.merged.parts)


def _resolved(cx: Context, part: s.Part) -> s.Part:
    if part.action == "remove":
        kinds = tuple(name for name in part.parents or () if name.key in cx.symbols.get("kind", {}))
        return s.Part(part.pos, part.kind, part.name, part.action, parents=kinds or None)
    if part.kind not in ("card", "kind"):
        return evolve(part, value=_worked_out(part.value)) if part.kind == "setting" and part.value else part
    values = usual.aspects(part)
    inherited = declarations.inherited(cx, cx.symbols[part.kind][part.name.key])
    for aspect, value in values.items():
        if aspect in inherited and usual.builds(aspect, value):
            values[aspect] = line = inherited[aspect]
            if isinstance(line, s.Entry) and (default := _default(cx, part, line)):
                values[aspect] = usual.build_on(aspect, evolve(line, value=default), line)
    part = evolve(part, **usual.attributes(values))
    return evolve(part, entries=tuple(evolve(each, value=_worked_out(each.value)) for each in part.entries))


def _worked_out(node: s.Expr) -> s.Expr:
    """`12` for the `6 * 2` that `usual * 2` leaves."""
    if isinstance(node, s.Operation) and node.op in _ARITHMETIC and len(node.args) == 2:
        left, right = map(_worked_out, node.args)
        if isinstance(left, s.Number) and isinstance(right, s.Number):
            result = _ARITHMETIC[node.op](left.value, right.value)
            if 0 <= result <= limits.LARGEST_NUMBER:
                return s.Number(node.pos, result)
    return node


def _default(cx: Context, part: s.Part, entry: s.Entry) -> s.Expr | None:
    """What `usual` is where no kind supplies the line. None where only `usual` can say it, with its type."""
    pos, key, traits = entry.pos, entry.name.key, declarations.traits(cx)
    if key == "title":
        return s.Text(pos, (part.name.text.replace("_", " ").title(),)) if part.kind == "card" else None
    if key not in traits:
        return s.Text(pos, ("",))
    trait = declarations.trait(cx, traits[key])
    declared = cx.symbols.get("trait", {}).get(key)
    if declared and declared.part.value and _own_type(cx, declared.part.value, Scope()) == trait.type:
        return declared.part.value
    blanks: dict[m.Type, s.Expr] = {
        m.NUMBER: s.Number(pos, 1 if key == "copies" else 0),
        m.TRUTH: s.Name(pos, "no", "no"),
        m.TEXT: s.Text(pos, ("",)),
    }
    return blanks.get(trait.type)


def _own_type(cx: Context, node: s.Expr, scope: Scope) -> m.Type | None:
    cx.restart()
    try:
        with cx.only_words():
            checked = expressions.check(cx, node, scope)
            return checked.type if checked.type == m.ZONE else storable(cx, checked).type
    except (RulesError, Reported):
        return None


def first_value(loaded: Loaded, part: s.Part) -> s.Expr | None:
    """The value that a part had before a variant changed it, if only that value gives the part its type.

    `set wilds = nothing` does not say what the setting is a list of.
    """
    cx, original = loaded.context, loaded.merged.originals.get((part.kind, part.name.key))
    if original is None or part.value is None or part.type or part.kind in ("hint", "always"):
        return None
    symbol = cx.symbols[part.kind][part.name.key]
    before, after = (
        _own_type(cx, node, declarations.parameter_scope(cx, symbol)) for node in (original, part.value)
    )
    return original if before is not None and before != after else None
