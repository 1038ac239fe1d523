"""What has happened, as one player saw it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from interpreter.game import Game
from interpreter.looks import looks
from interpreter.saves import Record
from interpreter.story import Happening
from interpreter.terminal.questions import is_kind
from rulelang.diagnostics import listing, plural


def told(record: Record, at: int, player: str | None) -> list[Happening]:
    """The happenings that led to the position `at`."""
    found = [each for each in record.positions[at].story.told_to(player) if each.kind != "move"]
    if not at or any(each.kind == "say" for each in found):
        return found
    # The rules have no sentence for this move, so the table speaks.
    before, after = record.positions[at - 1 : at + 1]
    mover = "" if is_kind(before, "answers") or is_kind(before, "sealed") else f"{record.moves[at - 1][0]}: "
    changes = listing(_arrivals(before, after, player))
    return [Happening("say", f"{mover}{changes}.")] * bool(changes) + found


def _arrivals(before: Game, after: Game, player: str | None) -> Iterator[str]:
    known, earlier = looks(after.rules), before.view(player)["zones"]
    for key, cards in after.view(player)["zones"].items():
        new = Counter(cards) - Counter(earlier[key])
        if new:
            hidden = new.pop(None, 0)
            names = [f"{count} × " * (count > 1) + known.faces[name].title for name, count in new.items()]
            place = known.zone(key)
            where = f"{place.owner}'s" if place.owner else "the"
            names += [plural(hidden, "card")] * bool(hidden)
            yield f"{listing(names)} to {where} {place.title.lower()}"
