"""Puts each step and rule that says `before X` or `after X` in its place."""

from __future__ import annotations

from collections import defaultdict

from attrs import evolve

from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, nearest


def place_by_anchors(parts: list[s.Part], problems: list[Diagnostic]) -> list[s.Part]:
    """The parts in their final order, with no anchors left. Several at one anchor keep their order."""
    known = {(part.kind, part.name.key): part for part in parts}
    beside: dict[tuple[str, str, str], list[s.Part]] = defaultdict(list)
    waiting: dict[tuple[str, str], s.Relation] = {}
    roots = []
    for part in parts:
        other = part.anchor and part.anchor.other
        if part.anchor and other and (part.kind, other.key) in known:
            beside[part.kind, other.key, part.anchor.op].append(part)
            waiting[part.kind, part.name.key] = part.anchor
            continue
        roots.append(part)
        if other:
            meant = nearest(other.text, [each.name.text for each in parts if each.kind == part.kind])
            problems.append(
                Diagnostic(other.pos, f"there is no {part.kind} called `{other}`", "error", meant)
            )
        elif part.kind == "step" and part.home is None:
            message = f"say where {part.label} goes: `{part.label} before STEP` or `{part.label} after STEP`"
            problems.append(Diagnostic(part.pos, message))

    placed: list[s.Part] = []
    pending = [(part, False) for part in reversed(roots)]
    while pending:
        part, ready = pending.pop()
        if ready:
            placed.append(evolve(part, anchor=None) if part.anchor else part)
            waiting.pop((part.kind, part.name.key), None)
            continue
        before, after = (
            [
                (evolve(each, home=part.home), False)
                for each in beside.get((part.kind, part.name.key, side), ())
            ]
            for side in ("before", "after")
        )
        pending += reversed([*before, (part, True), *after])
    for (kind, _), anchor in waiting.items():
        problems.append(Diagnostic(anchor.pos, f"these {kind}s are placed by each other, in a circle"))
    return placed
