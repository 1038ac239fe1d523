"""Places to start from: the recipes and the parts of the game, and the lines that their forms give."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from attrs import asdict

from interpreter.authoring.browsing import Browser
from interpreter.authoring.matching import best_matches
from interpreter.authoring.recipes import recipe_named, recipes_for
from interpreter.server.workshop import showing
from interpreter.server.workshop.variant import Variant
from rulelang.editor.outline import Item, outline
from rulelang.source import Source, fold

Data = dict[str, Any]


def _key(item: Item) -> tuple[str, str]:
    return "setting" if item.kind == "set" else item.kind, fold(item.name)


def _blocks(source: Source) -> dict[tuple[str, str], Item]:
    return {_key(item): item for item in outline(source)}


def recipes(variant: Variant) -> Data:
    loaded = variant.load_or_base().loaded
    return {
        "game": loaded.ruleset.title,
        "recipes": [
            {
                "kind": "recipe",
                "name": recipe.name,
                "group": "card" if recipe.card else "rule",
                "title": recipe.title,
                "text": recipe.description,
                "blanks": [asdict(blank) for blank in recipe.blanks(loaded)],
            }
            for recipe in recipes_for(loaded)
        ],
    }


def topics(variant: Variant) -> Data:
    """`line` is where the text already has a block for a part. A second block would clash with it."""
    rules, own = variant.load_or_base(), _blocks(variant.source)
    found: list[Data] = []
    for topic in Browser(rules.loaded).topics():
        item = own.get((topic.kind, fold(topic.name)))
        found.append(asdict(topic) | {"line": item.first.line if item and item.kind != "set" else None})
    names = [topic["name"] for topic in found if topic["kind"] == "card"]
    return {"game": rules.title, "topics": found, **showing.cards(rules, names)}


def nearest(variant: Variant, sentence: str, cards_only: bool = False) -> list[Data]:
    """The recipes, settings and cards that a sentence may be asking for."""
    loaded = variant.load_or_base().loaded
    texts = {
        ("recipe", each.name, each.title): f"{each.title}. {each.title}. {each.description} {each.phrases}"
        for each in recipes_for(loaded)
        if each.card or not cards_only
    }
    for topic in () if cards_only else Browser(loaded).topics():
        if topic.kind == "setting":
            texts[topic.kind, topic.name, topic.title] = f"{topic.title}. {topic.text}"
        elif topic.kind == "card" and fold(topic.title) in fold(sentence):
            texts[topic.kind, topic.name, topic.title] = topic.title
    return [
        {"kind": kind, "name": name, "title": title} for kind, name, title in best_matches(sentence, texts)
    ]


def compose(variant: Variant, kind: str, name: str, values: Mapping[str, str]) -> Data:
    """The lines for a form, the blocks of the text that they take the place of, and any card that results."""
    loaded, own = variant.load_or_base().loaded, _blocks(variant.source)
    if kind == "recipe":
        text = recipe_named(name, loaded).filled(loaded, values, {name for _, name in own})
    else:
        text = Browser(loaded).change(kind, name, values)
    new = _blocks(Source("", text))
    replaced = [own[key] for key, item in new.items() if item.kind == "set" and key in own]
    cards = [item.name for item in new.values() if item.kind == "card"] or [name] * (kind == "card")
    settings = [item for item in replaced if item.kind == "set"]
    return {"text": text, "replaces": _spans(settings), **_drawn(variant, text, settings, cards)}


def _drawn(variant: Variant, text: str, replaced: list[Item], names: list[str]) -> Data:
    gone = {number for first, last in _spans(replaced) for number in range(first, last + 1)}
    kept = [line for number, line in enumerate(variant.source.lines, 1) if number not in gone]
    return showing.cards_of(variant, "\n".join([*kept, text]), text, names) if names else {"cards": []}


def removal(variant: Variant, kind: str, name: str) -> Data:
    """What the text itself declares is deleted, with the settings that were made for it."""
    own = _blocks(variant.source)
    item = own.get((kind, fold(name)))
    if item and item.detail == kind:
        helpers = [each for (_, key), each in own.items() if key.startswith(f"{fold(name)}_")]
        return {"text": "", "replaces": _spans([item, *(each for each in helpers if each.kind == "setting")])}
    return {"text": f"remove {kind} {name}\n", "replaces": _spans([item] if item else [])}


def _spans(items: list[Item]) -> list[tuple[int, int]]:
    return sorted((item.first.line, item.last.line) for item in items)
