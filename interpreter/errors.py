"""What can go wrong in play."""

from __future__ import annotations

from typing import Any

from attrs import evolve

from rulelang.diagnostics import Diagnostic, RulesError, printable
from rulelang.source import Pos


class IllegalMove(ValueError):
    """A move was refused, and the game is as it was.

    `reason` is `unknown` if the move has a name that the rules do not, `ambiguous` if several legal
    moves fit it, and otherwise `illegal`. An illegal move's `cause` is what stopped it: `choice` (an
    argument that is not on offer), `condition` (a `needs` or a `forbid`), `answer` (the card is an answer,
    but not to what is going on) or empty. `pos` is that line, and `said` is the condition's own sentence.
    `apt` is false if the verb could never take the move's first argument.
    """

    def __init__(
        self, message: str, reason: str = "illegal", cause: str = "", pos: Pos | None = None,
        said: str = "", apt: bool = True,
    ) -> None:  # fmt: skip
        super().__init__(printable(message))
        self.reason, self.cause, self.pos = reason, cause, pos
        self.said, self.apt = said, apt


class RuleFailure(RulesError):
    """The rules broke down in play. The game is as it was before the move.

    `kind` is `always`, `stuck` (a question with no move), `endless`, `limit` or `value`. `player` is the
    one who is stuck. `summary` is the message without the limit that it quotes, or the words of the
    `always`. The `cause` of an endless game is `events`, `loop`, `turns` or `rules`.
    """

    def __init__(
        self, kind: str, problem: Diagnostic, player: str | None = None, summary: str = "", cause: str = ""
    ) -> None:
        super().__init__([problem])
        self.kind, self.player, self.summary, self.cause = kind, player, summary or problem.message, cause

    def with_related(self, pos: Pos, note: str) -> RuleFailure:
        """The same failure, pointing at one more line."""
        problem = evolve(self.problems[0], related=(*self.problems[0].related, (pos, note)))
        return RuleFailure(self.kind, problem, self.player, self.summary, self.cause)

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleFailure, (self.kind, self.problems[0], self.player, self.summary, self.cause)


class Fault(Exception):
    """Raised inside the engine; it becomes a RuleFailure with the line and the event stack."""

    def __init__(
        self, kind: str, message: str, pos: Pos | None = None, seat: int | None = None,
        *, limit: str = "", summary: str = "", cause: str = "",
    ) -> None:  # fmt: skip
        self.kind, self.message, self.pos = kind, f"{message}: {limit}" if limit else message, pos
        self.seat = seat  # The message follows this player's name.
        self.summary, self.cause = message if limit else summary, cause
        self.related: tuple[tuple[Pos, str], ...] = ()


class GameOver(Exception):
    """Ends the run at once, whatever is on the stack."""
