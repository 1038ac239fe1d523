"""Checks `against`, which is rewritten as an event. The names that its block uses become fields."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from rulelang import syntax as s
from rulelang.checker import choices, declarations
from rulelang.checker.context import BUILT_IN_EVENTS, Context, Scope
from rulelang.checker.conversions import fit, lineage
from rulelang.checker.expressions import bind_loop, check, text, typed
from rulelang.checker.rewriting import Block
from rulelang.diagnostics import error
from rulelang.ir import model as m

_SIDES = ("actor", "target")


def sentence(cx: Context, body: s.Block, fields: dict[str, m.Expr | None]) -> m.Expr | None:
    """An event's `shown as`. Of several, the one from the latest variant wins."""
    order = {layer.file.source: layer.number for layer in cx.merged.layers}
    found, pending = [], list(body)
    for line in pending:
        if isinstance(line, s.Statement) and line.op != "against":
            if line.op == "shown":
                found.append(line.args[0])
            pending += line.body + line.otherwise
    if not found:
        return None
    scope, chosen = Scope(), max(found, key=lambda each: order.get(each.pos.source, 0))
    assert isinstance(chosen, s.Text)
    scope.bind("", m.NOTHING, chosen.pos)
    for key, field in fields.items():
        scope.names[key] = field and evolve(field, args=(evolve(field.args[0], op="local", value=0),))
    return text(cx, chosen, scope)


def _family(cx: Context) -> tuple[list[int], list[m.Variable]]:
    """The events that every `against` is, and the fields that they add."""
    ancestors, fields = [], dict[str, m.Variable]()
    for name in (name for symbol in cx.all("against") for name in symbol.part.parents or ()):
        parent = cx.find(name, "event").index
        ancestors += lineage(cx, "event", parent)
        fields |= declarations.fields(cx, parent)
        unfit = (f.type != m.PLAYER if key in _SIDES else f.required for key, f in fields.items())
        if name.key in BUILT_IN_EVENTS or any(unfit):
            needs = "an `actor` and a `target`, both players, and a default for any other field"
            raise error(name.pos, f"`against` needs an event of the game's own, with {needs}")
    return list(dict.fromkeys(ancestors)), [field for key, field in fields.items() if key not in _SIDES]


def _mentioned(*nodes: s.Node | None) -> set[str]:
    return {name.key for name in s.bare_names(*filter(None, nodes))}


def _arguments(scope: Scope, used: set[str], sides: set[str]) -> tuple[s.Parameter, ...]:
    """The arguments that become `from` fields. What their lists mention is added to `used`."""
    found = []
    for slot, argument in reversed(scope.arguments.items()):
        key, mentioned = argument.name.key, _mentioned(argument.source, argument.condition)
        meant = (known := scope.names.get(key)) and (known.op, known.value) == ("local", slot)
        if meant and key in used - sides and mentioned & sides:
            found.append(argument)
            used |= mentioned
    return tuple(reversed(found))


def _named(cx: Context, scope: Scope) -> tuple[str, str]:
    """A unique name and a title for the event, taken from the part that has the `against`."""
    name, taken = scope.label.name, {*cx.symbols["event"], *(event.name for event, _ in cx.attacks)}
    card = cx.symbols.get("card", {}).get(name.lower()) if scope.label.kind == "card" else None
    title = declarations.trait_value(cx, card.index, m.TITLE) if card else name.replace("_", " ")
    names = (name, *(f"{name}_{number}" for number in range(2, len(taken) + 3)))
    return next(each for each in names if each not in taken), title


def against(
    cx: Context, line: s.Statement, scope: Scope, block: Callable[[Context, s.Block, Scope], Block]
) -> m.Stmt:
    victim, *loop = line.args
    if loop:
        assert isinstance(victim, s.Name)
        source = s.Loop(loop[0].pos, "each", victim, *loop) if loop[1:] else loop[0]
        items, slot, inner = bind_loop(cx, victim, source, scope)
        if items.type != m.PLAYERS:
            raise error(items.pos, f"a list of players is needed here, but this is {cx.describe(items.type)}")
        return m.Stmt(
            "for", line.pos, (items,), slot, (against(cx, evolve(line, args=(victim,)), inner, block),)
        )
    me = next(
        (key for key in ("me", "actor") if (known := scope.names.get(key)) and known.type == m.PLAYER), None
    )
    if me is None:
        raise error(
            line.pos,
            "`against` is done by `me` or by an event's `actor`, and there is neither here: "
            "say who attacks with a line such as `let me = current`",
        )
    target = check(cx, victim, scope)
    if target.type == m.PLAYERS:
        raise error(victim.pos, f"for several players, write `against each victim in {victim.pos.text}:`")
    sides = {victim.key: "target"} if isinstance(victim, s.Name) and victim.key in scope.names else {}
    sides[me] = "actor"
    used = _mentioned(*line.body)
    chosen = _arguments(scope, used, set(sides))

    ancestors, inherited = _family(cx)
    fields = [*(m.Variable(side, m.PLAYER, None, required=True) for side in _SIDES), *inherited]
    values = [typed(cx, s.Name(line.pos, me, me), scope, m.PLAYER), fit(cx, target, m.PLAYER)]
    values += [m.Expr("const", each.type, line.pos, value=each.value) for each in inherited]
    number = len(cx.all("event")) + len(cx.attacks)
    top = m.Expr("top", m.Type("event", number), line.pos)
    names: dict[str, m.Expr | None] = {
        key: m.Expr("field", m.PLAYER, line.pos, (top,), side) for key, side in sides.items()
    }
    for key, value in scope.names.items():
        if key in used and key not in sides and value:
            shown = value.op == "local" and value.value in scope.arguments
            name = key if shown and all(key != each.name for each in fields) else f"{key}'"
            fields.append(
                m.Variable(
                    name, value.type, m.blank(value.type), required=True, sight="up" if shown else "down"
                )
            )
            values.append(evolve(value, pos=line.pos))
            names[key] = m.Expr("field", value.type, line.pos, (top,), name)
        names.setdefault(key, None)

    name, title = _named(cx, scope)
    event = m.Event(name, line.pos, tuple(fields), (number,), None, None, title=title)
    cx.attacks.append((event, ancestors))
    cx.announced.add(number)
    names = {key: value for key, value in names.items() if value or key in used}
    inner = Scope(dict(names), label=scope.label, describes=True, copied=frozenset(names) - set(sides))
    effect = cx.add_procedure(scope.label, line.pos, 0, inner, block(cx, line.body, inner))
    afresh, aims = choices.from_fields(cx, scope.label, line.pos, chosen, names)
    event = evolve(event, effect=effect, afresh=afresh, aims=aims, sentence=sentence(cx, line.body, names))
    cx.attacks[number - len(cx.all("event"))] = event, ancestors
    return m.Stmt("announce", line.pos, tuple(values), number)


def with_attacks(cx: Context, declared: tuple[m.Event, ...]) -> tuple[m.Event, ...]:
    """All the events, once every block has been checked."""

    def joined(number: int, event: m.Event) -> m.Event:
        more = (attack.family[0] for attack, ancestors in cx.attacks if number in ancestors)
        return evolve(event, family=(*event.family, *more))

    return (*(joined(*pair) for pair in enumerate(declared)), *(attack for attack, _ in cx.attacks))
