"""Holds the bots in C to those in Python: python benchmarks/twins.py [RULES…] [--games N] [--seed N]

Each game is played in both engines, at the smallest table and at one of four, and must have the same moves.
With no rules named, it takes every shipped game, and those that are left with no score.
"""

from __future__ import annotations

import argparse
import itertools
import sys
from pathlib import Path

from interpreter import load
from interpreter.bots import lessons_for
from interpreter.bots.native.matches import Match
from interpreter.bots.native.twins import bots_library

HERE = Path(__file__).parent
LINEUPS = (("greedy", "random"), ("learned=300", "greedy"), ("search=12", "greedy"))
MOST_MOVES, MOST_SEARCHED = 2000, 60


def disagreements(name: str, seeds: range) -> int:
    rules, moves, games, left, wrong = load(*name.split("+")), 0, 0, 0, 0
    fewest, most = rules.ruleset.players
    for seats, names in itertools.product({fewest, max(fewest, min(4, most))}, LINEUPS):
        searches = names[0].startswith("search")
        bots = [names[seat % 2] for seat in range(seats)]
        match = Match(
            rules, bots, lessons_for(names, rules, seats), MOST_SEARCHED if searches else MOST_MOVES
        )
        for seed, played in zip(seeds, match.in_c(bots_library(rules), seeds), strict=True):
            games, left, moves = games + 1, left + (not played), moves + (played.moves if played else 0)
            if played and played != match.in_python(seed):
                wrong += 1
                print(f"{name}: the engines differ for {','.join(bots)} with seed {seed}")
    print(f"{name}: {games} games, {moves:,} moves, {wrong} differ, {left} left to Python", flush=True)
    return wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", help="a stack is joined with +, as in deal+trading")
    parser.add_argument("--games", type=int, default=10, help="for each table and each set of bots")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    files = [*HERE.parent.glob("rulesets/*.rules"), *HERE.glob("scoreless/*.rules")]
    seeds = range(args.seed, args.seed + args.games)
    return int(sum(disagreements(name, seeds) for name in args.rules or sorted(map(str, files))) > 0)


if __name__ == "__main__":
    sys.exit(main())
