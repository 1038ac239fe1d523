"""Checks `ask`. An `ask … to choose` is rewritten as an ordinary question, with a move of its own."""

from __future__ import annotations

from collections.abc import Callable

from attrs import evolve

from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.checker.context import Context, Scope
from rulelang.checker.conversions import fit
from rulelang.checker.expressions import check, text, typed
from rulelang.checker.rewriting import Block, Rewriter
from rulelang.diagnostics import article, error
from rulelang.ir import model as m
from rulelang.ir.texts import Template


def _offered(cx: Context, verbs: tuple[s.Name, ...]) -> tuple[int, ...]:
    """The named moves that have not been removed, and those that come along with them."""
    found = [cx.find(verb, "move") for verb in verbs]
    for symbol in found:
        for other in cx.all("move"):
            timing = other.part.timing
            if timing and timing.op == "with" and timing.other == symbol.part.name and other not in found:
                found.append(cx.use(other))
    return tuple(dict.fromkeys(symbol.index for symbol in found if symbol.part.action != "remove"))


def _as_given(expr: m.Expr, asked: m.Expr | None = None) -> m.Expr:
    """Renumbers an expression's slots for use in a question, where slot 0 is the player who is `asked`."""
    if expr == asked:
        return m.Expr("local", m.PLAYER, expr.pos, value=0)
    value = expr.value + m.GIVEN if expr.op == "local" or expr.op in m.LOOPS else expr.value
    return evolve(expr, value=value, args=tuple(_as_given(arg, asked) for arg in expr.args))


def _who(cx: Context, line: s.Ask, scope: Scope) -> m.Expr:
    who = check(cx, line.who, scope)
    if who.type == m.PLAYERS and not line.sealed:
        how = "one by one, with `for`" if line.choice else "together `in secret`, or one by one with `for`"
        raise error(who.pos, f"several players are asked {how}")
    return fit(cx, who, m.PLAYERS if line.sealed else m.PLAYER)


def ask(cx: Context, line: s.Ask, scope: Scope) -> m.Stmt:
    moves, finals = _offered(cx, line.verbs + line.until), _offered(cx, line.until)
    args = [_who(cx, line, scope)]
    if line.times:
        args.append(typed(cx, line.times, scope, m.NUMBER))
    question = m.Question(
        line.pos, moves, finals if line.until or line.times else moves, line.sealed, line.optional
    )
    if line.prompt:
        prompt = text(cx, line.prompt, scope)
        question = evolve(question, given=tuple(m.free_slots(prompt)), prompt=_as_given(prompt))
    return m.Stmt("ask", line.pos, tuple(args), cx.add_question(question))


