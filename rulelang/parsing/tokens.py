"""Cuts one line into tokens."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from attrs import define

from rulelang import limits
from rulelang.diagnostics import error
from rulelang.source import JOINERS, QUOTED, QUOTES, SOFT_ENDS, Pos, Source, fold

# \w leaves out the combining marks that many scripts spell their words with.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff\u0e31-\u0ecd"
WORD = rf"[^\W\d][\w{_MARKS}{JOINERS}]*"
PLAYER_NAME = rf"{WORD}(?:[-'’][\w{_MARKS}{JOINERS}]+)*"
# The words that start a declaration.
OPENERS = frozenset(
    """always card cards change counter define edition event extends game hint kind language move players
    remove replace rule scenario set setting setup step table trait turn uses variant zone""".split()  # noqa: SIM905
)
_COMMON = rf"(?P<space>[ \t\f{JOINERS}]+)|(?P<COMMENT>\#.*)|(?P<QUOTED>{QUOTED})"
_TOKEN = re.compile(
    rf"{_COMMON}|(?P<WORD>{WORD})|(?P<NUMBER>[0-9]\w*)|(?P<SIGN>[-+*<>!]=|[-–−+*/<>=:,.|@()\[\]])"
)
_PLAYER = re.compile(rf"(?P<WORD>{PLAYER_NAME})")
_SEATS = re.compile(r"[ \t]+players\s[^#]*", re.IGNORECASE)
_SCENARIO = re.compile(r"\s*scenario\s", re.IGNORECASE)
_FILE_NAMES = re.compile(rf"{_COMMON}|(?P<SIGN>,)|(?P<FILE>[\w{_MARKS}./\\-]+)")
_HINTS = {
    "'": 'a text goes in double quotes: "like this"',
    ";": "put each statement on a line of its own, with no `;`",
    "{": "a block starts with a colon and is indented; `{` belongs only inside a text",
    "$": "write a number with digits alone",
    "≥": "write `>=`",
    "≤": "write `<=`",
    "≠": "write `is not`",
    "×": "write `*`",
    "&": "write `and`",
    "!": "write `not`",
    "`": "leave out the marks that set the rules off on a page",
    "%": "write `mod` for the remainder of a division",
}


@define
class Token:
    type: str  # WORD, NUMBER, QUOTED, FILE, SIGN or COMMENT, until the parser gives it a terminal's name.
    text: str
    pos: Pos
    key: str  # The folded word, or the sign; empty for the other types.


def check_length(source: Source, number: int) -> None:
    if (length := len(source.lines[number - 1])) > limits.LINE_CHARACTERS and not source.is_save:
        message = f"this line has {length:,} characters; the limit is {limits.LINE_CHARACTERS:,} a line"
        raise error(Pos(source, number), message)


def scan(
    source: Source, number: int, start: int = 0, end: int | None = None, files: bool = False
) -> list[Token]:
    """The tokens of line `number`, or of a stretch of it. With `files`, it goes on with a list of files."""
    check_length(source, number)
    line = source.lines[number - 1]
    tokens: list[Token] = []
    pattern, at, stop = _FILE_NAMES if files else _TOKEN, start, len(line) if end is None else end
    joined = _joined_names(source).get(number)
    while at < stop:
        match = pattern.match(line, at, stop)
        if joined and (name := _PLAYER.match(line, at, stop)) and fold(name[0]) in joined:
            match = name
        if match is None:
            raise error(Pos(source, number, at + 1), _stray(line, at))
        kind, text = match.lastgroup or "", match.group()
        if kind != "space":
            pos = Pos(source, number, at + 1, len(text))
            if kind == "NUMBER":
                _check_number(text, pos)
            key = fold(text) if kind == "WORD" else "" if kind != "SIGN" else "-" if text in "–−" else text
            if key in ("extends", "uses") and not tokens and end is None and _names_files(line, match.end()):
                pattern = _FILE_NAMES
            tokens.append(Token(kind, text, pos, key))
        at = match.end()
    return tokens


@lru_cache(maxsize=8)
def _joined_names(source: Source) -> dict[int, set[str]]:
    """For each line of a scenario, those of its players' names that have a hyphen or an apostrophe.

    Only these are read as one word, so `a-b` is still a subtraction everywhere else.
    """
    found: dict[int, set[str]] = {}
    names: set[str] | None = None
    margin, seating = 0, False
    for number, line in enumerate(source.lines, 1):
        code = line.partition("#")[0].rstrip()
        depth = len(code) - len(code.lstrip())
        if _SCENARIO.match(code):
            names, margin = set(), depth
        elif code and depth <= margin:
            names = None
        elif code and names is not None:
            if seating or _SEATS.match(code):
                names |= {fold(name) for name in _PLAYER.findall(code) if not re.fullmatch(WORD, name)}
                seating = code.endswith(",")
            found[number] = names
    return found


def _names_files(line: str, at: int) -> bool:
    return not re.match(r"\s*(?:[-+*]?=|[:|(\[]|\.\w|cannot\b)", line[at:])


def _check_number(text: str, pos: Pos) -> None:
    if not (text.isascii() and text.isdigit()):
        raise error(pos, f"`{text[:40]}` is not a number or a name: write a number with digits alone")
    if len(text.lstrip("0")) > 19 or whole_number(text) > limits.LARGEST_NUMBER:
        raise error(pos, limits.TOO_LARGE)


def grouped_numbers(tokens: Sequence[Token]) -> Iterator[Pos]:
    """Numbers with commas between them that look like one, such as `1,000`, or `2,5` in `2,5, 3`."""
    shape = ""  # A character for each token: 9 for a number, `,` for a comma with no space after it.
    for token, after in pairwise([*tokens, *tokens[-1:]]):
        end = (token.pos.line, token.pos.column + token.pos.width)
        comma = "," if end == (after.pos.line, after.pos.column) else ";"
        shape += "9" if token.type == "NUMBER" else comma if token.key == "," else " "
    for run in re.finditer("9(?:,9)+", shape):
        pos = tokens[run.start()].pos.through(tokens[run.end() - 1].pos)
        among_spaced = shape[: run.start()].endswith("9;") or shape.startswith(";9", run.end())
        if among_spaced or re.fullmatch(r"[1-9]\d?(?:,\d{3})+", pos.text) or re.search(r",0\d", pos.text):
            yield pos


def whole_number(digits: str) -> int:
    return int(digits.lstrip("0") or "0")


def _stray(line: str, at: int) -> str:
    character = line[at]
    if at and (owned := re.match(r"\w['’]s (\w+)", line[at - 1 :])):
        return f"write a dot in place of `{character}s`, as in `me.{owned[1][:40]}`"
    if any(character == start for start, _ in QUOTES):
        return "this text has no closing quote on its line"
    if character == "{" and re.search(r"\bsay\s*$", line[max(0, at - 40) : at], re.IGNORECASE):
        return 'what is said goes in double quotes: `say "…"`'
    plain = unicodedata.normalize("NFKC", character)  # Such as the wide signs of an East Asian keyboard.
    hint = _HINTS.get(character) or (
        f"write `{plain}`" if plain != character and _TOKEN.fullmatch(plain) else ""
    )
    name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
    shown = f"`{character}`" if "!" <= character <= "~" and character != "`" else f"the character {name}"
    return f"{shown} has no meaning here{hint and ': '}{hint}"


def inside_quotes(token: Token) -> tuple[str, int]:
    """What stands between a text's quotes, escapes and all, and its offset in the line."""
    inner, offset = token.text[1:-1], token.pos.column
    if token.text[0] in "«»":  # French sets guillemets off with spaces.
        return inner.strip(" "), offset + len(inner) - len(inner.lstrip(" "))
    return inner, offset


def unescape(text: str) -> str:
    return re.sub(rf"\\([\\\"”»“«’])|\\n|[{SOFT_ENDS}]", lambda found: found[1] or "\n", text)


def quote(text: str) -> str:
    """`text` as it is written in a rules file, with nothing in it read as a `{value}`."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("{", "{{").replace("}", "}}")
    return '"' + re.sub(rf"\r\n?|[\n{SOFT_ENDS}]", r"\\n", escaped) + '"'
