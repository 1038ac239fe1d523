"""Cuts the story of a move at each window, so that a table can tell it a piece at a time."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from interpreter.game import Game, parse_move

Line = dict[str, str]  # `kind` is say, turn, end or reveal: a sentence about sealed picks as they open.


@frozen
class Beat:
    lines: dict[str, list[Line]]  # What each viewer is told.
    window: Game | None  # If the beat ends at a window, the table as it stood there.


def _reveals(before: Game, player: str, after: Game) -> bool:
    """Whether a player's move was the last of a sealed question."""
    asked = before.question(player)
    if not asked or asked["kind"] != "sealed" or before.to_act != (player,):
        return False
    move = next(each.text for each in after.story.told_to(player) if each.kind == "move")
    return parse_move(move).verb in asked["verbs"] and (
        len(after.view(player)["picks"]) <= len(before.view(player)["picks"])
    )


def beats(viewers: Sequence[str], game: Game, before: Game | None = None, player: str = "") -> list[Beat]:
    """Those of the player's move that led from `before` to `game`, or else those of the set-up."""
    found = [Beat({viewer: [] for viewer in viewers}, window) for window in (*game.windows(), None)]
    reveals = before is not None and _reveals(before, player, game)
    for viewer in viewers:
        at, revealing = 0, reveals
        for happening in game.story.told_to(viewer):
            revealing = revealing and happening.kind in ("move", "say")
            if happening.kind == "window":
                at += 1
            elif happening.kind != "move":
                kind = "reveal" if revealing else happening.kind
                found[at].lines[viewer].append({"kind": kind, "text": happening.text})
    return found
