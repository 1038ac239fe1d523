"""The text of a rules file, and places in it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from attrs import field, frozen

from rulelang import limits

_SPACES = "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_TIDY = str.maketrans(_SPACES, " " * len(_SPACES), _INVISIBLE)
# Emoji and some scripts need these in a text, so only names drop them.
JOINERS = "\u200c\u200d"
# Phones curl the apostrophe in a player's name.
_FOLDED = str.maketrans("’", "'", JOINERS)
LINE_END = re.compile(r"\r\n|\r|\n")
# Word processors end lines with these too. In a text they are line breaks, and the line goes on.
SOFT_ENDS = "\v\f\x85\u2028\u2029"
# An opening quote, and what may close it. Editors that curl quotes sometimes curl only one of a pair.
QUOTES = [('"', '"'), ("“", "”"), ("«", "»"), ("„", "“”"), ("”", "”"), ("»", "«"), ("‘", "’")]
QUOTES += [('"', "”"), ("“", '"“')]
QUOTED = "|".join(rf"{start}[^\\{end}]*(?:\\.[^\\{end}]*)*[{end}]" for start, end in QUOTES)
_SOFT_END = re.compile(f"[{SOFT_ENDS}]")


def cut_at_soft_ends(line: str) -> list[str]:
    if len(line) > limits.LINE_CHARACTERS:  # Looking for texts in it would be slow.
        return _SOFT_END.split(line)
    to_soft_end = re.compile(rf"(?:{QUOTED}|#[^{SOFT_ENDS}]*|[^{SOFT_ENDS}])*")
    pieces, at = [], 0
    while at <= len(line) and (piece := to_soft_end.match(line, at)):
        pieces.append(piece[0])
        at = piece.end() + 1
    return pieces


def tidy(text: str) -> str:
    """Remove the differences that nobody can see: odd spaces and decomposed accents."""
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_TIDY))


def fold(name: str) -> str:
    """The form in which names are compared."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", tidy(name).translate(_FOLDED).casefold())


_BETWEEN_CELLS = " | "
SAVE_MARK = "# A saved game: its rules, and then its moves."


@frozen(eq=False)
class Source:
    name: str
    text: str = field(repr=False)
    guessed: bool = field(default=False, repr=False)  # Its file is not Unicode, and was read as Windows-1252.
    lines: tuple[str, ...] = field(init=False, repr=False)

    @property
    def is_save(self) -> bool:
        return self.text.startswith(SAVE_MARK)

    @lines.default
    def _tidy_lines(self) -> tuple[str, ...]:
        lines = LINE_END.split(tidy(self.text))
        if _SOFT_END.search(self.text):
            return tuple(piece for line in lines for piece in cut_at_soft_ends(line))
        return tuple(lines)


@frozen(eq=False)
class Sheet(Source):
    """A list from a spreadsheet. Each row is one of its `lines`, with bars between the cells."""

    records: tuple[tuple[str, ...], ...] = field(default=(), repr=False)
    heading_row: int = field(default=1, repr=False)
    lines: tuple[str, ...] = field(init=False, repr=False)

    @lines.default
    def _joined_records(self) -> tuple[str, ...]:
        return tuple(map(_BETWEEN_CELLS.join, self.records))

    @classmethod
    def of(cls, source: Source, records: Iterable[Iterable[str]], heading_row: int) -> Sheet:
        return cls(source.name, source.text, source.guessed, tuple(map(tuple, records)), heading_row)

    def cells(self, row: int) -> list[Pos]:
        found, column = [], 1
        for cell in self.records[row - 1]:
            found.append(Pos(self, row, column, len(cell)))
            column += len(cell) + len(_BETWEEN_CELLS)
        return found

    def column_of(self, pos: Pos) -> int:
        """From 1, and 0 in a row with no cells."""
        return sum(cell.column <= pos.column for cell in self.cells(pos.line))

    def cell_at(self, pos: Pos) -> str:
        """`row 3, column B (copies)`."""
        number, letters = self.column_of(pos), ""
        heading = "".join(self.records[self.heading_row - 1][number - 1 : number])
        while number:
            number, last = divmod(number - 1, 26)
            letters = chr(ord("A") + last) + letters
        return (
            f"row {pos.line}" + f", column {letters}" * bool(letters) + f" ({heading[:40]})" * bool(heading)
        )


@frozen
class Pos:
    """A stretch of one tidied line. Lines and columns count from 1."""

    source: Source
    line: int = 1
    column: int = 1
    width: int = 1

    def __str__(self) -> str:
        column = self.source.column_of(self) or 1 if isinstance(self.source, Sheet) else self.column
        return f"{self.source.name}:{self.line}:{column}"

    @property
    def file_name(self) -> str:
        """Without its folder."""
        return self.source.name.replace("\\", "/").rpartition("/")[2]

    @property
    def brief(self) -> str:
        return f"{self.file_name}:{self.line}"

    @property
    def source_line(self) -> str:
        lines = self.source.lines
        return lines[self.line - 1] if self.line <= len(lines) else ""

    @property
    def text(self) -> str:
        return self.source_line[self.column - 1 : self.column - 1 + self.width]

    def through(self, last: Pos) -> Pos:
        """From here to the end of `last`, or of the line if `last` is on another."""
        same_line = last.line == self.line and last.source is self.source
        end = last.column + last.width if same_line else len(self.source_line.rstrip()) + 1
        return Pos(self.source, self.line, self.column, max(end - self.column, 1))


class Label(str):
    """A part of the rules as messages name it, such as `rule victory`, with `kind` and `name` attributes."""

    __slots__ = ("kind", "name")
    kind: str
    name: str

    def __new__(cls, kind: str = "", name: str = "") -> Label:
        label = super().__new__(cls, f'always "{name}"' if kind == "always" else f"{kind} {name}".strip())
        label.kind, label.name = kind, name
        return label

    def __reduce__(self) -> tuple[type[Label], tuple[str, str]]:
        return Label, (self.kind, self.name)
