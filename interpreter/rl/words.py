"""The fixed vocabulary in which an agent spells its moves.

Whole moves cannot be numbered for every ruleset: their count is a product of their arguments' counts, and
a number has no bound. Words can.
"""

from __future__ import annotations

from interpreter.game import Game, parse_zone
from interpreter.game.moves import Argument, Move
from rulelang.ir import model as m

END_OF_NUMBER = "digit end"


class Vocabulary:
    """Players are named from the agent's seat, so that one policy fits every seat."""

    def __init__(self, game: Game) -> None:
        rules = game.rules.ruleset
        self._rules, self._players = rules, game.players
        self.seats = ["me", *(f"left_{count}" for count in range(1, len(game.players)))]
        self.cards = [card.name for card in rules.cards if card.copies]
        self.zones = [self.relative(zone, game.players[0]) for zone in game.zones()]
        self.verbs = list(dict.fromkeys([*(move.verb for move in rules.moves), "pass"]))
        rows = [row for table in rules.tables for row in table.rows]
        chosen = {choice.source.type.kind for offer in rules.offers for choice in offer.choices}
        self.names = [each.name for each in rules.names]
        groups = {
            "verb": self.verbs, "card": self.cards, "zone": self.zones, "player": self.seats, "row": rows,
            "truth": ["no", "yes"], "digit": [*"0123456789-", "end"] if "number" in chosen else [],
            "name": self.names if "name" in chosen else [],
        }  # fmt: skip
        self.all = tuple(dict.fromkeys(f"{kind} {name}" for kind, names in groups.items() for name in names))
        self._numbers = {word: number for number, word in enumerate(self.all)}

    def seat(self, player: str, agent: str) -> str:
        return self.seats[self._players.index(player) - self._players.index(agent)]

    def relative(self, name: str, agent: str) -> str:
        """The name of a zone or a counter, with its owner as the agent sees them."""
        zone = parse_zone(name)
        return str(zone._replace(owner=self.seat(zone.owner, agent))) if zone.owner else name

    def values(self, type: m.Type) -> list[str]:
        """Every name that a value of the type can have."""
        if type.kind == "row":
            return list(self._rules.tables[type.of].rows)
        if type.kind == "event":
            return [event.name for event in self._rules.events]
        known = {"player": self.seats, "card": self.cards, "zone": self.zones, "name": self.names}
        return known.get(type.kind, [])

    def spelling(self, move: Move, agent: str) -> tuple[int, ...]:
        words = [word for argument in move.arguments for word in self._argument(argument, agent)]
        return tuple([self._numbers[word] for word in (f"verb {move.verb}", *words)])

    def _argument(self, argument: Argument, agent: str) -> list[str]:
        if argument.kind == "number":
            return [*(f"digit {digit}" for digit in argument.name), END_OF_NUMBER]
        if argument.kind == "player":
            return [f"player {self.seat(argument.name, agent)}"]
        word = f"{argument.kind} {argument.name}"
        return [word, f"zone {self.relative(argument.zone, agent)}"] if argument.zone else [word]
