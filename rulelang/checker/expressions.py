"""Resolves the names in an expression and gives it a type."""

from __future__ import annotations

from contextlib import suppress

from attrs import evolve

from rulelang import syntax as s
from rulelang.checker import declarations, operators, wording
from rulelang.checker.context import LITERALS, STATE, Context, Reported, Scope, Symbol
from rulelang.checker.conversions import alike, as_list, fit, mismatch
from rulelang.diagnostics import Diagnostic, RulesError, error, listing
from rulelang.ir import model as m
from rulelang.ir.texts import Template
from rulelang.source import Pos
from rulelang.vocabulary import FUNCTIONS, LATER_FUNCTIONS

_ELSEWHERE = {
    "me": "`me` is the player who makes a move or plays a card, and there is none here: "
    "use `current`, or an event's `actor`",
    "this": "`this` is the card that is being described, and there is none here",
    "happened": "`happened` tests that an effect was not replaced, so it belongs in an `after` rule",
    "usual": "`usual` is what a `change` builds on, and there is nothing to build on here",
}


def expression(cx: Context, node: s.Expr, scope: Scope, want: m.Type | None) -> m.Expr:
    return typed(cx, node, scope, want) if want else check(cx, node, scope)


def typed(cx: Context, node: s.Expr, scope: Scope, want: m.Type) -> m.Expr:
    try:
        return fit(cx, check(cx, node, scope), want)
    except _UnknownName as failure:
        if not isinstance(node, s.Name):
            raise
        raise RulesError([_wanted(cx, problem, want, scope) for problem in failure.problems]) from None


class _UnknownName(RulesError):
    pass


def _wanted(cx: Context, problem: Diagnostic, want: m.Type, scope: Scope) -> Diagnostic:
    """Adds advice to an unknown name's error, from the type that is expected in its place."""
    if want == m.TEXT:
        return evolve(problem, suggestion=None, advice="A text goes in double quotes.")
    if want == m.NUMBER and scope.fixed:
        return evolve(problem, advice="A number is written in digits.")
    if want.kind == "row":
        rows = [row.part.name.text for row in declarations.rows(cx, want.of)]
        shown = rows if len(rows) <= 20 else [*rows[:20], "others"]
        return evolve(problem, advice=f"{cx.describe(want.item).capitalize()} is {listing(shown, 'or')}.")
    return problem


def check(cx: Context, node: s.Expr, scope: Scope) -> m.Expr:
    expr = _partial(cx, node, scope)
    if expr.op == "zones":  # An indexed zone with no index stands for the cards in all of them.
        return evolve(expr, op="all_cards")
    return expr


def _partial(cx: Context, node: s.Expr, scope: Scope) -> m.Expr:
    cx.enter(node.pos)
    try:
        if isinstance(node, s.Name):
            return _name(cx, node, scope)
        if isinstance(node, s.Number):
            return m.Expr("const", m.NUMBER, node.pos, value=node.value)
        if isinstance(node, s.Text):
            made = text(cx, node, scope)
            return (
                made
                if scope.fixed
                else evolve(made, op="const", args=(), value=declarations.evaluate(cx, made, {}))
            )
        if isinstance(node, s.Loop):
            return _loop(cx, node, scope)
        return _operation(cx, node, scope)
    finally:
        cx.leave()


def text(cx: Context, node: s.Text, scope: Scope) -> m.Expr:
    """A text that is told in play. As a value, a text can hold only what is known at the start."""
    if not node.holes:
        return m.Expr("const", m.TEXT, node.pos, value=node.pieces[0])
    quiet = scope.inner(effects=False)  # What is told must not change the game.
    holes = [wording.unit(cx, hole, quiet) or check(cx, hole, quiet) for hole in node.holes]
    holes = [as_list(cx, hole) if hole.type == m.ZONE else hole for hole in holes]
    # A card is told by its title anyway, but only to those who can see it.
    holes = [hole.args[0] if (hole.op, hole.value) == ("trait", m.TITLE) else hole for hole in holes]
    numbers = [at for at, hole in enumerate(holes) if hole.type == m.NUMBER]
    template = Template.of(node.pieces, node.written or (hole.pos.text for hole in node.holes), numbers)
    return m.Expr("text", m.TEXT, node.pos, tuple(holes), cx.texts.note(template))


