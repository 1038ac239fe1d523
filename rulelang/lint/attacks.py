"""Warnings about a card that acts on a player in a way that answers cannot stop or turn back."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

from rulelang.checker.context import Context
from rulelang.diagnostics import Diagnostic, listing
from rulelang.ir import model as m
from rulelang.lint import intent
from rulelang.lint.tracing import ME, Action, Route, Trace, players_of
from rulelang.source import Pos

_VERBS = {
    "put": "moves another player's cards",
    "shuffle": "shuffles another player's cards",
    "show": "shows another player's cards",
    "ask": "asks another player",
    "out": "puts another player out",
    "assign": "changes another player's counter",
}


def warnings(cx: Context, ruleset: m.Ruleset, traces: Sequence[Trace]) -> Iterator[Diagnostic]:
    game = _Game(cx, ruleset)
    yield from game.undeclared()
    for trace in traces:
        yield from game.stale_copies(trace)
        if trace.card:
            yield from game.unrefusable(trace)


def _reached(ruleset: m.Ruleset, procedure: int) -> Iterator[m.Stmt]:
    """The lines of a procedure, and of the definitions and events that it leads to."""
    found = [procedure]
    for number in found:
        for line in m.statements(ruleset.procedures[number].body):
            yield line
            inner = ruleset.events[line.value].effect if line.op == "announce" else None
            inner = line.value if line.op == "call" else inner
            if inner is not None and inner not in found:
                found.append(inner)


def _seat(player: Hashable) -> str:
    """`left` or `right`, for a player who is known as somebody's neighbour."""
    return str(player[0]) if isinstance(player, tuple) and player[0] in ("left", "right") else ""


