"""Play one game between bots, and tell it.

example: rulelang run deal --players 4 --seed 7
"""

from __future__ import annotations

import argparse
import contextlib
import sys
from collections.abc import Mapping

from interpreter.bots import DEFAULT, HELP, Bot, Seat, make_bots
from interpreter.bots.base import bot_names
from interpreter.cli._common import add_most_moves, add_rules, add_table, in_language, load_rules, tell
from interpreter.cli._learning import lessons
from interpreter.cli._telling import Teller, add_telling
from interpreter.errors import RuleFailure
from interpreter.play.endless import not_over
from interpreter.play.record import Record
from interpreter.play.saves import SaveFile
from rulelang.diagnostics import RulesError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_table(parser)
    parser.add_argument("--bots", default=DEFAULT, metavar="NAME,…", help=HELP)
    add_telling(parser)
    add_most_moves(parser)
    parser.add_argument("--save", metavar="FILE", help="save the game; a file that exists is never replaced")


def run(args: argparse.Namespace) -> int:
    rules = in_language(load_rules(args).with_options(trace=args.trace), args)
    names = bot_names(args.bots)
    players = len(names) if args.players is None and len(names) > 1 else args.players
    game = rules.new_game(players, args.seed)
    with contextlib.redirect_stdout(sys.stderr):  # What a bot prints is no part of the results.
        bots = make_bots(names, game.players, args.seed)
    lessons(names, rules, len(game.players))  # The bots then find them in the cache.
    record = Record(game, args.seed, {name: names[at % len(names)] for at, name in enumerate(game.players)})
    file = SaveFile.called(args.save, rules) if args.save else None
    if file:
        _note(rules.language.tr("saving the game as {path}", path=file.write(record)))
    _play(record, bots, Teller(trace=args.trace, as_json=args.json), file, args.max_moves)
    if not game.over:
        raise RulesError([not_over(game, args.max_moves)])
    return 0


def _play(record: Record, bots: Mapping[str, Bot], teller: Teller, file: SaveFile | None, most: int) -> None:
    game = record.game
    teller.begin(game, record.seed)
    while not game.over and len(record.moves) < most:
        player = game.to_act[0]
        with contextlib.redirect_stdout(sys.stderr):
            move = game.resolve(player, bots[player].choose(Seat(game, player)))
        try:
            record.apply(player, move)
        except RuleFailure:
            if file:
                _note(f"`rulelang test` fails in the same way on {file.write_failure(record, player, move)}")
            raise
        if file:
            file.write(record)
        teller.tell(game)


def _note(text: str) -> None:
    tell(f"rulelang: {text}")
