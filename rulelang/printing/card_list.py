"""Writes a game's cards as a list for a spreadsheet, which `change cards from "FILE"` reads back."""

from __future__ import annotations

import csv
import io
import re
from typing import TYPE_CHECKING, Any

from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.files.sheets import FORMULA
from rulelang.ir import model as m
from rulelang.parsing.tokens import quote
from rulelang.printing.lines import flat
from rulelang.printing.values import between_quotes, cell, lifted
from rulelang.source import fold

if TYPE_CHECKING:
    from rulelang.loader import Loaded


def card_list(loaded: Loaded, separator: str = ",") -> str:
    """A row for each card, with what it takes from its kinds filled in. What a card does is left out."""
    cx, ruleset = loaded.context, loaded.ruleset
    traits = [*ruleset.traits, m.Variable("text", m.TEXT, "")]
    has_trait_kind = any(fold(trait.name) == "kind" for trait in traits)
    table = [["name", "is" if has_trait_kind else "kind", *(trait.name for trait in traits)]]
    settings = {fold(setting.name) for setting in ruleset.settings}
    for symbol, card in zip(cx.all("card"), ruleset.cards, strict=True):
        if card.removed:
            continue
        lines = declarations.inherited(cx, symbol)
        row = [card.name, ", ".join(map(str, symbol.part.parents or ()))]
        for trait, value in zip(traits, (*card.traits, card.text), strict=True):
            entry: s.Entry | None = lines.get(("entries", fold(trait.name)))
            row.append(_formula(entry, trait.type, settings) or _value(ruleset, trait, value))
        table.append(row)
    out = io.StringIO()
    # Everything is quoted, so that no part of a cell becomes one of its own under another separator.
    csv.writer(out, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(map(_harmless, r) for r in table)
    return out.getvalue()


def _formula(entry: s.Entry | None, type: m.Type, settings: set[str]) -> str:
    """A line as it is written, if its value should go on following a setting or, in a text, a trait."""
    names = {node.key for node in s.walk(entry.value) if isinstance(node, s.Name)} if entry else set()
    if not entry or "usual" in names or not (names if type == m.TEXT else names & settings):
        return ""
    if type != m.TEXT:
        return flat(cell(entry.value))
    node = lifted(entry.value)
    if isinstance(node, s.Text):
        return _unquoted(node)
    nested = any(isinstance(each, s.Text) and each.holes for each in s.walk(node))
    return "" if nested else _unquoted(s.Text(node.pos, ("", ""), (node,)))


def _unquoted(text: s.Text) -> str:
    """A cell needs no escape for a quote or a line break."""
    return "".join(each if at % 2 else _as_cell(each) for at, each in enumerate(between_quotes(text)))


def _as_cell(escaped: str) -> str:
    return re.sub(r"\\(.)", lambda found: {'"': '"', "n": "\n"}.get(found[1], found[0]), escaped)


def _value(ruleset: m.Ruleset, trait: m.Variable, value: Any) -> str:
    if trait.type == m.TEXT:
        return _as_cell(quote(value)[1:-1])
    if value is None or value == ():
        return "" if value == trait.value else "nothing"
    return _literal(ruleset, trait.type, value)


def _literal(ruleset: m.Ruleset, type: m.Type, value: Any) -> str:
    if type.many or type == m.SORT:
        return ", ".join(_literal(ruleset, m.CARD if type == m.SORT else type.item, item) for item in value)
    if type.kind == "row":
        return ruleset.tables[type.of].rows[int(value)]
    if type == m.CARD:
        return ruleset.cards[int(value)].name
    return quote(value) if type == m.TEXT else ("yes" if value else "no") if type == m.TRUTH else str(value)


def _harmless(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) and not re.fullmatch(r"-[0-9]+", text) else text
