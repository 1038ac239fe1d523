"""Run the scenarios written in each file, or under each folder.

A shipped name runs the scenarios that ship with it.

example: rulelang test my.rules
"""

from __future__ import annotations

import argparse
import sys

from interpreter.cli._common import add_settings, report, say, settings
from interpreter.rules import load
from interpreter.scenarios import Runner
from interpreter.scenarios.finding import scenario_files
from rulelang.diagnostics import RulesError, UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="rules files, folders or shipped names")
    add_settings(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="name the scenarios that pass too")


def run(args: argparse.Namespace) -> int:
    passed = failed = 0
    for path, count in scenario_files(args.files).items():
        try:
            rules = load(path, settings=settings(args))
        except UsageError:
            raise
        except RulesError as failure:
            say(f"FAILED {path}: the rules do not load")
            report(failure.problems)
            failed += max(count, 1)
            continue
        runner = Runner(rules)
        for scenario in rules.loaded.scenarios():
            outcome = runner.run(scenario)
            if args.verbose or not outcome.passed:
                say(f"{'passed' if outcome.passed else 'FAILED'} {scenario.pos.brief}: {scenario.title}")
            report(outcome.problems)
            passed, failed = passed + outcome.passed, failed + (not outcome.passed)
    if not passed and not failed:
        print("No scenario is written there.", file=sys.stderr)
    say(f"{passed} passed, {failed} failed")
    return int(failed > 0)
