"""What the checked rules mention, for the checks that point at a line or need to know what a rule reads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from interpreter.game.moves import Move
from rulelang.ir import model as m
from rulelang.ir.model import reads as reads
from rulelang.source import Pos


def secret_reads(rules: m.Ruleset, roots: Iterable[m.Expr]) -> Iterator[m.Expr]:
    """The hands and secret counters that some expressions look at, other than inside `openly(…)`."""
    pending, seen = list(roots), set[int]()
    while pending:
        expr = pending.pop()
        pending += () if expr.op == "openly" else expr.args
        if expr.op == "call" and expr.value not in seen:
            seen.add(expr.value)
            pending.append(rules.definitions[expr.value].value)
        elif (expr.op in ("zone", "all_cards") and rules.zones[expr.value].sight == "owner") or (
            expr.op == "counter" and rules.counters[expr.value].sight != "up"
        ):
            yield expr


def is_open(rules: m.Ruleset, roots: Iterable[m.Expr | None]) -> bool:
    """Whether any of the expressions tells something `openly`."""
    return any(expr.op == "openly" for expr in reads(rules, filter(None, roots)))


def zones_read(rules: m.Ruleset, roots: Iterable[m.Expr]) -> set[m.Zone]:
    return {rules.zones[expr.value] for expr in reads(rules, roots) if expr.op in ("zone", "all_cards")}


def cards_named(rules: m.Ruleset, roots: Iterable[m.Expr]) -> set[str]:
    """The cards that some expressions test for by name."""
    tests = (each for each in m.subexpressions(*roots) if each.op in ("card_is", "has_sort", "among"))
    return {rules.cards[each.value[0]].name for each in tests if len(each.value) == 1}


def of_block(procedure: m.Procedure) -> list[m.Expr]:
    return [arg for statement in m.statements(procedure.body) for arg in statement.args]


def of_offer(owner: m.Move | m.Way) -> list[m.Expr]:
    """The expressions that decide whether, and with what, a move or a card is offered."""
    return [*(choice.source for choice in owner.choices), *(each.test for each in owner.conditions)]


def of_play(rules: m.Ruleset) -> list[m.Expr]:
    """Every expression that can change how a game goes."""
    return [
        *(expr for procedure in rules.procedures for expr in of_block(procedure)),
        *(expr for owner in rules.offers for expr in of_offer(owner)),
        *(hook.condition for hook in rules.hooks if hook.condition),
    ]


def finishing_verbs(rules: m.Ruleset) -> frozenset[str]:
    """The moves with which a player stops: those after `until`, and `pass`."""
    repeated = [each for each in rules.questions if len(each.finals) < len(each.moves)]
    return frozenset(["pass", *(rules.moves[move].verb for each in repeated for move in each.finals)])


def performed(rules: m.Ruleset, move: Move) -> m.Card | None:
    """The card that a move plays."""
    for known in rules.moves:
        if known.verb == move.verb and known.performs is not None:
            at = [choice.slot for choice in known.choices].index(known.performs)
            if at < len(move.arguments):
                return next((card for card in rules.cards if card.name == move.arguments[at].name), None)
    return None


def parts_of(rules: m.Ruleset, move: Move) -> list[m.Move | m.Way]:
    """The declarations behind a move: its own, and the blocks of any card that it plays."""
    card = performed(rules, move)
    ways = [rules.ways[way] for way in (card.play, card.answer) if way is not None] if card else []
    return [*(known for known in rules.moves if known.verb == move.verb), *ways]


def declared_at(rules: m.Ruleset, move: Move) -> Pos | None:
    card = performed(rules, move)
    return card.pos if card else next((known.pos for known in rules.moves if known.verb == move.verb), None)


def homes(rules: m.Ruleset) -> frozenset[str]:
    """The zones that cards start in."""
    return frozenset(rules.zones[card.home].name for card in rules.cards)
