"""How a ruleset's cards, zones and counters are numbered in a game's state."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from rulelang import limits
from rulelang.ir import model as m

ASIDE = 0  # The zone of the cards that a scenario has left out of the game.
EVERYONE = -1  # A set of seats is a bit mask.
SPECTATOR = 1 << limits.PLAYERS  # The bit of a viewer who has no seat.

# Dirty bits say what has changed since the `whenever` rules last ran. After these three come bits for the
# zones and counters, the `whenever` rules, the seats and the memos. They fit in 63 bits: where there are more
# things than bits, several share one, which only makes an engine test a rule that it could have skipped.
VOLATILE, TURN_CHANGED, ATTACHMENTS_CHANGED = 1, 2, 4
_FIRST_BIT = 3
_ZONE_BITS, _COUNTER_BITS, _RULE_BITS, SEAT_BITS = 12, 10, 14, 8
MEMOS = 16


@frozen
class ZoneInstance:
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
        self.places: list[ZoneInstance | None] = [None]
        self.places += [
            ZoneInstance(number, owner, None if zone.index is None else row)
            for owner in owners
            for number, zone in enumerate(rules.zones)
            if zone.owned == (owner is not None)
            for row in range(self.widths[number])
        ]
        self.seen_by = tuple(map(self._seen_by, self.places))
        self.piles = tuple(
            place is not None and rules.zones[place.zone].sight == "down" for place in self.places
        )
        whenevers = sum(hook.event is None for hook in rules.hooks)
        self._counter_bits = _FIRST_BIT + min(len(rules.zones), _ZONE_BITS)
        self._rule_bits = self._counter_bits + min(len(rules.counters), _COUNTER_BITS)
        self._seat_bits = self._rule_bits + min(whenevers, _RULE_BITS)
        self._memo_bits = self._seat_bits + min(rules.players[1], SEAT_BITS)
        self.all_zone_bits = (1 << self._counter_bits) - (1 << _FIRST_BIT)
        self.homes = tuple(self.zone_starts[rules.cards[kind].home] for kind in self.kinds)
        self.start = {
            zone: tuple(card for card, home in enumerate(self.homes) if home == zone)
            for zone in {*self.homes}
        }

    def _seen_by(self, place: ZoneInstance | None) -> int:
        sight = self.rules.zones[place.zone].sight if place else "down"
        if place and place.owner is not None and sight == "owner":
            return 1 << place.owner
        return EVERYONE if sight == "up" else 0

    @staticmethod
    def counter_seen_by(owner: int | None, counter: m.Variable) -> int:
        if counter.sight == "owner" and owner is not None:
            return 1 << owner
        return EVERYONE if counter.sight == "up" else 0

    def zone_bit(self, zone: int) -> int:
        return 1 << (_FIRST_BIT + zone % _ZONE_BITS)

    def counter_bit(self, counter: int) -> int:
        return 1 << (self._counter_bits + counter % _COUNTER_BITS)

    def rule_bit(self, whenever: int) -> int:
        return 1 << (self._rule_bits + whenever % _RULE_BITS)

    def seat_bit(self, seat: int) -> int:
        return 1 << (self._seat_bits + seat % SEAT_BITS)

    def memo_bit(self, memo: int) -> int:
        return 1 << (self._memo_bits + memo)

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
