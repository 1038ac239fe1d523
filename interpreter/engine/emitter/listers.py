"""Writes the functions that list legal moves.

A lister adds to `out`, a dict from each move to its binding. `book` is the player's cache of the move
for each key (see state.py).
"""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.engine.emitter.expressions import Expressions
from interpreter.engine.emitter.procedures import ProcedureWriter
from rulelang import limits
from rulelang.ir import model as m
from rulelang.ir.lowered import Do, Expr, Procedure, Stmt, statements

_ARGUMENTS = "g, v0, taken, given, book, out"


def _key(values: Sequence[Expr]) -> str:
    return "".join(
        f"KINDS[v{each.value}], g.where[v{each.value}], " if each.type == m.CARD else f"v{each.value}, "
        for each in values
        if each.type.kind != "event"
    )


def _binding(values: Sequence[Expr]) -> str:
    return "".join(f"v{each.value}, " for each in values)


class _ListerWriter(ProcedureWriter):
    def __init__(self, code: Expressions, lister: Procedure, is_way: bool = False) -> None:
        super().__init__(code, lister)
        self._is_way, self._uses_entries = is_way, False

    def listing(self, line: Stmt) -> None:
        number, values = line.value, line.args[line.op is Do.OFFER_WAYS :]
        if line.op is Do.GUARD:
            self.nested([f"if not {self.code.test(line.args[0])}:"], line.otherwise)
            return self.emit(" continue" if self._breaks else " return")
        if line.op is Do.BY_CARD:
            return self._by_card(line) if self.options.caches else self.block(line.body)
        key, binding = f"({number}, {_key(values)})", f"({number}, {_binding(values)})"
        if line.op is Do.OFFER_WAYS:
            card = f"v{line.args[0].value}"
            self.emit(f"ways[{card}](g, v0, {card}, event, {key}, {binding}, book, out)")
        elif self._is_way:
            self.emit(f"out[book[key + {key}]] = binding + ({binding},); offered = True")
        elif self.options.caches and [each.type for each in values] == [m.CARD]:
            card = f"v{values[0].value}"  # Each card's move is cached with the zone that it was last in.
            self.emit(
                f"entry = entries[{card}]",
                f"if entry[0] != g.where[{card}]:",
                f" entry = entries[{card}] = g.where[{card}], book[{key}], {binding}",
                "out[entry[1]] = entry[2]",
            )
            self._uses_entries = True
        else:
            self.emit(f"out[book[{key}]] = {binding}")
        self._count(line)

    def _count(self, offer: Stmt) -> None:
        if offer.check:
            self.emit(f"if len(out) > {limits.LIST_LENGTH}: {self.code.fail(offer.check)}")

    def _by_card(self, line: Stmt) -> None:
        """The moves that begin with one card in one place are listed once, and cached."""
        card, inner = f"v{line.args[0].value}", _ListerWriter(self.code, self.procedure)
        inner.finish(f"k{line.value}(g, v0, {card}, book, out)", line)
        self.emit(
            f"piece = book.pieces.get(key := ({line.value}, {card}, g.where[{card}]))",
            f"if piece is None: k{line.value}(g, v0, {card}, book, piece := {{}}); book.pieces[key] = piece",
            "out |= piece",
        )
        self._count(next(each for each in statements(line.body) if each.op is Do.OFFER))

    def finish(self, header: str, owner: Procedure | Stmt) -> None:
        self.block(owner.body)
        number = next(each.value for each in statements(owner.body) if each.op in (Do.OFFER, Do.OFFER_WAYS))
        start = [f"entries = book.entries[{number}]"] * self._uses_entries + [
            "offered = False"
        ] * self._is_way
        self.writer.function(header, [*start, *self.lines, *["return offered"] * self._is_way])


def write_move(code: Expressions, number: int) -> None:
    """`taken` holds the cards that the player has already picked in a sealed question."""
    lister = code.writer.program.move_listers[number]
    _ListerWriter(code, lister).finish(f"m{number}({_ARGUMENTS}, ways=PLAYS, event=None)", lister)


def write_way(code: Expressions, number: int) -> None:
    """The function says whether it offered anything."""
    lister = code.writer.program.way_listers[number]
    header = f"w{number}(g, v0, v1, {'v2' if lister.arity == 3 else '_'}, key, binding, book, out)"
    _ListerWriter(code, lister, is_way=True).finish(header, lister)


def write_question(code: Expressions, moves: Sequence[int]) -> str:
    """Gives the name of the function that lists all these moves."""
    if len(moves) == 1:
        return f"m{moves[0]}"
    name, rules = code.writer.fresh("q"), code.rules
    body = [f"out[book[{n},]] = ({n},)" if rules.moves[n].is_free else f"m{n}({_ARGUMENTS})" for n in moves]
    code.writer.function(f"{name}({_ARGUMENTS})", body)
    return name
