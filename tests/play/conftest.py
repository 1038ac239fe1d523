import pytest


@pytest.fixture(autouse=True)
def saves_folder(tmp_path, monkeypatch):
    """No test writes among the user's own saved games."""
    monkeypatch.setenv("RULELANG_SAVES", str(tmp_path / "saves"))
    return tmp_path / "saves"
