"""Leads from an exception in generated code back to the rules: the line, and the value that was missing."""

from __future__ import annotations

import contextlib
import re
from itertools import takewhile
from types import TracebackType

from interpreter.errors import Fault
from rulelang import limits
from rulelang.ir import model as m
from rulelang.source import Pos

Line = tuple[str, Pos | None]
_TARGET = re.compile(r"^ *(?:for v\d+ in|v\d+ =) ")  # It has no value yet, and needs none.


class Blame:
    def __init__(self) -> None:
        self.modules: dict[str, list[Line]] = {}
        self._may_be_missing: dict[tuple[object, int], dict[str, m.Expr]] = {}

    def note(self, expr: m.Expr, code: str) -> None:
        """Remember the code of a player, card, zone or row that a rule spells out."""
        if m.blank(expr.type) is None and expr.op not in ("const", "python", "top"):
            self._may_be_missing.setdefault((expr.pos.source, expr.pos.line), {})[code] = expr

    def place(self, traceback: TracebackType | None) -> Pos | None:
        """The line of the rules that was running when an exception was raised."""
        found = self._running(traceback)
        return found[1] if found else None

    def missing(self, traceback: TracebackType | None) -> list[m.Expr]:
        """The values of that line that were nothing, found by working each out again on a copy."""
        found = self._running(traceback)
        if not found or "g" not in found[0].tb_frame.f_locals:
            return []
        level, pos = found
        frame = level.tb_frame
        *above, (line, _) = self.modules[frame.f_code.co_filename][: level.tb_lineno]
        line = _TARGET.sub("", line) + "".join(code for code, _ in takewhile(_is_held, reversed(above)))
        state, missing = frame.f_locals["g"].copy(), []
        names = {**frame.f_globals, **frame.f_locals, "g": state}
        for code, expr in self._may_be_missing.get((pos.source, pos.line), {}).items():
            if re.search(rf"(?<!\w){re.escape(code)}(?!\w)", line):
                state.steps = limits.STEPS
                with contextlib.suppress(Fault, NameError, TypeError, ZeroDivisionError, RecursionError):
                    if eval(code, names) is None:  # Generated code holds no text of a user's.
                        missing.append(expr)
        return missing

    def _running(self, traceback: TracebackType | None) -> tuple[TracebackType, Pos] | None:
        """The innermost level that a line of the rules wrote, and that line."""
        found = None
        while traceback:
            lines = self.modules.get(traceback.tb_frame.f_code.co_filename)
            if lines and (pos := lines[traceback.tb_lineno - 1][1]):
                found = traceback, pos
            traceback = traceback.tb_next
        return found


def _is_held(line: Line) -> bool:
    """Whether it works out a value for the lines below, or only tells of one."""
    return bool(re.match(r" *(?:t\d+ = |trace\()", line[0]))
