"""Run the scenarios written in each file, or under each folder.

A shipped name runs the scenarios that ship with it. With --inherited, the scenarios of the game that a
variant builds on run too, and the rulings that the variant changes are listed. Those are not failures.

examples: rulelang test my.rules
          rulelang test my.rules --inherited --watch
"""

from __future__ import annotations

import argparse
import sys

from interpreter.cli._common import add_settings, report, say, settings, warn_of
from interpreter.game import Rules, load
from interpreter.scenarios import Outcome, Runner
from interpreter.scenarios.coverage import Coverage
from interpreter.scenarios.discovery import scenario_files, shipped_scenarios
from interpreter.scenarios.inherited import is_tuned_game, run_inherited, variant_files, what_differs
from rulelang.diagnostics import RulesError, UsageError, plural


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="rules files, folders or shipped names")
    add_settings(parser)
    parser.add_argument("--inherited", action="store_true", help="list the base game's rulings that change")
    parser.add_argument("--coverage", action="store_true", help="list what no scenario reaches")
    parser.add_argument("--watch", action="store_true", help="test again whenever a file is saved")
    parser.add_argument("-v", "--verbose", action="store_true", help="name the scenarios that pass too")


def run(args: argparse.Namespace) -> int:
    if not args.watch:
        return _test(args)
    from interpreter.cli._watching import watch

    return watch(args.files, lambda: _test(args), shipped_scenarios)


def _test(args: argparse.Namespace) -> int:
    results: list[bool] = []
    coverage = Coverage()
    variants = variant_files(args.files) if args.inherited else []
    found = scenario_files(args.files)
    if (
        args.inherited and args.set
    ):  # The settings are then the variant, and a game's scenarios are inherited.
        found = {path: count for path, count in found.items() if path in variants}
    for path, count in (dict.fromkeys(variants, 0) | found).items():
        try:
            rules = load(path, settings=settings(args))
        except UsageError:
            raise
        except RulesError as failure:
            say(f"FAILED {path}: the rules do not load")
            report(failure.problems)
            results += [False] * max(count, 1)
            continue
        warn_of(rules)
        runner = Runner(rules.with_options(cover=True) if args.coverage else rules)
        own = [] if path in variants and is_tuned_game(rules) else rules.loaded.scenarios()
        for scenario in own:
            outcome = runner.run(scenario, coverage.watcher() if args.coverage else None)
            results.append(_tell(outcome, args.verbose))
        for variation in runner.variations.values() if args.coverage else ():
            coverage.note_rules(variation)
        if path in variants:
            results += _inherited(rules, path.name, args.verbose)
    if not results:
        print("No scenario is written there.", file=sys.stderr)
    for line in coverage.lines() if args.coverage and results else ():
        say(line)
    say(f"{results.count(True)} passed, {results.count(False)} failed")
    return int(False in results)


def _tell(outcome: Outcome, verbose: bool) -> bool:
    if verbose or not outcome.passed:
        scenario = outcome.scenario
        say(f"{'passed' if outcome.passed else 'FAILED'} {scenario.pos.brief}: {scenario.title}")
    report(outcome.problems)
    return outcome.passed


def _inherited(rules: Rules, name: str, verbose: bool) -> list[bool]:
    found = run_inherited(rules)
    results = [_tell(outcome, verbose) for outcome in (*found.kept, *found.broken)]
    if not found:
        say(f"{name} inherits no scenarios.")
        return results
    share = f"{len(found.changed) or 'none'} of the {plural(len(found), 'ruling')}"
    say(f"{name} changes {share} that it inherits{':' if found.changed else '.'}")
    for outcome in found.changed:
        say(f"  {outcome.scenario.title}")
        for line in what_differs(outcome):
            say(f"      {line}")
    return results
