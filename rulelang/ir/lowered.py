"""The lowered form: all that the engines must agree on, as typed trees with no source text of any target.

Arguments are worked out from left to right, except where an operation says otherwise. An operation can fail
only if it has a `check`. Sites and caches never change play, so an engine is free to ignore them.
"""

from __future__ import annotations

from enum import Enum, IntEnum, auto
from typing import Any, NamedTuple, NoReturn

from attrs import field, frozen

from rulelang.ir import model as m
from rulelang.ir.layout import Layout
from rulelang.ir.trees import statements as statements
from rulelang.ir.trees import subexpressions as subexpressions
from rulelang.source import Label, Pos


def unhandled(case: NoReturn) -> NoReturn:
    """Ends a `match` on an enum, so that mypy reports any member that has no case."""
    raise AssertionError(f"no case for {case}")


class _Opcode(Enum):
    __hash__ = object.__hash__  # Enum's own is written in Python, and every pass looks opcodes up in tables.


class Op(_Opcode):
    """An expression. Each comment gives `[value] (args)`."""

    CONST = auto()  # [the value]
    LOCAL = auto()  # [slot]
    REGISTER = auto()  # [Register]
    COUNTER = auto()  # [counter] (owner?)
    CALL = auto()  # [function] (arguments…)
    LOOKUP = auto()  # [tuple] (index)
    MEMBER = auto()  # [frozenset] (value)

    TOP_EVENT = auto()
    NEAREST = auto()  # [frozenset of kinds]: the newest such event; checked
    DURING = auto()  # [frozenset of kinds]
    HEADER = auto()  # [Header] (event)
    FIELD = auto()  # [dict from the event's kind to the field's position] (event)
    REPLACING = auto()  # [hook]: whether that `instead` rule is at work on any event
    WAY_OF = auto()  # (way): its position in `Ruleset.ways`

    ZONE = auto()  # [declared zone] (owner?, row?)
    CARDS = auto()  # (zone)
    ALL_CARDS = auto()  # [declared zone] (owner?): those of all its rows
    PLACE = auto()  # (card)
    ROW_OF = auto()  # [declared zone] (zone): its row, or nothing if it is another zone
    HOST = auto()  # (card)
    ATTACHED = auto()  # (card): in the order in which they were attached
    AMONG = auto()  # [frozenset of cards] (cards)
    HAS = auto()  # [frozenset of cards] (cards)
    NAMED = auto()  # (names, cards)
    SORTED = auto()  # (cards): stably, by kind

    NOT = auto()
    AND = auto()  # The second is worked out only if it is needed, as are the branches of IF.
    OR = auto()
    IF = auto()  # (condition, then, otherwise)
    EQUAL = auto()
    LESS = auto()
    AT_MOST = auto()
    MORE = auto()
    AT_LEAST = auto()
    SAME = auto()  # (list, list): equal in any order

    NEGATE = auto()  # These six have a check unless the result is sure to fit in 64 bits.
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()  # Rounds down.
    SUM = auto()  # Only the total must fit.
    MODULO = auto()
    MIN = auto()  # (numbers): 0 for none
    MAX = auto()

    LIST = auto()  # (items…): without those that are nothing
    RANGE = auto()  # (first, last); the length is checked
    JOIN = auto()  # The length is checked.
    WITHOUT = auto()
    CONTAINS = auto()  # (item, list)
    COUNT = auto()
    ANY = auto()
    FIRST = auto()  # The type's blank for an empty list, as for LAST, RANDOM and FIND.
    LAST = auto()
    RANDOM = auto()
    TAKE = auto()  # (list, count)
    ITEM = auto()  # (list, position from 1); checked

    EACH = auto()  # [slot] (list, condition)
    SOME = auto()  # Stops at the first item that decides it, as do EVERY and FIND.
    EVERY = auto()
    FIND = auto()
    MAP = auto()  # [slot] (list, condition, result): joins lists, with a check, and leaves out nothing
    RANK = auto()  # [slot] (list, number): stably, the highest first

    PLAYERS = auto()  # Those who are not out.
    EVERYONE = auto()
    SEATING = auto()  # [Seating] (player)
    SEAT_BIT = auto()  # (player)
    SEAT_MASK = auto()  # (players): as the bits of a number, all set if it has all who are in

    GIVEN = auto()  # [position]: in a lister, a value that the question was given
    PICKED = auto()  # (card): in a lister, whether the player has picked it in this sealed question
    HAS_WAY = auto()  # (card): in a lister, whether it has a way to be played, or to answer this event

    REQUIRE = auto()  # (value): fails if it is nothing
    NONZERO = auto()  # (number): fails if it is 0
    ROUNDS = auto()  # (number): fails if it is more than a `repeat` may have
    CHARGE = auto()  # [work] (value): pays first
    METER = auto()  # [work for each item] (list): pays afterwards

    REACH = auto()  # [site] (value): notes that play got here
    EXPLAIN = auto()  # [site] (condition): traces the site if the condition fails
    IF_CHANGED = auto()  # [(dirty bits, truth)] (player, condition): may be that truth, if neither is dirty


