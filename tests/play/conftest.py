import io
import re
import textwrap

import pytest

from interpreter.play import saves


@pytest.fixture(autouse=True)
def saves_folder(tmp_path, monkeypatch):
    """No test writes among the user's own saved games, or in the checkout."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RULELANG_SAVES", str(tmp_path / "saves"))
    return tmp_path / "saves"


@pytest.fixture
def play(cli, monkeypatch):
    """Run `rulelang play` with some lines as its input, and give what it printed."""

    def play(arguments, *lines, code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        found, out, err = cli("play", *arguments.split())
        assert found == code, out + err
        # Saves are named by the minute, and tests compare the screens of several games.
        return Transcript(re.sub(r"-\d{8}-\d{4}(?:-\d+)?\.rules", "-TIME.rules", out + err))

    return play


class Transcript(str):
    """Words are found in it however the lines were broken."""

    def __contains__(self, words):
        return words in " ".join(self.split())

    def after(self, typed):
        """What was printed from the last time that this was typed until the next prompt."""
        rest = self.rpartition(f"> {typed}\n")
        assert rest[1], self
        return Transcript(re.split(r"(?m)^(?:\w+|\w+, which|Press Enter .*)> ", rest[2])[0])


@pytest.fixture
def moves(saves_folder):
    """The moves of the latest save."""

    def moves():
        scenario = saves.latest().read_text(encoding="utf-8").rpartition("\nscenario ")[2]
        return re.findall(r"(?m)^    (\w+: .*)", scenario)

    return moves


@pytest.fixture
def position(write):
    """Write a scenario for Ann and Bob from its lines, and give the arguments that start from it."""

    def position(*lines, rules="extends deal", players="Ann, Bob"):
        scenario = "".join(f"    {line}\n" for line in (f"players {players}", *lines))
        return "--from " + write(f'{textwrap.dedent(rules)}\nscenario "start":\n{scenario}', "start.rules")

    return position
