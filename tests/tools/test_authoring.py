"""Changing a game's parts through forms, trying a card, and keeping what was played."""

import pytest

from interpreter import load
from interpreter.authoring.browsing import Browser
from interpreter.authoring.keeping import kept_scenario
from interpreter.authoring.layouts import scenario_in, tryout
from interpreter.play import saves
from interpreter.scenarios import Runner
from rulelang.diagnostics import UsageError
from rulelang.source import Source

PLAYERS = ("Ann", "Bob")


def variant(game, text):
    return load(Source("my.rules", f"extends {game}\n{text}"))


@pytest.mark.parametrize("game", ["deal_official", "bid", "hearts"])
def test_the_lines_for_every_part_load_and_change_nothing(game):
    rules = load(game)
    browser = Browser(rules.loaded)
    lines = [browser.change(each.kind, each.name, {}) for each in browser.topics()]
    changed = variant(game, "\n".join(lines))
    games = [each.new_game(seed=1) for each in (rules, changed)]
    for _ in range(60):
        player = games[0].to_act[0]
        for each in games:
            each.apply(player, each.legal_moves(player)[0])
    assert games[0].zones() == games[1].zones()


def test_a_form_writes_only_what_differs_and_its_values_stay_values():
    browser = Browser(load("deal").loaded)
    values = {"title": 'A "{b}"\nremove card house', "trait copies": "3", "effect": "yes"}
    text = browser.change("card", "jackpot", values | {"trait value": "2"})
    assert "value" not in text and "charge_each(" in text
    (card,) = (each for each in variant("deal", text).ruleset.cards if each.name == "jackpot")
    assert (card.title, card.copies) == (values["title"], 3)
    assert browser.change("step", "draw_cards", {"set cards_drawn": "3"}) == "set cards_drawn = 3\n"
    with pytest.raises(UsageError, match="“Copies” needs a whole number"):
        browser.change("card", "jackpot", {"trait copies": "3\nremove card house"})


@pytest.mark.parametrize(
    ("game", "card"),
    [("deal", "deal_breaker"), ("deal", "just_say_no"), ("bid", "nope"), ("crazy_eights", "two_of_clubs")],
)
def test_a_card_can_be_played_at_once_where_it_is_tried(game, card):
    rules = load(game)
    found = tryout(rules, card, PLAYERS, seconds=120)
    moves = saves.from_scenario(rules, scenario_in(found.scenario)).game.legal_moves(found.player)
    assert any(move.startswith(f"play {card}") for move in moves)


def test_a_card_that_is_never_playable_is_refused_with_its_reason(monkeypatch):
    monkeypatch.setattr("interpreter.authoring.layouts._MOST_GAMES", 1)
    monkeypatch.setattr("interpreter.authoring.layouts._MOST_MOVES", 5)
    rules = variant(
        "bid", 'card dud is action:\n    play:\n        needs luck "no luck": 1 > 2\n        me wins'
    )
    with pytest.raises(UsageError, match=r"Dud could not be played .* no luck"):
        tryout(rules, "dud", PLAYERS, seconds=120)


def test_a_kept_scenario_outlasts_a_change_to_the_deck_but_not_one_to_the_outcome():
    played = 'scenario "x":\n    players Ann, Bob\n    given Ann.hand = pass_go\n    Ann: play pass_go\n'
    text = kept_scenario(load("deal_official"), scenario_in(played), "Pass Go draws two")
    changes = ("remove card hotel", "set pass_go_amount = 1")
    outcomes = [Runner(variant("deal_official", change)).run(scenario_in(text)) for change in changes]
    assert [outcome.passed for outcome in outcomes] == [True, False]