LOOPS = frozenset({Op.EACH, Op.SOME, Op.EVERY, Op.FIND, Op.MAP, Op.RANK})


class Do(_Opcode):
    """A statement. Each comment gives `[value] (args)`."""

    SET_LOCAL = auto()  # [slot] (value)
    SET_REGISTER = auto()  # [Register] (value)
    SET_COUNTER = auto()  # [counter] (value, owner?)
    SET_FIELD = auto()  # [as for FIELD] (value, event)
    SET_HEADER = auto()  # [Header] (number), of the top event

    IF = auto()  # (condition)
    FOR = auto()  # [(item slot, list slot, index slot)] (list)
    REPEAT = auto()  # [slot of the rounds left] (number)
    WHILE = auto()  # (condition): each round is a step. See `Failure.LOOP` and `Failure.TURNS`
    BREAK = auto()
    CHARGE = auto()  # [work]

    CALL = auto()  # [procedure] (arguments…)
    DEFER = auto()  # As CALL, but through the frame stack, which bounds the depth of the engine's own.
    JUMP = auto()  # [procedure]: as DEFER, in place of this procedure
    CALL_WAY = auto()  # The way of the `play` event on top.
    CALL_AGAIN = auto()  # Defers to the repeater of the event on top.

    PUSH = auto()  # [kind] (fields…): a step. See `Failure.EVENTS`
    PUSH_AGAIN = auto()  # [the fields' names] (event, values…): a copy, whose other defaults are reset
    POP = auto()
    CANCEL = auto()  # (event)
    END_STEP = auto()  # Drops the frames and events above `Program.steps`, if that is running.
    RESTART = auto()  # [frozenset of the counters that are kept]: a step
    END = auto()  # [the result of those who have not won] (winners)

    ASK = auto()  # [question] (player, times or -1, given…)
    ASK_SEALED = auto()  # [question] (players, times or -1, given…)
    ANSWERS = auto()  # Opens answers to the top event.
    SETTLE = auto()  # Runs the `whenever` rules, and checks each `always`.
    HOLD = auto()  # [dirty bit]: this `whenever` applies, so it is tested again

    # (cards, zone, position from 1, and three masks of seats: those who can tell which places the cards
    # come from, those who are told which cards they are, and those who know the position)
    PUT = auto()
    SHUFFLE = auto()  # (zone): a step for every four cards
    SHOW = auto()  # (cards, players)
    ATTACH = auto()  # (card, host); checked
    GO_OUT = auto()  # (players)

    SAY = auto()  # (values…), at its site
    LOG = auto()  # [Log]
    REACH = auto()  # [site]
    TRACE = auto()  # Only its site.

    GUARD = auto()  # (condition): in a lister, if it fails, runs `otherwise` and skips to the next choice
    OFFER = auto()  # [move] (choices…); in a way's lister [way] (event?, choices…). Checks the moves' number
    OFFER_WAYS = auto()  # [move] (card, choices…): the first of the card's ways that offers anything
    BY_CARD = auto()  # [move] (card): what its block offers depends only on that card and its place


class Register(Enum):
    CURRENT = auto()
    NEXT_PLAYER = auto()
    TURN = auto()
    EARLIER_TURNS = auto()  # Those of the deals before this one.
    ANSWERING = auto()
    TURN_STATE = auto()  # A `TurnState`.
    CHOSEN = auto()  # From the move `choose` to the block that asked, with no pause in between.
    HAS_CHOSEN = auto()


class TurnState(IntEnum):
    GOING = 0
    SKIPPABLE = 1  # In a step that `end the turn` cuts short.
    ENDED = 2


class Seating(Enum):
    """All pass over those who are out, except TEAM, which has the player too."""

    LEFT = auto()
    RIGHT = auto()
    SEATS_FROM = auto()
    OPPONENTS = auto()
    PARTNERS = auto()
    TEAM = auto()


class Header(IntEnum):
    """What an event on the stack holds before its fields."""

    KIND = 0
    STAGE = 1
    REPLACING = 2  # The `instead` rule at work, or -1.
    HAPPENED = 3  # 1 once its own effect has run.


class Stage(IntEnum):
    OPEN = 0
    CLOSED = 1  # It stands, and nobody is asked about it again.
    EFFECT = 2
    DONE = 3
    CANCELLED = 4


class Log(Enum):
    """Entries for the story. All but the first are about the top event."""

    TURN = auto()
    PLAYED = auto()
    UNTOLD = auto()  # Its card says nothing of itself, so the story must.
    SEEN = auto()  # Who sees that card once it has been played.


class Failure(Enum):
    NOTHING = auto()
    NO_EVENT = auto()
    ZERO = auto()
    OVERFLOW = auto()
    NO_ITEM = auto()
    LONG_LIST = auto()
    ROUNDS = auto()
    WORK = auto()
    ATTACHMENT = auto()
    # Once the steps are spent, a loop fails if it has gone round 100 times without a pause, or at half as
    # many steps again. The round of turns fails only for the first reason. An event or a restart fails at
    # twice the steps, and an event also when the stack is full. So the blame goes to what keeps going.
    LOOP = auto()
    TURNS = auto()
    EVENTS = auto()
    RESTARTS = auto()


