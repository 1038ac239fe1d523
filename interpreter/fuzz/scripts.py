"""A game that shows a breach, as data that can be shrunk, run again and written as a scenario."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from attrs import Factory, evolve, frozen

from interpreter.errors import IllegalMove
from interpreter.fuzz.budget import Budget
from interpreter.game import Game, Rules, parse_move, parse_zone
from interpreter.scenarios import stalling
from interpreter.scenarios.breaches import Breach, Cause, Step, from_error
from interpreter.scenarios.properties import PROPERTIES
from interpreter.scenarios.writing import INDENT, move_line
from rulelang.diagnostics import UsageError
from rulelang.ir import model as m
from rulelang.parsing.tokens import PLAYER_NAME, quote

_WIDTH = 100
_LONG_TURN = 150  # While shrinking, play that goes on for this many moves passes for endless.
_ENDLESS_COST = 600  # Running into the limit of steps takes about as long as this many moves.


@frozen
class Script:
    """The breach comes in the move `last`, or is found by `check`; with neither, it comes in the deal."""

    players: tuple[str, ...]
    seed: int
    moves: tuple[Step, ...] = ()
    last: Step | None = None
    check: str | None = None
    zones: Mapping[str, tuple[str, ...]] = Factory(dict)
    piles: frozenset[str] = frozenset()  # The zones that only start with their cards.
    counters: Mapping[str, Any] = Factory(dict)
    expects: tuple[str, ...] = ()  # Closing lines, for a replay that went another way.

    @property
    def given(self) -> bool:
        return bool(self.zones or self.counters)

    @property
    def steps(self) -> tuple[Step, ...]:
        return (*self.moves, self.last) if self.last else self.moves

    def start(self, rules: Rules) -> Game:
        given = {name + " starts with" * (name in self.piles): cards for name, cards in self.zones.items()}
        return rules.new_game(self.players, self.seed, {**given, **self.counters})

    def breach_at(self, game: Game, cause: Cause, budget: Budget, quick: bool = False) -> Breach | None:
        """The breach with this cause, if the end of the script finds it in a position."""
        budget.spend()
        found: Iterator[Breach] = iter(())
        try:
            if self.last:
                if self.last[1] in game.legal_moves(self.last[0]):
                    game.copy().apply(*self.last)
            elif quick and self.check in ("turns", "ending"):
                test = stalling.turns if self.check == "turns" else stalling.ending
                found = test(game, None, budget.spend, _LONG_TURN)
            elif self.check:
                found = PROPERTIES[self.check](game, None, budget.spend)
            return next((each for each in found if each.cause == cause), None)
        except Exception as error:
            failure = charged(error, budget)
            return failure if failure.cause == cause else None

    def run(self, rules: Rules, cause: Cause, budget: Budget, quick: bool = False) -> Breach | None:
        """The breach with this cause, if the script shows it, and at its end."""
        budget.spend(len(self.moves) + 8)
        try:
            game = self.start(rules)
            for step in self.moves:
                game.apply(*step)
        except (IllegalMove, UsageError):
            return None
        except Exception as error:
            failure = charged(error, budget)
            in_the_deal = not (self.moves or self.last or self.check)
            return failure if in_the_deal and failure.cause == cause else None
        return self.breach_at(game, cause, budget, quick)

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


def charged(error: Exception, budget: Budget) -> Breach:
    """The breach that an error stands for, with the work that it took taken from the budget."""
    found = from_error(error)
    budget.moves -= _ENDLESS_COST * (found.kind == "endless" and found.subject != "events")
    return found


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
