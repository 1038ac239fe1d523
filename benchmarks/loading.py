"""How loading time grows with the file: python benchmarks/loading.py [--rounds N]

Each figure is CPU time, and each ratio is the median over the rounds of the ratio within a round.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
from pathlib import Path

from rulelang import loader
from rulelang.files import lookup
from rulelang.source import Source


def load_seconds(source: Source) -> float:
    start = time.process_time()
    loader.load([source])
    return time.process_time() - start


def deal_times(factor: int) -> Source:
    """Deal's text, followed by renamed copies of its cards and rules until it is `factor` times as long."""
    text = lookup.shipped()["deal"].read_text(encoding="utf-8")
    filler = """
setting gift_N = 2 from 1 to 6 "What each opponent pays."
define richer_N(p: player) = each q in opponents(p) where count(q.bank) > count(p.bank) + gift_N
card party_N is action:
    title "Party N"
    text "Every richer opponent pays you {gift_N}M."
    value 2
    play with victim from richer_N(me):
        needs some_money "{victim} has nothing": any payable(victim)
        say "{me} throws a party."
        announce visit_N(me, victim)
event visit_N(actor: player, target: player) is hostile:
    for p in seats_from(target) where p is not actor: announce charge(actor, p, gift_N)
rule thanks_N:
    after visit_N when count(actor.hand) < hand_limit: announce draw(actor, 1)
"""
    more = (filler.replace("N", str(number)) for number in range(len(text) * (factor - 1) // len(filler)))
    return Source(str(Path(tempfile.gettempdir(), "long.rules")), text + "".join(more))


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
