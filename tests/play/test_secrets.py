"""`why`, `why not` and the shared keyboard, and that none of them tells a secret."""

import re

RULES = """
    extends deal
    rule big_gift "A large charge costs its actor a play.":
        before charge when target is not nobody and amount > 4: plays_left -= 1
    rule thanks:
        after charge: say "{actor} says thanks."
    rule mercy:
        instead of charge when count(target.hand) > 5: say "{target} is let off."
    rule snoop:
        before charge when hotel in target.hand: wild_moves_left = wild_moves_left
    rule lucky:
        after draw when hotel in drawn: wild_moves_left = wild_moves_left
    rule no_theft:
        before theft: say "Stop, thief!"
        forbid pass_go when any me.bank
"""
BIRTHDAY = ("given Ann.hand = birthday, pass_go, money_1", "given Bob.bank = money_2")


def test_why_gives_the_rule_and_the_line(play, position):
    out = play(position(*BIRTHDAY, rules=RULES), "why", "play birthday", "why", "why pays", "why zebra")
    assert "Nothing has happened yet" in out
    assert 'That comes from rule thanks (start.rules:5). 5 | after charge: say "{actor}' in out.after("why")
    assert "“Bob pays Ann with 2M.” That comes from event payment (deal.rules:" in out.after("why pays")
    assert "The charge was set going by define charge_each" in out.after("why pays")
    assert "Nothing that you were told has `zebra`" in out


def test_why_not_explains_rules_moves_and_cards(play, position):
    answers = {
        "big_gift": "It did not apply to the last charge, in turn 1: `amount > 4` did not hold",
        "thanks": "It did apply, to the last charge",
        "rule mercy": "It did not apply to the last charge",
        "no theft": "It waits for the event theft, and there has been none yet",
        "victory": "It has not applied yet",
        "play pass go": "rule no_theft forbids it",
        "pass_go": "You can: `bank pass_go` is legal now",
        "big_gif": "Did you mean `big_gift`?",
    }
    out = play(position(*BIRTHDAY, rules=RULES), "play birthday", *(f"why not {each}" for each in answers))
    assert {each: words for each, words in answers.items() if words not in out.after(f"why not {each}")} == {}


def test_why_not_knows_a_cancelled_event_and_one_that_is_going_on(play, position):
    start = (
        "given Ann.hand = just_say_no, money_1",
        "given Bob.hand = birthday",
        "Ann: end",
        "Bob: play birthday",
    )
    out = play(position(*start, rules=RULES), "why not thanks", "play", "why not rule thanks")
    assert "is still going on" in out.after("why not thanks")
    assert "was cancelled" in out.after("why not rule thanks")


def test_nothing_on_the_screen_depends_on_hidden_cards(play, position):
    lines = ["hint", "play birthday", "why", "why not snoop", "why not mercy", "play hotel", "help hand"]
    lines += ["help deck", "hint", "end", "why", "why draws", "why hotel", "why not lucky", "log 99"]
    seen = []
    for hand, top in [("hotel", "house, house"), ("house", "hotel, hotel")]:
        givens = (f"given Bob.hand = {hand}", f"given deck starts with {top}, money_3, money_4")
        rules = RULES + "    rule still:\n        forbid bank when me is not first(players)\n"
        seen.append(play(position(*BIRTHDAY, *givens, rules=rules), *lines))
    assert seen[0] == seen[1]
    out = seen[0]
    assert "“Bob draws 5 cards.”" in play(position(*BIRTHDAY), "end", "why bob draws")
    assert "depends on cards that are not face up" in out.after("why not snoop")
    assert "depends on cards that are not face up" in out.after("why not lucky")


def hand_overs(out):
    return re.findall(r"Pass the keyboard to (\w+)", out)


def test_getting_the_keyboard_does_not_show_who_can_answer(play, position):
    def round_with(hand, options, *lines):
        givens = ("given Ann.hand = 2 of draw_2", f"given Bob.hand = {hand}", "given Cy.hand = wild")
        start = position(*givens, rules="extends bid", players="Ann, Bob, Cy")
        return hand_overs(play(f"{start} --people 3 {options}", "", "play", *lines))

    everyone = ["Ann", "Bob", "Cy", "Ann"]
    assert round_with("nope", "", "", "0", "", "", "") == everyone
    assert round_with("steal", "", "", "", "", "", "") == everyone
    assert round_with("steal", "--open-answers") == ["Ann"]


def screens(out, player):
    """What one person saw, each time that they had the keyboard."""
    return [each for each in out.split("Pass the keyboard to ")[1:] if each.startswith(player)]


def test_one_who_is_called_cannot_see_whether_the_next_can_answer(play, position):
    def bob_sees(own, next_hand, *lines):
        givens = ("given Ann.hand = draw_2", f"given Bob.hand = {own}", f"given Cy.hand = {next_hand}")
        start = position(*givens, rules="extends bid", players="Ann, Bob, Cy")
        return screens(play(f"{start} --people 3", "", "play", "", *lines), "Bob")

    assert bob_sees("wild", "nope", "") == bob_sees("wild", "steal", "")
    assert "Ann plays Draw 2." in bob_sees("wild", "steal", "")[0]
    assert bob_sees("nope", "nope", "0") == bob_sees("nope", "steal", "0")


def test_a_later_question_waits_for_those_who_might_answer(play, position):
    def round_with(card, answer):
        givens = (f"given Ann.hand = birthday, {card}", "given Bob.hand = just_say_no")
        start = position(*givens, "given Cy.bank = money_1, money_4", players="Ann, Bob, Cy")
        return play(f"{start} --people 3", "", "play birthday", "", "play", "", answer, "")

    holds, lacks = round_with("just_say_no", "0"), round_with("money_2", "")
    assert hand_overs(holds) == hand_overs(lacks) == ["Ann", "Bob", "Ann", "Cy"]
    assert screens(holds, "Cy") == screens(lacks, "Cy") and "Cy: Pay 2M" in holds


def test_a_game_that_goes_on_in_mid_answer_calls_everyone(play, position):
    givens = ("given Ann.hand = draw_2", "given Bob.hand = wild", "given Cy.hand = nope", "Ann: play draw_2")
    start = position(*givens, rules="extends bid", players="Ann, Bob, Cy")
    assert hand_overs(play(f"{start} --people 3", "", "", "")) == ["Bob", "Cy"]


def test_why_not_says_that_a_card_is_not_held(play, position):
    assert "You hold no Deal Breaker" in play(position(*BIRTHDAY), "why not deal breaker")


def test_sealed_picks_stay_with_their_player(play, position):
    start = position("given Ann.hand = money_5, money_1", "given Bob.hand = money_2", rules="extends bid")
    out = play(f"{start} --people 2", "", "2 0", "", "", "log", "why", "undo")
    bobs = out.rpartition("Pass the keyboard to Bob")[2]
    assert "Bob, in secret" in bobs and "5M" not in bobs and "no move that could be taken back" in bobs


def test_among_people_a_move_that_showed_something_stands(play, position, moves):
    start = position("given Ann.hand = pass_go, money_1, money_2", rules="extends deal_official")
    out = play(f"{start} --people 2", "", "bank 1M", "undo", "play", "undo")
    assert "it showed you something that was hidden" in out and moves() == ["Ann: play pass_go"]
