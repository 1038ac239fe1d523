"""Tell a saved game again.

With no file, it tells the latest game. Any other scenario can be told too.

example: rulelang replay game.rules --as Ann
"""

from __future__ import annotations

import argparse

from interpreter.cli._common import in_language, say, warn_of
from interpreter.cli._telling import Teller, add_telling
from rulelang.diagnostics import misuse
from rulelang.files import lookup, reading
from rulelang.shell import command_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a saved game; by default, the latest")
    parser.add_argument("--as", dest="viewer", metavar="PLAYER", help="also tell what that player alone saw")
    parser.add_argument("--scenario", metavar="TITLE", help="which one, by its number or words of its title")
    add_telling(parser)


def run(args: argparse.Namespace) -> int:
    from interpreter.play import saves

    path = lookup.locate(args.file) if args.file else saves.latest()
    if path is None:
        raise misuse(f"there is no saved game in `{saves.folder()}`: name a file")
    if args.viewer and (args.trace or args.json):
        raise misuse("`--trace` and `--json` tell every secret, so they cannot go with `--as`")
    rules = in_language(saves.load_save(reading.read(path)).with_options(trace=args.trace), args)
    warn_of(rules)
    record, moves = saves.begin(rules, saves.choose_scenario(rules.loaded.scenarios(), path, args.scenario))
    record.game.view(args.viewer)  # Refuses a stranger before anything is told.
    teller = Teller(trace=args.trace, as_json=args.json, viewer=args.viewer)
    teller.begin(record.game, record.seed)
    for _ in moves:
        teller.tell(record.game)
    if not record.game.over and not args.json:
        words = ["rulelang", "play", "--resume" if saves.is_save(path) else "--from", args.file or str(path)]
        words += ["--scenario", args.scenario] if args.scenario else []
        words += ["--lang", args.lang] if args.lang else []
        say("\n" + rules.language.tr("The game is not over. To go on:") + f"\n  {command_line(words)}")
    return 0
