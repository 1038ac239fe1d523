"""Warnings about what loads with another meaning than its writer's. Every command shows them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from rulelang import syntax as s
from rulelang.checker import declarations, expressions
from rulelang.checker.context import Context, Scope
from rulelang.diagnostics import Diagnostic, RulesError
from rulelang.files import encodings
from rulelang.ir import model as m
from rulelang.parsing import indentation
from rulelang.parsing.tokens import Token, grouped_numbers, scan
from rulelang.source import Pos, Sheet, Source, fold

_ARITHMETIC = {"/": "a division", "-": "a subtraction", "+": "a sum", "*": "a multiplication"}
_TOTALS = ("total", "totals", "totalt", "summe", "somme", "sum")
_WORTH_SCANNING = re.compile(r'""|\d,\d')


def warnings(cx: Context, ruleset: m.Ruleset) -> Iterator[Diagnostic]:
    yield from _out_of_range(cx, ruleset)
    lists = _lists(cx, ruleset)
    for layer in cx.merged.layers:
        if layer.shipped:
            continue
        for source in layer.file.sources:
            if pos := encodings.garbled(source):
                yield _warning(pos, encodings.DOUBT, encodings.ADVICE)
        yield from _in_tokens(layer.file.source)
        for part in layer.file.parts:
            yield from _in_part(cx, part, lists)
        for scenario in layer.file.scenarios:
            laid_out = (scene for scene in scenario.scenes if scene.op in ("given", "starts"))
            for node in (*scenario.settings, *laid_out):
                yield from _in_values(cx, node)
    for name, value in cx.merged.overrides.items():
        yield from _in_tokens(value.pos.source)
        yield from _in_part(cx, s.Part(value.pos, "setting", name, value=value), lists)


def _warning(pos: Pos, message: str, advice: str = "") -> Diagnostic:
    return Diagnostic(pos, message, "warning", advice=advice, urgent=True)


def _out_of_range(cx: Context, ruleset: m.Ruleset) -> Iterator[Diagnostic]:
    for symbol, setting in zip(cx.all("setting"), ruleset.settings, strict=True):
        if (
            setting.bounds
            and symbol.part.value
            and not setting.bounds[0] <= setting.value <= setting.bounds[1]
        ):
            (low, high), name = setting.bounds, setting.name
            message = (
                f"{name} is {setting.value}, outside the range that the rules are made for: {low} to {high}"
            )
            wider = f"from {min(low, setting.value)} to {max(high, setting.value)}"
            advice = (
                f"If you mean it, write `change setting {name} = {setting.value} {wider}` in a rules file."
            )
            yield _warning(symbol.part.value.pos, message, advice)


def _in_tokens(source: Source) -> Iterator[Diagnostic]:
    """Warnings that depend on the spaces between tokens, which the syntax tree drops."""
    if not _WORTH_SCANNING.search(source.text):
        return
    for line in (line for block in indentation.blocks(source, []) for line in block):
        yield from _grouped(line.tokens)
        if doubled := next((left.pos for left, right in pairwise(line.tokens) if _touch(left, right)), None):
            pos = Pos(source, doubled.line, doubled.column + doubled.width - 1, 2)
            yield _warning(
                pos, 'these quotes end one text and start another: for a quote in a text, write `\\"`'
            )


def _grouped(tokens: list[Token]) -> Iterator[Diagnostic]:
    for pos in grouped_numbers(tokens):
        message = f"`{pos.text[:40]}` is read as {pos.text.count(',') + 1} numbers"
        advice = "Write one whole number with digits alone. In a list, put a space after each comma."
        yield _warning(pos, message, advice)


def _in_listed_row(row: s.Part) -> Iterator[Diagnostic]:
    if row.name.key in _TOTALS:
        yield _warning(row.pos, f"this makes a {row.label}: if it only adds up the others, delete the row")
    for cell in (entry.value for entry in row.entries):
        if isinstance(cell, s.Number) and _is_bracketed(cell.pos):
            yield _warning(
                cell.pos, f"brackets do not make a number negative: write `-{cell.value}` for that"
            )
        elif isinstance(cell, s.Operation) and cell.op == "list":
            start = cell.pos.column - 1
            yield from _grouped(scan(cell.pos.source, cell.pos.line, start, _end_of_numbers(cell.pos)))


def _end_of_numbers(pos: Pos) -> int:
    return pos.column - 1 + len(pos.text) - len(pos.text.lstrip("0123456789, -"))


def _touch(left: Token, right: Token) -> bool:
    end = (left.pos.line, left.pos.column + left.pos.width)
    return left.type == right.type == "QUOTED" and end == (right.pos.line, right.pos.column)


def _lists(cx: Context, ruleset: m.Ruleset) -> set[tuple[str, str]]:
    """The settings, counters, traits and columns that hold lists, by the kind of part that gives them."""
    kinds = {
        "setting": ruleset.settings,
        "counter": ruleset.counters,
        **dict.fromkeys(("trait", "card", "kind"), ruleset.traits),
    }
    found = {(kind, fold(each.name)) for kind, all in kinds.items() for each in all if each.type.many}
    # A change may have replaced the only cell that showed its column to hold lists.
    rows = (part for layer in cx.merged.layers for part in layer.file.parts if part.kind == "row")
    cells = (entry for row in rows for entry in row.entries)
    found |= {("row", cell.name.key) for cell in cells if getattr(cell.value, "op", "") == "list"}
    return found | {("row", fold(column.name)) for column in ruleset.columns if column.type.many}


def _in_part(cx: Context, part: s.Part, lists: set[tuple[str, str]]) -> Iterator[Diagnostic]:
    if isinstance(part.pos.source, Sheet):
        yield from _in_listed_row(part)
    values = [(part.name, part.value), *((entry.name, entry.value) for entry in part.entries)]
    listed = [value for name, value in values if value and (part.kind, name.key) in lists]
    for value in listed:
        if _is_dashed_names(cx, value):
            message = f"`{value.pos.text[:40]}` is read as the first without the others"
            yield _warning(value.pos, message, "For a list, put commas between the names.")
    yield from _in_values(cx, part, {id(value) for value in listed})


def _in_values(cx: Context, node: s.Node, listed: set[int] | None = None) -> Iterator[Diagnostic]:
    """`listed` has the identities of the values that stand where a list belongs."""
    if not (isinstance(node, s.Operation) and _is_sum_of_numbers(node)):
        for child in s.children(node):
            yield from _in_values(cx, child, listed)
    elif node.args[1:] and not _is_bracketed(node.pos):
        try:
            result = declarations.evaluate(cx, expressions.check(cx, node, Scope()), {})
        except RulesError:  # It no longer checks, as a later change has replaced it.
            return
        if id(node) in (listed or ()) or _looks_like_something_else(node, result):
            written = node.pos.text[:40]
            message = f"`{written}` is read as {_ARITHMETIC[node.op]}, which gives the one number {result}"
            numbers = [str(each.value) for each in s.walk(node) if isinstance(each, s.Number)]
            advice = f"A list has commas, as in `{', '.join(numbers[:8])}`"
            if node.op == "-" and len(numbers) == 2:
                advice += f", and a range is `numbers({', '.join(numbers)})`"
            yield _warning(node.pos, message, f"{advice}. If you mean the arithmetic, put it in brackets.")


def _is_sum_of_numbers(node: s.Expr) -> bool:
    if isinstance(node, s.Operation):
        return node.op in _ARITHMETIC and all(map(_is_sum_of_numbers, node.args))
    return isinstance(node, s.Number)


def _looks_like_something_else(node: s.Operation, result: int) -> bool:
    """A list (`2/4/7`), a range (`1-3`) or a fraction (`1/2`)."""
    left, right = node.args
    if node.op not in "/-" or not isinstance(right, s.Number):
        return False
    if not isinstance(left, s.Number):
        return isinstance(left, s.Operation) and left.op == node.op and len(left.args) == 2
    return (
        left.value != result * right.value
        if node.op == "/"
        else 0 < left.value <= right.value or (left.value == 0 and " " not in node.pos.text)
    )


def _is_bracketed(pos: Pos) -> bool:
    """In brackets of its own, not those of a function."""
    before, after = pos.source_line[: pos.column - 1], pos.source_line[pos.column - 1 + pos.width :]
    return bool(re.search(r"(?<!\w)\( *$", before[-20:])) and after.lstrip().startswith(")")


def _is_dashed_names(cx: Context, value: s.Expr) -> bool:
    def is_row(node: s.Expr) -> bool:
        return isinstance(node, s.Name) and node.key in cx.symbols.get("row", {})

    if not (isinstance(value, s.Operation) and value.op == "-" and len(value.args) == 2):
        return False
    return is_row(value.args[1]) and (is_row(value.args[0]) or _is_dashed_names(cx, value.args[0]))
