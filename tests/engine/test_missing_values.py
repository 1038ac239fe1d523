"""A rule that uses `nothing` is told which of its values that was."""

from pathlib import Path

import pytest

from interpreter import RuleFailure, load

SANDBOX = Path(__file__).parent.parent / "language" / "sandbox.rules"
PARTS = """
counter chief: player
counter prize: card
counter crop: fruit
define best = first(each c in pile where c.value > 3)
"""


@pytest.mark.parametrize("options", [{}, {"caches": False}, {"trace": True}])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("trail = top(pile).value", "a card, but `top(pile)` is nothing"),
        ("trail = top(deck).value + prize.value", "a card, but `prize` is nothing"),
        ("trail = prize.value + best.value", "a card, but `prize` is nothing"),
        ("trail = crop.price", "a row, but `crop` is nothing"),
        ("trail = chief.points", "a player, but `chief` is nobody"),
        ("chief.points = 1", "a player, but `chief` is nobody"),
        ("next_player = chief", "a player, but `chief` is nobody"),
        ("put top(deck) in chief.hand", "a player, but `chief` is nobody"),
        ("put top(deck) in me.stall[crop]", "a row, but `crop` is nothing"),
        ("for c in chief.hand: ask c.owner to end", "a player, but `chief` is nobody"),
        ("if chief.points > 0: put prize in pile", "a player, but `chief` is nobody"),
        ("trail = sum(c.owner.points for c in deck)", "a player, but `c.owner` is nobody"),
        ("trail = random(pile).value", "a card, but `random(pile)` is nothing"),
    ],
)
def test_the_missing_value_is_named_and_the_game_is_unchanged(tmp_path, line, message, options):
    file = tmp_path / "my.rules"
    file.write_text(f"{PARTS}move slip along with spend:\n    {line}\n", encoding="utf-8")
    game = load(SANDBOX, file).with_options(**options).new_game(["Ann"], 0)
    before = game.zones(), game.view("Ann")
    with pytest.raises(RuleFailure) as failure:
        game.apply("Ann", "slip")
    assert failure.value.problems[0].message == f"this line needs {message}"
    assert (game.zones(), game.view("Ann")) == before
