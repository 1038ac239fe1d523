"""Picks that can be changed until they are confirmed.

A draft is tried on an imagined game, so trying one tells the player nothing new.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from interpreter.errors import RuleFailure
from interpreter.game import Game, Move
from interpreter.game.questions import asked_moves, still_picking
from rulelang.ir import model as m

View = dict[str, Any]


@frozen
class Draft:
    picks: tuple[Move, ...]  # Those of the wanted moves that can be made, in order.
    options: tuple[Move, ...]  # What could come next; nothing if the draft is complete.
    game: Game | None = None  # The imagined game in which those are asked for.


def is_picking(game: Game, view: View) -> bool:
    """Whether the viewer is asked for one card at a time, by one verb; any other verbs stand alone."""
    question = game.pending
    if not question or view["you"] not in view["question"]["waiting"]:
        return False
    taking = [move for number in question.moves if (move := game.rules.ruleset.moves[number]).choices]
    return (
        len(taking) == 1
        and taking[0].performs is None
        and [choice.source.type for choice in taking[0].choices] == [m.CARDS]
    )


def goes_on(before: View, game: Game) -> bool:
    """Whether the player who has just picked a card can add to the same draft, from cards that they see."""
    if not still_picking(before, game) or not is_picking(game, view := game.view(before["you"])):
        return False
    cards = (card for move in asked_moves(game, view["you"], view["question"]) for card in move.arguments)
    return all(card.name in view["zones"].get(card.zone, ()) for card in cards)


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
    return Draft(tuple(picks), tuple(asked_moves(game, player)), game)
