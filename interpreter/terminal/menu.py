"""Legal moves as numbered entries: the card first, and then what to do with it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

from attrs import frozen
from rich.text import Text

from interpreter.game import Game
from interpreter.game.moves import Argument, Move
from interpreter.game.questions import asked_moves
from interpreter.terminal.drawing import Painter, padded, short_titles, zone_words
from interpreter.terminal.questions import closing_move

_MOST_SPELLED_OUT = 12  # More moves than this are chosen an argument at a time.
_LABEL_SHARE = 55  # Per cent of the screen's width.


@frozen
class MenuEntry:
    moves: tuple[Move, ...]
    label: Text
    detail: str = ""  # What can be done with it.
    note: str = ""  # What that does.


Menu = dict[int, MenuEntry]


def card_of(move: Move) -> Argument | None:
    return move.arguments[0] if move.arguments and move.arguments[0].kind == "card" else None


def _grouped(moves: Iterable[Move], key: Callable[[Move], Hashable]) -> dict[Hashable, list[Move]]:
    groups: dict[Hashable, list[Move]] = {}
    for move in moves:
        groups.setdefault(key(move), []).append(move)
    return groups


class Menus:
    """Makes and shows the menus of one player in one position."""

    def __init__(self, painter: Painter, game: Game, player: str) -> None:
        self._painter, self._looks, self._game, self._player = painter, painter.looks, game, player
        self._language = painter.language
        self._zones = game.view(player)["zones"]
        self._performing = {move.verb for move in game.rules.ruleset.moves if move.performs is not None}

    def main(self) -> Menu:
        """The top menu. The move that ends the question is always 0, so that a typo does not choose it."""
        game, player = self._game, self._player
        asked, closing = asked_moves(game, player), closing_move(game, player)
        moves = [move for move in asked if move != closing]
        answers = set(asked)
        interruptions = [move for move in game.legal_moves(player) if move not in answers]
        entries = self._entries(moves, asked=True) + self._entries(interruptions, asked=False)
        return dict(enumerate(entries, 1)) | ({0: self._by_verb([closing])} if closing else {})

    def _entries(self, moves: Sequence[Move], asked: bool) -> list[MenuEntry]:
        places = list(self._zones)

        def order(card: Argument) -> tuple[bool, bool, int, int]:
            at = places.index(card.zone) if card.zone in places else 0
            return card.place is not None, "[" in (card.zone or ""), at, self._painter.order(card.name)

        cards = _grouped(
            filter(card_of, moves), lambda move: (move.arguments[0].name, move.arguments[0].zone)
        )
        by_card = sorted(cards.values(), key=lambda group: order(group[0].arguments[0]))
        verbs = _grouped((move for move in moves if not card_of(move)), lambda move: move.verb)
        if asked and len(verbs) == 1 and not cards and moves[0].arguments:
            return list(self.narrower(moves).values())
        return [*map(self._by_card, by_card), *map(self._by_verb, verbs.values())]

    def _by_card(self, moves: Sequence[Move]) -> MenuEntry:
        card = moves[0].arguments[0]
        face, copies = self._looks.faces[card.name], self._zones.get(card.zone, []).count(card.name)
        label = self._painter.card(card.name, short=False)
        if face.corner and face.corner not in face.title and card.name not in short_titles(self._looks):
            label += f" {face.corner}"
        label += f" ×{copies}" * (copies > 1)
        if card.place:
            label += Text.assemble((self._place(card), "dim"))
        if len(moves) == 1:
            detail = " ".join(
                [self._language.name("move", moves[0].verb), *map(self._word, moves[0].arguments[1:])]
            )
        else:
            detail = ", ".join(dict.fromkeys(self._language.name("move", move.verb) for move in moves))
        note = face.text.replace("\n", " ") if any(move.verb in self._performing for move in moves) else ""
        return MenuEntry(tuple(moves), label, detail, note)

    def _by_verb(self, moves: Sequence[Move]) -> MenuEntry:
        verb = moves[0].verb
        label = self.phrase(moves[0]) if len(moves) == 1 else Text(self._looks.heading("move", verb) + "…")
        return MenuEntry(
            tuple(moves),
            label,
            note=self._looks.text("move", verb) or self._language.tr("Do not answer.") * (verb == "pass"),
        )

    def narrower(self, moves: Sequence[Move]) -> Menu:
        """A submenu with an entry for each move or, if they are many, for each value of the next argument."""
        length = max(len(move.arguments) for move in moves)
        if len(moves) > _MOST_SPELLED_OUT:
            starts = ({(move.verb, move.arguments[:n]) for move in moves} for n in range(length + 1))
            length = next(n for n, found in enumerate(starts) if len(found) > 1)
        skip = len(moves) > 1 and len(set(map(card_of, moves))) == 1 and card_of(moves[0]) is not None
        entries, one_verb = [], len({move.verb for move in moves}) == 1
        for group in _grouped(moves, lambda move: (move.verb, move.arguments[:length])).values():
            shown = group[0].arguments[skip : length if len(group) > 1 else None]
            label = self.phrase(Move(group[0].verb, shown), verb=not (skip and shown and one_verb))
            label += "…" * (len(group) > 1)
            entries.append(MenuEntry(tuple(group), label))
        return dict(enumerate(entries, 1))

    def phrase(self, move: Move, verb: bool = True) -> Text:
        """A move in titles, not names."""
        named = [each.name for each in move.arguments if each.kind == "player"]
        words = [self._drawn(each, named) for each in move.arguments]
        return Text(" ").join([Text(self._looks.heading("move", move.verb))] * verb + words)

    def _drawn(self, argument: Argument, named: Sequence[str]) -> Text:
        if argument.kind == "card":
            place = self._place(argument, named) if argument.place else ""
            return self._painter.card(argument.name) + place
        family = self._looks.families.get(argument.name) if argument.kind == "row" else None
        return self._painter.family(family) if family else Text(self._word(argument))

    def _word(self, argument: Argument) -> str:
        return self._looks.word(argument.kind, argument.name)

    def _place(self, card: Argument, named: Sequence[str] = ()) -> str:
        place = self._looks.zone(card.zone or "")
        words = place.family.title if place.family else place.title.lower()
        if place.owner not in (None, self._player, *named):
            words = zone_words(place, self._language, words)
        return " " + self._language.tr("in {zone}", zone=words)

    def show(self, menu: Menu) -> None:
        screen, digits = self._painter.screen, len(str(max(menu)))
        details = Counter(entry.detail for entry in menu.values() if entry.detail)
        # If every card takes the same verb and nothing more, the question already names it.
        alike = len(details) == 1 and " " not in next(iter(details)) and len(self._card_verbs()) == 1
        width = min(max(entry.label.cell_len for entry in menu.values()), screen.width * _LABEL_SHARE // 100)
        cells: list[Text] = []
        for number, entry in menu.items():
            lead = Text.assemble((f"  {number:>{digits}}", "bold cyan"), "  ")
            detail = "" if alike else entry.detail
            if not detail and not entry.note and len(menu) > 6:
                cells.append(lead + padded(entry.label, width))
                continue
            self._columns(cells)
            line = padded(entry.label, width) + f"  {detail}" if detail else entry.label
            if lead.cell_len + line.cell_len + 2 + len(entry.note) <= screen.width:
                screen.show(Text.assemble(line, "  ", (entry.note, "dim")), lead=lead)
            else:
                screen.show(line, lead=lead)
                if entry.note:
                    screen.show(entry.note, "dim", " " * (lead.cell_len + 2))
        self._columns(cells)

    def _card_verbs(self) -> set[str]:
        """The verbs of the question that take a card, whether or not they are legal now."""
        verbs = (self._game.question(self._player) or {}).get("verbs", ())
        moves = self._game.rules.ruleset.moves
        return {
            m.verb for m in moves if m.verb in verbs and m.choices and m.choices[0].source.type.kind == "card"
        }

    def _columns(self, cells: list[Text]) -> None:
        screen = self._painter.screen
        if cells:
            rows = -(-len(cells) // max(1, screen.width // max(cell.cell_len for cell in cells)))
            for row in range(rows):
                screen.show(Text().join(cells[row::rows]))
            cells.clear()
