"""How files are found and stacked, and how variants clash."""

from pathlib import Path

import pytest

from interpreter import RulesError, load
from rulelang.source import Source

VARIANTS = Path(__file__).with_name("variants")


def settings(rules):
    return {setting.name: setting.value for setting in rules.ruleset.settings}


def shelf(*names):
    return [VARIANTS / f"{name}.rules" for name in names]


def test_files_stack_left_to_right_and_settings_come_last():
    assert settings(load(*shelf("plus_one", "times_ten")))["gift"] == 30
    assert settings(load(*shelf("times_ten", "plus_one")))["gift"] == 21
    assert settings(load(*shelf("five", "plus_one"), settings={"GIFT": 9}))["gift"] == 9


@pytest.mark.parametrize("order", [("boxed", "five"), ("five", "boxed")])
def test_an_edition_gives_its_title_and_yields_to_variants(order):
    rules = load(*shelf(*order))
    assert (rules.title, settings(rules)) == ("Sandbox, boxed", {"gift": 5, "bonus": 7})


def test_a_variant_needs_no_header_and_may_name_its_game_again(write):
    bare, full = write("set hand_limit = 9", "bare.rules"), write("extends deal\nset hand_limit = 9")
    for stack in (("deal", bare), (full,), ("deal", full), (full, "DEAL"), (full, full)):
        assert settings(load(*stack))["hand_limit"] == 9


def test_extends_looks_beside_the_file_before_the_shipped_ones(write):
    write("extends deal\nset cards_drawn = 4", "house/draw_five.rules")
    assert settings(load(write("extends draw_five", "house/my.rules")))["cards_drawn"] == 4
    assert settings(load(write("extends draw_five")))["cards_drawn"] == 2


def test_extends_takes_quoted_paths_and_reads_only_rules_files(write):
    write("extends deal\nset hand_limit = 9", "my house/rules.rules.txt")
    assert settings(load(write('extends deal, "my house/rules"')))["hand_limit"] == 9
    write("extends deal", "notes.txt")
    with pytest.raises(RulesError, match=r"notes\.txt"):
        load(write('extends "notes.txt"'))


def test_a_game_uses_shared_parts(write):
    text = 'game "Mine"\nplayers 2\nuses drawing\ncard a\nmove end\nturn:\n    step s: ask current to end'
    assert set(load(write(text)).new_game(2).zones()) == {"deck", "discard", "P1.hand", "P2.hand"}


@pytest.mark.parametrize(
    ("first", "second", "part"),
    [
        ("set gift = 5", "set gift = 6", "setting gift"),
        ("players 2", "players 3", "players"),
        ("change card tip: copies 1", "change card tip: copies 2", "card tip"),
        ("change card tip: copies 1", "remove card tip", "card tip"),
        ("change row pear: price 1", "change row pear: price 2", "row pear"),
        ("change event gain: mark(1)", "change event gain: mark(2)", "event gain"),
        ("change step act: ask current to end", "change step act: ask current to play or end", "step act"),
    ],
)
def test_a_clash_names_both_lines_and_its_way_out_works(write, first, second, part):
    game = VARIANTS.with_name("sandbox.rules")
    stack = [game, write(first, "a.rules"), write(f"# Another.\n{second}", "b.rules")]
    with pytest.raises(RulesError) as clash:
        load(*stack)
    (problem,) = clash.value.problems
    assert problem.message == f"two variants clash: they change {part} in different ways"
    assert {problem.pos.brief, problem.related[0][0].brief} == {"a.rules:1", "b.rules:2"}
    assert "extends a, b" in problem.advice
    assert load(game, write(f"extends a, b\n{second}")).new_game().to_act == ("P1",)


def test_changes_to_different_lines_of_one_card_do_not_clash(write):
    stack = write("change card house: copies 1", "a.rules"), write("change card house: value 9", "b.rules")
    game = load("deal", *stack).new_game(2, given={"discard": []})
    assert (game.zones()["deck"].count("house"), game.hint("worth", "house")) == (1, 9)


def test_the_advice_for_a_clash_keeps_the_edition():
    five, nine = (Source(f"keep{n}.rules", f"extends deal\nset hand_limit = {n}") for n in (5, 9))
    for game, line in (("deal_official", "deal_official, keep5, keep9"), ("deal", "keep5, keep9")):
        with pytest.raises(RulesError, match=f"extends {line}\n"):
            load(game, five, nine)
