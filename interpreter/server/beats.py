"""Cuts the story of a move at each window, so that a table can tell it a piece at a time."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import Factory, frozen

from interpreter.game import Game, parse_move
from interpreter.server.scenes import Gauges, Scene, scenes

Line = dict[str, str]  # `kind` is say, turn, end or reveal: a sentence about sealed picks as they open.


@frozen
class Beat:
    lines: dict[str, list[Line]]  # What each viewer is told.
    window: Game | None  # If the beat ends at a window, the table as it stood there.
    scenes: dict[str, list[Scene]] = Factory(dict)  # Their `told` counts from the start of the beat.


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
    """The beats of the player's move from `before` to `game`, or without `before` those of the set-up."""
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


def add_scenes(
    found: Sequence[Beat], game: Game, before: Game, player: str, move: str, gauges: Gauges
) -> None:
    """Each beat is cut by itself, so its scenes are the same whether or not a secret pass came before it."""
    stills = before.stills(player, move)
    ends = [beat.window or game for beat in found]
    for viewer in found[0].lines:
        steps: list[list[tuple[Game, int]]] = [[] for _ in found]
        for still in stills:
            at = told = 0
            for happening in still.story.told_to(viewer):
                at, told = (
                    (at + 1, 0) if happening.kind == "window" else (at, told + (happening.kind != "move"))
                )
            steps[at].append((still, min(told, len(found[at].lines[viewer]))))
        for beat, start, end, own in zip(found, [before, *ends], ends, steps, strict=False):
            beat.scenes[viewer] = scenes(viewer, start, [*own, (end, len(beat.lines[viewer]))], gauges)
