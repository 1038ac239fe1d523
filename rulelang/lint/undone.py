"""Warnings about a rule that the rest of the game undoes, or that undoes more than it means to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulelang.ir import model as m
from rulelang.lint.tracing import Trace
from rulelang.source import Pos

Warnings = Iterator[tuple[Pos, str]]


def warnings(ruleset: m.Ruleset, traces: Sequence[Trace]) -> Warnings:
    yield from _dead_stores(ruleset, traces)
    yield from _guards_that_cancel_answers(ruleset)


def _before(ruleset: m.Ruleset) -> Iterator[tuple[int, list[m.Stmt]]]:
    for hook in ruleset.hooks:
        if hook.stage == "before" and hook.event is not None:
            yield hook.event, list(m.statements(ruleset.procedures[hook.procedure].body))


def _shared_counter_set_by(line: m.Stmt) -> int | None:
    is_one = line.op == "assign" and line.args[0].op == "counter" and not line.args[0].args
    return line.args[0].value if is_one else None


def _counters_read(ruleset: m.Ruleset, *roots: m.Expr) -> set[int]:
    return {each.value for each in m.reads(ruleset, roots) if each.op == "counter"}


def _resets(ruleset: m.Ruleset, traces: Sequence[Trace]) -> dict[int, str]:
    """The counters that a step sets afresh before anything in the turn has read them, with that step."""
    resets, read = dict[int, str](), set[int]()
    first = len(ruleset.ways) + len(ruleset.setup)
    for step, trace in zip(ruleset.turn, traces[first:], strict=False):
        procedure = ruleset.procedures[step]
        for line in procedure.body:
            if (counter := _shared_counter_set_by(line)) is None:
                break
            read |= _counters_read(ruleset, line.args[1])
            if counter not in read:
                resets.setdefault(counter, procedure.label.name)
        read |= _counters_read(ruleset, *(expr for expr, _ in trace.expressions))
    return resets


def _dead_stores(ruleset: m.Ruleset, traces: Sequence[Trace]) -> Warnings:
    lines = [line for event, block in _before(ruleset) if event == m.TURN for line in block]
    stores = [(line, counter) for line in lines if (counter := _shared_counter_set_by(line)) is not None]
    if not stores:
        return
    resets = _resets(ruleset, traces)
    others = (arg for line in lines if _shared_counter_set_by(line) is None for arg in line.args)
    read = _counters_read(ruleset, *others)
    for line, counter in stores:
        if counter in resets and counter not in read:
            step, name = resets[counter], ruleset.counters[counter].name
            cause = f"step {step} then sets `{name}` afresh"
            yield line.pos, f"this changes nothing, as {cause}: put it under `step NAME after {step}:`"


def _guards_that_cancel_answers(ruleset: m.Ruleset) -> Warnings:
    """An answer such as a No can be an event of the same kind as the attack, aimed back at the attacker."""
    answers = {
        line.value
        for way in ruleset.ways
        if way.answers is not None
        for line in m.statements(ruleset.procedures[way.procedure].body)
        if line.op == "announce"
    }
    for event, block in _before(ruleset):
        caught = sorted(answers.intersection(ruleset.events[event].family) - {event})
        tests = list(m.subexpressions(*(line.args[0] for line in block if line.op == "if")))
        fields = {test.value for test in tests if test.op == "field"}
        if not caught or fields != {"target"} or any(test.op == "event_is" for test in tests):
            continue
        kind, answer = ruleset.events[event].name, ruleset.events[caught[0]].name
        for line in block:
            if line.op == "cancel":
                cause = f"this also cancels a {answer}, so the target's own attacks cannot be answered"
                yield line.pos, f"{cause}: add `and {kind} is not {answer}` to the condition"
