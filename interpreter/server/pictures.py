"""What one seat is sent about a position. All of it comes from that seat's own view, story and moves."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any

from interpreter.game import Game, Move
from interpreter.looks import Looks
from interpreter.server.drafts import View, is_picking
from interpreter.server.legend import labels

Picture = dict[str, Any]


def as_data(moves: Sequence[Move]) -> list[dict[str, Any]]:
    return [
        {
            "text": str(move),
            "verb": move.verb,
            "args": [{"kind": each.kind, "name": each.name, "zone": each.zone} for each in move.arguments],
        }
        for move in moves
    ]


def ticket(view: View, moves: Sequence[Move], *counts: int) -> str:
    """Names the choice before a seat, so that a click made at another can be refused.

    A number that counted the table's moves would show every secret pass and pick. This is made only of
    what the seat knows, and leaves out who else is still choosing.
    """
    known = (counts, view["zones"], view["counters"], view["stack"], view["picks"], tuple(moves))
    return hashlib.blake2b(repr(known).encode(errors="replace"), digest_size=8).hexdigest()


def asked(game: Game, view: View) -> dict[str, Any] | None:
    """How to put the question, if the viewer is asked one. Each question has its own move `choose`."""
    question, ruleset = game.pending, game.rules.ruleset
    if not question or view["you"] not in view["question"]["waiting"]:
        return None
    moves = {number: ruleset.moves[number] for number in question.moves}
    if question.chooses:
        finishing = [move.verb for move in moves.values() if not move.choices]
    else:  # Without `until`, every move is final.
        finishing = [moves[number].verb for number in question.finals if question.finals != question.moves]
    return {
        "prompt": view["question"]["prompt"],
        "line": question.pos.brief,
        "worded": question.prompt is not None,
        "finishing": finishing,
        "labels": {move.verb: labels(ruleset, move.choices) for move in moves.values()},
    }


def gauges(looks: Looks, game: Game) -> dict[str, Any]:
    """The numbers beside the zones. They are a spectator's, so they are computed once for all seats."""
    zones = looks.standing(game, None).zones
    return {key: {"progress": at.progress, "goal": at.goal, "total": at.total} for key, at in zones.items()}


def picture(looks: Looks, game: Game, view: View, moves: Sequence[Move], gauges: dict[str, Any]) -> Picture:
    zones = {key: cards for key, cards in view["zones"].items() if cards}
    picking = bool(moves) and is_picking(game, view)
    return {
        "view": view | {"zones": zones},
        "gauges": {key: gauge for key, gauge in gauges.items() if key in zones},
        "moves": as_data(moves),
        "asked": asked(game, view),
        "picking": picking,
        "owed": looks.standing(game, view["you"]).owed if picking else None,
    }
