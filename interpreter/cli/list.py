"""Name the shipped games and house rules.

example: rulelang list
"""

from __future__ import annotations

import argparse

from interpreter.cli._common import say
from rulelang.catalogue import catalogue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> int:
    entries = catalogue()
    width = max(len(entry.name) for entry in entries)
    heading = None
    for entry in entries:
        wanted = f"House rules for {' and '.join(entry.games)}" if entry.games else "Games"
        if wanted != heading:
            say(f"\n{wanted}" if heading else wanted)
            heading = wanted
        say(f"  {entry.name:{width}}  {entry.title}: {entry.description}")
    return 0
