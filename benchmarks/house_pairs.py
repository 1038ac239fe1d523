"""Every pair of house rules, played to the end: python benchmarks/house_pairs.py [--games N] [GAME…]

Each pair is stacked on each game that it fits, in both orders. Random games go through the table sizes
in turn, and now and then a position is checked as `check cards` and `check secrets` do in a scenario.
"""

from __future__ import annotations

import argparse
import random
import sys
from collections.abc import Sequence
from itertools import permutations

from interpreter import RulesError, load
from interpreter.scenarios.properties import CHECKS
from rulelang.files.catalogue import games, house_rules

MOST_MOVES = 100_000
CHECK_EVERY = 200  # Moves, on average.


def trouble(stack: Sequence[str], seeds: Sequence[int]) -> str | None:
    """What goes wrong when these rules are loaded and played at random, if anything does."""
    where = " ".join(stack)
    try:
        rules = load(*stack)
        for seed in seeds:
            seats = rules.player_counts[seed % len(rules.player_counts)]
            where = f"{' '.join(stack)}, {seats} players, seed {seed}"
            game, rng = rules.new_game(seats, seed), random.Random(seed)
            for _ in range(MOST_MOVES):
                if game.over:
                    break
                if rng.randrange(CHECK_EVERY) == 0 and (
                    wrong := CHECKS["cards"](game) or CHECKS["secrets"](game)
                ):
                    return f"{where}: {wrong}"
                player = rng.choice(game.to_act)
                game.apply(player, rng.choice(game.legal_moves(player)))
            else:
                return f"{where}: not over after {MOST_MOVES:,} moves"
    except RulesError as failure:
        return f"{where}: {failure}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GAME", default=[game.name for game in games()])
    parser.add_argument("--games", type=int, default=4, help="for each pair in each order")
    args = parser.parse_args()
    stacks = [
        (game, first.name, second.name)
        for game in args.names
        for first, second in permutations(house_rules(game), 2)
    ]
    failed = 0
    for number, stack in enumerate(stacks):
        if wrong := trouble(stack, range(number * args.games, (number + 1) * args.games)):
            print(wrong, flush=True)
            failed += 1
    print(f"{len(stacks)} stacks, {args.games} games each: {failed} went wrong.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
