"""What the fuzzer hands back: findings as data, and as files that `rulelang test` runs."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
from pathlib import Path
from typing import Any

from attrs import field, frozen

from interpreter.fuzz.variations import Variation, named_layers, settings_given
from interpreter.game import Rules, load
from interpreter.scenarios.breaches import Breach, Cause
from interpreter.scenarios.scripts import Script
from interpreter.scenarios.writing import scenario_text
from rulelang.diagnostics import Diagnostic, printable
from rulelang.files import lookup, writing
from rulelang.printing import rules_text
from rulelang.source import fold

_TITLE_LENGTH = 200


@frozen
class Finding:
    """One cause of trouble. It pickles."""

    kind: str  # The property that is broken; docs/fuzzing.md lists them.
    problem: Diagnostic  # What is wrong, with the rule's line.
    scenario: str | None  # It fails in that way when added to the rules. An unwinnable game has none.
    house_rules: tuple[str, ...] = ()  # Those of `mix` that it needs.
    settings: tuple[tuple[str, str], ...] = ()  # What it needs varied. The scenario sets these itself.
    moves_played: int = 0  # The length of the game in which it was found.
    cause: Cause = field(default=("", ""), repr=False)
    culprits: frozenset[str] = field(default=frozenset(), repr=False)  # The variant's parts that led to it.

    @property
    def summary(self) -> str:
        return Breach(self.kind, self.problem).sentence

    @property
    def lines(self) -> int:
        return len((self.scenario or "").splitlines())

    def as_data(self) -> dict[str, Any]:
        pos = self.problem.pos
        return {
            "kind": self.kind,
            "message": self.problem.message,
            "place": pos and {"file": pos.source.name, "line": pos.line, "column": pos.column},
            "related": [
                {"file": at.source.name, "line": at.line, "column": at.column, "message": note}
                for at, note in self.problem.related
            ],
            "house_rules": list(self.house_rules),
            "settings": dict(self.settings),
            "moves_played": self.moves_played,
            "scenario": self.scenario,
        }

    def file_text(self, rules: Rules, folder: str | os.PathLike[str]) -> str:
        """A file for that folder, which extends the rules that were fuzzed and holds the scenario."""
        paths = [Path(layer.file.source.name) for layer in named_layers(rules)]
        paths += map(lookup.locate, self.house_rules)
        if all(lookup.stem(path) and path.is_file() for path in paths):
            return f"extends {', '.join(_link(path, Path(folder)) for path in paths)}\n\n{self.scenario}"
        # Only a file whose name ends in .rules can be extended.
        sources = [layer.shipped or layer.file.source for layer in named_layers(rules)]
        return f"{rules_text(load(*sources, *self.house_rules).loaded)}\n{self.scenario}"

    def write(self, rules: Rules, folder: str | os.PathLike[str]) -> Path:
        """Write `file_text` under a name that is free, unless a file there already says the same."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        data, pos = self.file_text(rules, folder).encode("utf-8"), self.problem.pos
        place = f"{lookup.stem(Path(pos.source.name)) or 'line'} {pos.line}" if pos else "rulelang"
        name = "-".join(re.findall(r"\w+", fold(f"{self.kind} {place}")))[:80]
        for number in itertools.count(1):
            path = Path(folder, f"{name}{f'-{number}' * (number > 1)}.rules")
            with contextlib.suppress(FileExistsError):
                if not (path.is_file() and path.read_bytes() == data):
                    writing.create(path, data)
                break
        return path


def _link(path: Path, folder: Path) -> str:
    """How a file in the folder names another. A shipped name will do unless a file there hides it."""
    real = Path(os.path.realpath(path))
    shipped = lookup.shipped_name(real)
    if shipped and lookup.rules_in(folder).get(shipped, real).resolve() == real:
        return shipped
    try:
        text = Path(os.path.relpath(real, os.path.realpath(folder))).as_posix()
    except ValueError:  # It is on another drive.
        text = real.as_posix()
    return text if re.fullmatch(r"[\w./-]+", text, re.ASCII) else '"' + text.replace('"', '\\"') + '"'


def finding(
    rules: Rules, variation: Variation, breach: Breach, script: Script | None, played: int
) -> Finding:
    """`rules` are those of the variation."""
    text = None
    if script:
        lines = [f"set {name} = {value}" for name, value in settings_given(rules).items()]
        title = printable(breach.summary or breach.problem.message)[:_TITLE_LENGTH]
        text = scenario_text(title, script.players, script.seed, [*lines, *script.lines(rules.ruleset)])
    return Finding(
        breach.kind, breach.problem, text, variation.house_rules, variation.settings, played, breach.cause
    )
