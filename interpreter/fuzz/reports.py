"""The outcome of a search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from interpreter.fuzz.exploring import Tally, unwinnable
from interpreter.fuzz.findings import Finding, finding
from interpreter.fuzz.habits import LONGEST_GAME
from interpreter.fuzz.lanes import FRUITLESS, Harvest
from interpreter.fuzz.variations import Variation
from interpreter.game import Rules
from interpreter.scenarios.breaches import Cause
from interpreter.scenarios.coverage import Coverage
from rulelang.diagnostics import listing, plural

_MANY_DRAWS, _ENOUGH_GAMES = 0.5, 10


@frozen
class Report:
    """It pickles."""

    findings: tuple[Finding, ...]
    warnings: tuple[str, ...]
    games: int  # Those that were dealt. Play also goes on from positions that they reached.
    moves: int
    variations: int  # The combinations of house rules and settings that were played.
    seconds: float
    coverage: Coverage
    interrupted: bool = False

    def as_data(self) -> dict[str, Any]:
        return {
            "findings": [each.as_data() for each in self.findings],
            "warnings": list(self.warnings),
            "games": self.games,
            "moves": self.moves,
            "variations": self.variations,
            "seconds": round(self.seconds, 2),
            "interrupted": self.interrupted,
            "coverage": self.coverage.as_data(),
        }


def report(
    rules: Rules, harvests: Sequence[Harvest], foreign: Sequence[str], seconds: float, interrupted: bool
) -> Report:
    """Of two findings with one cause, the earlier lane's stands, whichever came first in time."""
    tally, findings = Tally(), dict[Cause, Finding]()
    won = set[Variation]().union(*(harvest.won for harvest in harvests))
    fruitless = sum(harvest.fruitless for harvest in harvests)
    if Variation() not in won and fruitless >= FRUITLESS:
        found = unwinnable(rules, fruitless)
        findings[found.cause] = finding(rules, Variation(), found, None, 0)
    for harvest in harvests:
        tally.add(harvest.tally)
        for cause, each in harvest.findings.items():
            if each.scenario or Variation(each.house_rules, each.settings) not in won:
                findings.setdefault(cause, each)

    warnings = (
        [] if any(each.scenario is None for each in findings.values()) else list(_endings(tally, bool(won)))
    )
    if not (findings or won or fruitless or tally.coverage.drawn):
        warnings.append("no game was played to its end: search for longer")
    warnings += sorted(tally.warnings)
    if foreign:
        warnings.append(f"left out of the mix, as they are for another game: {_names(foreign)}")
    clashes = {tuple(sorted(clash)) for harvest in harvests for clash in harvest.clashes}
    for clash in sorted(clashes):
        trouble = "do not load together" if len(clash) > 1 else "does not load with these rules"
        warnings.append(f"{_names(clash)} {trouble}, so the mix did without that")
    variations = len(set[Variation]().union(*(harvest.variations for harvest in harvests)))
    return Report(
        tuple(findings.values()),
        tuple(warnings),
        tally.games,
        tally.moves,
        variations,
        seconds,
        tally.coverage,
        interrupted,
    )


def _names(files: Sequence[str]) -> str:
    return listing(Path(name).name for name in files)


def _endings(tally: Tally, won: bool) -> Iterator[str]:
    drawn, ended = tally.coverage.drawn, tally.coverage.drawn + tally.coverage.won
    if not won and (ended or tally.unfinished):
        yield "nobody has won a game, but too few were played to say that nobody can: search for longer"
    elif ended >= _ENOUGH_GAMES and drawn > _MANY_DRAWS * ended:
        yield f"{drawn / ended:.0%} of the games were drawn, so winning may be too hard"
    if tally.unfinished:
        yield f"{plural(tally.unfinished, 'game')} had not ended after {LONGEST_GAME:,} moves"
