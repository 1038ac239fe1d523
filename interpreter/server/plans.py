"""Who sits at a table and how it is run: all that a table has beyond its saved game."""

from __future__ import annotations

import secrets
import sys
import time
from typing import Any

from attrs import Factory, define

from interpreter import bots
from interpreter.game import Rules
from interpreter.rulebook.book import Changes
from interpreter.server import limits
from interpreter.server.messages import Message, Refused
from rulelang import limits as language_limits
from rulelang.diagnostics import listing
from rulelang.source import tidy

PAUSE, PACE = 3.0, 1.0
_SLOWEST_PACE = 10


def new_token() -> str:
    return secrets.token_urlsafe(16)


@define
class Chair:
    name: str
    bot: str | None
    token: str | None  # Only a seat that began as a person's has one. It keeps it if a bot stands in.


@define
class TablePlan:
    chairs: list[Chair]
    pause: float = PAUSE  # Seconds for which whatever could be answered waits; 0 turns that off.
    pace: float = PACE  # Seconds that a bot leaves for people to follow the last move.
    title: str = ""
    key: str = Factory(lambda: secrets.token_hex(16))
    opened: float = Factory(time.time)
    save: str = ""  # The name of the saved game's file.
    windows: int = 0  # How many of the game's windows have had their pause.
    over: bool = False
    trial: bool = False  # It was dealt in the workshop.
    house_rules: list[str] = Factory(list)  # What was chosen besides the game, in words.
    # A save has its rules merged, so what comes from their files is kept here.
    changes: Changes | None = None
    translated_changes: dict[str, Changes] = Factory(dict)  # By the code of the language.
    own_files: list[str] = Factory(list)  # The host's rules files, which may have translations beside them.

    @property
    def people(self) -> list[str]:
        return [chair.name for chair in self.chairs if not chair.bot]

    @property
    def viewers(self) -> list[str]:
        return [chair.name for chair in self.chairs if chair.token]

    @property
    def bots(self) -> dict[str, str]:
        return {chair.name: chair.bot for chair in self.chairs if chair.bot}

    @property
    def pausing(self) -> bool:
        return self.pause > 0 and len(self.people) > 1


_AUTOMATIC = "auto"
BOTS = (_AUTOMATIC, *bots.NAMES)  # The first is the default.


def bot_named(message: Message) -> str | None:
    """Only a shipped bot's plain name will do: other names can import code, or think without end."""
    name = message.get("bot", str, "")
    if name and name not in BOTS:
        raise Refused(f"There is no such bot: the bots are {listing(BOTS)}.")
    return name or None


def choose_bots(plan: TablePlan, rules: Rules) -> None:
    """Put the bot that suits the rules in each seat that was left to the server."""
    if chairs := [chair for chair in plan.chairs if chair.bot == _AUTOMATIC]:
        name = bots.default_for(rules, len(plan.chairs))
        for chair in chairs:
            chair.bot = name


def plan_from(message: Message) -> TablePlan:
    """A new plan, from the host's request. The engine checks the names when it deals."""
    chairs = []
    for seat in map(Message, message.each("seats", dict, language_limits.PLAYERS)):
        name, bot = tidy(seat.get("name", str)).strip(), bot_named(seat)
        if not 0 < len(name) <= limits.NAME_CHARACTERS:
            raise Refused(f"Every seat needs a name of at most {limits.NAME_CHARACTERS} characters.")
        chairs.append(Chair(name, bot, None if bot else new_token()))
    if all(chair.bot for chair in chairs):
        raise Refused("Give at least one seat to a person.")
    pause = message.seconds("pause", PAUSE, limits.LONGEST_PAUSE)
    pace = message.seconds("pace", PACE, _SLOWEST_PACE)
    return TablePlan(chairs, pause, pace, trial=message.get("trial", bool, False))


def _changes_as_stored(fields: Message) -> Changes:
    pairs = fields.each("house_rules", list, sys.maxsize)
    headings = tuple((str(title), str(description)) for title, description in pairs)
    return Changes(fields.get("base", str), headings, tuple(fields.each("lines", str, sys.maxsize)))


def plan_as_stored(stored: dict[str, Any]) -> TablePlan:
    """Raises Refused if it has been damaged."""
    fields = Message(stored)
    chairs = [
        Chair(chair.get("name", str), bot_named(chair), chair.get("token", str, "") or None)
        for chair in map(Message, fields.each("chairs", dict, language_limits.PLAYERS))
    ]
    return TablePlan(
        chairs,
        pause=fields.seconds("pause", PAUSE, limits.LONGEST_PAUSE),
        pace=fields.seconds("pace", PACE, _SLOWEST_PACE),
        title=fields.get("title", str),
        key=fields.get("key", str),
        opened=fields.seconds("opened", 0, float("inf")),
        save=fields.get("save", str),
        windows=fields.get("windows", int),
        over=fields.get("over", bool),
        trial=fields.get("trial", bool, False),
        house_rules=fields.each("house_rules", str, sys.maxsize),
        changes=_changes_as_stored(Message(stored["changes"])) if fields.has("changes") else None,
        translated_changes={
            code: _changes_as_stored(Message(each))
            for code, each in fields.get("translated_changes", dict, {}).items()
        },
        own_files=fields.each("own_files", str, sys.maxsize),
    )
