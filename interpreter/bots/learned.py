"""`greedy` with a score that it has learnt by playing the rules."""

from __future__ import annotations

from interpreter.bots.evaluation import Score
from interpreter.bots.greedy import GreedyBot
from interpreter.bots.learning import GAMES, learn
from interpreter.bots.learning.reading import Weights, weighted_score
from interpreter.game import Game


class LearnedBot(GreedyBot):
    """Unless it is given weights, it learns them at its first decision, or finds them in the cache."""

    def __init__(self, seed: int, games: int = GAMES, learning_seed: int = 0) -> None:
        super().__init__(seed)
        self.games, self.learning_seed = games, learning_seed
        self.weights: Weights | None = None

    def _score(self, world: Game) -> Score | None:
        if self.weights is None:
            self.weights = learn(world.rules, len(world.players), self.games, self.learning_seed).weights
        return weighted_score(world.rules, self.weights)
