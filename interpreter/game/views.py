"""What a player may know, as plain data. docs/python.md gives the form."""

from __future__ import annotations

from typing import Any

from interpreter.engine.knowledge import loose_kinds
from interpreter.engine.machine import Machine
from interpreter.engine.state import ANSWERS, ASK, CANCELLED, FIELDS, KIND, SEALED, STAGE, Binding, State
from interpreter.game.names import Names, sees
from interpreter.game.wording import Wording, given_slots
from rulelang.ir import model as m


def plain(machine: Machine, names: Names, g: State, viewer: int, type: m.Type, value: Any) -> Any:
    """A value in the names of the rules, with None for each card that the viewer cannot see."""
    if type.many:
        return [plain(machine, names, g, viewer, type.item, item) for item in value]
    if type == m.WAY:
        choices = machine.rules.ways[value[0]].choices
        pairs = zip(choices, value[len(value) - len(choices) :], strict=True)
        return {
            choice.name: plain(machine, names, g, viewer, choice.source.type.item, v) for choice, v in pairs
        }
    if type == m.CARD and value is not None and not sees(viewer, machine.cards.sight(g, value)):
        return None
    return (
        machine.rules.events[g.events[value][KIND]].name if type.kind == "event" else names.name(type, value)
    )


def events(
    machine: Machine, names: Names, g: State, viewer: int, worded: bool = True
) -> list[dict[str, Any]]:
    found, wording = [], Wording(machine, names, g, viewer)
    for index, event in enumerate(g.events):
        known = machine.rules.events[event[KIND]]
        pairs = zip(known.fields, event[FIELDS:], strict=True)
        fields = {
            each.name: plain(machine, names, g, viewer, each.type, value)
            for each, value in pairs
            if each.sight == "up"
        }
        choices = fields.pop("", {})  # Those of a played card.
        found.append(
            {
                "event": known.name,
                "fields": fields | choices | fields,
                "cancelled": event[STAGE] == CANCELLED,
                "text": wording.event(index) if worded else "",
            }
        )
    return found


def describe(event: dict[str, Any]) -> str:
    """`charge: actor Ann, target Bob, amount 2`."""

    def words(value: Any) -> str:
        return (
            f"[{', '.join(map(words, value))}]"
            if isinstance(value, list)
            else "?"
            if value is None
            else str(value)
        )

    fields = ", ".join(f"{name} {words(value)}" for name, value in event["fields"].items())
    return f"{event['event']}{fields and ': '}{fields}"


def question(machine: Machine, names: Names, g: State, viewer: int) -> dict[str, Any] | None:
    if g.winners is not None:
        return None
    frame = g.stack[-1]
    if frame[0] == ANSWERS:  # Being asked shows that you hold an answer.
        return {
            "kind": "answers",
            "waiting": [names.players[seat] for seat in g.waiting if sees(viewer, 1 << seat)],
        }
    asked = machine.rules.questions[frame[2]]
    return {
        "kind": "sealed" if frame[0] == SEALED else "move",
        "waiting": [names.players[seat] for seat in g.waiting],
        "verbs": [machine.rules.moves[move].verb for move in asked.moves],
        "finishing": [machine.rules.moves[move].verb for move in asked.finals],
        "prompt": Wording(machine, names, g, viewer).prompt(),
    }


def _pick(machine: Machine, g: State, binding: Binding) -> str:
    move, book = machine.rules.moves[binding[0]], g.books[0]
    pairs = list(zip(move.choices, binding[1:], strict=False))
    if move.performs is not None:
        pairs += zip(machine.rules.ways[binding[-1][0]].choices, binding[-1][1:], strict=True)
    words = [
        book.card(machine.layout.kinds[value], g.where[value])
        if choice.source.type == m.CARDS
        else book.plain(choice.source.type.item, value)
        for choice, value in pairs
    ]
    return " ".join([move.verb, *map(str, words)])


def _picks(machine: Machine, names: Names, g: State, seat: int) -> list[str]:
    """A player's own moves in a sealed question, and in a choice of several."""
    found = []
    for frame in g.stack:
        if frame[0] == SEALED and seat in frame[3]:
            found += [_pick(machine, g, pick) for pick in frame[6][frame[3].index(seat)]]
        elif (
            frame[0] == ASK
            and seat == frame[3]
            and (asked := machine.rules.questions[frame[2]]).picks is not None
        ):
            chosen = given_slots(asked, frame)[asked.picks + m.GIVEN]
            found += [_pick(machine, g, (asked.moves[0], each)) for each in chosen]
    return found


def _known(machine: Machine, names: Names, g: State, viewer: int) -> dict[str, list[dict[str, Any]]]:
    found = {}
    for zone in sorted({*g.loose, *(g.where[card] for card in g.placed)}):
        placed = [(at, card) for at, card in enumerate(g.zones[zone]) if g.placed.get(card, 0) & viewer]
        known: list[dict[str, Any]] = [{"card": names.cards[card], "at": at} for at, card in placed]
        known += [
            {"card": machine.rules.cards[kind].name, "at": None} for kind in loose_kinds(g, zone, viewer)
        ]
        if known:
            found[names.zones[zone]] = known
    return found


def view(machine: Machine, names: Names, g: State, viewer: int) -> dict[str, Any]:
    layout = machine.layout

    def cards(zone: int) -> list[str | None]:
        if sees(viewer, layout.seen_by[zone]):
            return [names.cards[card] for card in g.zones[zone]]
        if layout.piles[zone] or not g.shown:
            return [names.cards[card] if g.shown.get(card, 0) & viewer else None for card in g.zones[zone]]
        # A hand's order is secret.
        shown = sorted(card for card in g.zones[zone] if g.shown.get(card, 0) & viewer)
        return [*(names.cards[card] for card in shown), *[None] * (len(g.zones[zone]) - len(shown))]

    def position(card: int) -> int:
        return g.zones[g.where[card]].index(card)

    you = [seat for seat in range(g.seats) if viewer == 1 << seat]
    return {
        "you": names.players[you[0]] if you else None,
        "players": list(names.players),
        "turn": g.turn,
        "current": names.players[g.current],
        "next_player": names.players[g.next_player],
        "zones": {name: cards(zone) for zone, name in enumerate(names.zones) if name},
        "counters": {
            name: plain(machine, names, g, viewer, type, value) if sees(viewer, seats) else None
            for (name, type), seats, value in zip(
                names.counters, names.counters_seen_by, g.counters, strict=True
            )
        },
        "attached": [
            {"zone": names.zones[g.where[card]], "card": position(card), "host": position(host)}
            for card, host in g.attached.items()
        ],
        "stack": events(machine, names, g, viewer),
        "question": question(machine, names, g, viewer),
        "picks": _picks(machine, names, g, you[0]) if you else [],
        "known": _known(machine, names, g, viewer),
        "teams": [[names.players[seat] for seat in team] for team in g.seating.team[: machine.rules.teams]],
        "out": [names.players[seat] for seat in sorted(g.seating.out)],
        "results": dict(zip(names.players, g.results, strict=False)),
        "over": g.winners is not None,
        "winners": [names.players[seat] for seat in g.winners or ()],
    }
