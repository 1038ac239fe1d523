"""At a shared keyboard, what would give a secret away."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.saves import Record
from interpreter.story import Story
from interpreter.terminal.questions import is_kind, reveals

_WORLDS = 200  # Enough that someone who could hold a rare answer nearly always does in one of them.


def _windows(story: Story) -> int:
    return sum(each.kind == "window" for each in story)


def may_answer(record: Record, people: Sequence[str]) -> list[str]:
    """Those who, for all that the mover knows, could answer the last move, in the order of asking.

    They all get the keyboard, so that getting it shows nothing.
    """
    opened = _windows(record.game.story)
    if not opened:
        return []
    (mover, move), before = record.moves[-1], record.positions[-2]
    found: set[str] = set()
    for seed in range(_WORLDS):
        with contextlib.suppress(IllegalMove, RuleFailure):
            game = before.imagine(mover, seed)
            count = _windows(game.apply(mover, move))
            while is_kind(game, "answers") and count <= opened:
                found.add(game.to_act[0])
                count += _windows(game.apply(game.to_act[0], "pass"))
        if found.issuperset(people):
            break
    at = before.players.index(mover) + 1
    return [each for each in before.players[at:] + before.players[:at] if each in found and each in people]


def against_undo(record: Record, player: str, start: int) -> str | None:
    """Why the other people would not let a player go back to the position `start`."""
    if any(mover != player and mover not in record.bots for mover, _ in record.moves[start:]):
        return "someone else has had the keyboard"
    positions = record.positions[start:]
    if any(reveals(before, after, player) for before, after in itertools.pairwise(positions)):
        return "it showed you something that was hidden"
    return None
