"""Shared fixtures. Property tests are seeded, so a run in CI is the same as a run anywhere."""

import gc
import signal
import textwrap

import pytest
from hypothesis import HealthCheck, settings

from interpreter.bots import base
from interpreter.cli import main

gc.set_threshold(50_000)  # As the command does: rules make many small objects, and hardly any cycles.
# A shell's background jobs ignore Ctrl-C, and the tests that send it would wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def greedy_by_default(monkeypatch):
    """Which bot people meet in a variant would otherwise depend on the machine's speed and its cache."""
    monkeypatch.setattr(base, "learns_quickly", lambda *_: False)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a rules file in a fresh working folder, and give its name."""
    monkeypatch.chdir(tmp_path)

    def write(text, name="my.rules"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return write


@pytest.fixture
def cli(capsys):
    """Run the command in this process, and give its exit code, output and diagnostics."""

    def cli(*words):
        code = main([str(word) for word in words])
        return (code, *capsys.readouterr())

    return cli
