"""Runs every pass that warns."""

from __future__ import annotations

from rulelang.checker.context import Context
from rulelang.ir import model as m
from rulelang.lint import (
    attacks,
    dropped,
    idle,
    misread,
    pitfalls,
    secrets,
    taking,
    tracing,
    undone,
    unplayable,
    unused,
)


def warn(cx: Context, ruleset: m.Ruleset) -> None:
    """Adds the warnings to `cx.problems`. The ruleset has no error."""
    unused.warn(cx, ruleset)
    silent = unused.silent_events(cx, ruleset)
    for pos, message in (*idle.warnings(cx.merged.layers), *pitfalls.warnings(cx, ruleset, silent)):
        cx.warn(pos, message)
    traces = tracing.traces(ruleset)
    for pos, message in undone.warnings(ruleset, traces):
        cx.warn(pos, message)
    cx.problems += [
        *misread.warnings(cx, ruleset),
        *dropped.warnings(cx.merged.overwrites),
        *unplayable.warnings(cx, ruleset),
        *attacks.warnings(cx, ruleset, traces),
        *taking.warnings(cx, ruleset, traces),
        *secrets.warnings(cx, ruleset, traces),
    ]
