"""Checks moves and the ways to play cards, with the rules that forbid them or waive their conditions."""

from __future__ import annotations

from attrs import evolve, frozen

from rulelang import syntax as s
from rulelang.checker import declarations, statements
from rulelang.checker.choices import arguments
from rulelang.checker.context import Context, Scope, Symbol
from rulelang.checker.expressions import text, typed
from rulelang.diagnostics import Diagnostic, RulesError, error, listing
from rulelang.ir import model as m
from rulelang.source import Label


@frozen
class Restriction:
    """A `forbid` or `waive` clause and what it names."""

    rule: s.Part
    clause: s.Clause
    target: Symbol


def restrictions(cx: Context) -> list[Restriction]:
    found = []
    for rule in cx.all("rule"):
        for clause in rule.part.clauses or ():
            if clause.op in ("forbid", "waive") and clause.target:
                with cx.reporting():
                    target = cx.symbols.get("move", {}).get(clause.target.key)
                    found.append(
                        Restriction(
                            rule.part, clause, target or cx.find(clause.target, "card", "kind", "move")
                        )
                    )
    return found


def _both(left: m.Expr | None, right: m.Expr) -> m.Expr:
    return m.Expr("and", m.TRUTH, right.pos, (left, right)) if left else right


def _conditions(
    cx: Context, needs: tuple[s.Need, ...], scope: Scope, restricted: list[tuple[Restriction, m.Expr | None]]
) -> tuple[m.Condition, ...]:
    """`restricted` pairs each restriction with a test of whether it concerns this card."""
    found: dict[str, m.Condition] = {}
    for need in needs:
        with cx.reporting():
            if need.name.key in found:
                raise error(need.name.pos, f"there is already a condition called `{need.name}` here")
            message = text(cx, need.text, scope) if need.text else None
            found[need.name.key] = m.Condition(
                need.name.text, need.pos, typed(cx, need.condition, scope, m.TRUTH), message
            )
    forbidden = []
    for restriction, concerns in restricted:
        clause, rule = restriction.clause, restriction.rule
        if clause.need and clause.need.key not in found:
            continue
        with cx.reporting():
            always = m.Expr("const", m.TRUTH, clause.pos, value=True)
            when = _both(concerns, typed(cx, clause.when, scope, m.TRUTH) if clause.when else always)
            if clause.need:
                waived = found[clause.need.key]
                found[clause.need.key] = evolve(
                    waived, test=m.Expr("waive", m.TRUTH, clause.pos, (when, waived.test), rule.label)
                )
            else:
                message = text(cx, rule.text, Scope()) if rule.text else None
                test = m.Expr("not", m.TRUTH, clause.pos, (when,))
                forbidden.append(m.Condition(rule.label, clause.pos, test, message, rule.label))
    return (*found.values(), *forbidden)


def move(cx: Context, symbol: Symbol, restricted: list[Restriction]) -> m.Move:
    part = symbol.part
    if part.action == "remove":
        part = s.Part(part.pos, "move", part.name)
        restricted = []
    elif part.name.key == "pass" and part.timing and part.timing.op != "with":
        raise error(part.name.pos, "`pass` declines to answer, so this move needs another name")
    timing, answered = part.timing.op if part.timing else "", None
    if part.timing and part.timing.other:
        other = cx.find(part.timing.other, "event" if timing == "answer" else "move")
        answered = other.index if timing == "answer" else None
    scope = Scope(label=part.label)
    scope.bind("me", m.PLAYER, part.pos)
    choices = arguments(cx, part.parameters or (), scope)
    conditions = _conditions(
        cx, part.needs, scope, [(each, None) for each in restricted if each.target is symbol]
    )
    performed = [
        n.args[0] for n in s.walk(*part.body or ()) if isinstance(n, s.Statement) and n.op == "perform"
    ]
    card = scope.names.get(performed[0].key) if performed and isinstance(performed[0], s.Name) else None
    arity = len(choices) + 1
    if card and card.type == m.CARD:
        scope.way, scope.slots[arity] = m.Expr("local", m.WAY, part.pos, (card,), arity), m.WAY
        arity += 1
    if timing == "answers" and not performed:
        raise error(part.pos, "a move that answers must `perform` a card, whose `answer` block says what to")
    if timing == "answer" and performed:
        raise error(part.pos, "a move that answers with a card is written `also to answer`")
    procedure = cx.add_procedure(
        part.label, part.pos, arity, scope, statements.block(cx, part.body or (), scope)
    )
    slot = card.value if card and scope.way else None
    return m.Move(
        part.name.text,
        part.pos,
        choices,
        conditions,
        procedure,
        slot,
        timing == "anytime",
        timing in ("answers", "answer"),
        answered,
    )


