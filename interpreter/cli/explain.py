"""Show the parts of the rules that concern a word, with a block to paste into a variant.

The word may be the name of any part, the title of a card, or a word of some text.

example: rulelang explain deal hand_limit
"""

from __future__ import annotations

import argparse

from interpreter.cli._common import add_rules, load_rules, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("word", metavar="WORD", help="put a title of several words in quotes")


def run(args: argparse.Namespace) -> int:
    from rulelang.explaining import explain

    say(explain(load_rules(args).loaded, args.word).removesuffix("\n"))
    return 0
