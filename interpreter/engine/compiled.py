"""A lowered program as Python functions, bound to the runtime."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from interpreter.engine import events, faults, lists
from interpreter.engine.cards import Cards, attached_to
from interpreter.engine.emitter import listers
from interpreter.engine.emitter.expressions import Expressions
from interpreter.engine.emitter.procedures import ProcedureWriter
from interpreter.engine.emitter.writer import Options, Writer
from interpreter.engine.state import State
from rulelang.ir import model as m
from rulelang.ir.lowering import Lowering

Function = Callable[..., Any]
_MOST_EVALUATORS = 10_000


class Compiled:
    def __init__(self, rules: m.Ruleset, options: Options) -> None:
        self._lowering = Lowering(rules)
        self.program = program = self._lowering.program
        self.cards = Cards(program)
        self.reached: set[int] = set()  # With `Options.cover`: the sites that any game has reached.
        self._names = found = self._runtime()
        self._code = code = Expressions(Writer(program, options, found), self._lowering.functions)
        self._evaluators: dict[int, tuple[m.Expr, int]] = {}
        self._written, self._writing = 0, threading.Lock()

        for number, procedure in enumerate(program.procedures):
            ProcedureWriter(code, procedure).write(number)
        for number in range(len(rules.moves)):
            listers.write_move(code, number)
        for number in range(len(rules.ways)):
            listers.write_way(code, number)
        questions = [listers.write_question(code, question.moves) for question in rules.questions]
        always_open = [number for number, move in enumerate(rules.moves) if move.anytime]
        anytime = listers.write_question(code, always_open) if always_open else None
        self._write_functions()

        self.procedures: list[Function] = [found[f"p{number}"] for number in range(len(program.procedures))]
        self.functions: list[Function] = [found[f"f{number}"] for number in range(len(program.functions))]
        self.questions: list[Function] = [found[name] for name in questions]
        self.anytime: Function | None = found[anytime] if anytime else None
        found["WAYS"] = [self.procedures[way.procedure] for way in rules.ways]
        # For each event: the listers of the moves that answer it, and of each card's ways to.
        self.answering_moves = [
            [found[f"m{n}"] for n in rules.answering_moves(e)] for e in range(len(rules.events))
        ]
        self.answers: list[dict[int, Function]] = [{} for _ in rules.events]
        for kind, card in enumerate(rules.cards):
            copies = program.layout.copies[kind]
            if card.play is not None:
                found["PLAYS"] |= dict.fromkeys(copies, found[f"w{card.play}"])
            for event, ways in enumerate(self.answers if card.answers else ()):
                if fitting := [found[f"w{way}"] for way in rules.answers_of(card, event)]:
                    ways |= dict.fromkeys(copies, _first_that_offers(fitting))

    def bind(self, **engine: Function) -> None:
        """Supply the procedures that ask questions, settle the rules and end the game."""
        self._names |= engine

    def _runtime(self) -> dict[str, Any]:
        layout, cards, stack = self.program.layout, self.cards, events.Events(self.program, self.cards)
        functions = (
            faults.fail, faults.charge, faults.metered, faults.overrun, faults.too_many_events, lists.item,
            lists.numbers, lists.pick, lists.without, events.nearest, events.during, events.replacing,
            events.trace, events.defer, events.end_step, events.log_played, stack.log_untold,
            stack.log_seen, stack.cancel, stack.repeated, attached_to, cards.put, cards.put_one, cards.attach,
            cards.shuffle, cards.show, cards.sighted, cards.sighted_one, cards.named,
        )  # fmt: skip
        return {each.__name__: each for each in functions} | {
            "reach": self.reached.add,
            "kind_of": layout.kinds.__getitem__,
            "KINDS": layout.kinds,
            "SEAT_BITS": [layout.seat_bit(seat) for seat in range(layout.rules.players[1])],
            "REPEATERS": self.program.repeaters,
            "PLAYS": {},
        }

    def _write_functions(self) -> None:
        for number in range(self._written, len(self._lowering.functions)):
            self._code.function(number)
        self._written = len(self._lowering.functions)
        self._code.writer.flush()

    def evaluate(self, g: State, expr: m.Expr, slots: Mapping[int, Any] | None = None) -> Any:
        """The value of an expression that play does not need, such as a scenario's, compiled on first use."""
        function, free = self.function(expr)
        return function(g.refreshed(), *[(slots or {})[slot] for slot in free])

    def function(self, expr: m.Expr) -> tuple[Function, list[int]]:
        """A function of the state and of the expression's free slots, with those slots."""
        # By identity, since equal expressions on two lines must each take their own blame.
        found = self._evaluators.get(id(expr))
        if found is None:
            with self._writing:
                if len(self._evaluators) > _MOST_EVALUATORS:
                    self._evaluators.clear()
                found = self._evaluators[id(expr)] = expr, self._lowering.expression(expr)
                self._write_functions()
        return self._names[f"f{found[1]}"], [
            slot for slot, _ in self._lowering.functions[found[1]].parameters
        ]


def _first_that_offers(ways: Sequence[Function]) -> Function:
    return ways[0] if len(ways) == 1 else lambda *args: any(way(*args) for way in ways)
