"""The checked ruleset: what the language hands to an interpreter.

Every name is resolved to a number and every expression has a type. Players, table rows, zones'
declarations, events and the rest are positions in the tuples of `Ruleset`. Numbers have 64 bits,
division rounds down, lists are flat and immutable, and `nothing` is None.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import field, frozen

from rulelang.source import Label, Pos


@frozen(cache_hash=True)
class Type:
    """`kind` is number, truth, text, player, card, zone, row, event, sort, way or nothing.

    A sort is the name of a card or of a kind, as a tuple of positions in `Ruleset.cards`. A way is the
    position of a `Way` followed by its arguments.
    """

    kind: str
    of: int = -1  # Which table or event.
    many: bool = False

    @property
    def item(self) -> Type:
        return Type(self.kind, self.of)

    @property
    def listed(self) -> Type:
        return Type(self.kind, self.of, True)


NUMBER, TRUTH, TEXT, PLAYER, CARD, ZONE, SORT, WAY, NOTHING = map(
    Type, ("number", "truth", "text", "player", "card", "zone", "sort", "way", "nothing")
)
CARDS, PLAYERS, NUMBERS = CARD.listed, PLAYER.listed, NUMBER.listed

# The events that every game has, and the traits that every card has.
TURN, PLAY, WIN = range(3)
TITLE, COPIES = range(2)


def blank(type: Type) -> Any:
    """What a counter or trait holds until something is put there."""
    return () if type.many else {"number": 0, "truth": False, "text": ""}.get(type.kind)


@frozen
class Expr:
    """`op [value] (args)` is one of:

    values   const [the value] · local [slot] · current · next_player · turn_number · players ·
             answers_open · counter [id] (player?) · call [definition] (…) · text [pieces] (holes…)
    events   top · nearest [event] · during [event] · event_is [event] (event) · field [name] (event)
    zones    zone [id] (player?, row?) · cards (zone) · all_cards [id] (player?) ·
             owner (zone) · index_of [zone id] (zone)
    cards    trait [id] (card) · place, host, attached (card) ·
             card_is [sort] (card) · has_sort, among [sort] (cards) · sorted (cards)
    tables   cell [column] (row)
    logic    not · and · or · if (condition, then, otherwise) · = · < · <= · > · >= · same (lists) ·
             waive [rule] (when, condition): `or`, on behalf of a rule
    numbers  neg · + · - · * · / · mod · sum, min, max (list) ·
             numbers [`repeat`, if they count its rounds] (first, last)
    lists    list (items…) · one (item, or nothing) · join · without · contains (list, item) · count ·
             any · first · last · take (list, n) · item (list, n) · random (list)
    loops    each, some, every [slot] (list, condition) · for [slot] (list, condition, result)
    seats    left · right · opponents · seats_from (player)
    """

    op: str
    type: Type
    pos: Pos = field(eq=False, repr=False)
    args: tuple[Expr, ...] = ()
    value: Any = None


@frozen
class Stmt:
    """`op [value] (args)` is one of:

    assign (local, counter, field or next_player; value) · while (condition) ·
    if [clause, if it is a rule's `when`; implicit, if nobody wrote it] (condition) ·
    for [slot] (list) · find [slot] (list, condition): `if some`, with the first that fits in the slot ·
    call [procedure] (…) · ask [question] (who, times?) · announce [event] (every field) ·
    again [field names] (event, values…) · cancel (event) · usual · put [top, bottom or at]
    (cards, zone, position?) · shuffle (zone) · show (cards, players) · attach (card, host) ·
    say (text) · drawn
    """

    op: str
    pos: Pos = field(eq=False, repr=False)
    args: tuple[Expr, ...] = ()
    value: Any = None
    body: tuple[Stmt, ...] = ()
    otherwise: tuple[Stmt, ...] = ()


def subexpressions(*roots: Expr) -> Iterator[Expr]:
    pending = list(roots)
    while pending:
        expr = pending.pop()
        yield expr
        pending += expr.args


def statements(block: tuple[Stmt, ...]) -> Iterator[Stmt]:
    pending = list(reversed(block))
    while pending:
        statement = pending.pop()
        yield statement
        pending += reversed(statement.body + statement.otherwise)


@frozen
class Procedure:
    label: Label  # The part that it belongs to, such as `rule victory`.
    pos: Pos
    arity: int  # The first slots hold the arguments.
    slots: tuple[Type, ...]
    body: tuple[Stmt, ...]


@frozen
class Definition:
    """A `define` with a value, a `hint`, or an `always`."""

    name: str
    pos: Pos
    parameters: tuple[Type, ...]
    value: Expr


@frozen
class Variable:
    """A setting, counter, trait or field of an event."""

    name: str
    type: Type
    value: Any  # Its value, or the one that it starts with.
    owned: bool = False  # There is one for each player.
    bounds: tuple[int, int] | None = None
    required: bool = False  # A field that `announce` must give.


@frozen
class Table:
    name: str
    rows: tuple[str, ...]
    titles: tuple[str, ...]


@frozen
class Column:
    table: int
    name: str
    type: Type
    values: tuple[Any, ...]


@frozen
class Zone:
    name: str
    owned: bool
    index: int | None  # A table, with one zone for each row.
    sight: str  # up, down or owner


@frozen
class Card:
    name: str
    pos: Pos
    kinds: tuple[str, ...]
    text: str
    home: int
    traits: tuple[Any, ...]
    play: int | None
    answer: int | None
    removed: bool = False

    @property
    def title(self) -> str:
        return str(self.traits[TITLE])

    @property
    def copies(self) -> int:
        return int(self.traits[COPIES])


@frozen
class Choice:
    """An argument of a move: its slot, and the list that it is chosen from."""

    name: str
    slot: int
    source: Expr


@frozen
class Condition:
    name: str
    pos: Pos
    test: Expr
    message: Expr | None  # A text that says what is wrong when the test fails.
    rule: Label | None = None  # The rule whose `forbid` it is.


@frozen
class Way:
    """How a card is played. Slots: the player, the card, any answered event, then the choices."""

    choices: tuple[Choice, ...]
    conditions: tuple[Condition, ...]
    procedure: int
    answers: int | None = None


@frozen
class Move:
    """Slots: the player, the choices and, if a card is performed, the way."""

    verb: str
    pos: Pos
    choices: tuple[Choice, ...]
    conditions: tuple[Condition, ...]
    procedure: int
    performs: int | None = None  # The slot of the card whose own choices follow the move's.
    anytime: bool = False
    answers: bool = False


@frozen
class Question:
    pos: Pos
    moves: tuple[int, ...]
    finals: tuple[int, ...]  # The moves that end it.
    sealed: bool = False
    optional: bool = False


@frozen
class Event:
    name: str
    pos: Pos | None
    fields: tuple[Variable, ...]
    family: tuple[int, ...]  # Itself and every event that `is` it.
    effect: int | None
    afresh: int | None  # The question that chooses its `from` fields when it is announced again.


@frozen
class Hook:
    """A clause of a rule. Its procedure tests the clause's condition itself."""

    stage: str  # before, instead, after or whenever
    event: int | None
    procedure: int
    condition: Expr | None = None  # Only for `instead`, where the effect runs if it fails.


@frozen
class Note:
    """What a part says of itself in words."""

    kind: str
    name: str
    pos: Pos
    text: str
    rulings: tuple[str, ...]
    home: str = ""  # A step's phase.


@frozen(eq=False)
class Ruleset:
    title: str
    description: str
    pos: Pos
    players: tuple[int, int]
    settings: tuple[Variable, ...]
    tables: tuple[Table, ...]
    columns: tuple[Column, ...]
    zones: tuple[Zone, ...]
    counters: tuple[Variable, ...]
    traits: tuple[Variable, ...]
    cards: tuple[Card, ...]
    definitions: tuple[Definition, ...]
    procedures: tuple[Procedure, ...]
    ways: tuple[Way, ...]
    moves: tuple[Move, ...]
    questions: tuple[Question, ...]
    events: tuple[Event, ...]
    hooks: tuple[Hook, ...]
    setup: tuple[int, ...]  # The procedures of the steps.
    turn: tuple[int, ...]
    invariants: tuple[Definition, ...]
    hints: tuple[Definition, ...]
    notes: tuple[Note, ...]


@frozen
class Scene:
    """A checked line of a scenario. `op [value] (args)` is one of:

    given, starts [cards] (zone) · counter [value] (counter) · move, cannot [player, text] ·
    holds [cards] (list) · expect (truth) · winner, waiting [players] · drawn · check [name]
    """

    op: str
    pos: Pos
    args: tuple[Expr, ...] = ()
    value: Any = None


@frozen
class Scenario:
    title: str
    pos: Pos
    players: tuple[str, ...]
    seed: int
    givens: tuple[Scene, ...]
    scenes: tuple[Scene, ...]
