"""Abstract interpretation of the rules: whose cards and counters each block may touch.

A block is followed through the definitions, events, rules and moves that it leads to. Every branch is
taken, and every loop once. A value is approximated by its origins: which player it is, or in whose zone
the card was found.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import count

from attrs import define, evolve, field, frozen

from rulelang.ir import model as m
from rulelang.source import Label, Pos

ME, OTHERS = "me", "others"  # The player who acts, with their partners; and any of the rest.
# Definitions can multiply the work, so whatever lies past these limits goes untraced.
_MOST_NODES, _MOST_NODES_IN_A_TRACE, _MOST_DEPTH = 300_000, 10_000, 60


@frozen(cache_hash=True)
class Origin:
    player: Hashable = None  # The player, or the owner of the zone. Equal values mean the same player.
    zone: int | None = None
    pick: int = 0  # Tells apart the cards that were taken from one zone. 0 is any of them.
    # For a number or another plain value: it was worked out from such a card, at this place.
    read_at: Pos | None = None


Value = frozenset[Origin]
Slots = dict[int, Value]
_NONE: Value = frozenset()
_ME, _OTHERS = frozenset({Origin(ME)}), frozenset({Origin(OTHERS)})
_SEATS = {"opponents": _OTHERS, **dict.fromkeys(("players", "everyone", "seats_from"), _ME | _OTHERS)}
_TRACKED = ("player", "card", "zone")
_READS = ("trait", "name_of", "card_is", "has_sort")
_FILTERS = ("among", "named")


@frozen
class Route:
    """How a line was reached."""

    lines: tuple[tuple[Label, Pos], ...] = ()  # The lines that led here, outermost first, with their parts.
    events: tuple[tuple[int, dict[str, Value]], ...] = ()  # The stack, with each event's fields.
    procedures: tuple[int, ...] = ()
    asked: tuple[tuple[m.Move, Value], ...] = ()  # The moves that are being made, and by whom.
    by_rule: bool = False  # It passes through a rule that waits for one of the events.
    branches: frozenset[int] = frozenset()  # The number of each `if` around it, negated for its `else`.

    def excludes(self, other: Route) -> bool:
        return any(-branch in other.branches for branch in self.branches)


@frozen
class Action:
    """A statement that was reached, with the values of its arguments.

    For `assign` to a counter, the first value is the counter's owner. There are two more ops: `tell` has a
    hole of a sentence and its value, and `choose` has a list, its value and the player who chooses.
    """

    op: str
    exprs: tuple[m.Expr, ...]
    values: tuple[Value, ...]
    route: Route
    event: int | None = None  # The one that is announced.


@define
class Trace:
    card: str | None  # If this is the play of a card, what to call it.
    actions: list[Action] = field(factory=list)
    expressions: list[tuple[m.Expr, Route]] = field(factory=list)  # All that were met, conditions included.


def players_of(value: Value) -> set[Hashable]:
    return {origin.player for origin in value if origin.player is not None and not origin.read_at}


def traces(ruleset: m.Ruleset) -> list[Trace]:
    """One for each way to play a card, each step, and each rule or move that those do not lead to."""
    tracer = _Tracer(ruleset)
    for way in ruleset.ways:
        tracer.way(way)
    for step in (*ruleset.setup, *ruleset.turn):
        tracer.begin(None)
        tracer.call(step, {}, Route())
    for hook in ruleset.hooks:
        if hook.procedure not in tracer.reached:
            tracer.hook(hook)
    for move in ruleset.moves:
        if move.procedure not in tracer.reached:
            tracer.begin(f"move {move.verb}" if _spends_a_named_card(move) else None)
            tracer.move(move, {0: _ME}, Route())
    return tracer.traces


def _spends_a_named_card(move: m.Move) -> bool:
    """As in `move burgle(card from sly_deal among me.hand)`, which is another way to play that card."""
    return any(choice.source.op == "among" and len(choice.source.value) == 1 for choice in move.choices[:1])


class _Tracer:
    def __init__(self, ruleset: m.Ruleset) -> None:
        self.rules, self.traces, self.reached = ruleset, list[Trace](), set[int]()
        self._numbers, self._nodes, self._depth = count(1), 0, 0
        self._limit = 0
        self._current, self._known = _ME, dict[str, Value]()
        self._hooks: dict[int, list[m.Hook]] = {}
        for hook in ruleset.hooks:
            for event in ruleset.events[hook.event].family if hook.event is not None else ():
                self._hooks.setdefault(event, []).append(hook)

    # Where a trace starts

    def begin(self, card: str | None) -> None:
        self.traces.append(Trace(card))
        self._current, self._known = _ME, {}
        self._limit = min(_MOST_NODES, self._nodes + _MOST_NODES_IN_A_TRACE)

    def way(self, way: m.Way) -> None:
        label = self.rules.procedures[way.procedure].label
        self.begin(label)
        if way.answers is not None:
            # An answer's `when` usually says which of the event's players is `me`.
            for test in (test for condition in way.conditions for test in m.operands(condition.test, "and")):
                sides = {side.op: side.value for side in test.args}
                if test.op == "=" and sides.get("local") == 0 and "field" in sides:
                    self._known[sides["field"]] = _ME
            self._current = self._known.get("actor") or frozenset({Origin(("field", "actor"))})
        slots = {0: _ME}
        self._choose(way, slots, Route(), label)
        self.call(way.procedure, slots, Route())

    def hook(self, hook: m.Hook) -> None:
        """A rule that waits for the play of certain cards is a part of what they do."""
        procedure = self.rules.procedures[hook.procedure]
        tests = [hook.condition] if hook.condition else [line.args[0] for line in procedure.body]
        is_card = hook.event == m.PLAY and any(
            each.op == "card_is" and len(each.value) == 1
            for test in tests
            for each in m.operands(test, "and")
        )
        self.begin(procedure.label if is_card else None)
        self._known = {"actor": _ME}
        self.call(hook.procedure, {}, Route())

    # Statements

    def _note(self, op: str, exprs: Sequence[m.Expr], values: Sequence[Value], route: Route) -> None:
        self.traces[-1].actions.append(Action(op, tuple(exprs), tuple(values), route))

    def _bound(self, value: Value) -> Value:
        """The value of a name. From here on it is one particular player or card."""
        number = next(self._numbers)
        return frozenset(
            evolve(each, player=number if each.player == OTHERS else each.player, pick=each.pick or number)
            if each.zone is not None and not each.read_at
            else Origin(number)
            if each == Origin(OTHERS)
            else each
            for each in value
        )

    def _choose(self, owner: m.Move | m.Way, slots: Slots, route: Route, label: Label) -> None:
        self.traces[-1].expressions += [(each.test, route) for each in owner.conditions]
        for choice in owner.choices:
            value = self._evaluated(choice.source, slots, route)
            here = evolve(route, lines=(*route.lines, (label, choice.source.pos)))
            self._note("choose", (choice.source,), (value, slots[0]), here)
            # A number that a player chooses is no secret, whatever its list was made from.
            slots[choice.slot] = self._bound(value) if choice.source.type.kind in _TRACKED else _NONE

    def move(self, move: m.Move, slots: Slots, route: Route) -> None:
        route = evolve(route, asked=(*route.asked, (move, slots[0])))
        self._choose(move, slots, route, self.rules.procedures[move.procedure].label)
        self.call(move.procedure, slots, route)

    def call(self, number: int, slots: Slots, route: Route) -> None:
        if number not in route.procedures:
            self.reached.add(number)
            procedure = self.rules.procedures[number]
            route = evolve(route, procedures=(*route.procedures, number))
            self._block(procedure.body, slots, route, procedure.label)

    def _block(self, block: tuple[m.Stmt, ...], slots: Slots, route: Route, label: Label) -> None:
        self._depth += 1
        for line in block if self._depth < _MOST_DEPTH else ():
            self._nodes += 1
            if self._nodes > self._limit:
                break
            if line.op in ("if", "while", "for", "find"):
                self.traces[-1].expressions += [(arg, route) for arg in line.args]
                if line.op in ("for", "find"):
                    slots[line.value] = self._bound(self._value(line.args[0], slots, route))
                branch = next(self._numbers)
                for side, lines in ((branch, line.body), (-branch, line.otherwise)):
                    inner = evolve(route, branches=route.branches | {side}) if line.otherwise else route
                    self._block(lines, slots, inner, label)
            else:
                self._statement(line, slots, evolve(route, lines=(*route.lines, (label, line.pos))))
        self._depth -= 1

    def _statement(self, line: m.Stmt, slots: Slots, route: Route) -> None:
        if line.op == "say":
            self._tell(line.args[0], slots, route)
        elif line.op == "assign":
            self._assign(line.args[0], line.args[1], slots, route)
        else:
            values = [self._evaluated(arg, slots, route) for arg in line.args]
            if line.op == "call":
                self.call(line.value, dict(enumerate(values)), route)
            elif line.op == "announce":
                self._announce(line, values, route)
            else:
                self._note(line.op, line.args, values, route)
            if line.op == "ask":
                self._ask(line.value, values[0], slots, route)

    def _tell(self, text: m.Expr | None, slots: Slots, route: Route) -> None:
        for hole in text.args if text else ():
            self._note("tell", (hole,), (self._value(hole, slots, route),), route)

    def _assign(self, target: m.Expr, source: m.Expr, slots: Slots, route: Route) -> None:
        value = self._evaluated(source, slots, route)
        if target.op == "local":
            value = value if target.type.many and target.type.kind == "player" else self._bound(value)
            slots[target.value] = slots.get(target.value, _NONE) | value
        elif target.op == "field":
            if (fields := self._fields(target.args[0], route)) is not None:
                fields[target.value] = fields.get(target.value, _NONE) | value
        else:
            owner = self._value(target.args[0], slots, route) if target.args else _NONE
            self._note("assign", (target, source), (owner, value), route)

    def _announce(self, line: m.Stmt, values: list[Value], route: Route) -> None:
        event = self.rules.events[line.value]
        values = [
            self._bound(value) if each.type == m.PLAYER else value
            for each, value in zip(event.fields, values, strict=True)
        ]
        self.traces[-1].actions.append(Action("announce", line.args, tuple(values), route, line.value))
        if event.pos is None:  # Each play is traced by itself, and so are the rules that wait for one.
            return
        fields = {each.name: value for each, value in zip(event.fields, values, strict=True)}
        route = evolve(route, events=(*route.events, (line.value, fields)))
        if event.effect is not None:
            self.call(event.effect, {}, route)
        self._tell(event.sentence, {}, route)
        for hook in self._hooks.get(line.value, ()):
            self.call(hook.procedure, {}, evolve(route, by_rule=True))

    def _ask(self, number: int, who: Value, slots: Slots, route: Route) -> None:
        question = self.rules.questions[number]
        given = {0: self._bound(who)} | {slot + m.GIVEN: slots.get(slot, _NONE) for slot in question.given}
        self._tell(question.prompt, given, route)
        if question.chooses:
            self.move(self.rules.moves[question.moves[0]], given, route)
            slots[-1] = given[1]  # For the `chosen` that follows.
        elif route.events or self.traces[-1].card:  # The moves of a turn get traces of their own.
            for move in question.moves:
                self.move(self.rules.moves[move], {0: given[0]}, route)

    # Expressions

    def _evaluated(self, expr: m.Expr, slots: Slots, route: Route) -> Value:
        self.traces[-1].expressions.append((expr, route))
        return self._value(expr, slots, route)

    def _fields(self, event: m.Expr, route: Route) -> dict[str, Value] | None:
        """Those of the event that an expression means, if it was announced in this trace."""
        family = self.rules.events[event.type.of].family
        return next((fields for number, fields in reversed(route.events) if number in family), None)

    def _value(self, expr: m.Expr, slots: Slots, route: Route) -> Value:
        self._nodes += 1
        op = expr.op
        if op in ("const", "openly") or self._nodes > self._limit:
            return _NONE
        if op in ("local", "chosen"):
            return slots.get(expr.value if op == "local" else -1, _NONE)
        if op == "current":
            return self._current
        if op in _SEATS:
            return _SEATS[op]
        if op == "field":
            return self._field(expr, route)
        if op in m.LOOPS:
            items = self._value(expr.args[0], slots, route)
            if op in ("each", "ranked"):
                return items
            return self._value(expr.args[-1], slots | {expr.value: items}, route)
        if op in _FILTERS or op in ("take", "item", "without"):
            return self._value(expr.args[op == "named"], slots, route)
        args = [self._value(arg, slots, route) for arg in expr.args]
        if op == "call":
            return self._value(self.rules.definitions[expr.value].value, dict(enumerate(args)), route)
        if op in ("zone", "all_cards"):
            owners = players_of(args[0]) if self.rules.zones[expr.value].owned else {None}
            return frozenset(Origin(owner, expr.value) for owner in owners)
        if op == "owner":
            return frozenset(map(Origin, players_of(args[0])))
        if op in ("left", "right", "counter", "next_player") and expr.type.kind == "player":
            named = frozenset({Origin((op, expr.value, *args))})
            return _OTHERS if expr.type.many or any(arg >= _OTHERS for arg in args) else named
        return _combined(expr, _NONE.union(*args))

    def _field(self, expr: m.Expr, route: Route) -> Value:
        event = expr.args[0]
        # An answered event was on the stack before the trace began.
        is_outer = event.op == "local" and event.value > 0
        if not is_outer and (fields := self._fields(event, route)) is not None:
            return fields.get(expr.value, _NONE)
        if expr.type != m.PLAYER:
            return _OTHERS if expr.type == m.PLAYERS else _NONE
        if event.type.of == m.PLAY and not is_outer:
            return _ME
        return self._known.get(expr.value) or frozenset({Origin(("field", expr.value))})


def _combined(expr: m.Expr, origins: Value) -> Value:
    """What is left of its operands' origins in the value of an expression."""
    if expr.type.kind in _TRACKED:
        is_player = expr.type.kind == "player"
        return frozenset(each for each in origins if not each.read_at and is_player == (each.zone is None))
    counts = expr.op in ("count", "any") and expr.args[0].op in (*_FILTERS, "each")
    if counts and expr.args[0].op == "each":
        counts = any(each.op in _READS for each in m.subexpressions(expr.args[0].args[1]))
    if expr.op in _READS or counts:
        return frozenset(evolve(each, read_at=expr.pos) for each in origins if each.zone is not None)
    return frozenset(each for each in origins if each.read_at)
