"""Keeps a name that arrives in a later release from breaking a file that already declares it.

In that file, and in those that extend it, the name keeps their meaning. The other files get the same part
under another name, so the merged rules are ordinary rules, and can be shown and saved.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any

from attrs import evolve

from rulelang import syntax as s
from rulelang.files.lookup import SHIPPED, Layer
from rulelang.vocabulary import LATER_FUNCTIONS

_OWN_NAMES = ("move", "rule", "step", "trait")  # Each of these kinds has a set of names to itself.
# The built-in words that a declaration of these kinds hides.
_HIDDEN_BY: dict[str, Collection[str]] = {
    **dict.fromkeys(LATER_FUNCTIONS, ("define",)),
    "happened": s.VALUES,
    "name": ("trait", "zone", "table", "event"),
}


@cache
def _released() -> dict[str, frozenset[str]]:
    lines = (SHIPPED / "released.txt").read_text(encoding="utf-8").splitlines()
    pairs = (line.split(":") for line in lines if not line.startswith("#"))
    return {file: frozenset(names.split()) for file, names in pairs}


def _key(part: s.Part) -> tuple[str, str]:
    return "" if part.kind in s.VALUES else part.kind, part.name.key


def with_own_names(layers: Sequence[Layer], everywhere: bool = False) -> Sequence[Layer]:
    """With `everywhere`, a user's name also holds in their files that do not extend the one that has it."""
    shipped = {
        _key(part): (layer.shipped, part.kind)
        for layer in layers
        for part in layer.file.parts
        if layer.shipped and part.action in ("add", "put") and part.kind in (*s.VALUES, *_OWN_NAMES)
    }
    declaring: dict[str, set[int]] = {}
    hiding: dict[str, set[int]] = {}
    written = [(layer, part) for layer in layers if not layer.shipped for part in layer.file.parts]
    written = [(layer, part) for layer, part in written if part.action in ("add", "put")]
    for layer, part in written:
        file, kind = shipped.get(_key(part), ("", ""))
        owners = {each.number for each in layers} if everywhere else {layer.number}
        if file and (part.action == "add" or kind != part.kind):
            if part.name.key not in _released().get(file, ()):
                declaring.setdefault(part.name.key, set()).update(owners)
        elif part.kind in _HIDDEN_BY.get(part.name.key, ()):
            hiding.setdefault(part.name.key, set()).update(owners)
    for key, owners in declaring.items():
        layers = _renamed(layers, key, "shipped", set(range(len(layers))) - _heirs(layers, owners))
    for key, owners in hiding.items():  # A built-in has no other name, so the user's part is renamed.
        if any(key in _names(layer) for layer in layers if layer.shipped):
            layers = _renamed(layers, key, "own", _heirs(layers, owners))
    if any(_key(part) == ("", "out") for _, part in written):
        layers = [_rewritten(layer, _spelled_out) if layer.shipped else layer for layer in layers]
    return _with_safe_texts(layers)


def original_name(key: str) -> str:
    """A shipped name as it was before `with_own_names` renamed it."""
    return key.removeprefix("shipped_").rstrip("_") if key.startswith("shipped_") else key


def _with_safe_texts(layers: Sequence[Layer]) -> Sequence[Layer]:
    """Shipped texts now name the `unit` hint and some rows, where the first release had plain words.

    They must not pick up a user's own `unit`, or fail for want of a row that the user has removed.
    """
    if len({bool(layer.shipped) for layer in layers}) < 2:
        return layers
    own = [part for layer in layers if not layer.shipped for part in layer.file.parts]
    words: dict[str, s.Expr] = {}
    dropped = {(part.kind, part.name) for part in own if part.action in ("remove", "replace")}
    kept = {part.name for part in own if part.kind == "row" and part.action != "remove"}
    shipped = (part for layer in layers if layer.shipped for part in layer.file.parts)
    for row in (part for part in shipped if part.kind == "row"):
        if row.name not in kept and dropped & {("row", row.name), ("table", row.home)}:
            words[row.name.key] = s.Text(row.pos, (row.name.text.replace("_", " "),))
    nodes = list(s.walk(*own))
    hints = {id(part.name) for part in own if part.kind == "hint"}
    hints |= {id(hole) for node in nodes if isinstance(node, s.Text) for hole in node.holes}
    if any(isinstance(node, s.Name) and node.key == "unit" and id(node) not in hints for node in nodes):
        name = _free_name(layers, "shipped_unit")
        words["unit"] = s.Name(own[0].pos, name, name)

    def reworded(node: s.Node) -> s.Node:
        if not isinstance(node, s.Text):
            return node
        holes = (
            evolve(words[hole.key], pos=hole.pos) if isinstance(hole, s.Name) and hole.key in words else hole
            for hole in node.holes
        )
        return evolve(node, holes=tuple(holes))

    return [_rewritten(layer, reworded) if words and layer.shipped else layer for layer in layers]


def _heirs(layers: Sequence[Layer], owners: set[int]) -> set[int]:
    """The positions of the layers that are among the owners, or extend one."""
    return {
        at
        for at, layer in enumerate(layers)
        if not layer.shipped and owners & {layer.number, *layer.ancestors}
    }


def _names(layer: Layer) -> set[str]:
    return {node.key for node in s.walk(*layer.file.parts) if isinstance(node, s.Name)}


def _free_name(layers: Sequence[Layer], name: str) -> str:
    taken = set().union(*map(_names, layers))
    while name in taken:
        name += "_"
    return name


def _renamed(layers: Sequence[Layer], key: str, prefix: str, chosen: Collection[int]) -> list[Layer]:
    name = _free_name(layers, f"{prefix}_{key}")

    def renamed(node: s.Node) -> s.Node:
        return s.Name(node.pos, name, name) if isinstance(node, s.Name) and node.key == key else node

    return [_rewritten(layer, renamed) if at in chosen else layer for at, layer in enumerate(layers)]


def _spelled_out(node: s.Node) -> s.Node:
    """The test `p is out` in words that no file can declare."""
    match node:
        case s.Operation(pos=pos, op="is" | "is not", args=(who, s.Name(key="out"))):
            absent = s.Operation(pos, "not in", (who, s.Name(pos, "players", "players")))
            somebody = s.Operation(pos, "is not", (who, s.Name(pos, "nobody", "nobody")))
            test = s.Operation(pos, "and", (somebody, absent))
            return test if node.op == "is" else s.Operation(pos, "not", (test,))
    return node


def _rewritten(layer: Layer, change: Callable[[s.Node], s.Node]) -> Layer:
    """The layer with `change` applied to every node, from the leaves up."""

    def visit(node: Any) -> Any:
        if isinstance(node, tuple):
            return tuple(map(visit, node))
        return change(s.rebuild(node, visit)) if isinstance(node, s.Node) else node

    file = layer.file
    return evolve(layer, file=evolve(file, parts=visit(file.parts), scenarios=visit(file.scenarios)))
