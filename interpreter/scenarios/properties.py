"""What must hold of any position in any game. A scenario names one with `check NAME`.

Each property gives its breaches, and lets a `RuleFailure` through. With `sample`, it does only the
part of its work that the number picks, so whatever a sample finds, the whole check finds too.
"""

from __future__ import annotations

import pickle
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Protocol, TypeVar

from attrs import evolve

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, parse_move, parse_zone
from interpreter.scenarios.breaches import Breach, PlayerMove, Tick, breach, from_error, no_limit
from interpreter.scenarios.dealing import deal
from interpreter.scenarios.leaks import secrets
from interpreter.scenarios.stalling import ending, turns
from rulelang.diagnostics import Diagnostic, listing

T = TypeVar("T")
_MOVES_AHEAD = 10


class Property(Protocol):
    def __call__(self, game: Game, sample: int | None = None, tick: Tick = no_limit) -> Iterator[Breach]: ...


def cards(game: Game, sample: int | None = None, tick: Tick = no_limit) -> Iterator[Breach]:
    """No card has appeared, has vanished or is in two places."""
    found = Counter([card for zone in (game.set_aside, *game.zones().values()) for card in zone])
    wanted = {card.name: card.copies for card in game.rules.ruleset.cards if card.copies}
    if found.items() != wanted.items():
        if extra := found - Counter(wanted):
            yield breach("cards", f"there are too many copies of {listing(extra)}")
        if lost := Counter(wanted) - found:
            yield breach("cards", f"there are too few copies of {listing(lost)}")


def moves(game: Game, sample: int | None = None, tick: Tick = no_limit) -> Iterator[Breach]:
    """Whoever is waited for has a move, each listed move is what its text means, and no other is taken."""
    if not game.over and not game.to_act:
        yield _about_moves("waiting", "the game is not over, and waits for nobody")
    listed = [(player, move) for player in game.players for move in game.legal_moves(player)]
    for player in game.to_act:
        if not game.legal_moves(player):
            yield _about_moves("waiting", f"the game waits for {player}, who has no move")
    for player, move in _some(listed, sample, 4):
        tick()
        try:
            meant = game.resolve(player, str(move))
        except IllegalMove as refused:
            yield _about_moves("text", f"{player}'s move `{move}` is listed, and refused: {refused}")
            continue
        if meant != move:
            yield _about_moves("text", f"the text of {player}'s move `{move}` means `{meant}`")
        elif sample is None:
            game.copy().apply(player, move)
    texts = [
        "pass",
        *(move.verb for move in game.rules.ruleset.moves),
        *(move for _, move in listed[:_MOVES_AHEAD]),
    ]
    anyones = [(player, text) for player in game.players for text in texts]
    yield from _refusals(game, [*_some(anyones, sample, 3), *_some(_with_own_cards(game), sample, 16)], tick)


def _about_moves(subject: str, message: str) -> Breach:
    return Breach("moves", Diagnostic(None, message), subject)


def _some(items: Sequence[T], sample: int | None, count: int) -> Sequence[T]:
    return items if sample is None else random.Random(sample).sample(items, min(len(items), count))


def _with_own_cards(game: Game) -> list[PlayerMove]:
    """What a player who is asked might try: each verb with each card that they hold."""
    unseen = {zone.name for zone in game.rules.ruleset.zones if zone.sight == "owner"}
    found = []
    for player in game.to_act:
        own = {name: cards for name, cards in game.zones().items() if parse_zone(name).owner == player}
        held = [
            card
            for name, cards in own.items()
            if parse_zone(name).name in unseen or not unseen
            for card in cards
        ]
        verbs = (game.question(player) or {}).get("verbs", ())
        found += [(player, f"{verb} {card}") for verb in verbs for card in dict.fromkeys(held)]
    return found


def _refusals(game: Game, tries: Sequence[PlayerMove], tick: Tick) -> Iterator[Breach]:
    before = game.zones(), game.to_act, game.view(None)
    for player, text in tries:
        tick()
        listed, trial = game.legal_moves(player), game.copy()
        tried = parse_move(text)
        if any(move.verb == tried.verb and move.names[: len(tried.names)] == tried.names for move in listed):
            continue
        try:
            trial.apply(player, text)
        except RuleFailure as failure:
            found = from_error(failure)
            message = f"{found.problem.message}, when it explains why {player} cannot `{text}`"
            yield evolve(found, problem=evolve(found.problem, message=message))
        except IllegalMove:
            if (trial.zones(), trial.to_act, trial.view(None)) != before:
                yield _about_moves("refusal", f"{player}'s `{text}` is refused, and changes the game")
        else:
            yield _about_moves("refusal", f"{player}'s `{text}` is not listed, and is not refused")


def appearance(game: Game) -> Any:
    """All that can be told of a position, to compare it with another."""
    sides = [(game.view(player), game.legal_moves(player)) for player in game.players]
    return game.zones(), game.to_act, sides


def copies(game: Game, sample: int | None = None, tick: Tick = no_limit) -> Iterator[Breach]:
    """A copy and a pickle are the same game, go on in the same way, and leave the original alone."""
    before = appearance(game)
    copy, restored, rng = game.copy(), pickle.loads(pickle.dumps(game)), random.Random(0)
    for what, other in (("copy", copy), ("pickle", restored)):
        if appearance(other) != before:
            yield breach("copies", f"a {what} of the game differs from it")
            return
    for _ in range(_MOVES_AHEAD):
        if copy.over:
            break
        tick()
        player = copy.to_act[0]
        move = rng.choice(copy.legal_moves(player))
        if move not in restored.legal_moves(player):
            break
        copy.apply(player, move)
        restored.apply(player, move)
    if appearance(copy) != appearance(restored):
        yield breach("copies", "a copy and a pickle of the game differ after the same moves")
    if appearance(game) != before:
        yield breach("copies", "moves in a copy of the game change the game itself")


PROPERTIES: dict[str, Property] = {
    each.__name__: each for each in (cards, moves, copies, secrets, turns, ending, deal)
}


def complaint(breaches: Iterator[Breach]) -> str | None:
    """The first that is serious, with any advice in a second line."""
    for found in breaches:
        if found.serious:
            advice = found.problem.advice if found.kind == "secrets" else ""
            return f"{found.sentence}\n{advice}" if advice else found.sentence
    return None


def _first(property: Property, game: Game) -> str | None:
    return complaint(property(game))


# Each gives a sentence that says what is wrong, or None.
CHECKS: dict[str, Callable[[Game], str | None]] = {
    name: partial(_first, property) for name, property in PROPERTIES.items()
}
