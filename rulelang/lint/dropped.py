"""Warnings about a change that replaces a block which it probably meant to add to."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from attrs import evolve

from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic
from rulelang.lint import intent
from rulelang.variants import usual
from rulelang.variants.merge import Overwrite

# The statements that change nothing by themselves.
_INERT = ("say", "shown", "ruling", "let", "if", "for", "while", "repeat", "against")
_ASSIGNMENTS = ("=", "+=", "-=", "*=")
_EVERYWHERE = ("me", "current", "actor", "this")


def warnings(overwrites: tuple[Overwrite, ...]) -> Iterator[Diagnostic]:
    for each in overwrites:
        if intent.says([each.change], intent.REPLACES):
            continue
        if isinstance(each.old, s.Way) and isinstance(each.new, s.Way):
            yield from _of_card(each.change, each.old, each.new)
        elif each.change.kind == "rule":
            yield from _of_rule(each.change, each.old, each.new)
        else:
            yield from _of_block(each.change, each.old, each.new)


def _effects(block: s.Block) -> list[s.Statement | s.Ask]:
    lines = (node for node in s.walk(*block) if isinstance(node, s.Statement | s.Ask))
    return [line for line in lines if isinstance(line, s.Ask) or line.op not in _INERT]


def _subjects(block: s.Block) -> tuple[set[Hashable], set[Hashable]]:
    """What a block works on: the cards, events, questions and loops; and apart from them, what it assigns."""
    main, assigned = set[Hashable](), set[Hashable]()
    for line in s.walk(*block):
        if isinstance(line, s.Ask):
            main.update(("ask", verb.key) for verb in line.verbs)
            main.update(_names(line.choice.source) if line.choice and line.choice.source else ())
        elif not isinstance(line, s.Statement):
            continue
        elif line.op in _ASSIGNMENTS:
            assigned.add(line.args[0])
        elif line.op in ("put", "under"):
            main.update(_names(line.args[0]) or [line.args[0]])
        elif line.op in ("do", "announce"):
            call = line.args[0].args if isinstance(line.args[0], s.Operation) else line.args
            main.update(arg.key for arg in call if isinstance(arg, s.Name) and arg.key not in _EVERYWHERE)
        elif line.op == "while":
            main.add(line.args[0])
        elif line.op not in _INERT:
            main.add("ending" if line.op in ("wins", "drawn", "lost", "over") else line.op)
    return main, assigned


def _names(node: s.Expr) -> set[str]:
    nodes = list(s.walk(node))
    called = {each.args[0] for each in nodes if isinstance(each, s.Operation) and each.op == "call"}
    return {each.key for each in nodes if isinstance(each, s.Name) and each not in called} - {*_EVERYWHERE}


def _takes_over(old: s.Block, new: s.Block) -> bool:
    """Whether the new block seems to do the old one's job in another way."""
    (main, assigned), (new_main, new_assigned) = _subjects(old), _subjects(new)
    return bool(main & new_main if main else assigned & new_assigned)


def _is_reworded(text: s.Node | None) -> bool | None:
    """None without a text, and False for one that only adds to the old one."""
    return None if text is None else not usual.builds(("text", ""), text)


def _of_block(change: s.Part, old: s.Block, new: s.Block) -> Iterator[Diagnostic]:
    if _effects(old) and not (_effects(new) and (_is_reworded(change.text) or _takes_over(old, new))):
        yield _dropped(change, change, old, f"change {change.label}:")


def _of_card(change: s.Part, old: s.Way, new: s.Way) -> Iterator[Diagnostic]:
    """A card whose text stays has a warning for that."""
    text = next((entry for entry in change.entries if entry.name.key == "text"), None)
    adds = _is_reworded(text) is False and not _takes_over(old.body, new.body)
    if _effects(old.body) and (adds or not _effects(new.body)):
        yield _dropped(change, new, old.body, "play:" if new.answered is None else "answer …:")


def _dropped(change: s.Part, place: s.Node, old: s.Block, head: str) -> Diagnostic:
    lines = _effects(old)
    lost = next((each for each in lines if isinstance(each, s.Ask) or each.op not in _ASSIGNMENTS), lines[0])
    name = f"every {change.name}" if change.action == "every" else change.label
    message = f"this replaces all that {name} did: to keep that too, write `as usual` among the new lines"
    found = intent.warning(
        place.pos, message, f"For example:\n    {head}\n        as usual\n        …", intent.REPLACES
    )
    return evolve(found, related=((lost.pos, "this no longer happens"),))


def _of_rule(change: s.Part, old: tuple[s.Clause, ...], new: tuple[s.Clause, ...]) -> Iterator[Diagnostic]:
    kept = {(clause.op, clause.target) for clause in new}
    if not _is_reworded(change.text) and kept.isdisjoint((clause.op, clause.target) for clause in old):
        message = f"this replaces all the clauses of {change.label}"
        advice = "To keep them, put the new ones in a rule with a new name: `as usual` keeps no clause."
        yield intent.warning(change.pos, message, advice, intent.REPLACES)
