"""Form fields whose values are written into rules text."""

from __future__ import annotations

import re

from attrs import frozen

from rulelang.diagnostics import listing, misuse
from rulelang.parsing.tokens import quote

Choices = tuple[tuple[str, str], ...]  # Each as it is written in rules, and as a player reads it.
YES_OR_NO: Choices = (("no", "No"), ("yes", "Yes"))


@frozen
class Blank:
    name: str
    label: str
    kind: str  # number, text or choice
    value: str  # What it starts with.
    choices: Choices = ()

    def written(self, given: str) -> str:
        """What was filled in, as rules text. It is validated, so it cannot inject other rules."""
        given = given.strip()
        if self.kind == "text":
            if not given and self.value:
                raise misuse(f"“{self.label}” needs some words")
            return quote(given)
        if self.kind == "number" and not re.fullmatch(r"-?[0-9]{1,9}", given):
            raise misuse(f"“{self.label}” needs a whole number")
        if self.kind == "choice" and given not in dict(self.choices):
            raise misuse(f"“{self.label}” is one of {listing(dict(self.choices), 'or')}")
        return given
