"""How loading time grows with the file: python benchmarks/loading.py [--rounds N]

Each figure is CPU time, and each ratio is the median over the rounds of the ratio within a round.
"""

from __future__ import annotations

import argparse
import statistics

from speed import deal_times, load_seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = range(parser.parse_args().rounds)
    sources = [deal_times(factor) for factor in (1, 10, 100)]
    load_seconds(sources[0])  # Builds the parser.
    times = [[load_seconds(source) for source in sources] for _ in rounds]
    print(f"{'bytes':>10} {'ms':>8} {'size ratio':>11} {'time ratio':>11}")
    for at, source in enumerate(sources):
        seconds = statistics.median(each[at] for each in times)
        ratio = statistics.median(each[at] / each[0] for each in times)
        size = len(source.text)
        print(f"{size:10,} {1000 * seconds:8,.0f} {size / len(sources[0].text):11.1f} {ratio:11.1f}")


if __name__ == "__main__":
    main()
