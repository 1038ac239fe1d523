"""Whatever is saved opens as the same game, or is refused; and nobody loses track of a save."""

import random
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tools.toy import GAME

from interpreter import load
from interpreter.play import saves
from interpreter.play.record import SEED_PROMISE, Record
from rulelang import limits
from rulelang.diagnostics import RulesError
from rulelang.parsing.tokens import quote
from rulelang.printing import rules_text
from rulelang.source import Source

NAMES = ["Ann", "Åse", "seed", "players", "expect", "set", "given", "table", "extends", "scenario", "cannot"]
TEXTS = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=8) | st.text(
    '"\\{}#|n \n\r\u2028“”', max_size=8
)


def played(rules, players=2, seed=7, moves=3):
    record, chance = Record(rules.new_game(players, seed), seed), random.Random(0)
    while len(record.moves) < moves and not record.game.over:
        player = record.game.to_act[0]
        record.apply(player, chance.choice(record.game.legal_moves(player)))
    return record


def long_table(items):
    return "table big:\n    name | steps\n    one | 1" + ",\n        1000000" * items + "\n"


@settings(max_examples=60)
@given(
    st.integers() | st.sampled_from([0, 2**63, 2**64, 2**64 + 5, -(2**63)]),
    st.lists(st.sampled_from(NAMES), min_size=2, max_size=3, unique=True),
    TEXTS,
    st.sampled_from([0, 0, 0, 40]),
    st.integers(0, 6),
)
@example(2**64 + 5, ["Ann", "Bob"], "x" * 15_000, 3000, 2)
def test_whatever_is_saved_opens(tmp_path_factory, seed, players, text, items, moves):
    lines = f"change card ruby:\n title {quote(text)}\n text {quote(text)}\n{long_table(items)}"
    doubled = Source("b", 'change card ruby: title "{usual}{usual}"')
    rules = load(Source("toy", GAME + lines), doubled)
    record = played(rules, players, seed, moves)
    opened, _ = saves.open_save(saves.SaveFile(tmp_path_factory.mktemp("save") / "a.rules").write(record))
    assert (opened.moves, opened.game.zones()) == (record.moves, record.game.zones())
    assert rules_text(opened.game.rules.loaded) == rules_text(rules.loaded)


def test_merged_rules_with_a_long_cell_load_by_themselves():
    rules = load(Source("toy", GAME + long_table(3000)))
    assert load(Source("whole", rules_text(rules.loaded))).ruleset.columns == rules.ruleset.columns


def test_a_save_may_be_larger_than_a_rules_file(monkeypatch):
    record = played(load(Source("toy", GAME)))
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    assert saves.open_save(saves.SaveFile("a.rules").write(record))[0].moves == record.moves


@pytest.mark.parametrize("seed", [0, 123])
def test_a_save_that_is_cut_off_never_opens_as_another_deal(seed):
    record = played(load(Source("toy", GAME)), 3, seed)
    text = record.text()
    dealt = text.index(f"seed {seed}\n") + len(f"seed {seed}\n")
    for end in [300, *range(text.index("\nscenario"), dealt)]:
        Path("a.rules").write_text(text[:end], encoding="utf-8")
        with pytest.raises(RulesError, match="this save is cut off"):
            saves.open_save("a.rules")
    Path("a.rules").write_text(text[:dealt], encoding="utf-8")
    assert saves.open_save("a.rules")[0].game.zones() == record.positions[0].zones()


def test_a_save_that_is_cut_off_is_no_start_either_unless_a_seed_is_given(play):
    text = played(load(Source("toy", GAME)), 3, 123).text()
    Path("a.rules").write_text(text[: text.index("    seed 123")], encoding="utf-8")
    assert "this save is cut off" in play("--from a.rules", code=1)
    assert "(seed 5)" in play("--from a.rules --seed 5 --people 2")


def test_an_older_save_with_no_seed_opens_with_a_warning_and_keeps_its_file(play):
    text = played(load(Source("toy", GAME)), seed=0, moves=0).text()
    Path("a.rules").write_text(text.replace(f"{SEED_PROMISE}\n", "").replace("    seed 0\n", ""), "utf-8")
    out = play("--resume a.rules --people 2")
    assert "if its seed was not 0, it was cut off" in out and "The game is saved in a.rules" in out


def test_play_says_where_a_save_with_a_comment_goes_on(play):
    text = played(load(Source("toy", GAME)), moves=2).text() + "    # My note.\n"
    Path("a.rules").write_text(text, encoding="utf-8")
    out = play("--resume a.rules --people 1", "rest")
    kept = saves.latest()
    assert out.count(str(kept.with_name("toy-TIME.rules"))) == 2
    assert "left as it is" in out and Path("a.rules").read_text("utf-8") == text
    assert len(saves.open_save(kept)[0].moves) > 2


@pytest.mark.parametrize(
    ("effect", "stands"),
    [
        ("me.luck += random(numbers(1, 6))", True),
        ('let n = random([1, 2])\n say "It is {n}."', True),
        ('let c = top(deck)\n put c in discard\n say "It is {c}."\n put c in deck', True),
        ("if top(deck).value > 2: me.luck += 1", True),
        ("me.luck += 1", False),
    ],
)
def test_among_people_a_move_that_chance_had_a_part_in_stands(play, position, moves, effect, stands):
    rules = f"extends deal\ncounter luck of each player\nmove roll along with bank:\n {effect}"
    out = play(position("given Ann.hand = money_1", rules=rules) + " --people 2", "", "roll", "undo")
    assert ("move stands" in out, moves()) == (stands, ["Ann: roll"] * stands)
