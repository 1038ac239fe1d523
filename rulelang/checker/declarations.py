"""What each declared name stands for, worked out once, when an expression first needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, cast

from rulelang import limits
from rulelang import syntax as s
from rulelang.checker.context import Context, Reported, Scope, Symbol
from rulelang.checker.conversions import as_list, fit, lineage, storable
from rulelang.diagnostics import RulesError, error
from rulelang.ir import constants
from rulelang.ir import model as m
from rulelang.source import Pos, fold
from rulelang.variants import usual

_BUILT_IN_TRAITS = (m.Variable("title", m.TEXT, ""), m.Variable("copies", m.NUMBER, 1))
_NO_TEXTS = (
    "a move cannot choose a text: choose a row of a table. Write `table option:` with the line `name` under "
    "it, and then a line for each word. Choose `from option`"
)
_ACTOR = m.Variable("actor", m.PLAYER, None, required=True)
# The way that a card is played has no name, so that no rule can reach it.
_BUILT_IN_FIELDS = {
    m.TURN: (_ACTOR,),
    m.PLAY: (
        _ACTOR,
        m.Variable("card", m.CARD, None, required=True),
        m.Variable("", m.WAY, None, required=True),
    ),
    m.WIN: (_ACTOR, m.Variable("winners", m.PLAYERS, (), required=True)),
}


class _Declared:
    """Adapts the checker's context to the interface that `constants.evaluate` needs."""

    def __init__(self, cx: Context) -> None:
        self.enter, self.leave, self.texts = cx.enter, cx.leave, cx.texts
        self.definition, self.column = cx.definitions.__getitem__, cx.columns.__getitem__
        self.trait, self.row_title, self.name = (partial(each, cx) for each in (trait_value, row_title, name))


def evaluate(cx: Context, expr: m.Expr, slots: dict[int, Any]) -> Any:
    return constants.evaluate(cast(constants.Declared, _Declared(cx)), expr, slots)


def constant(cx: Context, node: s.Expr, want: m.Type | None, card: int | None = None) -> tuple[m.Type, Any]:
    """The type and value of something that must be known before the game starts."""
    scope = Scope(fixed=True)
    if card is not None:
        scope.bind("this", m.CARD, node.pos)
    expr = cx.expression(node, scope, want) if want else storable(cx, cx.expression(node, scope))
    return expr.type, evaluate(cx, expr, {0: card})


def _original_type(cx: Context, part: s.Part, scope: Scope) -> m.Type | None:
    """A changed value must keep its type, so that the error is in the variant and not at every use."""
    original = cx.merged.originals.get((part.kind, part.name.key))
    with suppress(RulesError, Reported), cx.only_words():
        return storable(cx, cx.expression(original, scope)).type if original else None
    return None


def _mention(value: s.Expr, name: s.Name) -> s.Name | None:
    """Where a plain sum uses a name. After a dot or in a loop, the word may mean something else."""
    if isinstance(value, s.Operation) and value.op in ("+", "-", "*", "/"):
        return _mention(value.args[0], name) or _mention(value.args[-1], name)
    return value if isinstance(value, s.Name) and value == name else None


def variable(cx: Context, symbol: Symbol) -> m.Variable:
    """A setting, counter or trait."""
    part = symbol.part

    def work() -> m.Variable:
        type = cx.type(part.type) if part.type else _original_type(cx, part, Scope())
        if part.value:
            if part.kind == "setting" and (own := _mention(part.value, part.name)):
                raise error(own.pos, f"a setting cannot use itself: for what `{own}` was, write `usual`")
            type, value = constant(cx, part.value, type)
        elif part.kind == "setting":
            raise error(part.pos, f"give the setting a value: `setting {part.name} = …`")
        else:
            type = type or m.NUMBER
            value = m.blank(type)
        if type.kind in ("event", "zone") or (part.kind == "trait" and part.owned):
            what = (
                "belong to a player" if part.owned and part.kind == "trait" else f"hold {cx.describe(type)}"
            )
            raise error(part.pos, f"a {part.kind} cannot {what}")
        if part.sight and (part.kind == "trait" or (part.sight == "owner" and not part.owned)):
            raise error(part.pos, "only a counter can be secret, and only one `of each player` has an owner")
        bounds = None
        if part.bounds and type == m.NUMBER:
            bounds = (constant(cx, part.bounds[0], type)[1], constant(cx, part.bounds[1], type)[1])
        if part.bounds and (bounds is None or bounds[0] > bounds[1]):
            raise error(part.bounds[0].pos, "a range goes from a smaller number to a larger one")
        return m.Variable(part.name.text, type, value, bool(part.owned), bounds, sight=part.sight or "up")

    return cx.once((part.kind, symbol.index), part.name, work)


