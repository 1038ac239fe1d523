"""Writes one part, or a table of parts."""

from __future__ import annotations

from collections.abc import Sequence

from rulelang import syntax as s
from rulelang.parsing.tokens import OPENERS
from rulelang.printing.lines import INDENT, WIDTH, Break, Pieces, aligned, flat, joined, wrapped
from rulelang.printing.statements import block, names
from rulelang.printing.values import SUM, cell, lifted, text, value
from rulelang.vocabulary import SIGHTS

_RELATIONS = {
    "anytime": "at any time",
    "answers": "also to answer",
    "answer": "in answer to",
    "with": "along with",
    "never_skipped": "is never skipped",
}


def part_text(part: s.Part, inner: Sequence[s.Part] = (), verb: str = "") -> str:
    """A part as a rules file declares it, ending with a newline.

    `inner` holds the rows of a table or the steps of a phase. `verb`, such as `change`, goes before it.
    """
    return "".join(f"{line}\n" for line in part_lines(part, inner, verb))


def part_lines(part: s.Part, inner: Sequence[s.Part] = (), verb: str = "", depth: int = 0) -> list[str]:
    head: Pieces = [f"{verb} " if verb else "", *_head(part)]
    if part.kind == "always" and part.value:
        line: Pieces = [*head, ": ", *value(part.value)]
        if len(flat(line)) <= WIDTH:
            return [flat(line)]
        return wrapped([*head, ":"], depth) + wrapped(value(part.value), depth + 1)
    if part.body or part.needs or (part.kind == "define" and part.value is None):
        return block(head, part.body or (), depth, part.needs)
    rulings = [line for each in part.rulings or () for line in wrapped(["ruling ", *text(each)], depth + 1)]
    if part.kind == "table":
        lines = grid(inner)
    elif part.kind in ("card", "kind", "row", "rule", "setup", "turn"):
        lines = [line for entry in part.entries for line in wrapped(_entry(entry), depth + 1)] + rulings
        lines += [line for way in part.ways for line in _way(way, depth + 1)]
        lines += [line for clause in part.clauses or () for line in _clause(clause, depth + 1)]
        lines += [line for step in inner for line in part_lines(step, depth=depth + 1)]
    else:
        return wrapped(head, depth) + rulings
    return wrapped([*head, ":"] if lines else head, depth) + lines


def grid(rows: Sequence[s.Part]) -> list[str]:
    """Rows or cards under a line of headings. A line that one of them lacks is an empty cell."""
    if not rows:
        return []
    headings = list(dict.fromkeys(entry.name for row in rows for entry in row.entries))
    table = [["name", *map(str, headings)]]
    for row in rows:
        cells = {entry.name: flat(cell(entry.value)) for entry in row.entries}
        table.append([row.name.text, *(cells.get(heading, "") for heading in headings)])
    return [INDENT + line for line in aligned(table)]


def _head(part: s.Part) -> Pieces:
    if part.kind == "players" and part.bounds:
        return ["players " + " to ".join(dict.fromkeys(flat(value(end)) for end in part.bounds))]
    if part.kind == "teams" and part.value:
        return ["teams ", *value(part.value)]
    if part.kind == "always" and part.text:
        return ["always ", *text(part.text)]
    words: Pieces = [part.label]
    if part.index:
        words.append(f"[{part.index}]")
    if part.parameters:
        words += ["(", *_parameters(part.parameters), ")"]
    if part.owned:
        words.append(" of each player")
    if part.sight:
        words.append(f" is {SIGHTS[part.sight]}")
    if part.type:
        words.append(f": {_type(part.type)}")
    if part.parents:
        words += [Break(1), f"is {names(part.parents)}"]
    for relation in filter(None, (part.timing, part.anchor)):
        words.append(f" {_RELATIONS.get(relation.op, relation.op)} {relation.other or ''}".rstrip())
    if part.value:
        words += [" =", Break(1), *value(part.value)]
    if part.bounds:
        words += [Break(1), "from ", *value(part.bounds[0], SUM), " to ", *value(part.bounds[1], SUM)]
    if part.text:
        words += [Break(0), *text(part.text)]
    return words


def _type(node: s.TypeName) -> str:
    return f"list of {node.name}" if node.many else node.name.text


def _parameters(parameters: Sequence[s.Parameter]) -> Pieces:
    def one(node: s.Parameter) -> Pieces:
        words: Pieces = [f"{node.name}: {_type(node.type)}" if node.type else node.name.text]
        for lead, item in ((" = ", node.default), (" from ", node.source), (" where ", node.condition)):
            words += [lead, *value(item)] if item else []
        return words

    return joined(map(one, parameters), 2)


def _entry(entry: s.Entry) -> Pieces:
    node = lifted(entry.value)
    if entry.name.key == "starts":
        return ["starts in ", *value(node)]
    if entry.name.key == "text" and isinstance(node, s.Text):
        return ["text ", *text(node)]
    if entry.name.key == "text" or entry.name.key in OPENERS:  # Without brackets, it would be the keyword.
        return [f"{entry.name} (", *value(node), ")"]
    return [f"{entry.name} ", *cell(node)]


def _when(condition: s.Expr | None) -> Pieces:
    return [Break(1), "when ", *value(condition)] if condition else []


def _way(way: s.Way, depth: int) -> list[str]:
    head: Pieces = ["answer ", *_parameters([way.answered])] if way.answered else ["play"]
    if way.parameters:
        head += [" with ", *_parameters(way.parameters)]
    return block(head + _when(way.when), way.body, depth, way.needs)


def _clause(clause: s.Clause, depth: int) -> list[str]:
    if clause.op == "whenever" and clause.when:
        return block(["whenever ", *value(clause.when)], clause.body, depth)
    lead = {"instead": "instead of", "waive": f"waive {clause.need} of"}.get(clause.op, clause.op)
    head: Pieces = [f"{lead} {clause.target}", *_when(clause.when)]
    return wrapped(head, depth) if clause.op in ("forbid", "waive") else block(head, clause.body, depth)
