"""A property that a game has broken."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve, frozen

from interpreter.errors import RuleFailure
from rulelang.diagnostics import Diagnostic
from rulelang.source import Pos

PlayerMove = tuple[str, str]  # A player and their move.
Cause = tuple[str, str]  # The same for all the breaches that one fault makes.
Tick = Callable[[], None]  # Called for each move that a check tries. It may raise, to cut the check short.


def no_limit() -> None:
    """The `Tick` of a check that may take as long as it needs."""


@frozen
class Breach:
    """`kind` is that of a `RuleFailure`, the name of a `check`, `replays`, `crash` or `unwinnable`."""

    kind: str
    problem: Diagnostic
    subject: str = ""  # What tells it from other causes of its kind.
    player: str | None = None  # The one who is stuck.
    summary: str = ""  # A shorter form of the message, if it has one.

    @property
    def cause(self) -> Cause:
        return self.kind, self.subject

    @property
    def serious(self) -> bool:
        """Otherwise it is only worth a warning."""
        return self.problem.severity == "error"

    @property
    def sentence(self) -> str:
        pos = self.problem.pos
        return self.problem.message + (f" ({pos.brief})" if pos else "")


def breach(kind: str, message: str, pos: Pos | None = None) -> Breach:
    return Breach(kind, Diagnostic(pos, message), str(pos or ""))


def from_error(error: Exception) -> Breach:
    """What it means that the engine raised this in a legal move."""
    if not isinstance(error, RuleFailure):
        name = type(error).__name__
        found = breach("crash", f"rulelang itself failed, which is no fault of the rules: {name}: {error}")
        return evolve(found, subject=name)
    problem = error.problems[0]
    # Which line of a circle of events is blamed depends on where the circle was entered.
    subject = "events" if error.cause == "events" else str(problem.pos)
    return Breach(error.kind, problem, subject, error.player, error.summary)
