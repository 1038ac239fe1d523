"""Draws one player's view: the table, and the events that are going on."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from rich.text import Text

from interpreter.game import Game, Happening, Rules
from interpreter.looks import Family, Gauge, Looks, Place, looks
from interpreter.terminal.screen import Screen
from interpreter.translation import ENGLISH, Language

View = dict[str, Any]
_MOST_IN_A_PILE = 3  # Of a larger zone of the table, only the top card is shown.
_MOST_MARKS = 3
_LABEL_WIDTH = 30


@lru_cache(maxsize=4)
def short_titles(known: Looks) -> dict[str, str]:
    """Short labels for cards: the corner's text and the family's mark, where those tell them apart."""
    found = {
        name: face.corner + face.families[0].mark
        for name, face in known.faces.items()
        if len(face.families) == 1 and face.corner not in ("", known.amount(face.worth or 0))
    }
    counts = Counter(found.values())
    return {name: title for name, title in found.items() if counts[title] == 1}


def padded(text: Text, width: int) -> Text:
    return Text.assemble(text, " " * (width - text.cell_len))


def _has_details(event: View) -> bool:
    return any(value not in (None, [], "") for name, value in event["fields"].items() if name != "actor")


def zone_words(place: Place, language: Language, words: str = "") -> str:
    """`Ann's hand`, for a zone that has an owner."""
    return language.tr("{owner}'s {zone}", owner=place.owner, zone=words or place.title.lower())


def _ordinal(number: int, language: Language) -> str:
    if language is not ENGLISH:
        return language.tr("no. {number}", number=number)
    ending = "th" if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def _recalled(view: View, key: str) -> list[str | None]:
    """A zone's cards, with those that the viewer remembers in a hand in place of as many hidden ones."""
    cards: list[str | None] = view["zones"][key]
    known = [each["card"] for each in view["known"].get(key, ())]
    found = list((Counter[str](filter(None, cards)) | Counter[str](known)).elements())
    return [*found, *[None] * (len(cards) - len(found))] if known else cards


