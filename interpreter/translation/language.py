"""Puts what a player reads into one language. Whatever has no translation stays English.

A translation is given only the values that the English would show, after the rule of sight has been applied.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from attrs import Factory, frozen

from rulelang.diagnostics import listing
from rulelang.ir.texts import Template, Texts, Value, escaped

Key = tuple[str | None, str]  # A context and a message id.
PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_USUAL = "{usual}"


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _fill(message: str, values: Mapping[str, object]) -> str:
    return PLACEHOLDER.sub(lambda found: found[0][0] if found[1] is None else str(values[found[1]]), message)


@frozen(eq=False)
class Language:
    code: str = "en"
    # Each message's forms, with the function of its file that picks one for a number.
    messages: Mapping[Key, tuple[Sequence[str], Callable[[int], int]]] = Factory(dict)
    join: Callable[[Sequence[str], str], str] = listing  # Takes the items, and `and` or `or`.
    number: Callable[[int], str] = "{:,}".format
    texts: Texts = Factory(Texts)  # Those of the rules that it is used for.

    def form(self, message: str, count: int | None = None, context: str | None = None) -> str | None:
        """A message's translation, with its placeholders still in it."""
        if (context, message) not in self.messages:
            return self._extended(message, count) if self.messages and not context else None
        forms, select = self.messages[context, message]
        return forms[-1 if count is None else min(select(abs(count)), len(forms) - 1)]

    def _extended(self, message: str, count: int | None) -> str | None:
        """A save has `{usual} More words.` written out as one text, which is translated in its two parts."""
        for end in (found.end() for found in re.finditer(r"[.!?](?= )", message)):
            added = _USUAL + message[end:]
            if (None, added) in self.messages and (start := self.form(message[:end], count)):
                return str(self.form(added, count)).replace(_USUAL, start)
        return None

    # The product's own sentences. `interpreter.messages` finds them by the names of these two methods.

    def tr(self, message: str, /, **values: object) -> str:
        return _fill(self.form(message) or message, values)

    def trn(self, one: str, many: str, count: int, /, **values: object) -> str:
        message = self.form(one, count) or (one if count == 1 else many)
        return _fill(message, {"count": self.number(count), **values})

    def listing(self, items: Iterable[str], word: str = "and") -> str:
        return self.join(list(items), word)

    def did_you_mean(self, suggestion: str | None) -> str:
        """To end a sentence that has no full stop yet."""
        return f". {self.tr('Did you mean `{name}`?', name=suggestion)}" if suggestion else ""

    # The words of the rules

    def name(self, kind: str, name: str) -> str:
        """The words for a zone, move, kind or other part that has a name and no title."""
        words = name.replace("_", " ")
        found = self.form(words, context=kind)
        return _fill(found, {}) if found else words

    def event(self, name: str) -> str:
        """English keeps the name as it is written, underscores and all."""
        return name if self is ENGLISH else self.name("event", name)

    def part(self, label: str) -> str:
        """Words of a rules file, such as `rule victory`. Any language but English quotes them as code."""
        return label if self is ENGLISH else f"`{label}`"

    def text(self, text: str) -> str:
        """A title, or any other text that is known before play."""
        if not self.messages:
            return text
        if found := self.form(escaped(text)):
            return _fill(found, {})
        titles = self.texts.headlines.get(text, ())
        if (told := tuple(map(self.text, titles))) != tuple(titles):
            return "/".join(map(capitalised, told))
        if text not in self.texts.filled:
            return text
        template, values = self.texts.filled[text]
        return self.sentence(template, [self._value(value) for value in values], values)

    def _value(self, value: Value) -> str:
        if isinstance(value, tuple):
            return self.listing(map(self._value, value))
        return self.text(value) if isinstance(value, str) else str(value)

    def sentence(self, pieces: Sequence[str], words: Sequence[str], values: Sequence[object]) -> str:
        """A text of the rules, with the `words` for its holes. Of their `values`, only a count is read."""
        if not words:
            return self.text(pieces[0])
        if self.messages and isinstance(pieces, Template):
            count = None if pieces.counted is None else values[pieces.counted]
            if found := self.form(pieces.message, count if isinstance(count, int) else None):
                return _fill(found, dict(zip(pieces.names, words, strict=True)))
        return "".join(piece + word for piece, word in zip(pieces, [*words, ""], strict=True))


ENGLISH = Language()
