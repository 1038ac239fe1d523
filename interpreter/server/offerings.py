"""The games and house rules that the lobby offers. A client names one by its key, never by a path."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from interpreter.looks import title_of
from interpreter.server import limits
from interpreter.server.messages import Message, Refused
from interpreter.server.workers import LOADING
from rulelang.diagnostics import RulesError
from rulelang.files import catalogue, lookup


@frozen
class Offering:
    key: str
    path: Path
    title: str
    description: str
    is_game: bool
    bases: frozenset[str]  # The files of the game that it is, or that it builds on.

    def fits(self, game: Offering) -> bool:
        return not self.is_game and self.bases <= game.bases


def files_in(folder: Path) -> list[Path]:
    """The rules files of the served folder, without any link that leads out of it."""
    paths = lookup.rules_in(folder).values()
    inside = [
        path for path in paths if path.is_file() and Path(os.path.realpath(path)).is_relative_to(folder)
    ]
    return inside[: limits.FILES_LISTED]


def shelf() -> list[Path]:
    """The shipped games and house rules."""
    with LOADING:
        return [lookup.shipped()[entry.name] for entry in catalogue.catalogue()]


def _offering(path: Path, key: str) -> Offering | None:
    with LOADING:
        layers = lookup.gather([path], [])
    own = next(layer for layer in layers if layer.named)
    heading = own.file.heading
    if own.file.scenarios and not (own.file.parts or heading):  # Scenarios alone change nothing.
        return None
    title = heading.title if heading else title_of(lookup.stem(path) or path.name)
    bases = frozenset(os.path.realpath(layer.file.source.name) for layer in layers if layer.base)
    return Offering(key, path, title, heading.description if heading else "", own.base, bases)


class Offerings:
    def __init__(self, folder: Path, named: Sequence[str], settings: Mapping[str, object]) -> None:
        """`named` and `settings` are those of the command line, which the lobby starts from."""
        self.folder, self._settings = folder.resolve(), dict(settings)
        self._named = [lookup.locate(name).resolve() for name in named]
        self._known: dict[str, Offering] = {}
        games = [layer for layer in lookup.gather(self._named, []) if layer.base and layer.file.heading]
        self.game = Path(games[-1].file.source.name).resolve() if games else self._named[0]
        self._paths = [self.game, *self._named]

    @property
    def own_variant(self) -> str | None:
        """The key of the last variant in the served folder that the command line names."""
        own = [path for path in self._named if path != self.game and path.parent == self.folder]
        return f"file:{own[-1].name}" if own else None

    def _key(self, path: Path) -> str:
        if name := lookup.shipped_name(path):
            return name
        return f"file:{path.name}" if path.parent == self.folder else f"named:{self._paths.index(path)}"

    def listing(self) -> dict[str, Any]:
        """Read the folder afresh."""
        known, broken = {}, []
        for path in dict.fromkeys([*self._paths, *files_in(self.folder), *shelf()]):
            try:
                if offering := _offering(path, self._key(path)):
                    known[offering.key] = offering
            except RulesError:
                broken.append(path.name)
        self._known = known
        games = [each for each in known.values() if each.is_game]
        ticked = [key for path in self._named if (key := self._key(path)) in known and not known[key].is_game]
        return {
            "games": [
                _entry(game) | {"extras": [key for key, each in known.items() if each.fits(game)]}
                for game in games
            ],
            "extras": [_entry(each) for each in known.values() if not each.is_game],
            "broken": broken,
            "start": {
                "game": self._key(self.game),
                "extras": ticked,
                "settings": {name.strip(): str(value).strip() for name, value in self._settings.items()},
            },
        }

    def named(self, keys: Sequence[str]) -> list[Offering]:
        if not self._known.keys() >= set(keys):
            self.listing()
        known = self._known
        if not known.keys() >= set(keys):
            raise Refused("Those rules are not on offer any more. Reload the page.")
        return [known[key] for key in keys]

    def ticked(self, message: Message) -> list[Offering]:
        """The house rules that a message asks for, as they stack."""
        return self.named(message.each("extras", str, limits.FILES_LISTED))

    def chosen(self, message: Message) -> Path:
        """The game that a message names, or else the command's."""
        with contextlib.suppress(Refused):
            if message.has("game"):
                return self.named([message.get("game", str)])[0].path
        return self.game

    def fitting(self, layers: Sequence[lookup.Layer]) -> list[str]:
        """The keys of the house rules that can be stacked on these files, and are not among them."""
        files = {os.path.realpath(layer.file.source.name) for layer in layers}
        if not self._known:
            self.listing()
        return [
            key
            for key, each in self._known.items()
            if not each.is_game and each.bases <= files and os.path.realpath(each.path) not in files
        ]


def _entry(offering: Offering) -> dict[str, Any]:
    file = None if lookup.shipped_name(offering.path) else offering.path.name
    return {"key": offering.key, "title": offering.title, "description": offering.description, "file": file}
