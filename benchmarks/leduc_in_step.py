"""Leduc in step with OpenSpiel's `leduc_poker`, over its whole tree: python benchmarks/leduc_in_step.py

For each of the 120 deals, every line of betting is played in both engines. They must wait for the same
player and offer the same moves, and at the end they must give the same payoffs.
"""

from __future__ import annotations

import sys
from collections import Counter
from itertools import permutations
from typing import Any

import pyspiel
from in_step import Difference

from interpreter import Game, load

# In the order of OpenSpiel's action numbers. It makes no difference between a check and a call.
CARDS = ("jack", "jack", "queen", "queen", "king", "king")
ACTIONS = {"fold": 0, "check": 1, "call": 1, "raise": 2}


def _walk(game: Game, state: Any, board: int) -> Counter[str]:
    def agree(what: str, ours: object, theirs: object) -> None:
        if ours != theirs:
            raise Difference(f"after {state.history()}, {what}: here {ours}, in OpenSpiel {theirs}")

    if state.is_chance_node():
        state = state.child(board)
    if state.is_terminal():
        agree("the payoffs", list(game.results.values()), state.returns())
        return Counter(endings=1)
    player = game.players[state.current_player()]
    agree("the player", game.to_act, (player,))
    moves = game.legal_moves(player)
    agree("the legal moves", sorted(ACTIONS[move] for move in moves), state.legal_actions())
    seen = Counter(decisions=1)
    for move in moves:
        after = game.copy()
        after.apply(player, move)
        seen += _walk(after, state.child(ACTIONS[move]), board)
    return seen


def walk_in_step(names: tuple[str, ...] = ("leduc",)) -> Counter[str]:
    """Count what the tree held. Raises at the first difference."""
    rules, root, seen = load(*names), pyspiel.load_game("leduc_poker").new_initial_state(), Counter[str]()
    for first, second, board in permutations(range(len(CARDS)), 3):
        given = {"Ann.hand": [CARDS[first]], "Bob.hand": [CARDS[second]], "deck starts with": [CARDS[board]]}
        seen += _walk(rules.new_game(["Ann", "Bob"], given=given), root.child(first).child(second), board)
        seen["deals"] += 1
    return seen


def main() -> int:
    try:
        seen = walk_in_step()
    except Difference as difference:
        print(difference)
        return 1
    print(
        f"No difference in {seen['deals']} deals, {seen['decisions']} decisions, {seen['endings']} endings."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
