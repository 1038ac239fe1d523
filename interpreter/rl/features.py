"""A player's view as a vector of fixed length."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from interpreter.game import Game, parse_zone
from interpreter.rl.words import Vocabulary
from rulelang.ir import model as m

Component = tuple[str, float]
_SEAT_KEYS = ("current", "next_player")


class ViewEncoder:
    """Numbers are copied. Any other value is one-hot encoded, and a list as the count of each value."""

    def __init__(self, game: Game, words: Vocabulary) -> None:
        rules, self._words = game.rules.ruleset, words
        self._counters = {counter.name: counter.type for counter in rules.counters}
        self._hidden = {zone.name: zone.sight for zone in rules.zones if zone.sight != "up"}
        self._fields: dict[str, dict[str, m.Type]] = {event.name: {} for event in rules.events}
        for event in rules.events:
            self._fields[event.name] |= {f.name: f.type for f in event.fields if f.name and f.sight == "up"}
        self.names = tuple(dict.fromkeys(self._names(game)))
        self._places = {name: place for place, name in enumerate(self.names)}

    def _names(self, game: Game) -> Iterator[str]:
        words, first = self._words, game.players[0]
        yield from ("turn", "seat")
        for key in (*_SEAT_KEYS, "waiting"):
            yield from self._named(key, m.PLAYER)
        for name in words.zones:
            zone = f"zone {name}"
            yield from (*self._named(zone, m.CARD), f"{zone} (hidden)", f"{zone} (attached)")
            if not parse_zone(name).owner:
                yield from self._named(f"{zone} top", m.CARD)
        for counter in game.view(first)["counters"]:
            yield from self._named(f"counter {words.relative(counter, first)}", self._counter_type(counter))
        for event, fields in self._fields.items():
            yield from (f"event {event}", f"event {event} cancelled", f"event {event} newest")
            for name, type in fields.items():
                yield from self._named(f"event {event}.{name}", type)
        yield from (f"question {kind}" for kind in ("move", "sealed", "answers"))
        yield from (f"asked {verb}" for verb in words.verbs)
        yield from (f"{part} {word}" for part in ("picked", "spelled") for word in words.all)
        yield from (*self._named("partner", m.PLAYER), *self._named("out", m.PLAYER))
        for name in words.zones:
            if sight := self._hidden.get(parse_zone(name).name):
                yield from self._named(f"known {name}", m.CARD)
                yield from self._named(f"known {name} top", m.CARD) if sight == "down" else ()

    def _named(self, label: str, type: m.Type) -> list[str]:
        if type.kind in ("number", "truth"):
            return [label]
        return [f"{label} {value}" for value in self._words.values(type)]

    def _counter_type(self, name: str) -> m.Type:
        return self._counters[parse_zone(name).name]

    def vector(
        self, view: dict[str, Any], picked: Sequence[int], spelled: Sequence[int]
    ) -> NDArray[np.float32]:
        """`picked` has the words of the agent's picks, and `spelled` those of the move under way."""
        found, words = np.zeros(len(self.names), np.float32), self._words.all
        for name, amount in (
            *self._table(view),
            *self._stack(view),
            *((f"picked {words[word]}", 1) for word in picked),
            *((f"spelled {words[word]}", 1) for word in spelled),
        ):
            found[self._places[name]] += amount
        return found

    def _table(self, view: dict[str, Any]) -> Iterator[Component]:
        agent, relative, asked = view["you"], self._words.relative, view["question"]
        yield from (("turn", view["turn"]), ("seat", view["players"].index(agent)))
        for key in _SEAT_KEYS:
            yield from self._valued(key, m.PLAYER, view[key], agent)
        for name, cards in view["zones"].items():
            zone = f"zone {relative(name, agent)}"
            yield from ((f"{zone} {card or '(hidden)'}", 1) for card in cards)
            if not parse_zone(name).owner:
                yield from self._valued(f"{zone} top", m.CARD, cards[:1], agent)
        yield from ((f"zone {relative(each['zone'], agent)} (attached)", 1) for each in view["attached"])
        for name, value in view["counters"].items():
            yield from self._valued(
                f"counter {relative(name, agent)}", self._counter_type(name), value, agent
            )
        partners = [each for team in view["teams"] if agent in team for each in team if each != agent]
        yield from self._valued("partner", m.PLAYER, partners, agent)
        yield from self._valued("out", m.PLAYER, view["out"], agent)
        for name, known in view["known"].items():
            label = f"known {relative(name, agent)}"
            yield from ((f"{label} {each['card']}", 1) for each in known)
            yield from ((f"{label} top {each['card']}", 1) for each in known if each["at"] == 0)
        if asked:
            yield f"question {asked['kind']}", 1
            yield from self._valued("waiting", m.PLAYER, asked["waiting"], agent)
            yield from ((f"asked {verb}", 1) for verb in asked.get("verbs", ()))

    def _stack(self, view: dict[str, Any]) -> Iterator[Component]:
        """How many events of each kind are going on, and the fields of the newest of each."""
        yield from ((f"event {each['event']}", 1) for each in view["stack"])
        yield from ((f"event {each['event']} newest", 1) for each in view["stack"][-1:])
        for name, event in {each["event"]: each for each in view["stack"]}.items():
            yield f"event {name} cancelled", event["cancelled"]
            for field, type in self._fields[name].items():
                yield from self._valued(
                    f"event {name}.{field}", type, event["fields"].get(field), view["you"]
                )

    def _valued(self, label: str, type: m.Type, value: Any, agent: str) -> Iterator[Component]:
        for item in value if isinstance(value, list) else [value]:
            if item is None or type.kind == "text":
                continue
            if type.kind in ("number", "truth"):
                yield label, item
            elif type.kind == "player":
                yield f"{label} {self._words.seat(item, agent)}", 1
            else:
                yield f"{label} {self._words.relative(item, agent)}", 1
