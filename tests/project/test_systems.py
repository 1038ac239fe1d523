"""What differs on other systems. Windows is simulated here, by making calls fail as they do there."""

import argparse
import asyncio
import errno
import io
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import pytest
from tools.toy import GAME

from interpreter import load
from interpreter.cli import main
from interpreter.server import running
from interpreter.studies import cluster
from interpreter.studies.plan import Arm, StudyPlan
from interpreter.version import code_digest
from rulelang.files import writing
from rulelang.source import Source

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("words", [["--help"], ["run", "--help"], ["run", "--nonsense"]])
def test_help_has_no_remains_of_colours(cli, monkeypatch, words):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert ("\x1b" in argparse.ArgumentParser().format_help()) == (sys.version_info >= (3, 14))
    text = "".join(cli(*words)[1:])
    assert "usage: rulelang" in text and "[1;" not in text


@pytest.mark.parametrize("write", [writing.replace, writing.create])
@pytest.mark.parametrize(("refusals", "left"), [(3, [b"new"]), (99, [])])
def test_a_file_that_a_scanner_holds_is_tried_again_briefly(tmp_path, monkeypatch, write, refusals, left):
    pauses, replace = [], os.replace

    def held(*paths):
        if len(pauses) < refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr(writing.time, "sleep", pauses.append)
    if left:
        write(tmp_path / "a", b"new")
    else:
        with pytest.raises(PermissionError):
            write(tmp_path / "a", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == left and sum(pauses) < 2


@pytest.mark.skipif(sys.version_info < (3, 11), reason="there, only Windows has the policy that is set")
def test_the_server_does_not_use_the_default_loop(monkeypatch):
    async def loop():
        found.append(asyncio.get_running_loop())

    found = []
    monkeypatch.setattr(
        asyncio.events, "new_event_loop", lambda: pytest.fail("Windows would use its proactor")
    )
    running._run_on_a_selector_loop(loop())
    assert isinstance(found[0], asyncio.SelectorEventLoop)


def test_a_closed_pipe_on_windows_ends_the_command_quietly(tmp_path, monkeypatch, capsys):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

        def fileno(self):
            return file.fileno()

    with open(tmp_path / "out", "wb") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Closed())
        assert main(["show", "hearts"]) == 0
    assert capsys.readouterr().err == ""


def test_another_invalid_argument_is_still_an_error(cli, monkeypatch):
    def fail(*args):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("interpreter.cli.show.load_rules", fail)
    assert cli("show", "hearts")[::2] == (2, "rulelang: error: Invalid argument\n")


def test_another_package_called_interpreter_is_named_and_not_run(write):
    def command(*folders):
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}
        words = [sys.executable, "-m", "rulelang", "--version"]
        return subprocess.run(words, env=environment, capture_output=True, encoding="utf-8")

    write("raise SystemExit('it ran')", "site/interpreter/__init__.py")
    clash = command("site", ROOT)
    assert clash.returncode == 2 and "open-interpreter has a package of the same name" in clash.stderr
    assert command(ROOT).stdout.startswith("rulelang 0.")


def test_a_fuzz_report_names_the_hypothesis_that_drew_its_games(write, cli):
    assert (
        json.loads(cli("fuzz", write(GAME), "--games", 1, "--json")[1])["hypothesis"]
        == hypothesis.__version__
    )


@pytest.fixture
def scheduler(monkeypatch):
    """A stand-in for Dask that runs each task here, with the versions and the fault that a test gives it."""

    def connect(worker, gather):
        here = {"packages": {"python": "3.11.7.final.0", "dask": "2025.1.0", "distributed": "2025.1.0"}}
        versions = {
            "client": here,
            "scheduler": here,
            "workers": {"w": {"packages": here["packages"] | worker}},
        }
        client = SimpleNamespace(
            status="running",
            get_versions=lambda: versions,
            nthreads=lambda: {"w": 1},
            submit=lambda *call, pure: type("Task", (), {"done": lambda _: True, "call": call})(),
            gather=gather,
        )
        dask = SimpleNamespace(Client=lambda *_, timeout: client, KilledWorker=MemoryError)
        monkeypatch.setitem(sys.modules, "distributed", dask)
        plan = StudyPlan((Arm("toy", load(Source("toy", GAME)), 2),), 1, ("random",))
        found = cluster.Cluster(plan, "tcp://127.0.0.1:1")
        found.room()
        found.submit(0, 1)
        return found

    return connect


def test_a_worker_with_other_code_is_refused(scheduler, monkeypatch):
    def run(tasks):
        return [task.call[0](*pickle.loads(pickle.dumps(task.call[1:]))) for task in tasks]

    same, other = scheduler({}, run), scheduler({}, run)
    assert len(same.collect()) == 1
    monkeypatch.setattr(cluster, "code_digest", lambda: "another")
    with pytest.raises(Exception, match=f"a worker has another rulelang.*another.*{code_digest()}"):
        other.collect()


@pytest.mark.parametrize(
    ("worker", "message"),
    [
        ({"dask": "2024.1.0"}, "a worker has dask 2024.1.0 where this computer has 2025.1.0"),
        ({"python": "3.14.0.final.0"}, "a worker has Python 3.14 where this computer has 3.11"),
        ({"python": "3.11.9.final.0"}, "no longer answers"),
    ],
)
def test_a_failure_among_other_versions_names_them(scheduler, worker, message):
    def cancelled(tasks):
        raise cluster.CancelledError

    with pytest.raises(Exception, match=message):
        scheduler(worker, cancelled).collect()


def test_a_scheduler_too_old_to_greet_is_not_called_silent(write, cli, monkeypatch):
    def greet(*_, timeout):
        raise TypeError("Scheduler.identity() got an unexpected keyword argument 'n_workers'")

    monkeypatch.setitem(sys.modules, "distributed", SimpleNamespace(Client=greet, __version__="2026.1.0"))
    code, _, err = cli("simulate", write(GAME), "--scheduler", "tcp://127.0.0.1:1")
    assert code == 2 and "probably has another version of Dask than this computer's 2026.1.0" in err