def _name(cx: Context, name: s.Name, scope: Scope) -> m.Expr:
    key, pos = name.key, name.pos
    if key in scope.names:
        known = scope.names[key]
        if known is None:
            raise Reported
        return m.Expr(known.op, known.type, pos, known.args, known.value)
    if key in STATE:
        return m.Expr(key, STATE[key], pos)
    if key in LITERALS:
        return m.Expr("const", m.NOTHING if LITERALS[key] is None else m.TRUTH, pos, value=LITERALS[key])
    if symbol := cx.values.get(key):
        if symbol.part.owned and symbol.part.kind != "setting":
            whose = "me" if "me" in scope.names else "current"
            raise error(pos, f"each player has a `{name}`, so say whose: `{whose}.{name}`, for example")
        return _symbol(cx, cx.use(symbol), pos, ())
    if key in _ELSEWHERE:
        raise error(pos, _ELSEWHERE[key])
    if "usual" in scope.names and key in declarations.traits(cx):
        raise error(pos, f"write `usual` for what this line was, or `this.{name}` for another of the card's")
    if cx.get("trait", key):
        raise error(pos, f"`{name}` belongs to a card, so say which: `card.{name}`, for example")
    names = [*scope.names, *STATE, *LITERALS, *(symbol.part.name.text for symbol in cx.values.values())]
    message = f"the name `{name}` is not known here"
    if key in ("i", "you", "my", "player", "self") and "me" in scope.names:
        raise error(pos, message, "me")
    if key in FUNCTIONS:
        raise error(pos, f"`{name}` needs something to work on, in brackets: `{name}(…)`")
    if key in ("opponent", "victim", "target") and "this" in scope.names and "me" in scope.names:
        advice = f"To let the player choose one, write `play with {name} from opponents(me):`."
        raise RulesError([Diagnostic(pos, message, advice=advice)])
    if key in ("opponent", "victim", "player") and "actor" in scope.names:
        people = [each for each, known in scope.names.items() if known and known.type == m.PLAYER]
        raise RulesError([Diagnostic(pos, message, advice=f"This event has {listing(people)}.")])
    if key in scope.bound:
        advice = (
            "A name lasts to the end of its own block or loop. After `if` or `whenever`,\n"
            "only the first `some` names its item for the lines below."
        )
        related = ((scope.bound[key], "it is named here"),)
        raise RulesError([Diagnostic(pos, message, related=related, advice=advice)])
    failure = cx.unknown(name, message, names)
    raise failure if key in cx.merged.removed else _UnknownName(failure.problems)


def _symbol(cx: Context, symbol: Symbol, pos: Pos, owner: tuple[m.Expr, ...]) -> m.Expr:
    kind = symbol.part.kind
    if kind == "counter" or (kind == "setting" and owner):
        counter = declarations.variable(cx, symbol)
        return m.Expr("counter", counter.type, pos, owner, declarations.counters(cx)[symbol.part.name.key])
    if kind == "setting":
        setting = declarations.variable(cx, symbol)
        return m.Expr("const", setting.type, pos, value=setting.value)
    if kind == "zone":
        whole = symbol.part.index is not None
        return m.Expr("zones" if whole else "zone", m.CARDS if whole else m.ZONE, pos, owner, symbol.index)
    if kind == "table":
        rows = tuple(range(len(declarations.rows(cx, symbol.index))))
        return m.Expr("const", m.Type("row", symbol.index, True), pos, value=rows)
    if kind == "row":
        table, position = declarations.place_of_row(cx, symbol)
        return m.Expr("const", m.Type("row", table), pos, value=position)
    if kind in ("card", "kind"):
        name = m.Expr("const", m.NAME, pos, value=declarations.name_of(cx, symbol))
        return m.Expr("const", m.SORT, pos, (name,), declarations.sort(cx, symbol))
    if kind == "event":
        return m.Expr("nearest", m.Type("event", symbol.index), pos, value=symbol.index)
    return _use_definition(cx, symbol, pos, [])


def arguments(cx: Context, symbol: Symbol, pos: Pos, args: list[m.Expr]) -> tuple[m.Expr, ...]:
    parameters = symbol.part.parameters or ()
    names = ", ".join(parameter.name.text for parameter in parameters)
    operators.check_count(symbol.part.name.text, pos, len(args), len(parameters), len(parameters), names)
    return tuple(fit(cx, *pair) for pair in zip(args, declarations.signature(cx, symbol), strict=True))


def _use_definition(cx: Context, symbol: Symbol, pos: Pos, args: list[m.Expr]) -> m.Expr:
    if symbol.part.value is None:
        raise error(
            pos, f"`{symbol.part.name}` does something and gives no value: put it on a line of its own"
        )
    fitted = arguments(cx, symbol, pos, args)
    index = declarations.definition(cx, symbol, pos)
    return m.Expr("call", cx.definitions[index].value.type, pos, fitted, index)


