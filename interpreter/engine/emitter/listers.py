"""Writes the functions that list legal moves: a loop for each choice, with the conditions between.

A lister adds to `out`, a dict from each move to its binding. The player's book gives the move for a key
(see state.py and moves.py).
"""

from __future__ import annotations

from interpreter.engine.emitter import loops
from interpreter.engine.emitter.analysis import free_slots, operands
from interpreter.engine.emitter.expressions import Expressions
from interpreter.engine.emitter.writer import Line
from rulelang.ir import model as m
from rulelang.source import Pos

Guards = dict[int, list[str]]  # For a slot, the tests that skip a value.
_CHECK_LENGTH = "if len(out) > LIST_LENGTH: raise too_long()"


def stages(choices: tuple[m.Choice, ...], conditions: tuple[m.Condition, ...]) -> list[list[m.Condition]]:
    """The conditions to test before any choice, and after each.

    They are tested in order, each as soon as the choices that it mentions have been made.
    """
    found: list[list[m.Condition]] = [[] for _ in range(len(choices) + 1)]
    stage = 0
    for condition in conditions:
        used = free_slots(condition.test)
        stage = max([stage, *(number for number, choice in enumerate(choices, 1) if choice.slot in used)])
        found[stage].append(condition)
    return found


def is_free(move: m.Move) -> bool:
    """Whether the move is always legal where it is asked for."""
    return not move.choices and not move.conditions


def _key(choices: tuple[m.Choice, ...]) -> str:
    return "".join(
        f"KINDS[v{each.slot}], g.where[v{each.slot}], " if each.source.type == m.CARDS else f"v{each.slot}, "
        for each in choices
    )


def _values(choices: tuple[m.Choice, ...]) -> str:
    return "".join(f"v{each.slot}, " for each in choices)


def _indented(lines: list[Line]) -> list[Line]:
    return [(f" {code}", pos) for code, pos in lines]


class _Lister:
    def __init__(self, code: Expressions, owner: m.Move | m.Way, guards: Guards, calls: bool) -> None:
        self.code, self.choices, self.guards, self.calls = code, owner.choices, guards, calls
        self.stages = stages(owner.choices, owner.conditions)
        procedure = code.rules.procedures[owner.procedure]
        code.part, self.pos = procedure.label, procedure.pos

    def lines(self, last: str, depth: int = 0, skip: str = "return") -> list[Line]:
        """What is done once `depth` choices have been made."""
        lines = self.tests(depth, skip)
        if depth < len(self.choices):
            return [*lines, *self.loop(depth), *_indented(self.lines(last, depth + 1, "continue"))]
        return [*lines, *[(_CHECK_LENGTH, self.pos)] * (depth > 1), (last, self.pos)]

    def _refused(self, condition: m.Condition, then: str) -> str:
        part = condition.rule or self.code.part
        reach = self.code.writer.reach("refusal", part, condition.pos) if condition.name else None
        return f"{reach}; {then}" if reach else then

    def tests(self, depth: int, skip: str) -> list[Line]:
        return [
            (f"if not {self.code(condition.test)}: {self._refused(condition, skip)}", condition.pos)
            for condition in self.stages[depth]
        ]

    def loop(self, depth: int) -> list[Line]:
        choice, conditions = self.choices[depth], self.stages[depth + 1]
        source, slot, pos = choice.source, choice.slot, choice.source.pos
        guards = [(f" if {test}: continue", pos) for test in self.guards.get(slot, ())]
        lines: list[Line] = []
        while not guards and conditions and (sieve := self._sieve(slot, conditions[0])):
            lines += [(f"l{slot} = {self.code(source)}", pos)] * (not lines) + sieve
            source = m.Expr("python", source.type, pos, value=f"l{slot}")
            conditions.pop(0)
        nested = depth < len(self.choices) - 1 + self.calls
        return [*lines, *loops.header(self.code, slot, source, nested, pos), *guards]

    def _sieve(self, slot: int, condition: m.Condition) -> list[Line] | None:
        """In `A or B or C` where only B is about the choice, A and C are worked out once for the list."""
        parts, pos = operands(condition.test, "or"), condition.pos
        about = [at for at, part in enumerate(parts) if slot in free_slots(part)]
        if not about or not about[0] or not self.code.writer.options.caches:
            return None
        before, test, after = (
            " or ".join(map(self.code, some)) or "False"
            for some in (parts[: about[0]], parts[about[0] : about[-1] + 1], parts[about[-1] + 1 :])
        )
        return [
            (f"if l{slot} and not ({before}):", pos),
            (" kept = []", pos),
            (f" for v{slot} in l{slot}:", pos),
            (f"  if {test}: kept.append(v{slot})", pos),
            (f" if len(kept) < len(l{slot}) and not ({after}):", pos),
            (f"  {self._refused(condition, f'l{slot} = kept')}", pos),
        ]

    def fixed_by_first_card(self) -> bool:
        """Whether the first choice is a card, and the rest depends only on that card and its place."""
        rest = [each.source for each in self.choices[1:]]
        rest += [condition.test for stage in self.stages[1:] for condition in stage]
        fixed = bool(rest) and not any(self.code.analysis.of(each).bits for each in rest)
        return fixed and self.choices[0].source.type == m.CARDS


