"""Building the C engine: the cache, and going on without it."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from native.comparing import QUICK

from interpreter import load
from interpreter.native import Library, Unavailable, building, choose, choosing, walks
from rulelang.diagnostics import UsageError
from rulelang.source import Source

try:
    building.compiler()
except Unavailable as problem:
    pytest.skip(str(problem), allow_module_level=True)

ENDLESS = 'game "Toy"\nplayers 2\nzone deck is face down\nmove go\nturn:\n    step act: ask current to go\n'
ONE = {"one.c": '__attribute__((visibility("default"))) int one(void) { return 1; }\n'}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(building.platformdirs, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(choosing, "_told", set())
    return tmp_path / "native"


def libraries():
    return [Library(load(Source("toy.rules", ENDLESS)).ruleset, [walks.JOB], flags=QUICK)]


def test_the_cache_is_private_and_keyed_by_source_and_flags(cache):
    with ThreadPoolExecutor() as threads:
        (path,) = set(threads.map(lambda _: building.Build(ONE).make(), range(3)))
    assert sorted(each.suffix for each in cache.iterdir()) == sorted([".o", path.suffix])
    assert sys.platform == "win32" or cache.stat().st_mode & 0o777 == 0o700
    others = (
        building.Build(ONE, QUICK),
        *(building.Build({"one.c": '#include "a.h"', "a.h": '#include "b.h"', "b.h": b}) for b in " ;"),
        building.Build({"one.c": "int two;"}),
    )
    assert len({path, *(each.path for each in others)}) == 5
    assert building.Build(ONE | {"unused.h": ""}).path == path


def test_the_oldest_files_go_when_the_cache_is_full(cache, monkeypatch):
    old = building.Build(ONE).make()
    os.utime(old, (1, 1))
    monkeypatch.setattr(building, "_MOST_CACHED_BYTES", old.stat().st_size * 3 // 2)
    assert building.Build({"two.c": "int two;\n"}).make().exists() and not old.exists()


def test_a_short_job_builds_nothing(cache):
    assert choose("auto", libraries, 0.5, pytest.fail) == "python"
    assert not list(cache.iterdir())


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ("none", 'no C compiler. Install one.*".\\[fast\\]"'),
        ("failing", "failed"),
        ("no cache", "cache folder"),
    ],
)
def test_without_the_engine_python_goes_on_and_says_why_once(trouble, cause, cache, monkeypatch):
    if trouble == "none":
        monkeypatch.delenv("RULELANG_CC", raising=False)
        monkeypatch.setattr(building, "_compiler", lambda _: None)
    elif trouble == "failing":
        monkeypatch.setattr(building, "compiler", lambda: (sys.executable, "-c", "raise SystemExit(1)"))
    else:
        cache.write_text("A file is in the way.", encoding="utf-8")
    told = []
    assert [choose("auto", libraries, 60, told.append) for _ in range(2)] == ["python", "python"]
    assert len(told) == 1 and "slower" in told[0]
    with pytest.raises(UsageError, match=cause):
        choose("native", libraries, 60, told.append)


def test_a_damaged_library_is_built_again_and_ctrl_c_stops_a_job():
    (library,) = libraries()
    library._build.path.write_bytes(b"half a file")
    assert walks.native_walks(library, 2, range(1), 5, False)[0][:2] == (walks.CUT_OFF, 5)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        walks.native_walks(library, 2, range(1), 2**62, False)
    assert walks.native_walks(library, 2, range(1), 5, False)[0].moves == 5
