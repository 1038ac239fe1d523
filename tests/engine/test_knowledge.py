"""What a player knows follows the card, is always true, and holds in every game that they imagine."""

import random
from collections import Counter

import pytest

from interpreter import load
from interpreter.scenarios.properties import CHECKS
from rulelang.source import Source

PEEK = Source(
    "peek.rules",
    """extends deal
move peek along with play: show top(deck, 3) to me
move hide(card from me.hand, n from numbers(1, 3)) along with play: put card in deck at n
move mix along with play: shuffle deck
""",
)


def play(game, *lines):
    for line in lines:
        game.apply(*line.split(": "))
    return game


def known(game, player, zone):
    return [(each["card"], each["at"]) for each in game.view(player)["known"].get(zone, [])]


def holds(knowledge, game):
    zones = game.zones()
    return all(
        Counter(each["card"] for each in cards) <= Counter(zones[zone])
        and all(each["at"] is None or zones[zone][each["at"]] == each["card"] for each in cards)
        for zone, cards in knowledge.items()
    )


def test_the_stake_that_a_rival_took_back():
    hands = {"Ann.hand": ["money_5"], "Bob.hand": ["money_1", "money_2", "money_4"], "Cy.hand": []}
    game = load("bid").new_game(["Ann", "Bob", "Cy"], given=hands)
    play(game, "Ann: end", "Ann: bid money_5", "Ann: done", "Bob: bid money_1", "Bob: bid money_2")
    assert known(game, "Ann", "Bob.hand") == []
    play(game, "Bob: done", "Cy: done")
    for player in ("Ann", "Cy", None):
        assert known(game, player, "Bob.hand") == [("money_1", None), ("money_2", None)]
    imagined = [game.imagine("Ann", seed).zones()["Bob.hand"] for seed in range(20)]
    assert all({"money_1", "money_2"} <= set(hand) for hand in imagined)
    assert not all("money_4" in hand for hand in imagined)


def test_the_cards_that_i_passed():
    game = load("hearts").new_game(["Ann", "Bob", "Cy", "Di"], 3)
    passed = {player: game.zones()[f"{player}.hand"][-3:] for player in game.players}
    play(game, *(f"{player}: give {card}" for player, cards in passed.items() for card in cards))
    while not game.over:
        left = [card for card in passed["Ann"] if card in game.zones()["Bob.hand"]]
        assert sorted(known(game, "Ann", "Bob.hand")) == sorted((card, None) for card in left)
        assert set(game.view("Ann")["known"]) <= {"Bob.hand"} and game.view(None)["known"] == {}
        assert set(left) <= set(game.imagine("Ann", game.turn).zones()["Bob.hand"])
        game.apply(game.to_act[0], game.legal_moves(game.to_act[0])[0])


def peeked():
    given = {"Ann.hand": [], "Bob.hand": ["house"], "deck starts with": ["baltic", "hotel", "money_10"]}
    return play(load(PEEK).new_game(["Ann", "Bob"], given=given), "Ann: peek", "Ann: end")


def test_the_rest_of_my_peek():
    game = peeked()
    assert known(game, "Ann", "deck") == [("money_10", 0)]
    assert sorted(known(game, "Ann", "Bob.hand")) == [("baltic", None), ("hotel", None)]
    assert game.view("Bob")["known"] == game.view(None)["known"] == {}
    assert {game.imagine("Ann", seed).zones()["deck"][0] for seed in range(10)} == {"money_10"}
    assert len({game.imagine("Bob", seed).zones()["deck"][0] for seed in range(10)}) > 1


def test_a_hidden_choice_and_a_shuffle_make_me_forget():
    game = play(peeked(), "Bob: hide house 2")
    assert game.view("Ann")["known"] == {"deck": [{"card": "money_10", "at": None}]}
    assert known(game, "Bob", "deck") == [("house", 1)]
    play(game, "Bob: mix")
    assert game.view("Ann")["known"] == game.view("Bob")["known"] == {}


@pytest.mark.parametrize(
    "stack",
    [("bid",), ("hearts",), ("cheat",), ("deal_official", "spy", "tough_luck", "boomerang", PEEK)],
    ids=lambda stack: stack[0],
)
def test_what_is_known_is_true_here_and_in_imagined_games(stack):
    rules, knowing = load(*stack), 0
    for seed in range(2):
        game, rng = rules.new_game(4, seed), random.Random(seed)
        for number in range(150):
            if game.over:
                break
            for player in (*game.players, None):
                assert holds(game.view(player)["known"], game)
            player = rng.choice(game.players)
            if knowledge := game.view(player)["known"]:
                knowing += 1
                imagined = game.imagine(player, number)
                assert holds(knowledge, imagined) and imagined.view(player)["known"] == knowledge
            if number % 100 == 40:
                assert CHECKS["secrets"](game) is None
            mover = rng.choice(game.to_act)
            game.apply(mover, rng.choice(game.legal_moves(mover)))
    assert knowing > 20
