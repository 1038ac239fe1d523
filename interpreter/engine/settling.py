"""Runs the `whenever` rules and checks each `always`, before a question and at the end of a turn."""

from __future__ import annotations

from interpreter.engine.emitter import Program
from interpreter.engine.layout import VOLATILE, Layout
from interpreter.engine.state import BEGIN, SETTLE, State
from interpreter.errors import Fault
from rulelang import limits
from rulelang.diagnostics import listing


class Settler:
    def __init__(self, layout: Layout, program: Program) -> None:
        self._rules, self._program = layout.rules, program
        self._memos = layout.memo_bit(program.memos) - layout.memo_bit(0)
        self.watched = 0  # Unless one of these has changed, there is nothing to do.
        for mask, *_ in (*program.whenevers, *program.invariants):
            self.watched |= mask

    def settle(self, g: State, pc: int, at: int = 0, changed: int = 0) -> bool:
        """Run the `whenever` rules until they change nothing more, then check each `always`.

        A rule is skipped if nothing that it reads has changed and its condition did not hold last time.
        """
        memos, rules = self._memos, self._program.whenevers
        if pc == BEGIN:
            if g.settling:  # One of these rules is itself asking a question.
                return False
            g.settling = True
            changed = g.pending = g.dirty | g.held | VOLATILE
            g.dirty &= memos
            g.held = 0
        while rules:
            for mask, procedure, _ in rules[at:] if at else rules:
                at += 1
                if mask & (g.pending | g.dirty) and self._program.procedures[procedure](g, 0):
                    return g.pause((SETTLE, BEGIN + 1, at, changed))
            if not g.dirty & ~memos:
                break
            g.steps -= len(rules)
            if g.steps < 0:
                raise self._never_settles(g)
            g.pending, at = g.dirty | g.held | VOLATILE, 0
            changed |= g.pending
            g.dirty &= memos
            g.held = 0
        g.settling, g.pending = False, changed
        for mask, holds, invariant in self._program.invariants:
            if mask & changed and not g.trusting and not holds(g):
                raise Fault(
                    "always", f'this does not hold: "{invariant.name}"', invariant.pos, summary=invariant.name
                )
        return False

    def _never_settles(self, g: State) -> Fault:
        busy = [
            self._rules.procedures[procedure] for _, procedure, bit in self._program.whenevers if g.held & bit
        ]
        names = listing(dict.fromkeys(rule.label for rule in busy))
        what = f"{names} keeps changing things" if len(busy) == 1 else f"{names} keep triggering each other"
        limit = f"the limit is {limits.STEPS:,} steps between two questions"
        fault = Fault(
            "endless",
            f"{what}, so the game never goes on",
            busy[-1].pos if busy else None,
            limit=limit,
            cause="rules",
        )
        fault.related = tuple((rule.pos, f"{rule.label} runs too") for rule in busy[:-1])
        return fault
