"""The games and house rules that ship with the package."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from attrs import frozen

from rulelang.files import lookup
from rulelang.source import fold


@frozen
class Entry:
    name: str  # What `load` and the commands take.
    title: str
    description: str
    games: tuple[str, ...]  # Those that a house rule can be stacked on; empty for a game or an edition.


@cache
def catalogue() -> tuple[Entry, ...]:
    """The games first, then the house rules of each."""
    stacks = {name: lookup.gather([name], []) for name in lookup.shipped()}
    headings = {name: next(x for x in stack if x.named).file.heading for name, stack in stacks.items()}
    bases = {name: {layer.shipped for layer in stack if layer.base} for name, stack in stacks.items()}
    playable = [name for name, heading in headings.items() if heading and heading.role != "variant"]
    entries = [
        Entry(
            name,
            heading.title,
            heading.description,
            () if name in playable else tuple(game for game in playable if bases[name] <= bases[game]),
        )
        for name, heading in headings.items()
        if heading
    ]
    return tuple(sorted(entries, key=lambda entry: (entry.games, entry.name)))


def games() -> tuple[Entry, ...]:
    """The games and editions, by name."""
    return tuple(entry for entry in catalogue() if not entry.games)


def house_rules(game: str) -> tuple[Entry, ...]:
    """The house rules that can be stacked on a shipped game or edition; none for any other name."""
    return tuple(entry for entry in catalogue() if fold(game) in entry.games)


def game_of(layers: Iterable[lookup.Layer]) -> str | None:
    """The shipped game or edition that loaded rules build on. `layers` is `loaded.merged.layers`."""
    found = [layer.shipped for layer in layers if layer.shipped and layer.base and layer.file.heading]
    return found[-1] if found else None
