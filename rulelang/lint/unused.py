"""Warnings about parts that nothing uses."""

from __future__ import annotations

from rulelang import syntax as s
from rulelang.checker.context import BUILT_IN_EVENTS, Context
from rulelang.ir import model as m


def silent_events(cx: Context, ruleset: m.Ruleset) -> set[int]:
    """Those that nothing announces."""
    return {number for number, event in enumerate(ruleset.events) if cx.announced.isdisjoint(event.family)}


def warn(cx: Context, ruleset: m.Ruleset) -> None:
    for kind in ("setting", "define", "counter"):
        for symbol in cx.all(kind):
            offered = symbol.part.body and symbol.part.text  # A described action is meant for variants.
            if not symbol.used and not offered:
                cx.warn(symbol.part.name.pos, f"nothing uses {symbol.part.label}")
                _idle_value(cx, symbol.part)
    silent = silent_events(cx, ruleset)
    for symbol in cx.all("event")[len(BUILT_IN_EVENTS) :]:
        if symbol.index in silent:
            cx.warn(symbol.part.name.pos, f"nothing announces {symbol.part.label}")
    waiting = [("answers", way.answers, way.procedure) for way in ruleset.ways]
    waiting += [("waits for", hook.event, hook.procedure) for hook in ruleset.hooks]
    waiting += [("answers", move.answered, move.procedure) for move in ruleset.moves]
    for verb, event, procedure in waiting:
        if event is not None and event in silent:
            name = ruleset.events[event].name
            cx.warn(ruleset.procedures[procedure].pos, f"this {verb} event {name}, which nothing announces")
    asked = {move for question in ruleset.questions for move in question.moves}
    for symbol, move in zip(cx.all("move"), ruleset.moves, strict=False):
        if symbol.index not in asked and not (move.anytime or move.answers or symbol.part.action == "remove"):
            cx.warn(
                symbol.part.name.pos,
                f"no question offers {symbol.part.label}: name it in an `ask`, or write `along with MOVE`",
            )
    for card in ruleset.cards:
        if not card.text and not card.removed:
            cx.warn(card.pos, f"card {card.name} has no `text`")


def _idle_value(cx: Context, part: s.Part) -> None:
    """A variant that changes an unused part is told so, as warnings about shipped files are not shown."""
    if part.value and part.value.pos.source is not part.pos.source:
        cx.warn(part.value.pos, f"this changes nothing in play: nothing uses {part.label}")
