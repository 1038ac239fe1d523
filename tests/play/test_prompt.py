"""What can be typed at the prompt, through a pipe."""

import pytest

from interpreter import load
from interpreter.terminal.typed import MoveReader

HAND = "given Ann.hand = baltic, money_1, money_2, wild_red_yellow, pass_go, birthday, just_say_no"
DEBT = (
    "given Bob.hand = birthday",
    "given Ann.bank = 2 of money_1, money_5",
    "given Ann.group[brown] = baltic",
    "given Ann.hand = money_3",
    "Ann: end",
    "Bob: play birthday",
)


def test_the_table_shows_progress_totals_and_only_your_own_hand(play, position):
    out = play(
        position(HAND, "given Bob.hand = hotel", "given Bob.group[red] = kentucky, indiana", *DEBT[1:2])
    )
    assert "Bob (greedy bot) · Hand 1 Red (2/3 3M) Kentucky Avenue, Indiana Avenue" in out
    assert "Bank (7M) 2×1M, 5M Hand Baltic Avenue" in out and "Hotel" not in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("lines", "made"),
    [
        (["1"], ["lay baltic brown"]),
        (["4", "2"], ["lay wild_red_yellow yellow"]),
        (["4", "yel"], ["lay wild_red_yellow yellow"]),
        (["4 bank"], ["bank wild_red_yellow"]),
        (["4", "", "2"], ["bank money_1"]),
        (["2 3"], ["bank money_1", "bank money_2"]),
        (["bank money_1, money_2"], ["bank money_1", "bank money_2"]),
        (["BANK 1m, 2M, lay baltic"], ["bank money_1", "bank money_2", "lay baltic brown"]),
        (["lay Red/Yellow Wild red"], ["lay wild_red_yellow red"]),
        (["Baltic Avenue"], ["lay baltic brown"]),
        (["pass go", "bank"], ["bank pass_go"]),
        (["bank birth"], ["bank birthday"]),
        (["bank it's my birthday"], ["bank birthday"]),
        (["no", ""], []),  # A guess is never made unasked.
        (["lay red", "1"], ["lay wild_red_yellow red"]),
    ],
)
def test_ways_to_give_a_move(play, position, moves, lines, made):
    play(position(HAND), *lines)
    assert moves()[: len(made) or None] == [f"Ann: {move}" for move in made]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("99", "There is no 99 here: choose 0 to 7"),
        ("bank baltic", "Baltic Avenue cannot be banked"),
        ("bnak money_1", "Did you mean `bank`?"),
        ("bank 2", "type only the number"),
        ("2 2", "Nothing was done"),
        ("bank 1M, 2M, pass go, birthday", "no play left"),
        ("0 1", "which ends this question"),
        ("hotel", "No move takes `hotel` now"),
        ("all", "takes several cards"),
        ("back", "no pick to take back"),
        ("undo", "no move that could be taken back"),
        ("help hotle", "Did you mean `hotel`?"),
        ("@,[\x1b[2J", "no move or command"),
    ],
)
def test_a_wrong_entry_says_why_and_costs_nothing(play, position, moves, line, reason):
    out = play(position(HAND), line)
    assert reason in out and "\x1b" not in out and moves() == []


def test_a_question_with_one_answer_is_answered_and_told(play, position, moves):
    out = play(position("given Ann.hand = money_1", "given Bob.hand = money_2"), "1")
    assert "Your only move is made for you: End" in out and moves()[1] == "Ann: end"


def test_a_payment_is_picked_taken_back_and_confirmed(play, position, moves):
    out = play(position(*DEBT), "1", "back", "3 1", "back", "1 1", "")
    assert "Ann: Pay 2M to Bob." in out and "Bob charges Ann 2M." in out
    assert "Picked: 1M = 1M Ann: Pay 1M to Bob" in out.after("1")
    assert "Pay: Baltic Avenue, 1M = 2M" in out.after("3 1")
    assert moves()[2:4] == ["Ann: pay money_1@bank"] * 2 and "Ann: pay baltic@brown" not in moves()


def test_passing_and_ending_are_not_picks(play, position):
    debt = [line.replace("money_3", "just_say_no, 3 of money_3") for line in DEBT]
    out = play(position(*debt), "0")
    assert "Ann: Pay 2M to Bob." in out and "Picked" not in out
    out = play(position(HAND, "set hand_limit = 2"), "0")
    assert "Ann: Discard " in out and "Picked" not in out


def test_no_card_is_paid_beyond_the_debt(play, position, moves):
    out = play(position(*DEBT), "pay 5M, 1M", "all")
    assert "`pay 1M`" not in out and "ends this question" in out and "more cards than" in out
    assert len(moves()) == 2


def test_a_bid_of_everything_waits_to_be_confirmed(play, position, moves):
    start = position("given Ann.hand = 2 of money_1, money_4", rules="extends bid")
    out = play(start, "all", "back", "undo", "2", "0")
    assert "Picked: 2×1M, 4M = 6M" in out and "Ann bids 4M" in out
    assert [move for move in moves() if "Ann: bid" in move] == ["Ann: bid money_4"]


def test_a_move_that_is_open_at_any_time_gets_a_prompt_each_round(play, position):
    givens = ("given deck = nothing", "given properties = nothing", "given Ann.group[red] = kentucky")
    out = play(position(*givens, "given Bob.group[brown] = baltic", rules="extends bid") + " --bots random")
    assert "Trade Bob" in out and "the end" not in out


