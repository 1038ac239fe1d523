"""The hints that a rules file may give to bots and front ends: what each takes, and what it gives."""

from rulelang.ir import model as m

ROW = m.Type("row")  # A row of whichever table the rules choose.
FIGURE = "figure_"  # A hint whose name starts so is a number that studies take at the end of each game.

HINTS: dict[str, tuple[tuple[m.Type, ...], m.Type]] = {
    "score": ((m.PLAYER,), m.NUMBER),  # How well a player stands. Bots try to raise it.
    "owed": ((m.PLAYER,), m.NUMBER),  # What the cards that the player now picks should be worth.
    "unit": ((), m.TEXT),  # What follows an amount.
    "worth": ((m.CARD,), m.NUMBER),  # The number on a card, which front ends add up.
    "corner": ((m.CARD,), m.TEXT),  # What stands in a card's corner instead of its worth.
    "symbol": ((m.CARD,), m.TEXT),  # The picture on a card: an emoji, or a few characters.
    "tint": ((m.CARD,), m.TEXT),  # The colour of a card, as #rrggbb.
    "families": ((m.CARD,), ROW.listed),  # The colours or suits that a card belongs to.
    "paint": ((ROW,), m.TEXT),  # The colour of a family and of its zones, as #rrggbb.
    "mark": ((ROW,), m.TEXT),  # A symbol for a family, so that colour is not the only cue.
    "ladder": ((ROW,), m.NUMBERS),  # What 1, 2, … cards of a family bring in.
    "ladder_title": ((m.CARD,), m.TEXT),  # The heading of the ladders on a card; none are shown without one.
    "goal": ((m.ZONE,), m.NUMBER),  # The progress that completes a zone.
    "progress": ((m.ZONE,), m.NUMBER),
    "total": ((m.ZONE,), m.NUMBER),  # The amount shown beside a zone.
    "hidden_counters": ((), m.TEXT.listed),  # The names of counters that a table need not show.
}
