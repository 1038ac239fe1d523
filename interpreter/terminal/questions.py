"""What a person is being asked, and which of their moves are picks that can still be taken back."""

from __future__ import annotations

from collections import Counter

from interpreter.game import Game, Move
from interpreter.looks import looks
from interpreter.play.saves import Record


def asked_moves(game: Game, player: str) -> list[Move]:
    """The moves that answer the question, without those that only interrupt it."""
    question = game.question(player)
    if question is None or player not in question["waiting"]:
        return []
    anytime = {move.verb for move in game.rules.ruleset.moves if move.anytime and not move.answers}
    anytime -= set(question.get("verbs", ()))
    return [move for move in game.legal_moves(player) if move.verb not in anytime]


def closing_move(game: Game, player: str) -> Move | None:
    """The one bare verb that ends the question or lets it pass, if there is one."""
    question = game.question(player) or {}
    verbs = ["pass"] if question.get("kind") == "answers" else question.get("finishing", ())
    found = [move for move in asked_moves(game, player) if move.verb in verbs]
    return found[0] if len(found) == 1 and not found[0].arguments else None


def is_kind(game: Game, kind: str) -> bool:
    return (game.question(None) or {}).get("kind") == kind


def owed(game: Game, player: str) -> int | None:
    return looks(game.rules).standing(game, player).owed if is_kind(game, "move") else None


def gathers(game: Game, player: str) -> bool:
    """Whether the question is for several picks that count together."""
    return is_kind(game, "sealed") or owed(game, player) is not None


def reveals(before: Game, after: Game, player: str) -> bool:
    """Whether the player has learnt anything that was hidden."""

    def seen(game: Game) -> Counter[str]:
        return Counter(card for cards in game.view(player)["zones"].values() for card in cards if card)

    if is_kind(before, "sealed") and not after.view(player)["picks"]:
        return True
    return bool(seen(after) - seen(before)) or any(each.kind == "window" for each in after.story)


def is_pick(before: Game, after: Game, player: str) -> bool:
    """Whether a move only added to something that the player is still putting together."""
    if player not in after.to_act or (before.turn, before.depth) != (after.turn, after.depth):
        return False
    if is_kind(before, "answers") or reveals(before, after, player):
        return False
    if is_kind(before, "sealed"):
        return len(after.view(player)["picks"]) > len(before.view(player)["picks"])
    if debt := owed(before, player):
        return (owed(after, player) or debt) < debt
    # Otherwise it must fill in an event and leave the table as it was.
    old, new = before.view(player), after.view(player)
    inside = bool(old["stack"]) and old["stack"][-1]["event"] != "turn"
    return inside and not after.story and old["zones"] == new["zones"] and not gathers(after, player)


def was_choice(record: Record, at: int) -> bool:
    """Whether the move from the position `at` was more than the only answer."""
    player, move = record.moves[at]
    return asked_moves(record.positions[at], player) != [move]


def first_pick(record: Record, player: str, end: int | None = None) -> int:
    """Where the picks begin that the player had made after `end` moves, or has made by now."""
    at = len(record.moves) if end is None else end
    positions = record.positions
    while at and record.moves[at - 1][0] == player and is_pick(positions[at - 1], positions[at], player):
        at -= 1
    return at
