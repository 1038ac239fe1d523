"""Print the merged rules as one file that loads by itself.

Comments say which file each part comes from, and what changed it.

example: rulelang show deal my.rules > whole.rules
"""

from __future__ import annotations

import argparse

from interpreter.cli._common import add_rules, load_rules, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("--plain", action="store_true", help="leave out the comments")


def run(args: argparse.Namespace) -> int:
    from rulelang.printing import rules_text
    from rulelang.variants.provenance import Provenance

    loaded = load_rules(args).loaded
    text = rules_text(loaded) if args.plain else rules_text(loaded, Provenance(loaded).comments)
    say(text.removesuffix("\n"))
    return 0
