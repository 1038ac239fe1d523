"""Cuts the lines of a table into cells: typed with bars, or pasted from Markdown or a spreadsheet.

Whatever separates the cells reaches the grammar as `|`. A cell that is no value reaches it as one PLAIN
token, since only the whole ruleset can tell whether its column takes words (see variants/cells.py).
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import define

from rulelang.diagnostics import Diagnostic, RulesError, error
from rulelang.parsing.tokens import OPENERS, WORD, Token, check_length, scan
from rulelang.source import QUOTED, Pos, Source, fold

_SPREADSHEET_QUOTED = r'"(?:[^"]|"")*"'
_DASHES = re.compile(r"[-–—=:+|\s]+")  # Under the headings, in Markdown.
_EMPHASIS = re.compile(r"(\*\*|`)(.+)\1")
_COMMENT = re.compile(r"\s+#(?:\s|$)")
_DECLARATION = re.compile(r"(\w+)(?:\s+\S|\s*:)")


@define
class Bar(Token):
    """What starts a cell. `words` is the cell as it was written, unless it is a text in quotes."""

    words: Pos | None = None


@define
class Plain(Token):
    """A cell that can be read only as words."""

    fault: Diagnostic  # Why it is no value.


def opens_table(tokens: list[Token]) -> bool:
    keys = [token.key for token in tokens[:4]]
    keys = keys[keys[0] in ("change", "replace") :] if keys else []
    return (
        len(keys) > 1
        and tokens[-1].key == ":"
        and (keys[1] in ("are", ":") if keys[0] == "cards" else keys[0] == "table" and keys[1] != "cannot")
    )


class Dialect:
    """How one table separates its cells, going by its line of headings."""

    def __init__(self, headings: str) -> None:
        headings = headings.partition("#")[0].strip()
        self.separator = next((each for each in "|\t;," if each in headings), "|")
        self.pasted = self.separator != "|" or headings.startswith("|")
        self._width = 0
        # Several tabs between two headings only line the columns up.
        self._gap = re.compile("\t+" if "\t\t" in headings else re.escape(self.separator))
        if self.separator != "|":
            quoted = rf'{_SPREADSHEET_QUOTED}|"(?:[^\\"]|\\.)*"'
            cell = rf" *(?:{quoted}) *(?={self.separator}|$)|[^{self.separator}]*"
        elif self.pasted:
            cell = rf"(?:{QUOTED}|\\.|[^|])*"
        else:
            cell = rf"(?:\s*#[^\s|]+)?(?:{QUOTED}|#.*|[^|])*"
        self._cell = re.compile(cell)

    def holds(self, line: str, indented: bool) -> bool:
        """Whether a line is a row. Rows that were pasted may have lost their indentation."""
        first = self._gap.split(line.strip(), 1)[0].strip()
        if (declared := _DECLARATION.match(first)) and fold(declared[1]) in OPENERS:
            return False
        if indented:
            return True
        is_whole = line.count(self.separator) + 1 >= self._width > 2
        named = re.fullmatch(rf'(?:"?{WORD}"?)?', first) and (is_whole or fold(first) not in OPENERS)
        return bool(named and self.separator in line.strip()) or bool(_DASHES.fullmatch(line))

    def tokens(self, source: Source, number: int) -> list[Token]:
        """The tokens of a row; none for a line of dashes or of empty cells."""
        check_length(source, number)
        cells = list(self._cells(source, number))
        if _DASHES.fullmatch(source.lines[number - 1]) or not any(cell.width for _, cell in cells):
            return []
        (_, name), *rest = cells
        if not name.width or name.text.startswith("#"):
            raise error(Pos(source, number, name.column), "this row has no name in its first cell")
        if not self._width and not rest and re.fullmatch(r"name(?: +\w+)+ *(?:#.*)?", fold(name.text)):
            raise error(name, "only spaces stand between these headings: put `|` between the cells")
        self._width = self._width or len(cells)
        if self.separator == "\t":  # Editors trim the tabs at the end of a line.
            end = Pos(source, number, len(source.lines[number - 1].rstrip()) + 1, 0)
            rest += [(end, end)] * (self._width - len(cells))
        tokens = _scanned(_unquoted(name) if self.pasted else name)
        for bar, cell in rest:
            tokens += self._cell_tokens(bar, cell, is_last=cell is rest[-1][1])
        return tokens

    def _cells(self, source: Source, number: int) -> Iterator[tuple[Pos, Pos]]:
        """Each separator, and the cell after it without its padding."""
        line = source.lines[number - 1]
        at = len(line) - len(line.lstrip())
        at += line[at] == "|"
        bar = Pos(source, number, at + 1, 0)
        while cell := self._cell.match(line, at):
            text = cell[0].strip()
            start = at + len(cell[0]) - len(cell[0].lstrip())
            if self.separator == "|" and (marked := _EMPHASIS.fullmatch(text)):
                start, text = start + len(marked[1]), marked[2]
            gap = self._gap.match(line, cell.end())
            if not gap and _COMMENT.match(f" {text}"):
                text = ""
            yield bar, Pos(source, number, start + 1, len(text))
            if not gap:
                return
            at, bar = gap.end(), Pos(source, number, gap.start() + 1)

    def _cell_tokens(self, bar: Pos, cell: Pos, is_last: bool) -> list[Token]:
        if self.separator != "|" and re.fullmatch(_SPREADSHEET_QUOTED, cell.text):
            if '""' in cell.text[1:-1]:
                return [Bar("SIGN", bar.text, bar, "|"), Token("QUOTED", _escaped(cell.text), cell, "")]
            if self.separator in cell.text:  # The quotes may be there only to keep a list in one cell.
                cell = _unquoted(cell)
        try:
            tokens = _scanned(cell, with_comment=True)
        except RulesError as failure:
            if cell.text.startswith('"') and cell.text.count('"') % 2:
                raise
            if is_last and (comment := _COMMENT.search(cell.text)):
                cell = Pos(cell.source, cell.line, cell.column, comment.start())
            tokens = [plain(cell, failure.problems[0])]
        if tokens and tokens[-1].type == "COMMENT":
            comment_at = tokens.pop().pos
            if not (tokens and is_last):
                tokens = [plain(cell, Diagnostic(comment_at, "a cell cannot hold `#`, except in a text"))]
            elif _COMMENT.match(f" {comment_at.text}") or tokens[-1].type == "QUOTED":
                cell = tokens[0].pos.through(tokens[-1].pos)
        if any(token.key == "|" for token in tokens):
            tokens = [plain(cell, Diagnostic(cell, "a cell cannot hold `|`, except in a text"))]
        is_text = all(token.type == "QUOTED" for token in tokens)
        return [Bar("SIGN", bar.text, bar, "|", None if is_text else cell), *tokens]


def plain(cell: Pos, fault: Diagnostic) -> Plain:
    return Plain("PLAIN", cell.text, cell, "", fault)


def _scanned(cell: Pos, with_comment: bool = False) -> list[Token]:
    tokens = scan(cell.source, cell.line, cell.column - 1, cell.column - 1 + cell.width)
    return [token for token in tokens if with_comment or token.type != "COMMENT"]


def _unquoted(cell: Pos) -> Pos:
    if not re.fullmatch(r'"[^"]+"', cell.text):
        return cell
    return Pos(cell.source, cell.line, cell.column + 1, cell.width - 2)


def _escaped(quoted: str) -> str:
    """A spreadsheet's doubled quotes as the language writes them, in as many characters."""
    return '"' + quoted[1:-1].replace('""', '\\"') + '"'
