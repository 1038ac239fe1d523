"""Checks every part of the merged rules and puts the checked ruleset together."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from rulelang import limits
from rulelang import syntax as s
from rulelang.checker import attacks, choices, declarations, endings, moves, statements
from rulelang.checker.cards import check_cards
from rulelang.checker.context import BUILT_IN_EVENTS, Context, Reported, Scope, Symbol
from rulelang.checker.conversions import fit, lineage
from rulelang.checker.expressions import bind_loop, expression, typed
from rulelang.checker.expressions import check as check_expression
from rulelang.diagnostics import Diagnostic, error
from rulelang.ir import model as m
from rulelang.ir.hints import FIGURE, HINTS
from rulelang.source import Label
from rulelang.variants.merge import Merged
from rulelang.vocabulary import FUNCTIONS, LATER_FUNCTIONS

T = TypeVar("T")


def new_context(merged: Merged, problems: list[Diagnostic]) -> Context:
    return Context(merged, problems, expression)


def check(cx: Context) -> m.Ruleset:
    """The checked ruleset. It is incomplete if an error was added to `cx.problems`."""

    def each(kind: str, work: Callable[[Context, Symbol], T]) -> tuple[T, ...]:
        results = []
        for symbol in cx.all(kind):
            before = len(cx.problems)
            with cx.reporting():
                results.append(work(cx, symbol))
                symbol.sound = len(cx.problems) == before
        return tuple(results)

    settings = each("setting", declarations.variable)
    each("row", declarations.place_of_row)
    tables = each("table", _table)
    zones = each("zone", declarations.zone)
    counters = each("counter", declarations.variable) + tuple(one for one in settings if one.owned)
    traits = (
        declarations.trait(cx, m.TITLE),
        declarations.trait(cx, m.COPIES),
        *each("trait", declarations.variable),
    )
    restrictions = moves.restrictions(cx)
    cards, ways = check_cards(cx, restrictions)
    checked_moves = each("move", lambda cx, symbol: moves.move(cx, symbol, restrictions))
    moves.check_waivers(cx, restrictions)
    events = each("event", _event)
    hooks = tuple(hook for found in each("rule", _hooks) for hook in found)
    steps = each("step", _step)
    invariants, notes = each("always", _invariant), _notes(cx)
    players = _players(cx)
    teams, result = (
        each("teams", lambda cx, _: endings.teams(cx, players[1])),
        each("result", lambda cx, _: endings.result(cx)),
    )
    names = each("card", _name) + each("kind", _name)
    with cx.optional():
        each("define", _define)
        hints = each("hint", _hint)
    heading = cx.merged.heading
    if not any(home == "turn" for home, _, _ in steps):
        cx.report(heading.pos, "the game has no turn: write `turn:` with at least one `step` under it")
    return m.Ruleset(
        title=heading.title,
        description=heading.description,
        pos=heading.pos,
        players=players,
        settings=settings,
        tables=tables,
        zones=zones,
        counters=counters,
        traits=traits,
        cards=tuple(cards),
        ways=tuple(ways),
        moves=(*checked_moves, *cx.moves),
        events=attacks.with_attacks(cx, events),
        hooks=hooks,
        setup=tuple(procedure for home, procedure, _ in steps if home == "setup"),
        turn=tuple(procedure for home, procedure, _ in steps if home == "turn"),
        invariants=invariants,
        hints=hints,
        notes=notes,
        names=names,
        teams=sum(teams),
        result=next(iter(result), None),
        never_skipped=frozenset(procedure for _, procedure, marked in steps if marked),
        columns=tuple(cx.columns),
        definitions=tuple(cx.definitions),
        procedures=tuple(cx.procedures),
        questions=tuple(cx.questions),
    )


def _name(cx: Context, symbol: Symbol) -> m.Name:
    return declarations.name(cx, declarations.name_of(cx, symbol))


def _players(cx: Context) -> tuple[int, int]:
    for symbol in cx.all("players"):
        least, most = (end.value if isinstance(end, s.Number) else 0 for end in symbol.part.bounds or ())
        if not 1 <= least <= most <= limits.PLAYERS:
            pos = symbol.part.bounds[1].pos if symbol.part.bounds else symbol.part.pos
            cx.report(pos, f"the number of players goes upwards, from at least 1 to at most {limits.PLAYERS}")
        return least, most
    cx.report(cx.merged.heading.pos, "say how many can play, as in `players 2 to 5`")
    return 1, 1


def _table(cx: Context, symbol: Symbol) -> m.Table:
    for key in declarations.headings(cx, symbol.index):
        with cx.reporting():
            declarations.column(cx, symbol.index, key)
    rows = declarations.rows(cx, symbol.index)
    if not rows:
        if any(part.kind == "row" and part.home == symbol.part.name for part in cx.merged.parts):
            raise Reported  # It has rows, whose names already have errors.
        raise error(symbol.part.pos, f"{symbol.part.label} has no rows")
    titles = tuple(declarations.row_title(cx, symbol.index, position) for position in range(len(rows)))
    return m.Table(symbol.part.name.text, tuple(row.part.name.text for row in rows), titles)


def _define(cx: Context, symbol: Symbol) -> int:
    part = symbol.part
    if part.name.key in FUNCTIONS and part.name.key not in LATER_FUNCTIONS:
        raise error(part.name.pos, f"`{part.name}` already has a meaning in the language")
    if part.value is None and part.body is None:
        raise error(part.pos, f"{part.label} has only a text: give it a value after `=`, or a block")
    return (statements.procedure if part.value is None else declarations.definition)(cx, symbol, part.pos)


def _event(cx: Context, symbol: Symbol) -> m.Event:
    part, index = symbol.part, symbol.index
    fields = declarations.fields(cx, index)
    for name in part.parents or ():
        parent = cx.find(name, "event").index
        if name.key in BUILT_IN_EVENTS:
            raise error(name.pos, f"only the game announces `{name}`, so no other event can be one")
        for key, wanted in declarations.fields(cx, parent).items():
            if key not in fields or fields[key].type != wanted.type:
                raise error(name.pos, f"to be `{name}`, this event needs `{key}`, {cx.describe(wanted.type)}")
    if "actor" in fields and fields["actor"].type != m.PLAYER:
        raise error(part.pos, "an event's `actor` must be a player: answers are asked leftwards from them")
    effect, scope = None, declarations.event_scope(cx, index, part.pos)
    names = dict(scope.names)
    if part.body:
        scope.label, scope.describes = part.label, True
        effect = cx.add_procedure(part.label, part.pos, 0, scope, statements.block(cx, part.body, scope))
    chosen = tuple(parameter for parameter in part.parameters or () if parameter.source)
    afresh, aims = choices.from_fields(cx, part.label, part.pos, chosen, names)
    pos, sentence = (
        None if index < len(BUILT_IN_EVENTS) else part.pos,
        attacks.sentence(cx, part.body or (), names),
    )
    return m.Event(
        part.name.text, pos, tuple(fields.values()), _family(cx, symbol), effect, afresh, aims, sentence
    )


def _family(cx: Context, symbol: Symbol) -> tuple[int, ...]:
    def work() -> dict[int, list[int]]:
        families: dict[int, list[int]] = {}
        for event in cx.all("event"):
            for ancestor in lineage(cx, "event", event.index):
                families.setdefault(ancestor, []).append(event.index)
        return families

    return tuple(cx.once("families", symbol.part.name, work)[symbol.index])


def _hooks(cx: Context, symbol: Symbol) -> list[m.Hook]:
    if not symbol.part.clauses and not symbol.part.text:
        raise error(symbol.part.pos, f"{symbol.part.label} says nothing: indent its clauses under it")
    hooks = []
    for clause in symbol.part.clauses or ():
        if clause.op not in ("forbid", "waive"):
            with cx.reporting():
                hooks.append(_hook(cx, symbol.part.label, clause))
    return hooks


def _awaited(cx: Context, clause: s.Clause, name: s.Name) -> int:
    """The event that a clause waits for. People also try to wait for a card or a move."""
    if name.key == "against" and name.key not in cx.values:
        family = [parent.text for symbol in cx.all("against") for parent in symbol.part.parents or ()]
        raise error(name.pos, "name the event that `against is …` gives", next(iter(family), None))
    kinds = {kind for kind in ("event", "card", "kind", "move") if name.key in cx.symbols.get(kind, {})}
    if not kinds or "event" in kinds:
        return cx.find(name, "event").index
    if kinds != {"move"}:
        stage = clause.op.replace("instead", "instead of")
        raise error(name.pos, f"`{name}` is no event: for a card, write `{stage} play when card is {name}:`")
    how = f"write `change move {name}:`, and `as usual` among its lines"
    raise error(name.pos, f"`{name}` is no event: to add to a move, {how}")


def _hook(cx: Context, label: Label, clause: s.Clause) -> m.Hook:
    event = _awaited(cx, clause, clause.target) if clause.target else None
    scope = Scope() if event is None else declarations.event_scope(cx, event, clause.pos)
    scope.instead, scope.label = clause.op == "instead", label
    if event is not None and clause.op == "after" and "happened" not in cx.values:
        top = m.Expr("top", m.Type("event", event), clause.pos)
        scope.names.setdefault("happened", m.Expr("happened", m.TRUTH, clause.pos, (top,)))
    when, inner, loop = clause.when, scope, None
    if event is None and isinstance(when, s.Loop) and when.form == "some":
        # The block runs for each one that fits, so one whose win is cancelled does not hide the next.
        items, slot, inner = bind_loop(cx, when.variable, when.source, scope)
        when, loop = when.condition, (items, slot)
    condition = m.Expr("const", m.TRUTH, clause.pos, value=True)
    with cx.reporting():
        condition = typed(cx, when, inner, m.TRUTH) if when else condition
    body = statements.block(cx, clause.body, inner)
    if not scope.instead:
        body = (m.Stmt("if", clause.pos, (condition,), "clause", body),)
    if loop:
        body = (m.Stmt("for", clause.pos, loop[:1], loop[1], body),)
    procedure = cx.add_procedure(label, clause.pos, 0, scope, body)
    return m.Hook(clause.op, event, procedure, condition if scope.instead else None)


def _step(cx: Context, symbol: Symbol) -> tuple[str, int, bool]:
    """Its phase, its procedure, and whether it is never skipped."""
    part, scope = symbol.part, Scope(label=symbol.part.label)
    procedure = cx.add_procedure(part.label, part.pos, 0, scope, statements.block(cx, part.body or (), scope))
    return part.home.key if part.home else "", procedure, part.timing is not None


def _invariant(cx: Context, symbol: Symbol) -> m.Definition:
    part = symbol.part
    assert part.value is not None
    return m.Definition(_words(cx, part.text, None), part.pos, (), typed(cx, part.value, Scope(), m.TRUTH))


def _hint(cx: Context, symbol: Symbol) -> m.Definition:
    part = symbol.part
    if part.name.key not in HINTS and not part.name.key.startswith(FIGURE):
        known = f"{', '.join(HINTS)}, and `{FIGURE}NAME` for a figure of your own"
        raise cx.unknown(part.name, f"there is no hint called `{part.name}`: they are {known}", HINTS)
    parameters, result = HINTS.get(part.name.key, ((), m.NUMBER))
    signature = declarations.signature(cx, symbol)

    def loose(type: m.Type) -> m.Type:
        return m.Type("row", many=type.many) if type.kind == "row" else type

    def words(type: m.Type) -> str:
        return f"{'rows' if type.many else 'a row'} of a table" if type.kind == "row" else cx.describe(type)

    takes = " and ".join(map(words, parameters)) or "nothing"
    wrong = error(part.pos, f"{part.label} takes {takes}, and gives {words(result)} after an `=`")
    if tuple(map(loose, signature)) != parameters or part.value is None:
        raise wrong
    value = check_expression(cx, part.value, declarations.parameter_scope(cx, symbol))
    if result.kind == "row":
        if value.type.kind != "row":
            raise wrong
        result = value.type.listed
    return m.Definition(part.name.key, part.pos, signature, fit(cx, value, result))


def _words(cx: Context, text: s.Expr | None, card: int | None) -> str:
    with cx.reporting(), cx.only_words():
        return str(declarations.constant(cx, text, m.TEXT, card)[1]) if text else ""
    return ""


def _notes(cx: Context) -> tuple[m.Note, ...]:
    notes = []
    for part in cx.merged.parts:
        card = None
        if part.action == "remove" or part.kind in ("always", "row", "players", "teams", "against"):
            continue
        if part.kind in ("card", "kind") and (symbol := cx.symbols.get(part.kind, {}).get(part.name.key)):
            cards = [
                each for each in declarations.sort(cx, symbol) if cx.all("card")[each].part.action != "remove"
            ]
            if not cards:
                continue
            card = cards[0]
        blocks = [part.body or (), *(way.body for way in part.ways), *(c.body for c in part.clauses or ())]
        inner = [n.args[0] for n in _statements(blocks) if n.op == "ruling"]
        rulings = tuple(_words(cx, text, card) for text in (*(part.rulings or ()), *inner))
        home = part.home.key if part.home else ""
        notes.append(m.Note(part.kind, part.name.text, part.pos, _words(cx, part.text, card), rulings, home))
    return tuple(notes)


def _statements(blocks: list[s.Block]) -> list[s.Statement]:
    found: dict[int, s.Statement] = {}
    pending = [line for block in reversed(blocks) for line in reversed(block)]
    while pending:
        line = pending.pop()
        if isinstance(line, s.Statement) and id(line) not in found:
            found[id(line)] = line
            pending += reversed(line.body + line.otherwise)
    return list(found.values())
