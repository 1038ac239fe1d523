"""What a person is being asked, and which of their moves are picks that can still be taken back."""

from __future__ import annotations

from interpreter.game import Game, Move
from interpreter.game.questions import asked_moves, sees_new_cards, still_picking
from interpreter.looks import looks
from interpreter.play.record import Record


def closing_move(game: Game, player: str) -> Move | None:
    """The one bare verb that ends the question or lets it pass, if there is one."""
    question = game.question(player) or {}
    verbs = ["pass"] if question.get("kind") == "answers" else question.get("finishing", ())
    found = [move for move in asked_moves(game, player) if move.verb in verbs]
    if chooses_several(game):  # Its last pick would end it too.
        found = [move for move in found if not move.arguments]
    return found[0] if len(found) == 1 and not found[0].arguments else None


def is_kind(game: Game, kind: str) -> bool:
    return (game.question(None) or {}).get("kind") == kind


def owed(game: Game, player: str) -> int | None:
    return looks(game.rules).standing(game, player).owed if is_kind(game, "move") else None


def chooses_several(game: Game) -> bool:
    return game.pending is not None and game.pending.picks is not None


def gathers(game: Game, player: str) -> bool:
    """Whether the question is for several picks that count together."""
    return is_kind(game, "sealed") or chooses_several(game) or owed(game, player) is not None


def reveals(before: Game, after: Game, player: str) -> bool:
    """Whether the player has learnt anything that was hidden."""
    if is_kind(before, "sealed") and not after.view(player)["picks"]:
        return True
    opened = any(each.kind == "window" for each in after.story)
    return opened or sees_new_cards(before.view(player), after.view(player))


def is_pick(before: Game, after: Game, player: str) -> bool:
    """Whether a move only added to something that the player is still putting together."""
    if not still_picking(before.view(player), after):
        return False
    if is_kind(before, "sealed"):
        return True
    if chooses_several(before):
        return len(after.view(player)["picks"]) > len(before.view(player)["picks"])
    if debt := owed(before, player):
        return (owed(after, player) or debt) < debt
    # Otherwise it must fill in an event and leave the table as it was.
    old, new = before.view(player), after.view(player)
    inside = bool(old["stack"]) and old["stack"][-1]["event"] != "turn"
    return inside and not after.story and old["zones"] == new["zones"] and not gathers(after, player)


def was_choice(record: Record, at: int) -> bool:
    """Whether the player who moved from the position `at` had any other move to choose."""
    player, move = record.moves[at]
    return asked_moves(record.positions[at], player) != [move]


def first_pick(record: Record, player: str, end: int | None = None) -> int:
    """The index of the first move in the player's run of picks that ends at `end`, or at the last move."""
    at = len(record.moves) if end is None else end
    positions = record.positions
    while at and record.moves[at - 1][0] == player and is_pick(positions[at - 1], positions[at], player):
        at -= 1
    return at
