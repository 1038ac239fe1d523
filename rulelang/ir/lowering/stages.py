"""Spells out the stages of each event and the round of turns, as procedures beside the ruleset's own."""

from __future__ import annotations

from attrs import evolve

from rulelang.ir import model as m
from rulelang.ir.lowered import (
    Block,
    Check,
    Do,
    Expr,
    Failure,
    Header,
    Log,
    Op,
    Procedure,
    Register,
    Seating,
    Site,
    Stage,
    Stmt,
    TurnState,
    const,
    truth,
    when,
)
from rulelang.ir.lowering.expressions import Expressions
from rulelang.ir.lowering.statements import (
    Statements,
    is_in,
    register,
    set_register,
    set_turn_state,
    skip_next_if_out,
    turn_state_is,
)
from rulelang.ir.texts import MISSES
from rulelang.source import Label, Pos


def _top(event: int, pos: Pos) -> Expr:
    return Expr(Op.TOP_EVENT, m.Type("event", event), pos)


def _header_is(op: Op, header: Header, value: int, event: int, pos: Pos) -> Expr:
    return truth(
        op, Expr(Op.HEADER, m.NUMBER, pos, (_top(event, pos),), header), const(m.NUMBER, int(value), pos)
    )


def _set(header: Header, value: int, pos: Pos) -> Stmt:
    return Stmt(Do.SET_HEADER, pos, (const(m.NUMBER, int(value), pos),), header)


def _calls(pos: Pos, *procedures: int | None) -> Block:
    return tuple(Stmt(Do.CALL, pos, value=each) for each in procedures if each is not None)


def _says_something(rules: m.Ruleset) -> list[bool]:
    """For each procedure, whether it is sure to say something. A definition comes before its users."""
    found: list[bool] = []

    def says(block: tuple[m.Stmt, ...]) -> bool:
        return any(
            line.op == "say"
            or (line.op == "call" and found[line.value])
            or (
                line.op in ("if", "find")
                and says(line.body)
                and (line.args[0].value is True or says(line.otherwise))
            )
            for line in block
        )

    for procedure in rules.procedures:
        found.append(says(procedure.body))
    return found


