"""Learns a score for any rules by playing them. `learned` is `greedy` with that score."""

from interpreter.bots.learning.printing import as_hint
from interpreter.bots.learning.rounds import GAMES, Lesson, Round
from interpreter.bots.learning.selfplay import Batch, Samples, play_batch
from interpreter.bots.learning.store import learn, learns_quickly

__all__ = ["GAMES", "Batch", "Lesson", "Round", "Samples", "as_hint", "learn", "learns_quickly", "play_batch"]
