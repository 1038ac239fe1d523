"""What a rulebook is made of, whether it becomes Markdown or HTML. Every string is plain text."""

from __future__ import annotations

from attrs import frozen

from interpreter.looks import Family


@frozen
class Title:
    level: int
    text: str


@frozen
class Paragraph:
    text: str


@frozen
class Bullet:
    term: str
    text: str
    inner: tuple[Bullet, ...] = ()


@frozen
class Bullets:
    items: tuple[Bullet, ...]
    numbered: bool = False


@frozen
class Row:
    cells: tuple[str, ...]
    card: str | None = None  # Pictured beside the row, where there are pictures.
    family: Family | None = None


@frozen
class Grid:
    headings: tuple[str, ...]
    rows: tuple[Row, ...]


Element = Title | Paragraph | Bullets | Grid


def grid(headings: tuple[str, ...], rows: list[Row]) -> Grid:
    """A table without the columns that no row fills."""
    kept = [n for n in range(len(headings)) if any(row.cells[n] for row in rows)]
    return Grid(
        tuple(headings[n] for n in kept),
        tuple(Row(tuple(row.cells[n] for n in kept), row.card, row.family) for row in rows),
    )