class _Game:
    """What the rules show of how the game treats attacks."""

    def __init__(self, cx: Context, ruleset: m.Ruleset) -> None:
        self.cx, self.rules = cx, ruleset
        self.attacks = range(len(cx.all("event")), len(ruleset.events))  # The events of `against`.
        answers = [
            (card.title, ruleset.ways[way].answers, ruleset.ways[way].procedure)
            for card in ruleset.cards
            if card.copies
            for way in card.answers
        ]
        answers += [(f"`{move.verb}`", move.answered, move.procedure) for move in ruleset.moves]
        self.refusals = [
            (title, event)
            for title, event, procedure in answers
            if event is not None and any(line.op == "cancel" for line in _reached(ruleset, procedure))
        ]
        self.plays_are_answered = any(event == m.PLAY for _, event in self.refusals)
        self.refusable = {each for _, event in self.refusals for each in ruleset.events[event].family}
        aimed = [event for _, event in self.refusals if "target" in self._field_names(event)]
        self.family = max(aimed, key=lambda event: len(ruleset.events[event].family), default=None)
        if not cx.all("against"):  # `undeclared` warns of this, and one warning is enough.
            self.refusable.update(self.attacks)

    def _field_names(self, event: int) -> list[str]:
        return [each.name for each in self.rules.events[event].fields]

    def undeclared(self) -> Iterator[Diagnostic]:
        if self.attacks and not self.cx.all("against") and not self.plays_are_answered:
            name = "attack" if self.family is None else self.rules.events[self.family].name
            lines = [f"event {name}(actor: player, target: player)"] * (self.family is None)
            advice = "\n    ".join(["Say so once, at the margin:", *lines, f"against is {name}"])
            message = "the game never says what kind of event `against` is, so nothing can answer this"
            yield Diagnostic(self.rules.events[self.attacks[0]].pos, message, "warning", advice=advice)

    # Attacks that cannot be refused

    def _could_refuse(self, route: Route) -> set[Hashable]:
        found: set[Hashable] = {ME}
        for event, fields in route.events:
            if event in self.refusable:
                sides = ("actor", "target") if "target" in fields else fields
                found.update(player for side in sides for player in players_of(fields.get(side, frozenset())))
        return found

    @cached_property
    def _own_zones(self) -> set[int]:
        """The zones that players use with their own moves. A card that arrives in one is a gift."""
        roots = [choice.source for move in self.rules.moves for choice in move.choices]
        for move in self.rules.moves:
            roots += (arg for line in _reached(self.rules, move.procedure) for arg in line.args)
        return {each.value for each in m.subexpressions(*roots) if each.op in ("zone", "all_cards")}

    def _harm(self, action: Action, gifted: set[Hashable]) -> tuple[str, set[Hashable]]:
        """What an action does to players, and to which. `gifted` collects those who are given cards."""
        op, values = action.op, action.values
        if op == "attach":
            return "attaches a card to another player's", players_of(values[0] | values[1])
        if op == "assign" and action.exprs[0].op == "next_player":
            seats = (each for each in players_of(values[1]) if isinstance(each, tuple) and each[0] == "left")
            return "skips another player's turn", {player for each in seats for player in players_of(each[2])}
        if op == "assign" and action.exprs[0].type.kind == "player":
            # The rest of a list that is added to, and a value that is merely restored, single out nobody.
            named = (each for each in players_of(values[1]) if isinstance(each, int) or _seat(each))
            if marked := set(named):
                return "names another player in a counter", marked | players_of(values[0])
        if op not in _VERBS:
            return "", set()
        victims = players_of(values[0])
        if op == "put":
            receivers = players_of(values[1])
            if victims == receivers <= gifted and len(action.route.lines) > 1:
                return "", set()  # A definition is tidying up after the gift.
            if victims <= {ME} and any(each.zone not in self._own_zones for each in values[1]):
                return "puts a card in front of another player", receivers
            gifted |= receivers if victims <= {ME} else set()
        return _VERBS[op], victims

    def unrefusable(self, trace: Trace) -> Iterator[Diagnostic]:
        if self.family is None or self.plays_are_answered:
            return
        gifted: set[Hashable] = set()
        for action in trace.actions:
            what, victims = self._harm(action, gifted)
            route = action.route
            if route.by_rule or not victims - self._could_refuse(route):
                continue
            if not intent.is_meant(self.cx, route, intent.UNREFUSABLE):
                if action.op == "show":  # If the same line also takes the cards, report that instead.
                    later = (a for a in trace.actions if a.route.lines[:1] == route.lines[:1])
                    what = _VERBS["put"] if any(each.op == "put" for each in later) else what
                refusals = (title for title, event in self.refusals if event == self.family)
                cards = listing(list(dict.fromkeys(refusals))[:3], "or")
                pos, advice = self._remedy(route, self.rules.events[self.family].name)
                message = f"{trace.card} {what}, and they cannot refuse it with {cards}"
                yield intent.warning(pos, message, advice, intent.UNREFUSABLE)
                return

    def _remedy(self, route: Route, family: str) -> tuple[Pos, str]:
        lines = intent.own_lines(self.cx, route)
        for number, _ in route.events:
            event = self.rules.events[number]
            if event.pos and number not in {*self.refusable, *self.attacks}:
                if intent.is_shipped(self.cx, event.pos):
                    continue
                if {"actor", "target"} <= set(self._field_names(number)):
                    return event.pos, f"Write `is {family}` after the event's fields."
        if any(number in self.attacks and number not in self.refusable for number, _ in route.events):
            return lines[0], f"`against` is no event that they can answer: write `against is {family}`."
        inside = any(number in self.refusable for number, _ in route.events)
        pos = lines[-1] if inside else lines[0]
        lead = "Only the target of an attack can answer it, so each player needs their own.\n" * inside
        start = self.rules.procedures[route.procedures[0]].pos
        above = pos.source.lines[start.line - 1 : pos.line] if start.source is pos.source else []
        names = re.findall(r"(?:[ :] for (\w+) in|(\w+) from) (?:opponents|players)", "\n".join(above))
        unnamed = "left(me)" if "left(me)" in pos.text else "victim"
        loop, argument = names[-1] if names else ("", unnamed)
        head = f"against each {loop} in opponents(me):" if loop else f"against {argument}:"
        where = ", in place of the `for`" * bool(loop)
        advice = f"{lead}Put all that is done to a player under `against`{where}:\n    {head}"
        advice += f"\n        {pos.text}"
        return pos, advice + f"\nAnd at the margin: `against is {family}`" * (not self.cx.all("against"))

    # What an attack copies from the lines above it

    @cached_property
    def _turns_attacks_back(self) -> bool:
        return any(line.op == "again" for each in self.rules.procedures for line in m.statements(each.body))

    def _uses_of_current(self, event: m.Event, route: Route) -> Iterator[Diagnostic]:
        lines = m.statements(self.rules.procedures[event.effect].body) if event.effect is not None else ()
        for node in m.subexpressions(*(arg for line in lines if line.op != "if" for arg in line.args)):
            is_doubtful = node.op == "current" and self._turns_attacks_back
            if is_doubtful and not intent.is_meant(self.cx, route, intent.SETTLED_EARLY):
                message = "`current` stays the same player if this attack is turned back"
                yield intent.warning(node.pos, message, "For the attacker, write `me`.", intent.SETTLED_EARLY)

    def stale_copies(self, trace: Trace) -> Iterator[Diagnostic]:
        for action in trace.actions:
            if action.event is None or action.event not in self.attacks or action.exprs[1].op == "owner":
                continue
            event, sides = self.rules.events[action.event], players_of(action.values[0] | action.values[1])
            yield from self._uses_of_current(event, action.route)
            for each, value in zip(event.fields, action.values, strict=True):
                whose = players_of(value)
                if each.sight == "up" or each.type.kind not in ("card", "player", "zone"):
                    continue
                is_theirs = whose and whose <= sides
                if is_theirs and not intent.is_meant(self.cx, action.route, intent.SETTLED_EARLY):
                    name = each.name.rstrip("'")
                    message = (
                        f"`{name}` is settled before this attack, so it stays the same "
                        "if an answer moves a card or turns the attack back"
                    )
                    advice = f"Move the line that names `{name}` into the block of `against`."
                    if each.type.kind == "player":
                        advice = f"In the block, write `me` or the name after `against` in place of `{name}`."
                    yield intent.warning(action.route.lines[-1][1], message, advice, intent.SETTLED_EARLY)
