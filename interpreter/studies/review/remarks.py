"""One sentence or two of a verdict."""

from __future__ import annotations

from typing import Any

from attrs import frozen

# The kinds of remark that are flags, the worst first.
FLAGS = (
    "broken",
    "too_strong",
    "never_used",
    "unreached",
    "less_fair",
    "unfair",
    "longer",
    "shorter",
    "more_draws",
)
UNDECIDED, NOTE = "undecided", "note"


@frozen
class Remark:
    kind: str  # One of FLAGS, UNDECIDED or NOTE.
    subject: str  # The name of a card, move, rule or figure, if it is about one.
    message: str
    detail: str = ""  # For broken rules: the error with its line, and how to see it happen.

    def as_data(self) -> dict[str, Any]:
        detail = {"detail": self.detail} if self.detail else {}
        return {"kind": self.kind, "subject": self.subject, "message": self.message, **detail}
