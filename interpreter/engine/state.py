"""The state of one game: numbers, tuples and flat lists, so that it copies and pickles cheaply."""

from __future__ import annotations

from typing import Any

from attrs import define, field

from interpreter import chance
from interpreter.engine.seating import Seats, seats
from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.layout import MEMOS
from rulelang.ir.lowered import Header, Program, Stage

# A frame is (procedure, position, slots…). The engine's own procedures have negative numbers.
Frame = tuple[Any, ...]
ASK, SEALED, ANSWERS, REVEAL, SETTLE = range(-5, 0)
BEGIN = 0  # The first position in any procedure.

# What the machine does when everything has paused, if it is not to wait for a move. A number from 0 is the
# position of a cancelled event, to which it unwinds the stack.
RESUME, END_STEP, RESTART = -1, -2, -3

# An event is its header and then its fields. These are plain numbers, which are faster than enums.
KIND, STAGE, REPLACING, HAPPENED = map(int, Header)
FIELDS = len(Header)
OPEN, CLOSED, EFFECT, DONE, CANCELLED = map(int, Stage)
PLAY_WAY = FIELDS + 2

# A binding is (move, arguments…): a move with the particular copies that it will use.
Binding = tuple[Any, ...]
# A key is the same with each card as its kind and zone, so that copies in one place have one key.
Key = tuple[Any, ...]
PASS: Binding = (-1,)
# Legal moves, as a player's book gives them for their keys (see game/moves.py), and their bindings.
Listing = dict[Any, Binding]

# What the log holds: (SAID, sentence, values…), (MOVED, seat, move), (TURN_BEGAN, number, seat),
# (WINDOW, event, position), (TRACED, site, events, values…), (ENDED, winners, whether it is lost),
# (PLAYED or THWARTED, seat, card, the position of its `play` on the stack),
# (UNTOLD, seat, card, who sees it, way, arguments) and (SEEN, card, who sees it).
SAID, MOVED, TURN_BEGAN, WINDOW, TRACED, ENDED, PLAYED, THWARTED, UNTOLD, SEEN = range(10)


@define(eq=False, weakref_slot=False, getstate_setstate=False)
class State:
    seats: int
    seating: Seats
    zones: list[tuple[int, ...]]  # Top first.
    where: list[int]  # The zone of each card.
    counters: list[Any]
    events: list[list[Any]]
    stack: list[Frame]
    rng: int
    memos: list[Any]  # Cached values, each valid unless its bit is in `dirty`.
    books: list[Any]  # Each seat's cache of moves. Games with the same players share them; not pickled.
    current: int = 0
    next_player: int = 0
    turn: int = 0
    earlier_turns: int = 0
    turn_state: int = 0
    attached: dict[int, int] = field(factory=dict)  # A card and its host. Replaced, never changed in place.
    shown: dict[int, int] = field(factory=dict)  # A card and the seats shown it. Likewise.
    placed: dict[int, int] = field(factory=dict)  # Likewise; these two are described in knowledge.py.
    loose: dict[int, tuple[tuple[int, int], ...]] = field(factory=dict)
    waiting: tuple[int, ...] = ()
    winners: tuple[int, ...] | None = None
    results: tuple[int, ...] = ()
    dirty: int = -1  # What has changed since the `whenever` rules last ran.
    held: int = 0  # The `whenever` rules whose condition held then.
    pending: int = 0  # What had changed when this round of them began.
    settling: bool = False
    answering: bool = False
    trusting: bool = False  # No `always` is checked in an imagined game, or while a scenario is laid out.

    # The rest lasts for one move, and is not copied.
    steps: int = 0
    work: int = 0
    chosen: Any = None
    has_chosen: bool = False
    base: int = 0  # Where in the stack a frame that pauses is put.
    unwind: int | None = None
    log: list[tuple[Any, ...]] = field(factory=list)
    offered: dict[int, Listing] = field(factory=dict)  # All the moves of each seat, once they are listed.
    # While sealed picks are made: their cards, and those that reached a hand with the seats that know.
    picked: frozenset[int] = frozenset()
    incoming: tuple[tuple[int, int], ...] = ()

    def copy(self) -> State:
        return State(
            self.seats, self.seating, self.zones[:], self.where[:], self.counters[:],
            [*map(list.copy, self.events)], self.stack[:], self.rng, self.memos[:], self.books, self.current,
            self.next_player, self.turn, self.earlier_turns, self.turn_state, self.attached, self.shown,
            self.placed, self.loose, self.waiting, self.winners, self.results, self.dirty, self.held,
            self.pending, self.settling, self.answering, self.trusting, 0, 0, None, False, 0, None, [], {},
        )  # fmt: skip

    def refreshed(self) -> State:
        """Resets the budget of work, and returns the state."""
        self.work = limits.WORK
        return self

    def pause(self, frame: Frame) -> bool:
        """Keep a frame for later. Callers pause after their callees, and so end up below them."""
        self.stack.insert(self.base, frame)
        return True


def actor_slot(event: m.Event) -> int | None:
    """Where an event on the stack holds its `actor`, if it has one."""
    return next((FIELDS + at for at, each in enumerate(event.fields) if each.name == "actor"), None)


def new_state(program: Program, books: list[Any], seed: int) -> State:
    layout, count = program.layout, len(books)
    zones = [layout.start.get(zone, ()) for zone in range(layout.zone_count(count))]
    counters = [counter.value for _, counter in layout.counter_places(count)]
    return State(
        count, seats(count, program.rules.teams, frozenset()), zones, list(layout.homes), counters, [],
        [(program.main, BEGIN)], chance.derive(seed), [None] * MEMOS, books,
    )  # fmt: skip
