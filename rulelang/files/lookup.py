"""Finds the files that a ruleset is made of, and puts them in the order in which they apply."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from attrs import evolve, frozen

from rulelang import limits
from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, UsageError, error, in_order, misuse, nearest
from rulelang.files import reading, sheets
from rulelang.parsing.parser import ListReader, parse
from rulelang.source import Pos, Source, fold

SHIPPED = Path(__file__).resolve().parents[2] / "rulesets"
SUFFIXES = (".rules", ".rules.txt")
_PASSED_OVER = "`{}` means the shipped rules. For this file, write `{}` in full"
Origin = str | os.PathLike[str] | Source


@frozen
class Layer:
    """One file of a ruleset."""

    file: s.File
    number: int
    ancestors: frozenset[int]  # The layers that it extends or uses, however indirectly.
    named: bool  # Asked for by the user, not just reached from another file.
    shipped: str | None  # Its name, if it comes with the package.
    base: bool = False  # A game, an edition, or something that one of them builds on.


def stem(path: Path) -> str | None:
    """The name of a rules file without its ending; None for any other file."""
    endings = [suffix for suffix in SUFFIXES if path.name.lower().endswith(suffix)]
    return path.name[: -len(endings[0])] if endings else None


def rules_in(folder: Path) -> dict[str, Path]:
    """The rules files of a folder by folded name. `x.rules` beats `x.rules.txt`."""
    try:
        paths = sorted(folder.iterdir(), reverse=True)
    except (OSError, ValueError):
        return {}
    return dict(sorted({fold(name): path for path in paths if (name := stem(path))}.items()))


def rules_under(folder: Path) -> list[Path]:
    """Every rules file in a folder and those inside it, but for hidden ones."""
    found = []
    for root, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(root, name) for name in sorted(names) if not name.startswith("."))
        found += [path for path in paths if stem(path) and path.is_file()]
    return found


@cache
def shipped() -> dict[str, Path]:
    return rules_in(SHIPPED) | rules_in(SHIPPED / "house") | rules_in(SHIPPED / "parts")


def shipped_name(path: Path) -> str | None:
    name = fold(stem(path) or "")
    return name if shipped().get(name) == path else None


def beside(folder: Path, name: str) -> Path | None:
    """The rules file that `name` stands for in a folder, with or without its ending."""
    path = folder / name
    if stem(path) and os.path.isfile(path):
        return path
    return rules_in(path.parent).get(fold(stem(path) or path.name))


def locate(name: str | os.PathLike[str]) -> Path:
    """The file that a name or path on the command line stands for."""
    if isinstance(name, str) and fold(name) in shipped():
        return shipped()[fold(name)]
    path = Path(name)
    if os.path.exists(path) and not os.path.isdir(path):
        return path
    if found := beside(Path(), str(path)) or (os.path.isdir(path) and str(name) and path):
        return found
    known = {each: each for each in shipped()} | {key: str(at) for key, at in rules_in(path.parent).items()}
    meant = known.get(nearest(stem(path) or path.name, known) or "")  # A shared ending is no likeness.
    raise misuse(f"there is no rules file or shipped ruleset called `{name}`", meant)


def passed_over(names: Sequence[str]) -> list[Diagnostic]:
    """A warning for each file in this folder that is shadowed by a shipped name on the command line."""
    bare = {fold(name) for name in names} & shipped().keys()
    here = {name: path for name, path in rules_in(Path()).items() if name in bare}
    meant = {os.path.realpath(shipped().get(fold(name)) or name) for name in names if "\0" not in name}
    return [
        Diagnostic(Pos(Source(str(path), "")), _PASSED_OVER.format(name, path), "warning")
        for name, path in here.items()
        if os.path.realpath(path) not in meant
    ]


@cache
def _parse_shipped(path: Path) -> s.File:
    return parse_file(reading.read(path))


def forget() -> None:
    """Read the shipped files anew from now on, as one may have been edited."""
    _parse_shipped.cache_clear()


def parse_file(source: Source, read_list: ListReader | None = None) -> s.File:
    problems: list[Diagnostic] = []
    file = _parse(source, problems, read_list)
    if problems:
        raise RulesError(in_order(problems))
    return file


def _parse(source: Source, problems: list[Diagnostic], read_list: ListReader | None = None) -> s.File:
    reading.check_size(source)
    before = len(problems)
    file = parse(source, problems, read_list or partial(sheets.read, Path(source.name).parent))
    if len(problems) > before + limits.SYNTAX_ERRORS:  # Much of it is unread, so other errors would mislead.
        raise RulesError(problems[before:])
    if len(problems) == before and not (file.heading or file.links or file.parts or file.scenarios):
        what = "holds no rules" if source.text.strip() else "is empty"
        problems.append(Diagnostic(Pos(source), f"this file {what}: a variant starts with `extends GAME`"))
    return file


class _Gatherer:
    def __init__(self, within: Path | None) -> None:
        self.within = within and within.resolve()
        self.layers: dict[object, Layer] = {}
        self.problems: list[Diagnostic] = []
        self.incomplete = False
        self._open: dict[object, str] = {}

    def add(self, origin: Path | Source, link: s.Link | None) -> Layer | None:
        path = origin if isinstance(origin, Path) else Path(origin.name)
        real = Path(os.path.realpath(path))
        pos = link.pos if link else None
        if real in self._open:
            names = list(self._open.values())[list(self._open).index(real) :]
            circle = " extends ".join([*names, path.name])
            raise error(pos, f"these files extend each other in a circle: {circle}")
        if len(self._open) > limits.NESTING:
            raise error(pos, f"files extend each other more than {limits.NESTING} deep, the limit")
        if real not in self.layers:
            self._open[real] = path.name
            try:
                self.layers[real] = self._layer(origin, path, real)
            finally:
                del self._open[real]
        if link is None:
            self.layers[real] = evolve(self.layers[real], named=True)
        return self.layers[real]

    def _layer(self, origin: Path | Source, path: Path, real: Path) -> Layer:
        name = shipped_name(real)
        if isinstance(origin, Source):
            file = _parse(origin, self.problems)
        else:
            file = _parse_shipped(real) if name else _parse(reading.read(path), self.problems)
        ancestors: set[int] = set()
        for link in file.links:
            try:
                if parent := self.add(self._find(link, path, real), link):
                    ancestors |= {parent.number, *parent.ancestors}
            except RulesError as failure:
                self.problems += [evolve(each, pos=each.pos or link.pos) for each in failure.problems]
                self.incomplete = True
        return Layer(file, len(self.layers), frozenset(ancestors), False, name)

    def _find(self, link: s.Link, path: Path, real: Path) -> Path:
        """Beside the file, then among the shipped ones. A file may extend its shipped namesake."""
        target = link.target.replace("\\", "/")
        if target.startswith("//") or "\0" in target:
            raise error(link.pos, f"`{link.op}` takes the name or path of a rules file on this computer")
        name = fold(stem(Path(target)) or target)
        found = beside(path.parent, target)
        if found and self._allowed(Path(os.path.realpath(found)), real if name in shipped() else None):
            return found
        if name in shipped():
            return shipped()[name]
        known = [*shipped(), *(rules_in(path.parent) if self.within is None else ())]
        message = f"there is no rules file called `{link.target}` beside this one or among the shipped ones"
        meant = nearest(name, known)
        advice = "" if meant else "`rulelang list` names the games and house rules that ship."
        raise RulesError([Diagnostic(link.pos, message, suggestion=meant, advice=advice)])

    def _allowed(self, found: Path, itself: Path | None) -> bool:
        inside = self.within is None or found.is_relative_to(self.within) or found.is_relative_to(SHIPPED)
        return inside and found != itself and stem(found) is not None


def gather(origins: Sequence[Origin], problems: list[Diagnostic], within: Path | None = None) -> list[Layer]:
    """The layers of a ruleset. Syntax errors go to `problems`; a missing file raises."""
    if not origins:
        raise misuse("name the rules to load: a file, or a game that ships")
    gatherer = _Gatherer(within)
    for origin in origins:
        try:
            gatherer.add(origin if isinstance(origin, Source) else locate(origin), None)
        except UsageError:
            raise
        except RulesError as failure:
            gatherer.problems += failure.problems
            gatherer.incomplete = True
    if gatherer.incomplete:
        raise RulesError(in_order(gatherer.problems))
    problems += gatherer.problems
    return _base_first(gatherer.layers.values())


def _base_first(layers: Iterable[Layer]) -> list[Layer]:
    """An edition applies before the variants, wherever it was named."""
    layers = list(layers)
    base = {
        number
        for layer in layers
        if layer.file.heading and layer.file.heading.role != "variant"
        for number in (layer.number, *layer.ancestors)
    }
    first = [evolve(layer, base=True) for layer in layers if layer.number in base]
    # A file that extends nothing is written for whichever game it is stacked on.
    return first + [
        layer if layer.ancestors & base else evolve(layer, ancestors=layer.ancestors | base)
        for layer in layers
        if layer.number not in base
    ]
