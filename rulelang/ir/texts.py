"""How each text was written, which is what a translation goes by. None of it has any part in play."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from attrs import Factory, frozen

Value = int | str | tuple[int | str, ...]  # A number, a title or other text, or a list of them.
_PLURAL_NOUN = re.compile(r" (\w+ )?\w+s\b")


def escaped(words: str) -> str:
    return words.replace("{", "{{").replace("}", "}}")


class Template(tuple[str, ...]):
    """The words around a text's holes, with what stands between the braces of each hole."""

    names: tuple[str, ...]
    counted: int | None  # The hole whose number selects a plural form.

    @classmethod
    def of(cls, pieces: Iterable[str], names: Iterable[str], numbers: Sequence[int] = ()) -> Template:
        """`numbers` are the positions of the holes that hold one."""
        made = cls(pieces)
        made.names = tuple(names)
        made.counted = next((at for at in numbers if _PLURAL_NOUN.match(made[at + 1])), None)
        return made

    @property
    def message(self) -> str:
        """Its message id: the text as it is written."""
        holes = (*(f"{{{name}}}" for name in self.names), "")
        return "".join(escaped(piece) + hole for piece, hole in zip(self, holes, strict=True))


IS_OUT = Template.of(("", " is out."), ["player"])
MISSES = Template.of(("That misses: ", " can no longer be its target."), ["target"])


@frozen
class Texts:
    """What the checker notes of the texts with holes."""

    templates: dict[str, Template] = Factory(dict)  # By message id.
    filled: dict[str, tuple[Template, Sequence[Value]]] = Factory(dict)  # Those worked out before play.
    headlines: dict[str, Sequence[str]] = Factory(dict)  # The titles that each `headline` joins.

    def note(self, template: Template) -> Template:
        self.templates.setdefault(template.message, template)
        return template

    def note_filled(self, text: str, template: Template, values: Sequence[Value]) -> None:
        if not any(text in (value if isinstance(value, tuple) else (value,)) for value in values):
            self.filled.setdefault(text, (template, values))
