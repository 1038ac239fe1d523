"""A scenario as data, which can be played, shrunk and written down."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from attrs import Factory, evolve, frozen

from interpreter.game import Game, Rules, parse_move, parse_zone
from interpreter.scenarios.breaches import PlayerMove
from interpreter.scenarios.writing import INDENT, move_line
from rulelang.ir import model as m
from rulelang.parsing.tokens import PLAYER_NAME, quote

_WIDTH = 100
_NAMES = ("Ann", "Bob", "Cleo", "Dan", "Eve", "Finn", "Gus", "Hana", "Ivo", "Jo", "Kim", "Lev")


@frozen
class Script:
    """Without `zones` or `counters` it is dealt from the seed. `last` is a move that is meant to fail."""

    players: tuple[str, ...]
    seed: int
    moves: tuple[PlayerMove, ...] = ()
    last: PlayerMove | None = None
    check: str | None = None
    zones: Mapping[str, tuple[str, ...]] = Factory(dict)
    piles: frozenset[str] = frozenset()  # The zones that only start with their cards.
    counters: Mapping[str, Any] = Factory(dict)
    expects: tuple[str, ...] = ()  # Closing lines, as they are written.

    @property
    def given(self) -> bool:
        return bool(self.zones or self.counters)

    @property
    def steps(self) -> tuple[PlayerMove, ...]:
        return (*self.moves, self.last) if self.last else self.moves

    def start(self, rules: Rules) -> Game:
        given = {name + " starts with" * (name in self.piles): cards for name, cards in self.zones.items()}
        return rules.new_game(self.players, self.seed, {**given, **self.counters})

    def reseated(self, order: Sequence[str]) -> Script:
        """Only these players, in this order and renamed so that the first seat keeps its name."""
        names = dict(zip(order, self.players, strict=False))
        gone = set(self.players) - set(order)

        def stays(value: Any) -> bool:
            return gone.isdisjoint(re.findall(PLAYER_NAME, str(value)))

        def renamed(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return tuple(renamed(item) for item in value if stays(item))
            if not isinstance(value, str):
                return value
            return re.sub(PLAYER_NAME, lambda word: names.get(word[0], word[0]), value)

        return evolve(
            self,
            players=self.players[: len(order)],
            moves=renamed(self.moves),
            last=self.last and (renamed(self.last) if stays(self.last) else (self.players[0], "")),
            zones={renamed(name): cards for name, cards in self.zones.items() if stays(name)},
            counters={
                renamed(name): renamed(value) for name, value in self.counters.items() if stays((name, value))
            },
        )

    def turned_to(self, first: str) -> Script:
        """The same with the table turned, so that what this player has and does goes to the first seat."""
        at = self.players.index(first)
        return self.reseated(self.players[at:] + self.players[:at])

    def lines(self, rules: m.Ruleset) -> list[str]:
        """The scenario's lines after its seed."""
        owners = {player: seat for seat, player in enumerate(self.players)}
        zones = sorted(self.zones, key=lambda name: owners.get(parse_zone(name).owner or "", len(owners)))
        found = [
            line
            for name in zones
            for line in _wrapped(
                f"given {name} {'starts with' if name in self.piles else '='} ", counted(self.zones[name])
            )
        ]
        found += [f"given {name} = {_written(rules, name, value)}" for name, value in self.counters.items()]
        for (player, verb, bare), steps in groupby(self.moves, lambda step: (step[0], *_head(step[1]))):
            rests = [" ".join(map(str, parse_move(move).arguments)) for _, move in steps]
            line = move_line(player, verb)
            found += [line] * len(rests) if bare else _wrapped(f"{line} ", rests, again=True)
        found += [move_line(*self.last)] if self.last else []
        return [*found, *([f"check {self.check}"] if self.check else []), *self.expects]

    def size(self, rules: m.Ruleset) -> tuple[int, ...]:
        """Less is easier to read."""
        cards = sum(map(len, self.zones.values()))
        seeded = bool(self.seed)
        return len(self.lines(rules)) + seeded, len(self.moves), len(self.players), cards, seeded


def player_names(rules: Rules, count: int) -> tuple[str, ...]:
    """Names that mean nothing else in these rules."""
    taken = {part.name.key for part in rules.loaded.merged.parts}
    names = (*_NAMES, *(f"Player{number}" for number in range(len(_NAMES) + 1, count + len(taken) + 2)))
    return tuple([name for name in names if name.lower() not in taken][:count])


def _head(move: str) -> tuple[str, bool]:
    parsed = parse_move(move)
    return parsed.verb, not parsed.arguments


def counted(cards: Sequence[str]) -> list[str]:
    runs = ((card, len(list(run))) for card, run in groupby(cards))
    return [f"{count} of " * (count > 1) + card for card, count in runs] or ["nothing"]


def _wrapped(head: str, items: Sequence[str], again: bool = False) -> list[str]:
    """A list goes on in an indented line, and moves in a line that starts `again`."""
    lines = [head + items[0]]
    for item in items[1:]:
        if len(lines[-1]) + len(item) < _WIDTH:
            lines[-1] += f", {item}"
        elif again:
            lines.append(head + item)
        else:
            lines[-1] += ","
            lines.append(INDENT + item)
    return lines


def _written(rules: m.Ruleset, name: str, value: Any) -> str:
    type = next((each.type for each in rules.counters if each.name == parse_zone(name).name), m.NUMBER)
    if isinstance(value, list | tuple):
        return f"[{', '.join(_written(rules, name, item) for item in value)}]" if value else "nothing"
    if value is None:
        return "nobody" if type.kind == "player" else "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return quote(value) if type.kind == "text" else str(value)
