"""Fits a review's lesson to the time that there is for it.

Its size is first chosen by the speed of `greedy`. Bots that take up a new card can make games many times
longer, so the speed is watched, and a lesson that would overrun gives way to a smaller one.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

from interpreter.bots.learning.timing import most_timing_games
from interpreter.game import Rules
from interpreter.studies.review import pilot

# The games to learn from. There are few sizes, so that the next review finds the lesson in the cache.
_LESSONS = (60, 100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000, 3000, 4500, 6000, 9000)
_TRAINING_COST = 1.2  # Of a game of learning, with its share of the fitting, in plain games.
_WINDOW = 0.2  # The speed is taken over this share of the time allowed, since the games pause for each fit.
_PILOT_GAMES_FOR_ONE = 2  # They run about so much faster than games of learning do, with those pauses.


def _games(rules: Rules, lesson: int) -> int:
    """Of a lesson with its trials and pilot studies, in games of learning."""
    pilots = pilot.usual_games(rules, lesson) // _PILOT_GAMES_FOR_ONE
    return lesson + most_timing_games(rules, lesson) + pilots


def _cost(rules: Rules, lesson: int) -> float:
    """In plain games."""
    return (lesson + most_timing_games(rules, lesson)) * _TRAINING_COST + pilot.usual_games(rules, lesson)


def largest_lesson(rules: Rules, plain_games: float) -> int:
    """The one that takes no longer than so many games do, or 0."""
    return max((each for each in _LESSONS if _cost(rules, each) <= plain_games), default=0)


class TooSlow(Exception):
    def __init__(self, games_a_second: float) -> None:
        self.games_a_second = games_a_second


class Pace:
    """Counts a lesson's games. It raises `TooSlow` if the rest would end too late at the recent speed."""

    def __init__(
        self, rules: Rules, lesson: int, deadline: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._total, self._deadline, self._clock = _games(rules, lesson), deadline, clock
        self._window = _WINDOW * (deadline - clock())
        self._marks = deque([(clock(), 0)])  # Moments, each with the games played by then.

    def add_pilot(self, games: int) -> None:
        self.add(games // _PILOT_GAMES_FOR_ONE)

    def add(self, games: int) -> None:
        now, marks = self._clock(), self._marks
        played = marks[-1][1] + games
        marks.append((now, played))
        while len(marks) > 2 and marks[1][0] < now - self._window:
            marks.popleft()
        began, before = marks[0]
        if now - began > self._window and played > before:
            speed = (played - before) / (now - began)
            if self._total - played > speed * (self._deadline - now):
                raise TooSlow(speed)
