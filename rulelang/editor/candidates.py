"""What a word may be, given where it stands. Completion offers these, and hover looks the word up in them."""

from __future__ import annotations

import re
from pathlib import Path

from rulelang import syntax as s
from rulelang.checker.context import LITERALS, STATE, TYPES
from rulelang.checker.scenarios import PROPERTIES
from rulelang.editor import links
from rulelang.editor.cursor import Cursor, bare, keys, written
from rulelang.editor.describing import KEYWORDS
from rulelang.editor.knowledge import Knowledge, Word
from rulelang.editor.scopes import last_value, local_names
from rulelang.files import lookup
from rulelang.ir.hints import HINTS
from rulelang.parsing.builder import REMOVABLE
from rulelang.source import Source
from rulelang.vocabulary import FUNCTIONS

_VALUES = ("setting", "counter", "zone", "define", "kind", "table", "row", "event", "card")
# The kinds of part that follow a line's first words. In a pattern, a text or a number is `?`.
_PARTS_AFTER = {
    r"set": ("setting",),
    r"change every": ("kind",),
    r"(change |replace )?((card|kind) \w+ is|cards are)( \w+ (,|or))*": ("kind",),
    r"(change |replace )?event \w+( \(.*\))? is( \w+ (,|or))*": ("event",),
    r"(change |replace )?rule \w+ (before|after)": ("rule",),
    r"(change |replace )?step \w+ (before|after)": ("step",),
    r"(change |replace )?zone \w+ \[": ("table",),
    r"before|after|instead of|answer \w+ :|(.* )?during": ("event",),
    r"forbid": ("move", "kind", "card"),
    r".* along with|(.* )?ask (?!.* choose ).* (to|until)( \w+ (,|or))*": ("move",),
    r"(change |replace )?against is( \w+ (,|or))*|(change |replace )?move .* in answer to": ("event",),
    r"(.* : )?start again keeping( \w+ (,|or))*": ("counter",),
    r"(.* : )?starts in": ("zone",),
}
_TYPE_AFTER = (
    r"(change |replace )?((counter|trait) [\w ]+|(define|hint|event) \w+ \((.* ,)? \w+) :( list of)?"
)
# Keywords that are always followed by the same words are offered with them.
_PHRASES = {
    "a": "a drawn game",
    "along": "along with",
    "also": "also to answer",
    "cards": "cards are",
    "end": "end the turn",
    "instead": "instead of",
    "list": "list of",
    "seen": "seen by its owner",
    "shown": "shown as",
    "start": "start again",
    "never": "never skipped",
    "waiting": "waiting for",
}
_STATEMENTS = {"as": "as usual", "the": "the game is drawn|the game is lost|the game is over"}


def candidates(known: Knowledge, cursor: Cursor) -> list[Word]:
    """The likeliest come first. Where a name has two meanings, the first is the one that holds."""
    if cursor.before and cursor.line[0].key in ("extends", "uses") and not cursor.heads:
        return _files(cursor.word.pos.source)
    finder = _Finder(known, cursor)
    names = finder.names()
    allowed = sorted(word for word in finder.expected if word.isalpha() and word.islower())
    allowed += ["else"] * ("announce" in allowed and not cursor.before)
    phrases = _PHRASES | (_STATEMENTS if "announce" in allowed else {})
    keywords = [Word(each, "keyword") for word in allowed for each in phrases.get(word, word).split("|")]
    return keywords + names if not cursor.before and "announce" in allowed else names + keywords


def meaning(known: Knowledge, cursor: Cursor) -> Word | None:
    """What the word at the cursor stands for. Of the keywords, only those in the glossary do."""
    key, found = cursor.word.key, candidates(known, cursor)
    if cursor.word.type != "WORD":
        return None
    named = [word for word in found if word.key.partition(" ")[0] == key]
    following = keys(cursor.line[len(cursor.before) + 1 :])[:1]
    if following == ["("]:
        named.sort(key=lambda word: word.kind not in ("define", "function"))
    if named:
        return None if named[0].kind == "keyword" and named[0].key not in KEYWORDS else named[0]
    if keys(cursor.before[-1:]) == ["."]:
        return None
    # It may be declared here, or stand in a table's headings, or have been removed.
    rest = local_names(known, cursor) + known.named(*REMOVABLE, removed=True)
    here = cursor.word.pos
    rest.sort(
        key=lambda word: word.pos is None or (word.pos.line, word.pos.column) != (here.line, here.column)
    )
    if len(cursor.heads) == 1 and cursor.top[:1] in (["cards"], ["table"]):
        rest = _headings(known, cursor) + rest
    return next((word for word in rest if word.key == key), None)


def _files(source: Source) -> list[Word]:
    near = lookup.rules_in(Path(source.name).parent)
    paths = [path for path in near.values() if links.real(path) != links.real(source.name)]
    found = []
    for path in (*paths, *lookup.shipped().values()):
        name = lookup.stem(path) or ""
        shipped = lookup.shipped_name(path) and lookup.gather([name], [])
        heading = next(layer for layer in shipped if layer.named).file.heading if shipped else None
        found.append(Word(name, "file", text=f"{heading.title}. {heading.description}" if heading else ""))
    return found


def _headings(known: Knowledge, cursor: Cursor) -> list[Word]:
    kind, name = [*cursor.top, ""][:2]
    if kind == "cards":
        return known.traits()
    row = known.part(name, "row") if kind == "row" else None
    table = known.cx.symbols.get("table", {}).get(row.home.key if row and row.home else name)
    return known.columns(table.index) if table else []


