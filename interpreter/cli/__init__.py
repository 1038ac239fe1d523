"""The `rulelang` command.

Each module here whose name does not start with `_` is a command. Its docstring is its help, with the
summary first and an example last. It has `add_arguments(parser)`, and `run(args)`, which gives the
exit code. Only the command that is called is imported.
"""

from __future__ import annotations

import argparse
import atexit
import errno
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from interpreter.cli._common import report
from rulelang.diagnostics import RulesError, UsageError, did_you_mean, nearest, printable

_DESCRIPTION = "Write, check and play card-game rules. `rulelang COMMAND --help` explains a command."
# In the order in which a newcomer needs them.
_GROUPS = {
    "play": ["list", "play", "serve", "run", "replay"],
    "write a house rule": ["new", "explain", "check", "test", "show", "format"],
    "try it out, and print it": ["review", "fuzz", "compare", "simulate", "learn", "rulebook", "translate"],
    "set up an editor or a shell": ["lsp", "completion"],
}
_EXAMPLES = """\
examples: rulelang play deal
          rulelang new my_house --from deal
          rulelang check my_house.rules --watch"""


def commands() -> list[str]:
    return sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))


class _Parser(argparse.ArgumentParser):
    def __init__(self, *args: Any, **options: Any) -> None:
        if sys.version_info >= (3, 14):  # `printable` would replace the escape codes of its colours.
            options["color"] = False
        super().__init__(*args, **options)

    def _print_message(self, message: str, file: object = None) -> None:
        print(printable(message), end="", file=sys.stdout if file == sys.stdout else sys.stderr)


def _configure(parser: argparse.ArgumentParser, name: str) -> argparse.ArgumentParser:
    module = importlib.import_module(f"{__name__}.{name}")
    parser.description, parser.formatter_class = module.__doc__, argparse.RawDescriptionHelpFormatter
    parser.set_defaults(run=module.run)
    module.add_arguments(parser)
    return parser


def _summary(name: str) -> str:
    """The first line of a command's docstring. It is read from the file, as importing them all is slow."""
    with Path(__file__).with_name(f"{name}.py").open(encoding="utf-8") as file:
        return file.readline().strip().strip('"')


def _top_parser(epilog: str = "") -> argparse.ArgumentParser:
    parser = _Parser(
        prog="rulelang",
        description=_DESCRIPTION,
        epilog=epilog,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    return parser


def _overview() -> str:
    import shutil
    import textwrap

    width = max(40, shutil.get_terminal_size().columns - 2)
    listed = {name for names in _GROUPS.values() for name in names}
    lines = []
    for title, names in {**_GROUPS, "more": [name for name in commands() if name not in listed]}.items():
        rows = [textwrap.fill(f"  {n:<12}{_summary(n)}", width, subsequent_indent=" " * 14) for n in names]
        lines += [f"{title}:", *rows, ""] if rows else []
    return "\n".join([*lines, _EXAMPLES])


def full_parser() -> argparse.ArgumentParser:
    """A parser for every command at once, which imports them all."""
    parser = _top_parser()
    choices = parser.add_subparsers(metavar="COMMAND")
    for name in commands():
        _configure(choices.add_parser(name, help=_summary(name)), name)
    return parser


def _dispatch(words: Sequence[str]) -> int:
    if words and words[0] == "help":
        words = [*words[1:2], "--help"]
    if words and words[0] in commands():
        args = _configure(_Parser(prog=f"rulelang {words[0]}"), words[0]).parse_intermixed_args(words[1:])
        from rulelang.files.lookup import passed_over  # It brings the parser, which `--help` does not need.

        report(passed_over(getattr(args, "files" if words[0] == "test" else "rules", None) or ()))
        return int(args.run(args))
    parser = _top_parser(_overview())
    parser.usage = "rulelang COMMAND ..."
    if words and not words[0].startswith("-"):
        meant = did_you_mean(nearest(words[0], commands())) or ". `rulelang --help` lists them"
        parser.error(f"there is no command called `{words[0]}`{meant}")
    if parser.parse_args(words).version:
        from importlib.metadata import version

        print(f"rulelang {version('rulelang')}")
        return 0
    parser.print_help(sys.stderr)
    return 2


def _reader_has_left(failure: OSError) -> bool:
    """Windows reports a closed pipe as EINVAL, which has other causes too, so the output is tried again."""
    if failure.errno != errno.EINVAL or failure.filename:
        return isinstance(failure, BrokenPipeError)
    try:
        print(flush=True)
    except OSError:
        return True
    return False


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # The process is ours. It makes many small objects, and hardly any garbage cycles.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # What goes to a file or a pipe is UTF-8 everywhere, so that it can be read back.
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        code = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return code
    except RulesError as failure:
        report(failure.problems)
        return 2 if isinstance(failure, UsageError) else 1
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else 2
    except KeyboardInterrupt:
        return 130
    except OSError as failure:
        if _reader_has_left(failure):  # The reader closed the pipe, as `head` does.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        place = f"{failure.filename}: " if failure.filename else ""
        print(printable(f"rulelang: error: {place}{failure.strerror or failure}"), file=sys.stderr)
        return 2