def bind_loop(cx: Context, name: s.Name, source: s.Expr, scope: Scope) -> tuple[m.Expr, int, Scope]:
    """The list that a loop runs over, the slot of its variable, and the scope that has it."""
    items, inner = as_list(cx, check(cx, source, scope)), scope.inner()
    return items, inner.bind(name.key, items.type.item, name.pos).value, inner


def _loop(cx: Context, node: s.Loop, scope: Scope) -> m.Expr:
    items, slot, inner = bind_loop(cx, node.variable, node.source, scope)
    if node.form in ("highest", "lowest", "ranked") and node.condition:
        value = typed(cx, node.condition, inner, m.NUMBER)
        value = m.Expr("neg", m.NUMBER, value.pos, (value,)) if node.form == "lowest" else value
        ranked = m.Expr("ranked", items.type, node.pos, (items, value), slot)
        return ranked if node.form == "ranked" else m.Expr("first", items.type.item, node.pos, (ranked,))
    always = m.Expr("const", m.TRUTH, node.pos, value=True)
    condition = typed(cx, node.condition, inner, m.TRUTH) if node.condition else always
    if node.result is None:
        return m.Expr(
            node.form, items.type if node.form == "each" else m.TRUTH, node.pos, (items, condition), slot
        )
    result = check(cx, node.result, inner)
    result = result.args[0] if result.type == m.SORT else result
    if result.type.kind in ("event", "nothing"):
        raise mismatch(cx, result, "something that can be listed")
    result = as_list(cx, result) if result.type == m.ZONE else result
    return m.Expr("for", result.type.listed, node.pos, (items, condition, result), slot)


def _operation(cx: Context, node: s.Operation, scope: Scope) -> m.Expr:
    op, pos, first = node.op, node.pos, node.args[0]
    if op == ".":
        return _member(cx, node, scope)
    if op == "[":
        return _item(cx, node, scope)
    if op == "of":
        raise error(pos, "`NUMBER of CARD` belongs in a scenario's `given` or `expect`")
    if op == "during" and isinstance(first, s.Name):
        return m.Expr("during", m.TRUTH, pos, value=cx.find(first, "event").index)
    if op == "call" and isinstance(first, s.Name):
        return _call(cx, first, pos, [check(cx, arg, scope) for arg in node.args[1:]], scope)
    if op in ("is", "is not") and (found := _is_out(cx, node, scope)):
        return found
    args = _all(cx, node.args, scope)
    if op == "list":
        return operators.list_of(cx, pos, args)
    if op == "if":
        then, otherwise = alike(cx, args[0], args[2])
        if then.type == m.NOTHING:
            raise mismatch(cx, then, "a value that can vary", m.CARD)
        return m.Expr("if", then.type, pos, (fit(cx, args[1], m.TRUTH), then, otherwise))
    if len(args) == 2:
        return operators.binary(cx, op, pos, *args)
    if op == "any":
        return m.Expr("any", m.TRUTH, pos, (as_list(cx, args[0]),))
    type = m.TRUTH if op == "not" else m.NUMBER
    return m.Expr("not" if op == "not" else "neg", type, pos, (fit(cx, args[0], type),))


def _is_out(cx: Context, node: s.Operation, scope: Scope) -> m.Expr | None:
    """`out` is no reserved word. A name of the rules that fits the left side keeps its meaning."""
    who, word = node.args
    if not isinstance(word, s.Name) or word.key != "out":
        return None
    player, own = check(cx, who, scope), cx.values.get("out")
    if player.type != m.PLAYER:
        return None
    if "out" in scope.names or (own and not own.part.owned):
        with suppress(RulesError):
            return operators.binary(cx, node.op, node.pos, player, check(cx, word, scope))
    gone = m.Expr(
        "without",
        m.PLAYERS,
        node.pos,
        tuple(m.Expr(op, m.PLAYERS, node.pos) for op in ("everyone", "players")),
    )
    return operators.binary(cx, "in" if node.op == "is" else "not in", node.pos, player, gone)


def _all(cx: Context, nodes: tuple[s.Expr, ...], scope: Scope) -> list[m.Expr]:
    """Check every operand, so that one mistake on a line does not hide the next."""
    checked, problems, failed = [], list[Diagnostic](), False
    for node in nodes:
        try:
            checked.append(check(cx, node, scope))
        except RulesError as failure:
            problems += failure.problems
        except Reported:
            failed = True
    if problems or failed:
        raise RulesError(problems[:10]) if problems else Reported
    return checked


