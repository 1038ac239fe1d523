"""Lays a rules file out in the standard way, keeping its comments and its line breaks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from attrs import define

from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, error, in_order
from rulelang.files import reading
from rulelang.parsing import indentation
from rulelang.parsing.parser import parse, parse_block
from rulelang.parsing.rows import Bar
from rulelang.parsing.tokens import Token, grouped_numbers, inside_quotes
from rulelang.printing.lines import INDENT, aligned, columns
from rulelang.source import QUOTED, Pos, Source

LineAndColumn = tuple[int, int]
_FITS_PLAIN_QUOTES = re.compile(r'(?:[^\\"]|\\.)*')


@define
class _Line:
    """A line of the file that has code or a comment."""

    depth: int = 0
    code: str = ""
    comment: str = ""
    apart: bool = False  # It starts a top-level block that should not touch the one above.


def format_text(text: str, name: str = "<text>") -> str:
    """`text` in the standard layout. It keeps Windows line ends. A syntax error raises RulesError."""
    source = Source(name, text)
    reading.check_size(source)
    problems: list[Diagnostic] = []
    meaning = _meaning(source, problems)
    if problems:
        raise RulesError(in_order(problems))
    result = "".join(f"{line}\n" for line in _laid_out(source, _code(source)))
    if re.match(r"[^\r\n]*\r\n", text):
        result = result.replace("\n", "\r\n")
    if result != text and (_meaning(Source(name, result), problems) != meaning or problems):
        why = f": {problems[0].message}" if problems else ""
        raise error(Pos(source), f"the standard layout would break this file{why}")
    return result


def _meaning(source: Source, problems: list[Diagnostic]) -> object:
    file = parse(source, problems)
    return file.heading, file.links, file.parts, file.scenarios, file.lists


def _code(source: Source) -> dict[int, _Line]:
    """The lines that hold code, by their numbers."""
    code: dict[int, _Line] = {}
    apart = False
    for block in indentation.blocks(source, []):
        lines = _Block(block, parse_block(block)).lines()
        lines[min(lines)].apart, apart = apart, len(block) > 2
        code |= lines
    return code


def _place(pos: Pos) -> LineAndColumn:
    return pos.line, pos.column


class _Block:
    """A top-level block. Its tree says what its tokens alone cannot, such as which `-` is a sign."""

    def __init__(self, block: Sequence[indentation.Line], nodes: Sequence[s.Node]) -> None:
        self._block = block
        self._signs: set[LineAndColumn] = set()
        self._entries: set[LineAndColumn] = set()
        self._moves: set[LineAndColumn] = set()
        for node in s.walk(*nodes):
            if isinstance(node, s.Operation) and node.op == "-" and len(node.args) == 1:
                self._signs.add(_place(node.pos))
            elif isinstance(node, s.Entry):
                self._entries.add(_place(node.name.pos))
            elif isinstance(node, s.Scene) and node.moves:
                self._moves.add(_place(node.pos))

    def lines(self) -> dict[int, _Line]:
        found: dict[int, _Line] = {}
        levels = [self._block[0].indent]
        if any(map(_is_pasted, self._block)):
            return self._continued(self._block[0], 0) | self._as_pasted()
        for line in self._block:
            levels = [*(level for level in levels if len(level) < len(line.indent)), line.indent]
            found |= self._continued(line, len(levels) - 1)
        rows = [line.tokens for line in self._block if self._is_row(line)]
        for tokens, text in zip(rows, aligned([self._cells(row) for row in rows]), strict=True):
            found[tokens[0].pos.line].code = text
        return found

    def _as_pasted(self) -> dict[int, _Line]:
        """The rows are only indented, so that they can be pasted back where they came from."""
        first, last = self._block[1].tokens[0].pos, self._block[-1].tokens[-1].pos
        starts = {line.tokens[0].pos.line for line in self._block}
        coded = {token.pos.line for line in self._block for token in line.tokens}
        texts = ((n, first.source.lines[n - 1].strip()) for n in range(first.line, last.line + 1))
        return {n: _Line(1 + (n in coded - starts), text) for n, text in texts if text[:1] not in ("", "#")}

    @staticmethod
    def _is_row(line: indentation.Line) -> bool:
        on_one_line = line.tokens[0].pos.line == line.tokens[-1].pos.line
        return on_one_line and any(token.key == "|" for token in line.tokens)

    def _cells(self, tokens: list[Token]) -> list[str]:
        """A cell that may be a title without quotes keeps its spelling."""
        bars = [at for at, token in enumerate(tokens) if token.key == "|"]
        headings = [token.key for token in self._block[1].tokens if token.key != "|"][1:]
        cells = [self._joined(tokens[: bars[0]])]
        for column, (start, end) in enumerate(pairwise([*bars, len(tokens)])):
            bar, *cell = tokens[start:end]
            words = bar.words.text if isinstance(bar, Bar) and bar.words else ""
            worded = re.search(r"[^\d,\s]", words) or headings[column : column + 1] in (["title"], ["text"])
            is_value = any(token.type == "QUOTED" for token in cell)
            cells.append(words if words and worded and not is_value else self._joined(cell) if cell else "")
        return cells

    def _continued(self, line: indentation.Line, depth: int) -> dict[int, _Line]:
        """The lines that continue one keep their order of indentation, and stand clear of its block."""
        first, *rest = (list(tokens) for _, tokens in groupby(line.tokens, lambda token: token.pos.line))
        is_move = _place(first[0].pos) in self._moves
        start = _margin(first[0].pos.source_line)
        margins = [_margin(tokens[0].pos.source_line) for tokens in rest]
        steps = sorted({margin for margin in margins if margin > start})
        hanging = depth + 1 + (line.tokens[-1].key == ":")
        depths = [depth, *(hanging + steps.index(margin) if margin > start else depth for margin in margins)]
        return {
            tokens[0].pos.line: _Line(at, self._joined(tokens, is_move), _comment_after(tokens[-1].pos))
            for tokens, at in zip([first, *rest], depths, strict=True)
        }

    def _joined(self, tokens: list[Token], is_move: bool = False) -> str:
        pieces = [_spelled(tokens[0])]
        doubtful = list(grouped_numbers(tokens))
        for left, right in pairwise(tokens):
            # Spaces would hide from `check` that `1,500` or `""` may be meant otherwise.
            kept = left.type == right.type == "QUOTED" or any(
                0 < right.pos.column - pos.column < pos.width for pos in doubtful
            )
            if kept or (is_move and not {left.key, right.key} & {",", ":"}):  # A move is kept as typed.
                spaced = right.pos.column > left.pos.column + left.pos.width
            else:
                spaced = self._spaced(left, right)
            pieces.append(" " * spaced + _spelled(right))
        return "".join(pieces)

    def _spaced(self, left: Token, right: Token) -> bool:
        if left.key in ("(", "[", ".") or right.key in (")", "]", ".", ",", ":"):
            return False
        if right.key in ("(", "[") and _place(left.pos) not in self._entries:
            is_value = left.type in ("WORD", "NUMBER", "QUOTED") or left.key in (")", "]", "result")
            return not is_value and _place(left.pos) not in self._signs
        return _place(left.pos) not in self._signs


def _is_pasted(line: indentation.Line) -> bool:
    """Whether a row is from a spreadsheet or from Markdown, or has a `#` that may belong to a cell."""
    if line.dialect is None:
        return False
    cells = (token.words.text for token in line.tokens if isinstance(token, Bar) and token.words)
    return line.dialect.pasted or any("#" in re.sub(QUOTED, "", cell) for cell in cells)


def _comment_after(last: Pos) -> str:
    return "".join(last.source_line[last.column - 1 + last.width :].partition("#")[1:]).rstrip()


def _spelled(token: Token) -> str:
    """Keywords in lower case, and plain quotes where the text holds none."""
    if token.type == "QUOTED" or (token.type == "FILE" and not re.match(r"[\w./\\-]", token.text)):
        inner, _ = inside_quotes(token)
        return f'"{inner}"' if _FITS_PLAIN_QUOTES.fullmatch(inner) else token.text
    return token.text if token.type in ("WORD", "NUMBER", "FILE", "PLAIN") else token.key


def _margin(text: str) -> int:
    return indentation.width(indentation.indent_of(text))


def _laid_out(source: Source, code: dict[int, _Line]) -> Iterator[str]:
    lines = dict(code)
    for number, text in enumerate(source.lines, 1):
        if number not in lines and "#" in text:
            lines[number] = _Line(comment=text[text.index("#") :].rstrip())
    numbers = sorted(lines)
    _indent_comments(source, lines, numbers)
    run: list[_Line] = []  # Neighbours whose comments line up.
    for before, number in zip([0, *numbers], numbers, strict=False):
        line = lines[number]
        gap = before and (number > before + 1 or line.apart) and not lines[before].code.endswith(":")
        if gap or not (line.code and line.comment and run and run[-1].comment and run[-1].code):
            yield from _with_comments(run)
            run = []
        if gap:
            yield ""
        run.append(line)
    yield from _with_comments(run)


def _indent_comments(source: Source, lines: dict[int, _Line], numbers: list[int]) -> None:
    """A comment goes with the code below it, unless it was indented further, to close the block above."""
    above: list[tuple[int, int]] = []  # The margin and depth of each line that is still open.
    waiting: list[int] = []
    for number in [*numbers, 0]:
        if number and not lines[number].code:
            waiting.append(number)
            continue
        below = lines[number] if number else _Line()
        margin = _margin(source.lines[number - 1]) if number else 0
        closing = True
        for each in waiting:
            own = _margin(source.lines[each - 1])
            depths = [depth for start, depth in above if margin < start <= own and depth > below.depth]
            closing = closing and bool(depths)
            lines[each].depth = max(depths) if closing else below.depth
            if below.apart and not closing:
                lines[each].apart, below.apart = True, False
        waiting = []
        above = [*(each for each in above if each[1] < below.depth), (margin, below.depth)]


def _with_comments(run: list[_Line]) -> Iterator[str]:
    texts = [INDENT * line.depth + line.code for line in run]
    width = max(map(columns, texts), default=0)
    for line, text in zip(run, texts, strict=True):
        padding = width - columns(text) + 2 if line.code and line.comment else 0
        yield text + " " * padding + line.comment
