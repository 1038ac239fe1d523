"""Rules that the host is editing in the page. They are checked and fuzzed in a worker process."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from attrs import frozen

from interpreter.game import Rules
from interpreter.scenarios import Runner
from interpreter.server import problems
from interpreter.server.messages import Message, Refused
from interpreter.server.offerings import Offerings, files_in, shelf
from rulelang import loader
from rulelang.diagnostics import RulesError
from rulelang.files import lookup, reading
from rulelang.parsing.parser import parse
from rulelang.source import Source

_NAME = re.compile(r"\w[\w .()+,'-]{0,99}")


@frozen
class Variant:
    """It is never written to the disk, and reaches only shipped rules and those under the served folder."""

    name: str
    text: str
    folder: Path
    game: Path  # What it is stacked on if it neither is a game nor names one.

    @classmethod
    def sent(cls, message: Message, offerings: Offerings) -> Variant:
        name = message.get("name", str)
        if not _NAME.fullmatch(name) or not lookup.stem(Path(name)):
            raise Refused("Give the file a plain name that ends in .rules, such as my.rules.")
        return cls(name, message.get("text", str), offerings.folder, offerings.game)

    def load(self) -> Rules:
        source = Source(str(self.folder / self.name), self.text)
        file = parse(source, [])
        alone = file.links or (file.heading and file.heading.role == "game") or not (file.parts or file.lists)
        return Rules(loader.load([source] if alone else [self.game, source], within=self.folder))


def _openable(folder: Path) -> dict[str, Path]:
    shipped = {f"shipped:{path.name}": path for path in shelf()}
    return {f"file:{path.name}": path for path in files_in(folder)} | shipped


def listing(offerings: Offerings) -> dict[str, Any]:
    found = [{"key": key, "name": path.name} for key, path in _openable(offerings.folder).items()]
    game = lookup.shipped_name(offerings.game) or offerings.game.name
    return {"files": found, "game": game}


def read(folder: Path, key: str) -> dict[str, Any]:
    path = _openable(folder).get(key)
    if path is None:
        raise Refused("That file is not in the served folder.")
    return {"name": path.name, "text": reading.read(path).text}


def check(variant: Variant) -> dict[str, Any]:
    """Every error and warning, and how each scenario fares."""
    try:
        rules = variant.load()
    except RulesError as failure:
        return {"problems": problems.as_data(failure.problems, variant.folder), "scenarios": []}
    runner = Runner(rules)
    outcomes = [runner.run(scenario) for scenario in rules.loaded.scenarios()]
    found = [*rules.warnings, *(problem for outcome in outcomes for problem in outcome.problems)]
    return {
        "problems": problems.as_data(found, variant.folder),
        "players": rules.ruleset.players,
        "scenarios": [
            {
                "title": outcome.scenario.title,
                "line": outcome.scenario.pos.line,
                "passed": outcome.passed,
                "players": outcome.game and outcome.game.players,
                "moves": sum(scene.op == "move" for scene in outcome.scenario.scenes),
            }
            for outcome in outcomes
        ],
    }


def fuzz(variant: Variant, seconds: float, seed: int) -> dict[str, Any]:
    from interpreter import fuzz as fuzzer  # It brings Hypothesis, which no table needs.

    report = fuzzer.fuzz(variant.load(), seconds, seed)
    return {
        "games": report.games,
        "moves": report.moves,
        "warnings": report.warnings,
        "findings": [
            {"problem": problems.as_data([each.problem], variant.folder)[0], "scenario": each.scenario}
            for each in report.findings
        ],
    }
