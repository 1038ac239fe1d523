"""The cache of the parser's tables."""

from __future__ import annotations

from pathlib import Path

import pytest

from rulelang.parsing import tables


@pytest.fixture
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A cache folder that does not exist yet, with a grammar that is quick to analyse."""
    grammar = tmp_path / "small.lark"
    grammar.write_text('start: "a"\nhole: "b"\nlone_cell: "c"\n', encoding="utf-8")
    monkeypatch.setattr(tables, "GRAMMAR", grammar)
    monkeypatch.setattr(tables.platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


def test_cached_tables_are_not_made_again(folder, monkeypatch):
    first = tables.load()
    monkeypatch.delattr(tables, "_generate")
    assert tables.load() == first


def test_a_changed_grammar_replaces_the_cached_tables(folder):
    assert set(tables.load().terminals) == {"a", "b", "c"}
    tables.GRAMMAR.write_text('start: "d"\nhole: "b"\nlone_cell: "c"\n', encoding="utf-8")
    assert set(tables.load().terminals) == {"b", "c", "d"}
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"hole", b"mole")]
)
def test_damaged_tables_are_made_anew(folder, damage):
    tables.load()
    [file] = folder.iterdir()
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert "hole" in tables.load().starts and file.read_bytes() != damaged


def test_no_cache_folder_is_needed(folder):
    folder.write_text("A file is in the way.", encoding="utf-8")
    assert set(tables.load().starts) == set(tables.STARTS)