def _index(cx: Context, key: str, names: Callable[[], Iterable[str]]) -> dict[str, int]:
    if key not in cx.indexes:
        cx.indexes[key] = {each: number for number, each in enumerate(dict.fromkeys(names()))}
    return cx.indexes[key]


def counters(cx: Context) -> dict[str, int]:
    """The counters, and the settings that each player has a copy of."""

    def names() -> Iterable[str]:
        owned = [each for each in cx.all("setting") if each.part.owned]
        return (each.part.name.key for each in cx.all("counter") + owned)

    return _index(cx, "counters", names)


def traits(cx: Context) -> dict[str, int]:
    return _index(
        cx, "traits", lambda: ["title", "copies", *(each.part.name.key for each in cx.all("trait"))]
    )


def trait(cx: Context, index: int) -> m.Variable:
    if index < len(_BUILT_IN_TRAITS):
        return _BUILT_IN_TRAITS[index]
    return variable(cx, cx.use(cx.symbols["trait"][list(traits(cx))[index]]))


def zone(cx: Context, symbol: Symbol) -> m.Zone:
    part = symbol.part

    def work() -> m.Zone:
        if part.sight is None:
            raise error(
                part.pos, "say who sees this zone: `is face up`, `is face down` or `is seen by its owner`"
            )
        if part.sight == "owner" and not part.owned:
            raise error(part.pos, "only a zone `of each player` has an owner to see it")
        index = cx.find(part.index, "table").index if part.index else None
        return m.Zone(part.name.text, bool(part.owned), index, part.sight)

    return cx.once(("zone", symbol.index), part.name, work)


# Tables


def rows(cx: Context, table: int) -> list[Symbol]:
    name = cx.all("table")[table].part.name
    return cx.once(("rows", table), name, lambda: [row for row in cx.all("row") if row.part.home == name])


def place_of_row(cx: Context, row: Symbol) -> tuple[int, int]:
    if row.part.home is None:
        raise error(row.part.pos, "a new row goes in a table: write it under `change table NAME:`")
    table = cx.find(row.part.home, "table").index
    return table, _index(cx, f"rows of {table}", lambda: (r.part.name.key for r in rows(cx, table)))[
        row.part.name.key
    ]


def headings(cx: Context, table: int) -> list[str]:
    return list(
        _index(
            cx, f"columns of {table}", lambda: (e.name.key for r in rows(cx, table) for e in r.part.entries)
        )
    )


def column(cx: Context, table: int, key: str) -> int:
    def cells() -> Iterator[tuple[str, s.Entry]]:
        return ((r.part.name.key, e) for r in rows(cx, table) for e in r.part.entries if e.name.key == key)

    _, first = next(cells())

    def work() -> int:
        entries = dict(cells())
        missing = [row.part for row in rows(cx, table) if row.part.name.key not in entries]
        # An empty cell says `usual`, which is still there if nothing supplied a value.
        given = {row: each.value for row, each in entries.items() if not usual.is_usual(each.value)}
        types = [cx.expression(value, Scope()).type for value in given.values()]
        type = next((each for each in types if each.many), None) or next(
            (t for t in types if t != m.NOTHING), None
        )
        titles = (key, type) == ("title", m.TEXT)
        if missing and not titles:
            known = [each for each in headings(cx, table) if each != key]
            added = first.pos.source is not cx.all("table")[table].part.pos.source  # By a variant.
            if len(missing) + added > len(entries):
                raise cx.unknown(first.name, f"the other rows of this table have no `{first.name}`", known)
            raise error(missing[0].pos, f"{missing[0].label} has no `{first.name}`, as the other rows do")
        found = {row: constant(cx, value, type) for row, value in (given or {"": first.value}).items()}
        type = next(iter(found.values()))[0]
        values = tuple(
            found[name.key][1] if name.key in found else _spelled_out(name) if titles else m.blank(type)
            for name in (row.part.name for row in rows(cx, table))
        )
        cx.columns.append(m.Column(table, first.name.text, type, values))
        return len(cx.columns) - 1

    return cx.once(("column", table, key), first.name, work)


