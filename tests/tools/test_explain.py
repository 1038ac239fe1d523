import pytest

from interpreter import load
from rulelang.explaining import explain
from rulelang.source import Source


def pasted(explanation):
    return explanation.partition("paste this into a variant")[2].partition("\n\n")[2]


@pytest.mark.parametrize("game", ["deal_official", "bid"])
def test_the_block_for_every_name_loads_in_a_variant(game):
    rules = load(game)
    parts = [part for part in rules.loaded.merged.parts if part.action != "remove"]
    # One card or row stands for its table.
    names = {part.parents or part.home or part.name: part.name for part in parts if part.pos == part.name.pos}
    names = {*names.values(), *(part.name for part in parts if part.pos != part.name.pos)}
    blocks = {pasted(explain(rules.loaded, name.text)) for name in names}
    assert all(blocks)
    # Blocks that add a part all choose the same fresh name, so each of those needs a file of its own.
    adding = {block for block in blocks if "my_rule" in block or "my_step" in block}
    changed = load(game, Source("my.rules", "".join(sorted(blocks - adding))))
    assert changed.new_game(seed=1).zones() == rules.new_game(seed=1).zones()
    for block in adding:
        assert load(game, Source("my.rules", block)).new_game().to_act


def test_a_setting_is_shown_with_its_places_and_its_uses(toy, write, cli):
    code, out, _ = cli("explain", write("extends toy\nset goal = 3"), "GOAL")
    assert code == 0
    assert out.splitlines() == [
        "setting goal, written at toy.rules:4 and changed by my.rules:2:",
        "",
        '    setting goal = 3 from 1 to 3 "Gems that win."',
        "",
        "`goal` is mentioned by:",
        "    toy.rules:31  rule victory: whenever some p in players has count(p.chest) >= goal: p wins",
        "",
        "To change it, paste this into a variant. Edit the lines you want, and delete the others.",
        "",
        "set goal = 3",
    ]


def test_a_card_is_found_by_its_title_and_offers_the_lines_that_it_inherits(toy, write, cli):
    _, out, _ = cli("explain", write('extends toy\nchange card opal: title "Ann\'s Pride"'), "ann’s pride")
    assert "It takes lines from kind gem, written at toy.rules:12:" in out
    assert (
        pasted(out)
        == 'change card opal:\n    text "Worth {this.value}."\n    copies 3\n    title "Ann\'s Pride"\n'
    )


def test_a_condition_comes_with_the_rule_that_waives_it(toy, write, cli):
    _, out, _ = cli("explain", write("extends toy\nchange move rest:\n needs tired: no"), "tired")
    assert pasted(out) == "rule my_rule:\n    waive tired of rest\n"


@pytest.mark.parametrize(
    ("word", "start"),
    [
        ("ruby", "`ruby` is removed by my.rules:2."),
        ("gems", "Nothing is called `gems`, but these speak of it:\n    toy.rules:4  setting goal"),
        ("current", "`current` is mentioned by:\n    toy.rules:22  step draw_card:"),
        ("win", "Every game has the event `win`"),
    ],
)
def test_words_that_name_no_part(toy, write, cli, word, start):
    assert cli("explain", write("extends toy\nremove card ruby"), word)[1].startswith(start)


@pytest.mark.parametrize(
    ("word", "end"), [("victry", " Did you mean `victory`?"), ("", " the name of a card"), ("((", " `((`")]
)
def test_an_unknown_word_gets_the_nearest_name(toy, cli, word, end):
    code, out, err = cli("explain", toy, word)
    assert (code, out) == (2, "")
    assert err.endswith(f"{end}\n")
