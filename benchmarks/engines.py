"""The C engine beside the Python one, move for move: python benchmarks/engines.py PART [options]

shipped    every shipped game and house rule, until --moves have been compared
generated  generated rules from --seed, for --seconds; with --sanitize, under AddressSanitizer and UBSan
cross      compiles every job for Windows and macOS with ziglang, without running it

RULELANG_CC chooses the compiler. It stops at the first disagreement, and gives its seed.
"""

from __future__ import annotations

import argparse
import itertools
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from generated import modes, strategy
from native.comparing import QUICK, WARNINGS, compare, library_walker, sanitized_walker

from interpreter import load
from interpreter.native import building
from interpreter.native.library import c_files
from rulelang.files.catalogue import games, house_rules

TARGETS = ("x86_64-windows-gnu", "aarch64-windows-gnu", "x86_64-macos", "aarch64-macos")


def shipped(args: argparse.Namespace) -> Counter[str]:
    """Half of the moves go to the games alone. One walk in ten is thorough."""
    alone = [(game.name,) for game in games()]
    stacked = {rule.name: (game.name, rule.name) for game in games() for rule in house_rules(game.name)}
    total = Counter[str]()
    for stacks, flags in ((alone, (*building.FLAGS, *WARNINGS)), (list(stacked.values()), QUICK)):
        for stack in stacks:
            rules, counts = load(*stack), Counter[str]()
            walker = library_walker(rules, flags)
            for first in itertools.count(args.seed, 11):
                counts += compare(rules, walker, range(first, first + 10), 3000, False)
                counts += compare(rules, walker, range(first + 10, first + 11), 300, True)
                if counts["moves"] >= args.moves / 2 / len(stacks):
                    break
            print(" ".join(stack), dict(counts), flush=True)
            total += counts
    return total


def generated(args: argparse.Namespace) -> Counter[str]:
    total, end = Counter[str](), time.monotonic() + args.seconds
    for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(args.seed)):
        with modes.small_budgets(), tempfile.TemporaryDirectory() as folder:
            rules = modes.loaded(strategy.rules_text(seed))
            try:
                walker = sanitized_walker(rules, Path(folder)) if args.sanitize else library_walker(rules)
                for first, thorough in itertools.product(range(0, 30, 10), (False, True)):
                    total += compare(rules, walker, range(first, first + 10), 80, thorough)
            except Exception:
                print(f"The rules are generated.strategy.rules_text({seed}).")
                raise
        total["rulesets"] += 1
    return total


def cross(args: argparse.Namespace) -> Counter[str]:
    zig = building.zig() or sys.exit("this needs the package ziglang")
    sources = [
        path for path in building.RUNTIME.parents[1].rglob("*.[ch]") if path.parent != building.RUNTIME
    ]
    files, _ = c_files(load("deal").ruleset, sources)
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        for target in TARGETS:
            flags = [*building.FLAGS, *WARNINGS, "-target", target, "-shared", "-o", f"{target}.library"]
            subprocess.run(
                [*zig, *flags, *(name for name in files if name.endswith(".c"))], cwd=folder, check=True
            )
    return Counter(targets=len(TARGETS))


def main() -> None:
    parts = {each.__name__: each for each in (shipped, generated, cross)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--moves", type=int, default=20_000_000)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sanitize", action="store_true")
    args = parser.parse_args()
    print("No disagreement:", dict(parts[args.part](args)))


if __name__ == "__main__":
    main()
