"""The Python module that is being written: its lines, its data, and the rule behind each line."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from attrs import evolve, frozen

from interpreter.engine.emitter.blame import Blame
from interpreter.engine.emitter.blame import Line as Line
from interpreter.engine.layout import Layout
from rulelang.ir import model as m
from rulelang.source import Label, Pos


@frozen
class Options:
    trace: bool = False  # Log each thing that happens, with its line and the event stack.
    cover: bool = False  # Collect the sites that play reaches.
    windows: bool = False  # Keep the position wherever answers could open.
    caches: bool = True


@frozen(eq=False)
class Site:
    """A place in the rules that the story, the trace or the coverage refers to."""

    kind: str
    part: Label
    pos: Pos
    types: tuple[m.Type, ...] = ()
    words: tuple[str, ...] = ()  # One more than there are types: they go round the values.
    event: str | None = None  # The event that it announces, unless that is its first value.


class Writer:
    def __init__(self, layout: Layout, options: Options, names: dict[str, Any]) -> None:
        self.layout, self.rules, self.options = layout, layout.rules, options
        self.globals: dict[str, Any] = dict(names)
        self.blame = Blame()
        self.sites: list[Site] = []
        self.covered: dict[tuple[str, Pos], int] = {}
        self._lines: list[Line] = []
        self._data: dict[Hashable, str] = {}
        self._names = 0

    def fresh(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}_{self._names}"

    def data(self, key: Hashable, make: Callable[[], Any]) -> str:
        """The name of a global that holds a value."""
        if key not in self._data:
            self._data[key] = self.fresh("D")
            self.globals[self._data[key]] = make()
        return self._data[key]

    def site(self, site: Site) -> int:
        self.sites.append(site)
        return len(self.sites) - 1

    def reach(self, kind: str, part: Label, pos: Pos) -> str | None:
        """Code that notes that play got here. Its value is None."""
        if not self.options.cover:
            return None
        if (kind, pos) not in self.covered:
            self.covered[kind, pos] = self.site(Site(kind, part, pos))
        return f"reach({self.covered[kind, pos]})"

    @contextmanager
    def uncovered(self) -> Iterator[None]:
        """What is written in the block is not part of play."""
        options, self.options = self.options, evolve(self.options, cover=False)
        try:
            yield
        finally:
            self.options = options

    def function(self, header: str, body: list[Line], pos: Pos | None) -> None:
        self._lines.append((f"def {header}:", pos))
        self._lines += [(f" {code}", at) for code, at in body or [("pass", pos)]]

    def flush(self) -> None:
        """Define the functions written so far."""
        lines, self._lines = self._lines, []
        name = f"<{self.fresh('rules')}>"
        self.blame.modules[name] = lines
        exec(compile("\n".join(code for code, _ in lines), name, "exec"), self.globals)


def names(first: str, slots: list[int]) -> str:
    return ", ".join([first, *(f"v{slot}" for slot in slots)])
