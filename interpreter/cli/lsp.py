"""Serve an editor: errors as you type, completion, hover and more.

It speaks the Language Server Protocol on standard input and output. The editor starts it, so there is
no need to run it yourself. docs/editors.md has the set-up for VS Code, Neovim and Helix.

example: rulelang lsp
"""

from __future__ import annotations

import argparse
import os
import sys

from rulelang.diagnostics import misuse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")


def run(args: argparse.Namespace) -> int:
    if sys.stdin.isatty():
        raise misuse("`lsp` is for an editor to start. At a terminal, use `rulelang check FILE --watch`")
    from rulelang.editor.server import make_server

    # The server closes its stream when it ends, and the command's own must outlive that.
    with open(os.dup(sys.stdout.fileno()), "wb") as output:
        make_server().start_io(stdout=output)
    return 0
