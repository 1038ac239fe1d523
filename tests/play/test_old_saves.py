"""Games saved under version 1 of the language. They must always open, so never write them afresh."""

from pathlib import Path

import pytest

from interpreter.play.saves import open_save
from rulelang.files.catalogue import games

SAVED = Path(__file__).parent / "saved"


def test_every_shipped_game_has_one():
    assert {game.name for game in games()} <= {path.stem for path in SAVED.glob("*.rules")}


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.rules")), ids=lambda path: path.stem)
def test_it_opens_and_ends_as_it_did(path):
    record, file = open_save(path)
    assert record.game.over and record.text() == path.read_text(encoding="utf-8") and file.path == path
