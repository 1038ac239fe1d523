"""Words for a question, for an event on the stack and for a card's play: the rules' own, or a default."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from interpreter.engine.machine import Machine
from interpreter.engine.state import ASK, FIELDS, KIND, SEALED, State
from interpreter.errors import Fault
from interpreter.game.names import Names, sees
from rulelang.diagnostics import listing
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
    on = listing(words for type, words in told if type == m.PLAYER)
    choosing = listing(words for type, words in told if type != m.PLAYER)
    start = f"{names.players[actor]} plays {names.spoken(m.CARD, card, viewer)}"
    return f"{start}{on and f' on {on}'}{choosing and f', choosing {choosing}'}."


def _words(name: str) -> str:
    return name.replace("_", " ")


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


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
            return str(text.value)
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
        if record[KIND] in (m.TURN, m.WIN):
            return (
                f"It is {told['actor']}'s turn."
                if record[KIND] == m.TURN
                else f"The win goes to {told['winners']}."
            )
        actor, target = told.pop("actor", ""), told.pop("target", "")
        rest = listing(
            f"{_words(name)} {words}" if words.lstrip("-").isdigit() else words
            for name, words in told.items()
        )
        start = f"{actor}'s {event.title or _words(event.name)}" if actor else _sentence(_words(event.name))
        rest = "" if stale else rest
        return f"{start}{target and f' against {target}'}{rest and f', with {rest}'}."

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
        words = listing(dict.fromkeys(_words(move.verb) for move in repeated or moves), "or")
        if frame[4] > 0:  # The number of moves that are left, or in a sealed question that each must make.
            cards = all(len(move.choices) == 1 and move.choices[0].source.type == m.CARDS for move in moves)
            words += f" {frame[4]} {'card' if cards else 'time'}{'s' * (frame[4] > 1)}"
        elif repeated and question.finals:
            words += f", then {listing((_words(self._rules.moves[n].verb) for n in question.finals), 'or')}"
        return _sentence(f"{words}, in secret" if frame[0] == SEALED else words)
