"""What can go wrong in play."""

from __future__ import annotations

from typing import Any

from rulelang.diagnostics import Diagnostic, RulesError, printable
from rulelang.source import Pos


class IllegalMove(ValueError):
    """A move was refused, and the game is as it was.

    `reason` is `unknown` if the move has a name that the rules do not, `ambiguous` if several legal
    moves fit it, and otherwise `illegal`.
    """

    def __init__(self, message: str, reason: str = "illegal") -> None:
        super().__init__(printable(message))
        self.reason = reason


class RuleFailure(RulesError):
    """The rules broke down in play. The game is as it was before the move.

    `kind` is `always`, `stuck` (a question with no move), `endless`, `limit` or `value`.
    """

    def __init__(self, kind: str, problem: Diagnostic) -> None:
        super().__init__([problem])
        self.kind = kind

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleFailure, (self.kind, self.problems[0])


class Fault(Exception):
    """Raised inside the engine; it becomes a RuleFailure with the line and the event stack."""

    def __init__(self, kind: str, message: str, pos: Pos | None = None, seat: int | None = None) -> None:
        self.kind, self.message, self.pos = kind, message, pos
        self.seat = seat  # The message follows this player's name.
        self.related: tuple[tuple[Pos, str], ...] = ()


class GameOver(Exception):
    """Ends the run at once, whatever is on the stack."""
