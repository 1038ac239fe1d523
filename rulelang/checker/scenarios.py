"""Checks a scenario against the rules that it runs under."""

from __future__ import annotations

from collections import Counter

from rulelang import limits
from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.checker.context import LITERALS, STATE, Context, Scope
from rulelang.checker.conversions import WHICH_ZONE, fit
from rulelang.checker.expressions import check, typed
from rulelang.diagnostics import error, plural
from rulelang.ir import model as m

PROPERTIES = ("secrets", "copies", "moves", "cards", "turns", "ending", "deal")


def seat_names(count: int) -> tuple[str, ...]:
    return tuple(f"P{seat + 1}" for seat in range(count))


def wrong_table_size(ruleset: m.Ruleset, count: int) -> str | None:
    least, most = ruleset.players
    allowed = plural(most, "player") if least == most else f"{least} to {most} players"
    return None if least <= count <= most else f"{ruleset.title} is for {allowed}, not {count}"


class _Checker:
    def __init__(self, cx: Context, ruleset: m.Ruleset, players: tuple[s.Name, ...]) -> None:
        self.cx, self.ruleset = cx, ruleset
        self.seats = {name.key: seat for seat, name in enumerate(players)}
        self.names = tuple(name.text for name in players)
        self.scope = Scope()
        self.taken: Counter[int] = Counter()
        self.given: list[m.Expr] = []
        for seat, name in enumerate(players):
            player = m.Expr("const", m.PLAYER, name.pos, value=seat)
            self.scope.names[f"{name.key}."] = player
            if not any(name.key in names for names in (cx.values, STATE, LITERALS)):
                self.scope.names[name.key] = player

    def seat(self, name: s.Expr) -> int:
        assert isinstance(name, s.Name)
        if name.key not in self.seats:
            raise self.cx.unknown(name, f"`{name}` is not one of this scenario's players", self.names)
        return self.seats[name.key]

    def cards(self, items: tuple[s.Expr, ...]) -> tuple[int, ...]:
        found: list[int] = []
        for item in items:
            count, name = 1, item
            if isinstance(item, s.Operation) and item.op == "of" and isinstance(item.args[0], s.Number):
                count, name = item.args[0].value, item.args[1]
            if not isinstance(name, s.Name):
                raise error(item.pos, "name cards here, as in `NAME, 2 of NAME`, or write `nothing`")
            if LITERALS.get(name.key, True) is not None:
                symbol = self.cx.find(name, "card")
                if symbol.part.action == "remove":
                    raise self.cx.unknown(name, "", ())
                if count > limits.CARDS:
                    raise error(item.pos, f"the limit is {limits.CARDS:,} cards in a game")
                found += [symbol.index] * count
        return tuple(found)

    def check_given(self, scene: s.Scene) -> m.Scene:
        node, *items = scene.args
        target = check(self.cx, node, self.scope)
        if target.op == "all_cards":
            raise error(node.pos, WHICH_ZONE)
        if target.op not in ("zone", "counter", "turn_number", "next_player") or any(
            a.op != "const" for a in target.args
        ):
            raise error(node.pos, "`given` takes the name of a zone or a counter")
        if target in self.given:
            raise error(node.pos, "this is given twice")
        self.given.append(target)
        if target.op != "zone":
            if target.type.kind == "card" or scene.op == "starts":
                raise error(scene.pos, "a counter is given with `=`, and cannot be given a card")
            value = items[0] if len(items) == 1 else s.Operation(items[0].pos, "list", tuple(items))
            fixed = declarations.evaluate(self.cx, typed(self.cx, value, self.scope, target.type), {})
            return m.Scene("counter", scene.pos, (target,), fixed)
        cards = self.cards(tuple(items))
        self.taken.update(cards)
        for card in dict.fromkeys(cards):
            known = self.ruleset.cards[card]
            if self.taken[card] > known.copies:
                message = (
                    f"this names {self.taken[card]} of `{known.name}`, and the game has only {known.copies}"
                )
                raise error(scene.pos.through(items[-1].pos), message)
        return m.Scene(scene.op, scene.pos, (target,), cards)

    def expect(self, scene: s.Scene) -> m.Scene:
        first, *more = scene.args
        pos = scene.pos.through(scene.args[-1].pos)
        if isinstance(first, s.Operation) and first.op in ("=", "is"):
            left = check(self.cx, first.args[0], self.scope)
            items = (first.args[1], *more)
            if left.type in (m.ZONE, m.CARDS) and (more or self._names_cards(items[0])):
                return m.Scene("holds", pos, (fit(self.cx, left, m.CARDS),), self.cards(items))
            if more:
                first, more = (
                    s.Operation(first.pos, "=", (first.args[0], s.Operation(pos, "list", items))),
                    [],
                )
        if more:
            raise error(more[0].pos, "write one `expect` for each thing that must hold")
        return m.Scene("expect", pos, (typed(self.cx, first, self.scope, m.TRUTH),))

    def _names_cards(self, node: s.Expr) -> bool:
        if isinstance(node, s.Name):
            symbol = self.cx.values.get(node.key)
            return symbol is None or symbol.part.kind in ("card", "kind")
        return isinstance(node, s.Operation) and node.op == "of"

    def scenes(self, scene: s.Scene) -> list[m.Scene]:
        if scene.op in ("move", "cannot"):
            seat = self.seat(scene.args[0])
            return [m.Scene(scene.op, move.pos, (), (seat, move.pieces[0])) for move in scene.moves]
        if scene.op == "expect":
            return [self.expect(scene)]
        if scene.op == "check":
            name = scene.args[0]
            assert isinstance(name, s.Name)
            if name.key not in PROPERTIES:
                raise self.cx.unknown(name, f"what can be checked is {', '.join(PROPERTIES)}", PROPERTIES)
            return [m.Scene("check", scene.pos, (), name.key)]
        nobody = [
            a for a in scene.args if isinstance(a, s.Name) and a.key == "nobody" and a.key not in self.seats
        ]
        seats = tuple(self.seat(name) for name in scene.args if name not in nobody)
        return [
            m.Scene(scene.op, scene.pos.through(scene.args[-1].pos) if scene.args else scene.pos, (), seats)
        ]


