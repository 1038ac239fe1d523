"""Turns a checked ruleset into the lowered form, and runs the passes over it."""

from __future__ import annotations

from attrs import evolve

from rulelang.ir import model as m
from rulelang.ir.layout import Layout
from rulelang.ir.lowered import Do, Function, Invariant, Procedure, Program, Whenever, free_locals
from rulelang.ir.lowering.expressions import Expressions, Scope
from rulelang.ir.lowering.listers import move_lister, way_lister
from rulelang.ir.lowering.stages import Stages
from rulelang.ir.passes.metering import Meter
from rulelang.ir.passes.pauses import callees_first, with_pauses
from rulelang.source import Label


def _mean(prices: list[int]) -> int:
    return sum(prices) // max(len(prices), 1)


class Lowering:
    def __init__(self, rules: m.Ruleset) -> None:
        self._rules = rules
        self._code = code = Expressions(Layout(rules))
        self.functions, self._meter = code.functions, Meter(code.layout, code.functions)
        for number in range(len(rules.definitions)):
            code.definition(number)
        stages = Stages(code)
        invariants = tuple(map(self._invariant, rules.invariants))
        hints = {
            each.name: self._add(self._meter.function(code.function(each, Label("hint", each.name), {})))
            for each in rules.hints
        }
        result = None
        if rules.result is not None:
            result = self._add(self._meter.function(self.functions[code.definition(rules.result)]))
        moves, ways = self._listers()
        order = list(callees_first(stages.procedures, [way.procedure for way in rules.ways]))
        procedures, whenevers = self._metered(stages, order), []
        for number, bit in stages.whenevers.items():
            procedures[number], triggers = code.caching.whenever(procedures[number], bit)
            whenevers.append(Whenever(number, triggers, bit))
        code.in_play = False
        self.program = Program(
            code.layout, tuple(self.functions), with_pauses(procedures, order), moves, ways, stages.main,
            stages.steps, stages.runners, stages.repeaters, tuple(whenevers), invariants,
            self._meter.prices.get((Do.SETTLE, None), 0), hints, result,
            tuple(code.sites.all), tuple(code.sites.coverable.values()),
        )  # fmt: skip

    def _add(self, function: Function) -> int:
        self.functions.append(evolve(function, cache=None))
        return len(self.functions) - 1

    def expression(self, expr: m.Expr) -> int:
        """Add a function for what play does not need, such as an `expect`. It takes the free slots."""
        self._code.scope = Scope(Label())
        value = self._code(expr)
        return self._add(self._meter.function(Function(Label(), tuple(free_locals(value).items()), value)))

    def _invariant(self, source: m.Definition) -> Invariant:
        function = self._code.function(source, Label("always", source.name), {})
        self._pay_when_settling(self._meter.price(function))
        function = self._meter.function(function)
        value, triggers = self._code.caching.invariant(function.value)
        return Invariant(self._add(evolve(function, value=value)), triggers, source)

    def _pay_when_settling(self, price: int) -> None:
        self._meter.prices[Do.SETTLE, None] = self._meter.prices.get((Do.SETTLE, None), 0) + price

    def _listers(self) -> tuple[tuple[Procedure, ...], tuple[Procedure, ...]]:
        """They are metered before the procedures, since the cost of a question includes its listers."""
        rules, code, meter = self._rules, self._code, self._meter
        ways = [meter.procedure(way_lister(code, number), False) for number in range(len(rules.ways))]
        meter.prices[Do.OFFER_WAYS, None] = _mean([price for _, price in ways])
        sealed = {move for each in rules.questions if each.sealed for move in each.moves}
        givers = {each.moves[0]: each for each in rules.questions if each.chooses}
        listers = [move_lister(code, n, givers.get(n), n in sealed) for n in range(len(rules.moves))]
        moves = [meter.procedure(lister, False) for lister in listers]
        prices = [price for _, price in moves]
        anytime = sum(price for price, move in zip(prices, rules.moves, strict=True) if move.anytime)
        for number, question in enumerate(rules.questions):
            price = anytime + sum(prices[move] for move in question.moves)
            meter.prices[Do.ASK, number], meter.prices[Do.ASK_SEALED, number] = (
                price,
                price * rules.players[1],
            )
        # A move that answers offers only the ways to answer, so it is priced again with those.
        answers = [price for (_, price), way in zip(ways, rules.ways, strict=True) if way.answers is not None]
        meter.prices[Do.OFFER_WAYS, None] = _mean(answers)
        answering = sum(
            meter.procedure(lister, False)[1]
            for lister, move in zip(listers, rules.moves, strict=True)
            if move.answers
        )
        meter.prices[Do.ANSWERS, None] = answering * rules.players[1]
        marked = (code.caching.lister(lister, n, code.goes_out) for n, (lister, _) in enumerate(moves))
        return tuple(marked), tuple(lister for lister, _ in ways)

    def _metered(self, stages: Stages, order: list[int]) -> list[Procedure]:
        """Events, moves and ways charge the budget themselves. Other procedures are charged by the caller."""
        procedures, meter = list(stages.procedures), self._meter
        for number in stages.whenevers:
            self._pay_when_settling(meter.procedure(procedures[number], False)[1])
        paying = {*stages.runners, *stages.repeaters, *(way.procedure for way in self._rules.ways)}
        paying |= {move.procedure for move in self._rules.moves}
        for number in order:
            procedures[number], meter.prices[Do.CALL, number] = meter.procedure(
                procedures[number], number in paying
            )
        return procedures
