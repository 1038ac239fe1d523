"""The syntax tree. Two nodes are equal when they say the same, wherever they were written."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from attrs import evolve, field, frozen

from rulelang.diagnostics import Diagnostic
from rulelang.source import Label, Pos, Sheet, Source


@frozen
class Node:
    pos: Pos = field(eq=False, repr=False)


# Expressions


@frozen
class Name(Node):
    key: str
    text: str = field(eq=False)

    def __str__(self) -> str:
        return self.text


@frozen
class Number(Node):
    value: int


@frozen
class Text(Node):
    """Words with `{values}` between them: one more piece than there are holes."""

    pieces: tuple[str, ...]
    holes: tuple[Expr, ...] = ()
    written: tuple[str, ...] = field(default=(), eq=False, repr=False)  # What stands between the braces.

    def __str__(self) -> str:
        return "{…}".join(self.pieces)


@frozen
class Operation(Node):
    """An operator and its operands, in the order written.

    Besides the unary and binary operators: `.` (value, name), `[` (value, index), `call` (name,
    arguments…), `list` (items…), `of` (count, card) and `if` (value, condition, other value).
    """

    op: str
    args: tuple[Expr, ...]


@frozen
class Loop(Node):
    """`each`, `some` or `every`, or `RESULT for …` with the form `for`.

    For `highest`, `lowest` and `ranked`, the condition is the value after `by`.
    """

    form: str
    variable: Name
    source: Expr
    condition: Expr | None
    result: Expr | None = None


Expr = Name | Number | Text | Operation | Loop


# Statements


@frozen
class Statement(Node):
    """A statement, by its leading word.

    let (name, value) · = += -= *= (target, value) · if (condition) · for (name, list[, condition]) ·
    while (condition) · repeat (count) · announce (event or call) · again (event, name, value, …) ·
    put (cards, zone[, position]) · under (cards, zone) · show, attach (cards, to) · shuffle · cancel ·
    perform · say · wins · drawn · usual · do (call) · ruling, shown (text) · out (players) · lost · over ·
    end_turn · restart (counters…) · against (player, or name, list[, condition])
    """

    op: str
    args: tuple[Expr, ...] = ()
    body: Block = ()
    otherwise: Block = ()


@frozen
class Ask(Node):
    who: Expr
    verbs: tuple[Name, ...]
    sealed: bool = False
    until: tuple[Name, ...] = ()
    times: Expr | None = None
    optional: bool = False
    prompt: Text | None = None
    choice: Parameter | None = None  # `ask … to choose` has this, and no verbs.
    bounds: tuple[Expr, ...] = ()  # How many are chosen, or the fewest and the most.


@frozen
class Need(Node):
    name: Name
    text: Text | None
    condition: Expr


Block = tuple[Statement | Ask | Need, ...]


# Parts

NAMELESS = ("players", "teams", "against", "result", "setup", "turn")  # A game has at most one of each.
# These kinds of part share one set of names. Each other kind has its own, so a zone and a move may share one.
VALUES = ("setting", "table", "row", "zone", "counter", "kind", "card", "define", "event")


@frozen
class TypeName(Node):
    name: Name
    many: bool


@frozen
class Parameter(Node):
    """Has a `type` and perhaps a `default`, or is chosen from a `source`."""

    name: Name
    type: TypeName | None = None
    default: Expr | None = None
    source: Expr | None = None
    condition: Expr | None = None


@frozen
class Unquoted:
    """How a cell reads as words. With a `fault`, it reads in no other way."""

    words: Text
    fault: Diagnostic | None


@frozen
class Entry(Node):
    """A line of a card, such as `copies 3`, or a cell of a table."""

    name: Name
    value: Expr
    unquoted: Unquoted | None = field(default=None, eq=False, repr=False)  # Until variants/cells.py decides.


@frozen
class Way(Node):
    """A card's `play` or `answer` block."""

    name: Name
    parameters: tuple[Parameter, ...]
    needs: tuple[Need, ...]
    body: Block
    answered: Parameter | None = None
    when: Expr | None = None


