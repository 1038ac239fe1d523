"""The LALR tables that Lark makes of grammar.lark.

They are cached as plain data, because importing Lark takes longer than parsing a whole game.
"""

from __future__ import annotations

import contextlib
import marshal
import sys
from importlib.util import source_hash
from pathlib import Path
from typing import NamedTuple

import platformdirs

GRAMMAR = Path(__file__).parent.with_name("grammar.lark")
STARTS = ["start", "hole", "lone_cell"]
_CHECKSUM_BYTES = 8

# The rule's symbol, the length of its right side, its alias or else its symbol, which of its children are
# `_inlined` rules, and whether a lone child stands for it, as in a `?rule`.
Rule = tuple[str, int, str, tuple[int, ...], bool]


class Tables(NamedTuple):
    actions: list[dict[str, int]]  # By state and symbol: the next state, or `~n` to reduce by rule n.
    rules: list[Rule]
    starts: dict[str, int]  # The first state for each of STARTS.
    terminals: dict[str, str]  # The terminal of each keyword and sign.


def _generate(grammar: str) -> Tables:
    import lark
    from lark.parsers.lalr_analysis import Shift

    made = lark.Lark(grammar, parser="lalr", lexer="basic", start=STARTS, keep_all_tokens=True)
    table = made.parse_interactive(start="start").parser_state.parse_conf.parse_table
    numbers = {rule: number for number, rule in enumerate(made.rules)}
    actions = [
        {
            sys.intern(str(symbol)): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    rules = [
        (
            sys.intern(str(rule.origin.name)),
            len(rule.expansion),
            str(rule.alias or rule.origin.name),
            tuple(at for at, each in enumerate(rule.expansion) if not each.is_term and each.name[0] == "_"),
            rule.options.expand1 and not rule.alias,
        )
        for rule in made.rules
    ]
    terminals = {str(each.pattern.value): sys.intern(str(each.name)) for each in made.terminals}
    return Tables(actions, rules, dict(table.start_states), terminals)


def load() -> Tables:
    """The checksum covers the grammar and this module too, so stale tables count as damaged."""
    grammar = GRAMMAR.read_text(encoding="utf-8")
    inputs = grammar.encode() + Path(__file__).read_bytes()
    name = "grammar-{}.{}.tables".format(*sys.version_info[:2])
    path = platformdirs.user_cache_path("rulelang", appauthor=False) / name
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum == source_hash(inputs + data):
            return Tables(*marshal.loads(data))
    from rulelang.files import writing

    tables = _generate(grammar)
    data = marshal.dumps(tuple(tables))
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        writing.replace(path, source_hash(inputs + data) + data, 0o600)
    return tables
