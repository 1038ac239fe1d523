"""Builds the expressions that both engines compile for features. Each is of the player in slot 0."""

from __future__ import annotations

from typing import Any

from rulelang.ir import model as m
from rulelang.source import Pos, Source

_NOWHERE = Pos(Source("features", ""))  # A feature that fails counts as 0, so no place is ever shown.


def _expr(op: str, type: m.Type, *args: m.Expr, value: Any = None) -> m.Expr:
    return m.Expr(op, type, _NOWHERE, args, value)


def held_early(card: int, zone: int, rounds: int) -> m.Expr:
    """How many of a declared card the player has in a zone; 0 once so many rounds are over."""
    cards = _expr("all_cards", m.CARDS, _expr("local", m.PLAYER, value=0), value=zone)
    held = _expr("count", m.NUMBER, _expr("among", m.CARDS, cards, value=(card,)))
    turns = _expr("*", m.NUMBER, _number(rounds), _expr("count", m.NUMBER, _expr("players", m.PLAYERS)))
    return _expr(
        "if", m.NUMBER, _expr("<=", m.TRUTH, _expr("turn_number", m.NUMBER), turns), held, _number(0)
    )


def _number(value: int) -> m.Expr:
    return _expr("const", m.NUMBER, value=value)


def definition(rules: m.Ruleset, number: int) -> m.Expr:
    """The magnitude of a definition of a player, summed over the rows if it also takes a row."""
    found = rules.definitions[number]
    type, slots = (
        found.value.type,
        (_expr("local", each, value=at) for at, each in enumerate(found.parameters)),
    )
    call = _expr("call", type, *slots, value=number)
    if len(found.parameters) == 1:
        return _expr("count", m.NUMBER, call) if type.many else call
    row = found.parameters[1]
    rows = _expr("const", row.listed, value=tuple(range(len(rules.tables[row.of].rows))))
    if type == m.TRUTH:
        return _expr("count", m.NUMBER, _expr("each", row.listed, rows, call, value=1))
    always = _expr("const", m.TRUTH, value=True)
    return _expr("sum", m.NUMBER, _expr("for", m.NUMBERS, rows, always, call, value=1))
