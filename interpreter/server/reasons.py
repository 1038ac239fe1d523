"""Why a seat cannot make a move, in the rules' own words.

A reason is read off imagined games, which hold no secret. One on which they disagree rests on hidden
cards, and is not given.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, Move
from interpreter.looks import one_line
from interpreter.server.phrases import in_language, phrase

_SEEDS = (1, 2, 3, 4)


def _verbs(game: Game, player: str) -> Iterator[str]:
    """The verbs that take a card first, and that the player is asked for or may use at any time."""
    question = game.question(player) or {"waiting": ()}
    for move in game.rules.ruleset.moves:
        named = move.verb in question["verbs"] if "verbs" in question else move.answers
        takes_card = bool(move.choices) and move.choices[0].source.type.kind == "card"
        if takes_card and ((named and player in question["waiting"]) or move.anytime):
            yield move.verb


def _reason(world: Game, player: str, text: str) -> str | None:
    """None if the move has nothing to do with the card."""
    try:
        world.resolve(player, text)
    except IllegalMove as refused:
        if refused.reason == "illegal" and not (refused.cause and refused.apt):
            return None
        if refused.cause == "answer":
            answering = (world.question(player) or {}).get("kind") == "answers"
            return phrase("not_this_answer" if answering else "only_an_answer")
        if said := one_line(refused.said):
            return said[0].upper() + said[1:] + "." * said[-1].isalnum()
        if refused.cause == "choice":
            return phrase("nothing_to_choose")
    except RuleFailure:
        pass
    return phrase("not_now")


def why_not(game: Game, player: str, legal: Sequence[Move], card: str, zone: str) -> dict[str, str]:
    """The reason for each verb that is closed to a card in the player's sight."""
    if card not in game.view(player)["zones"].get(zone, ()):
        return {}
    firsts = ((move.verb, move.arguments[0]) for move in legal if move.arguments)
    offered = {verb for verb, first in firsts if (first.name, first.zone) == (card, zone)}
    game = game.asking(player)
    verbs = [verb for verb in dict.fromkeys(_verbs(game, player)) if verb not in offered]
    try:
        worlds = [game.imagine(player, seed) for seed in _SEEDS] if verbs else []
    except RuleFailure:
        return {}
    found = {}
    for verb in verbs:
        reasons = {_reason(world, player, f"{verb} {card}@{zone}") for world in worlds}
        if reason := reasons.pop() if len(reasons) == 1 else phrase("not_now"):
            found[verb] = in_language(reason, game.rules.language)
    return found
