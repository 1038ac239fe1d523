"""Names with hyphens and apostrophes, in moves, scenarios and saves."""

import pytest

from interpreter import load
from interpreter.play import saves
from interpreter.play.record import Record
from interpreter.scenarios import Runner
from rulelang.formatting import format_text
from rulelang.source import Source

SCENARIO = """extends deal

scenario "names":
    players Jean-Luc, O’Brien, Jean
    given Jean-Luc.hand = deal_breaker
    given O'Brien.group[brown] = baltic, mediterranean
    Jean cannot: end
    jean-luc: play deal_breaker O'Brien brown  # O'Brien's set
    expect Jean-Luc.group[brown] = baltic, mediterranean
    expect plays_left - plays_per_turn = -1
    expect waiting for Jean-Luc
"""


def test_a_scenario_reads_its_players_names_whole_and_other_hyphens_as_minus():
    text = SCENARIO.replace("plays_left - plays", "plays_left-plays")
    rules = load(Source("my.rules", text))
    (outcome,) = map(Runner(rules).run, rules.loaded.scenarios())
    assert outcome.problems == ()
    assert outcome.game.players == ("Jean-Luc", "O’Brien", "Jean")
    assert format_text(text) == SCENARIO


def test_a_save_opens_with_the_same_names_and_moves(tmp_path):
    rules, names = load("crazy_eights"), ("Anne-Marie", "D'Arcy", "Łucja-2")
    record = Record(rules.new_game(names, 3), 3)
    for _ in range(12):
        player = record.game.to_act[0]
        record.apply(player, record.game.legal_moves(player)[0])
    opened, _ = saves.open_save(saves.SaveFile(tmp_path / "game.rules").write(record))
    assert (opened.game.players, opened.game.zones()) == (names, record.game.zones())


@pytest.mark.parametrize("names", [["Ann-", "Bob"], ["-Ann", "Bob"], ["A--b", "Bob"], ["O'Neil", "o’neil"]])
def test_a_sign_must_join_two_parts_and_its_curl_tells_nobody_apart(names):
    with pytest.raises(ValueError, match=r"one word|two players"):
        load("crazy_eights").new_game(names)