def _only(scenario: s.Scenario, op: str) -> s.Scene | None:
    found = [scene for scene in scenario.scenes if scene.op == op]
    if len(found) > 1:
        raise error(found[1].pos, f"this scenario already has its `{op}`")
    return found[0] if found else None


def _players(scenario: s.Scenario, ruleset: m.Ruleset) -> tuple[s.Name, ...]:
    scene = _only(scenario, "players")
    if scene is None:
        raise error(scenario.pos, "a scenario starts by naming its players: `players Ann, Bob`")
    first = scene.args[0]
    count = first.value if isinstance(first, s.Number) else len(scene.args)
    if problem := wrong_table_size(ruleset, count):
        raise error(scene.pos.through(scene.args[-1].pos), problem)
    if isinstance(first, s.Number):
        return tuple(s.Name(scene.pos, name.lower(), name) for name in seat_names(count))
    names = tuple(name for name in scene.args if isinstance(name, s.Name))
    for number, name in enumerate(names):
        if name in names[:number]:
            raise error(name.pos, f"two players are called `{name}`")
    return names


def check_scenario(cx: Context, ruleset: m.Ruleset, scenario: s.Scenario) -> m.Scenario:
    """The checked scenario. It is incomplete if an error was added to `cx.problems`."""
    checker = _Checker(cx, ruleset, _players(scenario, ruleset))
    seed = _only(scenario, "seed")
    givens, scenes = [], list[m.Scene]()
    for scene in scenario.scenes:
        with cx.reporting():
            if scene.op in ("given", "starts"):
                if scenes:
                    raise error(
                        scene.pos, "`given` lays out the start, so it comes before any move or `expect`"
                    )
                givens.append(checker.check_given(scene))
            elif scene.op not in ("players", "seed"):
                scenes += checker.scenes(scene)
    number = declarations.constant(cx, seed.args[0], m.NUMBER)[1] if seed else 0
    return m.Scenario(scenario.title, scenario.pos, checker.names, number, tuple(givens), tuple(scenes))
