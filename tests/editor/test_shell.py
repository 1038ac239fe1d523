"""The command at a shell: its help, Tab completion, and `--watch`."""

import json
import os
import queue
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from interpreter.cli import commands, full_parser, main

RULELANG = [sys.executable, "-m", "interpreter.cli"]


@pytest.mark.parametrize("command", ["", *commands()])
def test_every_help_ends_its_description_with_examples_that_parse(cli, command):
    code, out, _ = cli(*command.split(), "--help")
    examples = re.findall(r"^(?:examples?:| {8}) +(rulelang .*)", out, re.MULTILINE)
    assert code == 0 and examples and cli("help", *command.split())[1] == out
    for example in examples:
        words = shlex.split(example.partition(" > ")[0])[1:]
        assert words[0] == command or not command
        assert full_parser().parse_args(words).run.__module__ == f"interpreter.cli.{words[0]}"


def test_the_overview_gives_every_command_a_group_and_starts_with_playing(cli):
    out = cli("--help")[1]
    listed = re.findall(r"^  ([a-z]+) ", out, re.MULTILINE)
    assert sorted(listed) == commands() and listed[:2] == ["list", "play"] and "\nmore:" not in out


@pytest.mark.parametrize(
    ("call", "unwanted"),
    [
        ("--help", "rulelang.parsing interpreter.cli.check"),
        ("check deal", "watchfiles rich pygls rulelang.editor"),
    ],
)
def test_what_is_not_needed_is_not_imported(call, unwanted):
    script = f"import sys; from interpreter.cli import main; main({call.split()}); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True)
    modules = set(done.stdout.splitlines()[-1].split())
    assert "interpreter.cli" in modules and not modules & {*unwanted.split(), "interpreter.game"}


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("ch", {"check"}),
        ("check dea", {"deal", "deal_official", "dear me.rules"}),
        ("run deal --seed 1 draw_f", {"draw_five"}),
        ("check deal --wa", {"--watch"}),
        ("test hea", {"hearts"}),
        ("list d", {"deal", "deal_official"}),
        ("run deal --bots gr", {"greedy"}),
        ("compare deal --with two_", {"two_decks", "two_teams"}),
        ("rulebook deal --out dea", {"dear me.rules", "dead.txt"}),
    ],
)
def test_tab_in_bash(cli, write, line, offered):
    write("", "dear me.rules"), write("", "dead.txt")
    script = cli("completion", "bash")[1] + (
        f"COMP_WORDS=(rulelang {line}); COMP_CWORD={len(line.split())}\n"
        '_shtab_rulelang; printf "%s\\n" "${COMPREPLY[@]}"'
    )
    done = subprocess.run(["bash"], input=script, capture_output=True, encoding="utf-8", check=True)
    assert set(done.stdout.splitlines()) == offered


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_the_other_shells_get_the_shipped_names_too(cli, shell):
    code, out, _ = cli("completion", shell)
    assert code == 0 and "deal_official" in out and out.count("_rulelang_files") > 5 and '"(*):' not in out


class Watcher:
    def __init__(self, *words):
        self.process = subprocess.Popen(
            [*RULELANG, *words, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        self.lines = queue.Queue()
        threading.Thread(target=lambda: list(map(self.lines.put, self.process.stdout)), daemon=True).start()

    def run(self):
        """What the next run prints."""
        text = ""
        while "Ctrl-C ends it" not in text:
            text += self.lines.get(timeout=60)
        return text


@pytest.fixture
def watch():
    started = []
    yield lambda *words: started.append(Watcher(*words)) or started[-1]
    for watcher in started:
        watcher.process.kill()
        watcher.process.wait()


@pytest.fixture
def save(write):
    """Save as many editors do, by renaming a new file."""
    return lambda text, name: os.replace(write(text, "new.tmp"), name)


def test_check_follows_saves_and_what_the_rules_come_to_extend(watch, save):
    save("extends deal", "my.rules")
    watcher = watch("check", "my.rules")
    assert "my.rules: no problems found" in watcher.run()
    os.mkdir("house")
    save("extends house/base", "my.rules")
    assert "there is no rules file called `house/base`" in watcher.run()
    save("extends deal\nset hand_limt = 1", "house/base.rules")
    assert "Did you mean `hand_limit`?" in watcher.run()
    save("extends deal\nset hand_limit = 1", "house/base.rules")
    assert "no problems found" in watcher.run()
    os.remove("my.rules")
    assert "there is no rules file" in watcher.run()
    save("extends deal", "my.rules")
    assert "no problems found" in watcher.run()
    if os.name != "nt":
        watcher.process.send_signal(signal.SIGINT)
        assert watcher.process.wait(60) == 0 and watcher.lines.empty()


def test_test_notices_a_new_file_in_a_folder(watch, save):
    scenario = 'extends deal\nscenario "s":\n    players 2\n    expect waiting for '
    os.makedirs("all/deep")
    save(scenario + "P1", "all/a.rules")
    watcher = watch("test", "all")
    assert "1 passed, 0 failed" in watcher.run()
    save(scenario + "P2", "all/deep/b.rules")
    assert "1 passed, 1 failed" in watcher.run()


def test_lsp_at_a_terminal_says_what_to_use_instead(cli, monkeypatch):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    code, _, err = cli("lsp")
    assert code == 2 and "--watch" in err


def test_lsp_ends_quietly_when_the_editor_says_so():
    calls = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = (json.dumps({"jsonrpc": "2.0", **call}) for call in calls)
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    done = subprocess.run([sys.executable, "-m", "interpreter.cli", "lsp"], input=sent, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and b"capabilities" in done.stdout


def test_a_wrong_call_is_not_watched(write):
    assert main(["check", "missing.rules", "--watch"]) == 2
