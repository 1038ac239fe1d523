"""What a variant changes, in short forms that any language can take. English has fuller sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.game import Rules
from interpreter.translation import Language, capitalised
from rulelang.differences import Difference
from rulelang.loader import Loaded

_MOST_ALIKE = 8


def _subject(change: Difference, language: Language) -> str:
    if change.kind in ("card", "row"):
        return language.text(change.title)
    nameless = {
        "players": language.tr("Players"),
        "teams": language.tr("Teams"),
        "setup": language.tr("Set-up"),
        "turn": language.tr("The turn"),
        "result": language.tr("The result"),
    }
    # A definition's name means nothing to players.
    if change.kind in ("define", "against"):
        return language.tr("Rules")
    return nameless.get(change.kind) or language.name(change.kind, change.name)


def _texts(change: Difference, loaded: Loaded) -> list[str]:
    part, ruleset = (change.kind, change.name), loaded.ruleset
    cards = [card.text for card in ruleset.cards if ("card", card.name) == part]
    notes = (note for note in ruleset.notes if (note.kind, note.name) == part)
    return [*cards, *(text for note in notes for text in (note.text, *note.rulings))]


def _values(change: Difference, rules: Rules) -> Iterator[str]:
    language, ruleset = rules.language, rules.ruleset
    valued = {"value", *(each.name for each in ruleset.traits), *(each.name for each in ruleset.columns)}

    def words(value: str) -> str:
        if change.kind == "players":
            return value.replace(" to ", "–")
        whole = language.text(value)
        return whole if whole != value else ", ".join(map(language.text, value.split(", ")))

    names = {"value": language.tr("Value"), "copies": language.tr("Copies"), "title": language.tr("Title")}
    for detail in change.details:
        if detail.aspect in valued:
            name = names.get(detail.aspect) or capitalised(language.name("value", detail.aspect))
            before, after = words(detail.before), words(detail.after)
            yield language.tr("{name}: {after} instead of {before}.", name=name, before=before, after=after)


def translated_changes(changes: Sequence[Difference], base: Loaded, rules: Rules) -> list[str]:
    language, alike = rules.language, dict[object, list[str]]()
    for change in changes:
        subject = capitalised(_subject(change, language))
        start = {
            "added": language.tr("{subject} (new).", subject=subject),
            "changed": language.tr("{subject} (changed).", subject=subject),
            "removed": language.tr("{subject} (removed).", subject=subject),
        }[change.change]
        old = _texts(change, base)
        new = [language.text(text) for text in _texts(change, rules.loaded) if text and text not in old]
        aspects = tuple(detail.aspect for detail in change.details)
        group = (change.change, aspects) if change.kind == "card" and not new else change
        alike.setdefault(group, []).append(" ".join([start, *_values(change, rules), *new]))
    lines = []
    for each in alike.values():
        brief = language.tr(
            "{count} cards in all change like this one: {example}", count=len(each), example=each[0]
        )
        lines += [brief] if len(each) > _MOST_ALIKE else each
    return lines