def row_title(cx: Context, table: int, position: int) -> str:
    if "title" in headings(cx, table) and (titles := cx.columns[column(cx, table, "title")]).type == m.TEXT:
        return str(titles.values[position])
    return _spelled_out(rows(cx, table)[position].part.name)


def _spelled_out(name: s.Name) -> str:
    return name.text.replace("_", " ")


# Cards


def kinds_of(cx: Context, card: Symbol) -> list[int]:
    def work() -> list[int]:
        parents = card.part.parents or ()
        if card.part.action == "remove":  # Its kinds may have been removed with it.
            parents = tuple(name for name in parents if cx.get("kind", name.key))
        return list(
            dict.fromkeys(up for name in parents for up in lineage(cx, "kind", cx.find(name, "kind").index))
        )

    return cx.once(("kinds", card.index), card.part.name, work)


def sort(cx: Context, symbol: Symbol) -> tuple[int, ...]:
    """The cards that a card's name or a kind stands for."""

    def work() -> dict[int, list[int]]:
        members: dict[int, list[int]] = {}
        for card in cx.all("card"):
            with cx.reporting():
                for kind in kinds_of(cx, card):
                    members.setdefault(kind, []).append(card.index)
        return members

    if symbol.part.kind == "card":
        return (symbol.index,)
    return tuple(cx.once("sorts", symbol.part.name, work).get(symbol.index, ()))


def name_of(cx: Context, symbol: Symbol) -> int:
    """The position in `Ruleset.names` of a card or kind."""
    return symbol.index + (len(cx.all("card")) if symbol.part.kind == "kind" else 0)


def name(cx: Context, number: int) -> m.Name:
    cards = cx.all("card")
    symbol = cards[number] if number < len(cards) else cx.all("kind")[number - len(cards)]
    title = trait_value(cx, number, m.TITLE) if number < len(cards) else _spelled_out(symbol.part.name)
    return m.Name(symbol.part.name.text, title, sort(cx, symbol))


def inherited(cx: Context, symbol: Symbol) -> dict[usual.Aspect, Any]:
    """The lines of a card or kind, with those of its kinds. The first kind named that has a line gives it."""
    part = symbol.part

    def work() -> dict[usual.Aspect, Any]:
        if part.action == "remove":
            return {}
        kinds_of(cx, symbol) if part.kind == "card" else lineage(cx, "kind", symbol.index)
        found: dict[usual.Aspect, Any] = {}
        for name in reversed(part.parents or ()):
            found |= inherited(cx, cx.find(name, "kind"))
        for aspect, value in usual.aspects(part).items():
            if aspect[0] in ("entries", "ways"):
                builds = aspect in found and usual.builds(aspect, value)
                found[aspect] = usual.build_on(aspect, found[aspect], value) if builds else value
        return found

    return cx.once(("inherited", part.kind, symbol.index), part.name, work)


def card_line(cx: Context, card: int, node: s.Expr, like: m.Variable) -> Any:
    """The value of one of a card's lines. A `usual` that nothing above it supplied is the default."""
    scope = Scope({"usual": m.Expr("const", like.type, node.pos, value=like.value)}, fixed=True)
    scope.bind("this", m.CARD, node.pos)
    expr, symbol = cx.expression(node, scope, like.type), cx.all("card")[card]
    try:
        return evaluate(cx, expr, {0: card})
    except constants.ReadsNothing:
        # The line is probably its kind's, and it is the card that leaves something out.
        for read in (trait(cx, each.value) for each in m.subexpressions(expr) if each.op == "trait"):
            if read.value is None and ("entries", fold(read.name)) not in inherited(cx, symbol):
                message = f"{symbol.part.label} needs a line that gives its `{read.name}`"
                raise error(symbol.part.name.pos, message) from None
        raise


