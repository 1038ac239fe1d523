"""Shows sheets and progress in the terminal."""

from __future__ import annotations

import contextlib
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence

from rich import box, progress
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from interpreter.studies.running import Progress
from interpreter.studies.sheets import Cell, Sheet
from rulelang.diagnostics import printable

_PROSE_WIDTH = 100
_PIPE_WIDTH = 400  # In a file, no row is folded.
_NO_WORKERS = "waiting for a worker"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which here says that the rules are wrong.


def _console() -> Console:
    return _Console(
        width=None if sys.stdout.isatty() else _PIPE_WIDTH, highlight=False, markup=False, emoji=False
    )


def _prose(console: Console, text: str, bullet: str = "", style: str = "") -> None:
    width, lead = min(console.width, _PROSE_WIDTH), bullet
    for paragraph in printable(text).splitlines():
        indent = " " * len(bullet)
        lines = textwrap.wrap(
            paragraph, width, initial_indent=lead, subsequent_indent=indent, break_on_hyphens=False
        )
        console.print(Text("\n".join(lines), style), soft_wrap=True)
        lead = indent


def _column(cells: Sequence[Cell], stacked: bool) -> list[Text]:
    """Right-aligned cells whose figures line up, whatever the width of their intervals."""
    widest = max(len(cell.aside) for cell in cells)
    texts = []
    for cell in cells:
        text = Text(printable(cell.text), "bold" if cell.strong else "")
        if widest:
            text.append(f"\n{cell.aside}" if stacked else f" {cell.aside:>{widest}}", "not bold dim")
        texts.append(text)
    return texts


def _table(sheet: Sheet, width: int) -> Table:
    """If the rows are too wide, each interval goes under its figure."""
    by_column = list(zip(*sheet.rows, strict=True))
    names = min(max(cell_len(cell.text) for cell in by_column[0]), 16)
    needed = names + sum(3 + max(text.cell_len for text in _column(each, False)) for each in by_column[1:])
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    columns = [_column(each, needed > width) for each in by_column]
    for at, (heading, texts) in enumerate(zip(sheet.columns, columns, strict=True)):
        least = max(cell_len(line) for text in texts for line in text.plain.split("\n"))
        fixed = max(least, min(cell_len(heading), 15)) if at and width < _PIPE_WIDTH else None
        table.add_column(
            Text(printable(heading)), justify="right" if at else "left", overflow="fold", width=fixed
        )
    for row in zip(*columns, strict=True):
        table.add_row(*row)
    return table


def show_heading(title: str, lines: Iterable[str] = ()) -> None:
    console = _console()
    _prose(console, title, style="bold")
    for line in lines:
        _prose(console, line)


def show(sheets: Iterable[Sheet]) -> None:
    console = _console()
    for sheet in sheets:
        console.print()
        _prose(console, sheet.title, style="bold")
        for point in sheet.points:
            _prose(console, point, "- ")
        if sheet.code:
            console.print(Text(f"\n{printable(sheet.code)}"), soft_wrap=True)
        if sheet.rows:
            console.print(_table(sheet, console.width))
        for note in sheet.notes:
            _prose(console, note)


@contextlib.contextmanager
def busy(doing: str) -> Iterator[None]:
    with Console(stderr=True).status(doing) if sys.stderr.isatty() else contextlib.nullcontext():
        yield


@contextlib.contextmanager
def stage_bar() -> Iterator[Callable[[str, float], object]]:
    """A bar on standard error, if that is a terminal. It is told what is being done, and the share done."""
    columns = progress.BarColumn(), progress.TimeElapsedColumn(), progress.TextColumn("{task.description}")
    bar = progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4
    )
    task = bar.add_task("", total=1)
    with bar if sys.stderr.isatty() else contextlib.nullcontext():
        yield lambda doing, done: bar.update(task, completed=done, description=doing)


@contextlib.contextmanager
def progress_bar(games: int) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal. Anywhere else, only a lack of workers is told."""
    bar = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    task, staffed = bar.add_task("playing", total=games), True

    def update(played: int, has_workers: bool) -> None:
        nonlocal staffed
        if staffed and not has_workers and not sys.stderr.isatty():
            print(f"rulelang: {_NO_WORKERS}", file=sys.stderr)
        staffed = has_workers
        if sys.stderr.isatty():
            bar.update(task, completed=played, description="playing" if staffed else _NO_WORKERS)

    with bar if sys.stderr.isatty() else contextlib.nullcontext():
        yield update
