"""Shows the lowered form as text, for tests and for whoever works on an engine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum

from rulelang.ir import model as m
from rulelang.ir.lowered import Block, Do, Expr, Function, Op, Procedure, Program, Stmt

_MOST_SHOWN = 6


def program_text(program: Program) -> str:
    """Sites are left out, since they never change play."""
    parts = [function_text(function, f"f{at}") for at, function in enumerate(program.functions)]
    for letter, procedures in (
        ("p", program.procedures),
        ("m", program.move_listers),
        ("w", program.way_listers),
    ):
        parts += [procedure_text(procedure, f"{letter}{at}") for at, procedure in enumerate(procedures)]
    return "\n".join(parts)


def function_text(function: Function, name: str) -> str:
    cache = f" [{type(function.cache).__name__.lower()}]" if function.cache else ""
    return f"{_heading(name, function.parameters, function.label)}{cache}\n  {_expression(function.value)}\n"


def procedure_text(procedure: Procedure, name: str) -> str:
    heading = _heading(name, list(enumerate(procedure.slots[: procedure.arity])), procedure.label)
    return "".join(f"{line}\n" for line in (heading, *_block(procedure.body, "  ")))


def _heading(name: str, parameters: Sequence[tuple[int, m.Type]], label: str) -> str:
    typed = (f"v{slot}: {type.kind}{'s' * type.many}" for slot, type in parameters)
    return f"{name}({', '.join(typed)})" + f" {label}" * bool(label)


def _value(value: object) -> str:
    if isinstance(value, Enum):
        return value.name.lower()
    if isinstance(value, tuple | frozenset):
        items = sorted(value) if isinstance(value, frozenset) else value
        return " ".join([*map(_value, items[:_MOST_SHOWN]), *["…"] * (len(items) > _MOST_SHOWN)])
    return repr(value)


def _node(node: Expr | Stmt) -> str:
    """`op[value]!check(arguments)`."""
    value = "" if node.value is None else f"[{_value(node.value)}]"
    check = f"!{node.check.failure.name.lower()}" if node.check else ""
    args = f"({', '.join(map(_expression, node.args))})" if node.args else ""
    return f"{node.op.name.lower()}{value}{check}{args}"


def _expression(expr: Expr) -> str:
    if expr.op in (Op.REACH, Op.EXPLAIN):
        return _expression(expr.args[0])
    if expr.op is Op.CONST:
        return f"[{_value(expr.value)}]" if expr.type.many else _value(expr.value)
    return f"v{expr.value}" if expr.op is Op.LOCAL else _node(expr)


def _block(block: Block, indent: str) -> Iterator[str]:
    for line in block:
        if line.op in (Do.REACH, Do.TRACE):
            continue
        kept = " ".join(f"v{slot}" for slot in line.pause.live) if line.pause else ""
        yield (
            indent
            + _node(line)
            + (f"  pause {line.pause.position}{kept and ' keeps '}{kept}" if line.pause else "")
        )
        yield from _block(line.body, indent + "  ")
        if otherwise := list(_block(line.otherwise, indent + "  ")):
            yield from (f"{indent}else", *otherwise)
