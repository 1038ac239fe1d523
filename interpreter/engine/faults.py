"""Turns a check that has failed into a fault, and keeps the budgets of steps and of work."""

from __future__ import annotations

from typing import Any, NoReturn

from interpreter.engine.state import State
from interpreter.errors import Fault
from rulelang import limits
from rulelang.ir.lowered import SUSPECT_ROUNDS, Check, Failure, unhandled

STEPS = f"{limits.STEPS:,} steps between two questions"
_PAST = f"has gone past the limit of {STEPS}"


def fail(check: Check, detail: str = "") -> NoReturn:
    pos, subject = check.pos, check.subject
    match check.failure:
        case Failure.NOTHING:
            missing = "nobody" if subject == "player" else "nothing"
            raise Fault("value", f"this line needs a {subject}, but `{pos.text}` is {missing}", pos)
        case Failure.NO_EVENT:
            message = f"this needs an event `{subject}`, and none is going on: test `during {subject}` first"
            raise Fault("value", message, pos)
        case Failure.ZERO:
            raise Fault("value", "this divides by zero", pos)
        case Failure.OVERFLOW:
            raise Fault("limit", limits.TOO_LARGE, pos)
        case Failure.NO_ITEM | Failure.ATTACHMENT:
            raise Fault("value", detail, pos)
        case Failure.LONG_LIST:
            raise Fault(
                "limit", "this list is too long", pos, limit=f"the limit is {limits.LIST_LENGTH:,} items"
            )
        case Failure.ROUNDS:
            raise Fault(
                "limit", "this repeats too many times", pos, limit=f"the limit is {limits.LIST_LENGTH:,}"
            )
        case Failure.WORK:
            limit = f"the limit is {limits.WORK:,} operations between two questions"
            raise Fault("limit", "this takes too long", pos, limit=limit, cause="work")
        case Failure.LOOP:
            raise Fault("endless", "this loop does not end", pos, limit=f"it {_PAST}", cause="loop")
        case Failure.TURNS:
            message = "turns keep passing and nobody is asked anything"
            raise Fault("endless", message, pos, limit=f"the limit is {STEPS}", cause="turns")
        case Failure.EVENTS:
            raise Fault("endless", "events keep being announced", pos, limit=f"this {_PAST}", cause="events")
        case Failure.RESTARTS:
            raise Fault("endless", "the game keeps starting again", pos, limit=f"this {_PAST}", cause="loop")
        case _:
            unhandled(check.failure)


def charge(g: State, work: int, check: Check) -> None:
    g.work -= work
    if g.work < 0:
        fail(check)


def metered(g: State, items: tuple[Any, ...], each: int, check: Check) -> tuple[Any, ...]:
    g.work -= each * len(items)
    return items if g.work >= 0 else fail(check)


def overrun(g: State, rounds: int, check: Check) -> None:
    """The steps are spent. A loop that has barely started is probably not the one to blame."""
    if rounds > SUSPECT_ROUNDS or (check.failure is Failure.LOOP and g.steps < -limits.STEPS // 2):
        fail(check)


def too_many_events(g: State, check: Check) -> NoReturn:
    if len(g.events) < limits.STACK_DEPTH:
        fail(check)
    limit = f"the limit is {limits.STACK_DEPTH} on the stack"
    raise Fault("endless", "events announce each other without end", check.pos, limit=limit, cause="events")
