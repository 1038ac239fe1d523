"""Says why a typed move is not legal, in terms of what its player may know."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from interpreter.engine.state import ANSWERS, KIND, SEALED, State
from interpreter.errors import Fault, IllegalMove
from interpreter.game import moves
from interpreter.game.moves import Argument, Typed
from interpreter.game.names import sees
from interpreter.game.roster import Roster
from interpreter.game.wording import Wording, given_slots
from interpreter.translation import ENGLISH, Language
from rulelang.diagnostics import nearest, printable
from rulelang.ir import model as m
from rulelang.source import Pos, fold

_MOST_LISTED = 12


class Reason(NamedTuple):
    """What stopped a move. The fields from `cause` on are those of `IllegalMove`."""

    text: str
    progress: int = 0  # How far the move got; the furthest reason is the one to give.
    cause: str = ""
    pos: Pos | None = None
    said: str = ""
    apt: bool = True


class TranslatedRefusal(IllegalMove):
    """From a game in another language. Its message is English, as that of any exception is."""

    translation: str


def for_player(refused: IllegalMove) -> str:
    """A refusal's message in the language of its game."""
    return refused.translation if isinstance(refused, TranslatedRefusal) else str(refused)


def _some(language: Language, items: Iterable[str]) -> str:
    quoted = [f"`{item}`" for item in dict.fromkeys(items)]
    if more := len(quoted[_MOST_LISTED:]):
        quoted[_MOST_LISTED:] = [language.trn("{count} more", "{count} more", more, count=more)]
    return language.listing(quoted, "or")


def refusal(roster: Roster, g: State, seat: int, text: str, fits: list[moves.Move]) -> IllegalMove:
    kind, reason = _refusal(roster, g, seat, text, fits, ENGLISH)
    fields = reason.text, kind, reason.cause, reason.pos, reason.said, reason.apt
    if roster.names.language is ENGLISH:
        return IllegalMove(*fields)
    refused = TranslatedRefusal(*fields)
    refused.translation = printable(_refusal(roster, g, seat, text, fits, roster.names.language)[1].text)
    return refused


def _refusal(
    roster: Roster, g: State, seat: int, text: str, fits: list[moves.Move], language: Language
) -> tuple[str, Reason]:
    """The `reason` of an `IllegalMove`, and the rest of it."""
    player, shown = roster.names.players[seat], " ".join(text.split())[:200]
    if fits:
        several = language.tr(
            "`{move}` could mean several moves: {moves}", move=shown, moves=_some(language, fits)
        )
        return "ambiguous", Reason(several)
    typed = moves.read(text)
    unknown = _unknown_word(roster, typed, language)
    reason = Reason(unknown) if unknown else _Explainer(roster, g, seat, typed, language).reason()
    message = language.tr("{player} cannot `{move}`: {reason}", player=player, move=shown, reason=reason.text)
    return "unknown" if unknown else "illegal", reason._replace(text=message)


def _unknown_word(roster: Roster, typed: Typed, language: Language) -> str | None:
    def not_known(word: str, several_moves: bool, meant: str | None) -> str:
        advice = (
            f". {language.tr('Make one move at a time')}" if several_moves else language.did_you_mean(meant)
        )
        return language.tr("the name `{name}` is not known", name=word[:40]) + advice

    rules = roster.machine.rules
    verbs = [*(move.verb for move in rules.moves), "pass"]
    if not typed:
        return language.tr("a move starts with its verb")
    if typed[0][0] not in map(fold, verbs):
        advice = language.did_you_mean(_move_meant(rules, typed, verbs))
        return language.tr("there is no move called `{name}`", name=typed[0][0][:40]) + advice
    if typed[0][1] is not None:
        return language.tr("`@` goes between a card and its place")
    rows = [row for each in rules.tables for row in each.rows]
    values = [*(each.name for each in rules.names), *rows, *roster.names.players, "yes", "no"]
    places = [*(zone.name for zone in rules.zones), *rows, *roster.names.players]
    for at, (word, place) in enumerate(typed[1:], 1):
        if word not in map(fold, values) and not re.fullmatch(r"-?[0-9]+", word):
            if titled := _titled(rules, typed[at:]):
                return language.tr("a move uses a card's name, not its title") + language.did_you_mean(titled)
            joined = _joined(typed[at:], values)
            meant = joined or _joined(typed[at - 1 :], values) or nearest(word, values)
            return not_known(word, "," in word or (word in map(fold, verbs) and not joined), meant)
        for piece in () if place is None else re.split(r"[.\[]", place.removesuffix("]")):
            if piece not in map(fold, places):
                return not_known(piece, "," in piece, nearest(piece, places))
    return None


