"""A trial is a position and some moves, played under two rulesets side by side until they part."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import frozen

from interpreter import given
from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game
from interpreter.names import counted_names
from interpreter.rules import Rules
from interpreter.scenarios.writing import move_line, scenario_text

_MOST_CARDS_NAMED = 8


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

    def of(self, op: str) -> list[Item]:
        return [item for item in self.items if item.op == op]

    def _zones(self) -> tuple[dict[str, list[str]], set[str]]:
        """The cards given to each zone, and the zones that hold others below those."""
        zones: dict[str, list[str]] = {item.name: [] for item in self.of("only")}
        for item in self.of("card"):
            zones.setdefault(item.name, []).append(item.value)
        return zones, (zones.keys() & self.piles) - {item.name for item in self.of("only")}

    def start(self, rules: Rules) -> Game:
        if all(item.op == "move" for item in self.items):
            return rules.new_game(self.players, self.seed)
        names, (zones, topped) = rules.table(self.players).names, self._zones()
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


def status(game: Game) -> str:
    if not game.over:
        return f"expect waiting for {', '.join(sorted(game.to_act))}"
    return f"expect winner {', '.join(sorted(game.winners))}" if game.winners else "expect a drawn game"


def _zone_lines(ours: Game, theirs: Game, ignored: frozenset[str]) -> list[str]:
    mine, other = ours.zones(), theirs.zones()
    unlike = [
        name
        for name, cards in mine.items()
        if cards != other.get(name, cards) and name not in ignored and Counter(cards) != Counter(other[name])
    ]
    unlike.sort(key=lambda name: "." not in name)  # What a player holds says more than a pile does.
    contents = {name: f"expect {name} = {counted_names(sorted(mine[name]))}" for name in unlike}
    return [
        *(contents[name] for name in unlike if len(mine[name]) <= _MOST_CARDS_NAMED),
        *(
            f"expect count({name}) = {len(mine[name])}"
            for name in unlike
            if len(mine[name]) != len(other[name])
        ),
        *(contents[name] for name in unlike if len(mine[name]) > _MOST_CARDS_NAMED),
    ]


def _counter_lines(ours: Game, theirs: Game) -> Iterator[str]:
    types = dict(ours.rules.table(ours.players).names.counters)
    if not types:
        return
    other = theirs.view(None)["counters"]
    for name, value in ours.view(None)["counters"].items():
        if (
            value != other.get(name, value)
            and not types[name].many
            and types[name].kind not in ("card", "text")
        ):
            word = ("no", "yes")[value] if isinstance(value, bool) else "nothing" if value is None else value
            yield f"expect {name} = {word}"


def _refusal(game: Game, player: str, move: str) -> str | None:
    try:
        game.resolve(player, move)
    except IllegalMove as refused:
        return refused.reason
    return None


def _move_lines(ours: Game, theirs: Game) -> Iterator[str]:
    for player in ours.players:
        mine, other = ours.legal_moves(player), theirs.legal_moves(player)
        if mine != other:
            yield from (move_line(player, move) for move in mine if _refusal(theirs, player, move))
            yield from (
                f"{player} cannot: {move}" for move in other if _refusal(ours, player, move) == "illegal"
            )


def telling_lines(ours: Game, theirs: Game | None, ignored: frozenset[str] = frozenset()) -> list[str]:
    """The lines of a scenario that hold in our game and not in theirs, the plainest first.

    Theirs is None if a rule has broken down in it.
    """
    if theirs is None:
        return [status(ours)]
    stands = [status(ours)] if status(ours) != status(theirs) else []
    if stands and (ours.over or theirs.over):
        return stands
    return [
        *_zone_lines(ours, theirs, ignored),
        *stands,
        *_move_lines(ours, theirs),
        *_counter_lines(ours, theirs),
    ]


def started(trial: Trial, rules: Rules) -> Game | None:
    try:
        return trial.start(rules)
    except RuleFailure:
        return None


def moved(game: Game | None, player: str, move: str) -> Game | None:
    """The game after a move, or None if it cannot be made."""
    try:
        if game:
            game.apply(player, move)
    except (RuleFailure, IllegalMove):
        return None
    return game
