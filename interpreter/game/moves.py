"""Moves as text: how each is written, and which one a typed text means."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from attrs import evolve, frozen

from interpreter.engine.state import PASS, Key, Listing
from interpreter.game.names import Names
from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.layout import EVERYONE
from rulelang.source import fold, tidy

Typed = list[tuple[str, str | None]]  # The folded words of a move, each with its place if it has one.
_MOST_REMEMBERED = 2 * limits.LIST_LENGTH  # Large enough that no listing evicts its own moves.


@frozen
class Argument:
    kind: str  # card, player, row, name, number or truth
    name: str
    zone: str | None = None  # Where a card is, as `Game.zones` names it.
    place: str | None = None  # What is written after the `@`.
    places: frozenset[str] = frozenset()  # Whatever may be typed there, folded.

    def __str__(self) -> str:
        return f"{self.name}@{self.place}" if self.place else self.name

    def fits(self, word: str, place: str | None) -> bool:
        return fold(self.name) == word and (place is None or place in self.places)


class Move(str):
    """A legal move. It is the text that means it, with its verb and arguments as attributes."""

    __slots__ = ("arguments", "verb")
    verb: str
    arguments: tuple[Argument, ...]

    def __new__(cls, verb: str, arguments: tuple[Argument, ...] = ()) -> Move:
        move = super().__new__(cls, " ".join([verb, *map(str, arguments)]))
        move.verb, move.arguments = verb, arguments
        return move

    @property
    def names(self) -> list[str]:
        """Its arguments, without their places."""
        return [each.name for each in self.arguments]

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, (self.verb, self.arguments)


@frozen(eq=False)
class Twin:
    """A move whose text collides with that of another key, as with one card in two players' red groups."""

    move: Move


class MoveBook(dict[Key, "Move | Twin"]):
    """A cache of one player's move for each key. `books` has one for each seat."""

    __slots__ = ("_books", "_keys", "_names", "_seat", "entries", "pieces", "twins")

    def __init__(self, names: Names, books: list[MoveBook], seat: int) -> None:
        self._names, self._books, self._seat = names, books, seat
        self._keys: dict[str, Key] = {}
        self.twins: set[Twin] = set()
        # The generated listers cache moves by card in these two.
        self.pieces: dict[tuple[int, int, int], Listing] = {}
        self.entries = defaultdict[int, list[Any]](lambda: [(None, None, None)] * len(names.cards))

    def __missing__(self, key: Key) -> Move | Twin:
        if len(self) == _MOST_REMEMBERED:  # Later listings get an empty cache, and this one keeps the old.
            self._books[self._seat] = MoveBook(self._names, self._books, self._seat)
        move = self._written(key)
        if self._keys.setdefault(move, key) == key:
            return self.setdefault(key, move)
        self.twins.add(twin := Twin(move))
        return self.setdefault(key, twin)

    def _written(self, key: Key) -> Move:
        if key == PASS:
            return Move("pass")
        rules, values = self._names.rules, iter(key[1:])
        move = rules.moves[key[0]]
        arguments = self._arguments(move.choices, values)
        if move.performs is not None:
            arguments += self._arguments(rules.ways[next(values)].choices, values)
        return Move(move.verb, arguments)

    def _arguments(self, choices: tuple[m.Choice, ...], values: Iterator[Any]) -> tuple[Argument, ...]:
        return tuple(
            self.card(next(values), next(values)) if type == m.CARD else self.plain(type, next(values))
            for type in (choice.source.type.item for choice in choices)
        )

    def plain(self, type: m.Type, value: Any) -> Argument:
        return Argument(type.kind, self._names.written(type, value))

    def card(self, kind: int, zone: int) -> Argument:
        names = self._names
        place, name = names.layout.places[zone], names.rules.cards[kind].name
        if place is None:
            return Argument("card", name)
        family, row = names.rules.zones[place.zone].name, names.row_of(zone)
        forms = [family, *([row, f"{family}[{row}]"] if row else [])]
        if place.owner is not None:
            forms += [f"{names.players[place.owner]}.{form}" for form in forms]
        on_table = names.layout.seen_by[zone] == EVERYONE
        return Argument(
            "card",
            name,
            names.zones[zone],
            (row or family) if on_table else None,
            frozenset(map(fold, forms)),
        )

    def told_apart(self, found: Listing) -> Listing:
        """The listing without twins. Moves in it that would read alike name their places in full."""
        if self.twins.isdisjoint(found):
            return found
        moves = [each.move if type(each) is Twin else each for each in found]
        counts = Counter(moves)
        return {
            move if counts[move] == 1 else _in_full(move): binding
            for move, binding in zip(moves, found.values(), strict=True)
        }


def _in_full(move: Move) -> Move:
    return Move(move.verb, tuple(evolve(each, place=each.zone) for each in move.arguments))


def read(text: str) -> Typed:
    words = re.sub(r"\s*([@.\[])\s*|\s*(\])", r"\1\2", tidy(text)).split()
    return [
        (word, place if at else None) for word, at, place in (fold(each).partition("@") for each in words)
    ]


def fitting(typed: Typed, moves: Iterable[Move]) -> list[Move]:
    """The moves that typed words could mean. An exact fit beats one with something left out."""
    if not typed or typed[0][1] is not None:
        return []
    (verb, _), *words = typed
    fits = [
        move
        for move in moves
        if fold(move.verb) == verb
        and len(words) <= len(move.arguments)
        and all(argument.fits(*word) for argument, word in zip(move.arguments, words, strict=False))
    ]
    whole = [move for move in fits if len(move.arguments) == len(words)]
    return [move for move in whole if read(move) == typed] or whole or fits


def parse_move(text: str) -> Move:
    """A written move in its parts. Without a game to say more, an argument has only a name and a place."""
    if isinstance(text, Move):
        return text
    verb, *words = text.split() or [""]
    parts = (word.partition("@") for word in words)
    return Move(verb, tuple(Argument("", name, place=place or None) for name, _, place in parts))
