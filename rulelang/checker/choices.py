"""Checks what is chosen from a list: the arguments of a move or card, and the `from` fields of an event."""

from __future__ import annotations

from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.checker.context import Context, Scope
from rulelang.ir import model as m
from rulelang.source import Label, Pos


def arguments(cx: Context, parameters: tuple[s.Parameter, ...], scope: Scope) -> tuple[m.Choice, ...]:
    # The arguments take the first slots, ahead of the variables of any loop in their sources.
    first = len(scope.slots)
    scope.slots += [m.NUMBER] * (len(parameters) + 1)
    choices = []
    for slot, parameter in enumerate(declarations.distinct(parameters), first):
        source = declarations.choice_source(cx, parameter, scope)
        scope.slots[slot], scope.arguments[slot] = source.type.item, parameter
        scope.names[parameter.name.key] = m.Expr("local", source.type.item, parameter.pos, value=slot)
        choices.append(m.Choice(parameter.name.text, slot, source))
    return tuple(choices)


def from_fields(
    cx: Context, label: Label, pos: Pos, chosen: tuple[s.Parameter, ...], fields: dict[str, m.Expr | None]
) -> tuple[int | None, tuple[m.Expr, ...]]:
    """`Event.afresh` and `Event.aims`, for an event with these `from` fields among its `fields`."""
    if not chosen:
        return None, ()
    scope = Scope(dict(fields))
    scope.bind("me", m.PLAYER, pos)
    choices = arguments(cx, chosen, scope)
    body, aims = [], []
    for parameter in chosen:
        field, local = fields[parameter.name.key], scope.names[parameter.name.key]
        assert field and local
        body.append(m.Stmt("assign", pos, (field, local)))
        source = declarations.choice_source(cx, parameter, Scope(dict(fields)))
        aims.append(m.Expr("contains", m.TRUTH, parameter.pos, (source, field)))
    procedure = cx.add_procedure(label, pos, len(chosen) + 1, scope, tuple(body))
    move = cx.add_move(m.Move("choose", pos, choices, (), procedure))
    return cx.add_question(m.Question(pos, (move,), (move,), optional=True)), tuple(aims)
