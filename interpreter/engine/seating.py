"""Who sits beside whom, with teams, and without those who are out."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from rulelang.ir.layout import EVERYONE


class Seats:
    """Has a table for each member of `lowered.Seating`. `seats` makes one, which games then share."""

    def __init__(self, count: int, teams: int, out: frozenset[int]) -> None:
        self.count, self.teams, self.out = count, teams, out
        self.everyone = everyone = tuple(range(count))
        self.seats_from = [
            tuple(p for p in everyone[seat:] + everyone[:seat] if p not in out) for seat in everyone
        ]
        self.players = self.seats_from[0]
        self.team = [everyone[seat % teams :: teams] if teams else (seat,) for seat in everyone]
        others = [tuple(p for p in self.seats_from[seat] if p != seat) for seat in everyone]
        self.left = [(*others[seat], seat)[0] for seat in everyone]
        self.right = [(seat, *others[seat])[-1] for seat in everyone]
        self.partners = [tuple(p for p in others[seat] if p in self.team[seat]) for seat in everyone]
        self.opponents = [tuple(p for p in others[seat] if p not in self.team[seat]) for seat in everyone]

    def mask(self, players: Iterable[int]) -> int:
        """The players as a bit mask. All who are still in count as everyone, spectators included."""
        found = {*players}
        return EVERYONE if found and found.issuperset(self.players) else sum([1 << seat for seat in found])

    def __reduce__(self) -> tuple[Any, ...]:
        return seats, (self.count, self.teams, self.out)


@lru_cache(maxsize=256)
def seats(count: int, teams: int, out: frozenset[int]) -> Seats:
    return Seats(count, teams, out)
