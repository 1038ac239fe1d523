"""Processes, interruptions and a cluster. Every socket here is on loopback."""

import contextlib
import json
import os
import pickle
import signal
import socket
import sys
from pathlib import Path

import pytest

from interpreter import load, native
from interpreter.native import building
from interpreter.studies import cluster
from interpreter.studies.plan import Arm, StudyPlan
from interpreter.studies.playing import play_batch

posix = pytest.mark.skipif(sys.platform == "win32", reason="sends signals to a group of processes")


def stalled():
    return [int(path.suffix[1:]) for path in Path().glob("stalled.*")]


def stall():
    return os.environ | {"STALL": str(Path("stalled").absolute())}


def test_any_grouping_of_the_games_adds_up_to_the_same(race):
    arms = tuple(Arm(str(goal), load(race, settings={"goal": goal}), 2) for goal in (1, 2))
    plan = StudyPlan(arms, 40, ("random",), paired=True)
    first, second, third = (play_batch(plan, *span).tally for span in ((0, 1), (1, 29), (29, 40)))
    assert third + (first + second) == play_batch(plan, 0, 40).tally


def test_what_is_kept_does_not_grow_with_the_games(race):
    plan = StudyPlan((Arm("race", load(race), 2),), 1000, ("random",))
    few, many = (len(pickle.dumps(play_batch(plan, 0, games).tally)) for games in (200, 1000))
    assert many < few * 1.2


@pytest.mark.parametrize(
    "words",
    [
        "compare race.rules --with-set goal=3 --bots greedy,random --rotate --games 12",
        "simulate my.rules --games 999",
    ],
)
def test_processes_give_what_one_does_up_to_the_same_failure(race, write, study, words):
    write('extends race\nalways "rare": count(dud among discard) < 4 or turn_number > 7')
    alone = study(*words.split(), "--json")
    assert study(*words.split(), "--json", "--jobs", 2) == alone
    assert json.loads(alone[1])["games"] > 3
    assert alone[0] == ("my.rules" in words)


@posix
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_reports_the_finished_games(race, stalling, start, until, jobs):
    words = ("simulate", race, "--bots", stalling, "--jobs", jobs, "--json")
    process = start("interpreter.cli", *words, env=stall(), start_new_session=True)
    until(lambda: len(stalled()) == jobs)
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=120)  # A worker that lived on would hold the pipes open.
    found = json.loads(out)
    assert (process.returncode, found["stopped"]) == (130, "interrupted")
    assert 0 < found["games"] == found["drawn"] + sum(found["wins"]) <= 6 * jobs
    assert err == f"Interrupted after {found['games']} of 1,000 games.\n"


def test_a_process_that_dies_is_an_error_and_not_a_hang(race, write, study):
    write("import os\ndef bot(seat): os._exit(3)", "dying.py")
    code, _, err = study("simulate", race, "--bots", "dying:bot", "--jobs", 2)
    assert code == 2
    assert "a process that was playing games has died" in err


def test_a_cluster_survives_a_worker_and_reports_the_loss_of_its_scheduler(
    write, race, stalling, start, until, study, monkeypatch
):
    pytest.importorskip("distributed")
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    quiet = {"stdout": None, "stderr": None}
    for role in ("SCHEDULER", "WORKER"):  # Dask always listens for HTTP, but so it serves nothing.
        monkeypatch.setenv(f"DASK_DISTRIBUTED__{role}__HTTP__ROUTES", "[]")
    scheduler = start(
        "distributed.cli.dask_scheduler", *local, "--port", 0, "--scheduler-file", "scheduler.json", **quiet
    )
    written = Path("scheduler.json")
    until(lambda: written.exists() and written.read_text(encoding="utf-8").rstrip().endswith("\n}"))
    address = json.loads(written.read_text(encoding="utf-8"))["address"]
    worker = ("distributed.cli.dask_worker", address, *local, "--no-nanny", "--nthreads", 1)
    words = ("simulate", race, "--bots", stalling, "--games", 200, "--json")

    process = start("interpreter.cli", *words, "--scheduler", address)
    assert process.stderr.readline() == "rulelang: waiting for a worker\n"
    doomed = start(*worker, env=stall(), **quiet)
    until(stalled)  # It has finished some games, and is in the middle of one.
    start(*worker, "--preload", "import pathlib; pathlib.Path('second').touch()", **quiet)
    until(Path("second").exists)
    doomed.kill()
    out, _ = process.communicate(timeout=180)
    assert (process.returncode, out) == study(*words)[:2]

    with contextlib.suppress(native.Unavailable):
        building.compiler()
        words = ("simulate", race, "--games", 200, "--json", "--engine")
        in_c = json.loads(study(*words, "native", "--scheduler", address)[1])
        assert in_c == json.loads(study(*words, "python")[1]) | {"engine": "native"}

    write(
        "import pathlib\ndef bot(seat):\n    pathlib.Path('busy').touch()\n    return seat.moves[0]",
        "busy.py",
    )
    process = start(
        "interpreter.cli",
        "simulate",
        race,
        "--bots",
        "busy:bot",
        "--games",
        10**9,
        "--json",
        "--scheduler",
        address,
    )
    until(Path("busy").exists)
    scheduler.kill()
    out, err = process.communicate(timeout=180)
    assert (process.returncode, json.loads(out)["stopped"]) == (2, "workers")
    assert err == f"rulelang: error: the scheduler at `{address}` no longer answers\n"


def test_a_scheduler_that_does_not_answer_is_named(race, study, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        code, out, err = study("simulate", race, "--scheduler", address)
    assert (code, out) == (2, "")
    assert f"no Dask scheduler answers at `{address}`" in err


def test_without_dask_it_says_what_to_install(race, study, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    code, _, err = study("simulate", race, "--scheduler", "tcp://127.0.0.1:0")
    assert code == 2
    assert 'pip install ".[cluster]"' in err
