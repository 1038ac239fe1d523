"""The intervals against known values, and against many made-up studies whose truth is known."""

import random

import numpy as np
import pytest

from interpreter.studies import intervals
from interpreter.studies.tally import Cross, Metric, StudyTally, Sums

SHARE, MEAN, TURNS = Metric("cancelled", "x"), Metric("played", "x"), Metric("turns")


def results(pairs, key):
    """Each pair is one seed's (count, out of) on each side."""
    found = StudyTally.none(2)
    sides = np.array(pairs).transpose(1, 2, 0)
    counts = [{TURNS: (np.ones_like(x), np.ones_like(x)), key: (x, n)} for x, n in sides]
    for tally, each in zip(found.arms, counts, strict=True):
        tally.add(each)
    found.pair(*counts)
    return found


def sums(parts, key):
    return results([(part, part) for part in parts], key).arms[0][key]


def change(pairs, key):
    found = results(pairs, key)
    return intervals.difference(found.arms[0][key], found.arms[1][key], found.cross(key))


@pytest.mark.parametrize(
    ("wins", "games", "low", "high"), [(50, 100, 0.4038, 0.5962), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)]
)
def test_a_share_of_games_has_wilsons_interval(wins, games, low, high):
    found = intervals.share(Sums(wins, games, wins, wins, games, games))
    assert (found.low, found.high) == pytest.approx((low, high), abs=1e-4)


def test_plays_that_share_their_fate_count_as_one():
    once, fivefold = (intervals.share(sums([(n, n)] * 30 + [(0, n)] * 70, SHARE)) for n in (1, 5))
    assert fivefold == once


def test_a_common_count_has_the_t_interval():
    found = intervals.mean(sums([(turns, 1) for turns in (998, 999, 1000, 1001, 1002)], MEAN))
    reach = 2.776 * (2.5 / 5) ** 0.5
    assert (found.low, found.high) == pytest.approx((1000 - reach, 1000 + reach), abs=0.005)


def test_too_little_gives_no_false_certainty():
    assert intervals.mean(sums([(7, 1)], MEAN)) == intervals.Estimate(7, None, None)
    assert intervals.mean(sums([(0, 1)] * 100, MEAN)).high == pytest.approx(0.039, abs=0.001)
    assert change([((1, 1), (0, 1))] * 5, SHARE) == (intervals.Estimate(-1), None)


def plays(rng, rate, luck):
    """A game's plays, whose fates hang together."""
    count = rng.randrange(5)
    return sum(rng.random() < rate * 2 * luck for _ in range(count)), count


def test_intervals_cover_the_truth_19_times_in_20():
    rng, covered = random.Random(1), {"share": 0, "mean": 0, "change": 0}
    for _ in range(300):
        pairs = [(plays(rng, 0.3, luck), plays(rng, 0.4, luck)) for luck in (rng.random() for _ in range(60))]
        shares = results(pairs, SHARE)
        first, second = (tally[SHARE] for tally in shares.arms)
        found = {
            "share": (0.3, intervals.share(first)),
            "mean": (0.6, intervals.mean(Sums(first.x, 60, first.xx, first.x, 60, 60))),
            "change": (0.1, intervals.difference(first, second, shares.cross(SHARE))[0]),
        }
        for name, (truth, estimate) in found.items():
            covered[name] += estimate.low <= truth <= estimate.high
    assert all(0.92 <= count / 300 <= 0.98 for count in covered.values()), covered


def test_pairing_finds_a_small_change_among_games_that_vary_widely():
    found, chance = change([((turns, 1), (turns + 1, 1)) for turns in range(100)], MEAN)
    assert (found.value, found.low, found.high) == pytest.approx((1, 0.98, 1.02), abs=0.001)
    assert chance < 1e-20


def test_holm_steps_down_and_stops_at_the_first_that_fails():
    assert intervals.beyond_noise({"a": 0.012, "b": 0.016, "c": 0.03, "d": 0.04}, 0.05) == {"a", "b"}
    assert intervals.beyond_noise({"a": 0.013, "b": 0.014, "c": 0.015, "d": 0.016}, 0.05) == set()


def of_games(wins, games):
    return Sums(wins, games, wins, wins, games, games)


def test_a_share_with_few_trials_on_one_side_gets_fishers_test():
    found, chance = intervals.share_difference(of_games(44, 890), of_games(0, 38), Cross(0, 2, 0, 34))
    assert chance == pytest.approx(0.31, abs=0.01)  # Twice the tail of 0.152.
    assert found.low < 0 < found.high


@pytest.mark.parametrize(("rate", "few"), [(0.05, 38), (0.01, 150), (0.5, 40), (0.1, 300)])
def test_unequal_sides_with_one_rate_seldom_seem_to_differ(rate, few):
    rng = np.random.default_rng(1)
    pairs = zip(rng.binomial(890, rate, 1500).tolist(), rng.binomial(few, rate, 1500).tolist(), strict=True)
    chances = np.array(
        [intervals.share_difference(of_games(x, 890), of_games(y, few), Cross())[1] for x, y in pairs]
    )
    assert (chances < 0.05).mean() <= 0.055
    assert (chances < 0.005).mean() <= 0.007


def test_huge_and_negative_figures_keep_their_sums():
    own = Metric("own", "debt")
    found = intervals.signed_mean(sums([(-(2**62) + step * 2**40, 1) for step in (0, 1, 2)], own))
    assert found.value == -(2**62) + 2**40
    assert found.high - found.value == pytest.approx(4.303 * 2**40 / 3**0.5)
