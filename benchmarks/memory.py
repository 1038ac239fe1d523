"""The memory of a long study beside a short one: python benchmarks/memory.py [--rules NAME] [--jobs N]

It runs `rulelang simulate` for 10,000 and for 1,000,000 games between random bots, by default of Sprint, a
game of about six moves that is written below. The figure is the peak resident memory of the command
with all its processes, sampled ten times a second. A first run of one game builds the C engine, so that the
compiler is not counted.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

TARGET = 1.2
SPRINT = """
game "Sprint"
players 2
uses drawing
counter points of each player

card dash:
    copies 6
    play: announce gain(me)
card block:
    copies 2
    answer threat: gain when threat.actor is not me: cancel threat

event gain(actor: player):
    actor.points += 1
    if actor.points is 2: actor wins

setup:
    step hand_out:
        shuffle deck
        for p in players: announce draw(p, 1)
turn:
    step act:
        announce draw(current, 1)
        ask current to play or toss

move play(card from me.hand) also to answer: perform card
move toss(card from me.hand): put card in discard
rule spent:
    before play: put card in discard
"""


def resident(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    return 0


def peak(rules: str, games: int, jobs: int, engine: str) -> int:
    words = ["simulate", rules, "--games", str(games), "--jobs", str(jobs), "--bots", "random", "--json"]
    words += ["--engine", engine]
    with tempfile.TemporaryFile() as out:
        process, most = psutil.Popen([sys.executable, "-m", "interpreter.cli", *words], stdout=out), 0
        while process.poll() is None:
            most = max(most, resident(process))
            time.sleep(0.1)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, words)
        out.seek(0)
        print(f"{json.load(out)['games']:>9,} games  {most / 2**20:6.1f} MiB", flush=True)
    return most


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--engine", choices=("native", "python"), default="native")
    args = parser.parse_args()
    print(f"{args.rules or 'Sprint'}, random bots, --jobs {args.jobs}, --engine {args.engine}")
    with tempfile.TemporaryDirectory() as folder:
        sprint = Path(folder, "sprint.rules")
        sprint.write_text(SPRINT, encoding="utf-8")
        _, short, long = (
            peak(args.rules or str(sprint), games, args.jobs, args.engine) for games in (1, 10_000, 1_000_000)
        )
    print(f"ratio {long / short:.2f}, target at most {TARGET}")
    return int(long > short * TARGET)


if __name__ == "__main__":
    sys.exit(main())
