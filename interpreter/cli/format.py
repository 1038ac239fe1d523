"""Lay rules files out in the standard way, keeping their comments.

A folder stands for the rules files under it. A file with a syntax error is left as it is.

example: rulelang format my.rules
"""

from __future__ import annotations

import argparse
import os
from collections import Counter
from pathlib import Path

from interpreter.cli._common import report, say
from rulelang.diagnostics import Diagnostic, RulesError, UsageError, misuse, nearest, plural
from rulelang.files import encodings, lookup, reading, writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="rules files or folders")
    parser.add_argument(
        "--check", action="store_true", help="change nothing, and fail if a file would change"
    )


def run(args: argparse.Namespace) -> int:
    paths = dict.fromkeys(path for name in args.files for path in _paths(name))
    changed = "would be formatted" if args.check else "formatted"
    counts, code = Counter[str](), 0
    for path in paths:
        try:
            differs = _format(path, write=not args.check)
        except RulesError as failure:
            report(failure.problems)
            counts["could not be formatted"] += 1
            code = max(code, 2 if isinstance(failure, UsageError) else 1)
            continue
        counts[changed if differs else "already in the standard layout"] += 1
        if differs:
            say(f"{path}: {changed}")
            code = max(code, int(args.check))
    say(
        ", ".join(f"{plural(count, 'file')} {what}" for what, count in counts.items())
        or "no rules files found"
    )
    return code


def _paths(name: str) -> list[Path]:
    path = Path(name)
    if name and os.path.isdir(path):
        return lookup.rules_under(path)
    found = path if os.path.isfile(path) else lookup.beside(Path(), name)
    if found is None:
        known = map(str, lookup.rules_in(path.parent).values())
        raise misuse(f"there is no file or folder called `{name}`", nearest(name, known))
    return [found]


def _format(path: Path, write: bool) -> bool:
    """Whether the file differs from its standard layout."""
    from rulelang.formatting import format_text

    source = reading.read(path)
    if pos := encodings.garbled(source):  # Writing it as UTF-8 would make the wrong letters final.
        raise RulesError([Diagnostic(pos, encodings.DOUBT, advice=encodings.ADVICE)])
    data = format_text(source.text, source.name).encode("utf-8")
    try:
        differs = data != path.read_bytes()
        if differs and write:
            if not os.access(path, os.W_OK):
                raise PermissionError("it is read-only")
            writing.replace(path, data)
    except OSError as failure:
        raise misuse(f"`{path}` cannot be written: {failure.strerror or failure}") from None
    return differs
