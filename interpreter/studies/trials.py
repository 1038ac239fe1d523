"""A trial is a position and some moves, played under two rulesets side by side until they part."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import cache
from typing import Any, NamedTuple

from attrs import evolve, frozen

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, Rules, given
from interpreter.scenarios.writing import move_line, scenario_text
from rulelang.diagnostics import RulesError
from rulelang.parsing.tokens import PLAYER_NAME


class Item(NamedTuple):
    """The smallest piece of a trial that can be left out. `op` is one of:

    card     `value` lies in the zone `name`        only  the zone `name` holds nothing else
    counter  the counter `name` is `value`          move  the player `name` makes the move `value`
    """

    op: str
    name: str
    value: Any = None


@frozen
class Trial:
    """With only moves, the game is dealt from the seed."""

    players: tuple[str, ...]
    seed: int
    items: tuple[Item, ...] = ()
    piles: frozenset[str] = frozenset()  # The zones that cards start in.

    @property
    def dealt(self) -> bool:
        return all(item.op == "move" for item in self.items)

    def of(self, op: str) -> list[Item]:
        return [item for item in self.items if item.op == op]

    def without(self, cut: Container[int]) -> Trial:
        return evolve(self, items=tuple(item for at, item in enumerate(self.items) if at not in cut))

    def turned(self, first: str) -> Trial:
        """The same with the table turned, so that what this player has and does goes to the first seat."""
        at = self.players.index(first)
        seats = dict(zip(self.players[at:] + self.players[:at], self.players, strict=True))

        @cache
        def renamed(text: str) -> str:
            return re.sub(PLAYER_NAME, lambda word: seats.get(word[0], word[0]), text)

        items = (
            Item(op, renamed(name), renamed(value) if op == "move" else value)
            for op, name, value in self.items
        )
        return evolve(self, items=tuple(items))

    def _zones(self) -> tuple[dict[str, list[str]], set[str]]:
        """The cards given to each zone, and the zones that hold others below those."""
        zones: dict[str, list[str]] = {item.name: [] for item in self.of("only")}
        for item in self.of("card"):
            zones.setdefault(item.name, []).append(item.value)
        return zones, (zones.keys() & self.piles) - {item.name for item in self.of("only")}

    def start(self, rules: Rules) -> Game:
        if self.dealt:
            return rules.new_game(self.players, self.seed)
        names, (zones, topped) = rules.roster(self.players).names, self._zones()
        position, counters = given.from_names(names, zones), [name for name, _ in names.counters]
        for zone in map(names.zones.index, sorted(topped)):
            position.on_top[zone] = position.exactly.pop(zone)
        for _, name, value in self.of("counter"):
            if name in counters:
                position.counters[counters.index(name)] = value
            else:
                position.turn[name] = value
        return rules.new_game(self.players, self.seed, position)

    def written(self, title: str, last: str) -> str:
        zones, topped = self._zones()
        lines = [
            f"given {zone} {'starts with' if zone in topped else '='} {', '.join(cards) or 'nothing'}"
            for zone, cards in zones.items()
        ]
        lines += [f"given {name} = {value}" for _, name, value in self.of("counter")]
        lines += [move_line(player, move) for _, player, move in self.of("move")]
        return scenario_text(title, self.players, self.seed, [*lines, last])


def started(trial: Trial, rules: Rules) -> Game | None:
    try:
        return trial.start(rules)
    except RulesError:  # A rule broke down, or the trial names a card or zone that these rules lack.
        return None


def last_turn(trial: Trial, rules: Rules, piles: frozenset[str]) -> Trial | None:
    """The same ending, from the position in which the turn of the last move began."""
    game, moves = started(trial, rules), trial.of("move")
    starts: dict[int, tuple[int, Game]] = {}
    for at, (_, player, move) in enumerate(moves):
        if game:
            starts.setdefault(game.turn, (at, game.copy()))
        game = moved(game, player, move)
    if len(starts) < 2:
        return None
    at, game = starts[max(starts)]
    cards = [Item("card", zone, card) for zone, held in game.zones().items() for card in held]
    items = (*(Item("only", pile) for pile in sorted(piles)), *cards, *moves[at:])
    return Trial(trial.players, 0, items, piles).turned(game.view(None)["current"])


def moved(game: Game | None, player: str, move: str) -> Game | None:
    """The game after a move, or None if it cannot be made."""
    try:
        if game:
            game.apply(player, move)
    except (RuleFailure, IllegalMove):
        return None
    return game
