"""Test discovery: finds the files that hold scenarios."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from rulelang.diagnostics import Diagnostic, RulesError
from rulelang.files import lookup, reading
from rulelang.parsing.parser import parse
from rulelang.source import fold


def shipped_scenarios(name: str) -> list[Path]:
    """The files of scenarios that ship with a game."""
    return list(lookup.rules_in(lookup.SHIPPED / "scenarios" / name).values())


def _survey(path: Path) -> tuple[int, bool]:
    """How many scenarios a file holds, and whether it has a syntax error."""
    problems: list[Diagnostic] = []
    try:
        return len(parse(reading.read(path), problems).scenarios), bool(problems)
    except RulesError:
        return 0, True


def scenario_files(names: Iterable[str]) -> dict[Path, int]:
    """The files to test, each with its number of scenarios. A folder's other files are skipped."""
    found: dict[Path, int] = {}
    for name in names:
        if os.path.isdir(name):
            surveys = {path: _survey(path) for path in lookup.rules_under(Path(name))}
            found |= {path: count for path, (count, broken) in surveys.items() if count or broken}
        else:
            extra = shipped_scenarios(fold(name)) if fold(name) in lookup.shipped() else []
            found |= {path: _survey(path)[0] for path in (lookup.locate(name), *extra)}
    return found
