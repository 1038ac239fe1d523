"""Decides which unquoted cells of tables are words, as titles are when a spreadsheet holds them.

`Boardwalk` may be a name or a title, and only the declarations of all the layers tell which. A cell that
can be a text as a value, such as the name of a setting that holds one, stays that value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from attrs import evolve

from rulelang import limits
from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic
from rulelang.files.lookup import Layer
from rulelang.source import Sheet
from rulelang.variants import usual

Column = tuple[str, str]  # A table's name, empty for the cards, and a heading.
_ALWAYS_WORDS = ("title", "text")
_GIVEN = frozenset(
    "any count empty false first last max min no nobody nothing numbers sum this title true usual yes".split()  # noqa: SIM905
)


def with_words(layers: Sequence[Layer], problems: list[Diagnostic]) -> list[Layer]:
    """The layers with each unquoted cell read one way. A cell that fits neither adds to `problems`."""
    columns = _Columns([part for layer in layers for part in layer.file.parts])

    def read(part: s.Part) -> s.Part:
        if not any(entry.unquoted for entry in part.entries):
            return part
        entries = []
        for entry in part.entries:
            cell, value = entry.unquoted, entry.value
            if (
                cell
                and columns.takes_words(part, entry)
                and (cell.fault or _is_listed(entry) or not columns.may_be_text(value))
            ):
                value = cell.words
            elif cell and cell.fault:
                problems.append(cell.fault)
                value = s.Name(entry.pos, "usual", "usual")
            entries.append(evolve(entry, value=value, unquoted=None))
        return evolve(part, entries=tuple(entries))

    return [
        evolve(layer, file=evolve(layer.file, parts=tuple(map(read, layer.file.parts)))) for layer in layers
    ]


class _Columns:
    def __init__(self, parts: Sequence[s.Part]) -> None:
        entries = [entry for part in parts for entry in part.entries]
        self._names = _GIVEN | {part.name.key for part in parts} | {entry.name.key for entry in entries}
        self._names |= {node.variable.key for node in s.walk(*entries) if isinstance(node, s.Loop)}
        self._values: dict[str, s.Expr] = {}
        self._worded: set[Column] = {("", heading) for heading in _ALWAYS_WORDS}
        cells: dict[Column, list[tuple[s.Part, s.Entry]]] = defaultdict(list)
        for part in parts:
            if part.kind in ("setting", "define") and part.value and not part.parameters:
                self._values.setdefault(part.name.key, part.value)
            elif part.kind == "trait":
                if part.type.name.key == "text" and not part.type.many if part.type else _is_text(part.value):
                    self._worded.add(("", part.name.key))
            elif part.kind == "row" and part.home:
                for entry in part.entries:
                    cells[part.home.key, entry.name.key].append((part, entry))
        self._worded |= {column for column, found in cells.items() if self._holds_words(column[1], found)}

    def _holds_words(self, heading: str, cells: list[tuple[s.Part, s.Entry]]) -> bool:
        """Whether a column holds words. A table declares no types, so this is inferred from its cells."""
        written = [entry for _, entry in cells if entry.unquoted]
        if any(_is_text(entry.value) and not (entry.unquoted and entry.unquoted.fault) for _, entry in cells):
            return True
        if heading in _ALWAYS_WORDS:
            return any(entry.value == row.name for row, entry in cells) or any(map(self._is_unknown, written))
        faulty = (e.pos.text for e in written if _is_listed(e) or (e.unquoted and e.unquoted.fault))
        return all(map(self._is_unknown, written)) and any(not any(map(str.isdigit, each)) for each in faulty)

    def _is_unknown(self, entry: s.Entry) -> bool:
        first = next((node for node in s.walk(entry.value) if isinstance(node, s.Name)), None)
        return bool(entry.unquoted and entry.unquoted.fault) or bool(first and first.key not in self._names)

    def takes_words(self, part: s.Part, entry: s.Entry) -> bool:
        return (part.home.key if part.home else "", entry.name.key) in self._worded

    def may_be_text(self, value: s.Expr) -> bool:
        for _ in range(limits.NESTING):  # Definitions may refer to each other in a cycle.
            match value:
                case s.Name(key=key) if key in self._values:
                    value = self._values[key]
                case s.Operation(op="if"):
                    value = value.args[0]
                case s.Operation(op="." | "[" | "call"):
                    return all(name.key in self._names for name in s.walk(value) if isinstance(name, s.Name))
                case _:
                    return _is_text(value) or usual.is_usual(value)
        return False


def _is_listed(entry: s.Entry) -> bool:
    """In a list, a column of words holds nothing else, and quotes there are part of the words."""
    return isinstance(entry.pos.source, Sheet)


def _is_text(value: s.Expr | None) -> bool:
    return isinstance(value, s.Text)
