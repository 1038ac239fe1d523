"""Spades in step with OpenSpiel's: python benchmarks/spades_in_step.py [--deals N] [--seed N]

Both engines get the same deal, the same score so far and the same moves. At every step they must wait
for the same player and offer the same bids or cards, and at the end they must give the same scores.
OpenSpiel plays one deal, and reads a team's bags from the last digit of its score, so the scores so far
are drawn from 0 to 99. Bids are drawn low more often than high, so that many are made.

They differ in one rule. OpenSpiel 2.0.2 lets nobody lead a spade while they hold another suit, even after
spades are broken. At such a lead the whole hand must be legal here, and these leads are counted.
"""

from __future__ import annotations

import random
import sys
from collections import Counter
from functools import cache

import pyspiel
from in_step import Difference as Difference
from in_step import agree, compare_deals

from interpreter import Rules, load

TRICKS = 13
BAG_LIMIT = 10


@cache
def _rules(names: tuple[str, ...]) -> Rules:
    return load(*names, settings={"deal_limit": 1})


def play_in_step(seed: int, names: tuple[str, ...] = ("spades",)) -> Counter[str]:
    """Play one deal in both engines, and count what it held. Raises at the first difference."""
    rng, rules, players = random.Random(seed), _rules(names), ["North", "East", "South", "West"]
    cards = [card.name for card in rules.ruleset.cards]  # By suit and then rank, as OpenSpiel numbers them.
    actions = [*(f"play {card}" for card in cards), *(f"bid {n}" for n in range(TRICKS + 1))]
    deck, before = rng.sample(range(len(cards)), len(cards)), [rng.randrange(100), rng.randrange(100)]
    given: dict[str, object] = {}
    for seat, player in enumerate(players):
        given[f"{player}.hand"] = [cards[each] for each in deck[seat::4]]
        given |= {f"{player}.points": before[seat % 2], f"{player}.bags": before[seat % 2] % BAG_LIMIT}
    game, state = rules.new_game(players, seed, given), pyspiel.load_game("spades").new_initial_state()
    state.set_current_scores(before)
    for card in deck:
        state.apply_action(card)

    seen = Counter(deals=1)
    while not state.is_terminal():
        player, step = players[state.current_player()], f"seed {seed}, step {seen['steps'] + 1}"
        legal = state.legal_actions()
        agree(f"{step}, the player", game.to_act, (player,))
        expected, played = legal, [each for each in state.history()[len(cards) :] if each < len(cards)]
        if len(played) % 4 == 0 and any(cards[each].endswith("spades") for each in played):
            expected = [each for each in deck[state.current_player() :: 4] if each not in played]
            seen["wider"] += len(expected) > len(legal)
        agree(f"{step}, the legal moves", {*game.legal_moves(player)}, {actions[each] for each in expected})
        action = rng.choice(legal[:5] if legal[0] >= len(cards) and rng.random() < 0.8 else legal)
        state.apply_action(action)
        game.apply(player, actions[action])
        seen["steps"] += 1

    counters = game.view(None)["counters"]
    tricks = str(state).partition("Tricks taken:")[2].split()[4:8]
    agree(f"seed {seed}, the end", game.over, True)
    agree(f"seed {seed}, the tricks", [counters[f"{p}.tricks"] for p in players], [*map(int, tricks)])
    gains = [counters[f"{player}.points"] - before[seat % 2] for seat, player in enumerate(players)]
    agree(f"seed {seed}, the scores", gains, state.returns())
    seen["nils"] = sum(counters[f"{player}.contract"] == 0 for player in players)
    seen["penalties"] = sum(counters[f"{players[team]}.bags"] < before[team] % BAG_LIMIT for team in (0, 1))
    return seen


def _summary(seen: Counter[str]) -> str:
    return (
        f"{seen['wider']} leads may be a spade only here. No other difference in "
        f"{seen['deals']} deals and {seen['steps']} steps, "
        f"with {seen['nils']} nil bids and {seen['penalties']} penalties for bags."
    )


if __name__ == "__main__":
    sys.exit(compare_deals(__doc__, play_in_step, _summary))
