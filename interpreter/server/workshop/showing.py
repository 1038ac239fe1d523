"""Cards and pages of a variant, as the workshop shows and prints them."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from interpreter import rulebook
from interpreter.game import Rules
from interpreter.looks import looks
from interpreter.server.legend import card_tree
from interpreter.server.workshop.variant import Variant
from rulelang.diagnostics import RulesError
from rulelang.differences import base_of, differences

Data = dict[str, Any]
_MOST_DRAWN = 12


def cards(rules: Rules, names: Sequence[str]) -> Data:
    shown = looks(rules)
    faces = [shown.faces[name] for name in names if name in shown.faces]
    return {
        "cards": [
            {
                "name": face.name,
                "title": face.title,
                "copies": face.copies,
                "design": card_tree(shown, face.name),
            }
            for face in faces
        ],
        "css": rulebook.card_css(shown),
    }


def changed_cards(rules: Rules) -> Data:
    """The new ones first, and of those the last to be written."""
    base = base_of(rules.loaded)
    found = [each for each in differences(base, rules.loaded) if each.kind == "card"] if base else []
    found = sorted(
        found, key=lambda each: (each.change != "added", -each.pos.line * (each.change == "added"))
    )
    names = [each.name for each in found if each.change != "removed"]
    return cards(rules, names[:_MOST_DRAWN]) | {"more": max(0, len(names) - _MOST_DRAWN)}


def cards_of(variant: Variant, whole: str, addition: str, names: Sequence[str]) -> Data:
    """Cards as they would be with an addition: in the whole text, or alone if the rest has errors."""
    links = dict.fromkeys(link.pos.source_line for link in variant.file.links)
    for text in (whole, "\n".join([*links, addition])):
        with contextlib.suppress(RulesError):
            return cards(evolve(variant, text=text).load(), names)
    return {"cards": []}


def printed(variant: Variant, what: str, paper: str) -> str:
    """A page to print: the `rulebook`, or the `cards` that somebody who has the game lacks."""
    rules = variant.load()
    if what == "rulebook":
        return rulebook.rulebook_html(rules, paper=paper)
    return rulebook.cards_html(rules, paper, changed=base_of(rules.loaded) is not None)
