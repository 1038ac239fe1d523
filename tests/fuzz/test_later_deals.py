"""Findings that need a later deal, a player who is out or a secret counter are restated briefly."""

import pytest

from interpreter import load
from interpreter.fuzz import fuzz
from interpreter.scenarios import Runner
from rulelang.source import Source

GAME = """game "Small"
players 2 to 4
zone deck is face down
counter gold of each player is seen by its owner
counter deals
counter wish: name
card token:
    text "t"
setup:
    step count_deals: deals += 1
turn:
    step act: ask current to dig or boast
    step finish:
        if turn_number is 12 and count(players) > 2: left(current) is out
        if turn_number is 20:
            if deals is 3: current wins
            start again keeping deals
move dig:
    me.gold += 1
    wish = token
move boast:
"""


@pytest.mark.parametrize(
    ("trouble", "given"),
    [
        ("deals is 3 and turn_number is 9", "given turn_number = 9"),
        ("me.gold > 4", "given Ann.gold = "),
        ("turn_number is 18 and wish is token", "given wish = token"),
    ],
)
def test_the_finding_gives_the_position(trouble, given):
    text = f'{GAME}    if {trouble}: say "{{1 / (deals - deals)}}"\n'
    (found,) = fuzz(load(Source("small.rules", text)), games=12).findings
    assert given in found.scenario and found.scenario.count(": ") <= 3
    rules = load(Source("small.rules", text + found.scenario))
    assert Runner(rules).run(rules.loaded.scenarios()[-1]).failure


def test_a_player_who_is_out_leaves_the_restated_table():
    text = GAME.replace("2 to 4", "2 to 3").replace("left(current) is out", "oust")
    text += '    if ousted and count(players) is 2: say "{1 / (deals - deals)}"\n'
    text += "counter ousted: truth\ndefine oust:\n    ousted = yes\n    left(current) is out\n"
    (found,) = fuzz(load(Source("small.rules", text)), games=12).findings
    assert "players Ann, Bob\n" in found.scenario and "given ousted = yes" in found.scenario
