"""The text in the workshop's editor, and the rules that it stands for."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from attrs import frozen

from interpreter.game import Rules
from interpreter.server.messages import Message, Refused
from interpreter.server.offerings import Offerings
from rulelang import loader
from rulelang import syntax as s
from rulelang.diagnostics import RulesError
from rulelang.editor.fixing import file_name
from rulelang.files import lookup
from rulelang.parsing.parser import parse
from rulelang.source import Source

_NAME = re.compile(r"\w[\w .()+,'-]{0,99}")


def is_plain_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name) and lookup.stem(Path(name)))


def plain_name(message: Message, key: str = "name") -> str:
    name = message.get(key, str)
    if not is_plain_name(name):
        raise Refused("Give the file a plain name that ends in .rules, such as my.rules.")
    return name


def extends_line(game: Path, folder: Path) -> str:
    """How a file in the folder names a game."""
    path = game.relative_to(folder).as_posix() if game.is_relative_to(folder) else game.as_posix()
    return f"extends {lookup.shipped_name(game) or file_name(path)}"


@frozen
class Variant:
    """It counts as lying in the served folder, and reaches only shipped rules and those under that."""

    name: str
    text: str
    folder: Path
    game: Path  # What it is stacked on if it neither is a game nor names one.

    @classmethod
    def sent(cls, message: Message, offerings: Offerings) -> Variant:
        return cls(plain_name(message), message.get("text", str), offerings.folder, offerings.chosen(message))

    @cached_property
    def source(self) -> Source:
        return Source(str(self.folder / self.name), self.text)

    @cached_property
    def file(self) -> s.File:
        """Without the blocks that have a syntax error."""
        return parse(self.source, [])

    @property
    def names_a_game(self) -> bool:
        return bool(self.file.links or (self.file.heading and self.file.heading.role == "game"))

    def load(self, extras: Sequence[Path] = ()) -> Rules:
        below = [] if self.names_a_game or not (self.file.parts or self.file.lists) else [self.game]
        return Rules(loader.load([*below, self.source, *extras], within=self.folder))

    def load_or_base(self) -> Rules:
        """While the text has errors, the rules that it extends."""
        with contextlib.suppress(RulesError):
            return self.load()
        lines = {link.pos.line: link.pos.source_line.strip() for link in self.file.links}
        base = Source(self.source.name, "\n".join(lines.values())) if lines else self.game
        return Rules(loader.load([base], within=self.folder))
