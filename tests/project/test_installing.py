"""The wheel, and an install from a git URL, play outside the checkout. Nothing is downloaded."""

import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("rulelang", "interpreter", "rulesets")
PIP = ["-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target"]


def run(*words, cwd, **environment):
    done = subprocess.run(
        [str(word) for word in words],
        cwd=cwd,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the sources, so that building leaves nothing in the checkout."""
    folder = tmp_path_factory.mktemp("project")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    (folder / "docs").mkdir()
    shutil.copy(ROOT / "docs" / "language.md", folder / "docs")
    for name in ("pyproject.toml", "README.md", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, cwd=project)
    (built,) = folder.glob("*.whl")
    return built


def told_by_an_install_of(requirement, game, folder):
    target = folder / "installed"
    run(sys.executable, *PIP, target, requirement, cwd=folder)
    (command,) = target.glob("*/rulelang.exe" if os.name == "nt" else "bin/rulelang")
    # With -S no .pth file is read, so an editable install cannot stand in for a missing file.
    path = os.pathsep.join([str(target), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    words = ["run", game, "--players", 4, "--bots", "random"]
    return run(sys.executable, "-S", command, *words, cwd=folder, PYTHONPATH=path)


def test_the_wheel_holds_every_file_of_the_packages_and_nothing_else(project, wheel):
    wanted = {
        path.relative_to(project).as_posix()
        for name in PACKAGES
        for path in (project / name).rglob("*")
        if path.is_file()
    } | {"rulelang/docs/language.md"}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted
    assert {"rulelang/grammar.lark", "rulesets/scenarios/bid/rulings.rules"} <= wanted


def test_the_wheel_runs_a_game(wheel, tmp_path, cli):
    _, told, _ = cli("run", "deal", "--players", 4, "--bots", "random")
    assert told_by_an_install_of(wheel, "deal", tmp_path) == told


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_an_install_from_a_git_url_runs_a_game(project, tmp_path, cli, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:  # A hook sets these.
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        run("git", *words, cwd=project)
    _, told, _ = cli("run", "bid", "--players", 4, "--bots", "random")
    assert told_by_an_install_of(f"git+{project.as_uri()}", "bid", tmp_path) == told
