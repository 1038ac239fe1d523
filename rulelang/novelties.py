"""The cards, moves and rules that a variant adds or changes: what a tool must cover to report no fault."""

from __future__ import annotations

from attrs import field, frozen

from rulelang.differences import Difference, base_of, differences
from rulelang.loader import Loaded
from rulelang.source import Label, Pos, fold

_KINDS_THAT_RUN = ("card", "move", "rule", "step", "event", "define", "result")


@frozen
class Novelty:
    kind: str  # card, move, rule, step, event, define or result
    name: str
    title: str
    added: bool  # Otherwise the base has it too, in another form.
    pos: Pos = field(eq=False, repr=False)  # The last line that names the part.

    @property
    def label(self) -> str:
        """The part as procedures and coverage name it, such as `card jail`."""
        return Label(self.kind, "" if self.kind == "result" else self.name)


def _affects_play(difference: Difference) -> bool:
    """A card's text counts, as a changed setting shows in the cards that use it only through their texts."""
    wording = {"title", "rulings"} if difference.kind == "card" else {"text", "rulings"}
    return difference.change == "added" or any(each.aspect not in wording for each in difference.details)


def novelties_between(before: Loaded, after: Loaded) -> list[Novelty]:
    """Cards first, then moves, then the rest; in each group, the added before the changed."""
    in_deck = {fold(card.name) for card in after.ruleset.cards if card.copies}
    found = [
        Novelty(each.kind, each.name, each.title, each.change == "added", each.pos)
        for each in differences(before, after)
        if each.kind in _KINDS_THAT_RUN
        and _affects_play(each)
        and (each.kind != "card" or fold(each.name) in in_deck)
    ]
    return sorted(found, key=lambda each: (_KINDS_THAT_RUN.index(each.kind), not each.added))


def variant_base(loaded: Loaded) -> Loaded | None:
    """What a variant builds on. None for a game, and for a shipped edition, which is a game of its own."""
    shipped_game = all(layer.base and layer.shipped for layer in loaded.merged.layers)
    return None if shipped_game and not loaded.overrides else base_of(loaded)


def novelties(loaded: Loaded) -> list[Novelty]:
    """Those of a variant against the game or edition that it builds on."""
    base = variant_base(loaded)
    return novelties_between(base, loaded) if base else []
