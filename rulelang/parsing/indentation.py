"""Lines and indentation: cuts a file into top-level blocks, and marks the nesting inside each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import define

from rulelang import limits
from rulelang.diagnostics import Diagnostic, RulesError, error
from rulelang.parsing import rows
from rulelang.parsing.tokens import OPENERS, Token, scan
from rulelang.source import JOINERS, Pos, Source

_OPERATORS = frozenset(
    {"+", "-", "*", "/", ",", "=", "+=", "and", "or", "if", "else", "where", "has", "when"}
)
_CONTINUES = _OPERATORS | {"for", "ruling", "from", "with", "until", "is", "along", "also", "at"}


@define
class Line:
    """A line together with the lines that continue it."""

    indent: str
    tokens: list[Token]
    broken: bool = False  # An error in it has been reported.
    open_brackets: int = 0
    dialect: rows.Dialect | None = None  # That of its table, if it is a row.

    def extend(self, tokens: list[Token]) -> None:
        self.tokens += tokens
        self.open_brackets += sum((token.key in ("(", "[")) - (token.key in (")", "]")) for token in tokens)


def blocks(source: Source, problems: list[Diagnostic]) -> Iterator[list[Line]]:
    """The top-level blocks of a file. It stops once `problems` has grown by more than anyone would read."""
    most = len(problems) + limits.SYNTAX_ERRORS
    block: list[Line] = []
    for line in _lines(source, problems):
        if block and _opens_block(line, block):
            yield block
            block = []
        if len(problems) > most:
            problems[most:] = [Diagnostic(problems[most].pos, limits.TOO_MANY_ERRORS)]
            return
        block.append(line)
    if block:
        yield block


def _lines(source: Source, problems: list[Diagnostic]) -> Iterator[Line]:
    line: Line | None = None
    head: Line | None = None  # The line that opens the table whose rows are being read.
    for number, text in enumerate(source.lines, 1):
        if not text or text.isspace():
            continue
        indent = indent_of(text)
        files = line is not None and _lists_more_files(line, indent, text)
        tokens, faults = _tokens(source, number, files)
        if not (tokens or faults):
            continue
        if line and not faults and (files or _continues(line, indent, tokens[0])):
            line.extend(tokens)
            continue
        head = line if line and rows.opens_table(line.tokens) and not line.dialect else head
        dialect = None
        if head and line:
            dialect = line.dialect or rows.Dialect(text)
            if dialect.holds(text, indented=width(indent) > width(head.indent)):
                tokens, faults = _cells(dialect, source, number)
                indent = head.indent + "    "
            else:
                head = dialect = None
        if tokens or faults:
            problems += faults
            if line:
                yield line
            line = Line(indent, [], bool(faults), dialect=dialect)
            line.extend(tokens)
    if line:
        yield line


def _tokens(source: Source, number: int, files: bool) -> tuple[list[Token], Sequence[Diagnostic]]:
    """The tokens of a line as far as its first fault, and that fault."""
    try:
        return [token for token in scan(source, number, files=files) if token.type != "COMMENT"], ()
    except RulesError as failure:
        at = failure.problems[0].pos
        return scan(source, number, 0, at.column - 1, files) if at and at.column > 1 else [], failure.problems


def _cells(dialect: rows.Dialect, source: Source, number: int) -> tuple[list[Token], Sequence[Diagnostic]]:
    try:
        return dialect.tokens(source, number), ()
    except RulesError as failure:
        return [], failure.problems


def _lists_more_files(line: Line, indent: str, text: str) -> bool:
    if line.broken or line.tokens[0].key not in ("extends", "uses") or width(indent) <= width(line.indent):
        return False
    if line.dialect or any(token.type == "WORD" or token.key not in ("", ",") for token in line.tokens[1:]):
        return False  # Something of this name, as no word is reserved.
    return len(line.tokens) == 1 or line.tokens[-1].key == "," or text.lstrip().startswith(",")


def indent_of(text: str) -> str:
    lead = text[: len(text) - len(text.lstrip(" \t" + JOINERS))]
    return "".join(character for character in lead if character not in JOINERS)


def width(indent: str) -> int:
    return len(indent.expandtabs(4))


def _continues(line: Line, indent: str, first: Token) -> bool:
    if line.broken or line.tokens[-1].key == ":" or (line.dialect and line.dialect.pasted):
        return False
    if line.open_brackets > 0 and first.key in (")", "]"):
        return True
    return width(indent) > width(indent_of(line.tokens[0].pos.source_line)) and (
        line.open_brackets > 0
        or line.tokens[-1].key in _OPERATORS
        or first.key in _CONTINUES
        or first.type == "QUOTED"
    )


def _opens_block(line: Line, block: list[Line]) -> bool:
    """A declaration starts a block however it is indented, so that pasted text keeps its meaning."""
    head = block[0]
    if line.dialect:
        return False
    if not line.indent or (line.indent != head.indent and head.indent.startswith(line.indent)):
        return True
    if line.indent == head.indent:
        return True
    if len(line.tokens) < 2 or line.tokens[0].key not in OPENERS:
        return False
    word, after = line.tokens[0].key, line.tokens[1]
    heading = {token.key for token in head.tokens[:2]}
    if word in ("set", "players") and (head.broken or "scenario" in heading):
        return False
    if word == "set" and _among_statements(line, block, heading):
        return False
    if word == "step" and (head.broken or heading & {"turn", "setup"}):
        return False
    if word in ("turn", "setup") and after.key == ":":
        return len(line.tokens) == 2
    return after.type != "SIGN" and after.key not in ("cannot", "wins", "is", "in")


def _among_statements(line: Line, block: list[Line], heading: set[str]) -> bool:
    """Whether a line stands where something is done in play, and so was meant as a statement."""
    lines = [each for each in block if each.tokens]
    at = next((n for n in reversed(range(len(lines))) if len(lines[n].indent) < len(line.indent)), None)
    if at is None or lines[at].tokens[-1].key != ":":
        return False
    lined_up = at == len(lines) - 1 or lines[at + 1].indent == line.indent
    return lined_up and (at > 0 or bool(heading & {"step", "move", "event", "define"}))


def nested(block: list[Line]) -> list[Token]:
    """The tokens of a block, with _NL, _INDENT and _DEDENT among them."""
    tokens: list[Token] = []
    levels = [block[0].indent]
    branches: dict[str, int] = {}  # At each indentation, the length of the chain of `else if` so far.
    above: Token | None = None
    for line in block:
        first, last = line.tokens[0], line.tokens[-1]
        check_brackets(line.tokens)
        if not (line.indent.startswith(levels[-1]) or levels[-1].startswith(line.indent)):
            message = "this block is indented with both tabs and spaces, so its nesting is unclear: use one"
            raise error(Pos(first.pos.source, first.pos.line, 1, len(line.indent)), message)
        if above and len(line.indent) > len(levels[-1]):
            if above.key != ":":
                raise _no_colon(above, first, inside=len(levels) > 1)
            levels.append(line.indent)
            tokens.append(Token("_INDENT", "", first.pos, ""))
            if len(levels) > limits.NESTING + 1:
                raise error(first.pos, limits.TOO_DEEP)
        elif above and above.key == ":":
            raise _empty_block(above)
        while len(line.indent) < len(levels[-1]):
            levels.pop()
            tokens.append(Token("_DEDENT", "", first.pos, ""))
        if line.indent != levels[-1]:
            raise error(first.pos, "this line's indentation matches none of the lines above it")
        branches[line.indent] = branches.get(line.indent, 0) + 1 if first.key == "else" else 0
        if branches[line.indent] > limits.NESTING:
            raise error(first.pos, limits.TOO_DEEP)
        tokens += [*line.tokens, Token("_NL", "", _just_after(last), "")]
        above = last
    if above and above.key == ":":
        raise _empty_block(above)
    return tokens + [Token("_DEDENT", "", tokens[-1].pos, "") for _ in levels[1:]]


def _just_after(token: Token) -> Pos:
    return Pos(token.pos.source, token.pos.line, token.pos.column + token.pos.width)


def _no_colon(above: Token, first: Token, inside: bool) -> RulesError:
    if inside:
        message = "this line is indented further than the one above: line them up, or end that one with `:`"
        return error(first.pos, message)
    return error(_just_after(above), "the next line is indented, so this one should end with a colon (`:`)")


def _empty_block(colon: Token) -> RulesError:
    return error(colon.pos, "nothing is indented under this line: indent the lines that belong to it")


def check_brackets(tokens: list[Token]) -> None:
    opened: list[Token] = []
    for token in tokens:
        if token.key in ("(", "["):
            opened.append(token)
            if len(opened) > limits.NESTING:
                raise error(token.pos, limits.TOO_DEEP)
        elif token.key in (")", "]"):
            if not opened:
                raise error(token.pos, f"this `{token.key}` closes no bracket")
            opened.pop()
    if opened:
        raise error(opened[-1].pos, f"this `{opened[-1].key}` is never closed")
