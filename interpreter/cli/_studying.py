"""What `simulate` and `compare` share: their options, the files that they write, and how they end."""

from __future__ import annotations

import argparse
import contextlib
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from interpreter.bots import base, make_bots
from interpreter.cli._common import add_engine, add_most_moves, add_rules, add_table, report, tell, whole
from interpreter.play.endless import MOST_MOVES
from interpreter.studies.plan import Arm, StudyPlan
from rulelang.diagnostics import Diagnostic, misuse, plural
from rulelang.files import writing
from rulelang.shell import command_line

if TYPE_CHECKING:
    from interpreter.studies.figures import Summary
    from interpreter.studies.running import Study

_STANDARD_OUTPUT = "-"
_MOST_JOBS = 1024
# For each option, the endings of its file, and what stands near the start of one that a study wrote.
_FILES = {
    "report": ((".html", ".htm"), b"rulelang study"),
    "plot": ((".svg", ".png"), b"rulelang study"),
    "csv": ((".csv",), b"measure,subject,verb,title,"),
}


def add_jobs(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--jobs", type=whole(1, _MOST_JOBS), metavar="N", help="processes (default: one for each core)"
    )


def add_study(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_table(parser)
    parser.add_argument("--games", type=whole(1), default=1000, metavar="N", help="default: 1000")
    parser.add_argument(
        "--bots",
        metavar="NAME,…",
        help=f"one for each seat, or one for all (default: {base.DEFAULT}): {base.HELP}",
    )
    parser.add_argument("--rotate", action="store_true", help="move the bots one seat on after each game")

    output = parser.add_argument_group("output")
    output.add_argument("--json", action="store_true", help="print JSON instead of tables")
    output.add_argument(
        "--csv",
        nargs="?",
        const=_STANDARD_OUTPUT,
        metavar="FILE.csv",
        help="print CSV instead, or write it to a file",
    )
    output.add_argument("--report", metavar="FILE.html", help="also write one page with tables and plots")
    output.add_argument("--plot", metavar="FILE.svg", help="also write the main plot, as .svg or .png")
    output.add_argument("--force", action="store_true", help="replace files that no study wrote")

    work = parser.add_argument_group("work")
    where = work.add_mutually_exclusive_group()
    add_jobs(where)
    where.add_argument("--scheduler", metavar="ADDRESS", help="play on a Dask cluster, as tcp://HOST:PORT")
    work.add_argument(
        "--keep-going", action="store_true", help="leave out games that fail, instead of stopping"
    )
    add_most_moves(work)
    add_engine(work)


def _bots(args: argparse.Namespace) -> tuple[str, ...]:
    return base.bot_names(base.DEFAULT if args.bots is None else args.bots)


def seats(args: argparse.Namespace, allowed: Sequence[int]) -> int:
    names = _bots(args)
    return int(args.players if args.players is not None else len(names) if len(names) > 1 else allowed[0])


def rules_words(names: Sequence[str], settings: Sequence[str]) -> tuple[str, ...]:
    return (*names, *(word for pair in settings for word in ("--set", pair)))


def make_plan(args: argparse.Namespace, arms: Sequence[Arm], **more: Any) -> StudyPlan:
    """Whatever is wrong with the call shows here, before any game is played."""
    bots = _bots(args)
    for arm in arms:
        with contextlib.redirect_stdout(sys.stderr):  # A user's module may print as it loads.
            make_bots(bots, arm.rules.roster(arm.players).names.players, args.seed)
    if args.json and args.csv == _STANDARD_OUTPUT:
        raise misuse("`--json` and `--csv` cannot both print: give `--csv` a file")
    for option, path in _files(args).items():
        check_file(option, path, args.force)
    return StudyPlan(
        tuple(arms), args.games, bots, args.seed, args.rotate,
        most_moves=args.max_moves, keep_going=args.keep_going, **more,
    )  # fmt: skip


def _files(args: argparse.Namespace) -> dict[str, Path]:
    named = {option: getattr(args, option) for option in _FILES}
    return {
        option: Path(name)
        for option, name in named.items()
        if name is not None and (option, name) != ("csv", _STANDARD_OUTPUT)
    }


def check_file(option: str, path: Path, force: bool) -> None:
    endings, signature = _FILES[option]
    if path.suffix.lower() not in endings:
        raise misuse(f"`--{option} {path}` must name a file that ends in {' or '.join(endings)}")
    if path.is_dir() or not path.parent.is_dir():
        what = "it is a folder" if path.is_dir() else f"there is no folder called `{path.parent}`"
        raise misuse(f"`{path}` cannot be written: {what}")
    if path.exists() and not force:
        with path.open("rb") as file:
            start = file.read(2000)
        if start and signature not in start:
            raise misuse(f"`{path}` exists, and no study wrote it: choose another name, or add --force")
    try:
        with writing.draft(path, b""):
            pass
    except OSError as failure:
        raise misuse(f"`{path}` cannot be written: {failure.strerror}") from None


def write(path: Path, content: bytes) -> None:
    writing.replace(path, content)
    tell(f"Wrote {path}.")


def shows_tables(args: argparse.Namespace) -> bool:
    return not args.json and args.csv != _STANDARD_OUTPUT


def play(args: argparse.Namespace, plan: StudyPlan) -> Study:
    from attrs import evolve

    from interpreter.cli._learning import lessons
    from interpreter.processes import cores
    from interpreter.studies.engines import with_engine
    from interpreter.studies.running import run_study
    from interpreter.studies.terminal import busy, progress_bar

    with busy("choosing and building the engine"):
        plan = with_engine(plan, args.engine, tell)
    arms = [
        evolve(arm, lessons=lessons(plan.bots, arm.rules, arm.players, args.jobs, plan.engine))
        for arm in plan.arms
    ]
    plan = evolve(plan, arms=tuple(arms))
    # What a bot prints is no part of the results.
    with progress_bar(plan.games) as progress, contextlib.redirect_stdout(sys.stderr):
        study = run_study(plan, args.jobs or cores(), args.scheduler, progress)
    if study.why_python:
        tell(f"A worker played on the slower Python engine, because {study.why_python}.")
    return study


def command(name: str, args: argparse.Namespace, plan: StudyPlan, own: Sequence[str]) -> str:
    """The command that gives the same figures. `own` are the words that name the rules."""
    words = ["rulelang", name, *own, "--games", str(plan.games), "--seed", str(plan.seed)]
    words += [] if args.bots is None else ["--bots", ",".join(plan.bots)]
    words += [] if args.players is None else ["--players", str(args.players)]
    words += ["--rotate"] * plan.rotate + ["--keep-going"] * plan.keep_going
    return command_line(words + ["--max-moves", str(plan.most_moves)] * (plan.most_moves != MOST_MOVES))


def deliver(
    args: argparse.Namespace,
    study: Study,
    summaries: Sequence[Summary],
    *,
    show: Callable[[], None],
    as_json: Callable[[], object],
    as_csv: Callable[[], str],
    as_page: Callable[[], str],
) -> int:
    """Put out all that was asked for, tell what went wrong, and give the exit code."""
    played = any(each.tally.games for each in summaries)
    try:
        if args.json:
            print(json.dumps(as_json(), allow_nan=False))
        elif args.csv == _STANDARD_OUTPUT:
            sys.stdout.write(as_csv())
        elif played:
            show()
        sys.stdout.flush()
    finally:  # The files are wanted even if the reader of a pipe has seen enough.
        code = _tell_troubles(study)
        for option, path in _files(args).items():
            if not played:  # An earlier study's file is worth more than an empty one.
                tell(f"No game was finished, so {path} was not written.")
            elif option == "csv":
                write(path, as_csv().encode("utf-8-sig"))  # By this mark Excel knows the encoding.
            elif option == "report":
                write(path, as_page().encode("utf-8"))
            else:
                from interpreter.studies.plots import overview

                write(path, overview(study, summaries, path.suffix[1:].lower(), caption=True))
    return code


def _tell_troubles(study: Study) -> int:
    plan, tally = study.plan, study.tally
    told = set()
    for failure in tally.failures:
        cause = tuple((each.pos, each.message if each.pos is None else "") for each in failure.problems)
        report(
            failure.problems
            if cause not in told
            else [Diagnostic(each.pos, each.message) for each in failure.problems]
        )
        told.add(cause)
        lines = [
            f"This was game {failure.number + 1:,}, with seed {plan.seed_of(failure.number)}. To watch it:",
            f"  {plan.command(failure.arm, failure.number)}",
        ]
        tell("\n".join(lines))
    if study.stopped == "failure":
        print(
            "The study stopped there. `--keep-going` leaves such games out and plays the rest.",
            file=sys.stderr,
        )
    elif tally.failed:
        print(f"In all, {plural(tally.failed, 'game')} failed.", file=sys.stderr)
    if study.stopped == "interrupted":
        print(f"Interrupted after {tally.tried:,} of {plural(plan.games, 'game')}.", file=sys.stderr)
        return 130
    if study.stopped == "workers":
        report([Diagnostic(None, study.trouble)])
        return 2
    return 0 if not tally.failed else 2 if all(each.kind == "bot" for each in tally.failures) else 1
