"""The hints that a rules file may give to bots and front ends: what each takes, and what it gives."""

from rulelang import model as m

HINTS: dict[str, tuple[tuple[m.Type, ...], m.Type]] = {
    "score": ((m.PLAYER,), m.NUMBER),  # How well a player stands. Bots try to raise it.
    "worth": ((m.CARD,), m.NUMBER),  # The number on a card, which front ends add up.
}
