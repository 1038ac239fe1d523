"""How many planted faults the fuzzer finds: python benchmarks/faults.py [NAME…] [--seeds N] [--seconds S]

Each file in tests/fuzz/faults is a small variant with one fault. Its first line says what must be
found, and a second may give options. A fault counts as found when, within the time, the fuzzer hands
back a finding of that kind whose file fails under `rulelang test`. Time is the CPU time of this
process, so that a busy machine changes little, and a search ends as soon as it has the finding.

Those in its folder `deep` need longer, and run only by name: deep/two_houses --seconds 60
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
from pathlib import Path
from unittest import mock

from interpreter import load
from interpreter.fuzz import Finding, Report, fuzz
from interpreter.scenarios import Runner

CORPUS = Path(__file__).resolve().parent.parent / "tests" / "fuzz" / "faults"


def hunt(
    path: Path, seed: int, seconds: float | None, games: int | None = None
) -> tuple[Finding | None, Report]:
    """The finding that the file asks for, if the search makes it."""
    lines = path.read_text(encoding="utf-8").splitlines()
    kind = lines[0].removeprefix("# finds: ")
    options = lines[1].split()[2:] if lines[1].startswith("# options: ") else []
    mix = [path.parent / name if "/" in name else name for name in options if not name.startswith("--")]

    def stop_when_found(so_far: Report) -> None:
        if any(each.kind == kind for each in so_far.findings):
            raise KeyboardInterrupt

    report = fuzz(
        load(path),
        seconds,
        seed,
        games=games,
        vary="--vary" in options,
        mix=mix or None,
        progress=stop_when_found,
    )
    return next((each for each in report.findings if each.kind == kind), None), report


def fails(finding: Finding, path: Path, folder: str) -> bool:
    rules = load(finding.write(load(path), folder))
    outcome = Runner(rules).run(rules.loaded.scenarios()[0])
    return outcome.failure.kind == finding.kind if outcome.failure else not outcome.passed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--show", action="store_true", help="print each scenario")
    args = parser.parse_args()
    paths = [CORPUS / f"{name}.rules" for name in args.names] or sorted(CORPUS.glob("*.rules"))
    found, lengths, times = 0, [], []
    print(f"{'fault':<20} {'found':>5}  {'seconds':<26} lines")
    for path in paths:
        own: list[tuple[float, int]] = []
        for seed in range(args.seeds):
            with mock.patch("time.monotonic", time.process_time):
                finding, report = hunt(path, seed, args.seconds)
            with tempfile.TemporaryDirectory() as folder:
                if finding and (not finding.scenario or fails(finding, path, folder)):
                    own.append((report.seconds, finding.lines))
            if args.show:
                print("\n".join(f"{each.summary}\n{each.scenario or ''}" for each in report.findings))
        found += len(own)
        lengths += [lines for _, lines in own if lines]
        times += [seconds for seconds, lines in own if lines]
        seconds, lines = (
            " ".join(f"{each:4.1f}" for each, _ in own),
            " ".join(str(each or "-") for _, each in own),
        )
        print(f"{path.stem:<20} {len(own):>3}/{args.seeds}  {seconds:<26} {lines}", flush=True)
    print(f"\nFound {found} of {len(paths) * args.seeds} in {args.seconds:g} seconds.")
    if lengths:
        print(f"Scenarios: median {statistics.median(lengths):g} lines, longest {max(lengths)}.")
        print(f"Time to a shrunk scenario: median {statistics.median(times):.1f} seconds.")


if __name__ == "__main__":
    main()
