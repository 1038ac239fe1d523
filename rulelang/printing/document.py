"""Writes merged rules as one file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from attrs import evolve

from rulelang import limits
from rulelang import syntax as s
from rulelang.parsing.tokens import quote
from rulelang.printing.lines import WIDTH, Break, wrapped
from rulelang.printing.parts import grid, part_lines, part_text
from rulelang.printing.resolving import first_value, resolved_parts
from rulelang.printing.statements import names
from rulelang.printing.values import text, value
from rulelang.variants.merge import Key

if TYPE_CHECKING:
    from rulelang.loader import Loaded

Comments = Callable[[Sequence[s.Part]], list[str]]
_SHORT = ("setting", "zone", "counter", "trait", "define", "hint", "kind", "always")


def part_texts(loaded: Loaded) -> dict[Key, str]:
    """The text of each part by its kind and folded name. Each row and each step is a part of its own."""
    parts = (part for part in resolved_parts(loaded) if part.action != "remove")
    return {(part.kind, part.name.key): part_text(part) for part in parts}


def rules_text(loaded: Loaded, comments: Comments = lambda parts: []) -> str:
    """One file, with no scenarios, that loads by itself and plays the same game from the same seed.

    `comments` is given the parts of each top-level block in turn, and gives the lines to put above it.
    """
    heading = loaded.merged.heading
    description = (
        [Break(0), *text(s.Text(heading.pos, (heading.description,)))] if heading.description else []
    )
    lines = [
        f"language {limits.LANGUAGE_VERSION}",
        *wrapped([f"game {quote(heading.title)}", *description], 0),
    ]
    parts = resolved_parts(loaded)
    lines += [line for part in parts if part.kind == "players" for line in part_lines(part)]
    run = None  # The kind of the last one-line part. Such parts of one kind get no blank lines between.
    for group, block in _blocks(loaded, parts):
        above = comments(group)
        short = group[0].kind in _SHORT and not any(line.endswith(":") for line in block)
        if not short or group[0].kind != run or "" in above:
            lines.append("")
        lines += above + block
        run = group[0].kind if short and (len(block) == 1 or group[0].kind == "setting") else None
    return "\n".join(lines) + "\n"


def inner_parts(parts: Sequence[s.Part]) -> dict[Key, list[s.Part]]:
    """The rows of each table and the steps of each phase."""
    found: dict[Key, list[s.Part]] = defaultdict(list)
    for part in parts:
        if part.home and part.kind in ("row", "step"):
            found["table" if part.kind == "row" else part.home.key, part.home.key].append(part)
    return found


def _blocks(loaded: Loaded, parts: Sequence[s.Part]) -> Iterator[tuple[list[s.Part], list[str]]]:
    inner = inner_parts(parts)
    outer = [part for part in parts if part.kind not in ("row", "step", "players")]
    outer.sort(key=lambda part: part.kind == "hint")  # Hints never change play, so they come last.
    for _, alike in groupby(outer, _shape):
        group = list(alike)
        table = grid(group) if len(group) > 2 else []
        if table and max(map(len, table)) <= WIDTH + 30:
            yield group, [f"cards are {names(group[0].parents or ())}:", *table]
            continue
        for part in group:
            held = inner[part.kind, part.name.key]
            yield [part, *held], _declaration(loaded, part, held)


def _shape(part: s.Part) -> object:
    """Equal for cards that can share a table."""
    if part.kind == "card" and part.action != "remove" and part.parents and not (part.ways or part.rulings):
        return part.parents, {entry.name for entry in part.entries}
    return object()


def _declaration(loaded: Loaded, part: s.Part, held: Sequence[s.Part]) -> list[str]:
    if part.action == "remove":  # Other rules may still mention it.
        return [*part_lines(part), f"remove {part.label}"]
    if part.kind == "table" and max(map(len, grid(held))) > limits.LINE_CHARACTERS:
        # A row of a table is one line, but a change to the row can take many.
        bare = part_lines(part, [evolve(row, entries=()) for row in held])
        return bare + [line for row in held if row.entries for line in part_lines(row, verb="change")]
    if part.value and (original := first_value(loaded, part)):
        first = evolve(part, value=original)
        if part.kind == "setting":
            return part_lines(first) + wrapped([f"set {part.name} = ", *value(part.value)], 0)
        change = s.Part(part.pos, part.kind, part.name, value=part.value, rulings=part.rulings)
        return part_lines(evolve(first, rulings=None)) + part_lines(change, verb="change")
    return part_lines(part, held)
