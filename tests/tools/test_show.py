import random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from tools import texts
from tools.toy import GAME

from interpreter import RulesError, load
from rulelang.files import lookup
from rulelang.files.catalogue import catalogue
from rulelang.formatting import format_text
from rulelang.parsing.parser import parse_value
from rulelang.printing import part_texts, rules_text
from rulelang.printing.lines import flat
from rulelang.printing.values import value
from rulelang.source import Source
from rulelang.variants.provenance import Provenance


def stacked(variant):
    return load(Source("toy.rules", GAME), Source("my.rules", variant))


def reloaded(rules):
    text = rules_text(rules.loaded, Provenance(rules.loaded).comments)
    copy = load(Source("whole.rules", text))
    assert len(copy.loaded.merged.layers) == 1
    assert rules_text(copy.loaded) == rules_text(rules.loaded)
    return copy


def transcript(rules, moves):
    game, chance = rules.new_game(seed=3), random.Random(3)
    told = [[(card.name, card.text, card.title, card.copies) for card in rules.ruleset.cards]]
    while not game.over and len(told) < moves:
        player = game.to_act[0]
        legal = game.legal_moves(player)
        story = game.apply(player, chance.choice(legal))
        told.append((player, [*map(str, legal)], [each.text for each in story.in_full()]))
    return told, game.zones(), game.winners


@pytest.mark.parametrize("entry", catalogue(), ids=lambda entry: entry.name)
def test_every_shipped_ruleset_loads_by_itself_and_plays_the_same_game(entry):
    rules = load(*entry.games[-1:], entry.name)
    assert transcript(reloaded(rules), 120) == transcript(rules, 120)


@pytest.mark.parametrize(
    ("variant", "line"),
    [
        ("change every card: copies usual * 2", "    copies 6\n"),
        ("change card opal: value usual + 4", "    value 5\n"),
        ('change card opal: title "Big {usual}"', '    title "Big Opal"\n'),
        ('change card ruby: text "{usual} Red."', '    text "Worth {this.value}. Red."\n'),
        ("set goal = usual * (goal_step - 1)\nsetting goal_step = 2", "goal = 2 * (goal_step - 1) from"),
        (
            "remove card ruby\nrule r: \n forbid keep when card is ruby",
            "card ruby is gem\nremove card ruby\n",
        ),
        ('step first before draw_card: say "Hi."', '.":\n    step first:\n        say "Hi."\n    step draw'),
        ("setting odd = [1, 3]\nset odd = nothing", "setting odd = [1, 3]\nset odd = nothing\n"),
        ("define all = players\nchange define all = current", "change define all = current\n"),
        ("change move rest:\n if yes: as usual", "    if yes: let nothing_to_do = yes\n"),
        ("trait rule = 0\nchange cards are gem:\n name | rule\n ruby | 4", "    rule (4)\n"),
        (r'change card opal: text "{{a}} \"b\" \\"', r'    text "{{a}} \"b\" \\"'),
        (
            'change kind gem: title "A{goal}" if yes else "B"\nchange card opal: title "{usual}!"',
            '    title "A{goal}!" if yes else "B!"\n',
        ),
        (
            'change kind gem: title "A" if yes else "B"\nchange card opal: title "{usual}!"',
            '    title "{“A” if yes else “B”}!"\n',
        ),
    ],
)
def test_a_change_is_written_out(variant, line):
    rules = stacked(variant)
    assert line in rules_text(rules.loaded)
    assert transcript(reloaded(rules), 6) == transcript(rules, 6)


def test_long_lines_are_broken_where_the_language_allows():
    words, terms = "many words " * 40, " or ".join(f"turn_number is {n}" for n in range(1000, 1030))
    rules = stacked(
        f'change move rest "{words}":\n needs a "{words}": not ({terms})\n if {terms}: say "{words}"'
    )
    text = rules_text(rules.loaded)
    assert max(map(len, text.splitlines())) <= 110
    assert format_text(text) == text
    assert part_texts(reloaded(rules).loaded)["move", "rest"] == part_texts(rules.loaded)["move", "rest"]


@settings(max_examples=250)
@given(st.randoms(use_true_random=True))
def test_an_expression_reads_back_as_itself(chance):
    try:
        node = parse_value(Source("x", "x=" + texts.sentence(chance, "expr")))
    except RulesError:
        assume(False)
    assert parse_value(Source("x", "x=" + flat(value(node)))) == node


def test_the_command_says_where_parts_come_from(toy, write, cli):
    name = write("extends toy\nchange card ruby: value 4\n\n# Worth the wait.\ncard pearl is gem")
    code, out, _ = cli("show", name, "--set", "goal=3")
    assert code == 0
    assert out.startswith('language 1\ngame "Toy" "Collect gems."\nplayers 2 to 3\n\n# ======== toy.rules\n')
    assert "# Changed by --set.\nsetting goal = 3 from" in out
    assert "# Changed by my.rules:2.\ncard ruby is gem:\n    value 4\n" in out
    assert out.endswith("# ======== my.rules\n\n# Worth the wait.\ncard pearl is gem\n")
    assert "#" not in cli("show", name, "--plain")[1]


def test_what_is_shown_is_in_the_standard_layout_and_free_of_warnings(write, cli):
    _, out, _ = cli("show", "deal_official")
    assert format_text(out) == out
    assert cli("check", write(out)) == (0, "my.rules: no problems found\n", "")
    assert str(lookup.SHIPPED) not in out