def _call(cx: Context, name: s.Name, pos: Pos, args: list[m.Expr], scope: Scope) -> m.Expr:
    if (name.key not in FUNCTIONS or name.key in LATER_FUNCTIONS) and (symbol := cx.get("define", name.key)):
        return _use_definition(cx, symbol, pos, args)
    if name.key == "random" and not scope.effects:
        raise error(
            pos, "`random` can be used only where something is done, not in a condition, value or text"
        )
    if name.key == "headline":
        return wording.headline(cx, pos, args, scope)
    if name.key in FUNCTIONS:
        return operators.function(cx, name.key, pos, args)
    if cx.get("event", name.key):
        raise error(name.pos, f"`{name}` is an event: write `announce {name}(…)` on a line of its own")
    known = [*FUNCTIONS, *(symbol.part.name.text for symbol in cx.all("define"))]
    raise cx.unknown(name, f"there is no definition called `{name}`", known)


def _item(cx: Context, node: s.Operation, scope: Scope) -> m.Expr:
    base = _partial(cx, node.args[0], scope)
    if base.op == "zones":
        row = m.Type("row", declarations.zone(cx, cx.all("zone")[base.value]).index or 0)
        return m.Expr("zone", m.ZONE, node.pos, (*base.args, typed(cx, node.args[1], scope, row)), base.value)
    items = as_list(cx, base)
    return m.Expr("item", items.type.item, node.pos, (items, typed(cx, node.args[1], scope, m.NUMBER)))


def _member(cx: Context, node: s.Operation, scope: Scope) -> m.Expr:
    owner, name = node.args
    assert isinstance(name, s.Name)
    # A scenario's player may share a name with a zone or a row; only a player has a zone of their own.
    seated = scope.names.get(f"{owner.key}.") if isinstance(owner, s.Name) else None
    symbol = cx.values.get(name.key)
    base = seated if seated and symbol and symbol.part.owned else check(cx, owner, scope)
    if base.type == m.PLAYER:
        if symbol and symbol.part.owned:
            return _symbol(cx, cx.use(symbol), node.pos, (base,))
        if symbol and symbol.part.kind in ("zone", "counter", "setting"):
            raise error(name.pos, f"`{name}` belongs to the table, not to a player: write just `{name}`")
        known = [each.part.name.text for each in cx.values.values() if each.part.owned]
    elif base.type == m.CARD or (base.type == m.SORT and len(base.value) == 1):
        if found := _card_member(cx, base, name, node.pos):
            return found
        known = ["owner", "zone", *(trait for trait in declarations.traits(cx))]
    elif base.type == m.ZONE and (found := _zone_member(cx, base, name, node.pos)):
        return found
    elif base.type.kind == "row" and not base.type.many:
        known = declarations.headings(cx, base.type.of)
        if name.key in known:
            column = declarations.column(cx, base.type.of, name.key)
            return m.Expr("cell", cx.columns[column].type, node.pos, (base,), column)
    elif base.type.kind == "event":
        fields = declarations.fields(cx, base.type.of)
        if name.key in fields:
            return m.Expr("field", fields[name.key].type, node.pos, (base,), fields[name.key].name)
        known = [key for key in fields if key]
    else:
        advice = (
            f"For each of them, write `(x.{name} for x in …)`."
            if base.type in (m.ZONE, base.type.listed)
            else ""
        )
        raise RulesError([Diagnostic(name.pos, f"{cx.describe(base.type)} has no `{name}`", advice=advice)])
    raise cx.unknown(name, f"{cx.describe(base.type)} has no `{name}`", known)


def _card_member(cx: Context, base: m.Expr, name: s.Name, pos: Pos) -> m.Expr | None:
    if name.key in declarations.traits(cx):
        index = declarations.traits(cx)[name.key]
        type = declarations.trait(cx, index).type
        if base.type == m.SORT:
            return m.Expr("const", type, pos, value=declarations.trait_value(cx, base.value[0], index))
        return m.Expr("trait", type, pos, (base,), index)
    if base.type == m.SORT:
        return None
    if name.key == "name" and not cx.symbols.get("zone", {}).get("name"):
        return m.Expr("name_of", m.NAME, pos, (base,))
    place = m.Expr("place", m.ZONE, pos, (base,))
    return place if name.key == "zone" else _zone_member(cx, place, name, pos)


def _zone_member(cx: Context, zone: m.Expr, name: s.Name, pos: Pos) -> m.Expr | None:
    """Whose a zone is and, by the name of an indexed zone, which of them it is."""
    if name.key == "owner":
        return m.Expr("owner", m.PLAYER, pos, (zone,))
    if (symbol := cx.get("zone", name.key)) and (table := declarations.zone(cx, symbol).index) is not None:
        return m.Expr("index_of", m.Type("row", table), pos, (zone,), symbol.index)
    return None