class Stages:
    def __init__(self, code: Expressions) -> None:
        self._code, self._rules = code, code.rules
        rules = self._rules
        first = len(rules.procedures)
        self.runners = tuple(range(first, first + len(rules.events)))
        self.whenevers = {
            hook.procedure: code.layout.rule_bit(number)
            for number, hook in enumerate(each for each in rules.hooks if each.event is None)
        }
        self._hooks: list[list[tuple[int, m.Hook]]] = [[] for _ in rules.events]
        for number, hook in enumerate(rules.hooks):
            for event in () if hook.event is None else rules.events[hook.event].family:
                self._hooks[event].append((number, hook))
        answered = [*(way.answers for way in rules.ways), *(move.answered for move in rules.moves)]
        self._answerable = {
            kind for each in answered if each is not None for kind in rules.events[each].family
        }
        self._turn_pos = next((note.pos for note in rules.notes if note.kind == "turn"), rules.pos)

        self.procedures = self._written()
        self.procedures += [self._empty(rules.pos)] * len(rules.events)
        self.steps = self._add(self._turn_pos, self._steps()) if code.ends_turns or code.goes_out else None
        for number, runner in enumerate(self.runners):
            self.procedures[runner] = self._runner(number)
        self.main = self._add(self._turn_pos, self._main())
        self.repeaters = tuple(map(self._repeater, range(len(rules.events))))

    @staticmethod
    def _empty(pos: Pos) -> Procedure:
        return Procedure(Label(), pos, 0, (), ())

    def _add(self, pos: Pos, body: Block) -> int:
        self.procedures.append(evolve(self._empty(pos), body=body))
        return len(self.procedures) - 1

    def _written(self) -> list[Procedure]:
        """The ruleset's own procedures. An `instead` rule is left empty, and copied for each event."""
        rules, found = self._rules, []
        choices = {each.procedure: each.choices for each in rules.offers}
        replacing = {hook.procedure for hook in rules.hooks if hook.stage == "instead"}
        for number, source in enumerate(rules.procedures):
            lines = Statements(self._code, source, self.runners)
            lines.held = self.whenevers.get(number)
            if number in choices:
                self._code.scope.present.update(range(source.arity))
                me = m.Expr("local", m.PLAYER, source.pos, value=0)
                for choice in choices[number]:
                    lines.witnesses.slots[choice.slot] = lines.witnesses.chosen(choice.source, me)
            reach = lines.reach("part", source.pos) if source.label and source.label.kind != "rule" else ()
            found.append(lines.procedure(() if number in replacing else (*reach, *lines.block(source.body))))
        return found

    def _runner(self, number: int) -> Procedure:
        event = self._rules.events[number]
        pos = event.pos or self._rules.pos
        stands = _header_is(Op.AT_MOST, Header.STAGE, Stage.CLOSED, number, pos)
        before, after = (
            [hook.procedure for _, hook in self._hooks[number] if hook.stage == stage]
            for stage in ("before", "after")
        )
        early = tuple(when(stands, _calls(pos, each)) for each in before)
        answers = (Stmt(Do.ANSWERS, pos),) if number in self._answerable else ()
        late = (_set(Header.STAGE, Stage.EFFECT, pos), *self._effect(number, pos))
        if after:
            late += (_set(Header.STAGE, Stage.DONE, pos), *_calls(pos, *after))
        if number == m.WIN:
            winners = Expr(Op.FIELD, m.PLAYERS, pos, (_top(number, pos),), {number: 1})
            late += (
                when(
                    _header_is(Op.EQUAL, Header.HAPPENED, 1, number, pos),
                    (Stmt(Do.END, pos, (winners,), -1),),
                ),
            )
        lines = Statements(self._code, m.Procedure(Label(), pos, 0, (), ()), self.runners)
        first: Block = ()
        if early or answers:
            first, late = self._aimed(event, lines, late)
            late = (when(stands, late),)
        if number == m.PLAY:
            first = (Stmt(Do.LOG, pos, value=Log.PLAYED),)
            early += self._if_untold(Log.UNTOLD, pos)
            late += self._if_untold(Log.SEEN, pos)
        return lines.procedure((*first, *early, *answers, *late, Stmt(Do.POP, pos)))

    def _aimed(self, event: m.Event, lines: Statements, effect: Block) -> tuple[Block, Block]:
        """Skips the effect if a `from` field was in its list when announced, and has left it since."""
        noted, lost = [], []
        for aim in event.aims:
            held = lines.temporary(m.TRUTH, aim.pos)
            noted.append(Stmt(Do.SET_LOCAL, aim.pos, (self._code(aim),), held.value))
            lost.append(truth(Op.AND, held, truth(Op.NOT, self._code(aim))))
        for test, aim in reversed(list(zip(lost, event.aims, strict=True))):
            value, words = self._code(aim.args[1]), MISSES
            site = self._code.sites.add(
                Site("say", Label("event", event.name), aim.pos, (value.type,), words, None, (0,))
            )
            effect = (when(test, (Stmt(Do.SAY, aim.pos, (value,), site=site),), effect),)
        return tuple(noted), effect

    def _if_untold(self, entry: Log, pos: Pos) -> Block:
        says = _says_something(self._rules)
        untold = frozenset(number for number, way in enumerate(self._rules.ways) if not says[way.procedure])
        way = Expr(Op.FIELD, m.WAY, pos, (_top(m.PLAY, pos),), {m.PLAY: 2})
        test = Expr(Op.MEMBER, m.TRUTH, pos, (Expr(Op.WAY_OF, m.NUMBER, pos, (way,)),), untold)
        return (when(test, (Stmt(Do.LOG, pos, value=entry),)),) if untold else ()

    def _effect(self, number: int, pos: Pos) -> Block:
        """The event's own effect, inside the `instead` rules that may replace it, the first outermost."""
        effect = _calls(pos, self._rules.events[number].effect)
        if number == m.TURN:
            effect = _calls(pos, *self._rules.turn) if self.steps is None else _calls(pos, self.steps)
        elif number == m.PLAY:
            effect = (Stmt(Do.CALL_WAY, pos),)
        effect += (_set(Header.HAPPENED, 1, pos),)
        for index, hook in reversed(self._hooks[number]):
            if hook.condition is not None:
                rule = self._rules.procedures[hook.procedure]
                begin, stop = _set(Header.REPLACING, index, rule.pos), _set(Header.REPLACING, -1, rule.pos)
                lines = Statements(self._code, rule, self.runners)
                lines.usual = (stop, *effect, begin)
                clause = lines.clause(hook.condition, rule.pos, (begin, *lines.block(rule.body), stop))
                idle = truth(Op.NOT, Expr(Op.REPLACING, m.TRUTH, rule.pos, value=index))
                body = (when(truth(Op.AND, idle, clause.args[0]), clause.body, effect),)
                self.procedures.append(lines.procedure(body))
                effect = _calls(pos, len(self.procedures) - 1)
        return effect

    def _steps(self) -> Block:
        """An ended turn skips all but the marked steps. One whose player is out skips them all."""
        pos, lines = self._turn_pos, list[Stmt]()
        going = set_turn_state(TurnState.GOING, pos)
        for step in self._rules.turn:
            body = _calls(pos, step)
            if step not in self._rules.never_skipped:
                finished = when(turn_state_is(TurnState.SKIPPABLE, pos), (going,))
                body = (set_turn_state(TurnState.SKIPPABLE, pos), *body, finished)
                body = (when(turn_state_is(TurnState.ENDED, pos), (), body),)
            lines += (when(is_in(register(Register.CURRENT, pos)), body),) if self._code.goes_out else body
        return (*lines, going)

    def _main(self) -> Block:
        pos, code = self._turn_pos, self._code
        current = register(Register.CURRENT, pos)
        later = code.arithmetic(Op.ADD, pos, (register(Register.TURN, pos), const(m.NUMBER, 1, pos)))
        turn = (
            *[skip_next_if_out(pos)] * code.goes_out,
            *[set_turn_state(TurnState.GOING, pos)] * code.ends_turns,
            set_register(Register.TURN, later),
            set_register(Register.CURRENT, register(Register.NEXT_PLAYER, pos)),
            set_register(Register.NEXT_PLAYER, Expr(Op.SEATING, m.PLAYER, pos, (current,), Seating.LEFT)),
            Stmt(Do.LOG, pos, value=Log.TURN),
            Stmt(Do.PUSH, pos, (current,), m.TURN, check=Check(Failure.EVENTS, pos)),
            *_calls(pos, self.runners[m.TURN]),
            Stmt(Do.SETTLE, pos),
        )
        forever = Stmt(
            Do.WHILE, pos, (const(m.TRUTH, True, pos),), None, turn, check=Check(Failure.TURNS, pos)
        )
        return (*_calls(pos, *self._rules.setup), forever)

    def _repeater(self, number: int) -> int:
        event = self._rules.events[number]
        if event.afresh is None:
            return self.runners[number]
        pos, names = event.pos or self._rules.pos, [each.name for each in event.fields]
        who = register(Register.CURRENT, pos)
        if "actor" in names:
            who = Expr(Op.FIELD, m.PLAYER, pos, (_top(number, pos),), {number: names.index("actor")})
        # The stage says whether a choice was made: the move opens the event.
        move = self._rules.moves[self._rules.questions[event.afresh].moves[0]].procedure
        opened = (*self.procedures[move].body, _set(Header.STAGE, Stage.OPEN, pos))
        self.procedures[move] = evolve(self.procedures[move], body=opened)
        ask = Stmt(Do.ASK, pos, (who, const(m.NUMBER, -1, pos)), event.afresh)
        run = Stmt(Do.JUMP, pos, value=self.runners[number])
        go_on = when(
            _header_is(Op.EQUAL, Header.STAGE, Stage.OPEN, number, pos), (run,), (Stmt(Do.POP, pos),)
        )
        return self._add(pos, (_set(Header.STAGE, Stage.DONE, pos), ask, go_on))
