"""Reads what search.c writes: its totals, and the games that it hands over."""

from __future__ import annotations

import struct
from array import array
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from interpreter.game import Rules, flat
from interpreter.scenarios.coverage import Coverage

_LONGEST_CHAIN = 256
_NAMED, _PERFORMED, _DEALT = 1, 2, 4


class Counts(NamedTuple):
    """The start of the totals. They are of the whole search so far."""

    finished: int = 0
    handed: int = 0  # The values that the last batch's handovers take.
    seats: int = 0  # With `seed`, of the game that was last in play.
    seed: int = 0
    games: int = 0
    moves: int = 0
    dealt: int = 0
    unfinished: int = 0
    fruitless: int = 0
    won: int = 0
    drawn: int = 0
    can_be_won: int = 0
    chain_length: int = 0


def empty_totals(rules: Rules) -> array[int]:
    size = (
        len(Counts._fields) + _LONGEST_CHAIN + len(rules.ruleset.cards) + 1 + max(flat.site_count(rules), 1)
    )
    return array("q", [0]) * size


def counts_of(totals: Sequence[int]) -> Counts:
    return Counts(*totals[: len(Counts._fields)])


def note_coverage(totals: Sequence[int], rules: Rules, coverage: Coverage) -> None:
    """Adds the cards to `coverage`, and the sites to those that the rules have `reached`."""
    names, rest = [card.name for card in rules.ruleset.cards], totals[len(Counts._fields) :]
    chain = tuple(names[kind] for kind in rest[: counts_of(totals).chain_length])
    coverage.longest_chain = max(coverage.longest_chain, chain, key=len)
    for cards, flag in ((coverage.named, _NAMED), (coverage.performed, _PERFORMED), (coverage.dealt, _DEALT)):
        cards.update(name for name, flags in zip(names, rest[_LONGEST_CHAIN:], strict=False) if flags & flag)
    rules.reached.update(site for site, count in enumerate(rest[_LONGEST_CHAIN + len(names) + 1 :]) if count)


class Reason(IntEnum):
    SAMPLE = 0
    WHOLE_GAME = 1  # From its deal to its end, or to the limit.
    FAULT = 2  # In the deal, in the last step or in the listing after it.
    GIVEN_UP = 3  # Likewise.
    LONG_TURN = 4


class Interest(IntEnum):
    PLAIN = 0
    NEW = 1  # The step set a record.
    RARE = 2  # It ran a rule for the first time, or one of the user's that seldom runs.


class Step(NamedTuple):
    position: int  # Among the seat's legal moves.
    listed: int  # How many of those there are.
    seat: int
    interest: int


class Handover(NamedTuple):
    reason: Reason
    seats: int
    seed: int
    first: int  # The steps before this one only lead to what is to be checked.
    packed: array[int]

    def steps(self) -> Iterator[Step]:
        return map(Step._make, struct.iter_unpack("HHBBxx", self.packed.tobytes()))


def handovers(values: array[int]) -> Iterator[Handover]:
    at = 0
    while at < len(values):
        reason, seats, seed, first, length = values[at : at + 5]
        at += 5 + length
        yield Handover(Reason(reason), seats, seed, first, values[at - length : at])
