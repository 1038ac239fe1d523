"""Keeps secrets at a shared keyboard: who must be handed it, and which moves cannot be undone."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, Story
from interpreter.play.record import Record
from interpreter.terminal.questions import is_kind, reveals

_WORLDS = 200  # Imagined games to sample: enough that even a rare answer is nearly always dealt in one.


def _windows(story: Story) -> int:
    return sum(each.kind == "window" for each in story)


def may_answer(record: Record, people: Sequence[str], at: int) -> list[str]:
    """Those who, for all that the mover knows, could answer the move that led to `at`, in order.

    They all get the keyboard, so that getting it shows nothing.
    """
    opened = _windows(record.positions[at].story) if at else 0
    if not opened:
        return []
    (mover, move), before = record.moves[at - 1], record.positions[at - 1]
    found: dict[str, int] = {}  # The first of the move's windows in which each could be asked.
    for seed in range(_WORLDS):
        with contextlib.suppress(IllegalMove, RuleFailure):
            game = before.imagine(mover, seed)
            count = _windows(game.apply(mover, move))
            while is_kind(game, "answers") and count <= opened:
                found[game.to_act[0]] = min(count, found.get(game.to_act[0], count))
                count += _windows(game.apply(game.to_act[0], "pass"))
        if all(found.get(each) == 1 for each in people):
            break
    left = before.players.index(mover) + 1
    seats = (
        each for each in before.players[left:] + before.players[:left] if each in found and each in people
    )
    return sorted(seats, key=found.__getitem__)


def last_open_move(record: Record) -> int:
    """The position after the last public move. A pass in an answer window is secret."""
    at = len(record.moves)
    while at and record.moves[at - 1][1].verb == "pass" and is_kind(record.positions[at - 1], "answers"):
        at -= 1
    return at


def against_undo(record: Record, player: str, start: int) -> str | None:
    """Why the other people would not let a player go back to the position `start`."""
    if any(mover != player and mover not in record.bots for mover, _ in record.moves[start:]):
        return record.game.rules.language.tr("someone else has had the keyboard")
    positions = (record.positions[at] for at in range(start, len(record.positions)))
    if any(reveals(before, after, player) for before, after in itertools.pairwise(positions)):
        return record.game.rules.language.tr("it showed you something that was hidden")
    if any(_could_go_otherwise(record, player, at) for at in range(start, len(record.moves))):
        return record.game.rules.language.tr("it showed you something that was hidden, or left to chance")
    return None


def _could_go_otherwise(record: Record, player: str, at: int) -> bool:
    """Whether the player could not have foreseen what a move told them, such as the roll of a die."""

    def outcome(game: Game) -> object:
        view = game.view(player)
        return [each.text for each in game.story.told_to(player)], view["counters"], view["stack"]

    real = outcome(record.positions[at + 1])
    for seed in range(_WORLDS):
        with contextlib.suppress(IllegalMove, RuleFailure):
            game = record.positions[at].imagine(player, seed)
            game.apply(*record.moves[at])
            if outcome(game) != real:
                return True
    return False
