"""The compiler's shortcuts never change a game."""

import pickle
import random
from pathlib import Path

import pytest

from interpreter import RuleFailure, load
from rulelang.files.catalogue import games, house_rules

SHORTCUTS = Path(__file__).with_name("shortcuts.rules")
STACKS = [(game.name,) for game in games()]
STACKS += [(name, *(rule.name for rule in house_rules(name))) for name in ("deal", "deal_official", "bid")]


def outcome(game, player, move):
    try:
        return [(each.kind, each.text) for each in game.apply(player, move).in_full()]
    except RuleFailure as failure:
        return str(failure)


def play_in_step(fast, slow, seed, most_moves):
    """Gives the number of moves in which a rule failed."""
    rng, failures = random.Random(seed), 0
    players = rng.choice(fast.player_counts)
    pair = [fast.new_game(players, seed), slow.new_game(players, seed)]
    for number in range(most_moves):
        if pair[0].over:
            break
        if number % 60 == 59:
            pair = [game.imagine(game.players[0], number) for game in pair]
        if number % 90 == 89:
            pair = [pickle.loads(pickle.dumps(game)) for game in pair]
        first, second = ([(p, move) for p in game.players for move in game.legal_moves(p)] for game in pair)
        assert first == second
        choice, before = rng.choice(first), pair[0].view(None)
        told = outcome(pair[0], *choice)
        assert told == outcome(pair[1], *choice)
        assert pair[0].zones() == pair[1].zones()
        if isinstance(told, str):
            failures += 1
            assert pair[0].view(None) == before
    return failures


@pytest.mark.parametrize("stack", STACKS, ids=lambda stack: stack[0] + "+shelf" * (len(stack) > 1))
def test_shipped_games_are_the_same_without_caches(stack):
    rules = load(*stack)
    slow = rules.with_options(caches=False)
    assert [play_in_step(rules, slow, seed, 200) for seed in range(2)] == [0, 0]


def test_every_shortcut_is_the_same_without_caches():
    rules = load(SHORTCUTS)
    slow = rules.with_options(caches=False)
    assert sum(play_in_step(rules, slow, seed, 120) for seed in range(40)) > 0  # The `always` is broken too.


def test_like_cards_in_two_players_zones_are_told_apart():
    given = {"P1.heap[light]": ["penny"], "P2.heap[light]": ["penny"]}
    rules = load(SHORTCUTS)
    marks = [move for move in rules.new_game(2, given=given).legal_moves("P1") if move.verb == "mark"]
    assert marks == ["mark penny@P1.heap[light]", "mark penny@P2.heap[light]"]
    alone = rules.new_game(2, given={"P2.heap[light]": ["penny"]})
    assert [move for move in alone.legal_moves("P1") if move.verb == "mark"] == ["mark penny@light"]
