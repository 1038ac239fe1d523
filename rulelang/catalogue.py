"""The games and house rules that ship with the package."""

from __future__ import annotations

from functools import cache

from attrs import frozen

from rulelang import files


@frozen
class Entry:
    name: str
    title: str
    description: str
    games: tuple[str, ...]  # Those that a house rule can be stacked on; empty for a game or an edition.


@cache
def catalogue() -> tuple[Entry, ...]:
    """The games first, then the house rules of each."""
    stacks = {name: files.gather([name], []) for name in files.shipped()}
    headings = {name: next(x for x in stack if x.named).file.heading for name, stack in stacks.items()}
    bases = {name: {layer.shipped for layer in stack if layer.base} for name, stack in stacks.items()}
    games = [name for name, heading in headings.items() if heading and heading.role != "variant"]
    entries = [
        Entry(
            name,
            heading.title,
            heading.description,
            () if name in games else tuple(g for g in games if bases[name] <= bases[g]),
        )
        for name, heading in headings.items()
        if heading
    ]
    return tuple(sorted(entries, key=lambda entry: (entry.games, entry.name)))
