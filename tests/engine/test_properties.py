"""What holds in every game of Deal and Bid, at every question."""

import copy
import json
import os
import pickle
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from engine.walks import (
    GAMES,
    census,
    each_game,
    future,
    pick,
    play,
    questions,
    rules_of,
    seats,
    seeds,
    snapshot,
    walk,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter import IllegalMove, RuleFailure, load
from rulelang.source import Source

CARDS = {"deal": 128, "deal_official": 106, "bid": 110}


@each_game
@settings(max_examples=12)
@given(seats, seeds)
def test_cards_are_conserved_and_the_game_ends(name, players, seed):
    game = rules_of(name).new_game(players, seed)
    cards = sorted(census(game).elements())
    assert len(cards) == CARDS[name]
    for _ in walk(game, seed):
        assert sorted(card for zone in game.zones().values() for card in zone) == cards
        assert game.to_act and all(game.legal_moves(player) for player in game.to_act)
    assert game.over and game.to_act == () and len(game.winners) <= 1
    assert not any(game.legal_moves(player) for player in game.players)


@each_game
def test_the_sampled_questions_include_chains_and_interruptions(name):
    found = {
        (game.question(None)["kind"], *(event["event"] for event in game.view(None)["stack"][1:]))
        for seed in range(4)
        for game in questions(name, 4, seed)
    }
    if name == "bid":
        assert {("sealed", "auction"), ("move", "auction", "offer"), ("answers", "play", "play")} <= found
    else:
        assert {("answers", "play", "charge"), ("move", "play", "rent", "charge")} <= found


@each_game
@settings(max_examples=6)
@given(seats, seeds, st.sampled_from([lambda game: game.copy(), copy.copy, copy.deepcopy]))
def test_a_copy_is_independent_at_any_question(name, players, seed, copier):
    for game in questions(name, players, seed, each=1):
        before, first, second = snapshot(game), copier(game), copier(game)
        ahead = snapshot(play(first, seed, 12))
        assert snapshot(game) == snapshot(second) == before != ahead
        assert snapshot(play(second, seed, 12)) == ahead


@each_game
@settings(max_examples=5)
@given(seats, seeds)
def test_a_copy_stays_as_it_was_while_the_original_plays_on(name, players, seed):
    kept = [(game.copy(), future(game)) for game in questions(name, players, seed, each=1)]
    assert all(future(game) == ahead for game, ahead in kept)


@each_game
@settings(max_examples=5)
@given(seats, seeds)
def test_a_pickle_is_the_same_game_at_any_question(name, players, seed):
    for game in questions(name, players, seed, each=1):
        restored = pickle.loads(pickle.dumps(game))
        assert snapshot(restored) == snapshot(game)
        assert future(restored) == future(game)


@each_game
@settings(max_examples=5)
@given(seats, seeds)
def test_the_text_of_a_listed_move_means_that_move(name, players, seed):
    for game in questions(name, players, seed):
        for player in game.players:
            moves = game.legal_moves(player)
            assert len(set(map(str, moves))) == len(moves)
            for move in moves:
                assert game.resolve(player, f" {move} ".upper()) == move
                game.copy().apply(player, move)


@each_game
@settings(max_examples=6)
@given(seats, seeds, st.text(max_size=20))
def test_a_refused_move_changes_nothing(name, players, seed, nonsense):
    """Neither game is ever copied, and only one of them is sent wrong moves."""
    game, twin = (rules_of(name).new_game(players, seed) for _ in range(2))
    rng, earlier, refused = random.Random(seed), [nonsense, "pass"], 0
    while not game.over and len(earlier) < 150:
        player, text = rng.choice(game.players), rng.choice(earlier)
        try:
            game.resolve(player, text)
        except IllegalMove:
            with pytest.raises(IllegalMove):
                game.apply(player, text)
            refused += 1
        assert game.zones() == twin.zones() and game.view(player) == twin.view(player)
        player, move = pick(twin, rng)
        earlier.append(str(move))
        assert game.apply(player, move).in_full() == twin.apply(player, move).in_full()
    assert refused and future(game) == future(twin)


SABOTAGE = """
counter scribble of each player
move sabotage(how from [1, 2, 3]) at any time:
    me.scribble += 1
    put me.hand + left(me).group in discard
    shuffle deck
    show deck to me
    if how = 1: me.scribble = 1 / count(me.hand)
    if how = 2:
        announce draw(me, 2)
        ask me to nothing_at_all
    if how = 3: announce draw(first(players - players), 1)
move nothing_at_all:
    needs never: no
"""


@each_game
@settings(max_examples=4)
@given(seats, seeds)
def test_a_failing_rule_changes_nothing(name, players, seed):
    """Neither game is ever copied, and in only one of them does a rule fail halfway."""
    rules = rules_of(name, Source("sabotage.rules", SABOTAGE))
    game, twin = (rules.new_game(players, seed) for _ in range(2))
    rng, failed = random.Random(seed), Counter()
    while not game.over and failed.total() < 120:
        with pytest.raises(RuleFailure) as failure:
            game.apply(rng.choice(game.players), f"sabotage {rng.randint(1, 3)}")
        failed[failure.value.kind] += 1
        player = rng.choice(twin.to_act)
        assert game.zones() == twin.zones() and game.view(player) == twin.view(player)
        move = rng.choice([move for move in twin.legal_moves(player) if move.verb != "sabotage"])
        assert game.apply(player, move).in_full() == twin.apply(player, move).in_full()
    assert set(failed) == {"value", "stuck"} and snapshot(game) == snapshot(twin)


def test_another_process_plays_the_same_games_and_goes_on_from_their_pickles(tmp_path):
    started = [play(rules_of(name).new_game(3, 7), 7, 60) for name in GAMES]
    (tmp_path / "games").write_bytes(pickle.dumps(started))
    program = (
        "import json, pickle; from engine.walks import *\n"
        "fresh = [play(rules_of(name).new_game(3, 7), 7, 60) for name in GAMES]\n"
        "print(json.dumps([future(game, 1, 600) for game in fresh + pickle.load(open('games', 'rb'))]))"
    )
    here = json.loads(json.dumps([future(game, 1, 600) for game in started]))
    for hash_seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(Path(__file__).parents[1])}
        there = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
        assert json.loads(there) == here + here


def test_a_seed_deals_the_same_cards_in_every_version():
    """Saved games rely on this."""
    assert load("deal").new_game(2, 1).zones()["P2.hand"] == [
        "wild_railroad_utility",
        "indiana",
        "wild_pink_orange",
        "rent_pink_orange",
        "jackpot",
    ]
    assert load("bid").new_game(2, 2**40).zones()["properties"][:3] == [
        "atlantic",
        "pacific",
        "short_line_rr",
    ]