def _joined(typed: Typed, names: list[str]) -> str | None:
    """The longest name that the first words spell, if they were typed with spaces for its underscores."""
    spelled = ["_".join(word for word, _ in typed[:count]) for count in range(min(len(typed), 6), 1, -1)]
    return next((name for words in spelled for name in names if fold(name) == words), None)


def _titled(rules: m.Ruleset, typed: Typed) -> str | None:
    """The card with the longest title that the words start with, unless its name reads the same."""
    words = " ".join(word for word, _ in typed[:12]).replace("’", "'") + " "
    fitting = [card for card in rules.cards if not card.removed and words.startswith(fold(card.title) + " ")]
    card = max(fitting, key=lambda card: len(card.title), default=None)
    return card.name if card and fold(card.title).replace(" ", "_") != fold(card.name) else None


def _move_meant(rules: m.Ruleset, typed: Typed, verbs: list[str]) -> str | None:
    word = typed[0][0]
    playable = [card.name for card in rules.cards if card.play is not None or card.answer is not None]
    card = _joined(typed, playable) or next((name for name in playable if fold(name) == word), None)
    performing = [move.verb for move in rules.moves if move.performs is not None]
    return f"{performing[0]} {card}" if card and performing else _joined(typed, verbs) or nearest(word, verbs)


