"""How a ruleset's cards, zones and counters are numbered in a game's state."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from rulelang.ir import model as m

ASIDE = 0  # The zone of the cards that a scenario has left out of the game.
EVERYONE = -1  # A set of seats is a bit mask.

# Bits for what has changed since the `whenever` rules last ran. After these come one for each zone, counter
# and rule, one for each seat whose things changed, and one for each remembered value that is out of date.
VOLATILE, TURN_CHANGED, ATTACHMENTS_CHANGED = 1, 2, 4
_FIRST_BIT = 3
MEMOS = 32  # The most values that a state remembers.


@frozen
class Place:
    """One zone on the table: a declared zone, with its owner and row if it has them."""

    zone: int
    owner: int | None
    row: int | None


class Layout:
    """The table's zones come first, then each seat's in turn. Counters are laid out in the same way."""

    def __init__(self, rules: m.Ruleset) -> None:
        self.rules = rules
        self.kinds = tuple(kind for kind, card in enumerate(rules.cards) for _ in range(card.copies))
        self.copies: list[list[int]] = [[] for _ in rules.cards]
        for card, kind in enumerate(self.kinds):
            self.copies[kind].append(card)

        self.widths = [
            1 if zone.index is None else len(rules.tables[zone.index].rows) for zone in rules.zones
        ]
        owned = [zone.owned for zone in rules.zones]
        self.zone_starts, self.shared_zones, self.zone_stride = _starts(self.widths, owned, first=ASIDE + 1)
        owned = [counter.owned for counter in rules.counters]
        self.counter_starts, _, self.counter_stride = _starts([1] * len(owned), owned, first=0)

        owners: list[int | None] = [None, *range(rules.players[1])]
        self.places: list[Place | None] = [None]
        self.places += [
            Place(number, owner, None if zone.index is None else row)
            for owner in owners
            for number, zone in enumerate(rules.zones)
            if zone.owned == (owner is not None)
            for row in range(self.widths[number])
        ]
        self.seen_by = tuple(map(self._seen_by, self.places))
        self.homes = tuple(self.zone_starts[rules.cards[kind].home] for kind in self.kinds)
        self.start = {
            zone: tuple(card for card, home in enumerate(self.homes) if home == zone)
            for zone in {*self.homes}
        }

    def _seen_by(self, place: Place | None) -> int:
        sight = self.rules.zones[place.zone].sight if place else "down"
        if place and place.owner is not None and sight == "owner":
            return 1 << place.owner
        return EVERYONE if sight == "up" else 0

    def zone_bit(self, zone: int) -> int:
        return 1 << (_FIRST_BIT + zone)

    def counter_bit(self, counter: int) -> int:
        return self.zone_bit(len(self.rules.zones) + counter)

    def hook_bit(self, hook: int) -> int:
        return self.counter_bit(len(self.rules.counters) + hook)

    def seat_bit(self, seat: int) -> int:
        return self.hook_bit(len(self.rules.hooks) + seat)

    def memo_bit(self, memo: int) -> int:
        return self.seat_bit(self.rules.players[1] + memo)

    def zone_code(self, zone: int, owner: str) -> str:
        """Python for the number of a zone, or of its first row, from Python for its owner."""
        start = self.zone_starts[zone]
        return f"{start} + {self.zone_stride} * {owner}" if self.rules.zones[zone].owned else str(start)

    def zone_count(self, seats: int) -> int:
        return self.shared_zones + seats * self.zone_stride

    def counter_places(self, seats: int) -> list[tuple[int | None, m.Variable]]:
        """The owner and the declaration of each counter in a state."""
        owners: list[int | None] = [None, *range(seats)]
        return [
            (owner, each)
            for owner in owners
            for each in self.rules.counters
            if each.owned == (owner is not None)
        ]

    def per_card(self, values: list[Any]) -> tuple[Any, ...]:
        """A value for each declared card, spread over the copies."""
        return tuple(values[kind] for kind in self.kinds)


def _starts(widths: list[int], owned: list[bool], first: int) -> tuple[list[int], int, int]:
    """Where each thing starts (the first seat's, if it is owned), where seats begin, and a seat's width."""
    starts, at, ends = [0] * len(widths), first, []
    for wanted in (False, True):
        for number, width in enumerate(widths):
            if owned[number] == wanted:
                starts[number], at = at, at + width
        ends.append(at)
    return starts, ends[0], ends[1] - ends[0]
