"""Errors and warnings, and how they are shown."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from rulelang.source import Pos, Sheet, fold

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_EXCERPT_WIDTH = 120


def printable(text: str) -> str:
    """`text` with everything that a terminal would obey, not show, replaced by a visible mark."""
    return _CONTROL.sub("\ufffd", text)


def listing(items: Iterable[str], word: str = "and") -> str:
    """`a, b and c`."""
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {word} {last}" if most else last


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def nearest(name: str, known: Iterable[str], cutoff: float = 0.65) -> str | None:
    """The known name that `name` is most likely a slip for."""
    import difflib

    spelled = {fold(each): each for each in known}
    word = fold(name)[:100]
    # difflib makes too much of two swapped letters in a short word.
    swapped = [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]
    found = [each for each in (word, *swapped) if each in spelled and len(word) > 2]
    found = found or difflib.get_close_matches(word, spelled, n=1, cutoff=cutoff)
    return spelled[found[0]] if found else None


def did_you_mean(suggestion: str | None) -> str:
    return f". Did you mean `{suggestion}`?" if suggestion else ""


@frozen
class Diagnostic:
    pos: Pos | None
    message: str
    severity: str = "error"
    suggestion: str | None = None  # A word to put in place of the one at `pos`.
    related: tuple[tuple[Pos, str], ...] = ()
    advice: str = ""
    urgent: bool = False  # A warning that every command shows, since the game is not what its writer thinks.

    def __str__(self) -> str:
        lines = [f"{self.pos or 'rulelang'}: {self.severity}: {self.message}{did_you_mean(self.suggestion)}"]
        lines += _excerpt(self.pos)
        for pos, note in self.related:
            lines += [f"{pos}: note: {note}", *_excerpt(pos)]
        lines += [f"  {line}" for line in self.advice.splitlines()]
        return printable("\n".join(lines))


def _columns(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _excerpt(pos: Pos | None) -> list[str]:
    """The source line with a marker under it; of a long line, the stretch around the marker."""
    if pos is None or not pos.source_line.strip():
        return []
    at = pos.column - 1
    start = max(0, at - _EXCERPT_WIDTH + 20)
    line = pos.source_line[start : start + _EXCERPT_WIDTH].rstrip()
    lead, marked = line[: at - start].expandtabs(4), line[at - start : at - start + pos.width]
    gutter = f"  {pos.line} | "
    marker = " " * _columns(lead) + "^" * max(1, _columns(marked))
    return [gutter + line.expandtabs(4), "| ".rjust(len(gutter)) + marker]


class RulesError(Exception):
    """Something is wrong in the rules. `problems` lists everything that was found."""

    def __init__(self, problems: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(problems))
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class UsageError(RulesError, ValueError):
    """The rules may be sound, but the request was not: a missing file, or too many players."""


def error(pos: Pos | None, message: str, suggestion: str | None = None) -> RulesError:
    return RulesError([Diagnostic(pos, message, suggestion=suggestion)])


def misuse(message: str, suggestion: str | None = None) -> UsageError:
    return UsageError([Diagnostic(None, message, suggestion=suggestion)])


def _place(pos: Pos | None) -> tuple[str, int, int]:
    return (pos.source.name, pos.line, pos.column) if pos else ("", 0, 0)


def _with_cell(problem: Diagnostic) -> Diagnostic:
    """In a list, the message starts with the row and column as a spreadsheet shows them."""
    pos = problem.pos
    if not (pos and isinstance(pos.source, Sheet)):
        return problem
    cell = f"{pos.source.cell_at(pos)}: "
    return evolve(problem, message=cell + problem.message.removeprefix(cell))


def in_order(problems: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each problem once, by file and line. One that was found several times has the notes of them all."""
    found: dict[Diagnostic, list[Diagnostic]] = {}
    for problem in dict.fromkeys(map(_with_cell, problems)):
        found.setdefault(evolve(problem, related=()), []).append(problem)
    merged = []
    for first, *others in found.values():
        notes = dict.fromkeys(note for each in (first, *others) for note in each.related)
        ordered = tuple(sorted(notes, key=lambda note: _place(note[0])))
        merged.append(evolve(first, related=ordered) if others else first)
    return sorted(merged, key=lambda problem: _place(problem.pos))
