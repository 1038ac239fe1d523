"""Writes the functions that list legal moves: a loop for each choice, with the conditions between.

A lister adds to `out`, a dict from each move's key to its binding (see state.py).
"""

from __future__ import annotations

from interpreter.compiler.analysis import free_slots
from interpreter.compiler.expressions import Expressions
from interpreter.compiler.writer import Line
from rulelang import model as m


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


def _key(choices: tuple[m.Choice, ...]) -> str:
    return "".join(
        f"KINDS[v{each.slot}], g.where[v{each.slot}], " if each.source.type == m.CARDS else f"v{each.slot}, "
        for each in choices
    )


def _values(choices: tuple[m.Choice, ...]) -> str:
    return "".join(f"v{each.slot}, " for each in choices)


def _loops(
    code: Expressions, owner: m.Move | m.Way, guards: dict[int, list[str]], last: str, calls: bool
) -> list[Line]:
    lines: list[Line] = []
    for depth, conditions in enumerate(stages(owner.choices, owner.conditions)):
        indent, skip = " " * depth, "continue" if depth else "return"
        if depth:
            choice = owner.choices[depth - 1]
            items = code.items(choice.source, nested=depth < len(owner.choices) - 1 + calls)
            lines.append((f"{indent[1:]}for v{choice.slot} in {items}:", choice.source.pos))
            lines += [(indent + guard, choice.source.pos) for guard in guards.get(choice.slot, ())]
        for condition in conditions:
            part = condition.name if condition.name.startswith("rule ") else code.part
            reach = code.writer.reach("refusal", part, condition.pos) if condition.name else None
            lines.append(
                (
                    f"{indent}if not {code(condition.test)}: {f'{reach}; ' if reach else ''}{skip}",
                    condition.pos,
                )
            )
    pos = code.rules.procedures[owner.procedure].pos
    if len(owner.choices) > 1:
        lines.append((" " * len(owner.choices) + "if len(out) > LIST_LENGTH: raise too_long()", pos))
    return [*lines, (" " * len(owner.choices) + last, pos)]


def write_move(code: Expressions, number: int, sealed: bool) -> None:
    """`taken` holds the cards that the player has already picked in a sealed question."""
    move = code.rules.moves[number]
    code.part = code.rules.procedures[move.procedure].label
    cards = [choice.slot for choice in move.choices if choice.source.type == m.CARDS]
    guards = {slot: [f"if v{slot} in taken: continue"] * sealed for slot in cards}
    key, binding = f"({number}, {_key(move.choices)})", f"({number}, {_values(move.choices)})"
    last = f"out[{key}] = {binding}"
    if move.performs is not None:
        guards[move.performs].append(f"if v{move.performs} not in ways: continue")
        last = f"ways[v{move.performs}](g, v0, v{move.performs}, event, {key}, {binding}, out)"
    body = _loops(code, move, guards, last, calls=move.performs is not None)
    code.writer.function(f"m{number}(g, v0, taken, out, ways=PLAYS, event=None)", body, move.pos)


def write_way(code: Expressions, number: int) -> None:
    way = code.rules.ways[number]
    procedure = code.rules.procedures[way.procedure]
    code.part = procedure.label
    event = "_" if way.answers is None else "v2"
    chosen = f"({number}, {'' if way.answers is None else 'v2, '}{_values(way.choices)})"
    last = f"out[key + ({number}, {_key(way.choices)})] = binding + ({chosen},)"
    body = _loops(code, way, {}, last, calls=False)
    code.writer.function(f"w{number}(g, v0, v1, {event}, key, binding, out)", body, procedure.pos)


def write_question(code: Expressions, name: str, moves: tuple[int, ...]) -> None:
    body: list[Line] = [(f"m{move}(g, seat, taken, out)", None) for move in moves]
    code.writer.function(f"{name}(g, seat, taken, out)", body, None)
