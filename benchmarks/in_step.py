"""What the scripts that play in step with OpenSpiel share."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Callable


class Difference(Exception):
    pass


def agree(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Difference(f"{what}: here {ours}, in OpenSpiel {theirs}")


def compare_deals(
    description: str, play: Callable[[int], Counter[str]], summary: Callable[[Counter[str]], str]
) -> int:
    """Play the deals that the command line asks for. Print the first difference, or else the summary."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--deals", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0, help="of the first deal")
    args = parser.parse_args()
    try:
        seen = sum(map(play, range(args.seed, args.seed + args.deals)), Counter[str]())
    except Difference as difference:
        print(difference)
        return 1
    print(summary(seen))
    return 0
