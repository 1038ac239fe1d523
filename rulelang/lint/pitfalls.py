"""Warnings about rules that load, and will not play as their writer probably thinks."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import pairwise

from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.checker.context import Context
from rulelang.ir import model as m
from rulelang.source import Pos

Warnings = Iterator[tuple[Pos, str]]
_FINAL = {
    "end_turn": "end the turn",
    "restart": "start again",
    "drawn": "the game is drawn",
    "lost": "the game is lost",
}


def warnings(cx: Context, ruleset: m.Ruleset, silent: Collection[int]) -> Warnings:
    """`silent` are the events that nothing announces."""
    yield from _questions_left_open(cx, ruleset, silent)
    yield from _lines_that_reach_no_card(cx)
    yield from _lines_never_reached(ruleset)


def _questions_left_open(cx: Context, ruleset: m.Ruleset, silent: Collection[int]) -> Warnings:
    if not any(symbol.part.action == "remove" for symbol in cx.all("move")):
        return
    questions = {question.pos: question for question in ruleset.questions}
    unreached = {id(cx.all("event")[event].part) for event in silent}
    for node in s.walk(*(part for part in cx.merged.parts if id(part) not in unreached)):
        if isinstance(node, s.Ask) and not node.optional and (question := questions.get(node.pos)):
            needed, left = (node.until, question.finals) if node.until else (node.verbs, question.moves)
            if not left and (removal := cx.merged.removed.get(needed[0].key)):
                yield (
                    removal,
                    f"without move {needed[0]}, the game gets stuck at the `ask` of {node.pos.brief}",
                )


def _lines_that_reach_no_card(cx: Context) -> Warnings:
    changes = [
        part
        for layer in cx.merged.layers
        for part in layer.file.parts
        if not layer.shipped and (part.action, part.kind) == ("change", "kind")
    ]
    for part in changes:
        kind = cx.symbols.get("kind", {}).get(part.name.key)
        cards = [cx.all("card")[card] for card in declarations.sort(cx, kind)] if kind else []
        for entry in part.entries if cards else ():
            lines = (declarations.inherited(cx, card).get(("entries", entry.name.key)) for card in cards)
            if not any(node.pos == entry.value.pos for node in s.walk(*filter(None, lines))):
                cause = f"every {part.name} has its own `{entry.name}`"
                yield entry.pos, f"this changes nothing, as {cause}: write `change every {part.name}:`"


def _lines_never_reached(ruleset: m.Ruleset) -> Warnings:
    for procedure in ruleset.procedures:
        inner = (block for line in m.statements(procedure.body) for block in (line.body, line.otherwise))
        for block in (procedure.body, *inner):
            for line, following in pairwise(block):
                # A line that `as usual` brings from another file may be left behind on purpose.
                if line.op in _FINAL and following.pos.source is line.pos.source:
                    yield following.pos, f"this line is never reached: put it above `{_FINAL[line.op]}`"
