"""Finds which part of the rules leads to which, so that each is told once, where a player meets it."""

from __future__ import annotations

from collections.abc import Iterator

from interpreter.looks import one_line, title_of
from interpreter.rulebook.blocks import Bullet
from interpreter.rulebook.liveness import dead_parts
from interpreter.translation import ENGLISH, Language
from rulelang import syntax as s
from rulelang.loader import Loaded
from rulelang.source import fold
from rulelang.variants.merge import Key


class Outline:
    """Turns the parts' texts into bullets. Each part is used at most once."""

    def __init__(self, loaded: Loaded, language: Language = ENGLISH) -> None:
        self._language = language
        self.dead = dead_parts(loaded)
        written = {(p.kind, p.name.key): p for p in loaded.merged.parts if p.action != "remove"}
        self.parts = {key: part for key, part in written.items() if key not in self.dead}
        self._texts = {
            (note.kind, fold(note.name)): one_line(language.text(note.text)) for note in loaded.ruleset.notes
        }
        self._leads = {key: list(dict.fromkeys(self._leads_of(part))) for key, part in self.parts.items()}
        self._told: set[Key] = set()

    def _leads_of(self, part: s.Part) -> Iterator[Key]:
        """The moves that a part asks for, the events that it announces and the definitions that it uses."""
        for node in s.walk(part):
            found: list[Key] = []
            if isinstance(node, s.Ask):
                verbs = [verb.key for verb in (*node.verbs, *node.until)]
                found = [("move", verb) for verb in verbs]
                found += self._moves("with", verbs)
            elif isinstance(node, s.Statement) and node.op == "announce":
                found = [("event", each.key) for each in s.walk(node.args[0]) if isinstance(each, s.Name)][:1]
                found += self._moves("answer", [name for _, name in found])
            elif isinstance(node, s.Name) and node is not part.name:
                found = [("define", node.key)]
            yield from (key for key in found if key in self.parts)

    def _moves(self, timing: str, names: list[str]) -> list[Key]:
        """The moves that come along with these moves, or that answer these events."""
        timed = ((key, part.timing) for key, part in self.parts.items())
        return [key for key, t in timed if t and t.op == timing and t.other and t.other.key in names]

    def text(self, key: Key) -> str:
        return self._texts.get(key, "")

    def keys(self, kind: str) -> list[Key]:
        return [key for key in self.parts if key[0] == kind]

    def has(self, op: str) -> bool:
        return any(isinstance(node, s.Statement) and node.op == op for node in s.walk(*self.parts.values()))

    def doing(self, *ops: str) -> list[Key]:
        """The parts that have such a statement or, where those have no text, the nearest that lead there."""
        pending = [
            key
            for key, part in self.parts.items()
            if any(isinstance(node, s.Statement) and node.op in ops for node in s.walk(part))
        ]
        for key in pending:
            if not self.text(key):
                pending += [k for k, leads in self._leads.items() if key in leads and k not in pending]
        return [key for key in pending if self.text(key)]

    def item(self, key: Key) -> Bullet | None:
        """A part, with all that it leads to under it. None if there is nothing new to say."""
        if key in self._told:
            return None
        self._told.add(key)
        items = [Bullet(self.term(key), self._said(key))]
        for each in self._under(key):
            if each.term:
                items.append(each)
            else:  # A definition's text goes on from that of the part before it.
                items[-1] = Bullet(items[-1].term, f"{items[-1].text} {each.text}".strip())
        first, *inner = items
        return (
            Bullet(first.term, first.text, tuple(inner)) if first.text or inner or key[0] == "move" else None
        )

    def term(self, key: Key) -> str:
        # A definition's name means nothing to players, so only its text is shown.
        part, language = self.parts[key], self._language
        title, timing = title_of(language.name(part.kind, part.name.text)), part.timing
        if timing and timing.op == "anytime":
            return language.tr("{move} (at any time)", move=title)
        if timing and timing.op == "answer" and timing.other:
            event = one_line(language.name("event", timing.other.text)).lower()
            return language.tr("{move} (in answer to {event})", move=title, event=event)
        return "" if key[0] == "define" else title

    def terms(self, key: Key) -> list[str]:
        """The texts of the values that a part relies on."""
        found, pending = [], self._leads[key][::-1]
        while pending:
            lead = pending.pop()
            if lead not in self._told and lead[0] == "define" and self.parts[lead].value is not None:
                self._told.add(lead)
                found.append(self.text(lead))
                pending += self._leads[lead][::-1]
        return list(filter(None, found))

    def skip(self, key: Key) -> None:
        self._told.add(key)

    def _said(self, key: Key) -> str:
        return " ".join(filter(None, [self.text(key), *self.terms(key)]))

    def _under(self, key: Key) -> Iterator[Bullet]:
        pending = self._leads[key][::-1]
        while pending:
            lead = pending.pop()
            if lead not in self._told:
                self._told.add(lead)
                text = self._said(lead)
                if text or lead[0] == "move":
                    yield Bullet(self.term(lead), text)
                pending += self._leads[lead][::-1]
