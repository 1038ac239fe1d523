"""Puts the compiled parts of a ruleset together."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve

from interpreter.engine import runtime
from interpreter.engine.emitter import listers
from interpreter.engine.emitter.expressions import Expressions
from interpreter.engine.emitter.lowering import Lowered
from interpreter.engine.emitter.procedures import ProcedureWriter, pausing
from interpreter.engine.emitter.writer import Options, Writer
from interpreter.engine.layout import VOLATILE, Layout
from interpreter.engine.state import State
from rulelang import limits
from rulelang.ir import model as m
from rulelang.source import Label

Function = Callable[..., Any]
_FUNCTIONS = (
    "attached_to", "bounded", "check_stack", "counted", "during", "end", "idle_turns", "item", "numbers",
    "one", "overrun", "pick", "replacing", "rounds", "seats_in", "show", "sized", "too_long", "trace",
    "without",
)  # fmt: skip
_METHODS = ("attach", "cancel", "nearest", "put", "put_one", "repeated", "shuffle", "sighted", "sighted_one")


class Program:
    def __init__(self, layout: Layout, options: Options) -> None:
        rules = layout.rules
        self.reached: set[int] = set()  # With `Options.cover`: the sites that any game has reached.
        self._writer = writer = Writer(layout, options, self._names(layout))
        self._code = code = Expressions(writer)
        self.runtime = runtime.Runtime(layout, code.caches.change)
        writer.globals |= {name: getattr(self.runtime, name) for name in _METHODS}
        self.memos = len(code.caches.remembered)
        self._evaluators: dict[m.Expr, tuple[Function, list[int]]] = {}
        self.sites, self.blame = writer.sites, writer.blame

        lowered = Lowered(layout, code.caches)
        repeaters = lowered.add_repeaters()
        self.main = lowered.main
        self.runners = frozenset([*lowered.runners, *repeaters])
        self.frame_types: dict[int, tuple[m.Type, ...]] = {}
        self.restarts: dict[tuple[int, int], int] = {}
        self._write_procedures(lowered)
        self._write_listers(rules)
        questions = [listers.write_question(code, question.moves) for question in rules.questions]
        always_open = tuple(number for number, move in enumerate(rules.moves) if move.anytime)
        anytime = listers.write_question(code, always_open) if always_open else None
        for number, each in enumerate(rules.definitions):
            code.definition(f"d{number}", each, Label("define", each.name), number)
        for number, each in enumerate(rules.invariants):
            code.definition(
                f"a{number}",
                evolve(each, value=code.caches.invariant(each.value)),
                Label("always", each.name),
            )
        for number, each in enumerate(rules.hints):
            code.definition(f"h{number}", each, Label("hint", each.name))
        writer.flush()

        found = writer.globals
        self.procedures: list[Any] = [found.get(f"p{number}") for number in range(len(lowered.procedures))]
        found["WAYS"] = [self.procedures[way.procedure] for way in rules.ways]
        found["REPEATERS"] = [self.procedures[number] for number in repeaters]
        self.questions: list[Function] = [found[name] for name in questions]
        self.anytime: Function | None = found[anytime] if anytime else None
        self.answering_moves = [
            found[f"m{number}"] for number, move in enumerate(rules.moves) if move.answers
        ]
        self.afresh = {event.afresh for event in rules.events}
        self.never_stuck = {
            n
            for n, question in enumerate(rules.questions)
            if any(listers.is_free(rules.moves[move]) for move in question.moves)
        }
        self.answers: list[dict[int, Function]] = [{} for _ in rules.events]
        for card, kind in enumerate(layout.kinds):
            play, answer = rules.cards[kind].play, rules.cards[kind].answer
            if play is not None:
                found["PLAYS"][card] = found[f"w{play}"]
            for event in () if answer is None else rules.events[rules.ways[answer].answers or 0].family:
                self.answers[event][card] = found[f"w{answer}"]

        mask = code.caches.triggers
        self.whenevers = [
            (
                mask(*_conditions(rules.procedures[hook.procedure])) | layout.hook_bit(n),
                hook.procedure,
                layout.hook_bit(n),
            )
            for n, hook in enumerate(rules.hooks)
            if hook.stage == "whenever"
        ]
        self.invariants = [
            (mask(each.value) or VOLATILE, found[f"a{n}"], each) for n, each in enumerate(rules.invariants)
        ]
        self.hints = {each.name: (found[f"h{n}"], each) for n, each in enumerate(rules.hints)}

    def bind(self, **engine: Function) -> None:
        """Supply the procedures that ask questions and run the `whenever` rules."""
        self._writer.globals |= engine

    def _names(self, layout: Layout) -> dict[str, Any]:
        most = layout.rules.players[1]
        return {
            **{name: getattr(runtime, name) for name in _FUNCTIONS},
            "reach": self.reached.add,
            "kind_of": layout.kinds.__getitem__,
            "KINDS": layout.kinds,
            "OWNERS": [place and place.owner for place in layout.places],
            "SEATS": [
                [(*range(seat, count), *range(seat)) for seat in range(count)] for count in range(most + 1)
            ],
            "PLAYS": {},
            "LIST_LENGTH": limits.LIST_LENGTH,
        }

    def _write_procedures(self, lowered: Lowered) -> None:
        pauses = pausing(lowered)
        for number in range(len(lowered.procedures)):
            if number not in lowered.unused:
                writer = ProcedureWriter(self._code, lowered, pauses, number)
                writer.write()
                self.frame_types[number] = tuple(writer.variables.values())
                self.restarts |= {(number, after): start for after, start in writer.restarts.items()}

    def _write_listers(self, rules: m.Ruleset) -> None:
        sealed = {move for question in rules.questions if question.sealed for move in question.moves}
        for number in range(len(rules.moves)):
            listers.write_move(self._code, number, number in sealed)
        for number in range(len(rules.ways)):
            listers.write_way(self._code, number)

    @property
    def coverable(self) -> list[int]:
        """With `Options.cover`: every site that play could reach."""
        return list(self._writer.covered.values())

    def evaluate(self, g: State, expr: m.Expr, slots: Mapping[int, Any] | None = None) -> Any:
        """The value of an expression that play does not need, such as a scenario's."""
        function, free = self.compiled(expr)
        g.steps = limits.STEPS
        return function(g, *((slots or {})[slot] for slot in free))

    def compiled(self, expr: m.Expr) -> tuple[Function, list[int]]:
        """A function of the state and the expression's free slots, with those slots."""
        if expr not in self._evaluators:
            with self._writer.uncovered():
                name, free = self._code.function(expr)
            self._writer.flush()
            self._evaluators[expr] = self._writer.globals[name], free
        return self._evaluators[expr]


def _conditions(whenever: m.Procedure) -> tuple[m.Expr, ...]:
    first = whenever.body[0]
    return first.args + (first.body[0].args if first.op == "for" else ())