def test_undo_goes_back_past_bots_and_forced_moves(play, position, moves):
    out = play(position("given Ann.hand = money_1, money_2", "given Bob.hand = money_3"), "1", "1", "undo")
    assert "You took back: Bank 2M" in out and moves() == ["Ann: bank money_1"]


def test_help_rules_log_and_hint(play, position):
    start = position(HAND, "given Ann.group[red] = kentucky, indiana", "set sets_to_win = 1")
    out = play(
        start, "help", "help 1", "help birth", "help hand", "rules", "rules cards", "hint", "2", "log 1"
    )
    assert "why not RULE" in out.after("help")
    assert "Rent for 1, 2, … cards: 1M, 2M" in out.after("help 1")
    assert "Every opponent pays you 2M" in out.after("help birth")
    assert "Ann's hand: Baltic Avenue" in out.after("help hand")
    assert "The aim" in out.after("rules") and "Deal Breaker" in out.after("rules cards")
    assert "would: Lay Red/Yellow Wild Red To do that, type: lay wild_red_yellow red" in out.after("hint")
    assert "Ann banks 1M" in out.after("log 1")
    assert max(len(line) for line in out.splitlines() if ".rules" not in line) <= 80


def test_a_move_wins_over_a_command_of_the_same_name(play, position, moves):
    rules = 'extends deal\nmove hint along with lay: say "{me} winks."'
    out = play(position(HAND, rules=rules), "/hint", "hint")
    assert "bot would" in out.after("/hint") and moves() == ["Ann: hint"]


def test_rules_without_sentences_or_hints_are_told_by_what_the_table_shows(play, position):
    rules = """
        game "Mute"
        players 2
        zone deck is face down
        zone pot is face down
        zone mat is face up
        zone hand of each player is seen by its owner
        card stone
        card shell
        card twig
        move hide(card from me.hand): put card in pot
        move drop(card from me.hand): put card in mat
        setup:
            step deal: put top(deck) in current.hand
        turn:
            step go:
                if current.hand is empty: the game is drawn
                ask current to hide or drop
    """
    start = position("given Ann.hand = stone", "given Bob.hand = shell, twig", "Ann: drop stone", rules=rules)
    out = play(f"{start} --people Bob", "hide shell")
    assert "Ann: Stone to the mat." in out and "Bob: 1 card to the pot." in out and "The game is drawn" in out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["lay", "bank", "end", "quit"]),
        ("b", ["bank"]),
        ("lay ", ["baltic", "wild_red_yellow"]),
        ("lay yellow", ["wild_red_yellow"]),
        ("lay wild_red_yellow ", ["red", "yellow"]),
        ("bank money_1, w", ["wild_red_yellow"]),
        ("help ho", ["hotel"]),
    ],
)
def test_completion(text, words):
    game = load("deal").new_game(["Ann", "Bob"], given={"Ann.hand": ["baltic", "wild_red_yellow", "money_1"]})
    found = MoveReader(game).completions(text, game.legal_moves("Ann"), {"quit": ""}, ["hotel", "bank"])
    assert [word for _, word, _ in found] == words


def test_playing_cards_have_short_names(play, position, moves):
    hands = ("Ann.hand = ten_of_hearts, two_of_hearts, queen_of_spades", "Bob.hand = ace_of_clubs")
    givens = (f"given {each}" for each in (*hands, "pile = six_of_hearts"))
    start = position(*givens, rules="extends crazy_eights")
    assert "Hand 2♥, 10♥, Q♠" in play(start, "10h")
    assert moves()[0] == "Ann: play ten_of_hearts"


@pytest.mark.parametrize("game", ["hearts", "crazy_eights"])
def test_the_first_entry_of_every_menu_plays_a_whole_game(play, game):
    out = play(f"{game} --seed 2 --bots random", *["1"] * 200)
    assert "the end" in out and "It was ended by" in out and "rulelang replay" in out
    assert max(len(line) for line in out.splitlines() if ".rules" not in line) <= 80


def test_a_title_that_begins_another_is_offered_as_a_guess(play, position, moves):
    out = play(
        position("given Ann.bank = 3 of note, money_5", *DEBT[:1], *DEBT[3:]), "pay 1M", "1", "pay 1M note"
    )
    assert "Do you mean this?" in out.after("pay 1M") and moves().count("Ann: pay note@bank") == 2
    assert "Ann pays Bob with 1M Note. (2 times)" in out


def test_a_debt_that_can_be_met_in_one_way_only_is_met_for_you(play, position, moves):
    out = play(position("given Ann.bank = 3 of money_1", *DEBT[:1], *DEBT[3:]))
    assert "Ann: pay" not in out and moves().count("Ann: pay money_1@bank") == 2


def test_a_wide_title_stays_in_its_column(play, position):
    rules = f'extends deal\nchange card hotel: title "{"宿" * 50}"'
    lines = play(position("given Ann.hand = hotel", rules=rules)).splitlines()
    assert all(line.startswith("  ") and len(line) + line.count("宿") <= 80 for line in lines if "宿" in line)
    assert any(line.startswith("  Hand 宿") for line in lines)


def test_a_narrow_terminal_is_never_overrun(play, position, monkeypatch):
    monkeypatch.setattr("interpreter.terminal.screen.WIDEST", 30)
    start = position(HAND, "given Bob.group[light_blue] = oriental, vermont, connecticut")
    lines = play(start, "help", "hint", "help baltic", "bank 1M", "why", "rules").splitlines()
    assert [line for line in lines if len(line) > 30 and ".rules" not in line] == []  # A path stays whole.
