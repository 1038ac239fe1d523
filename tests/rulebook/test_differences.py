import pytest

from rulelang import loader
from rulelang.differences import Detail, base_of, differences, summary
from rulelang.printing import rules_text
from rulelang.source import Source

GAME = """
game "Small"
players 2 to 4
setting gift = 2 "What a present brings."
table tone:
    name | weight
    dawn | 1
zone deck is face down
trait value = 0
kind plain:
    text "Plain."
card pebble is plain
card present:
    text "Gain {gift}."
    play: say "Thanks."
turn:
    step first: say "One."
    step second: ask current to rest
    step third: say "Three."
move rest "Do nothing."
"""


def load(*texts):
    return loader.load([Source(f"file{n}.rules", text) for n, text in enumerate(texts)])


@pytest.mark.parametrize(
    ("variant", "sentences"),
    [
        ("set gift = 3", ["The setting gift is 3 instead of 2.", "Present now says: Gain 3."]),
        ("set gift = 1 + 1", []),
        ("players 3", ["The number of players is 3 instead of 2 to 4."]),
        ("change kind plain: copies 2", ["Pebble has 2 copies instead of 1."]),
        ('change card pebble: title "Rock"', ["Pebble is called Rock."]),
        ('change card present:\n    play: say "No."', ["Present works differently."]),
        ("remove card pebble", ["Pebble is removed."]),
        ('card gem: text "Shines."', ["Gem is new (1 copy): Shines."]),
        ("change row dawn: weight 4", ["The row “dawn” has weight 4 instead of 1."]),
        ('change move rest "Wait.":\n    say "Hm."', ["The move “rest” works differently: Wait."]),
        ('rule calm "Keep calm."', ["The rule “calm” is new: Keep calm."]),
        (
            "trait size = 1\nchange card pebble: size 2",
            ["Pebble has size 2 instead of 1.", "The trait “size” is new (1)."],
        ),
    ],
)
def test_sentences(variant, sentences):
    assert [str(each) for each in differences(load(GAME), load(GAME, variant))] == sentences


def test_a_difference_is_data_with_the_place_of_the_change():
    (found,) = differences(load(GAME), load(GAME, "\nchange card pebble: value 5"))
    assert (found.kind, found.name, found.change) == ("card", "pebble", "changed")
    assert (found.details, found.pos.brief) == ((Detail("value", "0", "5"),), "file1.rules:2")


def test_a_longer_list_is_told_by_what_it_gains():
    game = GAME + "trait spots: list of number\ncard die: spots 1, 2"
    found = differences(load(game), load(game, "change card die: spots 1, 2, 3"))
    assert summary(found) == ["Die adds 3 to its spots."]


def test_only_the_step_that_moved_has_moved():
    first = '    step first: say "One."\n'
    other = GAME.replace(first, "").replace("move rest", first + "move rest")
    assert summary(differences(load(GAME), load(other))) == ["The step “first” comes at another point."]


def test_rules_do_not_differ_from_their_printed_form():
    loaded = loader.load(["deal_official"])
    assert differences(loaded, load(rules_text(loaded))) == []


def test_many_like_changes_make_one_sentence():
    loaded = load("extends deal\nchange every street: copies 2")
    found = differences(base_of(loaded), loaded)
    assert len(found) == 28
    assert summary(found) == [
        "28 cards differ in their copies. For example, Mediterranean Avenue has 2 copies instead of 1."
    ]


def test_the_base_is_the_nearest_game_or_edition():
    deal, boxed = loader.load(["deal"]), loader.load(["deal_official"])
    assert base_of(deal) is None
    assert differences(base_of(boxed), deal) == []
    assert differences(base_of(boxed.with_settings({"hand_limit": 9})), boxed) == []
