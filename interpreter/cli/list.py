"""Name the shipped games and house rules.

Any of a game's house rules can be named after it, in any command that takes rules.

example: rulelang list deal
"""

from __future__ import annotations

import argparse
from itertools import groupby

from interpreter.cli._common import say
from rulelang.diagnostics import listing, misuse, nearest
from rulelang.files.catalogue import Entry, catalogue, games, house_rules
from rulelang.source import fold


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", nargs="?", metavar="GAME", help="only this game and its house rules")


def _entries(game: str | None) -> tuple[Entry, ...]:
    if game is None:
        return catalogue()
    known = {entry.name: entry for entry in games()}
    if fold(game) not in known:
        raise misuse(f"`{game}` is not one of the shipped games: {listing(known)}", nearest(game, known))
    return (known[fold(game)], *house_rules(game))


def run(args: argparse.Namespace) -> int:
    entries = _entries(args.game)
    width = max(len(entry.name) for entry in entries)
    for fits, group in groupby(entries, key=lambda entry: entry.games):
        say(f"\nHouse rules for {listing(fits)}" if fits else "Games")
        for entry in group:
            title = "" if fits else f"{entry.title}. "
            say(f"  {entry.name:{width}}  {title}{entry.description}")
    if fits := entries[-1].games:
        game = fits[0] if args.game is None else fold(args.game)
        chosen = " ".join(entry.name for entry in house_rules(game)[:2])
        say(f"\nHouse rules stack after their game: rulelang run {game} {chosen}")
    return 0
