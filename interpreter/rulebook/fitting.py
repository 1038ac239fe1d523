"""Chooses font sizes that fit a text to its box without JavaScript, by overestimating how it wraps.

Lengths are in millimetres on a card of full size. The widths are those of Arial and Helvetica.
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Sequence

from attrs import frozen

_WIDTHS = {
    letter: width
    for letters, width in ((" ijlI.,:;'!/ft", 0.29), ("r()-", 0.35), ("mwM", 0.85), ("W@%", 1.02))
    for letter in letters
}


def _width(letter: str) -> float:
    """In ems."""
    if letter.isascii():
        return _WIDTHS.get(letter, 0.76 if letter.isupper() else 0.57 if letter.isalnum() else 0.68)
    if unicodedata.combining(letter):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.05 if letter.isalpha() else 1.3
    return 0.7 if letter.islower() else 1.0


@frozen
class Box:
    width: float
    height: float
    sizes: Sequence[float]  # Largest first.
    leading: float = 1.25
    weight: float = 1  # How much wider than regular the type is.
    breaks: str = " "  # A pattern for where a line may end.

    def _words(self, text: str, size: float) -> list[tuple[float, float]]:
        """The widths of the gap before each word, and of the word."""
        words = [word for each in text.split() for word in enumerate(re.split(self.breaks, each))]
        scale = size * self.weight
        return [((n == 0) * _width(" ") * scale, sum(map(_width, word)) * scale) for n, word in words]

    def holds(self, text: str, size: float) -> bool:
        lines = sum(max(1, self._lines(each, size)) for each in text.split("\n")) if text else 0
        return lines * size * self.leading <= self.height

    def _lines(self, text: str, size: float) -> int:
        lines, used = 0, math.inf
        for gap, width in self._words(text, size):
            used += gap + width
            if used > self.width:
                # A word that is wider than the box breaks anywhere, and wastes up to a letter in each line.
                more = 1 if width <= self.width else math.ceil(width / (self.width - size))
                lines, used = lines + more, width if more == 1 else self.width
        return lines

    def step(self, text: str) -> int:
        """The position of the largest size that holds the text, with its words whole if any size does."""
        fits = [n for n, size in enumerate(self.sizes) if self.holds(text, size)] or [len(self.sizes) - 1]
        whole = (n for n in fits if all(width <= self.width for _, width in self._words(text, self.sizes[n])))
        return next(whole, fits[0])

    def cut(self, text: str, ending: str = "…") -> str:
        """The text or, if the smallest size cannot hold it, as much as it can with the ending."""
        size = self.sizes[-1]
        if self.holds(text, size):
            return text
        low, high = 0, len(text)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if self.holds(text[:middle] + ending, size) else (low, middle - 1)
        return (text[:low].rpartition(" ")[0] or text[:low]) + ending
