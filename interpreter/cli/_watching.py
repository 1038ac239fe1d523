"""`--watch`: runs a command again whenever one of its files, or one that they build on, is saved."""

from __future__ import annotations

import contextlib
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import watchfiles
from rich.console import Console

from interpreter.cli._common import report
from rulelang.diagnostics import RulesError, UsageError, plural
from rulelang.editor import links
from rulelang.files import lookup

_LOOK_MS = 1000  # Polling too catches files saved during a run, and drives that send no events.


class _Watched:
    """The files behind the names on a command line, as they were when this was made."""

    def __init__(self, names: Sequence[str], more: Callable[[str], list[Path]]) -> None:
        self._names, self._more = names, more
        self._reach = links.Reach(map(links.read, self._named()))
        self._stamps = self._look()

    def _named(self) -> list[Path]:
        found: list[Path] = []
        for name in self._names:
            with contextlib.suppress(UsageError):  # It may come back.
                found += lookup.rules_under(Path(name)) if os.path.isdir(name) else []
                found += [lookup.locate(name), *self._more(name)]
        return [path for path in found if not path.is_dir()]

    def _look(self) -> links.Stamps:
        return self._reach.stamps() | links.stamps(map(links.real, self._named()))

    def __len__(self) -> int:
        return len(self._reach.sources) + len(self._reach.lists)

    def wait(self) -> None:
        """Folders are watched, not files, since many editors save by renaming a new file."""
        folders = {path.parent for path in self._stamps} | self._reach.folders
        existing = [folder for folder in folders if os.path.isdir(folder)]
        while self._look() == self._stamps:
            try:
                for _ in watchfiles.watch(
                    *existing,
                    watch_filter=None,
                    recursive=False,
                    rust_timeout=_LOOK_MS,
                    yield_on_timeout=True,
                ):
                    if self._look() != self._stamps:
                        return
            except OSError:  # A folder has gone, or the system will watch no more.
                time.sleep(_LOOK_MS / 1000)


def watch(
    names: Sequence[str], once: Callable[[], int], more: Callable[[str], list[Path]] = lambda _: []
) -> int:
    """Call `once` until Ctrl-C. `more` gives any further files that a name stands for."""
    first = True
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            watched = _Watched(names, more)
            try:
                once()
            except RulesError as failure:
                if first and isinstance(failure, UsageError):
                    raise
                report(failure.problems)
            sys.stdout.flush()
            status = f"[{time.strftime('%H:%M:%S')}] Watching {plural(len(watched), 'file')}. Ctrl-C ends it."
            print(status, file=sys.stderr, flush=True)
            watched.wait()
            lookup.forget()
            Console().clear()  # Only a terminal is cleared.
            first = False
    return 0
