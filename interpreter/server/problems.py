"""Diagnostics as the host's page shows them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rulelang.diagnostics import Diagnostic, did_you_mean
from rulelang.files import lookup


def as_data(problems: Iterable[Diagnostic], folder: Path) -> list[dict[str, Any]]:
    def brief(text: str) -> str:
        for prefix in (lookup.SHIPPED, folder):
            text = text.replace(f"{prefix}{os.sep}", "")
        return text

    return [
        {
            "severity": problem.severity,
            "message": brief(problem.message) + did_you_mean(problem.suggestion),
            "file": problem.pos and brief(problem.pos.source.name),
            "line": problem.pos and problem.pos.line,
            "column": problem.pos and problem.pos.column,
            "width": problem.pos and problem.pos.width,
            "detail": brief(str(problem)).partition("\n")[2],
        }
        for problem in problems
    ]
