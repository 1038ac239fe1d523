"""The pause at a window. It runs the same course whether nobody, one player or several hold an answer."""

from __future__ import annotations

from attrs import Factory, define

from interpreter.errors import RuleFailure
from interpreter.game import Game, Move

PASS = "pass"
OPEN, EXTENDED, AWAY = "open", "extended", "away"  # AWAY: it waits a while for somebody to come back.


@define
class Holder:
    """A player with an answer. The engine asks them in turn, but at a table they all choose at once."""

    game: Game  # As it would be if those before them passed.
    moves: tuple[Move, ...]


@define
class Pause:
    number: int
    game: Game  # What everybody is shown.
    holders: dict[str, Holder]  # In the order in which the rules ask them.
    phase: str = OPEN
    starts: int = 0  # How often the clock has started afresh.
    chosen: dict[str, str] = Factory(dict)
    thinking: set[str] = Factory(set)  # Those who have asked for more time, and not chosen since.

    def moves(self, player: str) -> tuple[Move, ...]:
        return self.holders[player].moves if player in self.holders else ()

    def answers(self) -> list[tuple[str, str]]:
        """The moves to make when time is up. The first answer closes the window; later ones are not spent."""
        made = []
        for player in self.holders:
            made.append((player, self.chosen.get(player, PASS)))
            if made[-1][1] != PASS:
                break
        return made


def holders(game: Game) -> dict[str, Holder]:
    """Everybody whom the game would ask about the window at which it waits."""
    answering = {move.verb for move in game.rules.ruleset.moves if move.answers}
    found: dict[str, Holder] = {}
    game = game.copy()
    while (game.question(None) or {}).get("kind") == "answers" and game.to_act[0] not in found:
        player = game.to_act[0]
        try:
            moves = tuple(move for move in game.legal_moves(player) if move.verb in answering)
            found[player] = Holder(game.copy(), moves)
            if any(happening.kind == "window" for happening in game.apply(player, PASS)):
                break
        except RuleFailure:  # It is reported when the pause ends and the move is really made.
            break
    return found
