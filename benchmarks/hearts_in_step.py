"""Hearts in step with OpenSpiel's: python benchmarks/hearts_in_step.py [--deals N] [--seed N]

Both engines get the same deal and the same moves. At every step they must wait for the same player
and offer the same cards, and at the end they must give the same points. OpenSpiel draws the direction
of the pass by chance, so the deals take the four directions in turn.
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

# In the order of OpenSpiel's action numbers.
DIRECTIONS = ("no_pass", "to_left", "across", "to_right")
RANKS = (
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
    "ace",
)
CARDS = [f"{rank}_of_{suit}" for rank in RANKS for suit in ("clubs", "diamonds", "hearts", "spades")]
ALL_POINTS = 26


@cache
def _rules(names: tuple[str, ...], direction: str) -> Rules:
    return load(*names, settings={"passing": direction})


def play_in_step(seed: int, names: tuple[str, ...] = ("hearts",)) -> Counter[str]:
    """Play one deal in both engines, and count what it held. Raises at the first difference."""
    rng, direction = random.Random(seed), seed % len(DIRECTIONS)
    game = _rules(names, DIRECTIONS[direction]).new_game(4, seed)
    state = pyspiel.load_game("hearts").new_initial_state()
    state.apply_action(direction)
    zones = game.zones()
    for cards in zip(*(zones[f"{player}.hand"] for player in game.players), strict=True):
        for card in cards:
            state.apply_action(CARDS.index(card))

    seen = Counter(deals=1)
    while not state.is_terminal():
        player, step = game.players[state.current_player()], f"seed {seed}, step {seen['steps'] + 1}"
        # The pass is sealed here and made seat by seat there, so later seats may be waited for too.
        agree(f"{step}, the player", game.to_act[:1], (player,))
        moves = {move.arguments[0].name: move for move in game.legal_moves(player)}
        agree(
            f"{step}, the legal cards", sorted(moves), sorted(CARDS[each] for each in state.legal_actions())
        )
        action = rng.choice(state.legal_actions())
        state.apply_action(action)
        game.apply(player, moves[CARDS[action]])
        seen["steps"] += 1

    counters = game.view(None)["counters"]
    points = [counters[f"{player}.points"] for player in game.players]
    agree(f"seed {seed}, the end", game.over, True)
    agree(f"seed {seed}, the points", points, [ALL_POINTS - int(each) for each in state.returns()])
    seen["moons"] = int(sum(points) > ALL_POINTS)
    return seen


def _summary(seen: Counter[str]) -> str:
    return f"No difference in {seen['deals']} deals and {seen['steps']} steps; {seen['moons']} shot the moon."


if __name__ == "__main__":
    sys.exit(compare_deals(__doc__, play_in_step, _summary))
