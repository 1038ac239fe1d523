"""The Python module that is being written: its lines and its data."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from attrs import frozen

from rulelang.ir.lowered import Program

RULES_FILE = "<rules>"  # What a traceback calls the generated code.


@frozen
class Options:
    trace: bool = False  # Log each thing that happens, with its line and the event stack.
    cover: bool = False  # Collect the sites that play reaches.
    windows: bool = False  # Keep the position wherever answers could open.
    caches: bool = True


class Writer:
    def __init__(self, program: Program, options: Options, names: dict[str, Any]) -> None:
        self.program, self.options, self.globals = program, options, names
        self._lines: list[str] = []
        self._data: dict[Hashable, tuple[str, object]] = {}
        self._names = 0

    def fresh(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}_{self._names}"

    def data(self, key: Hashable, make: Callable[[], Any], source: object = None) -> str:
        """The name of a global that holds a value. `source` is kept alive, in case its `id` is in the key."""
        if key not in self._data:
            self._data[key] = self.fresh("D"), source
            self.globals[self._data[key][0]] = make()
        return self._data[key][0]

    def held(self, value: object) -> str:
        return self.data(id(value), lambda: value)

    def function(self, header: str, body: list[str]) -> None:
        self._lines += [f"def {header}:", *indented(body or ["pass"])]

    def flush(self) -> None:
        """Define the functions written so far."""
        lines, self._lines = self._lines, []
        exec(compile("\n".join(lines), RULES_FILE, "exec"), self.globals)


def indented(lines: Iterable[str]) -> list[str]:
    return [f" {line}" for line in lines]


def variables(first: str, slots: Iterable[int]) -> str:
    return ", ".join([first, *(f"v{slot}" for slot in slots)])
