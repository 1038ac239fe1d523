"""A game in progress."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from interpreter import moves, views
from interpreter.errors import IllegalMove
from interpreter.imagine import imagine
from interpreter.moves import Move
from interpreter.names import REFEREE
from interpreter.refusals import refusal
from interpreter.state import MOVED, SEALED, WINDOW, Binding, State
from interpreter.story import Story
from interpreter.table import FAULTS, Table
from rulelang import limits
from rulelang import model as m
from rulelang.diagnostics import UsageError, misuse

if TYPE_CHECKING:
    from interpreter.rules import Rules


class Game:
    """Made by `Rules.new_game`.

    A move works on a copy of the state and keeps it only if all goes well. So a state never changes
    once a game holds it, and copies of a game can share it.
    """

    __slots__ = ("_moves", "_state", "_table", "rules")

    def __init__(self, rules: Rules, table: Table, state: State) -> None:
        self.rules, self._table, self._state = rules, table, state
        self._moves: dict[int, dict[Move, Binding]] = {}

    @property
    def players(self) -> tuple[str, ...]:
        return self._table.names.players

    @property
    def to_act(self) -> tuple[str, ...]:
        """Whom the game waits for. This can tell who holds an answer, so show players `view` instead."""
        players, waiting = self._table.names.players, self._state.waiting
        return (players[waiting[0]],) if len(waiting) == 1 else tuple([players[seat] for seat in waiting])

    @property
    def over(self) -> bool:
        return self._state.winners is not None

    @property
    def winners(self) -> tuple[str, ...]:
        return tuple(self.players[seat] for seat in self._state.winners or ())

    @property
    def turn(self) -> int:
        """The number of the turn, from 1; 0 in the set-up."""
        return self._state.turn

    @property
    def story(self) -> Story:
        """What happened in the last move or, before any, in the set-up."""
        return Story(self._table, self._state.log)

    def _seat(self, player: str) -> int:
        try:
            return self._table.names.seats[player]
        except (KeyError, TypeError):
            return self._table.names.seat(player)

    def _options(self, seat: int) -> dict[Move, Binding]:
        found = self._moves.get(seat)
        if found is None:
            table = self._table
            try:
                found = self._moves[seat] = table.book.written(table.machine.moves(self._state, seat))
            except FAULTS as cause:
                raise table.failure(self._state, cause) from None
        return found

    def legal_moves(self, player: str) -> Sequence[Move]:
        return tuple(self._options(self._seat(player)))

    def resolve(self, player: str, text: str) -> Move:
        """The one legal move that a text means. Raises IllegalMove, saying why, if there is none."""
        try:
            seat = self._seat(player)
        except UsageError as problem:
            raise IllegalMove(problem.problems[0].message, "unknown") from None
        text = str(text)[: limits.LINE_CHARACTERS]
        fits = moves.fitting(moves.read(text), self._options(seat))
        if len(fits) == 1:
            return fits[0]
        try:
            raise refusal(self._table, self._state, seat, text, fits)
        except FAULTS as cause:
            raise self._table.failure(self._state, cause) from None

    def apply(self, player: str, move: str) -> Story:
        """Make a listed or typed move. If it is refused, or a rule fails, the game stays as it was."""
        table, before = self._table, self._state
        try:
            seat = table.names.seats[player]
            binding = (self._moves.get(seat) or self._options(seat))[move]  # type: ignore[index]
        except (KeyError, TypeError):
            move = self.resolve(player, move)
            seat = self._seat(player)
            binding = self._options(seat)[move]
        state = before.copy()
        state.log.append((MOVED, seat, move))
        kept = {}
        if before.stack[-1][0] == SEALED and table.machine.is_sealed(before, seat, binding):
            # A sealed pick changes nothing for the others, unless it is the last.
            state.offered = {other: found for other, found in before.offered.items() if other != seat}
            if before.waiting != (seat,):
                kept = {other: found for other, found in self._moves.items() if other != seat}
        try:
            table.machine.apply(state, seat, binding)
        except FAULTS as cause:
            raise table.failure(state, cause) from None
        self._state, self._moves = state, kept
        return Story(table, state.log)

    def copy(self) -> Game:
        game = Game(self.rules, self._table, self._state)
        game._moves = self._moves
        return game

    def view(self, player: str | None) -> dict[str, Any]:
        """All that a player may know; with None, all that a spectator may."""
        table = self._table
        return views.view(table.machine, table.book, table.names, self._state, table.names.viewer(player))

    def question(self, player: str | None) -> dict[str, Any] | None:
        """That part of the view alone."""
        names = self._table.names
        return views.question(self._table.machine, names, self._state, names.viewer(player))

    @property
    def depth(self) -> int:
        """How many events are on the stack."""
        return len(self._state.events)

    def windows(self) -> list[Game]:
        """With the option `windows`: the table as it stood at each `window` of the last story, to look at."""
        found = (entry[2] for entry in self._state.log if entry[0] == WINDOW)
        return [Game(self.rules, self._table, state) for state in found if state]

    def imagine(self, player: str | None, seed: int = 0) -> Game:
        """A game that the player, or with None a spectator, cannot tell from this one."""
        seat = limits.PLAYERS if player is None else self._seat(player)
        try:
            state = imagine(self._table.machine, self._state, seat, seed)
        except FAULTS as cause:
            raise self._table.failure(self._state, cause) from None
        return Game(self.rules, self._table, state)

    def zones(self) -> dict[str, list[str]]:
        """Every zone with its cards, top first. This knows every secret."""
        names = self._table.names
        pairs = zip(names.zones, self._state.zones, strict=True)
        return {name: [names.cards[card] for card in cards] for name, cards in pairs if name}

    def hint(self, name: str, *arguments: str) -> Any:
        """The value of one of the rules' hints, or None if they do not give it.

        A hint may read secrets. To keep them, ask it of an imagined game.
        """
        table, state = self._table, self._state
        function, hint = table.machine.program.hints.get(name, (None, None))
        if function is None or hint is None:
            return None
        values = [self._argument(*pair) for pair in zip(hint.parameters, arguments, strict=True)]
        if None in values:  # A row of another table.
            return None
        state.steps = limits.STEPS
        try:
            value = function(state, *values)
        except FAULTS as cause:
            raise table.failure(state, cause) from None
        return views.plain(table.machine, table.names, state, REFEREE, hint.value.type, value)

    def _argument(self, type: m.Type, name: str) -> int | None:
        if type == m.PLAYER:
            return self._seat(name)
        known = self._table.names.cards if type == m.CARD else self._table.names.zones
        if type.kind == "row":
            rows = self.rules.ruleset.tables[type.of].rows
            return rows.index(name) if name in rows else None
        if name not in known:
            raise misuse(f"there is no {type.kind} called `{name}`")
        return known.index(name)

    def evaluate(self, expr: m.Expr) -> Any:
        """The value of a scenario's checked expression, in the engine's own numbers."""
        try:
            return self._table.machine.program.evaluate(self._state, expr)
        except FAULTS as cause:
            raise self._table.failure(self._state, cause) from None

    def __copy__(self) -> Game:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.rules, self.players, self._state.copy())

    def __repr__(self) -> str:
        status = "over" if self.over else f"turn {self.turn}"
        return f"<Game of {self.rules.title}: {', '.join(self.players)}; {status}>"


def _restore(rules: Rules, players: tuple[str, ...], state: State) -> Game:
    return Game(rules, rules.table(players), state)
