"""How many planted faults the fuzzer finds: python benchmarks/faults.py [NAME…] [--seeds N] [--seconds S]

Each file in tests/fuzz/faults is a small variant with one fault. Its first line says what must be
found, and a second may give options. A fault counts as found when, within the time, the fuzzer hands
back a finding of that kind whose file fails under `rulelang test`. Each search begins with an empty
cache, so it pays for its builds, and ends as soon as it has the finding. Time goes by the clock, so leave the
machine idle; with `--cpu` it is the CPU time of this process and of all that it starts.
"""

from __future__ import annotations

import argparse
import contextlib
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import psutil

from interpreter import load
from interpreter.fuzz import Finding, Report, fuzz
from interpreter.native import library
from interpreter.scenarios import Runner

CORPUS = Path(__file__).resolve().parent.parent / "tests" / "fuzz" / "faults"


def hunt(
    path: Path, seed: int, seconds: float | None, games: int | None = None, engine: str = "auto"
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
        engine=engine,
    )
    return next((each for each in report.findings if each.kind == kind), None), report


def fails(finding: Finding, path: Path, folder: str) -> bool:
    rules = load(finding.write(load(path), folder))
    outcome = Runner(rules).run(rules.loaded.scenarios()[0])
    return outcome.failure.kind == finding.kind if outcome.failure else not outcome.passed


@contextlib.contextmanager
def cpu_clock() -> Iterator[None]:
    """Has `time.monotonic` give the CPU time of this process and its descendants."""
    others, stopped = 0.0, threading.Event()

    def measure() -> None:
        nonlocal others
        with contextlib.suppress(psutil.Error):  # One of them has just ended.
            own = psutil.Process()
            ended = sum(own.cpu_times()[2:4])
            others = max(others, ended + sum(sum(each.cpu_times()[:4]) for each in own.children(True)))

    def watch() -> None:
        while not stopped.wait(0.2):
            measure()

    measure()
    threading.Thread(target=watch, daemon=True).start()
    try:
        with mock.patch("time.monotonic", lambda: time.process_time() + others):
            yield
    finally:
        stopped.set()


@contextlib.contextmanager
def empty_cache() -> Iterator[None]:
    library.cache_clear()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        mock.patch("interpreter.native.building.folder", lambda: Path(folder)),
    ):
        yield


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, as if there were one core")
    parser.add_argument("--show", action="store_true", help="print each scenario")
    args = parser.parse_args()
    paths = [CORPUS / f"{name}.rules" for name in args.names] or [
        *sorted(CORPUS.glob("*.rules")),
        *sorted(CORPUS.glob("deep/*.rules")),
    ]
    found, lengths, times = 0, [], []
    print(f"{'fault':<20} {'found':>5}  {'seconds':<26} lines")
    for path in paths:
        own: list[tuple[float, int]] = []
        for seed in range(args.seeds):
            with cpu_clock() if args.cpu else contextlib.nullcontext(), empty_cache():
                finding, report = hunt(path, seed, args.seconds, engine=args.engine)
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
