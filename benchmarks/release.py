"""The released version, from git, for the benchmarks that measure against it."""

from __future__ import annotations

import contextlib
import io
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

RELEASE = "3002b56"


@contextlib.contextmanager
def released() -> Iterator[Callable[..., str]]:
    """Gives a function that runs a program under the release, with some arguments, and gives its output."""
    with tempfile.TemporaryDirectory() as folder:
        git = ["git", "-C", str(Path(__file__).parent.parent), "archive", "--format=zip", RELEASE]
        zipfile.ZipFile(io.BytesIO(subprocess.check_output(git))).extractall(folder)

        def run(program: str, *arguments: object) -> str:
            words = [sys.executable, "-c", program, *map(str, arguments)]
            return subprocess.check_output(
                words, cwd=folder, env=os.environ | {"PYTHONPATH": folder}, text=True
            )

        yield run
