"""Follows `extends` and `uses` from file to file, even where the rules do not load."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from rulelang import limits
from rulelang import syntax as s
from rulelang.diagnostics import RulesError
from rulelang.files import lookup, reading, sheets
from rulelang.parsing import indentation, lists
from rulelang.parsing.parser import parse_block
from rulelang.source import Source, fold

Stamps = dict[Path, tuple[int, int, int] | None]


def real(path: str | Path) -> Path:
    """The one name of a file, however it was reached."""
    try:
        return Path(os.path.realpath(path))
    except ValueError:  # No file can have this name.
        return Path(path)


@lru_cache(maxsize=64)
def opening(text: str) -> tuple[s.Node, ...]:
    """The heading and the links of a file. The rest is not parsed."""
    found: list[s.Node] = []
    for block in indentation.blocks(Source("", text), []):
        if block[0].tokens and block[0].tokens[0].key in ("extends", "uses", "game"):
            with contextlib.suppress(RulesError):
                found += parse_block(block)
    return tuple(found)


def links_in(source: Source) -> list[s.Link]:
    return [node for node in opening(source.text) if isinstance(node, s.Link)]


@lru_cache(maxsize=64)
def _list_links(text: str) -> tuple[s.Link, ...]:
    return tuple(filter(None, map(lists.link_in, indentation.blocks(Source("", text), []))))


def lists_in(source: Source) -> dict[Path, s.Link]:
    """The card lists that a file names, be they there or not. The links' places have no file name."""
    found = {}
    for link in _list_links(source.text):
        with contextlib.suppress(RulesError):
            found[real(sheets.locate(Path(source.name).parent, link))] = link
    return found


def target(source: Source, name: str) -> Path | None:
    """The file that `extends NAME` means in `source`."""
    name = name.replace("\\", "/")
    if name.startswith("//") or "\0" in name:
        return None
    near = lookup.beside(Path(source.name).parent, name)
    if near and real(near) != real(source.name):
        return near
    return lookup.shipped().get(fold(lookup.stem(Path(name)) or name))


def read(path: Path) -> Source:
    """A file that cannot be read counts as empty here. Loading it says what is wrong."""
    try:
        return reading.read(path)
    except RulesError:
        return Source(str(path), "")


class Reach:
    """Some files and all that they build on. `opened` holds the texts to take in place of those on disk.

    With `within`, only shipped files and those under that folder are read.
    """

    def __init__(
        self, roots: Iterable[Source], opened: Mapping[Path, Source] | None = None, within: Path | None = None
    ) -> None:
        self._within = within
        self.sources: dict[Path, Source] = {}  # Each comes after those that it builds on.
        self.folders: set[Path] = set()  # Where a file that is missing would appear.
        self.lists: set[Path] = set()
        self._opened, self._seen = opened or {}, set[Path]()
        for root in roots:
            self._add(root, 0)

    def _add(self, source: Source, depth: int) -> None:
        self._seen.add(real(source.name))
        self.lists |= lists_in(source).keys()
        for link in links_in(source) if depth <= limits.NESTING else ():
            path = target(source, link.target)
            if path is None and not link.target.replace("\\", "/").startswith("//"):
                self.folders.add(real((Path(source.name).parent / link.target).parent))
            elif path and real(path) not in self._seen and self._may_read(real(path)):
                self._add(self._opened.get(real(path)) or read(path), depth + 1)
        self.sources[real(source.name)] = source

    def _may_read(self, path: Path) -> bool:
        return not self._within or path.is_relative_to(self._within) or path.is_relative_to(lookup.SHIPPED)

    @property
    def has_game(self) -> bool:
        return any(isinstance(node, s.Heading) for one in self.sources.values() for node in opening(one.text))

    def stamps(self) -> Stamps:
        """Something that differs once any of the files has been saved, removed or supplied."""
        neighbours = (path for folder in self.folders for path in lookup.rules_in(folder).values())
        return stamps([*self.sources, *self.lists, *neighbours])


def stamps(paths: Iterable[Path]) -> Stamps:
    found: Stamps = dict.fromkeys(paths)
    for path in found:
        with contextlib.suppress(OSError, ValueError):
            status = path.stat()
            found[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return found
