"""Finds a C compiler, and keeps what it builds in the user's cache folder."""

from __future__ import annotations

import contextlib
import hashlib
import importlib.util
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import platformdirs

RUNTIME = Path(__file__).with_name("runtime")
FLAGS = ("-std=c11", "-O2", "-g0", "-fvisibility=hidden", *(() if os.name == "nt" else ("-fPIC",)))
_SUFFIX = ".dll" if os.name == "nt" else ".so"
_MOST_CACHED_BYTES = 100_000_000
_LONGEST_BUILD = 120  # Seconds. Rules that take longer are better played in Python.
_GET_ONE = 'Install one, or install rulelang with its extra, as in `pip install ".[fast]"`'


class Unavailable(Exception):
    """The C engine cannot be had for these rules. The message says why, and what to do."""


def _has_developer_tools() -> bool:
    """On a Mac that lacks them, `cc` is a stub that opens a dialog."""
    with contextlib.suppress(OSError):
        return subprocess.run(["xcode-select", "-p"], capture_output=True).returncode == 0
    return False


def zig() -> tuple[str, ...] | None:
    package = importlib.util.find_spec("ziglang")
    program = package and package.origin and shutil.which("zig", path=Path(package.origin).parent)
    return (program, "cc") if program else None


@cache
def _compiler(wanted: str | None) -> tuple[str, ...] | None:
    if wanted == "ziglang":
        return zig()
    if wanted is not None:
        name, *words = shlex.split(wanted, posix=os.name != "nt") or [""]
        return (program, *words) if name and (program := shutil.which(name)) else None
    for program in filter(None, map(shutil.which, ("cc", "gcc", "clang"))):
        stub = sys.platform == "darwin" and program.startswith("/usr/bin/") and not _has_developer_tools()
        if os.path.isabs(program) and not stub:  # Windows also looks in the working folder.
            return (program,)
    return zig()


def compiler() -> tuple[str, ...]:
    """The command that `RULELANG_CC` names; otherwise the system's compiler, or that of `ziglang`."""
    wanted = os.environ.get("RULELANG_CC")
    if found := _compiler(wanted):
        return found
    if wanted is not None:
        raise Unavailable(f"RULELANG_CC is `{wanted}`, and there is no such C compiler")
    raise Unavailable(f"there is no C compiler. {_GET_ONE}")


def folder() -> Path:
    """Code is loaded from here, so nobody else may write to it."""
    path = platformdirs.user_cache_path("rulelang", appauthor=False) / "native"
    path.mkdir(0o700, parents=True, exist_ok=True)
    if sys.platform != "win32":
        if path.stat().st_uid != os.geteuid():
            raise Unavailable(f"the cache folder {path} belongs to somebody else")
        if path.stat().st_mode & 0o077:
            path.chmod(0o700)
    return path


def _key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:32]


def _with_headers(text: str, files: Mapping[str, str]) -> list[str]:
    """A file's text and those of all that it includes, so that one job's header rebuilds no other job."""
    texts = [text]
    for each in texts:
        included = (files.get(name, "") for name in dict.fromkeys(re.findall(r'#include "(.+)"', each)))
        texts += [header for header in included if header not in texts]
    return texts


class Build:
    """A library from C files by name. Each `.c` file is compiled by itself, and its object is cached too."""

    def __init__(self, files: Mapping[str, str], flags: Sequence[str] = FLAGS) -> None:
        self._files, self._command = files, (*compiler(), *flags)
        try:
            program, self._folder = os.stat(self._command[0]), folder()
        except OSError as problem:
            raise Unavailable(f"the cache folder cannot be used: {problem}") from None
        common = _key(self._command, program.st_size, program.st_mtime_ns, platform.machine())
        self._objects = {
            name: self._folder / f"{_key(common, _with_headers(text, files))}.o"
            for name, text in files.items()
            if name.endswith(".c")
        }
        self.path = self._folder / (_key(sorted(each.name for each in self._objects.values())) + _SUFFIX)

    def make(self) -> Path:
        """Each file appears whole or not at all, so several processes may build at once."""
        with contextlib.suppress(OSError):
            os.utime(self.path)  # The least recently used go first.
        if self.path.exists():
            return self.path
        try:
            with tempfile.TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True) as scratch:
                self._make(Path(scratch))
        except subprocess.TimeoutExpired:
            raise Unavailable(
                f"the C compiler took more than {_LONGEST_BUILD} seconds over these rules"
            ) from None
        except OSError as problem:
            raise Unavailable(f"it cannot be built in the cache folder {self._folder}: {problem}") from None
        self._prune()
        return self.path

    def discard(self) -> None:
        for path in (self.path, *self._objects.values()):
            with contextlib.suppress(OSError):
                path.unlink()

    def _make(self, scratch: Path) -> None:
        for name, text in self._files.items():
            (scratch / name).write_text(text, encoding="utf-8")

        def compiled(name: str) -> str:
            target = f"{name}.o"
            try:
                shutil.copyfile(self._objects[name], scratch / target)
            except FileNotFoundError:
                self._run(scratch, "-c", name, "-o", target)
                _publish(
                    Path(shutil.copyfile(scratch / target, scratch / f"{name}.kept")), self._objects[name]
                )
            return target

        with ThreadPoolExecutor(os.cpu_count()) as threads:
            objects = list(
                threads.map(compiled, sorted(self._objects, key=lambda name: -len(self._files[name])))
            )
        self._run(scratch, "-shared", *objects, "-lm", "-o", self.path.name)
        _publish(scratch / self.path.name, self.path)

    def _run(self, scratch: Path, *words: str) -> None:
        done = subprocess.run(
            [*self._command, *words], cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True,
            timeout=_LONGEST_BUILD, text=True, errors="replace",
        )  # fmt: skip
        if done.returncode:
            self.discard()
            errors = [
                line for line in done.stderr.splitlines() if "error" in line
            ] or done.stderr.splitlines()
            cause = errors[0].strip() if errors else f"exit code {done.returncode}"
            raise Unavailable(
                f"the C compiler {self._command[0]} failed ({cause}). RULELANG_CC can name another"
            )

    def _prune(self) -> None:
        with contextlib.suppress(OSError):  # Another process may be pruning too.
            found = sorted(
                ((path.stat(), path) for path in self._folder.iterdir()), key=lambda each: -each[0].st_mtime
            )
            total, newest = 0, found[0][0].st_mtime
            for status, path in found:
                total += status.st_size
                if (
                    path.is_dir() and newest - status.st_mtime > 10 * _LONGEST_BUILD
                ):  # Left by a killed build.
                    shutil.rmtree(path, ignore_errors=True)
                elif total > _MOST_CACHED_BYTES and path != self.path and path.is_file():
                    path.unlink()


def _publish(made: Path, target: Path) -> None:
    try:
        os.replace(made, target)
    except PermissionError:  # On Windows, another process has built the same and is using it.
        if not target.exists():
            raise
