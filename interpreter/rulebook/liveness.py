"""Finds the parts that play can never reach, such as the rules of a removed card. A rulebook omits them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulelang import syntax as s
from rulelang.checker.context import BUILT_IN_EVENTS
from rulelang.loader import Loaded
from rulelang.source import fold
from rulelang.variants.merge import Key

_CALLED = ("define", "event", "move", "rule")  # These matter only if something leads to them.


def dead_parts(loaded: Loaded) -> set[Key]:
    """A setting or a counter is dead only if it is used, and only by dead parts."""
    parts = {(part.kind, part.name.key): part for part in loaded.merged.parts}
    present = [card for card in loaded.ruleset.cards if card.present]
    dealt = {fold(name) for card in present for name in (card.name, *card.kinds)}
    absent = {key for key in parts if key[0] in ("card", "kind") and key[1] not in dealt}
    absent |= {key for key, part in parts.items() if part.action == "remove"}
    optional = (*_CALLED, "setting", "counter", "hint", "always")
    roots = [key for key, part in parts.items() if key[0] not in optional or _is_always_offered(part)]
    live = _reached(parts, roots, absent)
    waiting = [key for key in parts if key[0] == "rule" or _waits_for(parts[key])]
    while woken := [key for key in waiting if key not in live and _applies(parts[key], live, absent)]:
        live |= _reached(parts, woken, absent | live)
    dead = {key for key in parts.keys() - live if key[0] in _CALLED}
    return dead | {key for key in _reached(parts, dead | absent, live) if key[0] in ("setting", "counter")}


def _is_always_offered(part: s.Part) -> bool:
    return part.timing is not None and part.timing.op in ("anytime", "answers")


def _waits_for(part: s.Part) -> Key | None:
    """The move that a move comes along with, or the event that it answers."""
    timing = part.timing
    return ("move" if timing.op == "with" else "event", timing.other.key) if timing and timing.other else None


def _mentions(part: s.Part) -> Iterator[Key]:
    for node in s.walk(part):
        if isinstance(node, s.Ask):
            yield from (("move", verb.key) for verb in (*node.verbs, *node.until))
        elif isinstance(node, s.Name):
            yield from ((kind, node.key) for kind in ("define", "event", "setting", "counter"))


def _reached(parts: dict[Key, s.Part], roots: Iterable[Key], barred: set[Key]) -> set[Key]:
    found = set(roots) - barred
    pending = list(found)
    while pending:
        new = {key for key in _mentions(parts[pending.pop()]) if key in parts} - barred - found
        found |= new
        pending += new
    return found


def _applies(part: s.Part, live: set[Key], absent: set[Key]) -> bool:
    if awaited := _waits_for(part):
        return awaited in live or awaited[1] in BUILT_IN_EVENTS
    return not part.clauses or any(_can_run(clause, live, absent) for clause in part.clauses)


def _can_run(clause: s.Clause, live: set[Key], absent: set[Key]) -> bool:
    if clause.when and _needs_a_card(clause.when, {name for kind, name in absent if kind != "move"}):
        return False
    if clause.target is None:
        return True
    if clause.op in ("forbid", "waive"):
        return any((kind, clause.target.key) in live for kind in ("move", "card", "kind"))
    return clause.target.key in BUILT_IN_EVENTS or ("event", clause.target.key) in live


def _needs_a_card(test: s.Expr, cards: set[str]) -> bool:
    """Whether a condition can hold only with one of these cards or kinds in the game."""
    if not isinstance(test, s.Operation) or test.op not in ("and", "is", "in"):
        return False
    if test.op == "and":
        return any(_needs_a_card(arg, cards) for arg in test.args)
    return any(isinstance(arg, s.Name) and arg.key in cards for arg in test.args)