def answer_key(number: int) -> str:
    """A variant changes a card's `answer` blocks by their order."""
    return f"answer {number + 1}" if number else "answer"


@frozen
class Clause(Node):
    """before, after, instead, whenever, forbid or waive."""

    op: str
    target: Name | None
    when: Expr | None
    body: Block = ()
    need: Name | None = None


@frozen
class Relation(Node):
    """A move's timing (`anytime`, `answers`, `answer`, `with`), `never_skipped`, `before` or `after`."""

    op: str
    other: Name | None = None


@frozen
class Part(Node):
    """Anything that a variant can name. None means that the declaration does not say."""

    kind: str
    name: Name
    action: str = field(default="add", eq=False)  # add, change, replace, remove, every, or put (a row)
    home: Name | None = None  # A row's table, or a step's phase.
    text: Text | None = None
    rulings: tuple[Text, ...] | None = None
    parameters: tuple[Parameter, ...] | None = None
    parents: tuple[Name, ...] | None = None
    owned: bool | None = None
    index: Name | None = None
    sight: str | None = None  # up, down or owner
    type: TypeName | None = None
    value: Expr | None = None
    bounds: tuple[Expr, Expr] | None = None
    timing: Relation | None = None
    anchor: Relation | None = None
    body: Block | None = None
    clauses: tuple[Clause, ...] | None = None
    entries: tuple[Entry, ...] = ()
    needs: tuple[Need, ...] = ()
    ways: tuple[Way, ...] = ()

    @property
    def label(self) -> Label:
        """`card NAME`, `turn` or `always "…"`."""
        return Label(self.kind, "" if self.kind in NAMELESS else self.name.text)


# Scenarios and files


@frozen
class Scene(Node):
    """A line of a scenario.

    players (names… or a count) · seed (number) · given, starts (target, items…) · move, cannot
    (player; with `moves`) · expect (items…) · winner, waiting (names…) · drawn · check (name)
    """

    op: str
    args: tuple[Expr, ...] = ()
    moves: tuple[Text, ...] = ()


@frozen
class Scenario(Node):
    title: str
    settings: tuple[Part, ...]
    scenes: tuple[Scene, ...]


@frozen
class Heading(Node):
    role: str  # game, variant or edition
    title: str
    description: str


@frozen
class Link(Node):
    op: str  # extends, uses, or `from` for a list
    target: str


@frozen
class File:
    source: Source
    heading: Heading | None
    links: tuple[Link, ...]
    parts: tuple[Part, ...]
    scenarios: tuple[Scenario, ...]
    lost: frozenset[str] = frozenset()  # Names that blocks with a syntax error may have declared.
    lists: tuple[tuple[Link, Sheet | None], ...] = ()  # Once a list is read, its rows are among the parts.

    @property
    def sources(self) -> list[Source]:
        return [self.source, *(sheet for _, sheet in self.lists if sheet)]


def _attributes(node: Node) -> tuple[str, ...]:
    """All but the position."""
    names: tuple[str, ...] = node.__match_args__
    return names[1:]


def children(node: Node) -> Iterator[Node]:
    for name in _attributes(node):
        value = getattr(node, name)
        if isinstance(value, Node):
            yield value
        elif isinstance(value, tuple):
            yield from (item for item in value if isinstance(item, Node))


def walk(*roots: Node) -> Iterator[Node]:
    """The nodes and everything under them, in the order written."""
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(list(children(node)))


def bare_names(*roots: Node) -> list[Name]:
    """The names under the nodes, except those that follow a dot."""
    nodes = list(walk(*roots))
    members = {id(node.args[1]) for node in nodes if isinstance(node, Operation) and node.op == "."}
    return [node for node in nodes if isinstance(node, Name) and id(node) not in members]


N = TypeVar("N", bound=Node)


def rebuild(node: N, change: Callable[[Any], Any]) -> N:
    """`node` with `change` applied to each of its attributes."""
    return evolve(node, **{name: change(getattr(node, name)) for name in _attributes(node)})
