import errno
import gc
import os
import random

import pytest

from interpreter import IllegalMove, RulesError, load
from interpreter.bots import make_bots, play_out
from interpreter.game import Game
from interpreter.play import saves
from interpreter.play.record import Record
from interpreter.play.saves import SaveFile, open_save
from rulelang.files import writing

GIVEN = """
    extends deal
    scenario "rich":
        players Ann, Bob
        set birthday_gift = 3
        given Ann.hand = birthday,   # a comment
            2 of money_1
        given Bob.bank = money_5, money_2
        given plays_left = 2
        Ann: play birthday
        expect waiting for Bob
"""


def played(name="deal", moves=12, seed=3, players=None, **settings):
    rules = load(name, settings=settings)
    record = Record(rules.new_game(players, seed), seed, {"P2": "random"})
    game = record.game.copy()
    for player, move, _ in play_out(game, make_bots(["random"], game.players, seed)):
        if len(record.moves) == moves:
            break
        record.apply(player, move)
    return record


def same(one, other):
    return (one.moves, one.bots, one.game.zones()) == (other.moves, other.bots, other.game.zones())


def test_a_save_opens_as_the_game_that_it_was(tmp_path, cli):
    record = played(moves=40, hand_limit=4, seed=-5)
    path = SaveFile(tmp_path / "game.rules").write(record)
    opened, file = open_save(path)
    assert same(opened, record) and opened.bots == {"P2": "random"} and file.path == path
    text = path.read_text(encoding="utf-8")
    assert "language 1" in text and "extends" not in text and "hand_limit of each player = 4" in text
    assert cli("test", path)[0] == 0


def test_a_finished_game_expects_its_result(tmp_path, cli):
    record = played(moves=None, sets_to_win=1)
    assert record.text().endswith(f"expect winner {record.game.winners[0]}\n")
    assert cli("test", SaveFile(tmp_path / "game.rules").write(record))[0] == 0
    assert played(moves=None, turn_limit=1).text().endswith("expect a drawn game\n")


def test_givens_and_settings_survive_and_the_scenario_is_left_alone(write, tmp_path):
    record, file = open_save(write(GIVEN))
    record.apply("bob", "pay money_2")
    path = file.write(record)
    assert path.parent == saves.folder() and "expect waiting" in (tmp_path / "my.rules").read_text("utf-8")
    opened, _ = open_save(path)
    assert same(opened, record) and opened.game.to_act == ("Bob",)
    assert opened.game.view(None)["counters"]["plays_left"] == 1


@pytest.mark.parametrize(
    "names", [["seed", "players"], ["given", "expect"], ["set", "check"], ["Zoë", "李"], ["red", "cannot"]]
)
def test_any_players_name_survives(tmp_path, names):
    record = played(moves=None, players=names, sets_to_win=1)
    record.bots = {names[1]: "greedy"}
    assert same(open_save(SaveFile(tmp_path / "game.rules").write(record))[0], record)


def test_a_refused_move_is_not_recorded_and_rewind_goes_back():
    record, before = played(), played(moves=5)
    with pytest.raises(IllegalMove):
        record.apply("P1", "fly")
    assert len(record.moves) == 12
    record.rewind(5)
    assert same(record, before) and record.text() == before.text()


def test_a_new_game_never_takes_the_name_of_another_file(tmp_path):
    path = tmp_path / "game.rules"
    path.write_text("mine", encoding="utf-8")
    first, second = SaveFile(path), SaveFile(path)
    names = [file.write(played()).name for file in (first, second, first)]
    assert names == ["game-2.rules", "game-3.rules", "game-2.rules"]
    assert path.read_text(encoding="utf-8") == "mine"


def test_two_who_resume_one_save_do_not_overwrite_each_other(tmp_path):
    path = SaveFile(tmp_path / "game.rules").write(played())
    (one, first), (other, second) = open_save(path), open_save(path)
    one.rewind(3)
    assert first.write(one) == path
    assert second.write(other).name == "game-2.rules"
    assert len(open_save(path)[0].moves) == 3


def test_edits_to_a_save_are_kept(tmp_path):
    path = SaveFile(tmp_path / "game.rules").write(played())
    text = path.read_text(encoding="utf-8").replace("language 1\n", "language 1\n# my note\n")
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    record, file = open_save(path)
    assert file.write(record) == path and path.read_text(encoding="utf-8") == text
    path.write_text(text + "    expect turn_number > 0\n", encoding="utf-8")
    record, file = open_save(path)
    assert file.write(record) != path


def test_a_full_disk_leaves_the_earlier_save_whole(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = SaveFile(tmp_path / "game.rules")
    before = file.write(played(moves=3)).read_bytes()
    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"game\.rules"):
        patch.setattr(os, "fsync", full)
        file.write(played())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
    assert len(open_save(file.write(played()))[0].moves) == 12 and file.path.name == "game.rules"


def test_old_drafts_are_cleared_away(tmp_path):
    for name in (".rulelang-1.draft", ".rulelang-2.draft", "notes.draft"):
        (tmp_path / name).touch()
    for name in (".rulelang-1.draft", "notes.draft"):
        os.utime(tmp_path / name, (0, 0))
    SaveFile(tmp_path / "game.rules").write(played(moves=0))
    assert sorted(os.listdir(tmp_path)) == [".rulelang-2.draft", "game.rules", "notes.draft"]


def test_a_damaged_save_names_the_line(tmp_path):
    text = played().text() + "    P1: pay money_10\n"
    (tmp_path / "game.rules").write_text(text, encoding="utf-8")
    with pytest.raises(RulesError, match=rf"game.rules:{text.count(chr(10))}:\d+: error: P1 cannot `pay"):
        open_save(tmp_path / "game.rules")


def test_one_of_several_scenarios_is_chosen_by_number_or_title(write):
    path = write('extends deal\nscenario "one cat":\n    players 2\nscenario "two cats":\n    players 3\n')
    assert [len(open_save(path, wanted)[0].game.players) for wanted in ("1", "2", "TWO")] == [2, 3, 3]
    for wanted in (None, "cat", "dog"):
        with pytest.raises(RulesError, match="2  two cats"):
            open_save(path, wanted)


def test_a_long_game_keeps_few_positions_and_can_give_any():
    rules = load("deal")
    record = Record(rules.new_game(4, 3), 3)
    rng, zones = random.Random(0), [record.game.zones()]
    for _ in range(300):
        player = record.game.to_act[0]
        record.apply(player, rng.choice(record.game.legal_moves(player)[-2:]))
        zones.append(record.game.zones())
    assert sum(type(each) is Game and each.rules is rules for each in gc.get_objects()) < 100
    assert all(record.positions[at].zones() == zones[at] for at in rng.sample(range(301), 40))
    record.rewind(7)
    assert [each.zones() for each in record.positions] == zones[:8]


def test_moves_are_appended_and_anything_else_rewrites_the_save(tmp_path, monkeypatch):
    record, file = Record(load("crazy_eights").new_game(2, 1), 1), SaveFile(tmp_path / "a.rules")
    rewrites, replace = [], writing.replace
    monkeypatch.setattr(writing, "replace", lambda *given: (rewrites.append(1), replace(*given)))
    for step in range(2000):
        if step == 9:
            record.rewind(8)
        if step == 12:
            record.bots["P2"] = "random"
        record.apply(player := record.game.to_act[0], record.game.legal_moves(player)[-(step == 9)])
        assert file.write(record).read_text(encoding="utf-8") == record.text()
        if record.game.over:
            break
    assert record.game.over and len(rewrites) == 2
