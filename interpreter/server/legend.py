"""What a page needs to draw any position of one ruleset. It is sent once, and holds nothing of the game."""

from __future__ import annotations

from collections.abc import Sequence
from html.parser import HTMLParser
from typing import Any

from interpreter.game import Rules
from interpreter.looks import Looks
from interpreter.rulebook import card_html
from rulelang.ir import model as m

Node = list[Any]  # A tag, its classes, and then its children: nodes and texts.
_VOID = ("br", "hr", "wbr")


class _Tree(HTMLParser):
    """The page makes its elements one by one and never parses markup, so a card goes to it as a tree."""

    def __init__(self) -> None:
        super().__init__()
        self.open: list[Node] = [[]]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.open[-1].append(node := [tag, dict(attrs).get("class") or ""])
        if tag not in _VOID:
            self.open.append(node)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _VOID:
            self.open.pop()

    def handle_data(self, data: str) -> None:
        if data.strip() or "\n" not in data:
            self.open[-1].append(data)


def card_tree(looks: Looks, name: str | None) -> Node:
    tree = _Tree()
    tree.feed(card_html(looks, name))
    tree.close()
    return list(tree.open[0][0])


def labels(ruleset: m.Ruleset, choices: Sequence[m.Choice]) -> list[str]:
    """What to call each argument. A name such as `c` says less than its type does."""

    def label(name: str, type: m.Type) -> str:
        return name if len(name) > 2 else ruleset.tables[type.of].name if type.kind == "row" else type.kind

    return [label(choice.name, choice.source.type) for choice in choices]


def _way(ruleset: m.Ruleset, way: int | None) -> list[str]:
    return [] if way is None else labels(ruleset, ruleset.ways[way].choices)


def legend(rules: Rules, looks: Looks) -> dict[str, Any]:
    ruleset = rules.ruleset
    settings = {setting.name: setting.value for setting in ruleset.settings}
    cards = {card.name: card for card in ruleset.cards}
    owners: list[m.Move | m.Way] = [*ruleset.moves, *ruleset.ways]
    arguments = dict.fromkeys(label for each in owners for label in labels(ruleset, each.choices))
    return {
        "title": looks.title,
        "unit": looks.unit,
        "back": card_tree(looks, None),
        "cards": [
            {
                "name": name,
                "title": face.title,
                "text": face.text,
                "worth": face.worth,
                "symbol": face.symbol,
                "usable": cards[name].play is not None or cards[name].answer is not None,
                "families": [family.name for family in face.families],
                "design": card_tree(looks, name),
                "play": _way(ruleset, cards[name].play),
                "answer": _way(ruleset, cards[name].answer),
            }
            for name, face in looks.faces.items()
        ],
        "rows": [
            {"name": row.name, "title": row.title, "paint": row.paint, "mark": row.mark}
            for row in looks.families.values()
        ],
        "zones": [
            {
                "name": zone.name,
                "title": looks.zone(zone.name).title,
                "titles": [
                    looks.zone(f"{zone.name}[{row}]").title
                    for row in (() if zone.index is None else ruleset.tables[zone.index].rows)
                ],
                "text": looks.text("zone", zone.name),
                "owned": zone.owned,
                "sight": zone.sight,
                "rows": None if zone.index is None else ruleset.tables[zone.index].rows,
            }
            for zone in ruleset.zones
        ],
        # A player's own copy of a setting is worth showing only once it differs from the usual value.
        "counters": [
            {"name": each.name, "text": looks.counter(each.name).text, "owned": each.owned}
            | {"title": looks.counter(each.name).title, "hidden": each.name in looks.hidden_counters}
            | ({"usual": settings[each.name]} if each.name in settings else {})
            for each in ruleset.counters
        ],
        "verbs": [
            {
                "name": move.verb,
                "title": looks.heading("move", move.verb),
                "text": looks.text("move", move.verb),
                "anytime": move.anytime,
                "performs": move.performs is not None,
                "choices": labels(ruleset, move.choices),
            }
            for move in ruleset.moves
        ],
        "labels": [{"name": name, "title": looks.language.name("value", name)} for name in arguments],
        "names": [
            {"name": each.name, "title": looks.word("name", each.name)}
            for each in ruleset.names
            if each.name not in cards
        ],
        "events": [{"name": event.name, "text": looks.text("event", event.name)} for event in ruleset.events],
    }
