"""Generated rules, played in every mode: python benchmarks/generated.py [--seconds S] [--seed N]

It runs the checks of tests/generated on fresh seeds. At the first disagreement it prints the shrunk rules,
and exits with 1. `--seed N` starts from that seed again.
"""

from __future__ import annotations

import argparse
import itertools
import secrets
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from generated import modes, strategy
from generated.shrinking import shrunk


def signature(fault: Exception) -> object:
    if isinstance(fault, modes.Disagreement):
        return fault.what
    frame = traceback.extract_tb(fault.__traceback__)[-1]
    return type(fault), frame.filename, None if frame.filename == "<rules>" else frame.lineno


def report(text: str, seed: int, fault: Exception) -> None:
    wanted, faults = signature(fault), [fault]
    narrowed = modes.MODES
    if isinstance(fault, modes.Disagreement):
        narrowed = {name: mode for name, mode in modes.MODES.items() if name == wanted}

    def still_fails(candidate: str) -> bool:
        for game in (seed, seed + 1):  # Any change to the rules may send one game another way.
            try:
                modes.check(candidate, game, narrowed)
            except Exception as other:
                if signature(other) == wanted:
                    faults.append(other)
                return signature(other) == wanted
        return False

    if not isinstance(fault, modes.RulesError):
        print(f"Seed {seed} fails: {str(fault)[:200]}\nShrinking…", flush=True)
        text = shrunk(text, still_fails)
    print(text)
    traceback.print_exception(faults[-1], file=sys.stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time; 60 by default")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(2**32))
    args, counts, failures = parser.parse_args(), Counter[str](), Counter[str]()
    print(f"From seed {args.seed}", flush=True)
    for seed in itertools.count(args.seed):
        text = strategy.rules_text(seed)
        try:
            seen = modes.check(text, seed)
        except Exception as fault:
            report(text, seed, fault)
            return 1
        for each in range(3 * seed, 3 * seed + 3):
            modes.check_constant(*strategy.constant_texts(each))
        counts.update(games=1, moves=len(seen) - 1, long=len(seen) > 20)
        failures.update([each["failure"].kind for each in seen if each["failure"]][:1])
        if time.process_time() >= args.seconds:
            break
    print(
        f"All modes agree on {counts['games']} rulesets, {counts['moves']} moves and {3 * counts['games']} "
        f"constants. {counts['long']} games lasted 20 moves or more, and {failures.total()} had a move "
        f"that failed: {dict(failures.most_common())}"
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
