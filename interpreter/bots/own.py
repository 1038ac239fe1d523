"""A user's own bot, named `module:name`. Whatever goes wrong in it is reported with its file and line."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import sys
import traceback
import zlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from interpreter.bots.seat import Seat
from interpreter.errors import IllegalMove, RuleFailure
from rulelang.diagnostics import Diagnostic, UsageError, listing, nearest
from rulelang.source import Pos, Source

_MOST_LISTED = 8
_PROJECT = Path(__file__).parent.parent


class BotError(UsageError):
    """A user's bot did not load, raised an exception or gave an illegal move."""


class OwnBot:
    """Wraps a function of the seat, an object with `choose`, or a class of those that may take a seed."""

    def __init__(self, name: str, seed: int) -> None:
        self._name = name
        where, _, attribute = name.rpartition(":")
        if not where or not attribute:
            raise _error(f"a bot of your own is named as in `my_bots:careful`, and `{name}` is not")
        found = self._attribute(self._module(where), attribute)
        if inspect.isclass(found):
            found = self._guarded("could not be made", found, *([seed] if _takes_one(found) else []))
        self._choose = getattr(found, "choose", found)
        if not callable(self._choose) or not _takes_one(self._choose):
            raise _error(
                f"`{name}` is not a bot: it must be a function of a seat, or have a method `choose(seat)`"
            )

    def choose(self, seat: Seat) -> str:
        choice = self._guarded("failed", self._choose, seat)
        moves = seat.moves
        if not isinstance(choice, str):
            problem = f"gave {choice!r:.100}, which is not a move"
        elif choice in moves:
            return moves[moves.index(choice)]
        else:
            try:
                return seat.imagine().resolve(seat.player, choice)
            except IllegalMove as refusal:
                problem = f"gave the illegal move `{choice:.100}`: {refusal}"
        listed = [f"`{move}`" for move in moves[:_MOST_LISTED]]
        listed += [f"{len(moves) - _MOST_LISTED} more"] * (len(moves) > _MOST_LISTED)
        advice = f"In turn {seat.view()['turn']}, the legal moves of {seat.player} were {listing(listed)}."
        raise BotError([Diagnostic(None, f"the bot `{self._name}` {problem}", advice=advice)])

    def _module(self, where: str) -> ModuleType:
        """A file in the current folder comes before an installed module."""
        path = Path(where if where.endswith(".py") else f"{where.replace('.', '/')}.py").absolute()
        in_package = "." in where and not where.endswith(".py")
        folder = str(path.parent if where.endswith(".py") else Path.cwd())
        if folder not in sys.path:  # Last, so that a stray file there hides nothing that we import.
            sys.path.append(folder)
        load = (_from_file, path) if path.is_file() and not in_package else (_installed, where)
        module: ModuleType | None = self._guarded("could not be imported", *load)
        if module is None:
            raise _error(
                f"there is no file `{where}`"
                if where.endswith(".py")
                else f"there is no module called `{where}`, in the current folder or installed",
                None
                if where.endswith(".py")
                else nearest(where, [file.stem for file in Path().glob("*.py")]),
            )
        return module

    def _attribute(self, module: ModuleType, name: str) -> Any:
        if not hasattr(module, name):
            public = [each for each in vars(module) if not each.startswith("_")]
            raise _error(
                f"`{self._name.rpartition(':')[0]}` has nothing called `{name}`", nearest(name, public)
            )
        return getattr(module, name)

    def _guarded(self, what: str, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except RuleFailure:  # The fault of the rules, not of the bot.
            raise
        except (Exception, SystemExit) as cause:
            detail = cause.msg if isinstance(cause, SyntaxError) else str(cause)
            message = f"the bot `{self._name}` {what}: {type(cause).__name__}{detail and ': '}{detail}"
            first, *more = _places(cause) or [None]
            related = tuple((pos, "called from here") for pos in more[:3] if pos)
            raise BotError([Diagnostic(first, message, related=related)]) from cause


def _error(message: str, suggestion: str | None = None) -> BotError:
    return BotError([Diagnostic(None, message, suggestion=suggestion)])


def _takes_one(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except (TypeError, ValueError):
        return False
    return True


def _installed(name: str) -> ModuleType | None:
    if not all(part.isidentifier() for part in name.split(".")) or name.endswith(".py"):
        return None
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as missing:
        if f"{name}.".startswith(f"{missing.name}."):
            return None
        raise


def _from_file(path: Path) -> ModuleType | None:
    """Run a file once, under a name that no other module has."""
    name = f"_rulelang_bot_{zlib.crc32(bytes(path)):x}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            return None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _places(cause: BaseException) -> list[Pos | None]:
    """The lines of the user's code that were running, innermost first."""
    lines = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(cause.__traceback__)]
    if isinstance(cause, SyntaxError) and cause.filename:
        lines.append((cause.filename, cause.lineno))
    found: list[Pos | None] = []
    for name, line in dict.fromkeys(reversed(lines)):
        path = Path(name)
        if line and path.is_file() and not _is_library(path):
            shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
            source = Source(str(shown), path.read_text(encoding="utf-8", errors="replace"))
            text = Pos(source, line).source_line
            found.append(Pos(source, line, len(text) - len(text.lstrip()) + 1, len(text.strip())))
    return found


def _is_library(path: Path) -> bool:
    """Whether a file is ours or Python's."""
    ours = path.is_relative_to(_PROJECT) or path.is_relative_to(_PROJECT.with_name("rulelang"))
    return ours or (path.is_relative_to(Path(inspect.__file__).parent) and "site-packages" not in path.parts)
