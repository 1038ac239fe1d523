"""Words for a question, for an event on the stack and for a card's play: the rules' own, or a default."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from interpreter.engine.machine import Machine
from interpreter.engine.state import ASK, FIELDS, KIND, SEALED, State
from interpreter.errors import Fault
from interpreter.game.names import Names, sees
from interpreter.translation import capitalised
from rulelang.ir import model as m


def given_slots(question: m.Question, frame: Sequence[Any]) -> dict[int, Any]:
    """The values that a pending question was given, by the slots in which its list and prompt have them."""
    return {slot + m.GIVEN: value for slot, value in zip(question.given, frame[5], strict=True)}


def play_sentence(
    names: Names, viewer: int, actor: int, card: Any, way: int, arguments: Sequence[Any]
) -> str:
    """The card and the arguments are as `Names.spoken` takes them."""
    types = [choice.source.type.item for choice in names.rules.ways[way].choices]
    told = [(type, names.spoken(type, value, viewer)) for type, value in zip(types, arguments, strict=True)]
    language = names.language
    on = language.listing(words for type, words in told if type == m.PLAYER)
    choices = language.listing(words for type, words in told if type != m.PLAYER)
    values = {"player": names.players[actor], "card": names.spoken(m.CARD, card, viewer)}
    if on and choices:
        return language.tr(
            "{player} plays {card} on {target}, choosing {choices}.", target=on, choices=choices, **values
        )
    if on:
        return language.tr("{player} plays {card} on {target}.", target=on, **values)
    if choices:
        return language.tr("{player} plays {card}, choosing {choices}.", choices=choices, **values)
    return language.tr("{player} plays {card}.", **values)


class Wording:
    """A position as one viewer is told it."""

    def __init__(self, machine: Machine, names: Names, g: State, viewer: int) -> None:
        self._machine, self._rules, self._names, self._g, self._viewer = (
            machine,
            machine.rules,
            names,
            g,
            viewer,
        )

    def _sighted(self, type: m.Type, value: Any) -> Any:
        if type.kind == "card":
            return (self._machine.cards.sighted if type.many else self._machine.cards.sighted_one)(
                self._g, value
            )
        return self._g.events[value][KIND] if type.kind == "event" else value

    def text(self, text: m.Expr, slots: Mapping[int, Any]) -> str:
        if text.op == "const":
            return self._names.language.text(text.value)
        evaluate = self._machine.compiled.evaluate
        values = [self._sighted(hole.type, evaluate(self._g, hole, slots)) for hole in text.args]
        return self._names.sentence(text.value, [hole.type for hole in text.args], values, self._viewer)

    def event(self, index: int) -> str:
        record, names = self._g.events[index], self._names
        event, values = self._rules.events[record[KIND]], record[FIELDS:]
        frame = self._g.stack[-1]
        # Until its `from` fields have been chosen afresh, an event that is announced again has the old ones.
        stale = index == len(self._g.events) - 1 and frame[0] == ASK and frame[2] == event.afresh
        if event.sentence and not stale:
            with suppress(Fault):  # What it reads may be gone by now.
                return self.text(event.sentence, {0: index})
        if record[KIND] == m.PLAY:
            actor, card, (way, *arguments) = values
            choices = self._rules.ways[way].choices
            pairs = zip(choices, arguments[len(arguments) - len(choices) :], strict=True)
            sighted = [self._sighted(choice.source.type.item, value) for choice, value in pairs]
            return play_sentence(names, self._viewer, actor, self._sighted(m.CARD, card), way, sighted)
        told = {
            field.name: names.spoken(field.type, self._sighted(field.type, value), self._viewer)
            for field, value in zip(event.fields, values, strict=True)
            if field.required and field.sight == "up" and field.type.kind != "event"
        }
        language = names.language
        if record[KIND] == m.TURN:
            return language.tr("It is {player}'s turn.", player=told["actor"])
        if record[KIND] == m.WIN:
            return language.tr("The win goes to {names}.", names=told["winners"])
        actor, target = told.pop("actor", ""), told.pop("target", "")
        rest = language.listing(
            f"{language.name('value', name)} {words}" if words.lstrip("-").isdigit() else words
            for name, words in told.items()
        )
        what = language.name("event", event.name)
        if actor:
            what = language.tr("{player}'s {event}", player=actor, event=language.text(event.title) or what)
        else:
            what = capitalised(what)
        if target:
            what = language.tr("{event} against {target}", event=what, target=target)
        return (
            language.tr("{event}, with {values}.", event=what, values=rest)
            if rest and not stale
            else f"{what}."
        )

    def prompt(self) -> str:
        """Only those who are asked get the rules' own words, which may tell of their cards."""
        g, frame = self._g, self._g.stack[-1]
        question = self._rules.questions[frame[2]]
        if question.prompt and any(sees(self._viewer, 1 << seat) for seat in g.waiting):
            with suppress(Fault):
                return self.text(question.prompt, given_slots(question, frame))
        moves = [self._rules.moves[number] for number in question.moves]
        repeated = [
            move for number, move in zip(question.moves, moves, strict=True) if number not in question.finals
        ]
        language = self._names.language
        verbs = dict.fromkeys(language.name("move", move.verb) for move in repeated or moves)
        words = language.listing(verbs, "or")
        if (left := frame[4]) > 0:  # The moves that are left, or in a sealed question that each must make.
            if all(len(move.choices) == 1 and move.choices[0].source.type == m.CARDS for move in moves):
                words = language.trn(
                    "{moves} {count} card", "{moves} {count} cards", left, moves=words, count=left
                )
            else:
                words = language.trn(
                    "{moves} {count} time", "{moves} {count} times", left, moves=words, count=left
                )
        elif repeated and question.finals:
            last = language.listing(
                (language.name("move", self._rules.moves[n].verb) for n in question.finals), "or"
            )
            words = language.tr("{moves}, then {last}", moves=words, last=last)
        return capitalised(language.tr("{moves}, in secret", moves=words) if frame[0] == SEALED else words)
