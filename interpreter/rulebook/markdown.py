"""A rulebook as Markdown, in which no title or text can become markup."""

from __future__ import annotations

import re
from collections.abc import Iterator

from interpreter.game import Rules
from interpreter.rulebook.blocks import Bullet, Bullets, Element, Grid, Paragraph, Title
from interpreter.rulebook.book import book

SIGNATURE = "Made from the rules file by rulelang."
_MARKUP = re.compile(
    r"""[\\`*\[\]|~#$@]
    | (?<![^\W_])_ | _(?![^\W_])    # Between letters, an underscore is plain.
    | :(?=//) | (?<=www)\.          # These would become links.
    | ^[-+=]""",
    re.VERBOSE | re.IGNORECASE,
)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def escape(text: str) -> str:
    text = _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
    # Not every reader of Markdown takes a backslash before these.
    return re.sub(r"&(?=\S)", "&amp;", text).replace("<", "&lt;").replace(">", "&gt;").replace("\n", "<br>")


def _item(item: Bullet, colon: str, bullet: str, indent: str = "") -> Iterator[str]:
    term = item.term and f"**{escape(item.term)}{colon * bool(item.text)}**"
    yield f"{indent}{bullet} {f'{term} {escape(item.text)}'.strip()}"
    for inner in item.inner:
        yield from _item(inner, colon, "-", indent + " " * (len(bullet) + 1))


def _grid(grid: Grid) -> Iterator[str]:
    rows = [list(grid.headings)]
    rows += [[f"{r.family.mark} {r.cells[0]}" if r.family else r.cells[0], *r.cells[1:]] for r in grid.rows]
    for number, cells in enumerate(rows):
        yield f"| {' | '.join(map(escape, cells))} |"
        if number == 0:
            yield "| --- " * len(cells) + "|"


def _lines(block: Element, colon: str) -> Iterator[str]:
    if isinstance(block, Title):
        yield f"{'#' * block.level} {escape(block.text)}"
    elif isinstance(block, Paragraph):
        yield escape(block.text)
    elif isinstance(block, Bullets):
        for number, item in enumerate(block.items, 1):
            yield from _item(item, colon, f"{number}." if block.numbered else "-")
    else:
        yield from _grid(block)


def rulebook_markdown(rules: Rules) -> str:
    colon = escape(rules.language.tr(":"))
    signed = rules.language.tr("Made from the rules file by rulelang.")
    # The command knows its own files by the English words.
    end = f"*{SIGNATURE}*\n" if signed == SIGNATURE else f"*{escape(signed)}*\n\n<!-- {SIGNATURE} -->\n"
    return "\n\n".join([*("\n".join(_lines(block, colon)) for block in book(rules)), end])
