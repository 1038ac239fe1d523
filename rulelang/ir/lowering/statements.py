"""Lowers the blocks that the rules write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from attrs import evolve

from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.layout import EVERYONE
from rulelang.ir.lowered import (
    Block,
    Check,
    Do,
    Expr,
    Failure,
    Op,
    Procedure,
    Register,
    Seating,
    Site,
    Stmt,
    TurnState,
    const,
    truth,
    when,
)
from rulelang.ir.lowering.expressions import Expressions, Scope
from rulelang.ir.lowering.witnesses import Visibility, Witnesses
from rulelang.source import Pos


def register(name: Register, pos: Pos) -> Expr:
    players = name in (Register.CURRENT, Register.NEXT_PLAYER)
    return Expr(Op.REGISTER, m.PLAYER if players else m.NUMBER, pos, value=name)


def set_register(name: Register, value: Expr) -> Stmt:
    return Stmt(Do.SET_REGISTER, value.pos, (value,), name)


def turn_state_is(state: TurnState, pos: Pos) -> Expr:
    return truth(Op.EQUAL, register(Register.TURN_STATE, pos), const(m.NUMBER, int(state), pos))


def set_turn_state(state: TurnState, pos: Pos) -> Stmt:
    return set_register(Register.TURN_STATE, const(m.NUMBER, int(state), pos))


def is_in(player: Expr) -> Expr:
    return truth(Op.CONTAINS, player, Expr(Op.PLAYERS, m.PLAYERS, player.pos))


def skip_next_if_out(pos: Pos) -> Stmt:
    following = register(Register.NEXT_PLAYER, pos)
    left = Expr(Op.SEATING, m.PLAYER, pos, (following,), Seating.LEFT)
    return when(is_in(following), (), (set_register(Register.NEXT_PLAYER, left),))


class Statements:
    """Lowers one procedure. `runners` has the procedure that runs each event."""

    def __init__(self, code: Expressions, source: m.Procedure, runners: Sequence[int]) -> None:
        self.code, self.source, self._runners, self._rules = code, source, runners, code.rules
        self.slots, self.label = list(source.slots), source.label
        self.witnesses = Witnesses(code.rules)
        self.usual: Block = ()  # What `as usual` stands for.
        self.held: int | None = None  # The dirty bit of a `whenever`.
        assigned = (line.args[0] for line in m.statements(source.body) if line.op == "assign")
        self._assignments = Counter(target.value for target in assigned if target.op == "local")
        self._shown: m.Stmt | None = None  # The `show` just above.
        self._in_while = False
        code.scope = Scope(source.label)

    def procedure(self, body: Block) -> Procedure:
        return Procedure(self.label, self.source.pos, self.source.arity, tuple(self.slots), body)

    def temporary(self, type: m.Type, pos: Pos) -> Expr:
        self.slots.append(type)
        return Expr(Op.LOCAL, type, pos, value=len(self.slots) - 1)

    def reach(self, kind: str, pos: Pos) -> Block:
        return (Stmt(Do.REACH, pos, value=self.code.sites.covered(kind, self.label, pos)),)

    def block(self, block: tuple[m.Stmt, ...]) -> Block:
        lines: list[Stmt] = []
        self._shown = None
        for line in block:
            lines += _HANDLERS[line.op](self, line)
            self._shown = line if line.op == "show" else self._shown if line.op == "say" else None
        return tuple(lines)

    def loop(self, slot: int, items: Expr, body: Block, pos: Pos) -> Stmt:
        kept = self.temporary(items.type, pos).value, self.temporary(m.NUMBER, pos).value
        return Stmt(Do.FOR, pos, (items,), (slot, *kept), body)

    def _traced(
        self, line: Stmt, kind: str, words: tuple[str, ...], *told: int, event: str | None = None
    ) -> Stmt:
        types = tuple(line.args[at].type for at in told)
        return evolve(
            line, site=self.code.sites.add(Site(kind, self.label, line.pos, types, words, event, told))
        )

    def _args(self, line: m.Stmt) -> tuple[Expr, ...]:
        return tuple(map(self.code, line.args))

    # Control

    def _branch(self, line: m.Stmt, block: tuple[m.Stmt, ...]) -> Block:
        reach = self.reach("branch", block[0].pos) if block and line.value != "implicit" else ()
        return (*reach, *self.block(block))

    def clause(self, test: m.Expr, pos: Pos, body: Block) -> Stmt:
        """A rule's `when`. A trace names the first part of it that does not hold."""
        parts = [self.code(part) for part in m.operands(test, "and")]
        if self.held is None:
            words = (f"{self.label} does not apply",)
            sites = [
                self.code.sites.add(Site("skipped", self.label, p.pos, (), words))
                for p in m.operands(test, "and")
            ]
            parts = [
                Expr(Op.EXPLAIN, m.TRUTH, p.pos, (p,), site) for p, site in zip(parts, sites, strict=True)
            ]
        while len(parts) > 1:  # In pairs, which keeps a long chain shallow.
            pairs = [parts[at : at + 2] for at in range(0, len(parts), 2)]
            parts = [truth(Op.AND, *pair) if len(pair) == 2 else pair[0] for pair in pairs]
        held = () if self.held is None else (Stmt(Do.HOLD, pos, value=self.held),)
        applies = self._traced(Stmt(Do.TRACE, pos), "applies", (f"{self.label} applies",))
        return when(parts[0], (*held, *self.reach("rule", pos), applies, *body))

    def _if(self, line: m.Stmt) -> Block:
        if line.value == "clause":
            return (self.clause(line.args[0], line.pos, self.block(line.body)),)
        test = self.code(line.args[0])
        return (when(test, self._branch(line, line.body), self._branch(line, line.otherwise)),)

    def _find(self, line: m.Stmt) -> Block:
        self.code.scope.present.add(line.value)
        (items, test), found = self._args(line), self.temporary(m.TRUTH, line.pos)
        no, yes = (
            Stmt(Do.SET_LOCAL, line.pos, (const(m.TRUTH, v, line.pos),), found.value) for v in (False, True)
        )
        search = self.loop(line.value, items, (when(test, (yes, Stmt(Do.BREAK, line.pos))),), line.pos)
        return no, search, when(found, self._branch(line, line.body), self._branch(line, line.otherwise))

    def _loop_body(self, line: m.Stmt) -> Block:
        outer, self._in_while = self._in_while, line.op == "while"
        body = self.block(line.body) if self._is_a_test(line) else self._branch(line, line.body)
        self._in_while = outer
        return body

    def _is_a_test(self, line: m.Stmt) -> bool:
        """Whether it is the loop of `whenever some`, which is no branch to cover."""
        return self.held is not None and line is self.source.body[0]

    def _for(self, line: m.Stmt) -> Block:
        source = line.args[0]
        if source.op == "numbers" and source.value == "repeat":
            times = self.code(source.args[1])
            times = Expr(Op.ROUNDS, m.NUMBER, line.pos, (times,), check=Check(Failure.ROUNDS, line.pos))
            return (Stmt(Do.REPEAT, line.pos, (times,), line.value, self._loop_body(line)),)
        self.code.scope.present.add(line.value)
        if source.type == m.CARDS:
            self.witnesses.slots[line.value] = self.witnesses.of(source)
        return (self.loop(line.value, self.code(source), self._loop_body(line), line.pos),)

    def _while(self, line: m.Stmt) -> Block:
        check = Check(Failure.LOOP, line.pos)
        return (Stmt(Do.WHILE, line.pos, self._args(line), None, self._loop_body(line), check=check),)

    def _call(self, line: m.Stmt) -> Block:
        return (Stmt(Do.CALL, line.pos, self._args(line), line.value),)

    def _usual(self, line: m.Stmt) -> Block:
        return self.usual

    # Events and questions

    def _announce(self, line: m.Stmt) -> Block:
        event = self._rules.events[line.value]
        push = Stmt(Do.PUSH, line.pos, self._args(line), line.value, check=Check(Failure.EVENTS, line.pos))
        told = [
            at for at, each in enumerate(event.fields) if each.name and each.required and each.sight == "up"
        ]
        words = [f"{', ' if number else ': '}{event.fields[at].name} " for number, at in enumerate(told)]
        words = [f"announce {event.name}{''.join(words[:1])}", *words[1:], *([""] if told else [])]
        push = self._traced(push, "announce", tuple(words), *told, event=event.name)
        return push, Stmt(Do.CALL, line.pos, value=self._runners[line.value])

    def _again(self, line: m.Stmt) -> Block:
        push = Stmt(
            Do.PUSH_AGAIN, line.pos, self._args(line), line.value, check=Check(Failure.EVENTS, line.pos)
        )
        return self._traced(push, "announce", ("announce ", " again"), 0), Stmt(Do.CALL_AGAIN, line.pos)

    def _cancel(self, line: m.Stmt) -> Block:
        return (self._traced(Stmt(Do.CANCEL, line.pos, self._args(line)), "cancel", ("cancel ", ""), 0),)

    def _ask(self, line: m.Stmt) -> Block:
        question, pos = self._rules.questions[line.value], line.pos
        who, *rest = self._args(line)
        times = const(m.NUMBER, -1, pos)
        if rest:
            times = Expr(
                Op.MAX, m.NUMBER, pos, (Expr(Op.LIST, m.NUMBERS, pos, (*rest, const(m.NUMBER, 0, pos))),)
            )
        given = (Expr(Op.LOCAL, self.slots[slot], pos, value=slot) for slot in question.given)
        before: Block = ()
        after: Block = ()
        if self.code.goes_out and self._in_while and not question.sealed:
            # A player who is out is not asked, so a loop that waits for their moves would never end.
            held = self.temporary(m.PLAYER, pos)
            before, who = (Stmt(Do.SET_LOCAL, pos, (who,), held.value),), held
            after = (when(is_in(held), (), (Stmt(Do.BREAK, pos),)),)
        ask = Stmt(Do.ASK_SEALED if question.sealed else Do.ASK, pos, (who, times, *given), line.value)
        return *before, self._traced(ask, "ask", ("ask ", ""), 0), *after

    def _chosen(self, line: m.Stmt) -> Block:
        done = set_register(Register.HAS_CHOSEN, const(m.TRUTH, True, line.pos))
        return set_register(Register.CHOSEN, self.code(line.args[0])), done

    def _end(self, line: m.Stmt) -> Block:
        end = Stmt(Do.END, line.pos, (const(m.PLAYERS, (), line.pos),), 0 if line.op == "drawn" else -1)
        return (self._traced(end, "drawn", (f"the game is {line.op}",)),)

    def _end_turn(self, line: m.Stmt) -> Block:
        ended = self._traced(set_turn_state(TurnState.ENDED, line.pos), "end", ("end the turn",))
        skippable = turn_state_is(TurnState.SKIPPABLE, line.pos)
        return (when(skippable, (ended, Stmt(Do.END_STEP, line.pos)), (ended,)),)

    def _out(self, line: m.Stmt) -> Block:
        out = self._traced(Stmt(Do.GO_OUT, line.pos, self._args(line)), "out", ("", " is out"), 0)
        return out, skip_next_if_out(line.pos)

    def _restart(self, line: m.Stmt) -> Block:
        restart = Stmt(
            Do.RESTART, line.pos, value=frozenset(line.value), check=Check(Failure.RESTARTS, line.pos)
        )
        counted = set_register(Register.EARLIER_TURNS, register(Register.TURN, line.pos))
        return counted, self._traced(restart, "restart", ("start again",))

    # Changes

    def _assign(self, line: m.Stmt) -> Block:
        (target, source), pos = line.args, line.pos
        value = self.code(source)
        if target.op == "local":
            if self._assignments[target.value] == 1:
                self.witnesses.slots[target.value] = self.witnesses.of(source)
                self.code.scope.present.update([target.value] * self.code.is_present(value))
            taken = [set_register(Register.HAS_CHOSEN, const(m.TRUTH, False, pos))] * (source.op == "chosen")
            return Stmt(Do.SET_LOCAL, pos, (value,), target.value), *taken
        if target.op == "next_player":
            found = Stmt(Do.SET_REGISTER, pos, (self.code.required(value),), Register.NEXT_PLAYER)
        else:
            place = self.code(target)
            found = Stmt(
                Do.SET_FIELD if target.op == "field" else Do.SET_COUNTER,
                pos,
                (value, *place.args),
                place.value,
            )
        return (self._traced(found, "assign", (f"{target.pos.text} = ", ""), 0),)

    def _mask(self, players: m.Expr | None, pos: Pos) -> Expr:
        if players is None:
            return const(m.NUMBER, 0, pos)
        found = self.code(players)
        return Expr(Op.SEAT_MASK if found.type.many else Op.SEAT_BIT, m.NUMBER, pos, (found,))

    def _witnesses(self, visibility: Visibility, pos: Pos) -> Expr:
        if visibility.open and visibility.chooser is None:
            return const(m.NUMBER, EVERYONE, pos)
        return self._mask(visibility.chooser if visibility.open else None, pos)

    def _put(self, line: m.Stmt) -> Block:
        cards, zone, *position = self._args(line)
        pos, visibility, shown = line.pos, self.witnesses.of(line.args[0]), self._shown
        told = visibility.chooser
        if (
            shown
            and shown.args[0] == line.args[0]
            and all(e.op != "random" for e in m.subexpressions(*shown.args))
        ):
            told = shown.args[1]
        depth = self.witnesses.of(line.args[2]) if position else Visibility(True)
        position = position or [const(m.NUMBER, 1 if line.value == "top" else limits.CARDS + 1, pos)]
        masks = self._witnesses(visibility, pos), self._mask(told, pos), self._witnesses(depth, pos)
        put = Stmt(Do.PUT, pos, (cards, zone, *position, *masks))
        return (
            self._traced(put, "put", ("put ", " under " if line.value == "bottom" else " in ", ""), 0, 1),
        )

    def _shuffle(self, line: m.Stmt) -> Block:
        return (self._traced(Stmt(Do.SHUFFLE, line.pos, self._args(line)), "shuffle", ("shuffle ", ""), 0),)

    def _show(self, line: m.Stmt) -> Block:
        return (self._traced(Stmt(Do.SHOW, line.pos, self._args(line)), "show", ("show ", " to ", ""), 0, 1),)

    def _attach(self, line: m.Stmt) -> Block:
        args = tuple(map(self.code.required, self._args(line)))
        attach = Stmt(Do.ATTACH, line.pos, args, check=Check(Failure.ATTACHMENT, line.pos))
        return (self._traced(attach, "attach", ("attach ", " to ", ""), 0, 1),)

    def _say(self, line: m.Stmt) -> Block:
        text = line.args[0]
        say = Stmt(Do.SAY, line.pos, tuple(map(self.code, text.args)))
        return (
            self._traced(
                say, "say", text.value if text.op == "text" else (text.value,), *range(len(say.args))
            ),
        )


_HANDLERS: dict[str, Callable[[Statements, m.Stmt], Block]] = {
    "if": Statements._if, "find": Statements._find, "for": Statements._for, "while": Statements._while,
    "call": Statements._call, "usual": Statements._usual, "announce": Statements._announce,
    "again": Statements._again, "cancel": Statements._cancel, "ask": Statements._ask,
    "chosen": Statements._chosen, "drawn": Statements._end, "lost": Statements._end,
    "end_turn": Statements._end_turn, "out": Statements._out, "restart": Statements._restart,
    "assign": Statements._assign, "put": Statements._put, "shuffle": Statements._shuffle,
    "show": Statements._show, "attach": Statements._attach, "say": Statements._say,
}  # fmt: skip
