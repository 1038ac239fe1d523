"""Studies on the C engine, held to those on the Python one."""

import json
import os
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from native.comparing import SANITIZERS

from interpreter import load, native
from interpreter.native import building, choosing
from interpreter.native.library import library
from interpreter.studies import engines, native_records
from interpreter.studies.plan import Arm, StudyPlan
from interpreter.studies.playing import play_batch
from interpreter.studies.running import run_study

# All that a record holds: a score that sometimes fails, a table, a figure, and a question before the deal.
RICH = """
extends race
zone shelf of each player is face up
hint score(p: player) = p.points * 6 / (12 - turn_number)
hint figure_left = count(deck)
move keep(card from me.hand): put card in me.shelf
move sweep(victim from opponents(me)): put victim.shelf in discard
move nod
move wave
step greet before mix: ask current to nod or wave
change step act: ask current to play, toss, keep or sweep
always "rare": count(dud among discard) < 4
"""


@pytest.fixture
def rich(race, write):
    try:
        building.compiler()
    except native.Unavailable:
        pytest.skip("there is no C compiler")
    return write(RICH, "rich.rules")


@pytest.mark.parametrize("bots", ["random", "greedy,random,random", "learned=120", "search=4,greedy,random"])
def test_the_json_is_the_same_but_for_the_engine(rich, study, bots):
    words = ("simulate", rich, "--players", 3, "--bots", bots, "--rotate", "--keep-going", "--json")
    python, c = (json.loads(study(*words, "--engine", each)[1]) for each in ("python", "native"))
    assert (python.pop("engine"), c.pop("engine")) == ("python", "native")
    assert python == c
    assert c["games"] > 40


@pytest.mark.parametrize("options", [{}, {"keep_going": True}, {"keep_going": True, "most_moves": 14}])
def test_planted_games_and_failures_are_the_same(rich, options):
    arms = (Arm("rich", load(rich), 4),)
    python, c = (
        play_batch(
            StudyPlan(arms, 300, ("random",), planted=("block", "dud"), engine=each, **options), 5, 300
        )
        for each in ("python", "native")
    )
    assert c.native
    assert c.tally == python.tally
    assert c.tally.failed
    assert c.tally.arms[0].games


def test_c_finishes_the_games_itself(rich):
    plan = StudyPlan((Arm("rich", load(rich), 2),), 200, ("random",))
    finished = native_records.NativeRecorder(plan, plan.arms[0]).record(range(200), None)[1]
    assert (
        finished.sum()
        == play_batch(StudyPlan(plan.arms, 200, ("random",), keep_going=True), 0, 200).tally.arms[0].games
    )


def test_a_review_is_the_same_but_for_the_engine(rich, cli, tmp_path, monkeypatch):
    found = []
    for engine in ("python", "native"):
        monkeypatch.setattr("interpreter.bots.learning.store.folder", lambda name=engine: tmp_path / name)
        monkeypatch.setattr("interpreter.bots.learning.store._in_memory", {})
        out = cli("review", rich, "--work", "0,100,10,60,30,0", "--jobs", 1, "--engine", engine, "--json")[1]
        found.append(json.loads(out))
        assert found[-1].pop("engine") == engine
    assert found[0] == found[1]
    assert found[0]["games"] > 40


def test_a_small_study_builds_nothing(race, figures, monkeypatch):
    monkeypatch.setattr(engines, "study_library", None)
    assert figures("simulate", race)["engine"] == "python"


def test_without_a_compiler_auto_says_the_cost_once_and_native_fails(race, study, monkeypatch):
    library.cache_clear()
    monkeypatch.setenv("RULELANG_CC", "no-such-compiler")
    monkeypatch.setattr(choosing, "_told", set())
    monkeypatch.setattr(engines, "_RANDOM_SECONDS", 1)
    code, out, err = study("compare", race, "--with-set", "goal=3", "--json")
    assert (code, json.loads(out)["engine"], err.count("slower")) == (0, "python", 1)
    code, out, err = study("simulate", race, "--engine", "native")
    assert (code, out) == (2, "")
    assert "no-such-compiler" in err


def test_a_bot_of_ones_own_plays_in_python(race, write, study, figures):
    write("def bot(seat): return seat.moves[0]", "mine.py")
    assert figures("simulate", race, "--bots", "mine:bot")["engine"] == "python"
    code, _, err = study("simulate", race, "--bots", "mine:bot,random", "--engine", "native")
    assert code == 2
    assert "`mine:bot`" in err


def test_a_crash_is_reported_with_its_seed_and_the_games_before_it(rich, write, study, monkeypatch):
    seed = StudyPlan((), 1, ()).seed_of(40)
    # Python runs this file as each worker starts.
    write(
        f"""
        import os, sys
        sys.path.insert(0, {str(Path(engines.__file__).parents[2])!r})
        from interpreter.studies.native_records import NativeRecorder
        usual = NativeRecorder.record
        NativeRecorder.record = lambda self, numbers, card: (
            os._exit(11) if 40 in numbers else usual(self, numbers, card)
        )
        """,
        "site/sitecustomize.py",
    )
    monkeypatch.setenv("PYTHONPATH", str(Path("site").absolute()))
    code, out, err = study("simulate", rich, "--engine", "native", "--keep-going", "--json")
    assert code == 2
    assert f"the C engine crashed with exit code 11 in game 41, with seed {seed}." in err
    assert 0 < json.loads(out)["games"] <= 40


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_keeps_the_games_that_c_has_finished(rich):
    def progress(played, _):
        if played > 500:
            signal.pthread_kill(threading.get_ident(), signal.SIGINT)

    plan = StudyPlan((Arm("rich", load(rich), 2),), 10**9, ("random",), keep_going=True, engine="native")
    found = run_study(plan, progress=progress)
    assert (found.stopped, found.engine) == ("interrupted", "native")
    assert found.tally.tried > 500


def test_the_bots_and_the_records_are_clean_under_the_sanitizers(rich, write, study, tmp_path):
    runtime = subprocess.check_output(
        [*building.compiler(), "-print-file-name=libasan.so"], text=True
    ).strip()
    if sys.platform != "linux" or not Path(runtime).is_absolute():
        pytest.skip("the compiler has no AddressSanitizer to preload")
    command = shlex.join(building.compiler())
    wrapper = write(f'unset LD_PRELOAD\nexec {command} "$@" -O0 {shlex.join(SANITIZERS)}\n', "cc.sh")
    changes = {
        "RULELANG_CC": f"sh {tmp_path / wrapper}",
        "LD_PRELOAD": runtime,
        "ASAN_OPTIONS": "detect_leaks=0",
    }
    words = ["simulate", rich, "--players", "3", "--bots", "search=4,learned=48,random", "--games", "20"]
    words += ["--rotate", "--keep-going", "--jobs", "1", "--json", "--engine"]
    done = subprocess.run(
        [sys.executable, "-m", "interpreter.cli", *words, "native"],
        env=os.environ | changes | {"XDG_CACHE_HOME": str(tmp_path / "cache")},
        capture_output=True,
        text=True,
    )
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr
    assert json.loads(done.stdout) == json.loads(study(*words, "python")[1]) | {"engine": "native"}
