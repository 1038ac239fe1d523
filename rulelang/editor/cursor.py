"""Finds the word at the cursor and the lines around it. It works on tokens, so the file need not parse."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from rulelang.diagnostics import RulesError
from rulelang.parsing import indentation
from rulelang.parsing.parser import expected
from rulelang.parsing.tokens import WORD, Token, scan
from rulelang.source import Pos, Source

Tokens = Sequence[Token]
_ENDS_IN_WORD = re.compile(rf"{WORD}\Z")
_OPEN_HOLE = re.compile(r"(?:\{\{|\{[^{}]*\}|[^{])*\{(?!\{)(?=[^{}]*\Z)")

# Until the next word is there, the parser takes these two for the names of traits.
_AFTER_ENTRY = {"starts": "in", "play": "with"}


@frozen
class Cursor:
    word: Token
    before: Tokens  # On its line and those that it continues, or between the braces if it is in a text.
    line: Tokens
    heads: Sequence[Tokens]  # The lines that it is indented under, outermost first.
    above: Sequence[Tokens]  # Those, and the earlier lines of the blocks that they open.
    in_text: bool = False

    @property
    def top(self) -> list[str]:
        """The words of the line that starts the declaration, without any `change` or `replace`."""
        return bare([*self.heads, self.line][0])

    @property
    def in_card(self) -> bool:
        return self.top[:1] in (["card"], ["kind"], ["cards"], ["every"])

    def expected(self) -> set[str]:
        """What the grammar allows here. It is empty if the line has gone wrong already."""
        if self.in_text:
            return set()
        if self.in_card and (word := _AFTER_ENTRY.get(" ".join(keys(self.before)))):
            return {word}
        tokens: list[Token] = []
        for head in self.heads:
            if head[0].key != "else":  # It would need its `if`, and changes nothing of what may follow.
                tokens += [*head, *(Token(mark, "", head[0].pos, "") for mark in ("_NL", "_INDENT"))]
        before = list(self.before)
        if keys(before[:1]) == ["else"] and len(before) > 1:
            before = before[2:] if before[1].key == ":" else before[1:]
        return expected([*tokens, *before])


def keys(tokens: Tokens) -> list[str]:
    return [token.key for token in tokens]


def bare(tokens: Tokens) -> list[str]:
    found = keys(tokens)
    return found[1:] if found[:1] in (["change"], ["replace"]) else found


def written(tokens: Tokens) -> str:
    return " ".join(token.text for token in tokens)


def _touches(token: Token, pos: Pos) -> bool:
    return token.pos.line == pos.line and 0 <= pos.column - token.pos.column <= token.pos.width


def cursor_at(pos: Pos) -> Cursor | None:
    """None unless the cursor touches a name, a keyword, or the name of a file."""
    for block in indentation.blocks(pos.source, []):
        for number, line in enumerate(block):
            for index, token in enumerate(line.tokens):
                if token.pos.line > pos.line:
                    return None
                if token.type in ("WORD", "FILE", "QUOTED") and _touches(token, pos):
                    found = Cursor(token, line.tokens[:index], line.tokens, *_around(block[: number + 1]))
                    is_text = token.type == "QUOTED" and line.tokens[0].key not in ("extends", "uses")
                    return _in_hole(found, pos) if is_text else found
    return None


def _around(lines: list[indentation.Line]) -> tuple[list[Tokens], list[Tokens]]:
    heads: list[Tokens] = []
    above: list[Tokens] = []
    depth = indentation.width(lines[-1].indent)
    for line in reversed(lines[:-1]):
        if line.tokens and indentation.width(line.indent) <= depth:
            above.append(line.tokens)
            if indentation.width(line.indent) < depth:
                heads.append(line.tokens)
                depth = indentation.width(line.indent)
    return heads[::-1], above[::-1]


def _in_hole(text: Cursor, pos: Pos) -> Cursor | None:
    line, quoted = pos.source_line, text.word.pos
    opened = _OPEN_HOLE.match(line[: pos.column - 1], quoted.column)
    if opened is None:
        return None
    last = quoted.column + quoted.width - 2
    end = line.find("}", opened.end(), last)
    try:
        tokens = scan(pos.source, pos.line, opened.end(), last if end < 0 else end)
    except RulesError:
        return None
    for index, token in enumerate(tokens):
        if token.type == "WORD" and _touches(token, pos):
            return evolve(text, word=token, before=tokens[:index], line=[*text.line, *tokens], in_text=True)
    return None


def cursor_for_typing(pos: Pos) -> tuple[Cursor, Pos] | None:
    """The cursor as if a word were begun there, and the stretch of that word that has been typed."""
    line = pos.source_line
    before, after = line[: pos.column - 1], line[pos.column - 1 :]
    begun = "" if _ENDS_IN_WORD.search(before[-100:]) else "_"
    closing = '"' * (line.replace('\\"', "").count('"') % 2)
    lines = list(pos.source.lines)
    lines[pos.line - 1] = before + begun + after + closing
    cursor = cursor_at(evolve(pos, source=Source(pos.source.name, "\n".join(lines))))
    if cursor is None:
        return None
    start = min(pos.column, cursor.word.pos.column + (cursor.word.type == "QUOTED"))
    return cursor, evolve(pos, column=start, width=pos.column - start)