class _Explainer:
    def __init__(self, roster: Roster, g: State, seat: int, typed: Typed, language: Language) -> None:
        self.roster, self.g, self.seat, self.language = roster, g, seat, language
        self.rules, self.names, self.compiled = roster.machine.rules, roster.names, roster.machine.compiled
        self.verb, self.words = typed[0][0], typed[1:]
        self.player = self.names.players[seat]
        self.frame = g.stack[-1] if g.stack else ()
        self.answering = seat in g.waiting and self.frame[0] == ANSWERS
        self.taken: list[int] = []
        if seat in g.waiting and self.frame[0] == SEALED:
            self.taken = roster.machine.picked_cards(self.frame[6][self.frame[3].index(seat)])

    def reason(self) -> Reason:
        g, rules, language, player = self.g, self.rules, self.language, self.player
        if g.winners is not None:
            return Reason(language.tr("the game is over"))
        if self.seat in g.seating.out:
            return Reason(language.tr("{player} is out of the game", player=player))
        asked: list[m.Move] = []
        slots = {0: self.seat}
        if self.answering:
            asked = [rules.moves[number] for number in rules.answering_moves(g.events[self.frame[2]][KIND])]
        elif self.seat in g.waiting:
            asked = [rules.moves[number] for number in rules.questions[self.frame[2]].moves]
            slots |= given_slots(rules.questions[self.frame[2]], self.frame)
        for move in asked + [move for move in rules.moves if move.anytime]:
            if fold(move.verb) == self.verb:
                return max(
                    self._walk(move, slots, 0, 0),
                    key=lambda found: found.progress,
                    default=Reason(language.tr("it is not possible now")),
                )._replace(apt=self._apt(move, slots))
        if self.seat in g.waiting:
            verbs = _some(language, [move.verb for move in asked] + ["pass"] * self.answering)
            return Reason(
                language.tr(
                    "that is not a move now: {player} is asked to {moves}", player=player, moves=verbs
                )
            )
        if self.frame[0] == ANSWERS:
            return Reason(language.tr("answers are open, and {player} is not being asked", player=player))
        names = language.listing(self.names.players[seat] for seat in g.waiting)
        return Reason(language.tr("the game is waiting for {names}", names=names))

    def _apt(self, move: m.Move, slots: dict[int, Any]) -> bool:
        """Whether the first typed word is in the move's first list and, to be performed, has a way."""
        if not self.words or not move.choices:
            return True
        first = move.choices[0]
        try:
            values = self.compiled.evaluate(self.g, first.source, slots)
        except Fault:  # A condition that has failed was guarding the list.
            return False
        fits = [v for v in values if self._argument(first.source.type.item, v).fits(*self.words[0])]
        if fits and move.performs == first.slot:
            known = self.rules.cards[self.names.layout.kinds[fits[0]]]
            return known.play is not None or known.answer is not None
        return bool(fits)

    def _walk(self, owner: m.Move | m.Way, slots: dict[int, Any], stage: int, used: int) -> Iterator[Reason]:
        """Try the choices that fit the typed words, of which `used` have been matched so far."""
        card = slots.get(owner.performs) if isinstance(owner, m.Move) and owner.performs else None
        if card is not None and not self._ways(card):
            answers = self.rules.cards[self.names.layout.kinds[card]].answer is not None
            yield Reason(self._no_way(card), used * 100, "answer" if answers else "")
            return
        for number, condition in enumerate(m.stages(owner)[stage]):
            if not self.compiled.evaluate(self.g, condition.test, slots):
                said = self._say(condition.message, slots) if condition.message else ""
                text = self._failed(condition, said)
                yield Reason(text, used * 100 + 1 + number, "condition", condition.pos, said)
                return
        if stage < len(owner.choices):
            yield from self._choose(owner, slots, stage, used)
        elif card is not None:
            for way in self._ways(card):
                yield from self._walk(way, {0: self.seat, 1: card, 2: self.frame[2]}, 0, used)
        elif used < len(self.words):
            text = self.language.tr(
                "there are too many words: nothing follows `{move}`", move=self._typed(used)
            )
            yield Reason(text, used * 100 + 99)

    def _choose(
        self, owner: m.Move | m.Way, slots: dict[int, Any], stage: int, used: int
    ) -> Iterator[Reason]:
        choice = owner.choices[stage]
        type = choice.source.type.item
        values = [
            v
            for v in self.compiled.evaluate(self.g, choice.source, slots)
            if type != m.CARD or v not in self.taken
        ]
        arguments = {self._argument(type, value): value for value in values}
        fits = [
            value
            for argument, value in arguments.items()
            if used >= len(self.words) or argument.fits(*self.words[used])
        ]
        for value in fits[:50]:
            yield from self._walk(owner, {**slots, choice.slot: value}, stage + 1, used + 1)
        if not fits:
            pos = choice.source.pos
            text = self.language.tr(
                "{reason} (it must come from `{source}`, {line})",
                reason=self._other_choices(type, arguments, used) if values else self._no_choice(type),
                source=pos.text.strip(),
                line=pos.brief,
            )
            yield Reason(text, used * 100 + 99, "choice", pos)

    def _other_choices(self, type: m.Type, arguments: dict[Argument, Any], used: int) -> str:
        language, (word, place) = self.language, self.words[used]
        shown = (str(each) for each, value in arguments.items() if type != m.CARD or self._sees(value))
        choices = _some(language, shown) or language.tr("a hidden card")
        typed = word if place is None else f"{word}@{place}"
        return language.tr("the choice here is {choices}, not `{word}`", choices=choices, word=typed[:80])

    def _no_choice(self, type: m.Type) -> str:
        if self.language is not ENGLISH:  # A noun would need its gender.
            return self.language.tr("there is nothing to choose")
        return f"there is no {self.rules.tables[type.of].name if type.kind == 'row' else type.kind} to choose"

    def _sees(self, card: int) -> bool:
        return sees(1 << self.seat, self.compiled.cards.sight(self.g, card))

    def _argument(self, type: m.Type, value: Any) -> Argument:
        book = self.roster.books[self.seat]
        return (
            book.card(self.names.layout.kinds[value], self.g.where[value])
            if type == m.CARD
            else book.plain(type, value)
        )

    def _typed(self, used: int) -> str:
        return " ".join([self.verb, *(word for word, _ in self.words[:used])])

    def _ways(self, card: int) -> list[m.Way]:
        known = self.rules.cards[self.names.layout.kinds[card]]
        if not self.answering:
            return [] if known.play is None else [self.rules.ways[known.play]]
        return [
            self.rules.ways[way] for way in self.rules.answers_of(known, self.g.events[self.frame[2]][KIND])
        ]

    def _no_way(self, card: int) -> str:
        language, known = self.language, self.rules.cards[self.names.layout.kinds[card]]
        if self.answering:
            event = language.event(self.rules.events[self.g.events[self.frame[2]][KIND]].name)
            return language.tr("`{card}` is no answer to this {event}", card=known.name, event=event)
        if known.answer is None:
            return language.tr("`{card}` is not a card to play", card=known.name)
        return language.tr("`{card}` can be played only as an answer", card=known.name)

    def _failed(self, condition: m.Condition, said: str) -> str:
        language, line = self.language, condition.pos.brief
        if condition.rule:
            text = language.tr("{rule} forbids it ({line})", rule=language.part(condition.rule), line=line)
            return f"{text}{language.tr(':')} {said}" if said else text
        reason = said or language.tr("it needs `{test}`", test=condition.test.pos.text.strip())
        if condition.name:
            line = language.tr("condition {name}, {line}", name=language.part(condition.name), line=line)
        return f"{reason} ({line})"

    def _say(self, text: m.Expr, slots: dict[int, Any]) -> str:
        if not slots.keys() >= {*m.free_slots(text)}:  # The condition failed before an argument was chosen.
            return self.names.language.sentence(text.value, ["…"] * len(text.args), [None] * len(text.args))
        return Wording(self.roster.machine, self.names, self.g, 1 << self.seat).text(text, slots)