def _from_pieces(lister: _Lister, number: int, last: str, pos: Pos) -> list[Line]:
    """The moves that begin with one card in one place are listed once, and kept in the book."""
    card, writer = f"v{lister.choices[0].slot}", lister.code.writer
    writer.function(f"k{number}(g, v0, {card}, book, out)", lister.lines(last, 1), pos)
    lister.stages[1].clear()
    return [
        *lister.tests(0, "return"),
        *lister.loop(0),
        (f" piece = book.pieces.get(key := ({number}, {card}, g.where[{card}]))", pos),
        (f" if piece is None: k{number}(g, v0, {card}, book, piece := {{}}); book.pieces[key] = piece", pos),
        (" out |= piece", pos),
        *[(f" {_CHECK_LENGTH}", pos)] * (len(lister.choices) > 1),
    ]


def _from_entries(lister: _Lister, number: int, key: str, binding: str, pos: Pos) -> list[Line]:
    """For a move of one card, the book keeps each card's move from the place where it last lay."""
    card = f"v{lister.choices[0].slot}"
    return [
        *lister.tests(0, "return"),
        (f"entries = book.entries[{number}]; where = g.where", pos),
        *lister.loop(0),
        *_indented(lister.tests(1, "continue")),
        (f" place, move, binding = entries[{card}]", pos),
        (f" if place != where[{card}]:", pos),
        (f"  place, move, binding = entries[{card}] = where[{card}], book[{key}], {binding}", pos),
        (" out[move] = binding", pos),
    ]


def write_move(code: Expressions, number: int, sealed: bool) -> None:
    """`taken` holds the cards that the player has already picked in a sealed question."""
    move = code.rules.moves[number]
    cards = [choice.slot for choice in move.choices if choice.source.type == m.CARDS]
    guards = {slot: [f"v{slot} in taken"] * sealed for slot in cards}
    key, binding = f"({number}, {_key(move.choices)})", f"({number}, {_values(move.choices)})"
    last = f"out[book[{key}]] = {binding}"
    if move.performs is not None:
        guards[move.performs].append(f"v{move.performs} not in ways")
        last = f"ways[v{move.performs}](g, v0, v{move.performs}, event, {key}, {binding}, book, out)"
    lister = _Lister(code, move, guards, calls=move.performs is not None)
    cached = code.writer.options.caches and len(cards) == 1 and move.performs is None
    if cached and lister.fixed_by_first_card():
        body = _from_pieces(lister, number, last, move.pos)
    elif cached and len(move.choices) == 1:
        body = _from_entries(lister, number, key, binding, move.pos)
    else:
        body = lister.lines(last)
    code.writer.function(f"m{number}(g, v0, taken, book, out, ways=PLAYS, event=None)", body, move.pos)


def write_way(code: Expressions, number: int) -> None:
    way = code.rules.ways[number]
    event = "_" if way.answers is None else "v2"
    chosen = f"({number}, {'' if way.answers is None else 'v2, '}{_values(way.choices)})"
    last = f"out[book[key + ({number}, {_key(way.choices)})]] = binding + ({chosen},)"
    lister = _Lister(code, way, {}, calls=False)
    header = f"w{number}(g, v0, v1, {event}, key, binding, book, out)"
    code.writer.function(header, lister.lines(last), lister.pos)


def write_question(code: Expressions, moves: tuple[int, ...]) -> str:
    """Gives the name of the function that lists all these moves."""
    if len(moves) == 1:
        return f"m{moves[0]}"
    name = code.writer.fresh("q")
    body: list[Line] = [
        (
            f"out[book[{n},]] = ({n},)"
            if is_free(code.rules.moves[n])
            else f"m{n}(g, seat, taken, book, out)",
            None,
        )
        for n in moves
    ]
    code.writer.function(f"{name}(g, seat, taken, book, out)", body, None)
    return name