def way(cx: Context, node: s.Way, label: Label, cards: set[int], restricted: list[Restriction]) -> m.Way:
    """One `play` or `answer` block, for all the `cards` that share it."""
    scope = Scope(label=label)
    scope.bind("me", m.PLAYER, node.pos)
    this = scope.bind("this", m.CARD, node.pos)
    event = None
    if node.answered and node.answered.type:
        event = cx.find(node.answered.type.name, "event").index
        declarations.distinct((node.answered, *node.parameters))
        scope.bind(node.answered.name.key, m.Type("event", event), node.pos)
    arity = len(scope.slots) + len(node.parameters)
    choices = arguments(cx, node.parameters, scope)
    relevant: list[tuple[Restriction, m.Expr | None]] = []
    for each in restricted:
        sort = declarations.sort(cx, each.target) if each.target.part.kind != "move" else ()
        if not cards.isdisjoint(sort):
            concerns = (
                None if cards.issubset(sort) else m.Expr("card_is", m.TRUTH, each.clause.pos, (this,), sort)
            )
            with cx.reporting():
                _check_arguments(cx, each, label, scope)
                relevant.append((each, concerns))
    conditions = _conditions(cx, node.needs, scope, relevant)
    if node.when:
        conditions = (m.Condition("", node.when.pos, typed(cx, node.when, scope, m.TRUTH), None), *conditions)
    body = statements.block(cx, node.body, scope)
    return m.Way(choices, conditions, cx.add_procedure(label, node.pos, arity, scope, body), event)


def _check_arguments(cx: Context, restriction: Restriction, label: str, scope: Scope) -> None:
    """A `forbid` or `waive` can use only the arguments that all of its cards have."""
    clause, target = restriction.clause, restriction.target
    roots = [clause.when] if clause.when else []
    bound = (node.variable.key for node in s.walk(*roots) if isinstance(node, s.Loop))
    known = {*scope.names, *cx.values, *bound}
    for name in s.bare_names(*roots):
        if name.key in known:
            continue
        having = [
            card.part.name.text
            for card in (cx.all("card")[each] for each in declarations.sort(cx, target))
            for line in declarations.inherited(cx, card).values()
            if isinstance(line, s.Way)
            and any(p and p.name == name for p in (*line.parameters, line.answered))
        ]
        if having:
            message = f"`{name}` is not chosen in every play of {target.part.label}"
            advice = (
                f"Write a `{clause.op}` line for each card that has it: {listing(dict.fromkeys(having))}."
            )
            note = (scope.bound["this"], f"{label} is played here with no `{name}`")
            raise RulesError([Diagnostic(name.pos, message, related=(note,), advice=advice)])


def check_waivers(cx: Context, restricted: list[Restriction]) -> None:
    """Each `waive` must name a condition that its move or card has."""
    for each in restricted:
        need, part = each.clause.need, each.target.part
        if need is None or part.action == "remove":
            continue
        with cx.reporting():
            needs = list(part.needs)
            for card in declarations.sort(cx, each.target) if part.kind != "move" else ():
                lines = declarations.inherited(cx, cx.all("card")[card]).values()
                needs += [one for line in lines if isinstance(line, s.Way) for one in line.needs]
            if need not in [one.name for one in needs]:
                names = dict.fromkeys(one.name.text for one in needs)
                has = f"it has {', '.join(names)}" if names else "it has none"
                raise cx.unknown(need, f"{part.label} has no condition called `{need}` ({has})", names)
