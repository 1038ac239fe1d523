"""Random play over the shipped games, for the property tests."""

import random
from collections import Counter
from functools import cache

import pytest
from hypothesis import strategies as st

from interpreter import load

GAMES = ("deal", "deal_official", "bid")
each_game = pytest.mark.parametrize("name", GAMES)
seats = st.integers(2, 5)
seeds = st.integers(0, 2**32)
rules_of = cache(load)


def pick(game, rng):
    """A player and a move. Each verb is as likely as any other, so that rare ones are reached."""
    player = rng.choice(game.to_act)
    if rng.random() < 0.05 and game.legal_moves(other := rng.choice(game.players)):
        player = other
    moves = game.legal_moves(player)
    verb = rng.choice(sorted({move.verb for move in moves}))
    return player, rng.choice([move for move in moves if move.verb == verb])


def walk(game, seed, moves=100_000):
    """Play on in one Game, and give it at each question."""
    rng = random.Random(seed)
    for _ in range(moves):
        if game.over:
            return
        yield game
        game.apply(*pick(game, rng))


def play(game, seed, moves=100_000):
    for _ in walk(game, seed, moves):
        pass
    return game


def questions(name, players, seed, each=2):
    """A game at a few questions of every sort that it reaches, such as answers to the third event."""
    rng, seen = random.Random(seed), Counter()
    for game in walk(rules_of(name).new_game(players, seed), seed, 400):
        question = game.question(None)
        sort = (question["kind"], *question.get("verbs", ()), game.depth, len(game.to_act))
        if rng.random() < each / (1 + seen[sort]) ** 2:
            seen[sort] += 1
            yield game


def known_to(game, player):
    return game.view(player), sorted(game.legal_moves(player))


def snapshot(game):
    """All that can be seen of a game from outside."""
    listed = [(game.view(player), list(game.legal_moves(player))) for player in game.players]
    return game.zones(), game.to_act, game.winners, listed


def future(game, seed=0, moves=12):
    """Where the next moves lead, which shows the frames that no view does."""
    return snapshot(play(game.copy(), seed, moves))


def census(game):
    return Counter(card for cards in game.zones().values() for card in cards)
