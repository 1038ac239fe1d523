"""Changes that build on what was there: `usual` in a value, and `as usual` in a block.

A part is taken apart into aspects, each of which a variant changes by itself: its text, its value,
each line of a card, each named condition.
"""

from __future__ import annotations

from typing import Any

from attrs import evolve

from rulelang import syntax as s
from rulelang.diagnostics import error

Aspect = tuple[str, str]  # An attribute of Part and, in a list of named things, the name.
_WHOLE = (
    "text", "parameters", "parents", "owned", "index", "sight", "type", "value", "bounds", "timing", "anchor",
    "body", "clauses",
)  # fmt: skip
_NAMED = ("entries", "needs", "ways")


def aspects(part: s.Part) -> dict[Aspect, Any]:
    found = {(name, ""): value for name in _WHOLE if (value := getattr(part, name)) is not None}
    for name in _NAMED:
        for item in getattr(part, name):
            if (name, item.name.key) in found:
                raise error(item.name.pos, f"`{item.name}` is given twice in {part.label}")
            found[name, item.name.key] = item
    return found


def attributes(values: dict[Aspect, Any]) -> dict[str, Any]:
    """The attributes of a part that has exactly these aspects."""
    whole = {name: values.get((name, "")) for name in _WHOLE}
    return whole | {name: tuple(v for (key, _), v in values.items() if key == name and v) for name in _NAMED}


def is_usual(node: object) -> bool:
    if isinstance(node, s.Name):
        return node.key == "usual"
    return isinstance(node, s.Statement) and node.op == "usual"


def builds(aspect: Aspect, value: Any) -> bool:
    """Whether a change builds on the earlier value instead of replacing it."""
    if aspect[0] == "clauses":  # In a rule, `as usual` means the event's own effect.
        return False
    if isinstance(value, s.Way) and not value.body and not value.parameters:
        return True
    roots = value if isinstance(value, tuple) else (value,)
    return any(map(is_usual, s.walk(*(root for root in roots if isinstance(root, s.Node)))))


def build_on(aspect: Aspect, old: Any, new: Any) -> Any:
    if aspect[0] == "parents":
        return tuple(dict.fromkeys(p for name in new for p in ((old or ()) if is_usual(name) else (name,))))
    if old is None:
        # A card keeps its `usual` until it inherits from its kinds.
        return _substitute(new, ()) if aspect[0] == "body" else new
    if isinstance(new, s.Entry):
        return evolve(new, value=_substitute(new.value, old.value))
    if isinstance(new, s.Need):
        return evolve(new, text=new.text or old.text, condition=_substitute(new.condition, old.condition))
    if isinstance(new, s.Way):
        return _way(old, new)
    return _substitute(new, old)


def size(value: Any) -> int:
    """The number of its nodes. Each `usual` shares one tree, which counts as often as it is used."""
    sizes: dict[int, int] = {}
    roots = [each for each in (value if isinstance(value, tuple) else (value,)) if isinstance(each, s.Node)]
    pending = list(roots)
    while pending:
        children = list(s.children(pending[-1]))
        if unknown := [child for child in children if id(child) not in sizes]:
            pending += unknown
        else:
            sizes[id(pending.pop())] = 1 + sum(sizes[id(child)] for child in children)
    return sum(sizes[id(root)] for root in roots)


def _way(old: s.Way, new: s.Way) -> s.Way:
    needs = {need.name.key: need for need in old.needs}
    for need in new.needs:
        needs[need.name.key] = build_on(("needs", need.name.key), needs.get(need.name.key), need)
    earlier = old.body or ((s.Statement(old.pos, "usual"),) if builds(("ways", ""), old) else ())
    return evolve(
        new,
        parameters=new.parameters or old.parameters,
        needs=tuple(needs.values()),
        body=_substitute(new.body, earlier) if new.body else old.body,
        when=_substitute(new.when, old.when) if new.when and old.when else new.when or old.when,
    )


def _substitute(value: Any, old: Any) -> Any:
    """`value` with `old`, an expression or a block, wherever it says `usual` or `as usual`."""
    is_block = isinstance(old, tuple)
    if isinstance(value, tuple):
        items: list[Any] = []
        for item in value:
            spliced = is_block and isinstance(item, s.Statement) and is_usual(item)
            items += _enclosed(old, item) if spliced else [_substitute(item, old)]
        return tuple(items)
    if isinstance(value, s.Name):
        return old if is_usual(value) and not is_block else value
    return s.rebuild(value, lambda each: _substitute(each, old)) if isinstance(value, s.Node) else value


def _enclosed(block: tuple[Any, ...], place: s.Node) -> tuple[Any, ...]:
    """The earlier block, kept in a block of its own if it has names that could hide the new one's."""
    if any(
        line.choice if isinstance(line, s.Ask) else isinstance(line, s.Statement) and line.op == "let"
        for line in block
    ):
        return (s.Statement(place.pos, "if", (s.Name(place.pos, "yes", "yes"),), block),)
    return block
