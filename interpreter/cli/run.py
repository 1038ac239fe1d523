"""Play one game between bots, and tell it.

example: rulelang run deal --players 4 --seed 7
"""

from __future__ import annotations

import argparse

from interpreter.bots import base, make_bots, play_out
from interpreter.cli._common import add_rules, add_table, load_rules
from interpreter.cli._telling import Teller


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_table(parser)
    parser.add_argument(
        "--bots", default=base.DEFAULT, metavar="NAME,…", help="one for each seat, or one for all"
    )
    parser.add_argument(
        "--trace", action="store_true", help="show the stack, and the rule and line behind everything"
    )
    parser.add_argument("--json", action="store_true", help="write JSON Lines")


def run(args: argparse.Namespace) -> int:
    rules = load_rules(args).with_options(trace=args.trace)
    names = [name.strip() for name in args.bots.split(",")]
    players = len(names) if args.players is None and len(names) > 1 else args.players
    game = rules.new_game(players, args.seed)
    bots = make_bots(names, game.players, args.seed)
    teller = Teller(trace=args.trace, as_json=args.json)
    teller.begin(game, args.seed)
    for _ in play_out(game, bots):
        teller.tell(game)
    return 0
