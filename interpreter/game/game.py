"""A game in progress."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from interpreter.chance import whole_seed
from interpreter.engine.state import ANSWERS, MOVED, WINDOW, Binding, Listing, State
from interpreter.errors import Fault, IllegalMove
from interpreter.game import moves, stills, views
from interpreter.game.moves import Move
from interpreter.game.names import REFEREE
from interpreter.game.refusals import refusal
from interpreter.game.roster import Roster
from interpreter.game.story import Story
from rulelang import limits
from rulelang.diagnostics import UsageError, misuse, plural
from rulelang.ir import model as m
from rulelang.ir.layout import ASIDE

if TYPE_CHECKING:
    from interpreter.game.rules import Rules

_MOST_REPLAYED = 50


class Game:
    """Made by `Rules.new_game`.

    Copies of a game share its state, so the first move after a copy works on a copy of that. Later moves
    change the state in place. If one fails, those before it are played again from the last copied state.
    """

    __slots__ = ("_before", "_roster", "_since", "_state", "rules")

    def __init__(self, rules: Rules, roster: Roster, state: State) -> None:
        self.rules, self._roster = rules, roster
        self._state = self._before = state
        self._since: list[tuple[int, str, Binding]] | None = None  # None while the state is shared.

    @property
    def players(self) -> tuple[str, ...]:
        return self._roster.names.players

    @property
    def to_act(self) -> tuple[str, ...]:
        """Whom the game waits for. This can tell who holds an answer, so show players `view` instead."""
        players, waiting = self._roster.names.players, self._state.waiting
        return (players[waiting[0]],) if len(waiting) == 1 else tuple([players[seat] for seat in waiting])

    @property
    def over(self) -> bool:
        return self._state.winners is not None

    @property
    def winners(self) -> tuple[str, ...]:
        return tuple(self.players[seat] for seat in self._state.winners or ())

    @property
    def results(self) -> dict[str, int]:
        """Each player's result, once the game is over."""
        return dict(zip(self.players, self._state.results, strict=False))

    def partners(self, player: str) -> tuple[str, ...]:
        """The others of the player's team, even if they are out."""
        seat = self._seat(player)
        return tuple(self.players[other] for other in self._state.seating.team[seat] if other != seat)

    @property
    def turn(self) -> int:
        """The number of the turn, from 1; 0 in the set-up."""
        return self._state.turn

    @property
    def turn_number(self) -> int:
        """The turn as the rules count it. Unlike `turn`, it starts afresh with each deal."""
        return self._state.turn - self._state.earlier_turns

    @property
    def current(self) -> str:
        """The player whose turn it is."""
        return self.players[self._state.current]

    @property
    def piles(self) -> Sequence[Sequence[int]]:
        """`zones` in the engine's own numbers, to be read before the next move. This knows every secret."""
        return self._state.zones

    @property
    def story(self) -> Story:
        """What happened in the last move or, before any, in the set-up."""
        return Story(self._roster, self._state.log)

    def _seat(self, player: str) -> int:
        try:
            return self._roster.names.seats[player]
        except (KeyError, TypeError):
            return self._roster.names.seat(player)

    def _options(self, seat: int) -> Listing:
        state = self._state
        found = state.offered.get(seat)
        if found is None:
            try:
                found = state.offered[seat] = self._roster.machine.moves(state, seat)
            except Fault as cause:
                raise self._roster.failure(state, cause) from None
        return found

    def legal_moves(self, player: str) -> Sequence[Move]:
        try:
            seat = self._roster.names.seats[player]
        except (KeyError, TypeError):
            seat = self._roster.names.seat(player)
        return tuple(self._state.offered.get(seat) or self._options(seat))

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
            raise refusal(self._roster, self._state, seat, text, fits)
        except Fault as cause:
            raise self._roster.failure(self._state, cause) from None

    def apply(self, player: str, move: str) -> Story:
        """Make a listed or typed move. If it is refused, or a rule fails, the game stays as it was."""
        roster, state, since = self._roster, self._state, self._since
        try:
            seat = roster.names.seats[player]
            binding = (state.offered.get(seat) or self._options(seat))[move]
        except (KeyError, TypeError):
            move = self.resolve(player, move)
            seat = self._seat(player)
            binding = self._options(seat)[move]
        if since is None or len(since) > _MOST_REPLAYED:
            self._before, state = state, state.copy()
            state.offered, since = self._before.offered, []
        try:
            state.log = [(MOVED, seat, move)]
            roster.machine.apply(state, seat, binding)
        except BaseException as cause:
            self._take_back(since)
            if isinstance(cause, Fault):
                raise roster.failure(state, cause) from None
            raise
        since.append((seat, move, binding))
        self._state, self._since = state, since
        return Story(roster, state.log)

    def _take_back(self, since: list[tuple[int, str, Binding]]) -> None:
        state = self._before.copy() if since else self._before
        for seat, move, binding in since:
            state.log = [(MOVED, seat, move)]
            self._roster.machine.apply(state, seat, binding)
        self._state, self._since = state, None

    def copy(self) -> Game:
        self._since = None
        return Game(self.rules, self._roster, self._state)

    def told_by(self, rules: Rules) -> Game:
        """A copy that is told in the language of `rules`, which `with_language` made of this game's."""
        self._since = None
        return Game(rules, rules.roster(self.players), self._state)

    def view(self, player: str | None) -> dict[str, Any]:
        """All that a player may know; with None, all that a spectator may."""
        roster = self._roster
        return views.view(roster.machine, roster.names, self._state, roster.names.viewer(player))

    def question(self, player: str | None) -> dict[str, Any] | None:
        """That part of the view alone."""
        names = self._roster.names
        return views.question(self._roster.machine, names, self._state, names.viewer(player))

    @property
    def pending(self) -> m.Question | None:
        """The `ask` of the rules at which the game waits. None while answers are open, and at the end."""
        if self.over or (frame := self._state.stack[-1])[0] == ANSWERS:
            return None
        return self.rules.ruleset.questions[int(frame[2])]

    @property
    def depth(self) -> int:
        """How many events are on the stack."""
        return len(self._state.events)

    def windows(self) -> list[Game]:
        """With the option `windows`: the table as it stood at each `window` of the last story, read-only."""
        found = (entry[2] for entry in self._state.log if entry[0] == WINDOW)
        return [Game(self.rules, self._roster, state) for state in found if state]

    def stills(self, player: str, move: str) -> list[Game]:
        """The cards as a legal move would leave them at each sentence before which some have moved.

        They are read-only. The `story` of each is that of the move so far.
        """
        seat, machine = self._seat(player), self._roster.machine
        found = stills.stills(machine, self._state, seat, move, self._options(seat)[move])
        return [Game(self.rules, self._roster, state) for state in found]

    def asking(self, player: str) -> Game:
        """If answers are open, a copy in which this player is asked, whatever they hold. It is read-only."""
        if self.over or self._state.stack[-1][0] != ANSWERS:
            return self
        state = self._state.copy()
        state.waiting = (self._seat(player),)
        return Game(self.rules, self._roster, state)

    def imagine(self, player: str | None, seed: int = 0, picks: bool = True) -> Game:
        """A game that the player, or with None a spectator, cannot tell from this one.

        Without `picks`, the others in a pending sealed question have picked nothing yet, which can be told.
        """
        seat = limits.PLAYERS if player is None else self._seat(player)
        try:
            state = self.rules.imagination.imagine(self._state, seat, whole_seed(seed), picks)
        except Fault as cause:
            raise self._roster.failure(self._state, cause) from None
        return Game(self.rules, self._roster, state)

    def zones(self) -> dict[str, list[str]]:
        """Every zone with its cards, top first. This knows every secret."""
        names = self._roster.names
        pairs = zip(names.zones, self._state.zones, strict=True)
        return {name: [names.cards[card] for card in cards] for name, cards in pairs if name}

    def counters(self) -> dict[str, Any]:
        """Every counter's value, as a view spells it. This knows every secret."""
        machine, names, state = self._roster.machine, self._roster.names, self._state
        pairs = zip(names.counters, state.counters, strict=True)
        return {name: views.plain(machine, names, state, REFEREE, type, v) for (name, type), v in pairs}

    def without_memory(self, player: str) -> Game:
        """For checks: a copy in which the player knows only the cards that lie in their sight."""
        state, others = self._state.copy(), ~(1 << self._seat(player))
        state.shown = {card: seats & others for card, seats in state.shown.items()}
        state.placed = {card: seats & others for card, seats in state.placed.items()}
        state.loose = {
            zone: tuple((kind, seats & others) for kind, seats in known)
            for zone, known in state.loose.items()
        }
        return Game(self.rules, self._roster, state)

    def with_hands_reversed(self, player: str) -> Game:
        """For checks: a copy in which each hand that the player cannot see is held in the opposite order."""
        state, layout, viewer = self._state.copy(), self._roster.machine.layout, 1 << self._seat(player)
        state.dirty = -1
        for zone, cards in enumerate(state.zones):
            if not layout.piles[zone] and not layout.seen_by[zone] & viewer:
                state.zones[zone] = cards[::-1]
        return Game(self.rules, self._roster, state)

    @property
    def set_aside(self) -> tuple[str, ...]:
        """The cards that `given` left out of the game."""
        return tuple(self._roster.names.cards[card] for card in self._state.zones[ASIDE])

    def hint(self, name: str, *arguments: str) -> Any:
        """The value of one of the rules' hints, or None if they do not give it.

        A hint may read secrets. To keep them, ask it of an imagined game.
        """
        roster, state = self._roster, self._state
        number = roster.machine.program.hints.get(name)
        if number is None:
            return None
        function, hint = roster.machine.compiled.functions[number], roster.machine.program.functions[number]
        if len(arguments) != len(hint.parameters):
            raise misuse(f"hint {name} takes {plural(len(hint.parameters), 'argument')}")
        values = [
            self._argument(type, each) for (_, type), each in zip(hint.parameters, arguments, strict=True)
        ]
        if None in values:  # A row of another table.
            return None
        try:
            value = function(state.refreshed(), *values)
        except Fault as cause:
            raise roster.failure(state, cause) from None
        if hint.value.type is m.NUMBER:
            return value
        return views.plain(roster.machine, roster.names, state, REFEREE, hint.value.type, value)

    def _argument(self, type: m.Type, name: str) -> int | None:
        if type.kind == "player":
            return self._seat(name)
        known = self._roster.names.cards if type.kind == "card" else self._roster.names.zones
        if type.kind == "row":
            rows = self.rules.ruleset.tables[type.of].rows
            return rows.index(name) if name in rows else None
        if name not in known:
            raise misuse(f"there is no {type.kind} called `{name}`")
        return known.index(name)

    def evaluate(self, expr: m.Expr) -> Any:
        """The value of a scenario's checked expression, in the engine's own numbers."""
        try:
            return self._roster.machine.compiled.evaluate(self._state, expr)
        except Fault as cause:
            raise self._roster.failure(self._state, cause) from None

    def __copy__(self) -> Game:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Game:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        state = _with_books(self._state, [])
        return _restore, (self.rules, self.players, state)

    def __repr__(self) -> str:
        status = "over" if self.over else f"turn {self.turn}"
        return f"<Game of {self.rules.title}: {', '.join(self.players)}; {status}>"


def _restore(rules: Rules, players: tuple[str, ...], state: State) -> Game:
    roster = rules.roster(players)
    return Game(rules, roster, _with_books(state, roster.books))


def _with_books(state: State, books: list[Any]) -> State:
    """A copy with its log, and with other caches of moves."""
    copy = state.copy()
    copy.books = books
    copy.log = [(*e[:2], _with_books(e[2], books)) if e[0] == WINDOW and e[2] else e for e in state.log]
    return copy
