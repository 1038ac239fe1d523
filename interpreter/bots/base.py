"""What a bot is given and what it gives, and a game between bots."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol

from interpreter import chance
from interpreter.bots.greedy import GreedyBot
from interpreter.bots.seat import Seat as Seat
from interpreter.game import Game
from interpreter.moves import Move
from interpreter.story import Story
from rulelang.diagnostics import listing, misuse, nearest


class Bot(Protocol):
    def choose(self, seat: Seat) -> str:
        """One of `seat.moves`."""


class RandomBot:
    def __init__(self, seed: int) -> None:
        self._rng = chance.derive(seed)

    def choose(self, seat: Seat) -> str:
        moves = seat.moves
        self._rng, index = chance.below(self._rng, len(moves))
        return moves[index]


BOTS: dict[str, Callable[[int], Bot]] = {"random": RandomBot, "greedy": GreedyBot}
DEFAULT = "greedy"


def make_bot(name: str, seed: int) -> Bot:
    if name.lower() not in BOTS:
        raise misuse(f"there is no bot called `{name}`: the bots are {listing(BOTS)}", nearest(name, BOTS))
    return BOTS[name.lower()](seed)


def make_bots(names: Sequence[str], players: Sequence[str], seed: int) -> dict[str, Bot]:
    """A bot for each player, from one name for each or one for all."""
    if len(names) not in (1, len(players)):
        raise misuse(f"name one bot for all the seats, or one for each of the {len(players)}")
    return {
        player: make_bot(names[seat % len(names)], chance.derive(seed, seat))
        for seat, player in enumerate(players)
    }


def play_out(game: Game, bots: Mapping[str, Bot]) -> Iterator[tuple[str, Move, Story]]:
    """Play to the end, giving each move as it is made."""
    while not game.over:
        player = game.to_act[0]
        choice = bots[player].choose(Seat(game, player))
        move = choice if isinstance(choice, Move) else game.resolve(player, choice)
        yield player, move, game.apply(player, move)
