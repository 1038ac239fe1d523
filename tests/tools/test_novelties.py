from interpreter import load
from rulelang.novelties import novelties

VARIANT = """
extends deal
set birthday_gift = 3
remove card jackpot
change card house:
    title "Cottage"
change move end "Stop."
card gift is action:
    play: plays_left += 1
card ghost is action:
    copies 0
move rest: plays_left = 0
change step play_cards: ask current to lay, bank, play, move or rest until end
"""


def test_what_changes_play_is_listed_and_mere_wording_is_not(write):
    found = [(each.label, each.added) for each in novelties(load(write(VARIANT)).loaded)]
    assert found == [
        ("card gift", True),
        ("card birthday", False),
        ("move rest", True),
        ("step play_cards", False),
    ]


def test_a_game_has_none():
    assert novelties(load("deal").loaded) == []
