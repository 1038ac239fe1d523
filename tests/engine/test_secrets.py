"""Views, stories, refusals and `imagine` give away nothing that a player may not know."""

import json
import random

import pytest
from engine.walks import census, each_game, known_to, play, questions, rules_of, seats, seeds, snapshot
from hypothesis import given, settings

from interpreter import IllegalMove

NAMES = ["Ann", "Bob", "Cy"]


def position(name, moves, zones):
    game = rules_of(name).new_game(NAMES, given=zones)
    for line in moves:
        game.apply(*line.split(": "))
    return game


def refusal(game, player, text):
    with pytest.raises(IllegalMove) as refused:
        game.apply(player, text)
    return str(refused.value)


@each_game
@settings(max_examples=25)
@given(seats, seeds)
def test_positions_that_differ_only_in_hidden_cards_look_the_same(name, players, seed):
    rules, rng = rules_of(name), random.Random(seed)
    real = play(rules.new_game(players, seed), seed, rng.randrange(40))
    viewer, zones = rng.choice(real.players), real.zones()
    hidden = ["deck", *(f"{player}.hand" for player in real.players if player != viewer)]
    pool = [card for zone in hidden for card in zones[zone]]
    rng.shuffle(pool)
    other = zones | {zone: [pool.pop() for _ in zones[zone]] for zone in hidden}
    if name == "bid":  # No auction is going on in a given position.
        for each in (zones, other):
            each |= {zone: [] for zone in each if zone.endswith("stake")}
        other["properties"] = zones["properties"][::-1]
    first, second = rules.new_game(players, seed, zones), rules.new_game(players, seed + 1, other)
    assert first.zones() != second.zones()
    assert known_to(first, viewer) == known_to(second, viewer)
    assert first.view(None) == second.view(None)
    assert snapshot(first.imagine(viewer, 3)) == snapshot(second.imagine(viewer, 3))


@each_game
@settings(max_examples=8)
@given(seats, seeds)
def test_imagine_keeps_the_view_and_the_moves_at_any_question(name, players, seed):
    for game in questions(name, players, seed, each=1):
        before = snapshot(game)
        for player in game.players:
            imagined = game.imagine(player, seed)
            assert known_to(imagined, player) == known_to(game, player)
            assert json.loads(json.dumps(game.view(player))) == game.view(player)
            assert all(imagined.legal_moves(asked) for asked in imagined.to_act) and imagined.to_act
            assert census(play(imagined, seed, 6)) == census(game)
        assert game.imagine(None, seed).view(None) == game.view(None)
        assert snapshot(game) == before


@each_game
def test_imagine_draws_anew_from_its_seed(name):
    game = rules_of(name).new_game(NAMES, 1)
    hands = [tuple(game.imagine("Ann", seed).zones()["Bob.hand"]) for seed in (1, 2, 3, 1)]
    assert hands[0] == hands[3] and len({*hands, tuple(game.zones()["Bob.hand"])}) == 4


def test_imagine_draws_the_random_generator_anew():
    streets = ["baltic", "vermont", "states", "indiana", "pacific", "boardwalk", "atlantic", "oriental"]
    game = position("deal", [], {"deck": [], "discard": streets})
    orders = set()
    for each in (game.imagine("Ann", 1), game.imagine("Ann", 2), game):
        each.apply("Ann", "end")
        orders.add(tuple(each.zones()["Bob.hand"]))
    assert len(orders) == 3


def test_cards_with_different_backs_are_never_exchanged():
    game = rules_of("bid").new_game(NAMES, 1)
    real, imagined = game.zones()["properties"], game.imagine("Ann", 1).zones()["properties"]
    assert real != imagined and sorted(real) == sorted(imagined)


def test_nobody_can_tell_who_is_asked_for_an_answer():
    hands = {"Ann.hand": ["draw_2"], "Bob.hand": ["nope"], "Cy.hand": ["money_1"]}
    bob = position("bid", ["Ann: play draw_2"], hands)
    cy = position("bid", ["Ann: play draw_2"], hands | {"Bob.hand": ["money_1"], "Cy.hand": ["nope"]})
    assert (bob.to_act, cy.to_act) == (("Bob",), ("Cy",))
    assert known_to(bob, "Ann") == known_to(cy, "Ann")
    assert bob.view("Ann")["question"] == {"kind": "answers", "waiting": []}
    assert bob.view("Bob")["question"] == {"kind": "answers", "waiting": ["Bob"]}
    assert refusal(bob, "Ann", "end") == refusal(cy, "Ann", "end")


def test_a_pass_is_private():
    game = position(
        "bid", ["Ann: play draw_2"], {"Ann.hand": ["draw_2"], "Bob.hand": ["nope"], "Cy.hand": ["nope"]}
    )
    before = game.view("Ann"), game.view(None)
    story = game.apply("Bob", "pass")
    assert (game.view("Ann"), game.view(None)) == before
    assert list(story) == story.told_to("Ann") == []
    assert [each.text for each in story.told_to("Bob")] == ["pass"]


def test_an_event_that_could_be_answered_is_reported_though_nobody_is_asked():
    game = position("deal", [], {"Ann.hand": ["birthday"]})
    windows = [each.text for each in game.apply("Ann", "play birthday") if each.kind == "window"]
    assert windows == ["charge", "charge"] and game.to_act == ("Ann",)


def test_nobody_learns_what_or_how_many_cards_another_has_picked():
    hands = {"Bob.hand": ["money_1", "money_5"]}
    games = [
        position("bid", ["Ann: end", *picks], hands)
        for picks in ([], ["Bob: bid money_5"], ["Bob: bid money_5", "Bob: bid money_1"])
    ]
    assert [len(game.view("Bob")["picks"]) for game in games] == [0, 1, 2]
    assert list(games[1].story) == games[1].story.told_to("Ann") == []
    for game in games[1:]:
        assert known_to(game, "Ann") == known_to(games[0], "Ann")
        assert snapshot(game.imagine("Ann", 4)) == snapshot(games[0].imagine("Ann", 4))


def test_a_refusal_names_no_hidden_card():
    hands = {"Ann.hand": ["sly_deal"], "Bob.hand": ["baltic"]}
    first, second = (position("deal_official", [], each) for each in (hands, hands | {"Bob.hand": ["house"]}))
    for text in ("play sly_deal Bob baltic", "lay baltic brown", "bank house"):
        assert refusal(first, "Ann", text) == refusal(second, "Ann", text)


def test_a_drawn_card_is_named_only_to_its_player():
    game = position("bid", [], {"Ann.hand": ["draw_2"], "deck": ["steal"]})
    story = game.apply("Ann", "play draw_2")
    assert story.told_to("Ann")[-1].text == story.in_full()[-1].text == "Ann draws Steal."
    assert story.told_to("Bob")[-1].text == story[-1].text == "Ann draws a card."
