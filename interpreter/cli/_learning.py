"""Has the `learned` bots of a command learn before it starts: on all cores, with a progress bar."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Sequence

from interpreter.bots import base
from interpreter.bots.learning import Lesson, in_pool, in_this_process
from interpreter.bots.learning.timing import most_timing_games
from interpreter.cli._common import tell
from interpreter.game import Rules
from interpreter.processes import Pool, cores
from interpreter.translation import Language
from rulelang.diagnostics import printable

_WORTH_WORKERS = 200  # Games.


def _can_draw() -> bool:
    """Bars and spinners are drawn with escape codes."""
    return sys.stderr.isatty() and not os.environ.get("NO_COLOR")


def _label(language: Language) -> str:
    return printable(language.tr("The bots are learning the rules"))


def waiting(language: Language) -> contextlib.AbstractContextManager[object]:
    """A spinner, for the time before the bar can start."""
    if not _can_draw():
        return contextlib.nullcontext()
    from rich.console import Console
    from rich.text import Text

    return Console(stderr=True).status(Text(_label(language)))


def lessons(
    names: Sequence[str], rules: Rules, players: int, jobs: int | None = None, engine: str = "auto"
) -> dict[str, Lesson]:
    games = sum(bot.games + most_timing_games(rules, bot.games) for bot in base.learners(names).values())
    if not games:
        return {}
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    jobs = (jobs or cores()) if games >= _WORTH_WORKERS else 1
    is_shown = _can_draw()
    bar = Progress(console=Console(stderr=True), transient=True, disable=not is_shown)
    with bar if is_shown else contextlib.nullcontext(), contextlib.closing(Pool(jobs)) as pool:
        task = bar.add_task(escape(_label(rules.language)), total=games)
        run = in_pool(pool) if jobs > 1 else in_this_process
        return base.lessons_for(
            names, rules, players, run, lambda played: bar.advance(task, played), engine, tell
        )
