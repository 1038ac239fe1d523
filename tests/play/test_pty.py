"""Whole games through a real pseudo-terminal, read off an emulated screen."""

import os
import re
import signal
import sys

import pytest

from interpreter.play import saves

if sys.platform == "win32":
    pytest.skip("there is no pseudo-terminal on Windows", allow_module_level=True)

import pexpect
import pyte

# prompt_toolkit turns on bracketed paste before it draws a prompt, and shows the cursor afterwards.
PROMPT = r"(?s)\x1b\[\?2004h.*?\x1b\[\?25h"


class Terminal:
    def __init__(self, arguments, columns=100, prompt=PROMPT, before=None, **variables):
        self.screen, self.raw, self._prompt = pyte.Screen(columns, 70), "", prompt
        self._stream = pyte.Stream(self.screen)
        kept = {
            name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS", "LINES")
        }
        env = kept | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PROMPT_TOOLKIT_NO_CPR": "1"}
        env["RULELANG_CC"] = "no-compiler"  # With the C engine, the bots would first learn each variant.
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "interpreter.cli", "play", *arguments.split()],
            env=env | {"PYTHONUTF8": "1"} | variables,
            dimensions=(70, columns),
            encoding="utf-8",
            timeout=120,
            preexec_fn=before,
        )
        self.child.delaybeforesend = None
        self.wait()

    def wait(self, pattern=None):
        self.ended = self.child.expect([pattern or self._prompt, pexpect.EOF]) == 1
        text = self.child.before + ("" if self.ended else self.child.after)
        self.raw += text
        self._stream.feed(text)
        if self.ended:
            self.child.close()

    @property
    def lines(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.cursor.y + 1))
        return ["".join(row[x].data for x in range(max(row, default=-1) + 1)).rstrip() for row in rows]

    @property
    def text(self):
        return " ".join(" ".join(self.lines).split())

    def type(self, *lines):
        for line in lines:
            self.child.send(f"{line}\r")
            self.wait()
        return self.text

    def follow_hints(self):
        """Play to the end by typing what `hint` says."""
        for _ in range(400):
            if self.ended:
                return
            assert max(map(len, self.lines)) <= 80
            if self.lines[-1].startswith("Press Enter"):
                self.type("")
            else:
                self.type(self.type("hint").rpartition("To do that, type: ")[2].removesuffix(" Ann>"))
        pytest.fail("the game does not end")


@pytest.fixture
def terminal():
    opened = []

    def terminal(*arguments, **options):
        opened.append(Terminal(*arguments, **options))
        return opened[-1]

    yield terminal
    for each in opened:
        each.child.close(force=True)


def finished(table, cli):
    path = saves.latest()
    (winner,) = saves.open_save(path)[0].game.winners
    return table.child.exitstatus == 0 and f"{winner} wins." in table.text and cli("test", path)[0] == 0


def test_deal_with_a_chain_a_payment_a_kill_and_a_resume(terminal, position, moves, cli):
    start = position(
        "given Ann.hand = rent_red_yellow, double_rent, just_say_no, boardwalk",
        "given Ann.group[red] = kentucky, indiana",
        "given Bob.hand = just_say_no, hotel",
        "given Bob.bank = money_1, money_4, money_5",
        "given Bob.group[brown] = baltic",
    )
    table = terminal(f"{start} --people Ann,Bob")
    assert "Pass the keyboard to Ann" in table.text and "Boardwalk" not in table.text
    assert "Red 2/3 3M" in table.type("")
    row = next(y for y, line in enumerate(table.lines) if "Kentucky" in line)
    assert table.screen.buffer[row][table.lines[row].index("Kentucky")].bg == "cf2f35"

    table.child.send("play rent_\t")
    table.wait("red_yellow")
    assert "Ann: answer or pass" in table.type("")
    assert table.type("1").startswith("── Pass the keyboard to Bob") and "\x1b[3J" in table.raw
    assert "Ann charges Bob 6M." in table.type("") and "Boardwalk" not in table.text
    assert "Bob plays Just Say No" in table.type("1", "") and "Hotel" not in table.text
    assert "Bob: Pay 6M" in table.type("play", "")
    assert "Picked: 4M = 4M Bob: Pay 2M to Ann" in table.type("2")

    table.child.kill(signal.SIGKILL)
    table.wait()
    assert table.child.signalstatus == signal.SIGKILL and moves()[-1] == "Bob: pay money_4@bank"
    table = terminal("--resume")
    assert "Picked: 4M = 4M" in table.type("")
    assert "Pay: 1M 5M = 6M" in table.type("back", "1 3")
    assert "Bob pays Ann with 1M. Bob pays Ann with 5M." in table.type("", "")
    table.child.sendintr()
    table.wait()
    assert table.child.exitstatus == 130 and "The game is saved" in table.text

    table = terminal("--resume --people Ann")
    table.follow_hints()
    assert finished(table, cli) and len(list(saves.folder().iterdir())) == 1


