"""Write NAME.rules, a commented variant to start from.

It never overwrites a file. The variant ends with a list of the recipes that fit the game.

examples: rulelang new my_house --from deal
          rulelang new robbers --from deal --recipe tribute
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from interpreter.cli._common import add_settings, load_rules, say
from rulelang.diagnostics import misuse
from rulelang.files import lookup, writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s NAME --from RULES [RULES ...] [--recipe NAME ...] [--set NAME=VALUE]"
    parser.add_argument("name", metavar="NAME", help="the name of the new file")
    parser.add_argument(
        "--from", dest="rules", nargs="+", required=True, metavar="RULES", help="the rules to build on"
    )
    parser.add_argument(
        "--recipe", nargs="+", action="extend", metavar="NAME", help="start from these shipped cards or rules"
    )
    add_settings(parser)


def run(args: argparse.Namespace) -> int:
    from interpreter.authoring.starter import recipe_text, starter_text

    path = _free_path(args.name)
    loaded = load_rules(args).loaded
    text = recipe_text(path, loaded, args.recipe) if args.recipe else starter_text(path, loaded)
    writing.create(path, text.encode("utf-8", "replace"))
    shown = f'"{path}"' if " " in str(path) else path
    say(f"Wrote {path}. Open it in a text editor, then try it with: rulelang run {shown}")
    return 0


def _free_path(name: str) -> Path:
    path = Path(name) if lookup.stem(Path(name)) else Path(f"{name}.rules")
    if not (lookup.stem(path) or "").strip(". ") or path.name.lower() == ".rules.rules":
        raise misuse("give the variant a name, as in `rulelang new my_house --from GAME`")
    if not os.path.isdir(path.parent):
        raise misuse(f"there is no folder called `{path.parent}`")
    # A name in another letter case, or with .txt after it, would be hidden by the new file.
    if taken := path if os.path.lexists(path) else lookup.beside(path.parent, path.name):
        raise misuse(f"`{taken}` exists already: choose another name")
    return path
