"""Warnings that depend on the game as a whole. Those for single lines are under mistakes/."""

from pathlib import Path

import pytest

from interpreter import load
from rulelang.files.lookup import SHIPPED
from rulelang.printing import rules_text

SANDBOX = Path(__file__).with_name("sandbox.rules")
FOLDERS = (SHIPPED, SHIPPED / "house", SHIPPED / "recipes")
PINCH = """
card pinch is action:
    text "Take a card."
    play with victim from opponents(me): {}put random(victim.hand) in me.hand
"""


def messages(*origins):
    return [each.message for each in load(*origins).warnings]


def test_no_shipped_file_warns_even_as_a_file_of_ones_own(write):
    paths = [path for folder in FOLDERS for path in sorted(folder.glob("*.rules"))]
    texts = {path.stem: path.read_text(encoding="utf-8") for path in paths}
    found = {name: messages(write(text)) for name, text in texts.items() if "\nextends" in f"\n{text}"}
    games = [path.stem for path in SHIPPED.glob("*.rules")]
    found |= {name: messages(write(rules_text(load(name).loaded))) for name in games}
    assert len(found) > 30 and not {name: each for name, each in found.items() if each}


def test_nothing_is_unrefusable_where_nothing_or_every_play_can_be_refused(write):
    assert messages(write("extends bid" + PINCH.format(""))) == []
    assert not any("refuse" in each for each in messages(SANDBOX, write(PINCH.format(""))))
    assert "cannot refuse" in messages(write("extends deal" + PINCH.format("")))[0]


def test_against_in_a_game_that_never_says_what_it_is(write):
    card = PINCH.format("\n        against victim: ")
    (found,) = (each for each in load(SANDBOX, write(card)).warnings if "against" in each.message)
    assert "against is attack" in found.advice
    lines = "\n".join(line.strip() for line in found.advice.splitlines()[1:])
    assert not any("against" in each for each in messages(SANDBOX, write(card + lines)))
    assert messages(write("extends bid" + card)) == []


def test_a_ruling_silences_only_its_own_warning_and_survives_show(write):
    card = """extends deal
card annex is action:
    text "Take their reds."
    ruling "This cannot be refused."
    play: put left(me).group[red] in me.group[red]
"""
    rules = load(write(card))
    for each in (rules, load(write(rules_text(rules.loaded)))):
        assert [found.message[:12] for found in each.warnings] == ["a bare `put`"]


def test_a_shipped_card_that_a_change_makes_unrefusable_is_blamed_on_the_change(write):
    path = write(
        "extends deal\nreplace event theft(actor: player, target: player): ask target to give if able"
    )
    (found,) = load(path).warnings
    assert (found.pos.line, "is hostile" in found.advice) == (2, True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("replace move play(card from me.hand): put card in pile", "no move performs a card"),
        (
            "replace move play(card from me.hand): perform card\ncard no_way:\n    answer g: gain: cancel g",
            "no move answers with a card",
        ),
    ],
)
def test_a_block_that_no_move_performs(write, change, message):
    assert any(message in each for each in messages(SANDBOX, write(change)))


def test_definitions_that_multiply_the_work_still_load(write):
    lines = [f"define d{n}(p: player):\n    d{n + 1}(p)\n    d{n + 1}(p)" for n in range(24)]
    lines += ["define d24(p: player): p.points = 1", "step s after act: d0(current)"]
    assert messages(SANDBOX, write("\n".join(lines))) == messages(SANDBOX)
