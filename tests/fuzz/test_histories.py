"""`secrets` over whole histories, tested by putting mended leaks back into the engine."""

from functools import wraps

import pytest

from interpreter import load
from interpreter.engine.cards import Cards
from interpreter.engine.knowledge import Knowledge
from interpreter.fuzz import fuzz
from interpreter.game import views
from interpreter.scenarios import Runner
from rulelang.ir.layout import EVERYONE
from rulelang.source import Source

PUT, VIEW = Cards.put, views.view

SHOWN_POSITION = """extends hearts
step show_queen after deal_hands "The Queen of Spades is shown.":
    for p in players: show queen_of_spades among p.hand to players
"""
TABLE = """language 1
game "Small" "t"
players 2
zone deck is face down
zone hand of each player is seen by its owner
card red:
    text "s"
    copies 6
card blue:
    text "b"
    copies 6
setup:
    step deal:
        shuffle deck
        for p in players: put top(deck, 3) in p.hand
move end: me wins
"""
SECRET_INSERTION = (
    TABLE
    + """turn:
    step act: ask current to peek, hide or end
    step stop:
        if turn_number > 8: current wins
move peek: show top(deck, 3) to me
move hide(card from me.hand, n from numbers(1, 5)): put card in deck at n
scenario "x":
    players Ann, Bob
    given Bob.hand = blue
    Ann: peek
    Bob: hide blue 2
    check secrets
"""
)
STOP = "    step stop:\n        if turn_number > 8: current wins\n"
ACT = TABLE + "turn:\n    step act: ask current to act, save or end\n" + STOP
GOLD = (
    "counter gold of each player is seen by its owner\n"
    "counter told of each player\n"
    "move save(n from numbers(0, 3)): me.gold = n\n"
)


def rules_of(text):
    return load(Source("mine.rules", text))


def leaks(text, games=30):
    return [each for each in fuzz(rules_of(text), games=games).findings if each.kind == "secrets"]


def problems(text):
    rules = rules_of(text)
    return [str(each) for each in Runner(rules).run(rules.loaded.scenarios()[-1]).problems]


def shown_cards_keep_their_places(machine, names, g, viewer):
    view = VIEW(machine, names, g, viewer)
    for name, cards in zip(names.zones, g.zones, strict=True):
        if name and None in view["zones"][name]:
            view["zones"][name] = [names.cards[c] if g.shown.get(c, 0) & viewer else None for c in cards]
    return view


@wraps(PUT)
def every_depth_is_seen(self, g, cards, to, position, by_place, by_name, depth):
    PUT(self, g, cards, to, position, by_place, by_name, EVERYONE)


def test_a_shown_card_that_tells_its_place_in_a_hand(monkeypatch):
    assert leaks(SHOWN_POSITION, 2) == []
    monkeypatch.setattr(views, "view", shown_cards_keep_their_places)
    assert "depends on" in leaks(SHOWN_POSITION, 12)[0].summary


def test_a_gap_in_a_peek_that_tells_where_a_card_was_hidden(monkeypatch):
    assert leaks(SECRET_INSERTION) == [] and problems(SECRET_INSERTION) == []
    monkeypatch.setattr(Cards, "put", every_depth_is_seen)
    assert "after Bob's `hide`, what Ann remembers" in problems(SECRET_INSERTION)[0]
    found = leaks(SECRET_INSERTION, 150)[0]
    assert "`hide`" in found.summary and problems(SECRET_INSERTION + found.scenario)
    monkeypatch.undo()
    assert problems(SECRET_INSERTION + found.scenario) == []


def test_a_memory_that_outlives_a_hidden_choice(monkeypatch):
    text = SECRET_INSERTION.partition("scenario")[0].replace("show top(deck, 3)", "show first(left(me).hand)")
    text += 'scenario "x":\n    players Ann, Bob\n    given Bob.hand = red, blue\n    Ann: peek\n'
    text += "    Bob: hide red 1\n    check secrets\n"
    assert problems(text) == []
    follow = Knowledge.follow

    def sees_what_leaves(self, moving, *rest):
        for card in moving:
            self._drop(self._g.where[card], self._layout.kinds[card], EVERYONE)
        kept = dict(self._loose)
        follow(self, moving, *rest)
        self._loose |= kept

    monkeypatch.setattr(Knowledge, "follow", sees_what_leaves)
    assert "what Ann remembers" in problems(text)[0]


@pytest.mark.parametrize(
    ("line", "value", "words"),
    [
        ("me.told = {}", "count(red among me.hand)", "`openly(count(red among me.hand))`"),
        ("me.told = {}", "me.gold", "`openly(me.gold)`"),
        ("me.gold = {}", "left(me).gold", "`openly(left(me).gold)`"),
        ('needs rich "no": {}', "left(me).gold > 1", "`openly(…)`"),
    ],
)
def test_a_finding_names_openly_and_is_content_with_it(line, value, words):
    text = ACT + GOLD + 'move act:\n    {}\n    say "Done."\n'
    (found,) = leaks(text.replace("{}", line.format(value)), 100)
    assert words in problems(text.replace("{}", line.format(value)) + found.scenario)[0]
    meant = text.replace("{}", line.format(f"openly({value})"))
    assert leaks(meant, 30) == [] and problems(meant + found.scenario) == []


def test_a_secret_counter_that_stays_secret():
    assert leaks(ACT + GOLD + "move act: me.gold += count(red among me.hand)\n", 100) == []
