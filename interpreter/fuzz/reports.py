"""The outcome of a search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import hypothesis
from attrs import asdict, frozen

from interpreter.fuzz.checking import unwinnable
from interpreter.fuzz.findings import Finding, finding
from interpreter.fuzz.habits import LONGEST_GAME
from interpreter.fuzz.lanes import FRUITLESS, LaneResult
from interpreter.fuzz.search import SearchTotals
from interpreter.fuzz.variations import Changes, Variation
from interpreter.game import Rules
from interpreter.scenarios.breaches import Cause
from interpreter.scenarios.coverage import Coverage
from rulelang.diagnostics import listing, plural

_MANY_DRAWS, _ENOUGH_GAMES = 0.5, 10
_RUNAWAYS = ("turns", "endless", "limit")  # One loop without end can show as any of these.
_LONG = 16  # Lines of a scenario.
_MOST_NAMED = 5


@frozen
class Unreached:
    """Something that a variant adds or changes, and that no game of the search reached."""

    part: str  # Such as `card jail`.
    file: str
    line: int
    branch: str | None = None  # The line that never ran, if the part itself did.

    def __str__(self) -> str:
        place = f"{Path(self.file).name}:{self.line}"
        return f"`{self.branch}` in {self.part} ({place})" if self.branch else f"{self.part} ({place})"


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
    reached: tuple[str, ...] = ()  # The parts that a variant adds or changes, and that ran.
    unreached: tuple[Unreached, ...] = ()  # While there are any, having no findings proves little.
    engine: str = "python"  # It is `native` if the C engine did any of the search.

    @property
    def blind_spots(self) -> str | None:
        """What is `unreached`, as a sentence. It is also the first of the `warnings`."""
        return _blind_spots(self.unreached)

    def as_data(self) -> dict[str, Any]:
        return {
            "findings": [each.as_data() for each in self.findings],
            "warnings": list(self.warnings),
            "reached": list(self.reached),
            "unreached": [asdict(each) for each in self.unreached],
            "games": self.games,
            "moves": self.moves,
            "variations": self.variations,
            "seconds": round(self.seconds, 2),
            "interrupted": self.interrupted,
            "engine": self.engine,
            "hypothesis": hypothesis.__version__,  # Which games a seed plays depends on it.
            "coverage": self.coverage.as_data(),
        }


def report(
    rules: Rules,
    changes: Changes,
    winnable: bool,
    results: Sequence[LaneResult],
    foreign: Sequence[str],
    seconds: float,
    interrupted: bool,
) -> Report:
    """Of two findings with one cause, the earlier lane's stands, whichever came first in time."""
    totals, findings = SearchTotals(), dict[Cause, Finding]()
    won = set[Variation]().union(*(result.won for result in results))
    fruitless = sum(result.fruitless for result in results)
    if Variation() not in won and not winnable and fruitless >= FRUITLESS:
        found = unwinnable(rules, fruitless)
        findings[found.cause] = finding(rules, Variation(), found, None, 0)
    for result in results:
        totals.add(result.totals)
        for cause, each in result.findings.items():
            if each.scenario or Variation(each.house_rules, each.settings) not in won:
                findings.setdefault(cause, each)

    warnings = (
        []
        if any(each.scenario is None for each in findings.values())
        else list(_endings(totals, bool(won) or winnable))
    )
    if not (findings or won or fruitless or totals.coverage.drawn):
        warnings.append("no game was played to its end: search for longer")
    warnings += sorted(set[str]().union(*(result.warnings for result in results)))
    if foreign:
        warnings.append(f"left out of the mix, as they are for another game: {_names(foreign)}")
    clashes = {tuple(sorted(clash)) for result in results for clash in result.clashes}
    for clash in sorted(clashes):
        trouble = "do not load together" if len(clash) > 1 else "does not load with these rules"
        warnings.append(f"{_names(clash)} {trouble}, so the mix did without that")
    variations = len(set[Variation]().union(*(result.variations for result in results)))
    reached, unreached = _reach(changes, totals.coverage)
    return Report(
        tuple(
            each
            for each in findings.values()
            if not any(_repeats(each, other) for other in findings.values())
        ),
        tuple(filter(None, [_blind_spots(unreached), *warnings])),
        totals.games,
        totals.moves,
        variations,
        seconds,
        totals.coverage,
        interrupted,
        reached,
        unreached,
        "native" if any(result.native for result in results) else "python",
    )


def _repeats(long: Finding, short: Finding) -> bool:
    """Whether a long scenario only shows again the endless loop of a much shorter one."""
    runaways = long.kind in _RUNAWAYS and short.kind in _RUNAWAYS
    same_parts = long.culprits == short.culprits or bool(long.culprits & short.culprits)
    return runaways and same_parts and long.lines > max(_LONG, 2 * short.lines)


def _reach(changes: Changes, coverage: Coverage) -> tuple[tuple[str, ...], tuple[Unreached, ...]]:
    """A card with nothing to perform is reached once it is in play. A part with no lines is neither."""
    ran = {each.part for each in coverage.reached if each.kind != "refusal" or each.part.kind == "rule"}
    runnable = {each.part for each in coverage.places}
    reached, unreached = [], []
    for each in changes.parts:
        if each.kind == "card":
            acts = coverage.cards.get(each.name)
            hit = each.name in (coverage.performed if acts else coverage.named | coverage.dealt)
        elif each.label in runnable or not runnable:
            hit = each.label in ran
        else:
            continue
        if hit:
            reached.append(each.label)
        else:
            unreached.append(Unreached(each.label, each.pos.source.name, each.pos.line))
    whole = {each.part for each in unreached}
    lines = {
        (each.file, each.line): Unreached(str(each.part), each.file, each.line, each.text)
        for each in reversed(coverage.never_reached)
        if each.part not in whole
        and each.file in changes.files
        and changes.is_new(each.kind, each.part, each.file)
    }
    return tuple(reached), (*unreached, *reversed(lines.values()))


def _blind_spots(unreached: Sequence[Unreached]) -> str | None:
    more = [f"{len(unreached) - _MOST_NAMED} more"] * (len(unreached) > _MOST_NAMED)
    names = listing([*map(str, unreached[:_MOST_NAMED]), *more])
    return f"the search never reached {names}, and says nothing of that" if unreached else None


def _names(files: Sequence[str]) -> str:
    return listing(Path(name).name for name in files)


def _endings(totals: SearchTotals, won: bool) -> Iterator[str]:
    drawn, ended = totals.coverage.drawn, totals.coverage.drawn + totals.coverage.won
    if not won and (ended or totals.unfinished):
        yield "nobody has won a game, but too few were played to say that nobody can: search for longer"
    elif ended >= _ENOUGH_GAMES and drawn > _MANY_DRAWS * ended:
        yield f"{drawn / ended:.0%} of the games were drawn, so winning may be too hard"
    if totals.unfinished:
        yield f"{plural(totals.unfinished, 'game')} had not ended after {LONGEST_GAME:,} moves"
