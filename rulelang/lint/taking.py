"""Warns of a card that takes another player's cards with `put`, in a game that has a definition for that."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from attrs import frozen

from rulelang.checker.context import Context
from rulelang.diagnostics import Diagnostic, listing
from rulelang.ir import model as m
from rulelang.lint import intent
from rulelang.lint.tracing import ME, Action, Trace, players_of


@frozen
class _Taking:
    """A described `define NAME(player, cards):` that moves cards, with safeguards for some indexed zones."""

    procedure: int
    zones: frozenset[int]
    values: frozenset[int]  # The safeguards: the definitions with a value that it uses,
    blocks: frozenset[int]  # and those with a block.


def warnings(cx: Context, ruleset: m.Ruleset, traces: Sequence[Trace]) -> Iterator[Diagnostic]:
    for taking in _takings(ruleset):
        for trace in traces:
            puts = [action for action in trace.actions if trace.card and _is_bare(action, taking)]
            for action in puts if puts and not _is_guarded(ruleset, trace, taking) else ():
                if not intent.is_meant(cx, action.route, intent.OWN_TAKING):
                    yield _warning(cx, ruleset, taking, action)


def _takings(ruleset: m.Ruleset) -> Iterator[_Taking]:
    described = {note.name for note in ruleset.notes if note.kind == "define" and note.text}
    for number, procedure in enumerate(ruleset.procedures):
        label, parameters = procedure.label, procedure.slots[: procedure.arity]
        if label.kind == "define" and label.name in described and parameters == (m.PLAYER, m.CARDS):
            lines = list(m.statements(procedure.body))
            nodes = list(m.subexpressions(*(arg for line in lines for arg in line.args)))
            zones = frozenset(each.value for each in nodes if each.op == "index_of")
            values = frozenset(each.value for each in nodes if each.op == "call")
            blocks = frozenset(line.value for line in lines if line.op == "call")
            if (values or blocks) and any(line.op == "put" for line in lines):
                yield _Taking(number, zones, values, blocks)


def _is_bare(action: Action, taking: _Taking) -> bool:
    if action.op != "put" or action.route.by_rule or taking.procedure in action.route.procedures:
        return False
    cards, receivers = action.values[0], players_of(action.values[1])
    taken = any(each.zone in taking.zones and each.player not in (None, ME, *receivers) for each in cards)
    # An owner who picks from a list that the rules define, as in paying a debt, is not being robbed.
    handed_over = any(
        players_of(who) == players_of(cards) and any(choice.source.op == "call" for choice in move.choices)
        for move, who in action.route.asked
    )
    return taken and bool(receivers) and not handed_over


def _is_guarded(ruleset: m.Ruleset, trace: Trace, taking: _Taking) -> bool:
    """Whether the card uses one of the safeguards itself."""
    own = [(expr, route) for expr, route in trace.expressions if taking.procedure not in route.procedures]
    return any(not taking.blocks.isdisjoint(route.procedures) for _, route in own) or bool(
        taking.values & _definitions(ruleset, (expr for expr, _ in own))
    )


def _definitions(ruleset: m.Ruleset, roots: Iterable[m.Expr]) -> set[int]:
    """The definitions with a value that these expressions use, at any depth."""
    return {each.value for each in m.reads(ruleset, roots) if each.op == "call"}


def _warning(cx: Context, ruleset: m.Ruleset, taking: _Taking, action: Action) -> Diagnostic:
    guards = [ruleset.definitions[each].name for each in sorted(taking.values)]
    guards += [ruleset.procedures[each].label.name for each in sorted(taking.blocks)]
    where = listing(f"`{each}`" for each in guards)
    message = f"a bare `put` ignores the game's rules for taking these cards, which are in {where}"
    cards, zone = action.exprs[:2]
    thief = zone.args[0].pos.text if zone.op == "zone" else "me"
    advice = f"Write `{ruleset.procedures[taking.procedure].label.name}({thief}, {cards.pos.text})` instead."
    return intent.warning(intent.own_lines(cx, action.route)[-1], message, advice, intent.OWN_TAKING)
