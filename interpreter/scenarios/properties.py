"""What must hold of any position in any game. A scenario names one with `check NAME`.

Each check gives a sentence that says what is wrong, or None.
"""

from __future__ import annotations

import pickle
from collections import Counter
from collections.abc import Callable

from interpreter.errors import IllegalMove
from interpreter.game import Game
from rulelang.diagnostics import listing

_IMAGININGS = 8


def cards(game: Game) -> str | None:
    """No card has appeared or is in two places. A scenario may have set some aside."""
    found = Counter(card for zone in game.zones().values() for card in zone)
    extra = found - Counter({card.name: card.copies for card in game.rules.ruleset.cards})
    return f"there are too many copies of {listing(extra)}" if extra else None


def moves(game: Game) -> str | None:
    """Whoever is waited for has a move, and every listed move applies and is what its text means."""
    for player in game.players:
        listed = game.legal_moves(player)
        if player in game.to_act and not listed:
            return f"the game waits for {player}, who has no move"
        for move in listed:
            try:
                if game.resolve(player, str(move)) != move:
                    return f"the text of {player}'s move `{move}` means another move"
            except IllegalMove as refused:
                return f"{player}'s move `{move}` is listed, and refused: {refused}"
            game.copy().apply(player, move)
    return None


def copies(game: Game) -> str | None:
    """A copy and a pickle are the same game."""
    for what, other in (("copy", game.copy()), ("pickle", pickle.loads(pickle.dumps(game)))):
        if other.zones() != game.zones() or any(_differences(game, other, player) for player in game.players):
            return f"a {what} of the game differs from it"
    return None


def secrets(game: Game) -> str | None:
    """No view and no list of moves depends on what that player may not know."""
    for player in game.players:
        for seed in range(_IMAGININGS):
            if what := _differences(game, game.imagine(player, seed), player):
                return f"{player}'s {what} on cards that {player} cannot see"
    return None


def _differences(game: Game, other: Game, player: str) -> str | None:
    if sorted(game.legal_moves(player)) != sorted(other.legal_moves(player)):
        return "moves depend"
    return "view depends" if game.view(player) != other.view(player) else None


CHECKS: dict[str, Callable[[Game], str | None]] = {
    "cards": cards,
    "copies": copies,
    "moves": moves,
    "secrets": secrets,
}
