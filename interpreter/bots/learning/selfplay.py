"""Plays the games that are learnt from. native/selfplay.c is its twin, and gives the same samples."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from itertools import chain

from attrs import frozen

from interpreter import chance
from interpreter.bots.evaluation import Score, clamp
from interpreter.bots.greedy import GreedyBot
from interpreter.bots.learning.features import MOST_VALUE
from interpreter.bots.learning.reading import Weights, reader_of, weighted_score
from interpreter.bots.native import twins
from interpreter.bots.positions import asked, at_rest, choices
from interpreter.bots.seat import Seat
from interpreter.errors import RuleFailure
from interpreter.game import Game, Move, Rules
from interpreter.native.building import Unavailable

_MOST_MOVES = 2000  # A game that takes more is cut off, and counts as drawn.
_MOST_POSITIONS = 48  # When a game has given this many, only every third is kept, and taken from then on.


@frozen
class TrainingGames:
    """Games between `greedy` bots that have the weights of their seats."""

    weights: tuple[Weights, ...]
    seeds: range
    exploration: int  # Of a thousand decisions, how many are made at random.
    native: bool = False  # Whether to use the C engine.


@frozen
class Samples:
    """What some games gave, in the order of their seeds. One that broke a rule has no positions."""

    positions: list[int]  # How many each game has.
    results: list[int]  # By game and seat.
    features: array[int]  # By position, seat and feature, in 32 bits.


class WeightedBot(GreedyBot):
    def __init__(self, seed: int, weights: Weights) -> None:
        super().__init__(seed)
        self._weights = weights

    def _score(self, world: Game) -> Score | None:
        return weighted_score(world.rules, self._weights)


def play_training_games(rules: Rules, batches: Sequence[TrainingGames]) -> Samples:
    samples = Samples([], [], array("i"))
    for batch in batches:
        played = _in_c(rules, batch) if batch.native else None
        for number, seed in enumerate(batch.seeds):
            game = (played and played[number]) or _in_python(rules, batch, seed)
            samples.positions.extend(game.positions)
            samples.results.extend(game.results)
            samples.features.extend(game.features)
    return samples


def _in_c(rules: Rules, batch: TrainingGames) -> list[Samples | None]:
    """None for each game that is left to Python."""
    seats, games = len(batch.weights), len(batch.seeds)
    size = seats * len(batch.weights[0])
    positions, results = array("q", [0]) * games, array("q", [0]) * (games * seats)
    features = array("i", [0]) * (games * _MOST_POSITIONS * size)
    try:
        library = twins.bots_library(rules)
        bots = twins.lineup(rules, library, [twins.Twin(twins.Kind.GREEDY, each) for each in batch.weights])
        arrays = positions, results, features, bots, twins.feature_terms(rules, library)
        library.call("training_games", *arrays, seats, batch.seeds.start, games, batch.exploration)
    except Unavailable:  # The cache has changed since the engine was chosen.
        return [None] * games
    found, start = list[Samples | None](), 0
    for number, count in enumerate(positions):
        own, end = [*results[number * seats : (number + 1) * seats]], start + max(count, 0) * size
        found.append(Samples([count], own, features[start:end]) if count >= 0 else None)
        start = end
    return found


def _in_python(rules: Rules, batch: TrainingGames, seed: int) -> Samples:
    seats = range(len(batch.weights))
    try:
        positions, results = _play(rules, batch, seed)
        rows = [reader_of(rules).read(game, seat) for game in positions for seat in seats]
    except RuleFailure:  # It is for real play to report.
        positions, results, rows = [], [0] * len(seats), []
    return Samples([len(positions)], results, array("i", chain(*rows)))


def _play(rules: Rules, batch: TrainingGames, seed: int) -> tuple[list[Game], list[int]]:
    """The results, and some positions like those that `greedy` compares.

    Those are where a player makes a finishing move at rest or, if they made none, where the next is up.
    """
    game, rng = rules.new_game(len(batch.weights), seed), chance.derive(seed, len(batch.weights))
    bots = {
        player: WeightedBot(chance.derive(seed, seat), batch.weights[seat])
        for seat, player in enumerate(game.players)
    }
    sample, last, finished = _Sample(), (-1, ""), False
    for _ in range(_MOST_MOVES):
        if game.over:
            break
        player, resting = game.to_act[0], at_rest(game, game.turn)
        if game.turn != last[0] or (resting and player != last[1]):
            if not finished:
                sample.offer(game)
            last, finished = (game.turn, player), False
        rng, roll = chance.below(rng, 1000)
        if roll < batch.exploration:
            rng, move = _explore(game, player, rng)
        else:
            move = bots[player].choose(Seat(game, player))
        if resting and move.verb in asked(game).finishing:
            sample.offer(game)
            finished = True
        game.apply(player, move)
    results = [clamp(game.results.get(each, 0), MOST_VALUE) for each in game.players]
    return sample.positions, results


class _Sample:
    """Evenly spaced positions of a game whose length is not known."""

    def __init__(self) -> None:
        self.positions: list[Game] = []
        self._offered, self._stride = 0, 1

    def offer(self, game: Game) -> None:
        if self._offered % self._stride == 0:
            self.positions.append(game.copy())
        self._offered += 1
        if len(self.positions) == _MOST_POSITIONS:
            # An odd stride, so that two players who take turns are both seen.
            self.positions, self._stride = self.positions[::3], self._stride * 3


def _explore(game: Game, player: str, rng: int) -> tuple[int, Move]:
    """A verb, and then one of its moves, so that a verb with many moves does not crowd out the rest."""
    moves = choices(game, player)
    verbs = [*dict.fromkeys(move.verb for move in moves)]
    rng, verb = chance.below(rng, len(verbs))
    moves = [move for move in moves if move.verb == verbs[verb]]
    rng, index = chance.below(rng, len(moves))
    return rng, moves[index]
