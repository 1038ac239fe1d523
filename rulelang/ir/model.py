"""The checked ruleset: what the language hands to an interpreter.

Every name is resolved to a number and every expression has a type. Players, table rows, zones'
declarations, events and the rest are positions in the tuples of `Ruleset`. Numbers have 64 bits,
division rounds down, lists are flat and immutable, and `nothing` is None.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from attrs import field, frozen

from rulelang.ir.trees import statements as statements
from rulelang.ir.trees import subexpressions as subexpressions
from rulelang.source import Label, Pos


@frozen(cache_hash=True)
class Type:
    """`kind` is number, truth, text, player, card, zone, row, event, name, sort, way or nothing.

    A name is a position in `Ruleset.names`. A sort is one or more names as they are written in the rules: a
    constant tuple of positions in `Ruleset.cards`. A way is the position of a `Way` and then its arguments.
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
NAME = Type("name")
CARDS, PLAYERS, NUMBERS, NAMES = CARD.listed, PLAYER.listed, NUMBER.listed, NAME.listed
LOOPS = ("each", "some", "every", "for", "ranked")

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
             answers_open · counter [id] (player?) · call [definition] (…) · text [pieces] (holes…) ·
             openly (value) · has_chosen · chosen [question] (player): the answer to `ask … to choose`
    events   top · nearest [event] · during [event] · event_is [event] (event) · field [name] (event) ·
             happened (event)
    zones    zone [id] (player?, row?) · cards (zone) · all_cards [id] (player?) ·
             owner (zone) · index_of [zone id] (zone)
    cards    trait [id] (card) · place, host, attached (card) ·
             card_is [sort] (card) · has_sort, among [sort] (cards) · sorted (cards) ·
             name_of (card) · named (names, cards)
    tables   cell [column] (row)
    logic    not · and · or · if (condition, then, otherwise) · = · < · <= · > · >= · same (lists) ·
             waive [rule] (when, condition): `or`, on behalf of a rule
    numbers  neg · + · - · * · / · mod · sum, min, max (list) ·
             numbers [`repeat`, if they count its rounds] (first, last)
    lists    list (items…) · one (item, or nothing) · join · without · contains (list, item) · count ·
             any · first · last · take (list, n) · item (list, n) · random (list)
    loops    each, some, every [slot] (list, condition) · for [slot] (list, condition, result) ·
             ranked [slot] (list, value): the highest first
    seats    left · right · opponents · partners · seats_from (player) · everyone · team (players)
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
    say (text) · drawn · lost · end_turn · out (players) · restart [the counters that are kept] ·
    chosen (value): answers `ask … to choose`
    """

    op: str
    pos: Pos = field(eq=False, repr=False)
    args: tuple[Expr, ...] = ()
    value: Any = None
    body: tuple[Stmt, ...] = ()
    otherwise: tuple[Stmt, ...] = ()


def operands(expr: Expr, op: str) -> list[Expr]:
    """The parts of a chain of `and` or of `or`, in order."""
    return [each for arg in expr.args for each in operands(arg, op)] if expr.op == op else [expr]


def free_slots(*roots: Expr) -> list[int]:
    """The locals that expressions take from outside themselves."""
    nodes = list(subexpressions(*roots))
    bound = {each.value for each in nodes if each.op in LOOPS}
    return sorted({each.value for each in nodes if each.op == "local"} - bound)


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

    @cached_property
    def _has_loop(self) -> bool:
        return any(each.op in LOOPS for each in subexpressions(self.value))

    def defers(self, argument: Expr) -> bool:
        """Whether an argument is passed by name, and so is worked out only where it is used.

        That holds for the bare name of an event or of a definition, unless a loop could multiply its work.
        """
        return argument.op in ("nearest", "call") and not argument.args and not self._has_loop


@frozen
class Variable:
    """A setting, counter, trait or field of an event."""

    name: str
    type: Type
    value: Any  # Its value, or the one that it starts with.
    owned: bool = False  # There is one for each player.
    bounds: tuple[int, int] | None = None
    required: bool = False  # A field that `announce` must give.
    sight: str = "up"  # Who sees a counter or a field, as for a zone.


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
    answers: tuple[int, ...]
    removed: bool = False  # Then it has no copies.

    @property
    def answer(self) -> int | None:
        """The first of its ways to answer."""
        return self.answers[0] if self.answers else None

    @property
    def title(self) -> str:
        return str(self.traits[TITLE])

    @property
    def copies(self) -> int:
        return int(self.traits[COPIES])

    @property
    def present(self) -> bool:
        """Whether the game has any copy of it."""
        return bool(self.copies) and not self.removed


@frozen
class Name:
    """The name of a card or of a kind, as a value."""

    name: str
    title: str
    cards: tuple[int, ...]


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
    answered: int | None = None  # The event that it answers, if it does so without a card.

    @property
    def is_free(self) -> bool:
        """Whether it is always legal where it is asked for."""
        return not self.choices and not self.conditions


def stages(owner: Move | Way) -> list[list[Condition]]:
    """The conditions to test before any choice, and after each.

    They are tested in order, each as soon as the choices that it mentions have been made.
    """
    found: list[list[Condition]] = [[] for _ in range(len(owner.choices) + 1)]
    stage = 0
    for condition in owner.conditions:
        used = free_slots(condition.test)
        stage = max([stage, *(at for at, choice in enumerate(owner.choices, 1) if choice.slot in used)])
        found[stage].append(condition)
    return found


# The list of an `ask … to choose`, and any prompt, can use the locals of the block that asks. Their slots are
# moved up by this much, past those of the player and the choice.
GIVEN = 2


@frozen
class Question:
    pos: Pos
    moves: tuple[int, ...]
    finals: tuple[int, ...]  # The moves that end it.
    sealed: bool = False
    optional: bool = False
    given: tuple[int, ...] = ()  # The slots of the asking block that its list and prompt use.
    prompt: Expr | None = None
    chooses: bool = False  # It is an `ask … to choose`, whose first move has the list.
    picks: int | None = None  # Of those slots, the one with what has been chosen so far.


@frozen
class Event:
    name: str
    pos: Pos | None
    fields: tuple[Variable, ...]
    family: tuple[int, ...]  # Itself and every event that `is` it.
    effect: int | None
    afresh: int | None  # The question that chooses its `from` fields when it is announced again.
    aims: tuple[Expr, ...] = ()  # For each `from` field, whether its value is in its list.
    sentence: Expr | None = None  # How it is shown on the stack. The event is in slot 0.
    title: str = ""  # For that of an `against`, the title of its card.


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
    names: tuple[Name, ...] = ()  # The cards, and then the kinds.
    teams: int = 0
    result: int | None = None  # The definition of a player's result.
    never_skipped: frozenset[int] = frozenset()  # The steps that `end the turn` leaves to run.

    @property
    def offers(self) -> tuple[Move | Way, ...]:
        """Everything that has choices and conditions."""
        return (*self.moves, *self.ways)

    def answers_of(self, card: Card, event: int) -> list[int]:
        """A card's ways to answer an event."""
        return [way for way in card.answers if event in self.events[self.ways[way].answers or 0].family]

    def answering_moves(self, event: int) -> list[int]:
        return [
            number
            for number, move in enumerate(self.moves)
            if move.answers and (move.answered is None or event in self.events[move.answered].family)
        ]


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


def reads(rules: Ruleset, roots: Iterable[Expr]) -> Iterator[Expr]:
    """Every part of some expressions, and of the definitions that they use."""
    pending, seen = list(roots), set[int]()
    while pending:
        for expr in subexpressions(pending.pop()):
            yield expr
            if expr.op == "call" and expr.value not in seen:
                seen.add(expr.value)
                pending.append(rules.definitions[expr.value].value)
