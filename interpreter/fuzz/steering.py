"""What the search steers towards: the parts of a variant that it has not reached, and a user's `always`.

A margin is a number that rises as a comparison comes nearer to holding, so that players can press on it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from interpreter.errors import RuleFailure
from interpreter.fuzz.variations import Changes, own_sources
from interpreter.game import Game, Rules
from interpreter.scenarios import mentions
from interpreter.scenarios.coverage import playable_sites
from rulelang.ir import model as m

_FAR = -(10**9)


class OpenPart(NamedTuple):
    """A part of a variant with a site that is not yet reached."""

    sites: set[int]
    margins: list[int]
    cards: set[str]


class Targets:
    """`margins` are worth raising, and `cards` worth keeping until they can be played. Both shrink."""

    def __init__(self, rules: Rules, changes: Changes | None = None) -> None:
        own, self._reached = own_sources(rules), rules.reached
        always = [each.value for each in rules.ruleset.invariants if each.pos.source in own]
        self.margins = dict(enumerate(margin for test in always for margin in _margins(test, None)))
        self.cards: set[str] = set()
        self.open_parts: list[OpenPart] = []
        parts, sites = dict[str, set[int]](), rules.sites
        for number in playable_sites(rules):
            site = sites[number]
            if changes and changes.is_new(site.kind, site.part, site.pos.source.name):
                parts.setdefault(site.part, set()).add(number)
        for part, numbers in parts.items():
            tests = list(_conditions(rules.ruleset, part))
            margins = [margin for test in tests for margin in _margins(_detached(test), True)]
            numbered = dict(enumerate(margins, len(self.margins)))
            self.margins |= numbered
            cards = {card.name for card in rules.ruleset.cards if f"card {card.name}" == part}
            cards |= mentions.cards_named(rules.ruleset, tests)
            self.open_parts.append(OpenPart(numbers, list(numbered), cards))
        self.drop_reached()

    @property
    def unreached(self) -> bool:
        return bool(self.open_parts)

    def drop_reached(self) -> None:
        for sites, margins, _ in self.open_parts:
            for number in margins if sites <= self._reached else ():
                del self.margins[number]
        self.open_parts = [each for each in self.open_parts if not each.sites <= self._reached]
        self.cards = {card for each in self.open_parts for card in each.cards}


def _conditions(rules: m.Ruleset, part: str) -> Iterator[m.Expr]:
    """Whatever decides whether a part, or a branch of it, runs."""
    numbers = {number for number, each in enumerate(rules.procedures) if each.label == part}
    offers: list[m.Move | m.Way] = [*rules.moves, *rules.ways]
    for offer in offers:
        for each in offer.conditions:
            if each.rule == part:
                yield m.Expr("not", m.TRUTH, each.pos, (each.test,))
            elif offer.procedure in numbers:
                yield each.test
    yield from (hook.condition for hook in rules.hooks if hook.condition and hook.procedure in numbers)
    for number in sorted(numbers):
        lines = m.statements(rules.procedures[number].body)
        yield from (line.args[0] for line in lines if line.op in ("if", "while"))
    values = (each.value for each in rules.definitions if f"define {each.name}" == part)
    yield from (expr.args[0] for expr in m.subexpressions(*values) if expr.op == "if")


def _free(expr: m.Expr) -> dict[int, m.Type]:
    """The variables that an expression reads and does not bind itself."""
    found = {slot: type for each in expr.args for slot, type in _free(each).items()}
    if expr.op in ("each", "some", "every", "for"):
        found.pop(expr.value, None)
    return {expr.value: expr.type} if expr.op == "local" else found


def _with_named_events(expr: m.Expr) -> m.Expr:
    """A block's own event is on top of the stack. From outside, it is the newest of its kind."""
    if expr.op == "top":
        return evolve(expr, op="nearest", value=expr.type.of)
    return evolve(expr, args=tuple(map(_with_named_events, expr.args)))


def _detached(test: m.Expr) -> m.Expr:
    """A block's test in a form for any position: that of `me`, or of another player, is asked of all."""
    test = _with_named_events(test)
    for slot, type in _free(test).items():
        if type == m.PLAYER:
            test = m.Expr("some", m.TRUTH, test.pos, (m.Expr("players", m.PLAYERS, test.pos), test), slot)
    return test


def _margins(test: m.Expr, wanted: bool | None) -> Iterator[m.Expr]:
    """One for each comparison of numbers. With None for `wanted`, it is highest where the two sides meet."""
    return (margin for margin in _comparisons(test, wanted) if not _free(margin))


def _comparisons(test: m.Expr, wanted: bool | None) -> Iterator[m.Expr]:
    def expr(op: str, *args: m.Expr, value: object = None, type: m.Type = m.NUMBER) -> m.Expr:
        return m.Expr(op, type, test.pos, args, value)

    if test.op in ("<", "<=", ">", ">=") or (test.op == "=" and wanted and test.args[0].type == m.NUMBER):
        above, below = expr("-", *test.args), expr("-", *test.args[::-1])
        if wanted is None or test.op == "=":
            yield expr("min", expr("list", above, below, type=m.NUMBERS))
        else:
            yield above if test.op.startswith(">") == wanted else below
    elif test.op in ("and", "or", "not"):
        for side in test.args:
            yield from _comparisons(side, not wanted if test.op == "not" and wanted is not None else wanted)
    elif test.op in ("some", "every"):
        items, body = test.args
        for margin in _comparisons(body, wanted):
            yes = expr("const", value=True, type=m.TRUTH)
            each = expr("for", items, yes, margin, value=test.value, type=m.NUMBERS)
            yield expr("if", expr("any", items, type=m.TRUTH), expr("max", each), expr("const", value=_FAR))


def nearness(game: Game, margin: m.Expr) -> int:
    try:
        return int(game.evaluate(margin))
    except RuleFailure:  # The comparison means nothing here, as when its event is not going on.
        return _FAR
