"""How a ruleset is drawn: its titles, texts and hints as plain data, with defaults for what it leaves out.

Every text here comes from a rules file. It has no control characters but a card's line breaks, and must
still be escaped for HTML, Markdown or Rich. Every colour is a checked `#rrggbb`.
"""

from __future__ import annotations

import colorsys
import re
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from attrs import frozen

from interpreter.game import Game, Rules, parse_zone
from interpreter.translation import capitalised
from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, printable
from rulelang.ir import model as m
from rulelang.source import Pos

_COLOUR = re.compile(r"#(?:[0-9a-f]{3}){1,2}")
_ZONE_HINTS = ("progress", "goal", "total")
_SAMPLE_SEED = 0x10075  # Faces are read off a game that nobody plays, so they can tell no secret.


@frozen
class Family:
    """A row of a table that cards belong to."""

    name: str
    title: str
    paint: str
    ink: str  # Black or white, whichever reads better on the paint.
    mark: str  # Never empty, so that colour is not the only cue.
    ladder: tuple[int, ...]  # What 1, 2, … cards of the family bring in.


@frozen
class Face:
    """What is printed on a card."""

    name: str
    title: str
    text: str
    kind: str  # The title of its first kind, or empty.
    copies: int
    worth: int | None
    corner: str  # The `corner` hint, or else a worth other than 0 with its unit, or empty.
    symbol: str  # Its picture, or empty.
    tint: str
    ink: str
    families: tuple[Family, ...]
    ladder_title: str  # Empty if the card shows no ladders.

    @property
    def ladders(self) -> tuple[Family, ...]:
        """The families whose ladders the card shows."""
        return tuple(family for family in self.families if family.ladder and self.ladder_title)


@frozen
class Place:
    """A zone or a counter, as a view names it: `NAME`, `PLAYER.NAME` or `PLAYER.NAME[ROW]`."""

    key: str
    owner: str | None
    name: str  # As it was declared, with no owner or row.
    title: str  # With the row, but without the owner.
    text: str
    family: Family | None
    sight: str  # up, down or owner


@frozen
class Gauge:
    """What is shown beside a zone. None is not shown."""

    progress: int | None = None
    goal: int | None = None
    total: int | None = None

    @property
    def complete(self) -> bool:
        return self.goal is not None and self.progress is not None and self.progress >= self.goal


@frozen
class Standing:
    zones: dict[str, Gauge]  # Only the zones that have something to show.
    owed: int | None  # What the cards that the viewer now picks should be worth.


def title_of(name: str) -> str:
    """`plays_left` reads `Plays left`."""
    return capitalised(one_line(name.replace("_", " ")))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def ink_on(colour: str) -> str:
    """Black or white, whichever has the greater contrast with a `#rrggbb`."""
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in (byte / 255 for byte in bytes.fromhex(colour[1:]))
    )
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#ffffff"


def _hue(turn: float, lightness: float) -> str:
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(turn % 1, lightness, 0.55)).hex()


def _initials(title: str, others: Iterable[str]) -> str:
    """A short mark that tells a row from the others of its table."""
    words = title.split()
    if len(words) > 1:
        return "".join(word[0] for word in words[:3]).upper()
    rivals = [other for other in others if other != title and " " not in other]
    fits = (title[:n] for n in (1, 2) if not any(other.startswith(title[:n]) for other in rivals))
    return next(fits, title[:3]) or "?"


