"""What a card is worth, on made-up games whose truth is known."""

import numpy as np
import pytest

from interpreter.studies import effects
from interpreter.studies.counting import holding_terms
from interpreter.studies.effects import Effect
from interpreter.studies.review.strength import Rival, judge
from interpreter.studies.tally import gram

COPIES = [2, 2, 1, 25]


def games(rng, count, hands, lifts, edge=0.0):
    """Starting hands [game, card, seat], and winners. A card adds its lift to its holder's chance."""
    deck, seats = np.repeat(range(len(COPIES)), COPIES), len(hands)
    dealt = rng.permuted(np.tile(deck, (count, 1)), axis=1)[:, : sum(hands)]
    owners = np.eye(seats, dtype=int)[np.repeat(range(seats), hands)]
    held = np.eye(len(COPIES), dtype=int)[dealt].transpose(0, 2, 1) @ owners
    lift = np.einsum("gcs,c->gs", held, lifts) + edge * (np.arange(seats) == 0)
    chances = 1 / seats + lift - (lift.sum(1, keepdims=True) - lift) / (seats - 1)
    winner = (chances.cumsum(1)[:, :-1] < rng.random((count, 1))).sum(1)
    return held, np.eye(seats, dtype=int)[winner]


def measured(held, won):
    return [effects.from_holdings(each, won.shape[1], "dealt") for each in gram(holding_terms(held, won))]


@pytest.mark.parametrize("hands", [(7, 5), (3, 3, 3), (2,) * 7])
def test_the_interval_covers_the_truth_whatever_the_seats_edge(hands):
    """The first seat wins more and may hold more cards, which must not make every card look good."""
    rng, lifts = np.random.default_rng(1), [0.2 / len(hands), 0, 0, 0]
    truth = [each.value for each in measured(*games(rng, 150_000, hands, lifts, 0.1))]
    assert truth[0] == pytest.approx(lifts[0], abs=0.012)
    assert truth[3] == pytest.approx(-lifts[0] * 2 / 30, abs=0.003)  # It is no strong card, so below average.
    covered = np.zeros(len(COPIES))
    for _ in range(200):
        found = [each.estimate for each in measured(*games(rng, 500, hands, lifts, 0.1))]
        covered += [each.low <= value <= each.high for each, value in zip(found, truth, strict=True)]
    assert all(0.91 <= share <= 0.995 for share in covered / 200), covered


def test_a_card_that_is_always_dealt_alike_has_no_effect_to_measure():
    held, won = games(np.random.default_rng(1), 100, (5, 5), [0] * 4)
    held[:, 0] = [1, 0]
    assert measured(held, won)[0] is None


def verdicts(lift, runs):
    rng, found = np.random.default_rng(2), []
    for _ in range(runs):
        new, *old = measured(*games(rng, 3000, (5, 5), [lift, 0.1, 0, 0]))
        rivals = [Rival(str(at), each, False) for at, each in enumerate(old)]
        found.append(judge("new", new, rivals, 0, 0.005).verdict)
    return found


def test_a_card_as_strong_as_the_strongest_is_not_called_too_strong():
    assert verdicts(0.1, 150).count("too_strong") <= 2


def test_a_stronger_card_is_flagged_and_a_weaker_one_cleared():
    assert set(verdicts(0.2, 20)) == {"too_strong"}
    assert set(verdicts(0.0, 20)) == {"cleared"}


def test_one_old_card_that_was_seldom_seen_leaves_it_undecided():
    rivals = [
        Rival("common", Effect(0, 1e-5, holders=999), False),
        Rival("rare", Effect(0, 1e-5, holders=9), False),
    ]
    assert judge("new", Effect(0.4, 1e-5, holders=999), rivals, 0, 0.005).verdict == "undecided"


def test_planting_in_the_same_deals_sharpens_the_gap_between_two_cards():
    rng, covered = np.random.default_rng(3), 0
    for _ in range(200):
        luck = rng.random(800)
        wins = [(luck < chance).astype(int) for chance in (0.5, 0.8, 0.7)]
        one = np.ones(800, int)
        terms = np.column_stack([one, wins[1] - wins[0], wins[2] - wins[0], one, one])
        earlier = {
            name: Effect(rng.normal(value, 0.05), 0.0025, holders=100)
            for name, value in (("a", 0.3), ("b", 0.2))
        }
        pooled = effects.with_plantings(earlier, ("a", "b"), gram(terms))
        gap = pooled["a"].less(pooled["b"], "b")
        assert gap.variance < (pooled["a"].variance + pooled["b"].variance) / 2
        covered += gap.estimate.low <= 0.1 <= gap.estimate.high
    assert 0.91 <= covered / 200 <= 0.99
