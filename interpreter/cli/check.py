"""Report every error and warning in the rules.

examples: rulelang check deal my.rules
          rulelang check my.rules --watch
"""

from __future__ import annotations

import argparse

from interpreter.cli._common import add_rules, report, say, settings
from rulelang.diagnostics import plural
from rulelang.loader import diagnose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("--watch", action="store_true", help="check again whenever a file is saved")


def run(args: argparse.Namespace) -> int:
    if not args.watch:
        return _check(args)
    from interpreter.cli._watching import watch

    return watch(args.rules, lambda: _check(args))


def _check(args: argparse.Namespace) -> int:
    problems = diagnose(args.rules, settings(args))
    report(problems)
    errors = sum(problem.severity == "error" for problem in problems)
    counts = [plural(n, what) for n, what in ((errors, "error"), (len(problems) - errors, "warning")) if n]
    say(f"{' '.join(args.rules)}: {', '.join(counts) or 'no problems found'}")
    return int(errors > 0)
