"""Every message that a player can meet, as a gettext template: the product's own, and those of some rules."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog

from interpreter.server.legend import labels
from interpreter.server.phrases import PHRASES
from interpreter.terminal.help import COMMANDS
from interpreter.translation.files import key_of
from interpreter.translation.language import PLACEHOLDER
from rulelang import syntax as s
from rulelang.ir import model as m
from rulelang.ir.texts import IS_OUT, MISSES, Template, escaped
from rulelang.loader import Loaded
from rulelang.source import Pos

_ROOT = Path(__file__).parent
_TEMPLATE_CALL = re.compile(r"language\.tr\('([^']*)'")
_WORDED_HINTS = ("unit", "corner", "ladder_title")
_NAMED = ("zone", "counter", "setting", "table", "kind", "move", "event", "step", "rule")


def _add(
    catalog: Catalog, id: str | tuple[str, str], pos: Pos | None = None, context: str | None = None
) -> None:
    places = [(pos.file_name, pos.line)] if pos else []
    if known := catalog.get(id, context):
        known.id = id if isinstance(id, tuple) else known.id
    else:
        known = catalog.add(id, locations=places, context=context)
    known.flags.clear()  # Babel takes `%` and braces for Python's formats, which an editor would then check.


def _calls(code: str) -> Iterator[str | tuple[str, str]]:
    """The messages of the calls of `Language.tr` and `Language.trn`."""
    calls = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        words = [str(arg.value) for arg in call.args if isinstance(arg, ast.Constant)]
        if words and isinstance(call.func, ast.Attribute) and call.func.attr in ("tr", "trn"):
            yield words[0] if call.func.attr == "tr" else (words[0], words[1])


def add_product(catalog: Catalog) -> None:
    found: list[str | tuple[str, str]] = [IS_OUT.message, MISSES.message]
    for noun in ("card", "player", "number", "kind of card"):  # The default prompts of `ask … to choose`.
        found += [f"Choose a {noun}", f"Choose {{count}} {noun}", f"Choose {{fewest}} to {{count}} {noun}"]
        found += [(each, each) for each in (f"{found[-2]}s", f"{found[-1]}s")]
    for path in sorted(_ROOT.rglob("*.py")):
        if re.search(r"\.trn?\(", code := path.read_text("utf-8")):
            found += _calls(code)
    for path in sorted((_ROOT / "rulebook" / "templates").glob("*.html")):
        found += _TEMPLATE_CALL.findall(path.read_text("utf-8"))
    for id in (*found, *PHRASES.values(), *(what for _, what in COMMANDS.values())):
        _add(catalog, id)
    for verb in ("choose", "done", "pass"):
        _add(catalog, verb, context="move")


def _texts(loaded: Loaded) -> Iterator[tuple[str, Pos | None]]:
    ruleset = loaded.ruleset
    for heading in filter(None, (layer.file.heading for layer in loaded.merged.layers)):
        yield from ((escaped(text), heading.pos) for text in (heading.title, heading.description))
    for part in loaded.merged.parts:
        if part.kind != "always" and (part.kind != "hint" or part.name.key in _WORDED_HINTS):
            for text in (node for node in s.walk(part) if isinstance(node, s.Text)):
                written = text.written or (hole.pos.text for hole in text.holes)
                yield Template.of(text.pieces, written).message, text.pos
    # What the rules leave to a default: titles that are made of names, and prompts.
    titles: list[tuple[str, Pos | None]] = [(card.title, card.pos) for card in ruleset.cards]
    titles += [(title, None) for table in ruleset.tables for title in table.titles]
    titles += [(each.title, None) for each in ruleset.names]
    titles += [(each.title, each.pos) for each in ruleset.events]
    yield from ((escaped(title), pos) for title, pos in titles if title not in loaded.context.texts.filled)
    for prompt in (each.prompt for each in ruleset.questions if each.prompt):
        yield prompt.value.message if prompt.args else escaped(prompt.value), prompt.pos


def _names(loaded: Loaded) -> Iterator[tuple[str, str, Pos | None]]:
    ruleset = loaded.ruleset
    yield from ((part.kind, part.name.text, part.pos) for part in loaded.merged.parts if part.kind in _NAMED)
    yield from (("event", each.name, each.pos) for each in ruleset.events if each.pos and not each.title)
    # The arguments of moves, and the numbers that are told by their names.
    values = [label for each in ruleset.offers for label in labels(ruleset, each.choices)]
    fields = (field for event in ruleset.events if not event.sentence for field in event.fields)
    values += [field.name for field in fields if field.type == m.NUMBER and field.required]
    values += [each.name for each in ruleset.traits[m.COPIES + 1 :]] + [each.name for each in ruleset.columns]
    yield from (("value", name, None) for name in values if name != "title")


def add_rules(catalog: Catalog, loaded: Loaded) -> None:
    for id, pos in _texts(loaded):
        if any(map(str.isalpha, PLACEHOLDER.sub("", id))):
            template = loaded.context.texts.templates.get(id)
            _add(catalog, (id, id) if template and template.counted is not None else id, pos)
    for kind, name, pos in _names(loaded):
        _add(catalog, name.replace("_", " "), pos, kind)


def template(*rules: Loaded, product: bool = True) -> Catalog:
    catalog = Catalog()
    for loaded in rules:
        add_rules(catalog, loaded)
    if product:
        add_product(catalog)
    return catalog


def without(catalog: Catalog, keys: set[tuple[str | None, str]]) -> Catalog:
    for message in [each for each in catalog if each.id and key_of(each) in keys]:
        catalog.delete(message.id, message.context)
    return catalog
