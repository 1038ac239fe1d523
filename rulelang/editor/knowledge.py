"""What the checker can tell of rules that may still have errors: their names, types and values."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from typing import TypeVar

from attrs import frozen

from rulelang import syntax as s
from rulelang.checker import declarations, expressions
from rulelang.checker.context import BUILT_IN_EVENTS, Reported, Scope
from rulelang.checker.ruleset import check, new_context
from rulelang.diagnostics import RulesError
from rulelang.ir import model as m
from rulelang.loader import Loaded
from rulelang.parsing.parser import parse_value
from rulelang.source import Pos, Source, fold
from rulelang.variants.merge import Merged
from rulelang.variants.provenance import Provenance

T = TypeVar("T")


@frozen
class Word:
    """Something that can be named."""

    name: str
    kind: str  # A kind of part, or: name, field, column, condition, player, function, type, file or keyword.
    pos: Pos | None = None  # Where it is declared, unless the language gives it.
    part: s.Part | None = None
    type: m.Type | None = None
    text: str = ""

    @property
    def key(self) -> str:
        return fold(self.name)


class Knowledge:
    def __init__(self, merged: Merged) -> None:
        self.cx = new_context(merged, [])
        ruleset = check(self.cx)
        self.parts = merged.parts
        self.provenance = Provenance(Loaded(merged, ruleset, (), {}, self.cx))
        self.notes = {(note.kind, fold(note.name)): note for note in ruleset.notes}
        self.cards = {fold(card.name): card for card in ruleset.cards}
        self._layers = merged.layers

    def attempt(self, work: Callable[[], T]) -> T | None:
        """The result of `work`, or None if it meets an error in the rules."""
        self.cx.restart()
        with contextlib.suppress(RulesError, Reported):
            return work()
        return None

    def named(self, *kinds: str, removed: bool = False) -> list[Word]:
        """The parts of these kinds, in that order. With `removed`, as the files first wrote them."""
        parts: Iterable[s.Part] = [part for part in self.parts if part.action != "remove"]
        if removed:
            written = (part for layer in self._layers for part in layer.file.parts if part.action == "add")
            parts = {(part.kind, part.name.key): part for part in (*written, *parts)}.values()
        found = [self.word(part) for kind in kinds for part in parts if part.kind == kind]
        return found + [Word(name, "event") for name in BUILT_IN_EVENTS if "event" in kinds]

    def word(self, part: s.Part) -> Word:
        note, card = self.notes.get((part.kind, part.name.key)), self.cards.get(part.name.key)
        text = card.text if card and part.kind == "card" else note.text if note else ""
        return Word(part.name.text, part.kind, self.provenance.declaration(part).name.pos, part, text=text)

    def part(self, key: str, *kinds: str) -> s.Part | None:
        found = (self.cx.symbols.get(kind, {}).get(key) for kind in kinds)
        return next((symbol.part for symbol in found if symbol), None)

    def ways(self, part: s.Part) -> list[s.Way]:
        """The `play` and `answer` blocks of a card or kind, with those that it inherits."""
        symbol = self.cx.symbols.get(part.kind, {}).get(part.name.key)
        if symbol is None or part.kind not in ("card", "kind"):
            return []
        lines = self.attempt(lambda: declarations.inherited(self.cx, symbol)) or {}
        return [line for line in lines.values() if isinstance(line, s.Way)]

    def conditions(self, part: s.Part) -> list[Word]:
        needs = (*part.needs, *(need for way in self.ways(part) for need in way.needs))
        return [
            Word(n.name.text, "condition", n.name.pos, text=n.text.pos.text if n.text else "") for n in needs
        ]

    def type_of(self, written: s.Expr | str, names: Iterable[Word]) -> m.Type | None:
        scope = Scope(effects=True)
        for word in names:
            if word.type:
                scope.bind(word.key, word.type, self.cx.merged.heading.pos)
        return self.attempt(lambda: expressions.check(self.cx, _parsed(written), scope).type)

    def value_of(self, written: str) -> str | None:
        """A value in words, if it is known before the game starts."""

        def work() -> str:
            expr = _parsed(written)
            return str(declarations.constant(self.cx, s.Text(expr.pos, ("", ""), (expr,)), m.TEXT)[1])

        return self.attempt(work)

    def fields(self, event: int) -> list[Word]:
        places = {each.name.key: each.name.pos for each in self.cx.all("event")[event].part.parameters or ()}
        fields = self.attempt(lambda: declarations.fields(self.cx, event)) or {}
        return [Word(key, "field", places.get(key), type=each.type) for key, each in fields.items() if key]

    def columns(self, table: int) -> list[Word]:
        rows = self.attempt(lambda: declarations.rows(self.cx, table)) or []
        names = {entry.name.key: entry.name for row in reversed(rows) for entry in row.part.entries}
        return [Word(name.text, "column", name.pos) for name in names.values()]

    def traits(self) -> list[Word]:
        return [
            Word("title", "trait", type=m.TEXT),
            Word("copies", "trait", type=m.NUMBER),
            *self.named("trait"),
        ]

    def members(self, type: m.Type | None) -> list[Word]:
        """What may follow a dot. If the type is unknown, what may follow a player or a card."""
        owned = [word for word in self.named("zone", "counter", "setting") if word.part and word.part.owned]
        if type is None or type.many:
            return [] if type else owned + self.members(m.CARD)
        if type.kind in ("row", "event"):
            return self.columns(type.of) if type.kind == "row" else self.fields(type.of)
        indexed = [word for word in self.named("zone") if word.part and word.part.index]
        of_zone = [Word("owner", "field", type=m.PLAYER), *indexed]
        return {
            m.PLAYER: owned,
            m.SORT: self.traits(),
            m.CARD: [
                *self.traits(),
                Word("zone", "field", type=m.ZONE),
                Word("name", "field", type=m.NAME),
                *of_zone,
            ],
            m.ZONE: of_zone,
        }.get(type, [])


def _parsed(written: s.Expr | str) -> s.Expr:
    return parse_value(Source("", f"_={written}")) if isinstance(written, str) else written
