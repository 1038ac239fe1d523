"""Learns in rounds. Each fits new weights, and keeps them only if they beat the old ones in a match."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from functools import partial

from attrs import frozen

from interpreter import chance
from interpreter.bots.evaluation import allies
from interpreter.bots.learning.features import Source, features_of, unforeseen
from interpreter.bots.learning.reading import MOST_WEIGHT, Weights
from interpreter.bots.learning.selfplay import Samples, TrainingGames, play_training_games
from interpreter.errors import RuleFailure
from interpreter.game import Rules
from interpreter.processes import Pool

GAMES = 1500
# Plays batches, perhaps side by side, and gives their samples in the same order.
Runner = Callable[[Rules, Sequence[TrainingGames]], Iterable[Samples]]
OnGames = Callable[[int], object]  # Is told how many more games have been played.

_Lineup = tuple[Weights, ...]  # For each seat.
_MATCHES = 4  # They share two thirds of the games, and the first third is self-play.
_FIRST_EXPLORATION, _MATCH_EXPLORATION = 100, 40
# For each round, the share of their fitted worth that cards in a hand get. A score has valued them already.
_HOLDING_WITH_A_SCORE, _HOLDING_WITHOUT = (0, 0.5, 0, 0.5), (0.5, 0.6, 0.8, 0.6)
_BATCH, _NATIVE_BATCHES = 10, 3
# Standard errors by which a challenger must lead, if the rules have a score. Without one, a fit to more games
# is the better bet, and any lead will do.
_CONVINCING = 2.4


@frozen
class Round:
    games: int  # In the match.
    better: int  # The deals on which the new weights did better than the old,
    worse: int  # and worse.
    kept: bool


@frozen
class Lesson:
    """What was learnt. If nothing improved on it, the weights are those of the rules' own score."""

    weights: Weights
    rounds: tuple[Round, ...]
    timed: bool = False  # Whether a better moment was found for a new card.

    @property
    def improved(self) -> bool:
        return self.timed or any(each.kept for each in self.rounds)


def _tasks(batches: Sequence[TrainingGames]) -> list[Sequence[TrainingGames]]:
    """A batch in C is too little work to be worth a message."""
    size = _NATIVE_BATCHES if batches and batches[0].native else 1
    return [batches[at : at + size] for at in range(0, len(batches), size)]


def in_this_process(rules: Rules, batches: Sequence[TrainingGames]) -> Iterable[Samples]:
    return map(partial(play_training_games, rules), _tasks(batches))


def in_pool(pool: Pool, waiting: Callable[[], object] = lambda: None) -> Runner:
    """`waiting` is called a few times a second. If it raises, the batches not yet begun are dropped."""

    def run(rules: Rules, batches: Sequence[TrainingGames]) -> Iterable[Samples]:
        tasks = [pool.submit(play_training_games, rules, each) for each in _tasks(batches)]
        try:
            for task in tasks:
                waiting()
                while not futures.wait([task], 0.2).done:
                    waiting()
                yield task.result()
        finally:
            for task in tasks:
                task.cancel()

    return run


def starting_weights(rules: Rules) -> Weights:
    return tuple(int(each.source is Source.SCORE) for each in features_of(rules.ruleset))


def train(
    rules: Rules, seats: int, games: int, seed: int, run: Runner, progress: OnGames, native: bool
) -> Lesson:
    from interpreter.bots.learning.fitting import Experience  # numpy is slow to import.

    champion, rounds = starting_weights(rules), []
    try:
        sides = _sides(rules, seats)
    except RuleFailure:
        return Lesson(champion, ())
    experience = Experience(features_of(rules.ruleset), sides)
    # Each deal of a match is played twice, and a seat has the challenger in just one of the two games.
    leaders = sorted({side[0] for side in sides})
    first = [leaders.index(side[0]) % 2 == 0 for side in sides]
    scored, deals = any(champion), games // (3 * _MATCHES)
    holdings = _HOLDING_WITH_A_SCORE if scored else _HOLDING_WITHOUT

    def play(number: int, count: int, lineups: Iterable[_Lineup], exploration: int) -> list[int]:
        start = chance.derive(seed, number) >> 2
        seeds, results = range(start, start + count), []
        batches = [
            TrainingGames(lineup, seeds[at : at + _BATCH], exploration, native)
            for at, lineup in zip(range(0, count, _BATCH), lineups, strict=False)
        ]
        for samples in run(rules, batches):
            experience.add(samples)
            results += samples.results
            progress(len(samples.positions))
        return results

    def practise(number: int, count: int) -> None:
        play(number, count, _curious(rules, champion, seats), _FIRST_EXPLORATION)

    def match(number: int, count: int, challenger: Weights) -> list[int]:
        """What the challenger gained on each of `count` deals."""
        lineups = [
            tuple(challenger if each is turn else champion for each in first) for turn in (True, False)
        ]
        one, other = (play(number, count, itertools.repeat(each), _MATCH_EXPLORATION) for each in lineups)
        gains = [
            a - b if first[at % seats] else b - a for at, (a, b) in enumerate(zip(one, other, strict=True))
        ]
        return [sum(gains[at : at + seats]) for at in range(0, len(gains), seats)]

    # Games without a score are played blindly, and say little of what things are worth to a bot that has one.
    # So some of them are put off until it has, and then those that were played are forgotten.
    opening = games - 2 * deals * _MATCHES
    put_off, deals_put_off = (0, 0) if scored or not deals else (opening // 2, deals // 2)
    practise(0, opening - put_off)
    for number, holding in enumerate(holdings if deals else (), 1):
        count, challenger = deals - deals_put_off * (number == 1), experience.fit(holding)
        if challenger is None or challenger == champion:
            practise(number, 2 * count)
        else:
            rounds.append(_judged(match(number, count, challenger), _CONVINCING * scored))
            if rounds[-1].kept and not any(champion):
                experience.forget()
            champion = challenger if rounds[-1].kept else champion
        if number == 1:
            practise(_MATCHES + 1, put_off + 2 * deals_put_off)
    return Lesson(champion, tuple(rounds))


def _curious(rules: Rules, weights: Weights, seats: int) -> Iterator[_Lineup]:
    """A random move seldom plays a rare card, and nothing is learnt of what never happens.

    So in each batch one feature that the score ignores is sought by some seats and shunned by the rest.
    """
    features = unforeseen(rules.ruleset)
    for batch in itertools.count():
        lineup = [[*weights] for _ in range(seats)]
        for seat, own in enumerate(lineup if features else ()):
            lap, at = divmod(batch, len(features))
            own[features[at]] = MOST_WEIGHT if (seat + lap) % 2 else -MOST_WEIGHT
        yield tuple(map(tuple, lineup))


def _sides(rules: Rules, seats: int) -> list[list[int]]:
    game = rules.new_game(seats)
    return [[*map(game.players.index, allies(game, player))] for player in game.players]


def _judged(gains: list[int], needed: float) -> Round:
    """From what the challenger gained on each deal, and the standard errors by which it must lead."""
    kept = sum(gains) > needed * math.sqrt(sum(gain * gain for gain in gains))
    return Round(2 * len(gains), sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains), kept)