class _Finder:
    def __init__(self, known: Knowledge, cursor: Cursor) -> None:
        self.known, self.cursor = known, cursor
        self.expected = cursor.expected()
        self.locals = local_names(known, cursor)
        self._prefix = " ".join(key or "?" for key in keys(cursor.before[-60:]))

    def after(self, pattern: str) -> re.Match[str] | None:
        return re.fullmatch(pattern, self._prefix)

    def names(self) -> list[Word]:
        known, cursor = self.known, self.cursor
        if self.after(r".* \."):
            return known.members(known.type_of(written(last_value(cursor.before[:-1])), self.locals))
        if cursor.in_text:
            return self._values()
        in_scenario = cursor.top[:1] == ["scenario"] and cursor.heads
        found = self._in_scenario() if in_scenario else self._in_declaration()
        if found is not None:
            return found
        return self._values() if {"NUMBER", "("} <= self.expected or not self.expected else []

    def _values(self) -> list[Word]:
        given = [Word(name, "name", type=type) for name, type in STATE.items()]
        given += [Word(name, "function") for name in FUNCTIONS]
        given += [Word(name, "name") for name in LITERALS]
        changing = [*self.cursor.heads, self.cursor.line][0][0].key in ("change", "set")
        return [*self.locals, *[Word("usual", "name")] * changing, *self.known.named(*_VALUES), *given]

    def _in_declaration(self) -> list[Word] | None:
        known, cursor = self.known, self.cursor
        if self.after("remove"):
            return [Word(kind, "keyword") for kind in REMOVABLE]
        if (found := self.after(r"(change|replace|remove) (\w+)")) and found[2] in REMOVABLE:
            words = known.named(found[2], removed=found[1] != "change") if found[2] != "always" else []
            return [word for word in words if word.part]
        if self.after("hint"):
            return [word for word in known.named("hint") if word.key == cursor.word.key] + [
                Word(name, "hint") for name in HINTS
            ]
        if self.after(_TYPE_AFTER):
            return [*(Word(name, "type") for name in TYPES), *known.named("table", "event")]
        if self.after("(.* : )?announce"):
            announced = [word for word in known.named("event") if word.part]
            return announced + [word for word in self.locals if word.type and word.type.kind == "event"]
        if self.after("(.* : )?announce .* again with( .* ,)?"):
            typed = keys(cursor.before)
            event = cursor.before[typed.index("announce") + 1 : typed.index("again")]
            return known.members(known.type_of(written(event), self.locals))
        for pattern, kinds in _PARTS_AFTER.items():
            if self.after(pattern):
                return known.named(*kinds) + [Word("card", "keyword")] * (pattern == "change every")
        return self._conditions() or self._entries()

    def _conditions(self) -> list[Word] | None:
        known = self.known
        if not self.after(r"needs|waive( \w+ of)?"):
            return None
        needing = [
            (word, known.conditions(word.part)) for word in known.named("move", "kind", "card") if word.part
        ]
        if found := self.after(r"waive (\w+) of"):
            return [word for word, needs in needing if any(need.key == found[1] for need in needs)]
        kind, name = [*self.cursor.top, "", ""][:2]
        if self.after("needs"):
            return [
                need for word, needs in needing if (word.kind, word.key) == (kind, name) for need in needs
            ]
        of = [*keys(self.cursor.line), "", "", ""][3]
        return [need for _, needs in sorted(needing, key=lambda pair: pair[0].key != of) for need in needs]

    def _entries(self) -> list[Word] | None:
        """What starts a line of a card or a row, and what heads a column."""
        cursor, kind = self.cursor, [*self.cursor.top, ""][0]
        if "starts" in self.expected and "answer" in self.expected:
            return _headings(self.known, cursor) if kind == "row" else self.known.traits()
        if kind in ("cards", "table") and cursor.heads and len(cursor.above) == 1:
            return _headings(self.known, cursor) if cursor.before else [Word("name", "keyword")]
        if kind in ("cards", "table") and cursor.heads and not cursor.before:
            is_change = cursor.heads[0][0].key == "change"
            return [
                word for word in self.known.named("card", "row") if is_change and _under(word.part, cursor)
            ]
        return None

    def _in_scenario(self) -> list[Word] | None:
        known, players = self.known, self.locals
        if self.after(r"|expect (winners?|waiting for)( \w+ ,)*"):
            return players
        if self.after("set"):
            return known.named("setting")
        if self.after("check"):
            return [Word(name, "keyword") for name in PROPERTIES]
        if self.after(r"\w+ (cannot )?:"):
            return [*known.named("move"), Word("pass", "move"), Word("choose", "move"), Word("done", "move")]
        if self.after(r"\w+ (cannot )?: .*"):
            places = self.after(".* @")
            return known.named("zone", "row") if places else [*players, *known.named("card", "row", "kind")]
        if self.after("given"):
            shared = [word for word in known.named("zone", "counter") if word.part and not word.part.owned]
            return [
                *players,
                *shared,
                *(Word(n, "name", type=STATE[n]) for n in ("turn_number", "next_player")),
            ]
        if self.after(r"given .*\["):
            return known.named("row")
        if found := self.after(r"(?:given|expect) (.*?) (?:=|starts with)(?: .*(?:,|of))?"):
            type = known.type_of(found[1], players)
            if type and type.kind in ("zone", "card"):
                return [*known.named("card"), Word("nothing", "name")]
        return None


def _under(part: s.Part | None, cursor: Cursor) -> bool:
    """Whether a row or card belongs to the table that the cursor is in."""
    homes = (part.home, *(part.parents or ())) if part else ()
    return any(home and home.key in bare(cursor.heads[0])[1:] for home in homes)
