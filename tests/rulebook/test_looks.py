import json

import attrs
import pytest

from interpreter import load
from interpreter.looks import Gauge, ink_on, looks, title_of
from interpreter.rulebook import card_html
from rulelang.source import Source

BARE = """
game "Bare"
players 2
table tone:
    name      | weight
    deep_sea  | 1
    dawn      | 2
    dusk      | 3
trait tone: tone
trait size = 4
zone deck is face down
zone hand of each player is seen by its owner
card pebble:
    text "Plain."
    tone dawn
    copies 9
setup:
    step deal:
        for p in players: put top(deck) in p.hand
turn:
    step wait: ask current to rest
move rest
"""


def rules_of(text):
    return load(Source("my.rules", text))


@pytest.fixture(scope="module")
def deal():
    return load("deal")


def test_a_face_has_what_the_hints_give(deal):
    face = looks(deal).faces["boardwalk"]
    assert (face.title, face.kind, face.corner, face.worth) == ("Boardwalk", "Street", "4M", 4)
    assert [(each.title, each.ladder, each.paint) for each in face.ladders] == [
        ("Dark blue", (3, 8), face.tint)
    ]
    assert json.loads(json.dumps(attrs.asdict(face)))["ladder_title"] == "Rent"
    assert looks(deal).worth(["boardwalk", None, "money_2"]) == 6


@pytest.mark.parametrize("name", ["deal", "deal_official", "bid"])
def test_shipped_families_differ_in_paint_and_mark(name):
    shown = looks(load(name))
    assert len({each.paint for each in shown.families.values()}) == 10
    assert len({each.mark for each in shown.families.values()}) == 10
    assert shown.problems == ()


def test_rules_without_hints_get_defaults():
    rules = rules_of(BARE)
    shown = looks(rules)
    face = shown.faces["pebble"]
    assert (face.title, face.corner, face.worth) == ("Pebble", "4", 4)
    assert (face.families, face.tint) == ((shown.families["dawn"],), shown.families["dawn"].paint)
    assert [each.mark for each in shown.families.values()] == ["DS", "Da", "Du"]
    assert shown.standing(rules.new_game(), "P1").zones == {}


def test_names_read_as_titles(deal):
    shown = looks(deal)
    place = shown.zone("Ann.group[light_blue]")
    assert (place.owner, place.name, place.title) == ("Ann", "group", "Light blue group")
    assert [shown.zone(key).sight for key in ("deck", "Ann.hand", "Ann.bank")] == ["down", "owner", "up"]
    assert (shown.counter("plays_left").title, title_of("give_set")) == ("Plays left", "Give set")
    assert [shown.word("card", "baltic"), shown.word("player", "red")] == ["Baltic Avenue", "red"]


def test_progress_totals_and_debts(deal):
    given = {
        "Ann.hand": ["birthday"],
        "Ann.group[brown]": ["baltic", "mediterranean", "house"],
        "Ann.group[utility]": ["wild_any", "wild_any"],
        "Bob.bank": ["money_1", "money_5"],
    }
    game, shown = deal.new_game(["Ann", "Bob"], given=given), looks(deal)
    zones = shown.standing(game, None).zones
    assert zones["Ann.group[brown]"] == Gauge(2, 2, 5) and zones["Ann.group[brown]"].complete
    assert not zones["Ann.group[utility]"].complete
    assert zones["Bob.bank"] == Gauge(total=6)
    game.apply("Ann", "play birthday")
    game.apply("Bob", "pay money_1")
    assert [shown.standing(game, player).owed for player in ("Ann", "Bob", None)] == [None, 1, None]


@pytest.mark.parametrize("viewer", ["Ann", None])
def test_a_hint_that_reads_secrets_gives_none_away(viewer):
    rules = rules_of("extends deal\nchange hint total = sum(card.value for card in players[2].hand)")
    games = [rules.new_game(["Ann", "Bob"], given={"Bob.hand": [card]}) for card in ("money_10", "money_1")]
    rich, poor = (looks(rules).standing(game, viewer) for game in games)
    assert rich == poor
    assert "Bob.hand" not in rich.zones
    assert looks(rules).standing(games[0], "Bob").zones["Bob.hand"].total == 10


def test_bad_hints_give_way_to_defaults_with_a_warning():
    rules = rules_of(
        BARE + 'hint tint(card: card) = "red;"\nhint paint(t: tone) = "#ABC"\n'
        "hint worth(card: card) = 1 / (card.copies - 9)\nhint total(z: zone) = count(z.owner.hand)"
    )
    shown = looks(rules)
    assert (shown.faces["pebble"].tint, shown.faces["pebble"].worth) == ("#aabbcc", None)
    assert shown.standing(rules.new_game(), "P1").zones == {"P1.hand": Gauge(total=1)}
    assert [each.message for each in shown.problems] == [
        "hint worth for `pebble` fails: this divides by zero",
        'hint tint for `pebble` gives "red;", which is not a colour such as "#2a7f62"',
    ]


def test_rules_that_cannot_be_dealt_still_have_faces():
    shown = looks(rules_of(BARE + 'always "never": no\nhint unit = "kg"'))
    assert shown.faces["pebble"].text == "Plain."
    assert "no game can be dealt" in shown.problems[0].message


@pytest.mark.parametrize("game", ["deal", "bid"])
def test_the_looks_survive_cards_and_colours_that_come_and_go(game):
    variant = f"""extends {game}
remove card baltic
remove card money_1
change card boardwalk: copies 0
change table colour:
    name   | value | rent
    purple | 3     | 2, 5
card plum is street: colour purple
card joker: text "Nothing."
"""
    shown = looks(rules_of(variant))
    assert "baltic" not in shown.faces and shown.problems == ()
    assert (shown.faces["plum"].families[0].mark, shown.goal("purple")) == ("Pu", 2)
    assert shown.families["red"].paint == "#cf2f35"


def test_ink_contrasts():
    assert [ink_on(each) for each in ("#ffff00", "#0000ff")] == ["#000000", "#ffffff"]


@pytest.mark.parametrize(
    "stack", ["deal spy padlock boomerang extra_turn characters", "deal_official", "bid"]
)
def test_every_shipped_card_has_a_picture_a_family_or_an_amount(stack):
    shown = looks(load(*stack.split()))
    bare = [f.name for f in shown.faces.values() if not (f.symbol or f.families or f.kind == "Money")]
    assert not bare and not shown.problems


def test_a_new_card_gets_a_symbol_in_one_line_and_never_its_initials():
    card = 'extends deal\ncard gift is action:\n    title "Big Gift"\n    play: say "Hm."\n'
    assert '"card-emblem"' not in card_html(looks(rules_of(card)), "gift")
    pictured = looks(rules_of(card + 'change hint symbol = "🎁<" if card is gift else usual'))
    assert card_html(pictured, "gift").count("🎁&lt;") == 2  # At full size, and on the thumbnail.
    assert pictured.faces["birthday"].symbol == "🎂"


def test_a_hidden_counter_that_does_not_exist_is_a_warning():
    shown = looks(rules_of('extends deal\nchange hint hidden_counters = usual + ["plays_lft"]'))
    assert "wild_moves_left" in shown.hidden_counters and '"plays_lft"' in shown.problems[0].message
