"""Serve an editor: errors as you type, completion, hover and more.

It speaks the Language Server Protocol on standard input and output. The editor starts it, so there is
no need to run it yourself. docs/editors.md has the set-up for VS Code, Neovim and Helix.

example: rulelang lsp
"""

from __future__ import annotations

import argparse
import sys

from rulelang.diagnostics import misuse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")


def run(args: argparse.Namespace) -> int:
    if sys.stdin.isatty():
        raise misuse("`lsp` is for an editor to start. At a terminal, use `rulelang check FILE --watch`")
    from rulelang.editor.server import make_server

    make_server().start_io()
    return 0
