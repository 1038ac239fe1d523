"""Random walks in either engine, with a digest of all that they pass. Tests and benchmarks compare the two.

walks.c is the twin of this file.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from interpreter import chance
from interpreter.errors import RuleFailure
from interpreter.game import Game, Rules, flat
from interpreter.native.library import Library

JOB = Path(__file__).with_suffix(".c")
ENDED, CUT_OFF, FAULTED, GAVE_UP = range(4)


class Walk(NamedTuple):
    ending: int
    moves: int
    digest: int


def native_walks(library: Library, seats: int, seeds: range, most_moves: int, thorough: bool) -> list[Walk]:
    """A thorough walk also interrupts, imagines and asks for hints. Any other plays uniformly at random."""
    rows = array("q", [0]) * (3 * len(seeds))
    library.call("walks", rows, seats, seeds.start, len(seeds), most_moves, thorough, len(library.hints))
    return [Walk(rows[at], rows[at + 1], rows[at + 2] & chance.MASK) for at in range(0, len(rows), 3)]


def python_walk(
    rules: Rules, hints: Iterable[str], seats: int, seed: int, most_moves: int, thorough: bool
) -> Walk:
    walker = _Walker(rules, list(hints), seed)
    try:
        game = rules.new_game(seats, seed)
        while not game.over and walker.moves < most_moves:
            game = walker.step_thoroughly(game) if thorough else walker.step(game, game.to_act[0])
            walker.moves += 1
    except RuleFailure:
        return Walk(FAULTED, walker.moves, walker.digest)
    digest = _position_digest(walker.digest, game)
    for player, result in game.results.items():
        digest = _folded(digest, result, player in game.winners)
    return Walk(ENDED if game.over else CUT_OFF, walker.moves, digest)


def _folded(digest: int, *values: int) -> int:
    for value in values:
        digest = chance.below(digest ^ (value & chance.MASK), 2**64)[1]
    return digest


def _plain(value: Any) -> int:
    """The engines number texts differently, so a text counts only as being there."""
    return (
        -1
        if value is None
        else len(value)
        if isinstance(value, tuple)
        else 0
        if isinstance(value, str)
        else int(value)
    )


def _position_digest(digest: int, game: Game) -> int:
    for cards in flat.zones(game):
        digest = _folded(digest, len(cards), *cards)
    counters = map(_plain, flat.counters(game))
    return _folded(
        digest, *counters, game.turn, flat.current_and_next(game)[0], game.depth, flat.generator(game)
    )


class _Walker:
    def __init__(self, rules: Rules, hints: list[str], seed: int) -> None:
        self._hints, self._rng = [flat.hint(rules, name) for name in hints], chance.derive(seed, 2)
        self.moves = self.digest = 0

    def _draw(self, bound: int) -> int:
        self._rng, number = chance.below(self._rng, bound)
        return number

    def step(self, game: Game, player: str) -> Game:
        if moves := game.legal_moves(player):
            game.apply(player, moves[self._draw(len(moves))])
        return game

    def step_thoroughly(self, game: Game) -> Game:
        player, other = game.to_act[self._draw(len(game.to_act))], self._draw(len(game.players))
        roll, digest = self._draw(64), _position_digest(self.digest, game)
        digest = _folded(digest, *(hint(game, other) for hint in self._hints))
        if roll < 12 and game.legal_moves(game.players[other]):
            player = game.players[other]
        if roll >= 56:
            imagined = game.imagine(player, self._draw(2**64), roll != 56)
            digest, game = _position_digest(digest, imagined), imagined if roll < 58 else game
        self.digest = _folded(digest, *flat.move_numbers(game, player))
        return self.step(game, player)
