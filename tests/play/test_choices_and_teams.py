"""The terminal and `run` with choices, teams, results, secret counters and what a player knows."""

import json

PEEK = """
game "Peek"
players 2
zone deck is face down
counter gold of each player is seen by its owner = 3
card safe:
    text "s"
    copies 8
card bomb:
    text "b"
turn:
    step act: ask current to peek, peek_deep, guess or quit_game until end
move peek: show top(deck, 3) to me
move peek_deep: show deck[5] to me
move guess:
    ask me to choose wanted from [safe, bomb] "Which is on top?"
    if top(deck) is wanted: me.gold += 1
move quit_game: me is out
move end: me wins
"""
CHEAT = (
    "given Ann.hand = ace_of_clubs, two_of_clubs, king_of_hearts, five_of_spades, six_of_spades",
    "given Bob.hand = two_of_hearts",
    "given Cy.hand = three_of_hearts",
)


def test_a_peek_keeps_its_order_and_places(play, position):
    start = position("given deck starts with safe, bomb, safe, safe, safe", rules=PEEK)
    out = play(start, "peek", "peek_deep")
    assert "Deck 9, 1st Safe, 2nd Bomb, 3rd Safe Bob" in out.after("peek") and "to the deck" not in out
    assert "3rd Safe, 5th Safe" in out.after("peek_deep")


def test_a_name_is_chosen_by_its_title_and_a_secret_counter_shows_only_to_its_owner(play, position):
    out = play(position("given deck starts with bomb", rules=PEEK), "guess", "2")
    assert "Ann: Which is on top? 1 Choose Safe 2 Choose Bomb" in out.after("guess")
    assert "Bob (greedy bot) · Gold ? (secret) Ann (you) · Gold 4 (secret)" in out.after("2")


def test_several_cards_are_picked_taken_back_and_closed_with_done(play, position, moves):
    out = play(position(*CHEAT, rules="extends cheat", players="Ann, Bob, Cy"), "1 2", "back", "2", "0")
    assert "Ann: Lay 1 to 4 cards as Ace." in out and "Picked: 2♣, A♣" in out.after("1 2")
    assert "Picked: 2♣ Ann" in out.after("back")
    assert moves()[:3] == ["Ann: choose two_of_clubs", "Ann: choose king_of_hearts", "Ann: done"]


def test_the_pick_that_fills_a_choice_is_confirmed(play, position, moves):
    out = play(position(*CHEAT, rules="extends cheat", players="Ann, Bob, Cy"), "1 2 3 4", "back")
    assert "Press Enter to confirm" in out and moves() == []


def test_a_card_that_was_seen_to_enter_a_hand_is_shown_there(play, position):
    rules = "extends deal\nmove gift(card from me.bank) along with play: put card in left(me).hand"
    out = play(
        position("given Ann.bank = baltic", "given Ann.hand = hotel", "given Bob.hand = house", rules=rules),
        "gift baltic",
    )
    assert "Bob (greedy bot) Hand Baltic Avenue, 1 card" in out.after("gift baltic")


def test_teams_and_who_is_out(play, position):
    rules = "extends two_teams\nmove oust along with play: left(me) is out"
    out = play(position("given Ann.hand = baltic", rules=rules, players="Ann, Bob, Cy, Di"), "oust")
    assert "Ann (you, with Cy)" in out and "Bob (greedy bot, with Di, out)" in out.after("oust")


def test_results_end_the_game(play, position):
    out = play(position("Ann: check", "Bob: raise", rules="extends leduc"), "fold")
    assert "Bob wins. Results: Bob 1, Ann -1." in out


def test_run_tells_teams_and_results(cli):
    arguments = ("run", "spades", "--set", "deal_limit=2", "--bots", "random")
    start, *_, end = map(json.loads, cli(*arguments, "--json")[1].splitlines())
    lead = end["results"]["P1"]
    assert start["teams"] == [["P1", "P3"], ["P2", "P4"]] and end["out"] == []
    assert end["results"] == {"P1": lead, "P2": -lead, "P3": lead, "P4": -lead}
    assert end["winners"] == start["teams"][lead < 0]
    lines = cli(*arguments)[1].splitlines()
    assert "P1 and P3 against P2 and P4" in lines[0] and f"P1 {lead}, P3 {lead}" in lines[-1]
