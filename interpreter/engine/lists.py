"""The operations on lists that are too long to write inline."""

from __future__ import annotations

from itertools import filterfalse
from typing import Any

from interpreter import chance
from interpreter.engine.faults import fail
from interpreter.engine.state import State
from rulelang import limits
from rulelang.ir.lowered import Check


def pick(g: State, items: tuple[Any, ...], blank: Any) -> Any:
    if not items:
        return blank
    g.rng, index = chance.below(g.rng, len(items))
    return items[index]


def item(items: tuple[Any, ...], number: int, check: Check) -> Any:
    if not 1 <= number <= len(items):
        fail(check, f"this asks for item {number} of a list of {len(items)}")
    return items[number - 1]


def without(items: tuple[Any, ...], others: tuple[Any, ...]) -> tuple[Any, ...]:
    if not others:
        return items
    return (*filterfalse((others if len(others) < 8 else set(others)).__contains__, items),)


def numbers(first: int, last: int, check: Check) -> tuple[int, ...]:
    return tuple(range(first, last + 1)) if last - first < limits.LIST_LENGTH else fail(check)
