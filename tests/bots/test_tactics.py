"""Set positions, in which a sensible player has no doubt."""

from functools import cache

import pytest

from interpreter import load
from interpreter.bots import Seat, make_bot

rules = cache(load)
pytestmark = pytest.mark.parametrize(
    ("bot", "seed"), [("greedy", 0), ("greedy", 1), ("greedy", 2), ("search=20", 0)]
)

BROWN, BLUE = ["baltic", "mediterranean"], ["park_place", "boardwalk"]


def position(name, *script, **zones):
    """`Ann_hand` is `Ann.hand`, and `Ann_red` is `Ann.group[red]`."""
    given = {}
    for key, cards in zones.items():
        owner, _, zone = key.partition("_")
        given[f"{owner}.{zone if zone in ('hand', 'bank') else f'group[{zone}]'}" if zone else key] = cards
    game = rules(name).new_game(["Ann", "Bob"], given=given)
    for line in script:
        game.apply(*line.split(": "))
    return game


def moves_of(game, player, bot, seed):
    """What the bot does for as long as it is asked in this turn."""
    chooser, turn, made = make_bot(bot, seed), game.turn, []
    while player in game.to_act and game.turn == turn:
        made.append(chooser.choose(Seat(game, player)))
        game.apply(player, made[-1])
    return made


def bid_of(moves):
    return sum(int(move[-1]) for move in moves if move.verb == "bid")


def test_finds_a_win_that_takes_three_moves(bot, seed):
    game = position(
        "deal",
        Ann_hand=["money_5", "baltic", "deal_breaker", "pass_go"],
        Ann_brown=["mediterranean"],
        Ann_red=["kentucky", "indiana"],
        Ann_yellow=["wild_red_yellow"],
        Bob_dark_blue=BLUE,
        deck=["money_1"] * 6,
    )
    moves_of(game, "Ann", bot, seed)
    assert game.winners == ("Ann",)


def test_completes_the_set_before_charging_its_rent(bot, seed):
    game = position(
        "deal",
        Ann_hand=["rent_green_dark_blue", "boardwalk"],
        Ann_dark_blue=["park_place"],
        Bob_bank=["money_5", "money_3", "money_2"],
    )
    assert moves_of(game, "Ann", bot, seed) == [
        "lay boardwalk dark_blue",
        "play rent_green_dark_blue dark_blue Bob",
    ]


def test_says_no_to_losing_a_set(bot, seed):
    game = position(
        "deal",
        "Ann: play deal_breaker",
        Ann_hand=["deal_breaker"],
        Bob_hand=["just_say_no"],
        Bob_dark_blue=BLUE,
    )
    assert moves_of(game, "Bob", bot, seed) == ["play just_say_no"]


def test_keeps_its_no_when_the_debt_is_small(bot, seed):
    game = position(
        "deal",
        "Ann: play birthday",
        Ann_hand=["birthday"],
        Bob_hand=["just_say_no", "money_1", "money_1", "money_1"],
        Bob_bank=["money_2", "money_10"],
        Bob_dark_blue=BLUE,
    )
    assert moves_of(game, "Bob", bot, seed) == ["pass", "pay money_2@bank"]


def test_doubles_a_rent_that_can_be_paid(bot, seed):
    game = position(
        "deal",
        "Ann: play rent_green_dark_blue dark_blue",
        Ann_hand=["rent_green_dark_blue", "double_rent"],
        Ann_dark_blue=BLUE,
        Bob_bank=["money_5", "money_3", "money_4"],
        Bob_green=["pacific"],
    )
    assert moves_of(game, "Ann", bot, seed) == ["play double_rent"]


def test_pays_exactly_and_keeps_its_properties(bot, seed):
    game = position(
        "deal",
        "Ann: play rent_green_dark_blue dark_blue",
        Ann_hand=["rent_green_dark_blue"],
        Ann_dark_blue=BLUE,
        Bob_bank=["money_10", "money_5", "money_4", "money_3", "money_2"],
        Bob_green=["pacific", "pennsylvania"],
    )
    assert sorted(moves_of(game, "Bob", bot, seed)) == ["pay money_3@bank", "pay money_5@bank"]


def test_does_not_pay_with_the_card_that_loses_the_game(bot, seed):
    game = position(
        "deal",
        "Ann: play birthday",
        Ann_hand=["birthday"],
        Ann_brown=BROWN,
        Ann_dark_blue=BLUE,
        Ann_utility=["water_works"],
        Bob_utility=["electric_company"],
        Bob_green=["pacific", "pennsylvania"],
    )
    [payment] = moves_of(game, "Bob", bot, seed)
    assert payment.endswith("@green")


def test_leaves_wilds_that_lie_well(bot, seed):
    deal = position(
        "deal", Ann_red=["kentucky", "indiana", "wild_red_yellow"], Ann_dark_blue=["boardwalk", "wild_any"]
    )
    assert moves_of(deal, "Ann", bot, seed) == ["end"]
    bid = position("bid", Ann_red=["kentucky", "wild"], Ann_yellow=["ventnor"], properties=[])
    assert moves_of(bid, "Ann", bot, seed) == ["end"]


def test_moves_a_wild_to_raise_a_rent(bot, seed):
    game = position(
        "deal",
        Ann_hand=["rent_red_yellow"],
        Ann_red=["kentucky", "indiana"],
        Ann_yellow=["wild_red_yellow"],
        Bob_bank=["money_3"] * 2,
    )
    assert moves_of(game, "Ann", bot, seed) == [
        "move wild_red_yellow@yellow red",
        "play rent_red_yellow red Bob",
    ]


def test_bids_more_for_the_street_that_wins(bot, seed):
    def bid(street):
        game = position(
            "bid",
            "Ann: end",
            Ann_hand=["money_1", "money_2", "money_4", "money_5", "money_5"],
            Ann_brown=BROWN,
            Ann_dark_blue=BLUE,
            Ann_utility=["water_works"],
            Bob_hand=["money_3", "money_3", "money_3"],
            properties=[street],
        )
        return bid_of(moves_of(game, "Ann", bot, seed))

    assert bid("electric_company") > max(5, bid("reading_rr"))


def test_bids_little_against_an_empty_hand(bot, seed):
    game = position(
        "bid",
        "Ann: end",
        Ann_hand=["money_1", "money_4", "money_5"],
        Ann_brown=["baltic"],
        properties=["mediterranean"],
    )
    assert moves_of(game, "Ann", bot, seed) == ["bid money_1", "done"]


def test_nopes_a_theft_from_a_set(bot, seed):
    game = position(
        "bid",
        "Ann: play steal Bob baltic",
        Ann_hand=["steal"],
        Bob_hand=["nope"],
        Bob_brown=BROWN,
        Ann_dark_blue=BLUE,
    )
    assert moves_of(game, "Bob", bot, seed) == ["play nope"]


@pytest.mark.parametrize(
    ("give", "take", "reply"),
    [("baltic", "reading_rr", "accept"), ("kentucky", "boardwalk", "decline")],
)
def test_takes_a_good_trade_and_refuses_a_bad_one(give, take, reply, bot, seed):
    game = position(
        "bid",
        *("Ann: trade Bob", f"Ann: give {give}", "Ann: done", f"Ann: take {take}", "Ann: done"),
        Ann_brown=["baltic"],
        Ann_red=["kentucky"],
        Bob_brown=["mediterranean"],
        Bob_dark_blue=BLUE,
        Bob_railroad=["reading_rr"],
    )
    assert moves_of(game, "Bob", bot, seed) == [reply]