class _Choosing:
    def __init__(self, cx: Context, line: s.Ask, choice: s.Parameter, scope: Scope) -> None:
        self.cx, self.line, self.scope, self.name = cx, line, scope, choice.name
        self.write = Rewriter(scope, line.pos)
        self.who = _who(cx, line, scope)
        self.source = declarations.choice_source(cx, choice, scope.inner(effects=False))
        self.prompt = text(cx, line.prompt, scope) if line.prompt else None
        self.asked, self.item = self.write.local(m.PLAYER), self.source.type.item
        self.noun = "kind of card" if self.item == m.NAME else cx.describe(self.item).partition(" ")[2]

    def _move(self, verb: str, choices: tuple[m.Choice, ...], body: Block) -> int:
        slots = Scope(slots=[m.PLAYER, self.item, *self.scope.slots])
        procedure = self.cx.add_procedure(self.scope.label, self.line.pos, len(choices) + 1, slots, body)
        return self.cx.add_move(m.Move(verb, self.line.pos, choices, (), procedure))

    def _question(self, source: m.Expr, prompt: m.Expr, picks: m.Expr | None = None) -> m.Question:
        pos, prompt = self.line.pos, self.prompt or prompt
        answer = m.Stmt("chosen", pos, (m.Expr("local", self.item, pos, value=1),))
        move = self._move("choose", (m.Choice(self.name.text, 1, _as_given(source, self.who)),), (answer,))
        given = tuple(m.free_slots(source, prompt))
        return m.Question(
            pos, (move,), (move,), False, True, given, _as_given(prompt), True, picks.value if picks else None
        )

    def _ask(self, question: m.Question) -> m.Stmt:
        return m.Stmt("ask", self.line.pos, (self.asked,), self.cx.add_question(question))

    def _if_chosen(self, ask: m.Stmt, item: m.Expr, body: Block, otherwise: Block = ()) -> m.Stmt:
        chosen = m.Expr("chosen", self.item, self.line.pos, (self.asked,), ask.value)
        return self.write.when(
            self.write.truth("has_chosen"), (self.write.assign(item, chosen), *body), otherwise
        )

    def one(self, rest: Callable[[], Block]) -> Block:
        ask = self._ask(self._question(self.source, self.write.const(m.TEXT, f"Choose {article(self.noun)}")))
        item = self.scope.bind(self.name.key, self.item, self.name.pos)
        return self.write.assign(self.asked, self.who), ask, self._if_chosen(ask, item, rest())

    def several(self, bounds: tuple[s.Expr, ...], rest: Callable[[], Block]) -> Block:
        """The items are chosen one at a time, and `done` stops once there are enough."""
        write, type, pos = self.write, self.source.type, self.line.pos
        ends = [write.local(m.NUMBER) for _ in bounds]
        picks, item, going = write.local(type), write.local(self.item), write.local(m.TRUTH)
        start = [
            write.assign(end, typed(self.cx, node, self.scope, m.NUMBER))
            for end, node in zip(ends, bounds, strict=True)
        ]
        start += [write.assign(picks, write.const(type, ())), write.assign(going, write.const(m.TRUTH, True))]
        single = start[len(ends) - 1].args[1] == write.const(m.NUMBER, 1)
        pieces = ("Choose ", *[" to "] * (len(ends) - 1), f" {self.noun}{'' if single else 's'}")
        words = self.cx.texts.note(Template.of(pieces, ("fewest", "count")[-len(ends) :], [len(ends) - 1]))
        left = m.Expr("without", type, self.source.pos, (self.source, picks))
        needed = self._question(left, m.Expr("text", m.TEXT, pos, tuple(ends), words), picks)
        ask = asking = self._ask(needed)
        if len(ends) == 2:
            moves = (*needed.moves, self._move("done", (), ()))
            spare = self._ask(evolve(needed, moves=moves, finals=moves))
            asking = write.when(write.truth("<", write.count(picks), ends[0]), (ask,), (spare,))
        more = write.assign(picks, m.Expr("join", type, pos, (picks, m.Expr("one", type, pos, (item,)))))
        body = (
            asking,
            self._if_chosen(ask, item, (more,), (write.assign(going, write.const(m.TRUTH, False)),)),
        )
        test = write.truth("and", going, write.truth("<", write.count(picks), ends[-1]))
        self.scope.names[self.name.key], self.scope.bound[self.name.key] = picks, self.name.pos
        enough = write.truth(
            "or", write.truth("any", picks), write.truth("<=", ends[0], write.const(m.NUMBER, 0))
        )
        loop = m.Stmt("while", pos, (test,), "implicit", body)
        return write.assign(self.asked, self.who), *start, loop, write.when(enough, rest())


def choose(cx: Context, line: s.Ask, choice: s.Parameter, scope: Scope, rest: Callable[[], Block]) -> Block:
    """`rest` checks the rest of the block, once the choice has its name."""
    low = line.bounds[0] if line.bounds else None
    if isinstance(low, s.Name) and low.key == "up" and low.key not in (*scope.names, *cx.values):
        raise error(low.pos, "give the fewest too: `choose 0 to …` or `choose 1 to …`")
    choosing = _Choosing(cx, line, choice, scope)
    return choosing.several(line.bounds, rest) if line.bounds else choosing.one(rest)
