"""Runs the `whenever` rules and checks each `always`, before a question and at the end of a turn."""

from __future__ import annotations

from interpreter.engine.compiled import Compiled
from interpreter.engine.faults import STEPS
from interpreter.engine.state import BEGIN, SETTLE, State
from interpreter.errors import Fault
from rulelang.diagnostics import listing
from rulelang.ir.layout import MEMOS, VOLATILE


class Settler:
    def __init__(self, compiled: Compiled, skips: bool) -> None:
        self._program = program = compiled.program
        always = 0 if skips else VOLATILE
        self._memos = program.layout.memo_bit(MEMOS) - program.layout.memo_bit(0)
        self._whenevers = [
            (each.triggers | always, compiled.procedures[each.procedure]) for each in program.whenevers
        ]
        self._invariants = [
            (each.triggers | always, compiled.functions[each.function], each.source)
            for each in program.invariants
        ]
        self.watched = 0  # Unless one of these has changed, there is nothing to do.
        for triggers in [each[0] for each in self._whenevers] + [each[0] for each in self._invariants]:
            self.watched |= triggers

    def settle(self, g: State, pc: int, at: int = 0, changed: int = 0) -> bool:
        """Run the `whenever` rules until they change nothing more, then check each `always`.

        A rule is skipped if nothing that it reads has changed and its condition did not hold last time.
        """
        memos, rules = self._memos, self._whenevers
        if pc == BEGIN:
            if g.settling:  # One of these rules is itself asking a question.
                return False
            g.settling = True
            changed = g.pending = g.dirty | g.held | VOLATILE
            g.dirty &= memos
            g.held = 0
        while rules:
            for mask, procedure in rules[at:] if at else rules:
                at += 1
                if mask & (g.pending | g.dirty) and procedure(g, 0):
                    return g.pause((SETTLE, BEGIN + 1, at, changed))
            if not g.dirty & ~memos:
                break
            g.steps -= len(rules)
            g.work -= self._program.settling_price
            if g.steps < 0 or g.work < 0:
                raise self._never_settles(g)
            g.pending, at = g.dirty | g.held | VOLATILE, 0
            changed |= g.pending
            g.dirty &= memos
            g.held = 0
        g.settling, g.pending = False, changed
        for mask, holds, invariant in self._invariants:
            if mask & changed and not g.trusting and not holds(g):
                raise Fault(
                    "always", f'this does not hold: "{invariant.name}"', invariant.pos, summary=invariant.name
                )
        return False

    def _never_settles(self, g: State) -> Fault:
        busy = [
            self._program.procedures[each.procedure] for each in self._program.whenevers if g.held & each.bit
        ]
        names = listing(dict.fromkeys(rule.label for rule in busy))
        what = f"{names} keeps changing things" if len(busy) == 1 else f"{names} keep triggering each other"
        fault = Fault(
            "endless",
            f"{what}, so the game never goes on",
            busy[-1].pos if busy else None,
            limit=f"the limit is {STEPS}",
            cause="rules",
        )
        fault.related = tuple((rule.pos, f"{rule.label} runs too") for rule in busy[:-1])
        return fault
