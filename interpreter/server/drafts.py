"""Picks that can be changed until they are confirmed.

A draft is tried on an imagined game, so trying one tells the player nothing new.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from interpreter.errors import RuleFailure
from interpreter.game import Game, Move
from interpreter.game.questions import still_picking
from rulelang.ir import model as m

View = dict[str, Any]


@frozen
class Draft:
    picks: tuple[Move, ...]  # Those of the wanted moves that can be made, in order.
    options: tuple[Move, ...]  # What could come next; nothing if the draft is complete.
    question: dict[str, Any] | None = None  # The one that those moves answer.


def is_picking(game: Game, view: View) -> bool:
    """Whether the viewer is asked for one card at a time, by one verb; any other verbs stand alone."""
    question = view["question"]
    if not question or view["you"] not in question["waiting"]:
        return False
    verbs = question.get("verbs", ())
    taking = [move for move in game.rules.ruleset.moves if move.verb in verbs and move.choices]
    return (
        len(taking) == 1
        and taking[0].performs is None
        and [choice.source.type for choice in taking[0].choices] == [m.CARDS]
    )


def goes_on(before: View, game: Game) -> bool:
    """Whether the player who has just moved can add to the same draft."""
    return (
        is_picking(game, before)
        and still_picking(before, game)
        and is_picking(game, game.view(before["you"]))
    )


def try_out(game: Game, player: str, wanted: Sequence[str]) -> Draft:
    """A wanted move that cannot be made is left out, so that any pick can be taken back."""
    game = game.imagine(player)
    picks: list[Move] = []
    for text in wanted:
        move = next((move for move in game.legal_moves(player) if move == text), None)
        if move is None:
            continue
        picks.append(move)
        before = game.view(player)
        try:
            game.apply(player, move)
        except RuleFailure:  # It may not fail in the real game.
            return Draft(tuple(picks), ())
        if not goes_on(before, game):
            return Draft(tuple(picks), ())
    question = game.view(player)["question"]
    options = (move for move in game.legal_moves(player) if move.verb in question.get("verbs", ()))
    return Draft(tuple(picks), tuple(options), question)
