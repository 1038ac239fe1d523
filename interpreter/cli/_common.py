"""What the commands share: their common arguments, and output."""

from __future__ import annotations

import argparse
import contextlib
import math
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import interpreter
from interpreter.play.endless import MOST_MOVES
from rulelang import limits
from rulelang.diagnostics import Diagnostic, misuse, printable

_COLOURS = {"error": 31, "warning": 33}


def say(text: str = "") -> None:
    """Print a result. Whatever came from a user's file stays text."""
    print(printable(text))


def report(problems: Iterable[Diagnostic]) -> None:
    coloured = (
        sys.stderr.isatty()
        and not os.environ.get("NO_COLOR")
        and (os.name != "nt" or "WT_SESSION" in os.environ)
    )
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    for problem in problems:
        text, label = str(problem), f" {problem.severity}:"
        if coloured:
            text = text.replace(label, f"\x1b[1;{_COLOURS[problem.severity]}m{label}\x1b[0m", 1)
        print(text, file=sys.stderr)


def whole(least: int, most: int = limits.LARGEST_NUMBER) -> Callable[[str], int]:
    """An argument type: a whole number in a range."""

    def parse(text: str) -> int:
        with contextlib.suppress(ValueError):
            if least <= int(text) <= most:
                return int(text)
        upper = "" if most == limits.LARGEST_NUMBER else f" to {most}"
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from {least}{upper}")

    return parse


def positive_seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"`{text}` is not a number of seconds above 0")


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="change a setting")


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rules", nargs="+", metavar="RULES", help="shipped names or files, stacked left to right"
    )
    add_settings(parser)


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", metavar="CODE", help="the players' language: fr, nb, en or FILE.po")


def in_language(rules: interpreter.Rules, args: argparse.Namespace) -> interpreter.Rules:
    return rules if args.lang is None else rules.with_language(args.lang)


def add_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--players", type=whole(0), metavar="N", help="seats; by default, the fewest allowed")
    parser.add_argument(
        "--seed",
        type=whole(-limits.LARGEST_NUMBER),
        default=0,
        metavar="N",
        help="the same seed deals the same game",
    )


def add_most_moves(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--max-moves",
        type=whole(1),
        default=MOST_MOVES,
        metavar="N",
        help="moves after which a game counts as endless (default: %(default)s)",
    )


def add_engine(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--engine",
        choices=("auto", "python", "native"),
        default="auto",
        help="native is the C engine; auto uses it where it can be built and saves time (default: auto)",
    )


def tell(text: str) -> None:
    """Print a remark that is no part of the result."""
    print(printable(text), file=sys.stderr)


def settings(args: argparse.Namespace) -> dict[str, object]:
    found: dict[str, object] = {}
    for pair in args.set:
        name, _, value = pair.partition("=")
        if not name.strip() or not value.strip():
            raise misuse(f"`--set {pair}` needs the form NAME=VALUE")
        found[name] = value
    return found


def need_folder(option: str, folder: Path) -> None:
    """Refuse a folder that could not be made because a file is in its way."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise misuse(f"`{option}` needs a folder, and `{existing}` is a file")


def warn_of(*loaded: interpreter.Rules) -> None:
    """Show the urgent warnings, each once."""
    report({str(each): each for rules in loaded for each in rules.warnings if each.urgent}.values())


def load_rules(args: argparse.Namespace, warn: bool = True) -> interpreter.Rules:
    """A command that shows the warnings itself turns `warn` off."""
    rules = interpreter.load(*args.rules, settings=settings(args))
    if warn:
        warn_of(rules)
    return rules
