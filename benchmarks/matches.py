"""Two-player matches between bots: python benchmarks/matches.py [RULES:BOT,BOT…] [--games N] [--jobs N]

With no match named, it plays those that docs/bots.md reports. Every deal is played twice, with the seats
exchanged, and a drawn game counts as not won. The interval is Wilson's at 95%, for as many independent
games as the pairs are worth. Ctrl-C reports the pairs that were finished.
"""

from __future__ import annotations

import argparse
import contextlib
import math
import multiprocessing
import signal
import sys
import time
from functools import cache, partial
from typing import NamedTuple

from interpreter import Rules, RulesError, load, native
from interpreter.bots import lessons_for
from interpreter.bots.learning import Lesson, in_pool
from interpreter.bots.native.matches import Match
from interpreter.bots.native.twins import bots_library
from interpreter.processes import Pool, cores
from interpreter.studies.intervals import share
from interpreter.studies.tally import Sums

MATCHES = {
    "deal:greedy,random": 400,
    "bid:greedy,random": 400,
    "benchmarks/variants/unscored/jail.rules:learned,greedy": 400,
    "benchmarks/scoreless/deal_unscored.rules:learned,random": 400,
    "benchmarks/scoreless/bid_unscored.rules:learned,random": 400,
    "deal:search,greedy": 400,
    "bid:search,greedy": 200,
}


class Pair(NamedTuple):
    wins: int
    draws: int
    seconds: float


@cache
def loaded(name: str) -> Rules:
    return load(name)


def play_pair(match: str, lessons: dict[str, Lesson], in_c: bool, seed: int) -> Pair:
    name, _, bots = match.partition(":")
    rules, names, wins, draws, seconds = loaded(name), bots.split(","), 0, 0, 0.0
    library = bots_library(rules) if in_c else None
    for seat in (0, 1):
        game, began = Match(rules, names[::-1] if seat else names, lessons), time.process_time()
        played = (library and game.in_c(library, range(seed, seed + 1))[0]) or game.in_python(seed)
        wins += played.winners == 1 << seat
        draws += not played.winners
        seconds += time.process_time() - began
    return Pair(wins, draws, seconds)


def summary(match: str, pairs: list[Pair]) -> str:
    wins, games = sum(pair.wins for pair in pairs), 2 * len(pairs)
    rate = share(Sums(wins, games, sum(pair.wins**2 for pair in pairs), 2 * wins, 2 * games, len(pairs)))
    if rate is None:
        return f"{match}: no pair of games was finished"
    return (
        f"{match}: won {wins} of {games}, {rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%}); "
        f"{sum(pair.draws for pair in pairs)} drawn; "
        f"{sum(pair.seconds for pair in pairs) / games:.2g} CPU seconds a game"
    )


def play_match(match: str, seeds: range, jobs: int | None) -> None:
    pairs: list[Pair] = []
    name, _, bots = match.partition(":")
    rules = loaded(name)
    in_c = native.choose("auto", lambda: [bots_library(rules)], math.inf, print) == "native"
    with contextlib.closing(Pool(jobs or cores())) as learners:
        lessons = lessons_for(bots.split(","), rules, 2, in_pool(learners))
    with multiprocessing.Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        try:
            for pair in pool.imap(partial(play_pair, match, lessons, in_c), seeds):
                pairs.append(pair)
                if sys.stderr.isatty():
                    print(summary(match, pairs), end="\r", file=sys.stderr)
        finally:
            print(summary(match, pairs), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "matches", nargs="*", metavar="RULES:BOT,BOT", help="the first bot's wins are counted"
    )
    parser.add_argument("--games", type=int, help="in each match")
    parser.add_argument("--seed", type=int, default=1000, help="that of the first deal")
    parser.add_argument("--jobs", type=int, help="processes; one for each core by default")
    args = parser.parse_args()
    try:
        for match in args.matches or MATCHES:
            games = args.games or MATCHES.get(match, 100)
            play_match(match, range(args.seed, args.seed + (games + 1) // 2), args.jobs)
    except RulesError as failure:
        print(failure, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
