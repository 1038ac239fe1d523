"""Decides which engine runs a job."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from interpreter.native.building import Unavailable
from interpreter.native.library import Library
from rulelang.diagnostics import misuse

ENGINES = ("auto", "python", "native")
BUILD_SECONDS = 4.0  # About what a game the size of Deal takes, with the bots.
_told: set[str] = set()


def choose(
    wanted: str,
    libraries: Callable[[], Sequence[Library]],
    python_seconds: float,
    tell: Callable[[str], None],
) -> str:
    """`python` or `native`, for one of `ENGINES`. For `native`, the libraries have been built.

    `auto` builds nothing for a job that Python would finish sooner, in about `python_seconds`. Where the C
    engine cannot be had, it tells why, once.
    """
    if wanted not in ENGINES:
        raise misuse(f"the engine is auto, python or native, not `{wanted}`")
    if wanted == "python":
        return wanted
    try:
        needed = libraries()
        if wanted == "auto" and python_seconds < BUILD_SECONDS * sum(not each.is_built for each in needed):
            return "python"
        with ThreadPoolExecutor() as threads:
            list(threads.map(Library.load, needed))
    except Unavailable as problem:
        if wanted == "native":
            raise misuse(f"the C engine cannot be used: {problem}") from None
        if python_seconds >= BUILD_SECONDS and str(problem) not in _told:
            _told.add(str(problem))
            tell(f"This runs on the Python engine, some 50 times slower than in C, because {problem}.")
        return "python"
    return "native"
