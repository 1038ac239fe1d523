"""Works out, from how a `put` is written, who can follow the cards that it moves.

`top(deck)` is a place that everybody can point to. A card that a player chose is known to that player, and so
are cards that have just been shown. Anything else could be a hidden choice, which nobody can follow.
"""

from __future__ import annotations

from attrs import frozen

from rulelang.ir import model as m


@frozen
class Visibility:
    """Who can tell which cards, or which number, an expression gives."""

    open: bool = False  # Cards by their places in one zone, or a number that everybody knows.
    chooser: m.Expr | None = None  # If it is set, that holds only for this player, who knows the value too.


_HIDDEN, _OPEN = Visibility(), Visibility(True)
_PUBLIC = ("const", "turn_number", "current", "next_player", "players", "top", "nearest", "openly")
_KEEPS_PUBLIC = ("+", "-", "*", "/", "mod", "neg", "min", "max", "list", "left", "right", "zone")


class Witnesses:
    def __init__(self, rules: m.Ruleset) -> None:
        self._rules = rules
        self.slots: dict[int, Visibility] = {}

    def chosen(self, source: m.Expr, chooser: m.Expr) -> Visibility:
        return Visibility(source.type != m.CARDS or self.of(source) == _OPEN, chooser)

    def of(self, expr: m.Expr) -> Visibility:
        op, args = expr.op, expr.args
        if op == "local":
            return self.slots.get(expr.value, _HIDDEN)
        if op == "chosen":
            move = self._rules.moves[self._rules.questions[expr.value].moves[0]]
            return Witnesses(self._rules).chosen(move.choices[0].source, args[0])
        if op == "call":
            value = self._rules.definitions[expr.value].value
            return Witnesses(self._rules).of(value) if expr.type.kind == "card" else _HIDDEN
        if expr.type.kind == "card":
            if op in ("first", "last", "take", "one") or (op == "item" and self.of(args[1]) == _OPEN):
                return self.of(args[0])
            return _OPEN if op == "cards" and args[0].op != "place" else _HIDDEN
        if op in _PUBLIC or (op == "count" and args[0].op in ("cards", "all_cards", "players")):
            return _OPEN
        if op == "counter" and self._rules.counters[expr.value].sight == "up":
            return _OPEN
        visibilities = {self.of(arg) for arg in args} - {_OPEN} if op in _KEEPS_PUBLIC else {_HIDDEN}
        return _OPEN if not visibilities else visibilities.pop() if len(visibilities) == 1 else _HIDDEN
