"""Report every error and warning in the rules.

example: rulelang check deal my.rules
"""

from __future__ import annotations

import argparse

from interpreter.cli._common import add_rules, report, say, settings
from rulelang.diagnostics import plural
from rulelang.loader import diagnose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)


def run(args: argparse.Namespace) -> int:
    problems = diagnose(args.rules, settings(args))
    report(problems)
    errors = sum(problem.severity == "error" for problem in problems)
    counts = [plural(n, what) for n, what in ((errors, "error"), (len(problems) - errors, "warning")) if n]
    say(f"{' '.join(args.rules)}: {', '.join(counts) or 'no problems found'}")
    return int(errors > 0)
