"""Writes a game down as a scenario."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulelang import limits
from rulelang.parsing.tokens import quote

INDENT = "    "


def move_line(player: str, move: str) -> str:
    return f"{player}: {move}"


def seed_line(seed: int) -> str:
    """Only the last 64 bits of a seed count, so any seed can be written as a number of the language."""
    seed = (seed - limits.SMALLEST_NUMBER) % 2**64 + limits.SMALLEST_NUMBER
    return f"seed {seed}" if seed > limits.SMALLEST_NUMBER else f"seed ({seed + 1} - 1)"


def scenario_text(title: str, players: Sequence[str], seed: int, lines: Iterable[str]) -> str:
    """`lines` are the scenario's own after its seed: `set`, `given`, moves and `expect`, in that order."""
    head = [f"players {', '.join(players)}", *([seed_line(seed)] if seed else [])]
    return f"scenario {quote(title)}:\n" + "".join(f"{INDENT}{line}\n" for line in (*head, *lines))


def ending_line(winners: Sequence[str]) -> str:
    return f"expect winner {', '.join(winners)}" if winners else "expect a drawn game"
