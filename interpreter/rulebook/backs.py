"""The backs of printed cards. Those that start in one zone share a back, and each zone has its own."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from interpreter.game import Rules
from interpreter.looks import looks
from interpreter.rulebook._templates import TEMPLATES
from interpreter.rulebook.fitting import Box
from interpreter.rulebook.pictures import Pictures, home_zones

_ACROSS = 3
_SHADES = 6  # As many as printing.css has. Past them, the zone's title alone tells backs apart.
_WORDS = Box(40, 30, (5,), weight=1.1)


def backs_html(rules: Rules, pictures: Pictures) -> dict[str, Markup]:
    """The back of each card, by the card's name."""
    shown, homes, ruleset = looks(rules), home_zones(rules.ruleset), rules.ruleset
    backs = {
        home: TEMPLATES.get_template("back.html").render(
            title=_WORDS.cut(shown.title),
            zone=_WORDS.cut(shown.zone(home).title) if len(homes) > 1 else "",
            shade=number % _SHADES,
            picture=pictures.backs.get(home),
        )
        for number, home in enumerate(homes)
    }
    return {card.name: Markup(backs[ruleset.zones[card.home].name]) for card in ruleset.cards if card.copies}


def mirrored(sheet: Sequence[str]) -> list[str | None]:
    """The places of a sheet that has been turned over on its long edge. None is an empty place."""
    places = [*sheet, *[None] * (-len(sheet) % _ACROSS)]
    return [name for at in range(0, len(places), _ACROSS) for name in reversed(places[at : at + _ACROSS])]
