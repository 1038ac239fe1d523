"""A game's cards, settings and rules as players see them, and the lines that change or remove each."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import evolve, frozen

from interpreter.authoring.forms import YES_OR_NO, Blank
from interpreter.looks import one_line, title_of
from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.diagnostics import misuse
from rulelang.differences import in_words
from rulelang.explaining import suggestion
from rulelang.ir import model as m
from rulelang.loader import Loaded
from rulelang.printing import part_text, resolved_parts
from rulelang.printing.lines import INDENT
from rulelang.source import fold

_GROUPS = {"card": "Cards", "players": "Settings", "setting": "Settings", "row": "Settings"}
_GROUPS |= dict.fromkeys(("step", "move", "rule", "define", "event"), "Rules")
_REMOVABLE = ("card", "rule", "step")
_EFFECT = "effect"
_REWRITE = Blank(_EFFECT, "Copy out what it does, to rewrite that", "choice", "no", YES_OR_NO)


@frozen
class Topic:
    """A part that a player would know."""

    kind: str
    name: str
    group: str
    title: str
    text: str
    blanks: tuple[Blank, ...]  # With none, a change starts from the part's own lines.
    removable: bool


def setting_blank(ruleset: m.Ruleset, setting: m.Variable) -> Blank | None:
    """None for a setting that no simple field can hold, such as a list."""
    name, label, type = setting.name, title_of(setting.name), setting.type
    if type == m.NUMBER:
        return Blank(name, label, "number", str(setting.value))
    if type == m.TRUTH:
        return Blank(name, label, "choice", "yes" if setting.value else "no", YES_OR_NO[::-1])
    if type.kind == "row" and not type.many and setting.value is not None:
        table = ruleset.tables[type.of]
        choices = tuple(zip(table.rows, map(title_of, table.titles), strict=True))
        return Blank(name, label, "choice", table.rows[setting.value], choices)
    return None


class Browser:
    def __init__(self, loaded: Loaded) -> None:
        self._loaded, self._ruleset = loaded, loaded.ruleset
        parts = (part for part in resolved_parts(loaded) if part.action != "remove")
        self._parts = {(part.kind, part.name.key): part for part in parts if part.kind in _GROUPS}
        self._texts = {(note.kind, fold(note.name)): one_line(note.text) for note in self._ruleset.notes}
        self._settings = {fold(each.name): each for each in self._ruleset.settings}
        self._cards = {fold(card.name): card for card in self._ruleset.cards}

    def topics(self) -> list[Topic]:
        """Cards that do something come first."""
        found = filter(None, map(self._topic, self._parts.values()))
        return sorted(found, key=lambda each: (list(_GROUPS).index(each.kind), not self._has_effect(each)))

    def change(self, kind: str, name: str, values: Mapping[str, str]) -> str:
        """The lines for the blanks that differ. If none does, lines to edit that change nothing yet."""
        part = self._parts.get((kind, fold(name)))
        topic = part and self._topic(part)
        if not (part and topic):
            raise misuse(f"there is no {kind} {name} to change")
        changed = {
            blank.name: blank.written(values[blank.name])
            for blank in topic.blanks
            if values.get(blank.name, blank.value).strip() != blank.value
        }
        if kind == "setting" and changed:
            return f"set {part.name} = {changed[part.name.text]}\n"
        settings = "".join(f"{key} = {value}\n" for key, value in changed.items() if key.startswith("set "))
        if kind == "card" and changed:
            return settings + self._card_change(part, changed)
        return settings + (self._own_lines(part) if _EFFECT in changed or not changed else "")

    def _own_lines(self, part: s.Part) -> str:
        if part.kind in ("move", "step", "rule", "event"):
            return part_text(evolve(part, rulings=None, anchor=None), verb="change")
        return suggestion(self._loaded, part)

    def _has_effect(self, topic: Topic) -> bool:
        return topic.kind == "card" and _REWRITE in topic.blanks

    def _topic(self, part: s.Part) -> Topic | None:
        key, title = part.name.key, title_of(part.name.text)
        text, blanks = self._texts.get((part.kind, key), ""), list[Blank]()
        if part.kind == "card":
            title, text = one_line(self._cards[key].title), one_line(self._cards[key].text)
            blanks = list(self._card_blanks(part))
        elif part.kind == "setting":
            setting = self._settings[key]
            blanks = list(filter(None, [setting_blank(self._ruleset, setting)]))
            title = f"{title}: {in_words(self._ruleset, setting.type, setting.value)}"
        elif part.kind == "players":
            title = f"Players: {' to '.join(map(str, dict.fromkeys(self._ruleset.players)))}"
        elif part.kind == "row":
            title, text = f"{title_of(str(part.home))}: {title}", self._cells(part)
        elif settings := list(self._settings_in(part)):
            blanks = [*settings, _REWRITE]
        if not text and part.kind in ("define", "event", "rule", "step", "row"):
            return None
        removable = part.kind in _REMOVABLE
        return Topic(part.kind, part.name.text, _GROUPS[part.kind], title, text, tuple(blanks), removable)

    def _cells(self, row: s.Part) -> str:
        rules = self._ruleset
        return " ".join(
            f"{title_of(column.name)} {in_words(rules, column.type, column.values[at])}."
            for column in rules.columns
            for at, name in enumerate(rules.tables[column.table].rows)
            if name == row.name.text and column.name != "title"
        )

    def _card_lines(self, card: s.Part) -> list[s.Node]:
        """With those that it takes from its kinds."""
        cx = self._loaded.context
        return list(declarations.inherited(cx, cx.symbols["card"][card.name.key]).values())

    def _settings_in(self, *nodes: s.Node) -> Iterator[Blank]:
        """Often these are all that needs to change."""
        for key in dict.fromkeys(node.key for node in s.walk(*nodes) if isinstance(node, s.Name)):
            if key in self._settings and (blank := setting_blank(self._ruleset, self._settings[key])):
                label = self._texts.get(("setting", key), "").rstrip(".") or blank.label
                yield evolve(blank, name=f"set {blank.name}", label=label)

    def _card_blanks(self, part: s.Part) -> Iterator[Blank]:
        card, lines = self._cards[part.name.key], self._card_lines(part)
        yield Blank("title", "Name", "text", card.title.strip())
        yield from self._settings_in(*(line for line in lines if isinstance(line, s.Entry | s.Way)))
        for trait, value in zip(self._ruleset.traits, card.traits, strict=True):
            if trait.type == m.NUMBER:
                yield Blank(f"trait {trait.name}", title_of(trait.name), "number", str(value))
        yield Blank("text", "Words on the card", "text", card.text.strip())
        if any(isinstance(line, s.Way) for line in lines):
            yield _REWRITE

    def _card_change(self, part: s.Part, changed: Mapping[str, str]) -> str:
        lines = [
            f"{INDENT}{name.removeprefix('trait ')} {value}"
            for name, value in changed.items()
            if name != _EFFECT and not name.startswith("set ")
        ]
        if _EFFECT in changed:
            own = self._card_lines(part)
            words = [each for each in own if isinstance(each, s.Entry) and each.name.key == "text"]
            ways = tuple(each for each in own if isinstance(each, s.Way))
            kept = s.Part(part.pos, "card", part.name, entries=() if "text" in changed else tuple(words))
            lines += part_text(evolve(kept, ways=ways)).splitlines()[1:]
        return "\n".join([f"change card {part.name}:", *lines, ""]) if lines else ""
