"""Plays the games that are learnt from. It takes and gives whole numbers, so either engine can do it."""

from __future__ import annotations

from array import array

from attrs import frozen

from interpreter import chance
from interpreter.bots.evaluation import Score, clamp
from interpreter.bots.greedy import GreedyBot
from interpreter.bots.learning.features import MOST_VALUE
from interpreter.bots.learning.reading import Weights, reader_of, weighted_score
from interpreter.bots.positions import asked, at_rest, choices
from interpreter.bots.seat import Seat
from interpreter.errors import RuleFailure
from interpreter.game import Game, Move, Rules

_MOST_MOVES = 2000  # A game that takes more is cut off, and counts as drawn.
_MOST_POSITIONS = 48  # When a game has given this many, only every third is kept, and taken from then on.


@frozen
class TrainingGames:
    """Games between `greedy` bots that have the weights of their seats."""

    weights: tuple[Weights, ...]
    seeds: range
    exploration: int  # Of a thousand decisions, how many are made at random.


@frozen
class Samples:
    """What a batch's games gave, in the order of their seeds. One that broke a rule has no positions."""

    positions: list[int]  # How many each game has.
    results: list[int]  # By game and seat.
    features: array[int]  # By position, seat and feature, in 32 bits.


class WeightedBot(GreedyBot):
    def __init__(self, seed: int, weights: Weights) -> None:
        super().__init__(seed)
        self._weights = weights

    def _score(self, world: Game) -> Score | None:
        return weighted_score(world.rules, self._weights)


def play_training_games(rules: Rules, batch: TrainingGames) -> Samples:
    samples, seats = Samples([], [], array("i")), range(len(batch.weights))
    for seed in batch.seeds:
        try:
            positions, results = _play(rules, batch, seed)
            rows = [reader_of(rules).read(game, seat) for game in positions for seat in seats]
        except RuleFailure:  # It is for real play to report.
            positions, results, rows = [], [0] * len(seats), []
        samples.positions.append(len(positions))
        samples.results.extend(results)
        for row in rows:
            samples.features.extend(row)
    return samples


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
