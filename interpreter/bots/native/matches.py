"""Whole games between bots in either engine, for tests and benchmarks. matches.c is the twin of this file."""

from __future__ import annotations

from array import array
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from interpreter import chance
from interpreter.bots.base import make_bots, twins_of
from interpreter.bots.learning import Lesson
from interpreter.bots.native.twins import lineup
from interpreter.bots.seat import Seat
from interpreter.game import Rules
from interpreter.native.library import Library

_MOST_MOVES = 10_000


class Played(NamedTuple):
    moves: int
    digest: int  # Of each move's position among the legal ones.
    winners: int  # A bit for each seat.


class Match(NamedTuple):
    rules: Rules
    bots: Sequence[str]  # One for each seat.
    lessons: Mapping[str, Lesson] | None = None
    most_moves: int = _MOST_MOVES

    def in_c(self, library: Library, seeds: range) -> list[Played | None]:
        """None for a game that is left to Python."""
        twins, rows = twins_of(self.bots, self.lessons), array("q", [0]) * (3 * len(seeds))
        if twins is None:
            return [None] * len(seeds)
        bots = lineup(self.rules, library, twins)
        library.call("matches", rows, bots, len(twins), seeds.start, len(seeds), self.most_moves)
        return [
            Played(moves, digest & chance.MASK, winners) if moves >= 0 else None
            for moves, digest, winners in zip(rows[::3], rows[1::3], rows[2::3], strict=True)
        ]

    def in_python(self, seed: int) -> Played:
        game, moves, digest = self.rules.new_game(len(self.bots), seed), 0, 0
        bots = make_bots(self.bots, game.players, seed, self.lessons)
        while not game.over and moves < self.most_moves:
            player = game.to_act[0]
            move = game.resolve(player, bots[player].choose(Seat(game, player)))
            moves, digest = moves + 1, chance.below(digest ^ game.legal_moves(player).index(move), 2**64)[1]
            game.apply(player, move)
        return Played(moves, digest, sum(1 << game.players.index(each) for each in game.winners))
