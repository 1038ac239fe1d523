"""The calls of docs/python.md, and what they do with a wrong argument."""

import pytest
from engine.walks import rules_of

from interpreter import IllegalMove, RulesError, load


def dealt(**zones):
    given = {name.replace("_", ".", 1): cards for name, cards in zones.items()}
    return rules_of("deal").new_game(["Ann", "Bob"], given=given)


def test_a_number_seats_players_and_names_keep_their_order():
    rules = rules_of("deal")
    assert rules.new_game(players=3).players == ("P1", "P2", "P3")
    assert rules.new_game(players=["Zoë", "Ann"]).to_act == ("Zoë",)
    assert (rules.title, list(rules.player_counts), rules.warnings) == ("Monopoly Deal", [2, 3, 4, 5], ())


def test_load_lists_every_problem(write):
    with pytest.raises(RulesError) as wrong:
        load("deal", write("set hand limit = 9\nremove card jakpot\ndefine x = y"))
    assert [problem.pos.line for problem in wrong.value.problems] == [1, 2, 3]


def test_what_a_game_hands_out_can_be_changed_without_changing_it():
    game = dealt(Ann_hand=["birthday"])
    game.zones()["Ann.hand"].clear()
    game.view("Ann")["zones"]["Ann.hand"].clear()
    assert game.zones()["Ann.hand"] == game.view("Ann")["zones"]["Ann.hand"] == ["birthday"]


def test_a_story_stays_as_it_was_after_later_moves():
    game = dealt(Ann_hand=["money_1", "money_2"])
    first = game.apply("Ann", "bank money_1")
    game.apply("Ann", "bank money_2")
    assert [[each.text for each in story] for story in (first, game.story)] == [
        ["Ann banks 1M."],
        ["Ann banks 2M."],
    ]


def test_a_move_has_its_parts_at_hand():
    game = dealt(Ann_hand=["birthday"], Bob_bank=["money_2"])
    game.apply("Ann", "play birthday")
    (move,) = game.legal_moves("Bob")
    (card,) = move.arguments
    assert (str(move), move.verb) == ("pay money_2@bank", "pay")
    assert (card.kind, card.name, card.zone) == ("card", "money_2", "Bob.bank")


def test_a_move_from_an_earlier_position_is_refused():
    game = dealt(Ann_hand=["money_1"])
    move = game.resolve("Ann", "bank")
    game.apply("Ann", move)
    with pytest.raises(IllegalMove, match="no card to choose"):
        game.apply("Ann", move)


def test_an_exact_fit_beats_a_partial_one(write):
    rules = load("deal", write("move show(card from me.hand + me.bank) along with lay"))
    game = rules.new_game(2, given={"P1.hand": ["money_1"], "P1.bank": ["money_1"]})
    assert game.resolve("P1", "show money_1").arguments[0].zone == "P1.hand"


@pytest.mark.parametrize(
    ("player", "move", "reason"),
    [
        ("Ann", "bank", "ambiguous"),
        ("Ann", "bank house", "illegal"),
        ("Bob", "end", "illegal"),
        ("Ann", "bank hose", "unknown"),
        ("Ann", "bank money_1, money_2", "unknown"),
        ("Ann", "", "unknown"),
        ("Ann", None, "unknown"),
        ("Cy", "end", "unknown"),
    ],
)
def test_a_refusal_has_a_reason(player, move, reason):
    with pytest.raises(IllegalMove) as refused:
        dealt(Ann_hand=["money_1", "money_2"]).apply(player, move)
    assert refused.value.reason == reason


def test_no_move_follows_the_end():
    game = load("deal", settings={"turn_limit": 0}).new_game(2)
    assert (game.over, game.winners, game.to_act, game.view("P1")["question"]) == (True, (), (), None)
    with pytest.raises(IllegalMove, match="the game is over"):
        game.apply("P1", "end")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: load(), "name the rules"),
        (lambda: load("deal", settings={"hand_limt": 1}), "Did you mean `hand_limit`"),
        (lambda: rules_of("deal").new_game(1), "2 to 5 players"),
        (lambda: rules_of("deal").new_game("Ann"), "a list of names"),
        (lambda: rules_of("deal").new_game(["Mary Ann", "Bob"]), "one word"),
        (lambda: rules_of("deal").new_game(["Ann", "ANN"]), "two players"),
        (lambda: rules_of("deal").new_game(2, given=[1]), "given"),
        (lambda: dealt(Ann_hnd=[]), "Did you mean `Ann.hand`"),
        (lambda: dealt(Ann_hand=["hous"]), "Did you mean `house`"),
        (lambda: dealt(Ann_hand="house"), "list"),
        (lambda: dealt(Ann_hand=["house"] * 2, Bob_hand=["house"] * 2), "only 3"),
        (lambda: dealt().view("Cy"), "not at this table"),
        (lambda: dealt().legal_moves("Cy"), "not at this table"),
        (lambda: dealt().imagine("Ann", "x"), "seed"),
        (lambda: dealt().hint("score"), "score"),
    ],
)
def test_a_wrong_call_raises_a_rules_error_that_is_a_value_error(call, cause):
    with pytest.raises(RulesError, match=cause) as wrong:
        call()
    assert isinstance(wrong.value, ValueError)
