"""What a bot is given, and what it gives."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from interpreter.bots.positions import Asked, asked, checksum
from interpreter.game import Game, Move


class Seat:
    """One player's side of a game."""

    def __init__(self, game: Game, player: str) -> None:
        self.__game, self.player = game.copy(), player

    @property
    def moves(self) -> Sequence[Move]:
        return self.__game.legal_moves(self.player)

    @property
    def turn(self) -> int:
        return self.__game.turn

    def asked(self) -> Asked:
        return asked(self.__game)

    def checksum(self) -> int:
        return checksum(self.__game, self.player)

    def view(self) -> dict[str, Any]:
        return self.__game.view(self.player)

    def imagine(self, seed: int = 0, picks: bool = True) -> Game:
        """As `Game.imagine`."""
        return self.__game.imagine(self.player, seed, picks)


class Bot(Protocol):
    def choose(self, seat: Seat) -> str:
        """One of `seat.moves`."""
