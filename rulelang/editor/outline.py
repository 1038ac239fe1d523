"""The declarations of a file, read from its lines, so that one with a mistake in it keeps its place."""

from __future__ import annotations

from itertools import takewhile

from attrs import frozen

from rulelang.diagnostics import printable
from rulelang.editor.cursor import written
from rulelang.parsing import indentation
from rulelang.parsing.tokens import OPENERS, Token, inside_quotes, unescape
from rulelang.source import Pos, Source
from rulelang.syntax import NAMELESS

_VERBS = ("change", "replace", "remove")
_INNER = ("step", "play", "answer", "before", "after", "instead", "whenever", "forbid", "waive")


@frozen
class Item:
    name: str
    kind: str
    detail: str
    name_pos: Pos
    first: Pos
    last: Pos
    items: tuple[Item, ...] = ()


def outline(source: Source) -> list[Item]:
    blocks = ([line for line in block if line.tokens] for block in indentation.blocks(source, []))
    return [item for block in blocks if block and (item := _declaration(block))]


def _name(token: Token) -> str:
    text = unescape(inside_quotes(token)[0]) if token.type == "QUOTED" else token.text
    return printable(text).strip() or token.text


def _declaration(block: list[indentation.Line]) -> Item | None:
    tokens = block[0].tokens
    lead = int(tokens[0].key in _VERBS and len(tokens) > 1)
    kind = tokens[lead].key
    if kind not in {*OPENERS, *NAMELESS, "row", "every"} - {"language", "extends", "uses"}:
        return None
    at = lead + (kind not in NAMELESS) + (kind == "cards")
    if at >= len(tokens) or tokens[at].type == "SIGN":
        return None
    name, last = tokens[at], block[-1].tokens[-1].pos
    return Item(
        _name(name), kind, written(tokens[:at]), name.pos, tokens[0].pos, last, _inside(kind, block[1:])
    )


def _inside(kind: str, lines: list[indentation.Line]) -> tuple[Item, ...]:
    """A table's rows, a phase's steps, a rule's clauses, and how a card is played."""
    found = []
    for number, line in enumerate(lines):
        first = line.tokens[0]
        if indentation.width(line.indent) > indentation.width(lines[0].indent):
            continue
        if kind in ("table", "cards"):
            row = "row" if kind == "table" else "card"
            found += [Item(_name(first), row, "", first.pos, first.pos, line.tokens[-1].pos)] * (number > 0)
        elif first.key in _INNER and kind in ("setup", "turn", "rule", "card", "kind", "every"):
            end = next(
                (n for n in range(number + 1, len(lines)) if lines[n].indent == line.indent), len(lines)
            )
            words = list(takewhile(lambda token: token.key not in ("", ":", "when", "with"), line.tokens))
            words = (
                words[1:2] or words if first.key == "step" else words[: 1 if first.key == "whenever" else 4]
            )
            last = lines[end - 1].tokens[-1].pos
            found.append(
                Item(written(words), first.key, "step" * (first.key == "step"), words[0].pos, first.pos, last)
            )
    return tuple(found)
