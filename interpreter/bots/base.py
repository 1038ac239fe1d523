"""Bots by name, and a game between them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from interpreter import chance
from interpreter.bots.greedy import GreedyBot
from interpreter.bots.own import OwnBot
from interpreter.bots.search import SearchBot
from interpreter.bots.seat import Bot as Bot
from interpreter.bots.seat import Seat as Seat
from interpreter.game import Game, Move, Story
from rulelang.diagnostics import listing, misuse, nearest
from rulelang.source import fold


class RandomBot:
    def __init__(self, seed: int) -> None:
        self._rng = chance.derive(seed)

    def choose(self, seat: Seat) -> str:
        moves = seat.moves
        self._rng, index = chance.below(self._rng, len(moves))
        return moves[index]


BOTS: dict[str, Callable[[int], Bot]] = {"random": RandomBot, "greedy": GreedyBot, "search": SearchBot}
NAMES = tuple(BOTS)
DEFAULT = "greedy"
HELP = "random, greedy, search, search=500 (iterations), search=2s (seconds) or your own as module:name"


def is_shipped(name: str) -> bool:
    """Whether making the bot runs no code but ours."""
    return ":" not in name and name.lower().partition("=")[0] in BOTS


def bot_names(text: str) -> tuple[str, ...]:
    """The bots in a list with commas. Only the name of a user's bot has a letter case."""
    names = (name.strip() for name in text.split(","))
    return tuple(name if ":" in name else fold(name) for name in names)


def make_bot(name: str, seed: int) -> Bot:
    """A name with a colon imports the user's code."""
    kind, equals, budget = name.lower().partition("=")
    if re.fullmatch(r"search:[\d.]+s?", name.lower()):
        raise misuse("a budget follows `=`", name.replace(":", "="))
    if ":" in name:
        return OwnBot(name, seed)
    if kind not in BOTS:
        known = listing([*BOTS, "your own as `module:name`"])
        raise misuse(f"there is no bot called `{name}`: the bots are {known}", nearest(kind, BOTS))
    if not equals:
        return BOTS[kind](seed)
    if kind != "search":
        raise misuse(f"`{kind}` takes no budget: only `search` does")
    if re.fullmatch(r"[0-9]{1,9}", budget) and int(budget):
        return SearchBot(seed, iterations=int(budget))
    if re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,9}s", budget) and float(budget[:-1]):
        return SearchBot(seed, seconds=float(budget[:-1]))
    raise misuse(
        f"`{budget}` is not a budget: give iterations, as in `search=500`, or seconds, as in `search=1.5s`"
    )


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
