"""Learns a score for any rules by playing them. `learned` is `greedy` with that score."""

from interpreter.bots.learning.printing import as_hint
from interpreter.bots.learning.rounds import GAMES, Lesson, Round, in_pool, in_this_process
from interpreter.bots.learning.store import learn, learns_quickly

__all__ = ["GAMES", "Lesson", "Round", "as_hint", "in_pool", "in_this_process", "learn", "learns_quickly"]