class Looks:
    """Made by `looks(rules)`. A hint that fails gives way to the default, and is noted in `problems`."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._ruleset = rules, rules.ruleset
        self._hints = {hint.name: hint for hint in rules.ruleset.hints}
        self.language = rules.language
        self._texts = {(note.kind, note.name): self.line(note.text) for note in rules.ruleset.notes}
        self._problems: dict[str, Diagnostic] = {}
        self.title, self.description = self.line(rules.title), self.line(rules.ruleset.description)
        self.unit: str = printable(self.language.text(self._ask(self._sample, "unit") or ""))
        self._row_titles = {
            row: self.line(title).replace("_", " ")
            for table in self._ruleset.tables
            for row, title in zip(table.rows, table.titles, strict=True)
        }
        self.families = {
            row: self._family(table, number)
            for table in self._ruleset.tables
            for number, row in enumerate(table.rows)
        }
        self.faces = {card.name: self._face(card) for card in self._ruleset.cards if not card.removed}
        self.hidden_counters = frozenset(self._ask(self._sample, "hidden_counters") or ())
        for name in sorted(self.hidden_counters - {counter.name for counter in self._ruleset.counters}):
            what = f'gives "{name[:40]}", which is not the name of a counter'
            self._warn("hidden_counters", [], what, self._written(name.strip().lower()))

    @property
    def problems(self) -> tuple[Diagnostic, ...]:
        """A warning for each hint that has failed so far."""
        return tuple(self._problems.values())

    def line(self, text: str) -> str:
        """A text of the rules, in the players' language and on one line."""
        return one_line(self.language.text(text))

    def heading(self, kind: str, name: str) -> str:
        """The title of a part that has only a name, in the players' language."""
        return title_of(self.language.name(kind, name))

    def amount(self, number: int) -> str:
        return f"{number}{self.unit}"

    def worth(self, cards: Iterable[str | None]) -> int:
        """What some cards add up to. Hidden ones count for nothing."""
        return sum(self.faces[card].worth or 0 for card in cards if card is not None)

    def text(self, kind: str, name: str) -> str:
        """What a part says of itself, as in `text("move", verb)` or `text("event", name)`."""
        return self._texts.get((kind, name), "")

    def word(self, kind: str, name: str) -> str:
        """The title of a move's argument: `word(argument.kind, argument.name)`."""
        if kind == "name":
            titles = (self.language.text(each.title) for each in self._ruleset.names if each.name == name)
            return next(titles, name)
        if kind == "truth":
            return self.language.text(name)
        known = self.faces.get(name) if kind == "card" else self.families.get(name) if kind == "row" else None
        return known.title if known else name

    def zone(self, key: str) -> Place:
        return self._place("zone", key)

    def counter(self, key: str) -> Place:
        return self._place("counter", key)

    def standing(self, game: Game, player: str | None) -> Standing:
        """The numbers beside the zones, and what is owed, as far as a player (or None) may know them."""
        if not self._hints.keys() & {*_ZONE_HINTS, "owed"}:
            return Standing({}, None)
        view = game.view(player)
        try:
            worlds = [game.imagine(player, seed) for seed in (1, 2)]
        except RulesError:
            return Standing({}, None)

        def known(hint: str, argument: str) -> int | None:
            # An imagined game keeps the secrets. A value that differs between two is only a guess.
            first, second = (self._ask(world, hint, argument) for world in worlds)
            return first if first == second else None

        zones = {}
        for key, cards in view["zones"].items():
            if None in cards:
                continue
            goal, progress = known("goal", key) or None, None
            if goal:
                progress = known("progress", key) if "progress" in self._hints else len(cards)
            gauge = Gauge(progress, None if progress is None else goal, known("total", key) or None)
            if gauge != Gauge():
                zones[key] = gauge
        asked = player is not None and view["you"] in (view["question"] or {}).get("waiting", ())
        owed = known("owed", view["you"]) if asked else None
        return Standing(zones, owed if owed and owed > 0 else None)

    def goal(self, family: str) -> int | None:
        """The progress that completes a zone of this family when a game begins."""
        keys = self._sample.zones() if self._sample else {}
        goals = (self._ask(self._sample, "goal", key) for key in keys if parse_zone(key).row == family)
        return next(filter(None, goals), None)

    @cached_property
    def _sample(self) -> Game | None:
        try:
            return self._rules.new_game(seed=_SAMPLE_SEED) if self._hints else None
        except RulesError as failure:
            reason = f"the hints are not used, since no game can be dealt: {failure.problems[0].message}"
            self._problems[""] = Diagnostic(failure.problems[0].pos, reason, "warning")
            return None

    def _ask(self, game: Game | None, hint: str, *arguments: str) -> Any:
        if game is None or hint not in self._hints:
            return None
        try:
            return game.hint(hint, *arguments)
        except RulesError as failure:
            self._warn(hint, arguments, f"fails: {failure.problems[0].message}", failure.problems[0].pos)
            return None

    def _warn(self, hint: str, arguments: Sequence[str], what: str, pos: Pos | None) -> None:
        message = " ".join([f"hint {hint}", *(f"for `{each}`" for each in arguments), what])
        self._problems.setdefault(hint, Diagnostic(self._culprit(hint, pos), message, "warning"))

    def _culprit(self, hint: str, pos: Pos | None) -> Pos | None:
        """The user's line if there is one: that at `pos`, or else their last change to the hint."""
        own = [layer.file for layer in self._rules.loaded.merged.layers if not layer.shipped]
        if pos and any(pos.source in file.sources for file in own):
            return pos
        changes = [p.pos for file in own for p in file.parts if (p.kind, p.name.key) == ("hint", hint)]
        return changes[-1] if changes else pos or self._hints[hint].pos

    def _written(self, text: str) -> Pos | None:
        """Where the merged rules last spell out a text, be it in a hint, a card or a table."""
        texts = (node for node in s.walk(*self._rules.loaded.merged.parts) if isinstance(node, s.Text))
        found = [node.pos for node in texts if str(node).strip().lower() == text]
        return found[-1] if found else None

    def _colour(self, game: Game | None, hint: str, argument: str) -> str | None:
        text = (self._ask(game, hint, argument) or "").strip().lower()
        if _COLOUR.fullmatch(text):
            return text if len(text) == 7 else "#" + "".join(digit * 2 for digit in text[1:])
        if text and hint not in self._problems:
            what = f'gives "{text[:40]}", which is not a colour such as "#2a7f62"'
            self._warn(hint, [argument], what, self._written(text))
        return None

    def _family(self, table: m.Table, number: int) -> Family:
        name, game = table.rows[number], self._sample
        titles = [title_of(self.language.text(title)) for title in table.titles]
        # Steps of the golden ratio keep neighbours apart, however many rows there are.
        paint = self._colour(game, "paint", name) or _hue(0.58 + number * 0.618, 0.42)
        mark = one_line(self._ask(game, "mark", name) or "") or _initials(titles[number], titles)
        ladder = tuple(self._ask(game, "ladder", name) or ())
        return Family(name, titles[number], paint, ink_on(paint), mark, ladder)

    def _face(self, card: m.Card) -> Face:
        game = self._sample if card.copies else None  # A hint needs a card to look at.
        rows = self._ask(game, "families", card.name)
        families = tuple(
            self.families[row] for row in dict.fromkeys(self._rows(card) if rows is None else rows) if row
        )
        numbered = self._hints.keys() & {"worth", "corner"}
        worth = self._ask(game, "worth", card.name) if numbered else self._number(card)
        corner = self.line(self._ask(game, "corner", card.name) or "") or (
            self.amount(worth) if worth else ""
        )
        kind = card.kinds[0] if card.kinds else ""
        tint = self._colour(game, "tint", card.name) or (
            families[0].paint if len(families) == 1 else _hue(zlib.crc32(kind.encode()) / 2**32, 0.82)
        )
        return Face(
            name=card.name,
            title=self.line(card.title) or title_of(card.name),
            text="\n".join(map(one_line, self.language.text(card.text).strip().split("\n"))),
            kind=self.heading("kind", kind),
            copies=card.copies,
            worth=worth,
            corner=corner,
            symbol=one_line(self._ask(game, "symbol", card.name) or ""),
            tint=tint,
            ink=ink_on(tint),
            families=families,
            ladder_title=self.line(self._ask(game, "ladder_title", card.name) or ""),
        )

    def _number(self, card: m.Card) -> int | None:
        """Without a hint, a card's worth is the first number that the rules declare as a trait."""
        pairs = list(zip(self._ruleset.traits, card.traits, strict=True))[m.COPIES + 1 :]
        return next((value for trait, value in pairs if trait.type == m.NUMBER), None)

    def _rows(self, card: m.Card) -> list[str]:
        """Without a hint, a card's families are its rows of the first table that a trait names."""
        pairs = zip(self._ruleset.traits, card.traits, strict=True)
        traits = [(trait.type, value) for trait, value in pairs if trait.type.kind == "row"]
        return [
            self._ruleset.tables[type.of].rows[row]
            for type, value in traits
            if type.of == traits[0][0].of
            for row in (value if type.many else [value])
            if row is not None
        ]

    def _place(self, kind: str, key: str) -> Place:
        owner, name, row = parse_zone(key)
        family = self.families.get(row or "")
        title = self.heading(kind, name)
        if family:
            zone = self.language.name(kind, name)
            title = capitalised(
                self.language.tr("{row} {zone}", row=self._row_titles[family.name], zone=zone)
            )
        sights = (zone.sight for zone in self._ruleset.zones if kind == "zone" and zone.name == name)
        text = self.text(kind, name) or self.text("setting", name)
        return Place(key, owner, name, title, text, family, next(sights, "up"))


@lru_cache(maxsize=8)
def looks(rules: Rules) -> Looks:
    """The looks of a ruleset, worked out once."""
    return Looks(rules)
