"""Hunt for inconsistencies in the rules, and write each as a short scenario.

Plays many games with players of different habits. `rulelang test` fails on each file that it writes
until the rules are mended.

example: rulelang fuzz my.rules --seconds 30
"""

from __future__ import annotations

import argparse
import contextlib
import json
import math
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from interpreter.cli._common import (
    add_engine,
    add_rules,
    load_rules,
    need_folder,
    positive_seconds,
    report,
    say,
    tell,
    whole,
)
from rulelang import limits
from rulelang.diagnostics import Diagnostic, listing, plural
from rulelang.shell import command_line

if TYPE_CHECKING:
    from interpreter.fuzz import Finding, Report

_MOST_LINES_SHOWN, _MOST_PARTS_SHOWN = 40, 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add = parser.add_argument
    add("--seconds", type=positive_seconds, metavar="N", help="how long to search and shrink; 10 by default")
    add("--games", type=whole(1), metavar="N", help="stop after so many games; a seed then finds the same")
    add(
        "--seed",
        type=whole(-limits.LARGEST_NUMBER),
        default=0,
        metavar="N",
        help="another seed plays other games, and so may another version of Hypothesis",
    )
    add(
        "--out", default="findings", metavar="DIR", help="the folder for the scenarios; `findings` by default"
    )
    add("--vary", action="store_true", help="also draw the settings from their ranges")
    add(
        "--mix",
        nargs="*",
        metavar="FILE",
        help="draw combinations of these house rules, or of the game's own",
    )
    add("--jobs", type=whole(1, 256), default=1, metavar="N", help="search in so many processes")
    add_engine(parser)
    add("--json", action="store_true", help="write the report as JSON")


@contextlib.contextmanager
def _progress(seconds: float | None, games: int | None) -> Iterator[Callable[[Report], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = TextColumn("Fuzzing"), BarColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)

        def show(so_far: Report) -> None:
            done = max(so_far.seconds / (seconds or math.inf), so_far.games / (games or math.inf))
            found = f"{plural(so_far.games, 'game')}, {plural(len(so_far.findings), 'finding')}"
            bar.update(task, completed=done, description=found)

        yield show


def run(args: argparse.Namespace) -> int:
    from interpreter.fuzz import fuzz, running

    need_folder("--out", Path(args.out))
    rules = load_rules(args)
    seconds = args.seconds or (None if args.games else running.SECONDS)
    with _progress(seconds, args.games) as show:
        result = fuzz(
            rules,
            seconds,
            args.seed,
            games=args.games,
            vary=args.vary,
            mix=args.mix,
            jobs=args.jobs,
            progress=show,
            engine=args.engine,
            tell=tell,
        )
    paths: dict[int, Path] = {}
    try:
        for number, finding in enumerate(result.findings):
            if finding.scenario:
                paths[number] = finding.write(rules, args.out)
    finally:  # What was found is shown even if it cannot be written.
        _tell_json(result, paths) if args.json else _tell(result, paths, args.out)
    return 1 if result.findings else 130 if result.interrupted else 0


def _tell_json(result: Report, paths: dict[int, Path]) -> None:
    data = result.as_data()
    for number, finding in enumerate(data["findings"]):
        finding["file"] = str(paths[number]) if number in paths else None
    print(json.dumps(data, indent=2))


def _tell(result: Report, paths: dict[int, Path], folder: str) -> None:
    if result.unreached:
        say("Not tested, since no game reached it:")
        say("\n".join(f"  {each}" for each in result.unreached))
        say("Search for longer with `--seconds`. If it stays so, see whether it can happen at all.\n")
    if result.reached:
        more = [f"{len(result.reached) - _MOST_PARTS_SHOWN} more"] * (len(result.reached) > _MOST_PARTS_SHOWN)
        say(f"New or changed, and reached: {listing([*result.reached[:_MOST_PARTS_SHOWN], *more])}.\n")
    # The findings come last, where they are seen, and the coverage of a broken game says little.
    if result.moves:
        say("\n".join(result.coverage.lines(most=5 if result.findings else None)) + "\n")
    for number, finding in enumerate(result.findings):
        _tell_finding(finding, paths.get(number))
    report(
        Diagnostic(None, warning, "warning") for warning in result.warnings if warning != result.blind_spots
    )
    under = f" under {plural(result.variations, 'variation')}" * (result.variations > 1)
    work = f"{plural(result.games, 'game')}{under}"
    work += f" ({plural(result.moves, 'move')}, {result.seconds:.1f} seconds)"
    if result.unreached and not result.findings:
        verdict = f"Inconclusive: in {work}, {result.blind_spots}."
    elif not (result.moves or result.findings):
        verdict = f"Inconclusive: no move was made in {work}."
    else:
        verdict = (
            f"{plural(len(result.findings), 'finding') if result.findings else 'No findings'} in {work}."
        )
    say("Interrupted. " * result.interrupted + verdict)
    if paths:
        target = str(next(iter(paths.values()))) if len(paths) == 1 else folder
        say(f"Mend the rules, then run: {command_line(['rulelang', 'test', target])}")


def _tell_finding(finding: Finding, path: Path | None) -> None:
    say(str(finding.problem))
    changes = [*finding.house_rules, *(f"{name} = {value}" for name, value in finding.settings)]
    if changes:
        say(f"  It happens with {listing(changes)}.")
    if finding.scenario:
        say(f"\n  {f'{path} shows' if path else 'This shows'} it:\n")
        lines = finding.scenario.splitlines()
        if path and len(lines) > _MOST_LINES_SHOWN:
            lines[10:-10] = [f"    … {len(lines) - 20} more lines …"]
        say("\n".join(f"    {line}" for line in lines))
    say()