def test_bid_with_a_nope_a_trade_and_a_tied_auction(terminal, position, moves, cli):
    start = position(
        "given Ann.hand = draw_2, nope, money_1, money_3",
        "given Ann.group[red] = kentucky",
        "given Ann.group[utility] = water_works, electric_company",
        "given Bob.hand = nope, money_3, money_5",
        "given Bob.group[brown] = baltic",
        "given properties starts with mediterranean",
        "given deck starts with money_2, money_2",
        rules="extends bid",
    )
    table = terminal(f"{start} --people 2 --open-answers")
    table.type("", "draw 2", "", "nope", "")
    assert "Ann plays Draw 2. └ Bob plays Nope" in table.text
    assert "Bob's Nope is cancelled. Ann draws 2 × 2M" in table.type("1")
    table.type("trade", "give kent", "0", "take baltic, done", "")
    assert "Ann offers Kentucky Avenue for Baltic Avenue" in table.text
    assert "Red 1/3 ◆ Kentucky Avenue" in table.type("accept").split("Bob (you)")[-1]
    assert "Ann, in secret" in table.type("1 0", "") and "5M" not in table.text
    assert "Ann and Bob are tied" in table.type("bid 1M, 2M", "0")
    table.type("bid 2M, done", "", "0")
    table.child.sendeof()
    table.wait()
    assert table.child.exitstatus == 0
    assert "Ann wins Mediterranean Avenue with a bid of 5M" in cli("replay")[1]

    table = terminal("--resume --people Ann")
    table.follow_hints()
    assert finished(table, cli)


def test_titles_and_texts_stay_text_in_a_narrow_terminal(terminal, position):
    title = "[bold red]X[/] :smile: \x1b]0;owned\x07\x1b[2J <b>漢字</b>"
    rules = f'extends deal\nchange card pass_go:\n    title "{title}"\n    text "{title}"'
    table = terminal(position("given Ann.hand = pass_go, money_1", rules=rules), columns=50)
    table.child.send("play \t")
    table.wait("pass_go")
    table.type("", "help pass_go", "why", "log")
    assert "[bold red]X[/] :smile:" in table.text and "<b>" in table.text
    table.type("rules cards")
    assert not table.screen.title and "\x1b[2J" not in table.raw and "\x07" not in table.raw
    assert not any(re.fullmatch("─+", line) for line in table.lines)


def test_no_color_is_plain_and_a_real_write_failure_loses_nothing(terminal, position, moves):
    import resource

    start = position("given Ann.hand = money_1, money_2, money_3")
    table = terminal(start, prompt="Ann> $", NO_COLOR="1")
    assert "Bank (1M)" in table.type("1", "quit") and "\x1b" not in table.raw
    size = saves.latest().stat().st_size
    table = terminal(
        "--resume",
        prompt="Ann> $",
        before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        NO_COLOR="1",
        PYTHONDONTWRITEBYTECODE="1",
    )
    assert "The game cannot be saved" in table.type("1") and moves() == ["Ann: bank money_1"]
    assert "Ann: bank money_2" in table.type("quit") and table.child.exitstatus == 2
    assert len(list(saves.folder().iterdir())) == 1
