"""The state of one game: numbers, tuples and flat lists, so that it copies and pickles cheaply."""

from __future__ import annotations

from typing import Any

from attrs import define, field

from interpreter import chance
from interpreter.engine.layout import Layout
from rulelang.ir import model as m

# A frame is (procedure, position, slots…). The engine's own procedures have negative numbers.
Frame = tuple[Any, ...]
ASK, SEALED, ANSWERS, REVEAL, SETTLE = range(-5, 0)
BEGIN = 0  # The first position in any procedure.

# An event is [kind, stage, the `instead` rule at work, fields…].
KIND, STAGE, REPLACING, FIELDS = range(4)
OPEN, CLOSED, EFFECT, DONE, CANCELLED = range(5)  # CLOSED: it stands, and nobody is asked about it again.
PLAY_WAY = FIELDS + 2

# A binding is (move, arguments…): a move with the very cards that it will use.
Binding = tuple[Any, ...]
# A key is the same with each card as its kind and zone, so that copies in one place have one key.
Key = tuple[Any, ...]
PASS: Binding = (-1,)
# Legal moves, as a player's book gives them for their keys (see moves.py), and their bindings.
Listing = dict[Any, Binding]

# What the log holds: (SAID, sentence, values…), (MOVED, seat, move), (TURN_BEGAN, number, seat),
# (WINDOW, event, position), (TRACED, site, events, values…), (ENDED, winners), and
# (PLAYED or THWARTED, seat, card, the position of its `play` on the stack).
SAID, MOVED, TURN_BEGAN, WINDOW, TRACED, ENDED, PLAYED, THWARTED = range(8)


@define(eq=False, weakref_slot=False, getstate_setstate=False)
class State:
    seats: int
    zones: list[tuple[int, ...]]  # Top first.
    where: list[int]  # The zone of each card.
    counters: list[Any]
    events: list[list[Any]]
    stack: list[Frame]
    rng: int
    memos: list[Any]  # The remembered values, each good unless its bit is in `dirty`.
    books: list[Any]  # For each seat. They belong to the table, and are not pickled.
    current: int = 0
    next_player: int = 0
    turn: int = 0
    attached: dict[int, int] = field(factory=dict)  # A card and its host. Replaced, never changed in place.
    shown: dict[int, int] = field(factory=dict)  # A card and the seats shown it. Likewise.
    waiting: tuple[int, ...] = ()
    winners: tuple[int, ...] | None = None
    dirty: int = -1  # What has changed since the `whenever` rules last ran.
    held: int = 0  # The `whenever` rules whose condition held then.
    pending: int = 0  # What had changed when this round of them began.
    settling: bool = False
    answering: bool = False
    trusting: bool = False  # No `always` is checked while a scenario is being laid out.

    # The rest lasts for one move, and is not copied.
    steps: int = 0
    base: int = 0  # Where in the stack a frame that pauses is put.
    unwind: int | None = None
    log: list[tuple[Any, ...]] = field(factory=list)
    offered: dict[int, Listing] = field(factory=dict)  # All the moves of each seat, once they are listed.

    def copy(self) -> State:
        return State(
            self.seats, self.zones[:], self.where[:], self.counters[:], [*map(list.copy, self.events)],
            self.stack[:], self.rng, self.memos[:], self.books, self.current, self.next_player, self.turn,
            self.attached, self.shown, self.waiting, self.winners, self.dirty, self.held, self.pending,
            self.settling, self.answering, self.trusting, 0, 0, None, [], {},
        )  # fmt: skip

    def pause(self, frame: Frame) -> bool:
        """Keep a frame for later. Callers pause after their callees, and so end up below them."""
        self.stack.insert(self.base, frame)
        return True


def actor_slot(event: m.Event) -> int | None:
    """Where an event on the stack holds its `actor`, if it has one."""
    return next((FIELDS + at for at, each in enumerate(event.fields) if each.name == "actor"), None)


def new_state(layout: Layout, books: list[Any], seed: int, main: int, memos: int) -> State:
    zones = [layout.start.get(zone, ()) for zone in range(layout.zone_count(len(books)))]
    counters = [counter.value for _, counter in layout.counter_places(len(books))]
    rng = chance.derive(seed)
    return State(len(books), zones, list(layout.homes), counters, [], [(main, 0)], rng, [None] * memos, books)