def trait_value(cx: Context, card: int, index: int) -> Any:
    symbol, declared = cx.all("card")[card], trait(cx, index)
    if index == m.TITLE:
        declared = m.Variable("title", m.TEXT, symbol.part.name.text.replace("_", " ").title())
    entry: s.Entry | None = inherited(cx, symbol).get(("entries", list(traits(cx))[index]))
    if entry is None:
        return 0 if index == m.COPIES and symbol.part.action == "remove" else declared.value

    def work() -> Any:
        value = card_line(cx, card, entry.value, declared)
        if index == m.COPIES and not 0 <= value <= limits.CARDS:
            limit = f"the limit is {limits.CARDS:,} cards in a game"
            hint = ": a `-` subtracts, so write one number" * ("-" in entry.value.pos.text[1:])
            raise error(
                entry.pos, f"a card cannot have {value:,} copies" + (f": {limit}" if value > 0 else hint)
            )
        return value

    return cx.once(("trait", card, index), entry.name, work)


# Definitions and events


def distinct(parameters: tuple[s.Parameter, ...]) -> tuple[s.Parameter, ...]:
    for number, parameter in enumerate(parameters):
        if parameter.name.key in ("me", "this") or any(parameter.name == p.name for p in parameters[:number]):
            raise error(parameter.name.pos, f"the name `{parameter.name}` is already in use here")
    return parameters


def signature(cx: Context, symbol: Symbol) -> tuple[m.Type, ...]:
    def work() -> tuple[m.Type, ...]:
        types = []
        for parameter in distinct(symbol.part.parameters or ()):
            if parameter.type is None or parameter.default:
                raise error(
                    parameter.pos, f"here a value has just a name and a type: `{parameter.name}: player`"
                )
            types.append(cx.type(parameter.type))
        return tuple(types)

    return cx.once(("signature", symbol.part.kind, symbol.index), symbol.part.name, work)


def parameter_scope(cx: Context, symbol: Symbol) -> Scope:
    scope = Scope()
    for parameter, type in zip(symbol.part.parameters or (), signature(cx, symbol), strict=True):
        scope.bind(parameter.name.key, type, parameter.pos)
    return scope


def definition(cx: Context, symbol: Symbol, at: Pos) -> int:
    part = symbol.part

    def work() -> int:
        if part.value is None or part.body is not None:
            raise error(part.pos, f"{part.label} cannot have both a value and a block: use `replace`")
        scope = parameter_scope(cx, symbol)
        want = _original_type(cx, part, scope)
        value = cx.expression(part.value, scope)
        if value.type != m.ZONE or want == m.CARDS:
            value = fit(cx, value, want) if want else storable(cx, value)
        cx.definitions.append(m.Definition(part.name.text, part.pos, signature(cx, symbol), value))
        return len(cx.definitions) - 1

    return cx.once((part.kind, symbol.index), part.name, work, at)


def choice_source(cx: Context, parameter: s.Parameter, scope: Scope) -> m.Expr:
    """The list that `NAME from LIST where …` is chosen from."""
    if parameter.source is None:
        raise error(parameter.pos, f"say what `{parameter.name}` is chosen from: `{parameter.name} from …`")
    source = parameter.source
    if parameter.condition:
        source = s.Loop(
            source.pos.through(parameter.condition.pos), "each", parameter.name, source, parameter.condition
        )
    items = as_list(cx, cx.expression(source, scope))
    if items.type.kind == "text":
        raise error(items.pos, _NO_TEXTS)
    return items


def fields(cx: Context, event: int) -> dict[str, m.Variable]:
    part = cx.all("event")[event].part

    def work() -> dict[str, m.Variable]:
        if event in _BUILT_IN_FIELDS:
            return {each.name: each for each in _BUILT_IN_FIELDS[event]}
        found: dict[str, m.Variable] = {}
        scope = Scope()
        for parameter in distinct(part.parameters or ()):
            type = (
                cx.type(parameter.type) if parameter.type else choice_source(cx, parameter, scope).type.item
            )
            value = constant(cx, parameter.default, type)[1] if parameter.default else m.blank(type)
            found[parameter.name.key] = m.Variable(
                parameter.name.key, type, value, required=not parameter.default
            )
            scope.bind(parameter.name.key, type, parameter.pos)
        return found

    return cx.once(("fields", event), part.name, work)


def event_scope(cx: Context, event: int, pos: Pos) -> Scope:
    """In an event's effect and in the rules that wait for it, its fields need no prefix."""
    top = m.Expr("top", m.Type("event", event), pos)
    return Scope(
        {key: m.Expr("field", each.type, pos, (top,), key) for key, each in fields(cx, event).items()}
    )
