"""The moves that a search makes, beside the release: python benchmarks/fuzzing.py [RULES] [--rounds N]

Each search gets 10 seconds of CPU time in all its processes together, as on one core. Today's starts with an
empty cache, so it pays for its build. The versions take turns, with a new seed in each round.
"""

from __future__ import annotations

import argparse
import statistics

from faults import cpu_clock, empty_cache
from release import released

from interpreter import load
from interpreter.fuzz import fuzz

RELEASED_SEARCH = """
import sys, time
time.monotonic = time.process_time
from interpreter import load
from interpreter.fuzz import fuzz

print(fuzz(load(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])).moves)
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rules", nargs="?", default="deal", metavar="RULES", help="a game of the release")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=10)
    args, ratios = parser.parse_args(), []
    with released() as in_release:
        for seed in range(args.rounds):
            with cpu_clock(), empty_cache():
                ours = fuzz(load(args.rules), args.seconds, seed)
            theirs = int(in_release(RELEASED_SEARCH, args.rules, args.seconds, seed))
            ratios.append(ours.moves / theirs)
            print(f"{ours.moves:,} moves ({ours.engine}), and {theirs:,} in the release", flush=True)
    print(f"Median: {statistics.median(ratios):.1f} times the release.")


if __name__ == "__main__":
    main()
