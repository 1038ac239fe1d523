"""Can `rulelang review` be trusted? python benchmarks/verdicts.py [PART…] [--seeds N] [--only NAME…]

The parts, all run by default, use the variants under benchmarks/variants/, whose labels are model-labelled:

    verdicts   a review ends in time, and flags what is new in `strong/` and `unscored/`, and no more
    learned    `learned` against `greedy` on `unscored/` and the shipped games; against `random` with no score
    unchanged  the share of seeds in which a review of `unchanged/` reports a change

Every command starts with an empty cache, which is moved with XDG_CACHE_HOME and so only on Linux. It exits
with 1 if a target is missed. With the defaults it takes over two hours. On a busy machine, `--work` plays
a fixed number of games in the place of the time limit, and `--cache` saves the builds.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

VARIANTS = Path(__file__).parent / "variants"
SHIPPED = ("deal", "deal_official", "bid", "hearts", "crazy_eights")
ENDLESS = ("windfall",)  # Once the deck is used up, the card draws itself again, so `broken` is right too.
Row = tuple[bool, str]  # Whether the target is met, and what was seen.


def rulelang(args: argparse.Namespace, *words: object) -> tuple[Any, float]:
    """A command's JSON, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as cache:
        began = time.monotonic()
        done = subprocess.run(
            [sys.executable, "-m", "interpreter.cli", *map(str, words), "--json"],
            env=os.environ | {"XDG_CACHE_HOME": args.cache or cache},
            capture_output=True,
            encoding="utf-8",
        )
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout), time.monotonic() - began


def reviewed(args: argparse.Namespace, path: Path, seed: int) -> tuple[Any, float]:
    limit = ("--work", args.work) if args.work else ("--seconds", args.seconds)
    return rulelang(args, "review", path, "--seed", args.first_seed + seed, *limit)


def files(args: argparse.Namespace, *folders: str) -> list[Path]:
    found = [path for folder in folders for path in sorted((VARIANTS / folder).glob("*.rules"))]
    return [path for path in found if not args.only or path.stem in args.only]


def shown(figure: dict[str, Any]) -> str:
    ends = (figure["value"], figure["low"], figure["high"])
    return "not measured" if None in ends else "{:.1%} ({:.1%} to {:.1%})".format(*ends)


def verdicts(args: argparse.Namespace) -> Iterator[Row]:
    for path in files(args, "unscored", "strong", "harmless"):
        for seed in range(args.seeds):
            found, took = reviewed(args, path, seed)
            effects = {name: card["effect"] for name, card in found["cards"].items()} | found["moves"]
            new = [each["name"] for each in found["novelties"] if each["name"] in effects]
            flagged = [each["subject"] for each in found["flags"] if each["kind"] == "too_strong"]
            kinds = [each["kind"] for each in found["flags"]]
            right = bool(new) and flagged == ([] if path.parent.name == "harmless" else new)
            rivals = [name for name in found["cards"].keys() - new if effects[name]["basis"] == "dealt"]
            best = max(rivals, key=lambda name: effects[name]["low"] or -1)
            worth = "; ".join(f"{name} {shown(effects[name])}" for name in [*new, best])
            sound = "broken" not in kinds or path.stem in ENDLESS
            yield (
                right and sound and (bool(args.work) or took <= args.seconds),
                f"{path.parent.name}/{path.stem}, seed {found['seed']}: {took:.0f} s, "
                f"work {[*found['work'].values()]}, {worth}, flags {kinds}",
            )


def learned(args: argparse.Namespace) -> Iterator[Row]:
    def wins(rules: object, other: str) -> dict[str, Any]:
        seats = 4 if rules == "hearts" else 2
        bots = ",".join(["learned", other] * (seats // 2))
        found = rulelang(args, "simulate", rules, "--bots", bots, "--rotate", "--games", args.games)[0]
        return {"even": sum(found["wins"]) / found["games"] / seats, **found["by_bot"]["learned"]}

    for path in files(args, "unscored"):
        won = wins(path, "greedy")
        yield won["value"] >= 0.65, f"{path.stem}: learned wins {shown(won)} against greedy; 65% is wanted"
    for name in (each for each in SHIPPED if not args.only or each in args.only):
        won = wins(name, "greedy")
        yield won["high"] >= won["even"], f"{name}: learned wins {shown(won)}, and even is {won['even']:.1%}"
    for name in (each for each in ("deal", "bid") if not args.only or each in args.only):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "unscored.rules")
            path.write_text(f"extends {name}\nremove hint score\n", encoding="utf-8")
            won = wins(path, "random")
        yield (
            won["value"] >= 0.9,
            f"{name} with no score: learned wins {shown(won)} against random; 90% is wanted",
        )


def unchanged(args: argparse.Namespace) -> Iterator[Row]:
    for path in files(args, "unchanged"):
        seeds, alarms = args.unchanged_seeds, 0
        for seed in range(seeds):
            found = reviewed(args, path, seed)[0]
            alarms += bool(found["flags"]) or any(each["verdict"] == "real" for each in found["changes"])
        yield alarms <= 0.05 * seeds, f"{path.stem}: a change is reported in {alarms} of {seeds} seeds"


def main() -> int:
    parts = {each.__name__: each for each in (verdicts, learned, unchanged)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--only", nargs="+", metavar="NAME", help="only these variants and games")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--unchanged-seeds", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=60, help="for each review")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--work", metavar="N,…", help="for each review, in the place of --seconds")
    parser.add_argument("--cache", metavar="FOLDER", help="keep the builds there; an absolute path")
    parser.add_argument("--games", type=int, default=2000, help="in each match")
    args, results = parser.parse_args(), []
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part called {min(unknown)}")
    for part in args.parts or parts:
        for met, text in parts[part](args):
            print(f"{'ok    ' if met else 'MISSED'} {text}", flush=True)
            results.append(met)
    print(f"{sum(results)} of {len(results)} targets are met.")
    return int(not (results and all(results)))


if __name__ == "__main__":
    sys.exit(main())
