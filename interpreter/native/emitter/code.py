"""The C file that is being written: its constant tables, and the lines of the function at hand."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.lowered import Program

A_VALUE, A_CARD, A_LIST, A_CARD_LIST, A_WAY = range(1, 6)  # As in engine.h.


def is_list(type: m.Type) -> bool:
    return type.many or type == m.WAY


def c_type(type: m.Type) -> str:
    return "List" if is_list(type) else "Value"


def shape(type: m.Type) -> int:
    if type == m.WAY:
        return A_WAY
    return (A_CARD_LIST if type.many else A_CARD) if type.kind == "card" else A_LIST if type.many else A_VALUE


def number(value: int) -> str:
    if value == limits.SMALLEST_NUMBER:
        return "INT64_MIN"
    text = str(value) if abs(value) < 2**31 else f"INT64_C({value})"
    return f"({text})" if value < 0 else text


def bits(mask: int) -> str:
    return f"UINT64_C({mask & (2**64 - 1):#x})"


def initialiser(items: Iterable[object]) -> str:
    """C has no empty array, so there is always a last item."""
    return "{" + ", ".join([*map(str, items)] or ["0"]) + "}"


class Code:
    def __init__(self, program: Program) -> None:
        self.program, self.layout, self.rules = program, program.layout, program.rules
        self.tables: list[str] = []
        self.prototypes: list[str] = []
        self.functions: list[str] = []
        self.layouts = [0]  # The first is the empty one.
        self.lines: list[str] = []
        self.allocations = 0  # Counts the places that may leave something in the arena.
        self._layouts: dict[tuple[int, ...], int] = {(): 0}
        self._arrays: dict[tuple[str, tuple[int, ...]], str] = {}
        self._texts = {"": 0}
        self._names = 0

    def begin_file(self) -> None:
        """Texts keep their numbers."""
        self.tables, self.prototypes, self.functions, self._arrays = [], [], [], {}

    def fresh(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}_{self._names}"

    def emit(self, *lines: str) -> None:
        self.lines += lines

    def temporary(self, value: str, type: str = "Value") -> str:
        self.emit(f"{type} {(name := self.fresh('t'))} = {value};")
        return name

    @contextmanager
    def block(self, header: str = "") -> Iterator[None]:
        self.emit(f"{header} {{")
        yield
        self.emit("}")

    @contextmanager
    def releasing(self) -> Iterator[None]:
        """What the lines written in the block take from the arena is given back after them."""
        start, before = len(self.lines), self.allocations
        yield
        if self.allocations != before:
            self.lines.insert(start, f"Value *{(mark := self.fresh('mark'))} = engine.arena;")
            self.emit(f"engine.arena = {mark};")
            self.allocations = before

    @contextmanager
    def function(self, header: str) -> Iterator[None]:
        self.prototypes.append(f"{header};")
        self.lines = []
        yield
        self.functions += [f"{header} {{", *self.lines, "}"]

    # Constants

    def encoded(self, value: Any) -> int:
        if isinstance(value, str):
            return self._texts.setdefault(value, len(self._texts))
        return -1 if value is None else int(value)

    def array(self, values: Sequence[int], type: str = "") -> str:
        type = type or ("int16_t" if all(abs(value) < 2**15 for value in values) else "Value")
        if (type, key := tuple(values)) not in self._arrays:
            self._arrays[type, key] = name = self.fresh("D")
            self.tables.append(f"static const {type} {name}[] = {initialiser(map(number, values))};")
        return self._arrays[type, key]

    def list_of(self, values: Sequence[Any]) -> str:
        """The initialiser of a constant `List`."""
        return f"{{{self.array([*map(self.encoded, values)], 'Value')}, {len(values)}}}"

    def members(self, members: Collection[int], domain: int) -> str:
        """A table of truths. It is read at a value plus one, so that nothing is no member."""
        return self.array([int(value in members) for value in range(-1, domain)], "uint8_t")

    def layout_of(self, types: Iterable[m.Type]) -> int:
        shapes = tuple(map(shape, types))
        if shapes not in self._layouts:
            self._layouts[shapes] = len(self.layouts)
            self.layouts += [*shapes, 0]
        return self._layouts[shapes]