class Painter:
    def __init__(self, screen: Screen, rules: Rules) -> None:
        self.screen, self.looks = screen, looks(rules)
        self.language = rules.language
        self._order = {name: number for number, name in enumerate(self.looks.faces)}
        self._settings = {setting.name: setting.value for setting in rules.ruleset.settings}
        self._secret = {counter.name for counter in rules.ruleset.counters if counter.sight != "up"}
        self._explained: set[tuple[str | None, str]] = set()
        # If only one zone is indexed by family, the family's name is enough to label it.
        self._by_family = sum(zone.index is not None for zone in rules.ruleset.zones) == 1

    # Small things

    def order(self, card: str | None) -> int:
        return self._order.get(card or "", len(self._order))

    def _painted(self, words: str, ink: str, paint: str) -> Text:
        return Text.assemble((words, f"{ink} on {paint}"))

    def family(self, family: Family, words: str | None = None) -> Text:
        if not self.screen.colour:
            return Text(words or family.title)
        return self._painted(f" {family.mark} {words or family.title} ", family.ink, family.paint)

    def card(self, name: str, short: bool = True) -> Text:
        face = self.looks.faces[name]
        brief = short_titles(self.looks).get(name) if short else None
        if not self.screen.colour:
            return Text(brief or face.title)
        if brief or (len(face.families) == 1 and face.families[0].paint == face.tint):
            words = brief or f"{face.families[0].mark} {face.title}"
            return self._painted(f" {words} ", face.ink, face.tint)
        families = face.families if len(face.families) <= _MOST_MARKS else ()
        marks = [self._painted(family.mark, family.ink, family.paint) for family in families]
        return Text.assemble(*marks, self._painted(f" {face.title} ", face.ink, face.tint))

    def cards(self, names: Iterable[str | None]) -> list[Text]:
        counts = Counter(names)
        hidden = counts.pop(None, 0)
        found = [Text(f"{n}×" * (n > 1)) + self.card(name) for name, n in counts.items() if name]
        return found + [Text(self.language.trn("{count} card", "{count} cards", hidden))] * (hidden > 0)

    def row(self, items: Sequence[Text], lead: Text | str) -> None:
        self.screen.flow(items, lead, " " if self.screen.colour else ", ")

    def value(self, value: object) -> str:
        """A counter or a field, in words."""
        if isinstance(value, list):
            return self.language.listing(map(self.value, value)) or self.language.tr("none")
        if isinstance(value, bool):
            return self.language.tr("yes") if value else self.language.tr("no")
        known = self.looks.faces.get(str(value)) or self.looks.families.get(str(value))
        if value is None:
            return self.language.tr("a hidden card")
        return known.title if known else str(value)

    # The table

    def table(self, game: Game, player: str | None, bots: Mapping[str, str]) -> None:
        view, gauges = game.view(player), self.looks.standing(game, player).zones
        language = self.language
        when = language.tr("turn {number}, {player}", number=view["turn"], player=view["current"])
        when = language.tr("the end") if view["over"] else when if view["turn"] else language.tr("set-up")
        self.screen.heading(f"{self.looks.title}{language.tr(':')} {when}")
        places = [self.looks.zone(key) for key, cards in view["zones"].items() if cards]
        labels = {place.key: self._label(place) for place in places if place.owner}
        numbers = {key: self._gauge(gauges.get(key, Gauge())) for key in labels}
        widths = [max((text.cell_len for text in each.values()), default=0) for each in (labels, numbers)]
        common = [self._pile(view, place, gauges.get(place.key)) for place in places if not place.owner]
        self.screen.flow([*common, *self._counters(view, None)], gap=" · ")
        seats = view["players"]
        first = seats.index(player) + 1 if player else 0
        for seat in seats[first:] + seats[:first]:  # The viewer sits nearest to the prompt.
            own = [place for place in places if place.owner == seat]
            closed = [place for place in own if place.sight == "down" or not any(_recalled(view, place.key))]
            who = ", ".join(self._roles(view, seat, bots))
            name = Text.assemble((seat, "bold"), (f" ({who})" if who else "", "dim"))
            counts = [self._pile(view, place, None) for place in closed]
            self.screen.flow([name, *counts, *self._counters(view, seat)], gap=" · ")
            for place in sorted(own, key=lambda place: place.sight != "up"):
                if place not in closed:
                    label = padded(labels[place.key], min(widths[0], _LABEL_WIDTH))
                    gauge = padded(numbers[place.key], widths[1] + bool(widths[1]))
                    self.row(self._contents(view, place), Text.assemble("  ", label, " ", gauge))

    def _roles(self, view: View, seat: str, bots: Mapping[str, str]) -> list[str]:
        partners = [each for team in view["teams"] if seat in team for each in team if each != seat]
        language = self.language
        bot = [language.tr("{name} bot", name=bots[seat])] if seat in bots else []
        found = [language.tr("you")] if seat == view["you"] else bot
        found += [language.tr("with {names}", names=language.listing(partners))] * bool(partners)
        return found + [language.tr("out")] * (seat in view["out"])

    def _label(self, place: Place) -> Text:
        if place.family is None:
            return Text(" " * self.screen.colour + place.title)
        return self.family(place.family, None if self._by_family else place.title)

    def _gauge(self, gauge: Gauge) -> Text:
        parts = [] if gauge.goal is None else [f"{gauge.progress}/{gauge.goal}{'✓' * gauge.complete}"]
        parts += [] if gauge.total is None else [self.looks.amount(gauge.total)]
        # Without colour, only the brackets tell a total from a card that is named for its worth.
        words = " ".join(parts) if self.screen.colour or not parts else f"({' '.join(parts)})"
        return Text.assemble((words, "bold green" if gauge.complete else ""))

    def _contents(self, view: View, place: Place) -> list[Text]:
        cards = _recalled(view, place.key)
        if place.sight == "down":
            known = self._known_of_pile(view, place)
            return known + self.cards([None] * (len(cards) - len(view["known"].get(place.key, ()))))
        hosts = {each["card"]: each["host"] for each in view["attached"] if each["zone"] == place.key}
        loose = [card for at, card in enumerate(cards) if at not in hosts]
        joined = [
            Text.assemble(
                *self.cards([cards[at]]), " ", self.language.tr("(on {card})", card=self.value(cards[host]))
            )
            for at, host in hosts.items()
        ]
        return self.cards(sorted(loose, key=self.order) if place.owner else loose) + joined

    def _known_of_pile(self, view: View, place: Place) -> list[Text]:
        """The cards whose places are known come first, from the top."""
        known = view["known"].get(place.key, ())
        placed = [
            Text.assemble((f"{_ordinal(each['at'] + 1, self.language)} ", "dim"), self.card(each["card"]))
            for each in known
            if each["at"] is not None
        ]
        loose = self.cards(each["card"] for each in known if each["at"] is None)
        return (
            placed
            + [Text.assemble((self.language.tr("somewhere") + " ", "dim"), each) for each in loose[:1]]
            + loose[1:]
        )

    def _pile(self, view: View, place: Place, gauge: Gauge | None) -> Text:
        cards = view["zones"][place.key]
        line = Text.assemble((f"{place.title} ", "dim"))
        if place.sight == "down" or not all(cards):
            line += Text(", ").join([Text(str(len(cards))), *self._known_of_pile(view, place)])
        elif len(cards) <= _MOST_IN_A_PILE or len(set(cards)) == 1:
            line += Text(" " if self.screen.colour else ", ").join(self._contents(view, place))
        else:
            line += Text.assemble(
                f"{len(cards)}, ", (self.language.tr("top") + " ", "dim"), self.card(cards[0])
            )
        return Text.assemble(line, " ", self._gauge(gauge)) if gauge else line

    def _counters(self, view: View, owner: str | None) -> list[Text]:
        found = []
        for key, value in view["counters"].items():
            place = self.looks.counter(key)
            # A player's copy of a setting is shown only once a rule has changed it.
            usual = place.name in self._settings and value == self._settings[place.name]
            secret = place.name in self._secret
            if place.owner == owner and (secret or value not in (None, [], "")) and not usual:
                words = "?" if value is None else self.value(value)
                found.append(
                    Text.assemble(
                        (f"{place.title} ", "dim"),
                        words,
                        (f" {self.language.tr('(secret)')}" * secret, "dim"),
                    )
                )
        return found

    def zone(self, view: View, key: str) -> None:
        """Every card of a zone that the viewer can see."""
        place = self.looks.zone(key)
        title = zone_words(place, self.language) if place.owner else place.title
        self.row(self._contents(view, place) or [Text(self.language.tr("empty"))], f"{title}: ")

    # Words

    def happenings(self, told: Iterable[Happening]) -> None:
        for (kind, text), alike in itertools.groupby(told, lambda each: (each.kind, each.text)):
            if kind == "say":
                count = len(list(alike))
                times = self.language.tr("({count} times)", count=count)
                self.screen.show(text + f" {times}" * (count > 1), lead="  ")
            elif kind != "window":
                self.screen.show(text, "bold green" if kind == "end" else "bold")

    def once(self, player: str | None, text: str) -> str:
        """A help text the first time that a person needs it, and an empty one after that."""
        known = (player, text) in self._explained
        self._explained.add((player, text))
        return "" if known else text

    def reasons(self, lines: Iterable[tuple[str, str]]) -> None:
        for text, gutter in lines:
            self.screen.show(text, "cyan" if gutter else "", Text.assemble((gutter, "dim")))

    # The stack

    def chain(self, view: View) -> None:
        """The events that are going on within the turn, oldest first."""
        events = [event for event in view["stack"] if event["event"] != "turn"]
        cancelled, opened = f" {self.language.tr('Cancelled.')}", f"{self.language.tr('Open:')} "
        lines = [Text.assemble(event["text"], (cancelled * event["cancelled"], "bold")) for event in events]
        answering = view["question"]["kind"] == "answers"
        # A lone event whose only field is its actor would only repeat the story.
        if answering or len(lines) > 1 or (lines and _has_details(events[0])):
            self.screen.show()
            for depth, line in enumerate(lines):
                self.screen.show(line, lead=" " * (4 + 2 * min(depth, 8)) + "└ " if depth else opened)
        about = self.looks.text("event", events[-1]["event"]) if events and not answering else ""
        if self.once(view["you"], about):
            self.screen.show(about, "dim")