SUSPECT_ROUNDS = 100


@frozen(eq=False)
class Check:
    failure: Failure
    pos: Pos  # The expression or line to blame.
    subject: str = ""  # The kind of value that is missing, or the name of the event.


@frozen(eq=False)
class Expr:
    op: Op
    type: m.Type
    pos: Pos = field(repr=False)
    args: tuple[Expr, ...] = ()
    value: Any = None
    check: Check | None = None


@frozen
class Pause:
    """A statement at which a procedure can leave a frame, and go on later.

    The frame's `position` is just after the statement. For a question, `position - 1` is just before it.
    """

    position: int
    live: tuple[int, ...]  # The slots that the frame keeps.


@frozen(eq=False)
class Stmt:
    op: Do
    pos: Pos = field(repr=False)
    args: tuple[Expr, ...] = ()
    value: Any = None
    body: Block = ()
    otherwise: Block = ()
    check: Check | None = None
    site: int | None = None  # What a trace or the story tells of it.
    pause: Pause | None = None


Block = tuple[Stmt, ...]


@frozen(eq=False)
class Site:
    """A place in the rules that the story, the trace or the coverage refers to."""

    kind: str
    part: Label
    pos: Pos
    types: tuple[m.Type, ...] = ()
    words: tuple[str, ...] = ()  # One more than there are types: they go round the values.
    event: str | None = None  # The event that it announces, unless that is its first value.
    told: tuple[int, ...] = ()  # Which of the statement's arguments are the values.


class Read(NamedTuple):
    """A zone or a counter, with the slots that give its owner and its row. None is any, or all."""

    kind: str
    number: int
    owner: int | None
    row: int | None = None


@frozen
class Memo:
    """The value is kept in the state, until one of the things that it `watches` is dirty."""

    index: int
    watches: int


@frozen
class Keyed:
    """The value depends only on the arguments, on the cards in these zones and perhaps on the seating."""

    zones: tuple[Read, ...]
    seating: bool


@frozen(eq=False)
class Function:
    label: Label
    parameters: tuple[tuple[int, m.Type], ...]  # Each one's slot and type.
    value: Expr
    cache: Memo | Keyed | None = None


@frozen(eq=False)
class Procedure:
    """Also a lister, which offers the legal forms of a move or of a way.

    A lister's arguments are the player and, for a way, the card and any event that it answers.
    """

    label: Label
    pos: Pos
    arity: int  # The first slots hold the arguments.
    slots: tuple[m.Type, ...]
    body: Block


@frozen
class Whenever:
    procedure: int
    triggers: int  # It can be skipped unless one of these bits is dirty.
    bit: int


@frozen
class Invariant:
    function: int
    triggers: int
    source: m.Definition


@frozen(eq=False)
class Program:
    layout: Layout
    functions: tuple[Function, ...]
    procedures: tuple[Procedure, ...]  # They start with those of the ruleset, at the same positions.
    move_listers: tuple[Procedure, ...]
    way_listers: tuple[Procedure, ...]
    main: int
    steps: int | None  # Runs the steps of a turn, if they can be skipped.
    runners: tuple[int, ...]  # For each event, what takes it through its stages and pops it.
    repeaters: tuple[int, ...]  # The same, after choosing its `from` fields afresh.
    whenevers: tuple[Whenever, ...]
    invariants: tuple[Invariant, ...]
    settling_price: int  # The work of each round of the `whenever` rules after the first.
    hints: dict[str, int]
    result: int | None
    sites: tuple[Site, ...]
    coverable: tuple[int, ...]

    @property
    def rules(self) -> m.Ruleset:
        return self.layout.rules

    @property
    def memos(self) -> list[Memo]:
        return [each.cache for each in self.functions if isinstance(each.cache, Memo)]

    def change(self, bits: int) -> int:
        """The dirty bits to set when these things change: theirs, and those of the memos that watch them."""
        return bits | sum(self.layout.memo_bit(memo.index) for memo in self.memos if memo.watches & bits)


def free_locals(*roots: Expr) -> dict[int, m.Type]:
    """The slots that expressions take from outside themselves, in order, with their types."""
    nodes = list(subexpressions(*roots))
    bound = {each.value for each in nodes if each.op in LOOPS}
    used = {each.value: each.type for each in nodes if each.op is Op.LOCAL and each.value not in bound}
    return dict(sorted(used.items()))


def const(type: m.Type, value: Any, pos: Pos) -> Expr:
    return Expr(Op.CONST, type, pos, value=value)


def truth(op: Op, first: Expr, *more: Expr) -> Expr:
    return Expr(op, m.TRUTH, first.pos, (first, *more))


def when(test: Expr, body: Block, otherwise: Block = ()) -> Stmt:
    return Stmt(Do.IF, test.pos, (test,), None, body, otherwise)
