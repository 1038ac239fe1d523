"""What happened in a move. The engine logs numbers, and words are made only for whoever reads them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, overload

from attrs import frozen

from interpreter.engine.state import (
    ENDED,
    MOVED,
    PLAYED,
    SAID,
    SEEN,
    THWARTED,
    TRACED,
    TURN_BEGAN,
    UNTOLD,
    WINDOW,
)
from interpreter.game.names import REFEREE, sees
from interpreter.game.roster import Roster
from interpreter.game.wording import play_sentence
from rulelang.ir import model as m
from rulelang.source import Label, Pos

_PLAYS = {PLAYED: "played", THWARTED: "cancelled"}


@frozen
class Happening:
    """`kind` is one of:

    say     a sentence of the rules
    turn    a turn begins
    window  an event could have been answered, whether or not anybody was asked; `text` is its name
    move    the move itself, told only to its player
    end     the result
    trace   a line of the rules ran; only in traced rules, and only for the referee

    A trace's `step` says what ran: announce, cancel, ask, assign, put, shuffle, show, attach, drawn,
    end (the turn), out, restart, applies (a rule's clause) or skipped
    (a clause, at the part of its `when` that does not hold).
    """

    kind: str
    text: str
    player: str | None = None
    part: Label | None = None  # The part of the rules that it comes from, and the line.
    pos: Pos | None = None
    stack: tuple[str, ...] = ()  # In traced rules, the events that were going on.
    step: str | None = None
    event: str | None = None  # The event that is announced, cancelled or open to answers; `turn` for a turn.
    turn: int | None = None  # The number of the turn that begins.
    cards: tuple[str, ...] = ()  # The names of the cards that `text` tells of, without the hidden ones.


class Story(Sequence[Happening]):
    """As a sequence, it is what everyone at the table saw."""

    __slots__ = ("_log", "_roster")

    def __init__(self, roster: Roster, log: list[tuple[Any, ...]]) -> None:
        self._roster, self._log = roster, log

    def told_to(self, player: str | None) -> list[Happening]:
        """What one player saw, or with None a spectator."""
        return self._told(self._roster.names.viewer(player))

    def in_full(self) -> list[Happening]:
        """Everything, secrets too."""
        return self._told(REFEREE)

    def plays(self) -> list[tuple[str, str, str, int]]:
        """Each card that was `played`, and each that was `cancelled` itself or in an event that it caused.

        With that word come its player, its name, and the position of its `play` on the event stack.
        """
        names = self._roster.names
        return [
            (_PLAYS[entry[0]], names.players[entry[1]], names.cards[entry[2]], entry[3])
            for entry in self._log
            if entry[0] in _PLAYS
        ]

    def _told(self, viewer: int) -> list[Happening]:
        return [found for entry in self._log if (found := self._tell(entry, viewer))]

    def _tell(self, entry: tuple[Any, ...], viewer: int) -> Happening | None:
        names, machine = self._roster.names, self._roster.machine
        kind, language = entry[0], names.language
        if kind in (SAID, TRACED):
            site = machine.program.sites[entry[1]]
            if site.kind != "say" and viewer != REFEREE:
                return None
            stack = tuple(machine.rules.events[event].name for event in entry[2]) if kind == TRACED else ()
            values = entry[2 if kind == SAID else 3 :]
            teller = names if site.kind == "say" else names.in_english
            text = teller.sentence(site.words, site.types, values, viewer)
            sighted = (value for type, value in zip(site.types, values, strict=True) if type.kind == "card")
            cards = tuple(
                names.cards[card] for each in sighted for card, seats in each if sees(viewer, seats)
            )
            if site.kind == "say":
                return Happening("say", text, None, site.part, site.pos, stack, cards=cards)
            event = site.event
            if site.kind in ("announce", "cancel") and not event:
                event = machine.rules.events[values[0]].name
            return Happening("trace", text, None, site.part, site.pos, stack, site.kind, event, cards=cards)
        if kind == UNTOLD:
            return self._play(entry, viewer)
        if kind == MOVED and sees(viewer, 1 << entry[1]):
            return Happening("move", str(entry[2]), names.players[entry[1]])
        if kind == TURN_BEGAN:
            player = names.players[entry[2]]
            text = language.tr("Turn {number}: {player}", number=entry[1], player=player)
            return Happening("turn", text, player, event="turn", turn=entry[1])
        if kind == WINDOW:
            event = machine.rules.events[entry[1]].name
            return Happening("window", event, event=event)
        if kind == ENDED:
            winners = [names.players[seat] for seat in entry[1]]
            nobody = language.tr("Everyone loses.") if entry[2] else language.tr("The game is drawn.")
            won = language.trn("{names} wins.", "{names} win.", len(winners), names=language.listing(winners))
            return Happening("end", won if winners else nobody)
        return None

    def _play(self, entry: tuple[Any, ...], viewer: int) -> Happening | None:
        """Tell the play of a card that says nothing of itself, unless some other line has named it."""
        names, sites = self._roster.names, self._roster.machine.program.sites
        _, actor, card, seats, way, arguments = entry
        for other in self._log:
            if other[0] == SEEN and other[1] == card:
                seats |= other[2]
            elif other[0] in (SAID, TRACED) and (site := sites[other[1]]).kind == "say":
                values = zip(site.types, other[2 if other[0] == SAID else 3 :], strict=True)
                told = (value for type, value in values if type == m.CARD)
                if any(each == card and sees(viewer, who) for value in told for each, who in value):
                    return None
        text = play_sentence(names, viewer, actor, ((card, seats),), way, arguments)
        procedure = names.rules.procedures[names.rules.ways[way].procedure]
        cards = (names.cards[card],) * sees(viewer, seats)
        return Happening("say", text, None, procedure.label, procedure.pos, cards=cards)

    def __iter__(self) -> Iterator[Happening]:
        return iter(self.told_to(None))

    def __len__(self) -> int:
        return len(self.told_to(None))

    @overload
    def __getitem__(self, index: int) -> Happening: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Happening]: ...
    def __getitem__(self, index: int | slice) -> Happening | Sequence[Happening]:
        return self.told_to(None)[index]

    def __repr__(self) -> str:
        return f"Story({[each.text for each in self]!r})"
