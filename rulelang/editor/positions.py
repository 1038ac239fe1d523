"""Converts between the checker's places, in tidied lines, and an editor's, in the text as it was typed."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache

from lsprotocol import types as lsp

from rulelang.source import LINE_END, Pos, Source, cut_at_soft_ends, tidy


@lru_cache(maxsize=16)
def typed_lines(source: Source) -> list[str]:
    return LINE_END.split(source.text)


@lru_cache(maxsize=16)
def _pieces(source: Source) -> list[tuple[int, str, str]]:
    """For each of the checker's lines: the editor's line that holds it, what precedes it there, and its text.

    They differ where a line ends with a character, such as U+2028, that ends none in the protocol.
    """
    found = []
    for number, line in enumerate(typed_lines(source)):
        at = 0
        for piece in cut_at_soft_ends(line):
            found.append((number, line[:at], piece))
            at += len(piece) + 1
    return found


def _longest_start(line: str, size: Callable[[str], int], most: int) -> str:
    """The longest start of a line whose size is at most this."""
    return line[: max(0, bisect_right(range(len(line) + 1), most, key=lambda end: size(line[:end])) - 1)]


class Ruler:
    """`units` gives the length of a text as the editor counts it, which is usually in UTF-16 units."""

    def __init__(self, units: Callable[[str], int]) -> None:
        self.units = units

    def position(self, source: Source, line: int, column: int) -> lsp.Position:
        pieces = _pieces(source)
        number, lead, text = pieces[min(line, len(pieces)) - 1]
        if text.isascii():
            character = min(column - 1, len(text))
        else:
            character = self.units(_longest_start(text, lambda start: len(tidy(start)), column - 1))
        return lsp.Position(number, self.units(lead) + character)

    def range(self, first: Pos, last: Pos | None = None) -> lsp.Range:
        last = last or first
        return lsp.Range(
            self.position(first.source, first.line, first.column),
            self.position(last.source, last.line, last.column + last.width),
        )

    def pos(self, source: Source, position: lsp.Position) -> Pos:
        """Where the cursor is. A position past the end of a line, or of the file, means that end."""
        if position.line >= len(typed_lines(source)):
            return Pos(source, len(source.lines), len(source.lines[-1]) + 1, 0)
        pieces, cursor = _pieces(source), (position.line, position.character)
        line = bisect_right(pieces, cursor, key=lambda piece: (piece[0], self.units(piece[1])))
        _, lead, text = pieces[line - 1]
        before = _longest_start(text, self.units, position.character - self.units(lead))
        return Pos(source, min(line, len(source.lines)), len(tidy(before)) + 1, 0)
