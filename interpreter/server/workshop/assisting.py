"""Help at the cursor and beside the text, from the language server's code and the language's manual."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from interpreter.server.messages import Refused
from interpreter.server.workshop.variant import Variant
from rulelang.editor.cursor import cursor_for_typing
from rulelang.editor.lexer import coloured
from rulelang.files import lookup

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

    from rulelang.editor.features import Features

Data = dict[str, Any]
_MOST_COMPLETIONS = 40
# In a checkout, and where the wheel puts it.
_MANUALS = [lookup.SHIPPED.parent / folder / "language.md" for folder in ("rulelang/docs", "docs")]


def colours(lines: Sequence[str]) -> Data:
    return {"lines": [coloured(line) for line in lines]}


@lru_cache(maxsize=2)
def _cached_features(variant: Variant) -> Features:
    from rulelang.editor.features import Features  # The protocol's types are slow to import.
    from rulelang.editor.positions import Ruler
    from rulelang.editor.project import Project

    ruler = Ruler(lambda text: len(text.encode("utf-16-le")) // 2)
    return Features(Project(variant.source, {}, within=variant.folder), ruler, lambda source: source.name)


def _features(variant: Variant) -> Features:
    if _cached_features(variant).project.changed_on_disk():
        _cached_features.cache_clear()
    return _cached_features(variant)


def complete(variant: Variant, line: int, character: int) -> Data:
    """Lines and characters count from 0, as in a browser. `start` is where the typed word begins."""
    from lsprotocol import types as lsp

    features, position, found, start = _features(variant), lsp.Position(line, character), [], character
    typing = cursor_for_typing(features.ruler.pos(features.source, position))
    if not typing or not (typing[0].in_text or typing[0].expected()):
        return {"start": start, "items": []}  # It may be prose, whose recipes the list would cover.
    before = [*variant.text.split("\n")[line : line + 1], ""][0].encode("utf-16-le")
    for item in features.completions(position):
        assert isinstance(item.text_edit, lsp.TextEdit)
        start = item.text_edit.range.start.character
        typed = before[2 * start : 2 * character].decode("utf-16-le", "ignore").lower()
        words = f"_{item.label} {(item.detail or '').partition(chr(34))[2]}".lower().replace(" ", "_")
        if f"_{typed}" in words:
            entry = {"text": item.text_edit.new_text, "detail": item.detail, "about": item.documentation}
            found.append((not item.label.lower().startswith(typed), entry))
    found.sort(key=lambda pair: pair[0])
    return {"start": start, "items": [entry for _, entry in found[:_MOST_COMPLETIONS]]}


def hover(variant: Variant, line: int, character: int) -> Data:
    from lsprotocol import types as lsp

    features = _features(variant)
    position = lsp.Position(line, character)
    is_link = any(link.pos.line == line + 1 for link in variant.file.links)
    found = None if is_link else features.hover(position, markdown=False)
    if not found:
        return {}
    assert isinstance(found.contents, lsp.MarkupContent)
    place = features.definition(position)
    return {
        "text": found.contents.value,
        "place": place and {"file": Path(place.uri).name, "line": place.range.start.line + 1},
    }


def sources(variant: Variant) -> Data:
    """The files that it extends: the game and its editions first, the latest of them on top."""
    layers = variant.load_or_base().loaded.merged.layers
    files = [layer.file for layer in reversed(layers) if layer.file.source.name != variant.source.name]
    return {
        "files": [
            {"name": Path(file.source.name).name, "lines": [coloured(line) for line in file.source.lines]}
            for file in sorted(files, key=lambda file: file.heading is None)
        ]
    }


@cache
def reference() -> Data:
    """The manual's blocks, each as a tree like that of a card."""
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    path = next((path for path in _MANUALS if path.is_file()), None)
    if path is None:
        raise Refused("The reference was not installed with this copy of rulelang.")
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").parse(path.read_text(encoding="utf-8"))
    return {"blocks": [_tree(node) for node in SyntaxTreeNode(tokens).children]}


def _tree(node: SyntaxTreeNode) -> Any:
    if node.type in ("fence", "code_block"):
        return ["pre", "", *(["span", role, text] for role, text in coloured(node.content.rstrip()))]
    if node.type in ("text", "softbreak"):
        return node.content or " " * (node.type == "softbreak")
    if node.type == "code_inline":
        return ["code", "", node.content]
    tag = "span" if node.type in ("inline", "link", "image") or node.hidden else node.tag
    return [tag, "", *map(_tree, node.children)]
