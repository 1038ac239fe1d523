import contextlib
import os
import subprocess
import sys
import threading
import time

import pytest

from interpreter import processes


@pytest.fixture
def pool():
    with contextlib.closing(processes.Pool(1)) as pool:
        yield pool


def test_errors_prints_and_deaths_leave_the_pool_working(pool):
    with pytest.raises(ValueError, match="invalid literal"):
        pool.submit(int, "x").result()
    assert pool.submit(os.write, 1, b"noise").result() == 5
    with pytest.raises(processes.WorkerDied, match="exit code 3"):
        pool.submit(os._exit, 3).result()
    assert pool.submit(abs, -2).result() == 2


def test_a_task_reports_until_it_is_interrupted(pool):
    heard = threading.Event()
    code = "import time, interpreter.processes as p\nwhile True: p.report(1); time.sleep(0.01)"
    future = pool.submit(exec, code, {}, on_report=lambda _: heard.set())
    assert heard.wait(60)
    pool.interrupt()
    assert isinstance(future.exception(60), KeyboardInterrupt)


def test_closing_does_not_wait_for_a_task(pool):
    pool.submit(abs, 1).result()
    future = pool.submit(time.sleep, 3600)
    pool.close()
    assert future.cancelled() or isinstance(future.exception(0), processes.WorkerDied)


def test_workers_load_a_bot_from_the_working_folder_and_nothing_else(tmp_path):
    for name in ("signal", "pickle", "queue", "random", "attrs", "interpreter"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')", encoding="utf-8")
    (tmp_path / "mine.py").write_text("from beside import first", encoding="utf-8")
    (tmp_path / "beside.py").write_text("def first(seat): return seat.moves[0]", encoding="utf-8")
    # As the installed command does, this keeps the working folder off its own path.
    start = "import sys; del sys.path[0]; from interpreter.cli import main; sys.exit(main())"
    words = ["simulate", "crazy_eights", "--bots", "mine:first", "--games", "4", "--jobs", "2"]
    done = subprocess.run([sys.executable, "-c", start, *words], cwd=tmp_path, capture_output=True)
    assert (done.returncode, (tmp_path / "ran").exists()) == (0, False), done.stderr
