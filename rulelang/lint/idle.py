"""Warnings that come from comparing the rules with and without a variant's file.

Merging warns of a single line that repeats what was there. These are about whole blocks.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError
from rulelang.files.lookup import Layer
from rulelang.source import Pos
from rulelang.variants import usual
from rulelang.variants.merge import Key, merge

Parts = Mapping[Key, s.Part]


def warnings(layers: Sequence[Layer]) -> Iterator[tuple[Pos, str]]:
    for layer in layers:
        if layer.shipped and not (layer.named and layer is layers[-1]):
            continue
        for part in layer.file.parts:
            if part.action in ("change", "every") and _only_says_usual(part):
                yield part.pos, "this changes nothing: it only says that things stay as they are"
        if layer.named and layer.ancestors:
            yield from _compared(layers, layer)


def _only_says_usual(part: s.Part) -> bool:
    # The rows of a table and the steps of a phase are parts of their own.
    if part.kind in ("table", "setup", "turn") or part.rulings:
        return False
    return all(map(_is_usual, usual.aspects(part).values()))


def _is_usual(node: object) -> bool:
    match node:
        case s.Name(key="usual") | s.Statement(op="usual"):
            return True
        case (inner,) | s.Entry(value=inner) | s.Text(pieces=("", ""), holes=inner):
            return _is_usual(inner)
        case s.Way(parameters=(), needs=(), when=None):
            return _is_usual(node.body)
    return False


def _compared(layers: Sequence[Layer], layer: Layer) -> Iterator[tuple[Pos, str]]:
    blocks = [part for part in layer.file.parts if part.action in ("put", "replace", "every")]
    blocks = [part for part in blocks if part.pos.source is layer.file.source]  # Not spreadsheet rows.
    below = [each for each in layers if each.number in layer.ancestors]
    if not blocks or not (before := _merged(below)) or not (after := _merged([*below, layer])):
        return
    for part in blocks:
        key = (part.kind, part.name.key)
        if part.action == "every":
            cards = [(before.get(key), card) for key, card in after.items() if card.kind == "card"]
            if part.ways and not any(entry.name.key == "text" for entry in part.entries):
                yield part.pos, f"this changes what every {part.name} does, but not its `text`"
            elif not _only_says_usual(part) and all(_same(*pair, before, after) for pair in cards):
                yield part.pos, f"this changes nothing: every {part.name} already says the same"
        elif key in before and key in after and part.kind not in ("table", "setup", "turn"):
            old, new = before[key], after[key]
            if old == new:
                yield part.pos, f"this changes nothing: {part.label} already says the same"
            elif (
                part.action == "replace" and old.ways != new.ways and _text(old) and _text(old) == _text(new)
            ):
                yield part.pos, f"this changes what {part.label} does, but not its `text`"


def _merged(layers: Sequence[Layer]) -> Parts:
    """The merged parts. Empty if these layers are no whole game, or clash until a later one settles it."""
    problems: list[Diagnostic] = []
    try:
        parts = merge(layers, {}, problems).parts
    except RulesError:
        return {}
    if any(problem.severity == "error" for problem in problems):
        return {}
    return {(part.kind, part.name.key): part for part in parts if part.action != "remove"}


def _text(part: s.Part) -> s.Entry | None:
    return next((entry for entry in part.entries if entry.name.key == "text"), None)


def _same(old: s.Part | None, new: s.Part, before: Parts, after: Parts) -> bool:
    """Whether a card has the lines that it had, be they its own or those of its kinds."""
    return old is not None and _lines(old, before) == _lines(new, after)


def _lines(card: s.Part, parts: Parts) -> dict[usual.Aspect, object]:
    found: dict[usual.Aspect, object] = {}
    pending, seen = [card], set[s.Name]()
    while pending:
        part = pending.pop()
        found = usual.aspects(part) | found
        kinds = [name for name in reversed(part.parents or ()) if name not in seen]
        seen.update(kinds)
        pending += [parts[key] for name in kinds if (key := ("kind", name.key)) in parts]
    return found
