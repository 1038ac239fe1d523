"""Finds the lines of a variant that led to a breach, which often comes to light in the base game's."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from attrs import evolve

from interpreter.fuzz.reproducing import breach_at, covered, reproduce
from interpreter.fuzz.variations import Changes
from interpreter.game import Rules, parse_move
from interpreter.scenarios import mentions
from interpreter.scenarios.breaches import Breach
from interpreter.scenarios.budget import Budget, OutOfBudget
from interpreter.scenarios.scripts import Script
from rulelang.ir import model as m
from rulelang.source import Pos, fold

_MOST_LINES = 3
_EFFORT = 5000  # Moves.


def blamed(rules: Rules, base: Rules | None, script: Script, breach: Breach) -> tuple[Breach, frozenset[str]]:
    """The breach pointing also at those lines, and the variant's parts that ran last before it."""
    if base is None or script.expects:
        return breach, frozenset()
    changes, problem = Changes.of(rules, base), breach.problem
    # `check deal` plays games of its own, so what ran in the script's says nothing.
    ran = {} if script.check == "deal" else _last_run(covered(rules), changes, script, breach)
    if any(pos and pos.source.name in changes.files for pos in (problem.pos, *dict(problem.related))):
        return breach, frozenset(ran)
    with contextlib.suppress(OutOfBudget):
        if reproduce(script, base, breach.cause, Budget(_EFFORT)):  # The variant is not to blame.
            return breach, frozenset()
    read = _read_at(rules.ruleset, problem.pos)
    writes = [(pos, f"this line of {part} led there") for part, pos in _writes(rules, changes, ran, read)]
    entries = [(pos, f"{part} ran just before") for part, pos in ran.items()]
    named = {name for _, move in script.steps for name in parse_move(move).names}
    named |= {card for cards in script.zones.values() for card in cards}
    concerned = [each for each in changes.differences if fold(each.name) in map(fold, named)]
    others = [
        (each.pos, f"the base game has no such fault, and {each.kind} {each.name} is {each.change} here")
        for each in concerned or changes.differences
        if each.pos.source.name in changes.files
    ]
    related = (*problem.related, *(writes or entries or others)[:_MOST_LINES])
    return evolve(breach, problem=evolve(problem, related=related)), frozenset(ran)


def _last_run(rules: Rules, changes: Changes, script: Script, breach: Breach) -> dict[str, Pos]:
    """The variant's parts that ran in the last move in which any did, each with its innermost line."""
    found: dict[str, Pos] = {}
    sites = {n: site for n, site in rules.sites.items() if site.pos.source.name in changes.files}

    def note() -> None:
        nonlocal found
        reached = (site for number, site in sites.items() if number in rules.reached)
        found = {site.part: site.pos for site in reached} or found
        rules.reached.clear()

    rules.reached.clear()
    with contextlib.suppress(Exception, OutOfBudget):
        game = script.start(rules)
        for step in script.moves:
            note()
            game.apply(*step)
        note()
        breach_at(script, game, breach.cause, Budget(_EFFORT))
    note()
    return found


def _stores(exprs: Iterator[m.Expr]) -> set[tuple[str, object]]:
    """The counters, zones and fields of events among some expressions."""
    kinds = {"counter": "counter", "zone": "zone", "all_cards": "zone", "field": "field"}
    return {(kinds[each.op], each.value) for each in exprs if each.op in kinds}


def _read_at(rules: m.Ruleset, pos: Pos | None) -> set[tuple[str, object]]:
    """What the line at `pos` reads."""
    roots = [each.value for each in rules.invariants if each.pos == pos]
    roots += [
        each
        for each in mentions.of_play(rules)
        if pos and (each.pos.source, each.pos.line) == (pos.source, pos.line)
    ]
    return _stores(mentions.reads(rules, roots))


def _writes(
    rules: Rules, changes: Changes, ran: dict[str, Pos], read: set[tuple[str, object]]
) -> Iterator[tuple[str, Pos]]:
    """The lines in the parts that ran which change any of that."""
    for procedure in rules.ruleset.procedures:
        for line in m.statements(procedure.body) if procedure.label in ran else ():
            target = {"assign": line.args[:1], "put": line.args[1:2]}.get(line.op, ())
            if line.pos.source.name in changes.files and _stores(iter(target)) & read:
                yield procedure.label, line.pos
