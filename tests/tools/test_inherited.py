import pytest
from tools.toy import GAME

RULINGS = """
scenario "two gems win":
    players Ann, Bob
    given Ann.hand = ruby
    given Ann.chest = opal
    Ann: keep ruby
    expect winner Ann

scenario "resting ends the turn":
    players Ann, Bob
    given Ann.hand = opal
    Ann: rest
    expect waiting for Bob
"""


@pytest.fixture(autouse=True)
def toy(write):
    write(GAME + RULINGS, "toy.rules")


def test_a_changed_ruling_is_listed_and_is_no_failure(write, cli):
    code, out, _ = cli("test", "--inherited", write("extends toy\nset goal = 3"))
    assert code == 0
    assert out.splitlines() == [
        "my.rules changes 1 of the 2 rulings that it inherits:",
        "  two gems win",
        "      toy.rules:38: expect winner Ann",
        "      expected the game to be won by Ann, but found that it is waiting for Bob",
        "1 passed, 0 failed",
    ]


def test_what_was_overruled_underneath_is_not_blamed_on_the_variant(write, cli):
    write("extends toy\nset goal = 3", "long.rules")
    _, out, _ = cli("test", "--inherited", write("extends long\nchange card ruby: value 5"))
    assert out == "my.rules changes none of the 1 ruling that it inherits.\n1 passed, 0 failed\n"


def test_a_rule_that_breaks_down_fails(write, cli):
    name = write('extends toy\nalways "no hoarding": every p in players has ruby not in p.hand')
    code, out, err = cli("test", "--inherited", name)
    assert code == 1
    assert "FAILED toy.rules:33: two gems win" in out
    assert "no hoarding" in err


def test_a_removed_card_changes_the_rulings_that_name_it(write, cli):
    code, out, _ = cli("test", "--inherited", write("extends toy\nremove card ruby"))
    assert code == 0
    assert "toy.rules:35: given Ann.hand = ruby\n      my.rules:2: `ruby` is removed here" in out


def test_settings_inherit_the_scenarios_of_the_game(cli):
    code, out, _ = cli("test", "--inherited", "toy.rules", "--set", "goal=3")
    assert (code, out.splitlines()[1], out.splitlines()[-1]) == (0, "  two gems win", "1 passed, 0 failed")


def test_scenarios_beside_the_game_count_with_their_own_cards(write, cli):
    write(
        """
        extends "../../toy"
        card pearl is gem
        scenario "a pearl counts":
            players Ann, Bob
            given Ann.hand = pearl
            given Ann.chest = opal
            Ann: keep pearl
            expect winner Ann
        """,
        "scenarios/toy/pearls.rules",
    )
    _, out, _ = cli("test", "--inherited", write("extends toy\nset goal = 3"))
    assert "changes 2 of the 3 rulings" in out
    assert "  a pearl counts\n      toy/pearls.rules:8: expect winner Ann" in out


def test_a_folder_stands_for_its_variants(write, cli):
    write('extends "../toy"\nset goal = 3', "house/long.rules")
    write("define unused = 1", "house/part.rules")
    code, out, _ = cli("test", "--inherited", "house")
    assert (code, out.splitlines()[0]) == (0, "long.rules changes 1 of the 2 rulings that it inherits:")


def test_the_shipped_scenarios_are_inherited(write, cli):
    code, out, _ = cli("test", "--inherited", write("extends deal\nset hand_limit = 9"))
    assert code == 0
    assert "  the hand is cut to seven at the end of the turn\n      deal/" in out


def test_a_parent_that_clashes_with_another_still_has_its_scenarios_run(cli, write):
    for name, number in (("a", 1), ("b", 2)):
        scenario = f'scenario "{name}":\n    players Ann, Bob\n    expect luck = {number}\n'
        write(f"extends crazy_eights\ndefine luck = {number}\n{scenario}", f"{name}.rules")
    _, out, _ = cli("test", "--inherited", write("extends a, b\nreplace define luck = 2\n"))
    assert "changes 1 of" in out and "expect luck = 1" in out


def test_coverage_quotes_a_whole_line(cli, write):
    text = "extends crazy_eights\nevent tax:\n    while any deck: ask current to draw\n"
    text += 'scenario "x":\n    players Ann, Bob'
    assert "is never taken: ask current to draw\n" in cli("test", "--coverage", write(text))[1]
