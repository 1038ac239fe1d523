"""The engines' speed beside others: python benchmarks/speed.py [--rounds N] [--seconds S]

Each engine plays uniformly random whole games on one thread: list the moves, pick one, apply it. The C engine
runs that as one job, and the others go through their Python interfaces. The engines take turns within one
run, and each figure is the median over the rounds of the ratio within a round.
"""

from __future__ import annotations

import argparse
import itertools
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

from release import released

from interpreter import load
from interpreter.bots.native.matches import Match
from interpreter.bots.native.twins import bots_library
from interpreter.native import Library, walks

Player = Callable[[random.Random], int]  # Plays a batch of games, and gives the number of decisions.
BATCHES = {"C deal": 100, "C bid": 100, "C hearts": 500}  # The others play one game at a time.
RELEASED_GREEDY = """
import sys, time
from interpreter import load
from interpreter.bots import make_bots, play_out

rules, seats, first, seconds = load(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4])

def play(seed):
    game = rules.new_game(seats, seed)
    for _ in play_out(game, make_bots(["greedy"], game.players, seed)):
        pass

play(first - 1)  # Fills the caches.
began, games = time.process_time(), 0
while (spent := time.process_time() - began) < seconds or games < 8:  # Their lengths vary a lot.
    play(first + games)
    games += 1
print(games / spent)
"""


def ours(name: str) -> Player:
    rules = load(name)

    def play(rng: random.Random) -> int:
        game, decisions = rules.new_game(4, rng.getrandbits(32)), 0
        while not game.over:
            player = game.to_act[0]
            game.apply(player, rng.choice(game.legal_moves(player)))
            decisions += 1
        return decisions

    return play


def native(name: str) -> Player:
    library = Library(load(name).ruleset, [walks.JOB])
    library.load()

    def play(rng: random.Random) -> int:
        first = rng.getrandbits(32)
        played = walks.native_walks(library, 4, range(first, first + BATCHES[f"C {name}"]), 10**6, False)
        assert all(each.ending == walks.ENDED for each in played)
        return sum(each.moves for each in played)

    return play


def gin_rummy() -> Player:
    from rlcard.games.gin_rummy.game import GinRummyGame

    game = GinRummyGame()

    def play(rng: random.Random) -> int:
        game.np_random.seed(rng.getrandbits(32))
        game.init_game()
        decisions = 0
        while not game.is_over():
            game.step(rng.choice(game.judge.get_legal_actions()))
            decisions += 1
        return decisions

    return play


def open_spiel_hearts() -> Player:
    import pyspiel

    hearts = pyspiel.load_game("hearts")

    def play(rng: random.Random) -> int:
        state, decisions = hearts.new_initial_state(), 0
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))  # Its chance outcomes are uniform too.
            decisions += 1
        return decisions

    return play


def copies(name: str) -> Player:
    game, rng = load(name).new_game(4, 1), random.Random(1)
    for _ in range(100):
        game.apply(game.to_act[0], rng.choice(game.legal_moves(game.to_act[0])))

    def play(_: random.Random) -> int:
        for _ in range(1000):
            game.copy()
        return 1000

    return play


def rates(play: Player, rng: random.Random, seconds: float) -> tuple[float, float]:
    """Decisions and batches for each second of processor time."""
    start, decisions, games = time.process_time(), 0, 0
    while (spent := time.process_time() - start) < seconds:
        decisions, games = decisions + play(rng), games + 1
    return decisions / spent, games / spent


def process_seconds(folder: str, *words: str) -> float:
    """Bytecode is kept in the folder, as `pip install` would have written it."""
    env = {**os.environ, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    subprocess.run([sys.executable, *words], check=True, stdout=subprocess.DEVNULL, cwd=folder, env=env)
    return spent() - before


def greedy_rows(rounds: int, seconds: float) -> dict[str, list[tuple[float, float]]]:
    """Games a second of `greedy` against itself: in C, and in the release, which is taken from git."""
    rows: dict[str, list[tuple[float, float]]] = {}
    with released() as in_release:
        for name, seats in itertools.product(("deal", "bid"), (2, 4)):
            match = Match(load(name), ["greedy"] * seats)
            (library := bots_library(match.rules)).load()
            pairs = rows[f"C greedy {name}, {seats} seats / release, games a minute"] = []
            for first in range(0, 100_000 * rounds, 100_000):
                began, games = time.process_time(), 0
                while (spent := time.process_time() - began) < seconds:
                    played = match.in_c(library, range(first + games, first + games + 20))
                    for seed, game in enumerate(played, first + games):
                        game or match.in_python(seed)
                    games += len(played)
                theirs = in_release(RELEASED_GREEDY, name, seats, first, seconds)
                pairs.append((60 * games / spent, 60 * float(theirs)))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=1.0, help="for each engine in each round")
    args = parser.parse_args()
    engines = {name: ours(name) for name in ("deal", "bid", "hearts")}
    engines |= {"gin": gin_rummy(), "spiel": open_spiel_hearts(), "copy": copies("deal")}
    engines |= {f"C {name}": native(name) for name in ("deal", "bid", "hearts")}
    folder = tempfile.TemporaryDirectory()
    check = (folder.name, "-m", "interpreter.cli", "check", "deal")
    process_seconds(*check)  # Caches the parser's tables, and the bytecode.
    rng = random.Random(0)
    rows: dict[str, list[tuple[float, float]]] = {}
    for _ in range(args.rounds):
        got = {name: rates(play, rng, args.seconds) for name, play in engines.items()}
        for label, pair in {
            "deal / RLCard gin rummy, decisions a second": (got["deal"][0], got["gin"][0]),
            "bid / RLCard gin rummy, decisions a second": (got["bid"][0], got["gin"][0]),
            "hearts / OpenSpiel hearts, games a second": (got["hearts"][1], got["spiel"][1]),
            "C deal / RLCard gin rummy, decisions a second": (got["C deal"][0], got["gin"][0]),
            "C bid / RLCard gin rummy, decisions a second": (got["C bid"][0], got["gin"][0]),
            "C hearts / OpenSpiel hearts, games a second": (
                got["C hearts"][1] * BATCHES["C hearts"],
                got["spiel"][1],
            ),
            "copies / deal decisions, a second": (got["copy"][0], got["deal"][0]),
            "check deal / import lark, attrs, ms": (
                1000 * process_seconds(*check),
                1000 * process_seconds(folder.name, "-c", "import lark, attrs"),
            ),
        }.items():
            rows.setdefault(label, []).append(pair)
    for label, pairs in (rows | greedy_rows(args.rounds, args.seconds)).items():
        first, second = (statistics.median(side) for side in zip(*pairs, strict=True))
        print(f"{label:48} {first:12,.0f} {second:10,.0f} {statistics.median(a / b for a, b in pairs):8.2f}")


if __name__ == "__main__":
    main()
