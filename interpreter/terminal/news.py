"""What has happened, as one player saw it, and how much of it each person has been told."""

from __future__ import annotations

import itertools
from collections import Counter, deque
from collections.abc import Iterator, Sequence

from rich.text import Text

from interpreter.game import Game, Happening
from interpreter.looks import looks
from interpreter.play.record import Record
from interpreter.terminal import hot_seat
from interpreter.terminal.drawing import Painter, zone_words
from interpreter.terminal.questions import is_kind


class News:
    """The player None stands for everybody at a shared screen, who are told what a spectator saw."""

    def __init__(self, painter: Painter, record: Record, people: Sequence[str]) -> None:
        self._painter, self._record = painter, record
        last_moves = {mover: at for at, (mover, _) in enumerate(record.moves, 1)}
        # For each person: the first position whose story they have not been told.
        self._untold = {player: last_moves.get(player, 0) for player in people}
        self._notes: dict[str, dict[int, list[Text]]] = {player: {} for player in people}

    def note(self, player: str, text: Text) -> None:
        """Something for one person alone, before the story of the next move."""
        self._notes[player].setdefault(len(self._record.positions), []).append(text)

    def rewind(self) -> None:
        """Forget what came after the record's last move."""
        self._untold = {player: min(at, len(self._record.positions)) for player, at in self._untold.items()}
        for notes in self._notes.values():
            notes.clear()

    def _stories(self, player: str | None, start: int, stop: int) -> list[Happening]:
        return [each for at in range(start, stop) for each in _told(self._record, at, player)]

    def _tell(self, player: str, stop: int) -> None:
        notes = self._notes[player]
        for at in sorted({stop, *(at for at in notes if at < stop)}):
            self._painter.happenings(self._stories(player, self._untold[player], at))
            self._untold[player] = max(at, self._untold[player])
            self._show_notes(notes.pop(at, []))

    def _show_notes(self, notes: Sequence[Text]) -> None:
        for note in notes:
            self._painter.screen.show(note, "dim", "  ")

    def tell(self, player: str | None) -> None:
        """Show what a person has not yet been told; with None, what any of them has not."""
        end = len(self._record.positions)
        if player is None:
            self._painter.happenings(self._stories(None, min(self._untold.values()), end))
        else:
            self._tell(player, end)

    def tell_the_end(self, player: str | None) -> None:
        """The last move is told even to those who know it."""
        self._untold = {each: min(at, len(self._record.moves)) for each, at in self._untold.items()}
        self.tell(player)

    def tell_until_answers(self, player: str) -> None:
        """Tell the story only up to the last answer window. The rest would show who holds an answer."""
        at = hot_seat.last_open_move(self._record)
        self._tell(player, at)
        story = self._stories(player, at, at + 1)
        self._painter.happenings(itertools.takewhile(lambda each: each.kind != "window", story))
        self._show_notes([note for notes in self._notes[player].values() for note in notes])
        self._notes[player].clear()

    def tell_own(self, player: str) -> bool:
        """Tell what came of a person's move, if some of it is theirs alone and none could be answered."""
        stories = [game.story for game in self._record.positions[self._untold[player] :]]
        public = [each for story in stories for each in story]
        own = [each for story in stories for each in story.told_to(player) if each.kind != "move"]
        if any(each.kind == "window" for each in public) or (own == public and not self._notes[player]):
            return False
        self.tell(player)
        return True

    def repeat(self, player: str, count: int) -> None:
        """The last few happenings."""
        told = (_told(self._record, at, player) for at in range(len(self._record.positions)))
        self._painter.happenings(
            deque((each for story in told for each in story if each.kind != "window"), count)
        )


def _told(record: Record, at: int, player: str | None) -> list[Happening]:
    """The happenings that led to the position `at`."""
    found = [each for each in record.positions[at].story.told_to(player) if each.kind != "move"]
    if not at or any(each.kind == "say" for each in found):
        return found
    # The rules have no sentence for this move, so describe the cards that it moved.
    before, after = record.positions[at - 1 : at + 1]
    mover = "" if is_kind(before, "answers") or is_kind(before, "sealed") else f"{record.moves[at - 1][0]}: "
    changes = after.rules.language.listing(_arrivals(before, after, player))
    return [Happening("say", f"{mover}{changes}.")] * bool(changes) + found


def _arrivals(before: Game, after: Game, player: str | None) -> Iterator[str]:
    known, earlier = looks(after.rules), before.view(player)["zones"]
    for key, cards in after.view(player)["zones"].items():
        new = Counter(cards) - Counter(earlier[key])
        # A card that is shown where it lay has not arrived.
        if new and (len(cards) != len(earlier[key]) or None not in earlier[key]):
            hidden = new.pop(None, 0)
            names = [f"{count} × " * (count > 1) + known.faces[name].title for name, count in new.items()]
            place = known.zone(key)
            language = known.language
            where = (
                zone_words(place, language)
                if place.owner
                else language.tr("the {zone}", zone=place.title.lower())
            )
            names += [language.trn("{count} card", "{count} cards", hidden)] * bool(hidden)
            yield language.tr("{cards} to {zone}", cards=language.listing(names), zone=where)
