"""The names that hold only at one place: arguments, fields, `let`, chosen and loop names, and players."""

from __future__ import annotations

from collections.abc import Iterable

from rulelang import limits
from rulelang import syntax as s
from rulelang.checker.scenarios import seat_names
from rulelang.editor.cursor import Cursor, Tokens, bare, keys, written
from rulelang.editor.knowledge import Knowledge, Word
from rulelang.ir import model as m
from rulelang.parsing.tokens import Token

_ENDS_OF_LIST = (",", ":", "where", "has", "when", "by")
_LOOPS = ("for", "each", "some", "every", "highest", "lowest", "ranked")


def local_names(known: Knowledge, cursor: Cursor) -> list[Word]:
    """Innermost first."""
    scope = _Scope(known)
    if cursor.top[:1] == ["scenario"]:
        for line in (*cursor.above, cursor.line):
            scope.seat(line)
    else:
        if cursor.in_card:
            scope.add(Word("this", "name", type=m.CARD))
        for line in (*cursor.above, cursor.line):
            if (
                line is cursor.line
                or line[0].key in ("let", "ask")
                or any(line is head for head in cursor.heads)
            ):
                scope.enter(line, cursor)
    return list(reversed(scope.names.values()))


class _Scope:
    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self.names: dict[str, Word] = {}

    def add(self, *words: Word) -> None:
        self.names |= {word.key: word for word in words}

    def seat(self, line: Tokens) -> None:
        for token in line[1:] if line[0].key == "players" else ():
            if token.type in ("WORD", "NUMBER"):
                counted = token.type == "NUMBER"
                names = seat_names(min(int(token.text[-4:]), limits.PLAYERS)) if counted else [token.text]
                self.add(*(Word(name, "player", token.pos, type=m.PLAYER) for name in names))

    def enter(self, line: Tokens, cursor: Cursor) -> None:
        self._implied(bare(line), cursor)
        if line[0].key == "change" and len(line) > 2 and (part := self.known.part(line[2].key, line[1].key)):
            self._arguments(part.parameters or ())
        depth = 0
        for index, token in enumerate(line[:-2]):
            depth += (token.key == "(") - (token.key == ")")
            lead, sign, rest = line[index - 1].key if index else "", line[index + 1].key, line[index + 2 :]
            if token.type != "WORD":
                continue
            if sign == ":" and (lead == "answer" or (depth and lead in ("(", ","))):
                self._bind(token, self._declared(rest))
            elif sign == "=" and lead == "let":
                self._bind(token, self.known.type_of(written(rest), self.names.values()))
            elif (sign == "from" and lead in ("(", ",", "with", "choose", "as")) or (
                sign == "in" and lead in _LOOPS
            ):
                item = self._item_of(written(_first_value(rest)))
                self._bind(token, item.listed if item and lead == "as" else item)

    def _implied(self, words: list[str], cursor: Cursor) -> None:
        """The names that a line brings with it, without writing them."""
        first, second, third, fourth = [*words, "", "", "", ""][:4]
        if first in ("event", "before", "after", "instead"):
            event = self.known.cx.symbols["event"].get(third if first == "instead" else second)
            self.add(*self.known.fields(event.index) if event else ())
        if first == "after":
            self.add(Word("happened", "name", type=m.TRUTH))
        is_way = first in ("play", "answer") and cursor.in_card
        if not (is_way or first in ("move", "forbid", "waive")):
            return
        self.add(Word("me", "name", type=m.PLAYER))
        if is_way:
            part = self.known.part([*cursor.top, ""][1], "card", "kind")
        else:
            part = self.known.part(fourth if first == "waive" else second, "move", "card", "kind")
        if part and first != "move":
            self._arguments(part.parameters or ())
            for way in self.known.ways(part):
                self.add(Word("this", "name", type=m.CARD))
                if not is_way or (way.name.key == first and second == ":"):
                    self._arguments([*filter(None, [way.answered]), *way.parameters])

    def _arguments(self, parameters: Iterable[s.Parameter]) -> None:
        for each in parameters:
            type = self._type(each.type) if each.type else self._item_of(each.source or each.name)
            self.add(Word(each.name.text, "name", each.name.pos, type=type))

    def _bind(self, token: Token, type: m.Type | None) -> None:
        self.add(Word(token.text, "name", token.pos, type=type))

    def _type(self, name: s.TypeName) -> m.Type | None:
        return self.known.attempt(lambda: self.known.cx.type(name))

    def _declared(self, tokens: Tokens) -> m.Type | None:
        many = keys(tokens[:2]) == ["list", "of"] and len(tokens) > 2
        token = tokens[2 if many else 0]
        return self._type(s.TypeName(token.pos, s.Name(token.pos, token.key, token.text), many))

    def _item_of(self, items: s.Expr | str) -> m.Type | None:
        type = self.known.type_of(items, self.names.values())
        return m.CARD if type == m.ZONE else m.NAME if type == m.SORT else type and type.item


def _first_value(tokens: Tokens) -> Tokens:
    depth = 0
    for index, token in enumerate(tokens):
        depth += (token.key in ("(", "[")) - (token.key in (")", "]"))
        if depth < 0 or (depth == 0 and (token.key in _ENDS_OF_LIST or token.type == "QUOTED")):
            return tokens[:index]
    return tokens


def last_value(tokens: Tokens) -> Tokens:
    """The name, call or brackets that the tokens end with, and whatever that is a member of."""
    start, depth = len(tokens), 0
    while start:
        start -= 1
        token, previous = tokens[start], tokens[start - 1] if start else None
        depth += (token.key in (")", "]")) - (token.key in ("(", "["))
        if depth > 0 or token.key == ".":
            continue
        touching = previous and previous.pos.column + previous.pos.width == token.pos.column
        is_applied = token.key in ("(", "[") and touching and previous and previous.key not in ("(", "[", ",")
        if not (is_applied or (previous and previous.key == ".")):
            break
    return tokens[start:]
