"""The names of the things at one table, and the words for its values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from interpreter.engine.cards import InOrder
from interpreter.translation import ENGLISH, Language
from rulelang.diagnostics import listing, misuse, nearest
from rulelang.ir import model as m
from rulelang.ir.layout import ASIDE, EVERYONE, SPECTATOR, Layout
from rulelang.source import fold

# A viewer is a bit mask like a set of seats. The referee sees even what no player does.
REFEREE = EVERYONE


def sees(viewer: int, seats: int) -> bool:
    return viewer == REFEREE or bool(viewer & seats)


class ZoneName(NamedTuple):
    """The parts of a name such as `Ann.group[red]`. A counter's name has the same form."""

    owner: str | None
    name: str  # As it is declared.
    row: str | None = None

    def __str__(self) -> str:
        return f"{self.owner}." * bool(self.owner) + self.name + f"[{self.row}]" * bool(self.row)


@lru_cache(maxsize=4096)
def parse_zone(text: str) -> ZoneName:
    rest, _, row = text.removesuffix("]").partition("[")
    owner, _, name = rest.rpartition(".")
    return ZoneName(owner or None, name, row or None)


class Names:
    def __init__(self, layout: Layout, players: tuple[str, ...], language: Language = ENGLISH) -> None:
        self.language = language
        self.layout, self.rules, self.players = layout, layout.rules, players
        self.cards = layout.per_card([card.name for card in self.rules.cards])
        self.seats = {fold(name): seat for seat, name in enumerate(players)} | {
            name: seat for seat, name in enumerate(players)
        }

    @cached_property
    def in_english(self) -> Names:
        return self if self.language is ENGLISH else Names(self.layout, self.players)

    def seat(self, player: str) -> int:
        seat = self.seats.get(player, self.seats.get(fold(player))) if isinstance(player, str) else None
        if seat is None:
            message = f"`{player}` is not at this table, where the players are {listing(self.players)}"
            raise misuse(message, nearest(str(player), self.players))
        return seat

    def viewer(self, player: str | None) -> int:
        return SPECTATOR if player is None else 1 << self.seat(player)

    @cached_property
    def zones(self) -> tuple[str, ...]:
        """`deck`, `Ann.hand`, `Ann.group[red]`; empty for the cards set aside."""
        places = self.layout.places[: self.layout.zone_count(len(self.players))]
        found = [""] * len(places)
        for number, place in enumerate(places):
            if place:
                row = "" if place.row is None else f"[{self.row_of(number)}]"
                found[number] = self._owned(place.owner, self.rules.zones[place.zone].name) + row
        return tuple(found)

    @cached_property
    def kinds(self) -> dict[str, int]:
        """The position of each card that is in the game, by its folded name."""
        return {fold(card.name): kind for kind, card in enumerate(self.rules.cards) if not card.removed}

    @cached_property
    def counters(self) -> tuple[tuple[str, m.Type], ...]:
        places = self.layout.counter_places(len(self.players))
        return tuple((self._owned(owner, counter.name), counter.type) for owner, counter in places)

    @cached_property
    def counters_seen_by(self) -> tuple[int, ...]:
        return tuple(
            self.layout.counter_seen_by(*pair) for pair in self.layout.counter_places(len(self.players))
        )

    def _owned(self, owner: int | None, name: str) -> str:
        return name if owner is None else f"{self.players[owner]}.{name}"

    def row_of(self, zone: int) -> str | None:
        place = self.layout.places[zone]
        if place is None or place.row is None:
            return None
        return self.rules.tables[self.rules.zones[place.zone].index or 0].rows[place.row]

    def name(self, type: m.Type, value: Any) -> Any:
        """One value as plain data, in the names of the rules. The caller decides who may see a card."""
        if value is None:
            return None
        if type.kind == "row":
            return self.rules.tables[type.of].rows[value]
        if type.kind == "name":
            return self.rules.names[value].name
        if type.kind == "zone":
            return None if value == ASIDE else self.zones[value]
        names = {"player": self.players, "card": self.cards}.get(type.kind)
        return names[value] if names else value

    def written(self, type: m.Type, value: Any) -> str:
        """A value as it is written in a rules file."""
        if type.many or type == m.SORT:
            items = [
                self.rules.cards[v].name if type == m.SORT else self.written(type.item, v) for v in value
            ]
            return counted_names(items) if type.kind == "card" else ", ".join(items) or "nothing"
        if value is None:
            return "nobody" if type == m.PLAYER else "nothing"
        return ("yes" if value else "no") if type == m.TRUTH else str(self.name(type, value))

    def sentence(
        self, words: Sequence[str], types: Sequence[m.Type], values: Sequence[Any], viewer: int
    ) -> str:
        """Values between words. A card's value is pairs of a card and the seats that can see it."""
        spoken = [self.spoken(type, value, viewer) for type, value in zip(types, values, strict=True)]
        return self.language.sentence(words, spoken, values)

    def spoken(self, type: m.Type, value: Any, viewer: int) -> str:
        language, cards = self.language, self.rules.cards
        if type.kind == "card":
            seen = [self.layout.kinds[card] for card, seats in value if sees(viewer, seats)]
            runs = [(kind, len([*run])) for kind, run in groupby(seen)]
            counts = runs if isinstance(value, InOrder) else Counter(seen).items()
            items = [f"{n} × " * (n > 1) + language.text(cards[kind].title) for kind, n in counts]
            if hidden := len(value) - len(seen):
                items.append(language.trn("a card", "{count} cards", hidden))
            return language.listing(items) or language.tr("nothing")
        if type == m.SORT:
            return language.listing(language.text(cards[kind].title) for kind in value)
        if type.many and value:
            return language.listing(self.spoken(type.item, item, viewer) for item in value)
        if type.many or value is None:
            return language.tr("nobody") if type.kind == "player" else language.tr("nothing")
        if type.kind == "name":
            return language.text(self.rules.names[int(value)].title)
        if type.kind == "row":
            return language.text(self.rules.tables[type.of].titles[int(value)])
        if type.kind == "event":
            name = self.rules.events[int(value)].name
            return name if language is ENGLISH else language.name("event", name)
        if type == m.TRUTH:
            return language.tr("yes") if value else language.tr("no")
        return language.text(value) if type == m.TEXT else self.written(type, value)


def counted_names(names: Sequence[str]) -> str:
    """`baltic, 2 of money_1`, in any order; `nothing` for none."""
    return (
        ", ".join(f"{count} of " * (count > 1) + name for name, count in Counter(names).items()) or "nothing"
    )
