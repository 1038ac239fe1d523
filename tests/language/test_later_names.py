"""A word that the language or a shipped game gains never breaks a file that already uses it as a name.

`later_names.json` has what the first release made of each file: a digest of `playthrough`, and the last
tally.
"""

import hashlib
import json
import pickle
from pathlib import Path

import pytest
from language.later_names import ROLES, WORDS, playthrough, rules_file

from interpreter import RulesError, load
from interpreter.play.record import Record
from interpreter.play.saves import open_save
from interpreter.scenarios import Runner
from rulelang.printing import rules_text
from rulelang.source import Source

RELEASED = json.loads(Path(__file__).with_name("later_names.json").read_text(encoding="utf-8"))


def text_of(role):
    return rules_file(role, [word for word in WORDS if (role, word) != ("move", "end")])  # Deal had `end`.


def summary(rules):
    record = playthrough(rules)
    return [hashlib.sha256(json.dumps(record).encode()).hexdigest()[:12], record[-1][2]]


@pytest.mark.parametrize("role", ROLES)
def test_it_plays_as_in_the_first_release(role):
    assert summary(load(Source("my.rules", text_of(role)))) == RELEASED[role]


@pytest.mark.parametrize("role", ["player_counter", "function", "block", "move", "trait"])
def test_it_plays_the_same_when_extended_shown_pickled_and_saved(write, role):
    write(text_of(role), "old.rules")
    rules = load(write("extends old"))
    shown = load(Source("shown.rules", rules_text(rules.loaded)))
    game = rules.new_game(["Ann", "Bob"], 1)
    saved = open_save(write(Record(game, 1).text(), "saved.rules"))[0].game.rules
    for each in (rules, shown, pickle.loads(pickle.dumps(rules)), saved):
        assert summary(each) == RELEASED[role]


@pytest.mark.parametrize("role", ["setting", "player_counter", "player_value", "function", "event", "row"])
def test_shipped_house_rules_keep_their_meaning_beside_it(write, role):
    """These use `steal`, `is out` and `happened`, and their own scenarios show that they still work."""
    declarations = "\n".join(ROLES[role][0].replace("W", word) for word in WORDS)
    for house in ("heist", "bankruptcy"):
        rules = load(house, write(f"extends deal\ncounter tally\n{declarations}"))
        runner, scenarios = Runner(rules), rules.loaded.scenarios()
        assert scenarios and not [str(p) for each in scenarios for p in runner.run(each).problems]


def test_a_users_own_out_does_not_change_who_a_shipped_rule_takes_to_be_out(write):
    text = rules_text(load("last_turn", write("extends deal\ncounter out: player")).loaded)
    assert "counter out: player" in text and "p is out" not in text and "p not in players" in text


def test_a_name_reaches_a_file_that_is_only_stacked_on_it_or_used_by_it(write):
    own = "extends deal\nsetting steal = 3\n"
    other = "extends deal\ncounter loot = steal + 1\n"
    write(other, "other.rules")
    for stack in ([write(own, "own.rules"), "other.rules"], [write(own + "uses other")]):
        assert load(*stack).new_game(2).view(None)["counters"]["loot"] == 4


def test_a_newer_file_beside_it_gets_the_shipped_meaning(write):
    card = 'card grab is action:\n    text "Grab."\n    play: steal(me, top(deck))'
    rules = load(write("extends deal\nsetting steal = 3", "own.rules"), write(f"extends deal\n{card}"))
    game = rules.new_game(["Ann", "Bob"], given={"Ann.hand": ["grab"]})
    game.apply("Ann", "play grab")
    assert len(game.zones()["Ann.hand"]) == 1


def test_usual_that_doubles_in_every_file_is_refused_at_one_of_them():
    game = Source("base.rules", "extends deal\ndefine v = 1\ncounter c = v")
    stack = [Source(f"f{n}.rules", "change define v = max(usual, usual + 1)") for n in range(20)]
    with pytest.raises(RulesError, match="with this `usual` written out") as refusal:
        load(game, *stack)
    assert refusal.value.problems[0].pos.source in stack
