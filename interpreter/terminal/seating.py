"""Decides who sits where, and which of them are bots."""

from __future__ import annotations

import itertools
import re

from interpreter.bots import DEFAULT, is_shipped, make_bot
from interpreter.bots.base import bot_names, default_for
from interpreter.game import Rules
from interpreter.play.record import Record
from rulelang.diagnostics import UsageError, listing, misuse, plural
from rulelang.source import fold, tidy

_NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal")


def _split(text: str) -> list[str]:
    return [tidy(name).strip() for name in text.split(",")]


def _how_many(people: str) -> int | None:
    if not re.fullmatch(r"[-+0-9]+", people):
        return None
    if not re.fullmatch(r"[1-9][0-9]{0,2}", people):
        raise misuse(
            f"`--people` takes names, or how many people are at the keyboard, and not `{people[:20]}`"
        )
    return int(people)


def _too_many(people: int, seats: int) -> UsageError:
    return misuse(f"{people} people do not fit in {plural(seats, 'seat')}")


def new_table(rules: Rules, players: int | None, people: str | None, bots: str | None) -> list[str]:
    """The names at a new table. The people come first."""
    count = _how_many(people or "1")
    named = [] if count is not None else _split(people or "")
    count = count or len(named)
    if players is None:
        listed = len(bot_names(bots)) if bots else 0
        fewest = 2 if 2 in rules.player_counts else rules.player_counts[0]
        players = count + listed if listed > 1 else max(count + listed, fewest)
    rules.roster(players)  # Refuses a size that the rules do not allow.
    if count > players:
        raise _too_many(count, players)
    spare = itertools.chain(_NAMES, (f"P{number}" for number in itertools.count(len(_NAMES) + 1)))
    free = (name for name in spare if fold(name) not in map(fold, named))
    return [*named, *itertools.islice(free, players - len(named))]


def _people(record: Record, people: str | None) -> list[str]:
    players = record.game.players
    if people is None:
        return [each for each in players if each not in record.bots] if record.bots else []
    count = _how_many(people)
    if count is not None:
        if count > len(players):
            raise _too_many(count, len(players))
        return list(players[:count])
    for name in _split(people):
        if fold(name) not in map(fold, players):
            raise misuse(f"`{name}` is not in this game, where the players are {listing(players)}")
    return [each for each in players if fold(each) in map(fold, _split(people))]


def seat(record: Record, people: str | None, bots: str | None, resumed: bool = False) -> list[str]:
    """Fill in `record.bots`, keeping those that it has unless told otherwise. Gives notes for the people."""
    players, language, notes = record.game.players, record.game.rules.language, []
    humans = _people(record, people) or (players if resumed and not record.bots else players[:1])
    others = [each for each in players if each not in humans]
    if bots:
        names = bot_names(bots)
        if len(names) not in (1, len(others), len(players)):
            raise misuse(f"name one bot for all, or one for each of the {len(others)} seats without a person")
        seats = players if len(names) == len(players) else others
        chosen = {each: names[seats.index(each) % len(names)] for each in others}
        for name in names if not others else chosen.values():
            make_bot(name, 0)  # Refuses an unknown one before anything is saved.
    else:
        unnamed = any(each not in record.bots for each in others)
        default = default_for(record.game.rules, len(players)) if unnamed else DEFAULT
        chosen = {each: record.bots.get(each, default) for each in others}
        for player, name in chosen.items():
            if not is_shipped(name):  # It could name code to run, and a file must not do that.
                chosen[player] = DEFAULT
                notes.append(
                    language.tr(
                        "The file gives {player} the bot `{name}`, which only `--bots` can seat.",
                        player=player,
                        name=name,
                    )
                )
    record.bots = chosen
    return notes
