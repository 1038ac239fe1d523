"""What the parts of the checker share: the names, the scopes, and the ruleset as it grows."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from attrs import define, evolve, field

from rulelang import limits, vocabulary
from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, article, error, nearest
from rulelang.ir import model as m
from rulelang.ir.texts import Texts
from rulelang.source import Label, Pos
from rulelang.variants.merge import Merged

T = TypeVar("T")
STATE = dict(zip(vocabulary.STATE, (m.PLAYER, m.PLAYER, m.NUMBER, m.PLAYERS, m.TRUTH), strict=True))
LITERALS = {
    "yes": True,
    "true": True,
    "no": False,
    "false": False,
    "nothing": None,
    "nobody": None,
    "empty": None,
}
BUILT_IN_EVENTS = vocabulary.EVENTS
TYPES = {
    "number": m.NUMBER,
    "truth": m.TRUTH,
    "text": m.TEXT,
    "player": m.PLAYER,
    "card": m.CARD,
    "zone": m.ZONE,
}
_TAKEN = {*STATE, *LITERALS, *BUILT_IN_EVENTS, "me", "this", "usual"}
_USED_HERE = "it is used here"


class Reported(Exception):
    """Suppresses follow-on errors: this depends on something whose error has been reported."""


@define(eq=False)
class Symbol:
    part: s.Part
    index: int  # Among the parts of its kind.
    used: bool = False
    sound: bool = False  # It was checked, and nothing was wrong.


@define
class Scope:
    """The names known at a place in a part. Scopes of one procedure share `slots`."""

    names: dict[str, m.Expr | None] = field(factory=dict)  # None marks a name whose `let` failed.
    slots: list[m.Type] = field(factory=list)
    bound: dict[str, Pos] = field(factory=dict)  # Also shared: where each name was bound, for errors.
    variables: frozenset[int] = frozenset()  # The slots that may be assigned.
    effects: bool = False  # Whether `random` may be used.
    fixed: bool = False  # Whether the value is worked out before the game starts.
    instead: bool = False  # Whether `as usual` may be used.
    way: m.Expr | None = None  # In a move that performs a card, the chosen way.
    label: Label = field(factory=Label)  # The part that the block belongs to.
    arguments: dict[int, s.Parameter] = field(factory=dict)  # Those of the move or card, by slot.
    describes: bool = False  # Whether `shown as` may be used.
    copied: frozenset[str] = frozenset()  # In an `against`, the names that it took from the lines above.

    def inner(self, **changes: Any) -> Scope:
        return evolve(self, names=dict(self.names), **changes)

    def bind(self, key: str, type: m.Type, pos: Pos) -> m.Expr:
        local = m.Expr("local", type, pos, value=len(self.slots))
        self.slots.append(type)
        self.names[key], self.bound[key] = local, pos
        return local


Check = Callable[["Context", s.Expr, Scope, m.Type | None], m.Expr]


class Context:
    """The symbol tables and the results so far.

    Declarations and expressions depend on each other, so `check` is passed in to avoid an import cycle.
    """

    def __init__(self, merged: Merged, problems: list[Diagnostic], check: Check) -> None:
        self._check = check
        self.merged = merged
        self.problems = problems
        self.symbols: dict[str, dict[str, Symbol]] = {}
        self.values: dict[str, Symbol] = {}
        self.definitions: list[m.Definition] = []
        self.procedures: list[m.Procedure] = []
        self.questions: list[m.Question] = []
        self.moves: list[m.Move] = []  # Those that constructs are rewritten into, after the declared ones.
        self.attacks: list[tuple[m.Event, list[int]]] = []  # Each `against`, with the events that it is.
        self.texts = Texts()
        self.columns: list[m.Column] = []
        self.indexes: dict[str, dict[str, int]] = {}  # A cache of maps from names to positions.
        self.announced: set[int] = set(range(len(BUILT_IN_EVENTS)))
        self._describing = False
        self._known: dict[Hashable, tuple[Any, int]] = {}
        self._open: dict[Hashable, str] = {}
        self._depth = self._deepest = self._work = 0
        for name in BUILT_IN_EVENTS:
            self._declare(s.Part(merged.heading.pos, "event", s.Name(merged.heading.pos, name, name)))
        for part in merged.parts:
            with self.reporting():
                if part.kind in s.VALUES and part.name.key in _TAKEN:
                    raise error(part.name.pos, f"`{part.name}` already has a meaning in the language")
                self._declare(part)
        self._lists = {kind: list(symbols.values()) for kind, symbols in self.symbols.items()}

    def _declare(self, part: s.Part) -> None:
        if part.kind in s.VALUES and (other := self.values.get(part.name.key)):
            message = f"`{part.name}` is already the name of {article(other.part.kind)}"
            advice = f"A row needs a name of its own, such as `{part.name}_{part.home}`." if part.home else ""
            if not advice and other.part.pos.source is not part.pos.source:
                advice = "Rename this one, in every line of its file that has the name."
            related = ((other.part.pos, "it is declared here"),)
            raise RulesError([Diagnostic(part.name.pos, message, related=related, advice=advice)])
        symbols = self.symbols.setdefault(part.kind, {})
        symbols[part.name.key] = Symbol(part, len(symbols))
        if part.kind in s.VALUES:
            self.values[part.name.key] = symbols[part.name.key]

    def expression(self, node: s.Expr, scope: Scope, want: m.Type | None = None) -> m.Expr:
        return self._check(self, node, scope, want)

    def restart(self) -> None:
        """Reset the errors and the work budget, to check something more, such as a scenario."""
        self.problems, self._work = [], 0

    def all(self, kind: str) -> list[Symbol]:
        return self._lists.get(kind, [])

    def get(self, kind: str, key: str) -> Symbol | None:
        symbol = self.symbols.get(kind, {}).get(key)
        return symbol and self.use(symbol)

    def use(self, symbol: Symbol) -> Symbol:
        symbol.used = symbol.used or not self._describing
        return symbol

    def find(self, name: s.Name, *kinds: str) -> Symbol:
        """The part with this name, which must be of one of these kinds."""
        for kind in kinds:
            if symbol := self.get(kind, name.key):
                return symbol
        what = " or ".join(kinds)
        if other := self.values.get(name.key):
            raise error(
                name.pos, f"`{name}` is {article(other.part.kind)}, and {article(what)} is needed here"
            )
        known = (symbol.part.name.text for kind in kinds for symbol in self.all(kind))
        raise self.unknown(name, f"there is no {what} called `{name}`", known)

    def unknown(self, name: s.Name, message: str, known: Iterable[str]) -> RulesError:
        if removal := self.merged.removed.get(name.key):
            message = f"`{name}` is removed here, but the rules still use it"
            if removal.source is not name.pos.source and not _applies_after(self.merged, name.pos, removal):
                return RulesError([Diagnostic(removal, message, related=((name.pos, _USED_HERE),))])
            related = ((removal, "it is removed here"),)
            return RulesError([Diagnostic(name.pos, f"`{name}` has been removed", related=related)])
        # Looking for the nearest name is slow, and past the first hundred errors nobody reads it.
        return error(name.pos, message, nearest(name.text, known) if len(self.problems) < 100 else None)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Note any error in the block, and go on after it."""
        try:
            yield
        except RulesError as failure:
            self.problems += failure.problems
        except Reported:
            pass

    @contextmanager
    def optional(self) -> Iterator[None]:
        """The block checks what play does not need: hints, and the definitions that only they use.

        Where a user's variant has broken a shipped one, that part is left out rather than reported.
        """
        before = len(self.problems)
        yield
        shipped = {layer.file.source for layer in self.merged.layers if layer.shipped}
        new = self.problems[before:]
        if len(shipped) == len(self.merged.layers) or not new:
            return
        if all(pos and pos.source in shipped for pos in map(_blamed, new)):
            broken = {id(each.part) for each in self.all("define") + self.all("hint") if not each.sound}
            parts = tuple(part for part in self.merged.parts if id(part) not in broken)
            self.merged = evolve(self.merged, parts=parts)
            self._known = {key: known for key, known in self._known.items() if known[0] is not Reported}
            del self.problems[before:]

    @contextmanager
    def only_words(self) -> Iterator[None]:
        """Within the block, looking a name up does not mark it as used. For texts that only describe."""
        before, self._describing = self._describing, True
        try:
            yield
        finally:
            self._describing = before

    def report(self, pos: Pos, message: str) -> None:
        self.problems.append(Diagnostic(pos, message))

    def warn(self, pos: Pos, message: str) -> None:
        self.problems.append(Diagnostic(pos, message, "warning"))

    def enter(self, pos: Pos, work: int = 1) -> None:
        """Go a level deeper. Bounding the depth here lets all later code recurse freely."""
        self._work += work
        if self._depth > limits.NESTING:
            raise error(pos, limits.TOO_DEEP)
        if self._work > limits.CHECKING_WORK + len(self.merged.parts) * 100:
            raise error(pos, "these rules take too much work to check")
        self._depth += 1
        self._deepest = max(self._deepest, self._depth)

    def leave(self) -> None:
        self._depth -= 1

    def once(self, key: Hashable, name: s.Name, work: Callable[[], T], at: Pos | None = None) -> T:
        """Compute a result on first use and cache it, so that parts may come in any order. Detects cycles."""
        if key in self._open:
            circle = dict.fromkeys(list(self._open.values())[list(self._open).index(key) :])
            raise error(at or name.pos, f"`{name}` depends on itself: {' needs '.join([*circle, name.text])}")
        if key not in self._known:
            self.enter(at or name.pos)
            outer, self._deepest, self._open[key] = self._deepest, self._depth, name.text
            describing, self._describing = self._describing, False
            result: Any = Reported
            try:
                with self.reporting():
                    result = work()
            finally:
                self._known[key] = result, self._deepest - self._depth + 1
                self._deepest, self._describing = outer, describing
                del self._open[key]
                self.leave()
        result, height = self._known[key]
        if result is Reported:
            raise Reported
        if at is not None:
            self._deepest = max(self._deepest, self._depth + height)
            if self._depth + height > limits.NESTING + 1:
                raise error(at, limits.TOO_DEEP)
        return cast(T, result)

    def add_procedure(
        self, label: Label, pos: Pos, arity: int, scope: Scope, body: tuple[m.Stmt, ...]
    ) -> int:
        self.procedures.append(m.Procedure(label, pos, arity, tuple(scope.slots), body))
        return len(self.procedures) - 1

    def add_move(self, move: m.Move) -> int:
        self.moves.append(move)
        return len(self.all("move")) + len(self.moves) - 1

    def add_question(self, question: m.Question) -> int:
        self.questions.append(question)
        return len(self.questions) - 1

    def type(self, written: s.TypeName) -> m.Type:
        name = written.name
        symbol = self.values.get(name.key)
        if name.key in TYPES:
            found = TYPES[name.key]
        elif symbol and symbol.part.kind in ("table", "event"):
            found = m.Type("row" if symbol.part.kind == "table" else "event", self.use(symbol).index)
        elif name.key == "name":
            found = m.NAME
        else:
            known = [*TYPES, *(each.part.name.text for each in self.all("table") + self.all("event"))]
            message = f"`{name}` is not a type: the types are {', '.join(TYPES)}, tables and events"
            raise self.unknown(name, message, known)
        if written.many and found.kind in ("event", "zone"):
            raise error(written.pos, f"there are no lists of {found.kind}s")
        return found.listed if written.many else found

    def describe(self, type: m.Type) -> str:
        """`a number`, `a list of cards`."""
        if type.kind in ("row", "event"):
            name = self.all("table" if type.kind == "row" else "event")[type.of].part.name.text
            noun = name if type.kind == "row" else f"{name} event"
        else:
            noun = {"truth": "yes or no", "sort": "card's name or kind", "name": "card's name"}.get(
                type.kind, type.kind
            )
        return "nothing" if type == m.NOTHING else f"a list of {noun}s" if type.many else article(noun)


def _blamed(problem: Diagnostic) -> Pos | None:
    """Where the wrong line is. An error about a removed name may point at the removal instead."""
    return next((pos for pos, words in problem.related if words == _USED_HERE), problem.pos)


def _applies_after(merged: Merged, later: Pos, earlier: Pos) -> bool:
    order = {layer.file.source: number for number, layer in enumerate(merged.layers)}
    return order.get(later.source, len(order)) > order.get(earlier.source, -1)
