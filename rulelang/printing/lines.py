"""Lines that know where they may be broken, and tables whose columns line up."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence

from attrs import frozen

WIDTH = 110
INDENT = "    "


@frozen
class Break:
    """A space at which a long line may go on in the next. Lower ranks are taken first."""

    rank: int
    quote: str = ""  # Inside a text, the quote that closes one half and opens the other.


Pieces = list[str | Break]


def flat(words: Pieces) -> str:
    return "".join(word if isinstance(word, str) else " " for word in words)


def joined(items: Iterable[Pieces], rank: int) -> Pieces:
    """The items with commas between them."""
    words: Pieces = []
    for item in items:
        words += [",", Break(rank), *item] if words else item
    return words


def wrapped(words: Pieces, depth: int) -> list[str]:
    """One line of the language, on as many lines of the file as it needs."""
    lines, lead, start = [], INDENT * depth, 0
    # The continuation of a block's header is indented deeper than the block's body.
    hanging = INDENT * (depth + 1 + (words[-1] == ":"))
    while cut := _cut(words, start, len(lead), len(hanging)):
        at, quote = cut
        lines.append(lead + flat(words[start:at]) + quote)
        lead, start = hanging + quote, at + 1
    return [*lines, lead + flat(words[start:])]


def _cut(words: Pieces, start: int, used: int, hanging: int) -> tuple[int, str] | None:
    """Where to break: the last lowest-ranked break that fits, or else the first. None if it all fits."""
    fitting: list[tuple[int, int, str]] = []
    for at in range(start, len(words)):
        word = words[at]
        if isinstance(word, Break) and (used < WIDTH or not fitting):
            stub = used < hanging + 12 or (bool(word.quote) and used < WIDTH - 30)
            fitting.append((word.rank + 1000 * stub, -at, word.quote))
        used += 1 if isinstance(word, Break) else len(word)
        if used > WIDTH and fitting:
            _, back, quote = min(fitting)
            return -back, quote
    return None


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The rows of a table. A cell that is far too wide for a line does not widen its column."""
    widths: dict[int, int] = {}
    for row in rows:
        for column, cell in enumerate(row):
            if (width := columns(cell)) <= WIDTH:
                widths[column] = max(widths.get(column, 0), width)

    def padded(column: int, cell: str) -> str:
        return cell + " " * (widths.get(column, 0) - columns(cell))

    return [" | ".join([*(padded(*each) for each in enumerate(row[:-1])), row[-1]]).rstrip() for row in rows]
