"""Judge a variant in a minute: is it broken, is a card too strong, is the game longer or less fair?

It runs the scenarios, hunts for faults, lets bots learn the rules, and compares the variant with the game
that it builds on. It exits with 1 only if the rules are broken. Ctrl-C gives the verdict so far.

examples: rulelang review my.rules
          rulelang review deal_official padlock --players 4 --report padlock.html
"""

from __future__ import annotations

import argparse
import json
import sys
import time
from pathlib import Path

from interpreter.cli import _studying as studying
from interpreter.cli._common import (
    add_engine,
    add_rules,
    add_table,
    load_rules,
    positive_seconds,
    report,
    say,
    tell,
    whole,
)
from rulelang.diagnostics import RulesError, UsageError, printable
from rulelang.shell import command_line

_START_SECONDS, _REPORT_SECONDS = 1.0, 4.0  # What Python takes to start, and the plots to be drawn.
_STAGES, _MOST_GAMES = 6, 10**9


def _work(text: str) -> list[int]:
    counts = [whole(0, _MOST_GAMES)(each) for each in text.split(",")]
    if len(counts) != _STAGES:
        raise argparse.ArgumentTypeError(
            f"`{text}` is not {_STAGES} numbers, as an earlier review prints them"
        )
    return counts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_table(parser)
    limit = parser.add_mutually_exclusive_group()
    limit.add_argument(
        "--seconds", type=positive_seconds, default=60, metavar="N", help="how long to take; 60 by default"
    )
    limit.add_argument(
        "--work",
        type=_work,
        metavar="N,…",
        help="play the games of an earlier review again, however long it takes",
    )
    add = parser.add_argument
    add("--json", action="store_true", help="print JSON instead of sentences")
    add("--report", metavar="FILE.html", help="also write one page with the tables and plots")
    add("--force", action="store_true", help="replace a file that no study wrote")
    studying.add_jobs(parser)
    add_engine(parser)


def run(args: argparse.Namespace) -> int:
    began = time.monotonic() - _START_SECONDS
    from interpreter.studies import terminal
    from interpreter.studies.review import Work, review, unloadable

    if args.report is not None:
        studying.check_file("report", Path(args.report), args.force)
    try:
        rules = load_rules(args, warn=False)
    except RulesError as failure:
        if args.json and not isinstance(failure, UsageError):
            print(json.dumps(unloadable(failure.problems)))
        raise
    report(rules.warnings)
    left = args.seconds - (time.monotonic() - began) - _REPORT_SECONDS * (args.report is not None)
    label, words = " ".join([*args.rules, *args.set]), studying.rules_words(args.rules, args.set)
    with terminal.stage_bar() as progress:
        found = review(
            rules, args.players, max(left, args.seconds / 2), args.seed,
            label=label, jobs=args.jobs, work=args.work and Work(*args.work), progress=progress,
            engine=args.engine, tell=tell,
        )  # fmt: skip
    try:
        for flag in found.flags[:3]:
            if flag.detail:
                print(printable(flag.detail.rstrip()) + "\n", file=sys.stderr)
        if args.json:
            print(json.dumps(found.as_data(words), allow_nan=False))
        else:
            terminal.show_heading(found.title, [found.headline])
            terminal.show(found.sheets())
            if found.broken:
                say(f"\nTo keep each fault as a scenario: {command_line(['rulelang', 'fuzz', *words])}")
            if command := found.command(words):
                say(f"\nThese are games between bots. For the same figures again:\n  {command}")
        sys.stdout.flush()
    finally:  # The file is wanted even if the reader of a pipe has seen enough.
        if args.report is not None:
            from interpreter.studies.review.page import review_page

            studying.write(Path(args.report), review_page(found, words).encode("utf-8"))
    return 1 if found.broken else {"interrupted": 130, "workers": 2, None: 0}[found.evidence.stopped]
