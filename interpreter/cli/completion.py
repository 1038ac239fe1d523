"""Print a script that makes the Tab key complete commands, options and rules.

Add the line for your shell to the file that it reads when it starts:

  bash  ~/.bashrc                   eval "$(rulelang completion bash)"
  zsh   ~/.zshrc, after compinit    eval "$(rulelang completion zsh)"
  fish  ~/.config/fish/config.fish  rulelang completion fish | source

example: rulelang completion bash
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator

# For each shell: the call that completes a ruleset, and its definition. shtab tells bash to treat the
# results as file names because the function has `_files` in its name.
_RULES = {
    "bash": (
        "_rulelang_files",
        """_rulelang_files() {
  compgen -W "NAMES" -- "$1"
  compgen -f -X '!*.rules' -- "$1"
  compgen -f -X '!*.rules.txt' -- "$1"
  compgen -d -- "$1"
}""",
    ),
    "zsh": (
        "_rulelang_files",
        """_rulelang_files() {
  _alternative 'shipped:shipped rules:(NAMES)' 'files:rules file:_files -g "*.rules(|.txt)"'
}""",
    ),
    "fish": (
        "(_rulelang_files)",
        """function _rulelang_files
  printf '%s\\n' NAMES
  __fish_complete_path (commandline -ct) | string match -r '^[^\\t]*(?:/|\\.rules|\\.rules\\.txt)(?:\\t.*)?$'
end""",
    ),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=list(_RULES), help="the shell that you use")


def _arguments(parser: argparse.ArgumentParser) -> Iterator[argparse.Action]:
    for action in parser._actions:
        yield action
        for command in action.choices.values() if isinstance(action.choices, dict) else ():
            yield from _arguments(command)


def run(args: argparse.Namespace) -> int:
    import shtab

    from interpreter.bots import NAMES
    from interpreter.cli import full_parser
    from rulelang.files.catalogue import catalogue, games

    parser = full_parser()
    call, definition = _RULES[args.shell]
    for action in _arguments(parser):
        kind = str(action.metavar)
        if kind == "RULES" or (kind == "FILE" and "shipped" in str(action.help)):
            vars(action)["complete"] = {args.shell: call}
        elif kind.startswith(("FILE", "DIR")):
            vars(action)["complete"] = shtab.DIRECTORY if kind == "DIR" else shtab.FILE
        elif kind == "GAME":
            action.choices = [game.name for game in games()]
        elif "--bots" in action.option_strings:
            action.choices = list(NAMES)
    names = " ".join(entry.name for entry in catalogue())
    script = shtab.complete(parser, args.shell, preamble=definition.replace("NAMES", names))
    print(script.replace('"(*):', '"*:'))  # As shtab writes it, zsh completes only the first of several.
    return 0
