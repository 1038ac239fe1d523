"""How two games differ, as lines that could end a scenario."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from interpreter.errors import IllegalMove
from interpreter.game import Game, parse_zone
from interpreter.game.names import counted_names
from interpreter.scenarios.writing import ending_line, move_line

View = dict[str, Any]
_MOST_CARDS_NAMED = 8


def _status(game: Game) -> str:
    if not game.over:
        return f"expect waiting for {', '.join(sorted(game.to_act))}"
    return ending_line(sorted(game.winners))


def _zone_lines(ours: Game, theirs: Game, ignored: frozenset[str]) -> list[str]:
    mine, other = ours.zones(), theirs.zones()
    unlike = [
        name
        for name, cards in mine.items()
        if cards != other.get(name, cards) and name not in ignored and Counter(cards) != Counter(other[name])
    ]
    unlike.sort(key=lambda name: not parse_zone(name).owner)  # A player's zone says more than a pile.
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


def _counter_lines(game: Game, mine: View, other: View, ignored: frozenset[str]) -> Iterator[str]:
    for name, type in game.rules.roster(game.players).names.counters:
        value = mine["counters"][name]
        plain = not type.many and type.kind not in ("card", "text")
        if value != other["counters"].get(name, value) and plain and name not in ignored:
            word = ("no", "yes")[value] if isinstance(value, bool) else "nothing" if value is None else value
            yield f"expect {name} = {word}"


def _event_lines(mine: View, other: View) -> Iterator[str]:
    """The name of an event stands for the newest one."""
    ours, theirs = ({each["event"]: each["fields"] for each in view["stack"]} for view in (mine, other))
    for event, fields in reversed(ours.items()):
        for name, value in fields.items():
            if type(value) is int and value != theirs.get(event, {}).get(name, value):
                yield f"expect {event}.{name} = {value}"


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

    Theirs is None if a rule has broken down in it. `ignored` names zones and counters.
    """
    if theirs is None:
        return [_status(ours)]
    stands = [_status(ours)] if _status(ours) != _status(theirs) else []
    if stands and (ours.over or theirs.over):
        return stands
    mine, other = ours.view(None), theirs.view(None)
    return [
        *_zone_lines(ours, theirs, ignored),
        *stands,
        *_move_lines(ours, theirs),
        *_counter_lines(ours, mine, other, ignored),
        *_event_lines(mine, other),
    ]
