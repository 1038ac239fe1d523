"""Bots by name, and a game between them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from interpreter import chance
from interpreter.bots.greedy import GreedyBot
from interpreter.bots.learned import LearnedBot
from interpreter.bots.learning import Lesson, learn, learns_quickly
from interpreter.bots.learning.rounds import OnGames, Runner, in_this_process
from interpreter.bots.native.twins import Kind, Twin
from interpreter.bots.own import OwnBot
from interpreter.bots.search import SearchBot
from interpreter.bots.seat import Bot as Bot
from interpreter.bots.seat import Seat as Seat
from interpreter.game import Game, Move, Rules, Story
from rulelang.diagnostics import listing, misuse, nearest
from rulelang.source import fold


class RandomBot:
    def __init__(self, seed: int) -> None:
        self._rng = chance.derive(seed)

    def choose(self, seat: Seat) -> str:
        moves = seat.moves
        self._rng, index = chance.below(self._rng, len(moves))
        return moves[index]


BOTS: dict[str, Callable[[int], Bot]] = {
    "random": RandomBot,
    "greedy": GreedyBot,
    "search": SearchBot,
    "learned": LearnedBot,
}
NAMES = tuple(BOTS)
DEFAULT = "greedy"
HELP = (
    "random, greedy, learned, learned=3000 (games to learn from), search, search=500 (iterations), "
    "search=2s (seconds) or your own as module:name"
)


def default_for(rules: Rules, players: int) -> str:
    """The bot to seat against people: `learned` for a variant, if they need wait only seconds for it."""
    variant = not all(layer.base for layer in rules.loaded.merged.layers)
    return "learned" if variant and learns_quickly(rules, players) else DEFAULT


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
    if re.fullmatch(r"(search|learned):[\d.]+s?", name.lower()):
        raise misuse("a budget follows `=`", name.replace(":", "="))
    if ":" in name:
        return OwnBot(name, seed)
    if kind not in BOTS:
        known = listing([*BOTS, "your own as `module:name`"])
        raise misuse(f"there is no bot called `{name}`: the bots are {known}", nearest(kind, BOTS))
    if not equals:
        return BOTS[kind](seed)
    if kind == "learned":
        if found := re.fullmatch(r"([1-9][0-9]{0,5})(?:@(-?[0-9]{1,20}))?", budget):
            return LearnedBot(seed, int(found[1]), int(found[2] or 0))
        raise misuse(
            f"`{budget}` is not a budget: give the games to learn from, below a million, as in "
            "`learned=3000`, or with a seed, as in `learned=3000@7`"
        )
    if kind != "search":
        raise misuse(f"`{kind}` takes no budget: only `search` and `learned` do")
    if re.fullmatch(r"[0-9]{1,9}", budget) and int(budget):
        return SearchBot(seed, iterations=int(budget))
    if re.fullmatch(r"[0-9]{0,9}\.?[0-9]{1,9}s", budget) and float(budget[:-1]):
        return SearchBot(seed, seconds=float(budget[:-1]))
    raise misuse(
        f"`{budget}` is not a budget: give iterations, as in `search=500`, or seconds, as in `search=1.5s`"
    )


def lessons_for(
    names: Sequence[str],
    rules: Rules,
    players: int,
    run: Runner = in_this_process,
    progress: OnGames = lambda games: None,
    engine: str = "auto",
    tell: Callable[[str], None] = lambda text: None,
) -> dict[str, Lesson]:
    """What each `learned` among the names learns, by name. It can be pickled, and handed to `make_bots`."""
    return {
        name: learn(rules, players, bot.games, bot.learning_seed, run, progress, engine, tell)
        for name, bot in learners(names).items()
    }


def learners(names: Sequence[str]) -> dict[str, LearnedBot]:
    bots = {name: make_bot(name, 0) for name in names if is_shipped(name)}
    return {name: bot for name, bot in bots.items() if isinstance(bot, LearnedBot)}


def make_bots(
    names: Sequence[str], players: Sequence[str], seed: int, lessons: Mapping[str, Lesson] | None = None
) -> dict[str, Bot]:
    """A bot for each player, from one name for each or one for all."""
    if len(names) not in (1, len(players)):
        raise misuse(f"name one bot for all the seats, or one for each of the {len(players)}")
    bots = {}
    for seat, player in enumerate(players):
        name = names[seat % len(names)]
        bot = bots[player] = make_bot(name, chance.derive(seed, seat))
        if lessons and name in lessons and isinstance(bot, LearnedBot):
            bot.weights = lessons[name].weights
    return bots


def twins_of(names: Sequence[str], lessons: Mapping[str, Lesson] | None = None) -> list[Twin] | None:
    """The bots as C knows them. None if one is a user's own, or has a budget in seconds.

    A `learned` that is not in `lessons` comes without its weights, which is enough to choose an engine.
    """
    twins = []
    for name in names:
        bot = make_bot(name, 0) if is_shipped(name) else None
        if isinstance(bot, SearchBot) and bot.iterations:
            twins.append(Twin(Kind.SEARCH, iterations=bot.iterations))
        elif isinstance(bot, LearnedBot) and lessons and name in lessons:
            twins.append(Twin(Kind.GREEDY, lessons[name].weights))
        elif bot and not isinstance(bot, SearchBot):
            twins.append(Twin(Kind.RANDOM if isinstance(bot, RandomBot) else Kind.GREEDY))
        else:
            return None
    return twins


def play_out(game: Game, bots: Mapping[str, Bot]) -> Iterator[tuple[str, Move, Story]]:
    """Play to the end, giving each move as it is made."""
    while not game.over:
        player = game.to_act[0]
        choice = bots[player].choose(Seat(game, player))
        move = choice if isinstance(choice, Move) else game.resolve(player, choice)
        yield player, move, game.apply(player, move)
