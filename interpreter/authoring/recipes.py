"""The shipped recipes: rules files to copy from, whose comments mark the blanks. See docs/recipes.md."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from attrs import frozen

from interpreter.authoring.forms import Blank, Choices
from rulelang import syntax as s
from rulelang.checker.context import BUILT_IN_EVENTS, LITERALS, STATE, TYPES
from rulelang.diagnostics import misuse, nearest
from rulelang.files import catalogue, lookup, reading
from rulelang.loader import Loaded
from rulelang.parsing.tokens import OPENERS, WORD, Token, inside_quotes, scan, unescape
from rulelang.source import fold
from rulelang.vocabulary import FUNCTIONS

FOLDER = lookup.SHIPPED / "recipes"
_NOTE = re.compile(r"#\s*(fits|asked for as):(.*)", re.IGNORECASE)
_BLANK = re.compile(r"#\s*blank:\s*(.*?)(?:\s*\(any (\w+)\))?\s*")
_LONGEST_NAME = 30
_TAKEN = {*BUILT_IN_EVENTS, *LITERALS, *STATE, *TYPES, *FUNCTIONS, *OPENERS, "me", "this", "usual", "pass"}


@frozen
class _Mark:
    """A value that a `# blank:` comment marks."""

    label: str
    token: Token
    among: str | None  # The kind or table whose cards or rows may stand there.

    @property
    def name(self) -> str:
        return f"{self.token.pos.source_line.split()[0]} {self.token.pos.line}"


@frozen(eq=False)
class Recipe:
    name: str
    title: str
    description: str
    games: tuple[str, ...]
    phrases: str  # Other words in which people ask for it.
    file: s.File
    _lines: dict[int, str]  # Its parts, by line number, without the `# blank:` comments.
    _marks: tuple[_Mark, ...]

    @property
    def card(self) -> s.Part | None:
        """The card that it adds, unless it is a rule."""
        return next((part for part in self.file.parts if (part.kind, part.action) == ("card", "add")), None)

    def blanks(self, loaded: Loaded) -> list[Blank]:
        return [_blank(mark, loaded) for mark in self._marks]

    def filled(self, loaded: Loaded, values: Mapping[str, str], taken: Iterable[str] = ()) -> str:
        """Its parts as text to add to these rules, under names that they do not use yet."""
        lines, pairs = dict(self._lines), list(zip(self._marks, self.blanks(loaded), strict=True))
        given = {blank.name: values.get(blank.name, blank.value) for _, blank in pairs}
        titles = (text for name, text in given.items() if self.card and name.startswith("title "))
        names = self._new_names(loaded, next(filter(None, titles), ""), taken)
        # A card or row that is chosen stands wherever the example did.
        names |= {mark.token.text: blank.written(given[blank.name]) for mark, blank in pairs if mark.among}
        blanks = {mark.token.pos.line: (blank, mark.token.pos) for mark, blank in pairs}

        def renamed(text: str) -> str:
            # In a text, only what stands between braces is a name.
            pieces = re.split(r'("(?:[^"\\]|\\.)*"|#.*)', text)
            for at, piece in enumerate(pieces):
                pattern = r"\{[^{}]*\}" if at % 2 else r".+"
                pieces[at] = re.sub(pattern, lambda code: _replace_words(code[0], names), piece)
            return "".join(pieces)

        for number, line in lines.items():
            if number in blanks:
                blank, pos = blanks[number]
                start = pos.column - 1
                value = blank.written(given[blank.name])
                lines[number] = renamed(line[:start]) + value + renamed(line[start + pos.width :])
            else:
                lines[number] = renamed(line)
        return "\n".join(lines.values()).strip("\n") + "\n"

    def _new_names(self, loaded: Loaded, title: str, others: Iterable[str]) -> dict[str, str]:
        """What a recipe declares is named after its file, as `tax` and `tax_amount` are in tax.rules."""
        own = [part.name.key for part in self.file.parts if part.action == "add"]
        own = [name for name in own if f"{name}_".startswith(f"{self.name}_")]
        code = re.sub(r'"(?:[^"\\]|\\.)*"|#.*', "", "\n".join(self._lines.values()))
        taken = {part.name.key for part in loaded.merged.parts} | set(loaded.merged.removed)
        taken |= _TAKEN | set(others) | (set(re.findall(WORD, code)) - set(own))
        stem = "_".join(re.findall(r"\w+", re.sub("['’]", "", fold(title))))[:_LONGEST_NAME].strip("_")
        stem = stem if re.fullmatch(WORD, stem) else f"card_{stem}" if stem.isalnum() else self.name
        stems = (f"{stem}_{number}" if number > 1 else stem for number in range(1, len(taken) + 2))
        options = ({name: each + name.removeprefix(self.name) for name in own} for each in stems)
        return next(names for names in options if taken.isdisjoint(names.values()))


def _replace_words(code: str, names: Mapping[str, str]) -> str:
    return re.sub(WORD, lambda word: names.get(word[0], word[0]), code)


def _blank(mark: _Mark, loaded: Loaded) -> Blank:
    token = mark.token
    if mark.among:
        choices = _members(mark.among, loaded)
        value = token.text if token.text in dict(choices) or not choices else choices[0][0]
        return Blank(mark.name, mark.label, "choice", value, choices)
    if token.type == "QUOTED":
        return Blank(mark.name, mark.label, "text", unescape(inside_quotes(token)[0]))
    return Blank(mark.name, mark.label, "number", token.text)


def _members(name: str, loaded: Loaded) -> Choices:
    for table in loaded.ruleset.tables:
        if table.name == name:
            return tuple(zip(table.rows, table.titles, strict=True))
    cards = (card for card in loaded.ruleset.cards if not card.removed and name in ("card", *card.kinds))
    return tuple((card.name, card.title) for card in cards)


def _mark(tokens: Sequence[Token]) -> _Mark | None:
    """A blank is the first number on its line, or else the first text. With `(any …)`, the last name."""
    found = _BLANK.fullmatch(tokens[-1].text) if tokens and tokens[-1].type == "COMMENT" else None
    if not found:
        return None
    if found[2]:
        return _Mark(found[1], [token for token in tokens if token.type == "WORD"][-1], found[2])
    values = [token for type in ("NUMBER", "QUOTED") for token in tokens if token.type == type]
    return _Mark(found[1], values[0], None)


def _read(name: str, path: Path) -> Recipe:
    source = reading.read(path)
    file = lookup.parse_file(source)
    assert file.heading
    notes = defaultdict[str, str](str)
    for note in filter(None, map(_NOTE.fullmatch, source.lines)):
        notes[note[1].lower()] += note[2]
    lines, marks = {}, []
    for number in range(file.parts[0].pos.line, file.scenarios[0].pos.line):
        tokens, line = scan(source, number), source.lines[number - 1]
        if mark := _mark(tokens):
            marks.append(mark)
            line = line[: tokens[-1].pos.column - 1].rstrip()
        lines[number] = line
    games, heading = tuple(re.findall(WORD, notes["fits"])), file.heading
    phrases = notes["asked for as"]
    marks.sort(key=lambda mark: mark.token.type != "QUOTED")  # A card's name is asked for first.
    return Recipe(name, heading.title, heading.description, games, phrases, file, lines, tuple(marks))


@cache
def recipes() -> tuple[Recipe, ...]:
    """By title."""
    found = (_read(name, path) for name, path in lookup.rules_in(FOLDER).items())
    return tuple(sorted(found, key=lambda recipe: recipe.title))


def recipes_for(loaded: Loaded) -> list[Recipe]:
    game = catalogue.game_of(loaded.merged.layers)
    return [recipe for recipe in recipes() if game in recipe.games]


def recipe_named(name: str, loaded: Loaded) -> Recipe:
    fitting = {recipe.name: recipe for recipe in recipes_for(loaded)}
    if fold(name) not in fitting:
        raise misuse(f"no recipe called `{name}` fits {loaded.ruleset.title}", nearest(name, fitting))
    return fitting[fold(name)]
