"""What bots and front ends need to know of the pending question, worked out from views and moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from interpreter.game.game import Game
from interpreter.game.moves import Move


def asked_moves(game: Game, player: str, question: Mapping[str, Any] | None = None) -> Sequence[Move]:
    """The moves that answer the question, without those that only interrupt it.

    A caller that already has `game.question(player)` can pass it, which saves time.
    """
    question = question or game.question(player)
    if not question or player not in question.get("waiting", ()):
        return []
    verbs = question.get("verbs") or [
        "pass",
        *(move.verb for move in game.rules.ruleset.moves if move.answers),
    ]
    return [move for move in game.legal_moves(player) if move.verb in verbs]


def sees_new_cards(before: Mapping[str, Any], after: Mapping[str, Any]) -> bool:
    """Whether the later of a player's two views shows a card that the earlier did not."""
    old, new = (
        Counter(card for cards in view["zones"].values() for card in cards if card)
        for view in (before, after)
    )
    return bool(new - old)


def still_picking(before: Mapping[str, Any], game: Game) -> bool:
    """Whether the player who has just moved is still making the same choice, and has learnt nothing.

    `before` is their view before the move. Such a move can be taken back without giving a secret away.
    """
    player, kind = before["you"], before["question"]["kind"]
    if kind == "answers" or player not in game.to_act:
        return False
    after = game.view(player)
    return (
        after["question"]["kind"] == kind
        and (kind != "sealed" or len(after["picks"]) > len(before["picks"]))
        and all(each.kind in ("say", "move") for each in game.story)
        and [each["event"] for each in after["stack"]] == [each["event"] for each in before["stack"]]
        and not sees_new_cards(before, after)
    )
