"""Checks the lines that do something."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from attrs import evolve

from rulelang import syntax as s
from rulelang.checker import attacks, declarations, endings, operators, questions
from rulelang.checker.context import BUILT_IN_EVENTS, Context, Scope, Symbol
from rulelang.checker.conversions import WHICH_ZONE, fit, mismatch, storable
from rulelang.checker.expressions import arguments, bind_loop, check, text, typed
from rulelang.checker.rewriting import Block
from rulelang.diagnostics import error
from rulelang.ir import model as m
from rulelang.source import Pos

_COMMANDS = {
    "shuffle": (m.ZONE,),
    "show": (m.CARDS, m.PLAYERS),
    "attach": (m.CARD, m.CARD),
    **dict.fromkeys(("drawn", "lost", "end_turn"), ()),
}


def block(cx: Context, lines: s.Block, scope: Scope) -> Block:
    scope = scope.inner(effects=True)
    checked: list[m.Stmt] = []
    for at, line in enumerate(lines):
        with cx.reporting():
            cx.enter(line.pos)
            try:
                if isinstance(line, s.Need):
                    raise error(
                        line.pos, "`needs` belongs directly in a move, or in a card's `play` or `answer`"
                    )
                if isinstance(line, s.Ask) and line.choice:
                    rest = partial(block, cx, lines[at + 1 :], scope)
                    try:
                        return (*checked, *questions.choose(cx, line, line.choice, scope, rest))
                    finally:  # If it is wrong, the lines below are checked all the same.
                        scope.names[line.choice.name.key] = None
                if isinstance(line, s.Ask):
                    checked.append(questions.ask(cx, line, scope))
                elif line.op == "shown" and not scope.describes:
                    raise error(line.pos, "`shown as` belongs in the block of an event or of `against`")
                elif line.op not in ("ruling", "shown"):
                    checked.append(_HANDLERS.get(line.op, _command)(cx, line, scope))
            finally:
                cx.leave()
    return tuple(checked)


def procedure(cx: Context, symbol: Symbol, at: Pos) -> int:
    """A `define` with a block."""
    part = symbol.part

    def work() -> int:
        scope = declarations.parameter_scope(cx, symbol)
        arity, scope.label = len(scope.slots), part.label
        return cx.add_procedure(part.label, part.pos, arity, scope, block(cx, part.body or (), scope))

    return cx.once(("procedure", symbol.index), part.name, work, at)


def _command(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    pairs = zip(line.args, _COMMANDS[line.op], strict=True)
    return m.Stmt(line.op, line.pos, tuple(typed(cx, node, scope, want) for node, want in pairs))


def _say(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    assert isinstance(line.args[0], s.Text)
    return m.Stmt("say", line.pos, (text(cx, line.args[0], scope),))


def _name(node: s.Expr) -> s.Name:
    assert isinstance(node, s.Name)
    return node


def _let(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    name, before = _name(line.args[0]), scope.inner()
    scope.names[name.key] = None
    value = storable(cx, check(cx, line.args[1], before))
    local = scope.bind(name.key, value.type, name.pos)
    scope.variables |= {local.value}
    return m.Stmt("assign", line.pos, (local, value))


def _assign(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    node = line.args[0]
    target = check(cx, node, scope)
    if target.op not in ("counter", "field", "next_player") and not (
        target.op == "local" and target.value in scope.variables
    ):
        if target.type == m.ZONE:
            raise error(node.pos, "a zone is changed with `put CARDS in ZONE`")
        if isinstance(node, s.Name) and node.key not in scope.names and cx.get("setting", node.key):
            if cx.values[node.key].part.owned:
                raise error(
                    node.pos,
                    f"to change one player's, say whose: `current.{node}`. "
                    f"For everyone and all game, write `set {node} = …` at the margin",
                )
            raise error(node.pos, f"a setting stays the same all game: write `set {node} = …` at the margin")
        raise error(
            node.pos, "only a counter, a field of an event, `next_player` or a `let` name can be changed"
        )
    if isinstance(node, s.Name) and node.key in scope.copied and target.op == "field":
        raise error(
            node.pos, f"in `against`, `{node}` is only a copy, so a change would be lost: use a counter"
        )
    if target.type.kind == "event":
        raise error(node.pos, "a name for an event cannot be pointed at another")
    value = check(cx, line.args[1], scope)
    if line.op != "=":
        if any(each.op == "random" for each in m.subexpressions(target)):
            raise error(node.pos, "pick at random first, with `let`, and then change what was picked")
        value = operators.binary(cx, line.op[0], line.pos, target, value)
    return m.Stmt("assign", line.pos, (target, fit(cx, value, target.type)))


def _guarded(cx: Context, node: s.Expr, scope: Scope) -> m.Expr:
    """A condition. If it is wrong, the lines under it are still checked."""
    with cx.reporting():
        return typed(cx, node, scope, m.TRUTH)
    return m.Expr("const", m.TRUTH, node.pos, value=False)


def _if(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    node = line.args[0]
    if isinstance(node, s.Loop) and node.form == "some" and node.condition:
        items, slot, inner = bind_loop(cx, node.variable, node.source, scope)
        args = (items, _guarded(cx, node.condition, inner))
        return m.Stmt(
            "find", line.pos, args, slot, block(cx, line.body, inner), block(cx, line.otherwise, scope)
        )
    test, body = _guarded(cx, node, scope), block(cx, line.body, scope)
    return m.Stmt("if", line.pos, (test,), None, body, block(cx, line.otherwise, scope))


def _while(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    return m.Stmt("while", line.pos, (_guarded(cx, line.args[0], scope),), None, block(cx, line.body, scope))


def _for(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    name, source = _name(line.args[0]), line.args[1]
    if len(line.args) == 3:
        source = s.Loop(source.pos, "each", name, source, line.args[2])
    items, slot, inner = bind_loop(cx, name, source, scope)
    return m.Stmt("for", line.pos, (items,), slot, block(cx, line.body, inner))


def _repeat(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    one = m.Expr("const", m.NUMBER, line.pos, value=1)
    turns = m.Expr("numbers", m.NUMBERS, line.pos, (one, typed(cx, line.args[0], scope, m.NUMBER)), "repeat")
    slot = scope.inner().bind("", m.NUMBER, line.pos).value
    return m.Stmt("for", line.pos, (turns,), slot, block(cx, line.body, scope))


def _put(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    cards, zone = typed(cx, line.args[0], scope, m.CARDS), check(cx, line.args[1], scope)
    if zone.op == "all_cards":
        raise error(zone.pos, WHICH_ZONE)
    args = (cards, fit(cx, zone, m.ZONE), *(typed(cx, node, scope, m.NUMBER) for node in line.args[2:]))
    return m.Stmt("put", line.pos, args, "bottom" if line.op == "under" else "at" if line.args[2:] else "top")


def _called(node: s.Expr) -> tuple[s.Name, tuple[s.Expr, ...]] | None:
    if isinstance(node, s.Name):
        return node, ()
    return (
        (_name(node.args[0]), node.args[1:]) if isinstance(node, s.Operation) and node.op == "call" else None
    )


def _do(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    name, nodes = _called(line.args[0]) or (None, ())
    if name and cx.get("event", name.key):
        raise error(name.pos, f"`{name}` is an event: write `announce` before it")
    if name and name.key in cx.symbols.get("move", {}) and not cx.get("define", name.key):
        raise error(name.pos, f"`{name}` is a move, which a player makes: write `ask PLAYER to {name}`")
    symbol = cx.find(name, "define") if name else None
    if symbol is None or symbol.part.value is not None:
        raise error(line.pos, "this line works out a value and does nothing with it")
    args = arguments(cx, symbol, line.pos, [check(cx, node, scope) for node in nodes])
    return m.Stmt("call", line.pos, args, procedure(cx, symbol, line.pos))


def _announce(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    name, nodes = _called(line.args[0]) or (None, ())
    if name is None or (name.key in scope.names and not cx.get("event", name.key)):
        raise error(line.pos, "name the event to announce; to repeat one, write `announce … again`")
    if name.key in BUILT_IN_EVENTS:
        how = {
            "turn": "set `next_player`",
            "play": "write `perform CARD` in a move",
            "win": "write `PLAYER wins`",
        }
        raise error(name.pos, f"the game announces `{name}` itself: {how[name.key]}")
    if (other := cx.symbols.get("define", {}).get(name.key)) and other.part.value is None:
        raise error(name.pos, f"`{name}` is a definition and no event: leave out `announce`")
    event = cx.find(name, "event").index
    cx.announced.add(event)
    fields = list(declarations.fields(cx, event).values())
    least = max((number + 1 for number, each in enumerate(fields) if each.required), default=0)
    operators.check_count(
        name.text, line.pos, len(nodes), least, len(fields), ", ".join(f.name for f in fields)
    )
    given = [typed(cx, node, scope, each.type) for node, each in zip(nodes, fields, strict=False)]
    rest = [m.Expr("const", each.type, line.pos, value=each.value) for each in fields[len(nodes) :]]
    return m.Stmt("announce", line.pos, (*given, *rest), event)


def _event(cx: Context, node: s.Expr, scope: Scope) -> m.Expr:
    event = check(cx, node, scope)
    if event.type.kind != "event":
        raise mismatch(cx, event, "an event")
    return event


def _again(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    event = _event(cx, line.args[0], scope)
    fields = declarations.fields(cx, event.type.of)
    values: dict[str, m.Expr] = {}
    for name, node in zip(map(_name, line.args[1::2]), line.args[2::2], strict=True):
        if name.key not in fields:
            raise cx.unknown(name, f"{cx.describe(event.type)} has no `{name}`", fields)
        if name.key in values:
            raise error(name.pos, f"`{name}` is given twice")
        values[name.key] = typed(cx, node, scope, fields[name.key].type)
    return m.Stmt("again", line.pos, (event, *values.values()), tuple(values))


def _cancel(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    return m.Stmt("cancel", line.pos, (_event(cx, line.args[0], scope),))


def _perform(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    card = typed(cx, line.args[0], scope, m.CARD)
    if scope.way is None or card != scope.way.args[0]:
        raise error(line.pos, "`perform` belongs in a move, and names the one card that the move has chosen")
    me = m.Expr("local", m.PLAYER, line.pos, value=0)
    return m.Stmt("announce", line.pos, (me, card, evolve(scope.way, args=())), m.PLAY)


def _usual(cx: Context, line: s.Statement, scope: Scope) -> m.Stmt:
    if not scope.instead:
        raise error(
            line.pos, "`as usual` belongs in a `change` of something that has a block, or in `instead of`"
        )
    return m.Stmt("usual", line.pos)


_HANDLERS: dict[str, Callable[[Context, s.Statement, Scope], m.Stmt]] = {
    "let": _let, "=": _assign, "+=": _assign, "-=": _assign, "*=": _assign, "if": _if, "while": _while,
    "for": _for, "repeat": _repeat, "put": _put, "under": _put, "do": _do, "announce": _announce,
    "again": _again, "cancel": _cancel, "perform": _perform, "wins": endings.wins, "usual": _usual,
    "say": _say, "over": endings.over, "out": endings.out, "restart": endings.restart,
    "against": partial(attacks.against, block=block),
}  # fmt: skip
