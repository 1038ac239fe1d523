"""Keeps a name that arrives in a later release from breaking a file that already declares it.

In that file, and in those that extend it, the name keeps their meaning. The other files get the same part
under another name, so the merged rules are ordinary rules, and can be shown and saved.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from attrs import evolve

from rulelang import syntax as s
from rulelang.files.lookup import SHIPPED, Layer
from rulelang.vocabulary import LATER_FUNCTIONS

_OWN_NAMES = ("move", "rule", "step", "trait")  # Each of these kinds has a set of names to itself.


@cache
def _released() -> dict[str, frozenset[str]]:
    lines = (SHIPPED / "released.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split(":") for line in lines if not line.startswith("#"))
    return {file: frozenset(names.split()) for file, names in pairs}


def _key(part: s.Part) -> tuple[str, str]:
    return "" if part.kind in s.VALUES else part.kind, part.name.key


def with_own_names(layers: Sequence[Layer]) -> Sequence[Layer]:
    shipped = {
        _key(part): (layer.shipped, part.kind)
        for layer in layers
        for part in layer.file.parts
        if layer.shipped and part.action in ("add", "put") and part.kind in (*s.VALUES, *_OWN_NAMES)
    }
    declaring: dict[str, set[int]] = {}
    defining: dict[str, set[int]] = {}
    written = [(layer, part) for layer in layers if not layer.shipped for part in layer.file.parts]
    for layer, part in written:
        file, kind = shipped.get(_key(part), ("", ""))
        if file and (part.action == "add" or (part.action == "put" and kind != part.kind)):
            if part.name.key not in _released().get(file, ()):
                declaring.setdefault(part.name.key, set()).add(layer.number)
        elif part.action == "add" and part.kind == "define" and part.name.key in LATER_FUNCTIONS:
            defining.setdefault(part.name.key, set()).add(layer.number)
    for key, owners in declaring.items():
        layers = _renamed(layers, key, "shipped", set(range(len(layers))) - _heirs(layers, owners))
    for key, owners in defining.items():  # A built-in has no other name, so here theirs gives way.
        if any(key in _names(layer) for layer in layers if layer.shipped):
            layers = _renamed(layers, key, "own", _heirs(layers, owners))
    return layers


def _heirs(layers: Sequence[Layer], owners: set[int]) -> set[int]:
    """The positions of the layers that are among the owners, or extend one."""
    return {
        at
        for at, layer in enumerate(layers)
        if not layer.shipped and owners & {layer.number, *layer.ancestors}
    }


def _names(layer: Layer) -> set[str]:
    return {node.key for node in s.walk(*layer.file.parts) if isinstance(node, s.Name)}


def _renamed(layers: Sequence[Layer], key: str, prefix: str, chosen: Collection[int]) -> list[Layer]:
    taken, name = set().union(*map(_names, layers)), f"{prefix}_{key}"
    while name in taken:
        name += "_"

    def renamed(node: Any) -> Any:
        if isinstance(node, s.Name):
            return s.Name(node.pos, name, name) if node.key == key else node
        if isinstance(node, tuple):
            return tuple(map(renamed, node))
        return s.rebuild(node, renamed) if isinstance(node, s.Node) else node

    def changed(file: s.File) -> s.File:
        return evolve(file, parts=renamed(file.parts), scenarios=renamed(file.scenarios))

    return [
        evolve(layer, file=changed(layer.file)) if at in chosen else layer for at, layer in enumerate(layers)
    ]
