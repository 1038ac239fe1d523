"""What differs between two loaded rulesets, as data and in sentences.

Settings, cards, rows and texts are compared by their values, so a card whose text mentions a changed
setting has changed too. Blocks and definitions are compared as they are written, apart from layout.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any

from attrs import evolve, field, frozen

from rulelang import loader
from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.diagnostics import RulesError, listing, plural
from rulelang.ir import model as m
from rulelang.source import Pos, fold
from rulelang.variants.merge import Key
from rulelang.vocabulary import SIGHTS

_KINDS = (
    "players", "teams", "setting", "table", "row", "card", "kind", "trait", "zone", "counter", "setup",
    "turn", "step", "move", "rule", "event", "against", "result", "define", "always", "hint",
)  # fmt: skip
_NOUNS = {"define": "definition", "always": "check", "kind": "kind of card"}
_SUBJECTS = {
    "players": "the number of players",
    "setup": "the set-up",
    "turn": "the turn",
    "teams": "the number of teams",
    "against": "what counts as against a player",
    "result": "the players' result",
}
_MOST_ALIKE, _MOST_REWORDED = 8, 24  # A new text says more than a new number, so more of them are kept.


@frozen
class Detail:
    """One thing that has changed in a part.

    `aspect` is `text`, `rulings`, `value` or the name of a trait, column or other line, with the values
    in words. Or it is `effect` or `order`, which have none.
    """

    aspect: str
    before: str = ""
    after: str = ""


@frozen
class Difference:
    kind: str  # The kind of part: setting, card, rule and so on.
    name: str
    change: str  # added, removed or changed
    sentence: str
    pos: Pos = field(eq=False, repr=False)  # The last line that names the part.
    title: str = ""
    text: str = ""  # What the part says of itself, with its rulings.
    details: tuple[Detail, ...] = ()

    def __str__(self) -> str:
        return self.sentence


@frozen
class _Part:
    """All that is compared of one part."""

    kind: str
    name: str
    title: str
    values: dict[str, str]
    text: str
    rulings: tuple[str, ...]
    effect: object
    usual: dict[str, str] = field(factory=dict)  # The default values.
    rows: dict[str, list[str]] = field(factory=dict)  # The names in the values that are rows of a table.

    @property
    def said(self) -> str:
        return " ".join(filter(None, [self.text, *self.rulings]))

    @property
    def subject(self) -> str:
        if self.kind == "card":
            return self.title
        if self.kind == "setting":  # As it is written after `set`.
            return f"the setting {self.name}"
        return _SUBJECTS.get(self.kind) or f"the {_NOUNS.get(self.kind, self.kind)} “{self.title}”"


def in_words(rules: m.Ruleset, type: m.Type, value: Any, translate: Callable[[str], str] = str) -> str:
    """The value of a setting, trait or cell, as a player reads it."""
    if value is None or value == ():
        return translate("nothing")
    if type.many or type == m.SORT:
        return ", ".join(
            in_words(rules, m.CARD if type == m.SORT else type.item, item, translate) for item in value
        )
    if type.kind == "row":
        return translate(rules.tables[type.of].titles[int(value)])
    if type == m.NAME:
        return translate(rules.names[int(value)].title)
    if type == m.CARD:
        return translate(rules.cards[int(value)].title)
    return translate(("yes" if value else "no") if type == m.TRUTH else str(value))


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _values(
    rules: m.Ruleset, variables: Sequence[m.Variable | m.Column], values: Sequence[Any]
) -> dict[str, str]:
    pairs = zip(variables, values, strict=True)
    return {each.name: in_words(rules, each.type, value) for each, value in pairs}


def _rows(
    rules: m.Ruleset, holders: Sequence[m.Variable | m.Column], values: Sequence[Any]
) -> dict[str, list[str]]:
    """A row that is only given another title changes nothing in what refers to it."""
    return {
        each.name: [rules.tables[each.type.of].rows[at] for at in (value if each.type.many else [value])]
        for each, value in zip(holders, values, strict=True)
        if each.type.kind == "row" and value is not None
    }


def _card(loaded: loader.Loaded, key: str, plain: _Part) -> _Part:
    rules, symbol = loaded.ruleset, loaded.context.symbols["card"][key]
    card, lines = rules.cards[symbol.index], declarations.inherited(loaded.context, symbol)
    values = _values(rules, rules.traits, card.traits)
    values |= {"kind": ", ".join(map(_spaced, card.kinds)) or "nothing", "pile": rules.zones[card.home].name}
    usual = _values(rules, rules.traits, [trait.value for trait in rules.traits])
    effect = {key: line for (group, key), line in lines.items() if group == "ways"}
    plain = evolve(plain, rows=_rows(rules, rules.traits, card.traits))
    return evolve(plain, title=card.title, values=values, text=card.text, effect=effect, usual=usual)


def _parts(loaded: loader.Loaded) -> dict[Key, _Part]:
    rules = loaded.ruleset
    notes = {(note.kind, fold(note.name)): note for note in rules.notes}
    variables = {("setting", fold(each.name)): each for each in rules.settings}
    variables |= {("trait", fold(each.name)): each for each in rules.traits}
    rows = {fold(row): (n, at) for n, table in enumerate(rules.tables) for at, row in enumerate(table.rows)}
    found = {}
    for part in loaded.merged.parts:
        if part.action == "remove":
            continue
        key, name = (part.kind, part.name.key), part.name.text
        text, rulings = (notes[key].text, notes[key].rulings) if key in notes else ("", ())
        each = _Part(part.kind, name, _spaced(name), {}, text, rulings, None)
        if part.kind == "card":
            each = _card(loaded, part.name.key, each)
        elif part.kind == "players":
            each = evolve(each, values={"value": " to ".join(map(str, dict.fromkeys(rules.players)))})
        elif part.kind == "teams":
            each = evolve(each, values={"value": str(rules.teams)})
        elif part.kind == "against":
            each = evolve(each, values={"value": listing(_spaced(name.text) for name in part.parents or ())})
        elif variable := variables.get(key):
            value = in_words(rules, variable.type, variable.value)
            named = _rows(rules, [evolve(variable, name="value")], [variable.value])
            each = evolve(each, values={"value": value}, effect=variable.owned, rows=named)
        elif part.kind == "row":
            table, at = rows[part.name.key]
            columns = [column for column in rules.columns if column.table == table]
            cells = [column.values[at] for column in columns]
            title = rules.tables[table].titles[at]  # A row has one even in a table with no such column.
            values = _values(rules, columns, cells) | {"title": title}
            each = evolve(each, title=title, values=values, rows=_rows(rules, columns, cells))
        elif part.kind == "zone":
            each = evolve(each, values={"value": SIGHTS[part.sight or "up"]}, effect=(part.owned, part.index))
        elif part.kind == "counter":
            effect = evolve(part, text=None, rulings=None, sight=None)
            each = evolve(each, values={"sight": SIGHTS[part.sight or "up"]}, effect=effect)
        elif part.kind not in ("kind", "table"):  # Those show in their cards and rows.
            needs = tuple(sorted(part.needs, key=lambda need: need.name.key))
            each = evolve(each, effect=evolve(part, text=None, rulings=None, anchor=None, needs=needs))
        found[key] = each
    return found


def _moved(before: dict[Key, _Part], after: dict[Key, _Part]) -> set[Key]:
    """The fewest steps and rules whose moving explains a new order."""
    moved: set[Key] = set()
    for kind in ("step", "rule"):
        old, new = ([k for k in a if k[0] == kind and k in b] for a, b in ((before, after), (after, before)))
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        moved |= set(new) - {key for _, start, size in blocks for key in new[start : start + size]}
    return moved


def _details(old: _Part, new: _Part, moved: bool) -> Iterator[Detail]:
    for aspect, value in new.values.items():
        earlier = old.values.get(aspect, new.usual.get(aspect, "nothing"))
        if earlier != value and not (aspect in new.rows and old.rows.get(aspect) == new.rows[aspect]):
            yield Detail(aspect, earlier, value)
    if old.effect != new.effect:
        yield Detail("effect")
    if moved:
        yield Detail("order")
    if old.text != new.text:
        yield Detail("text", old.text, new.text)
    if fresh := [ruling for ruling in new.rulings if ruling not in old.rulings]:
        yield Detail("rulings", " ".join(old.rulings), " ".join(fresh))


def _changed(old: _Part, new: _Part, details: Sequence[Detail]) -> str:
    clauses, words = [], []
    for detail in details:
        aspect, change = detail.aspect, f"{detail.after} instead of {detail.before}"
        if aspect in ("effect", "order"):
            clauses.append("works differently" if aspect == "effect" else "comes at another point")
        elif aspect in ("text", "rulings"):
            words.append(detail.after)
        elif aspect == "title":
            clauses.append(f"is called {detail.after}")
        elif aspect == "copies":
            clauses.append(
                f"has {detail.after} {'copy' if detail.after == '1' else 'copies'} instead of {detail.before}"
            )
        elif aspect in ("value", "sight") and new.kind not in ("card", "row"):
            clauses.append(f"is {change}")
        elif new.kind == "card" and detail.after.startswith(f"{detail.before}, "):
            clauses.append(f"adds {detail.after[len(detail.before) + 2 :]} to its {_spaced(aspect)}")
        else:
            clauses.append(f"has {_spaced(aspect)} {change}")
    said = " ".join(filter(None, words))
    if not clauses:
        clauses.append("now says" if said else "has lost its text")
    return f"{old.subject} {listing(clauses)}" + (f": {said}" if said else ".")


def _added(new: _Part) -> str:
    facts = [f"{_spaced(k)} {v}" for k, v in new.values.items() if new.kind == "row" and k != "title"]
    if new.kind == "card":
        facts = [f"{new.values['copies']} {'copy' if new.values['copies'] == '1' else 'copies'}"]
    elif "value" in new.values and new.kind != "row":
        facts = [new.values["value"]]
    elif new.kind == "counter" and new.values["sight"] != SIGHTS["up"]:
        facts = [new.values["sight"]]
    said = new.said
    if new.kind == "teams":
        return f"the players form {plural(int(facts[0]), 'team')}."
    return (
        f"{new.subject} is new" + (f" ({'; '.join(facts)})" if facts else "") + (f": {said}" if said else ".")
    )


def _places(loaded: loader.Loaded) -> dict[Key, Pos]:
    written: list[s.Part] = [part for layer in loaded.merged.layers for part in layer.file.parts]
    return {(part.kind, part.name.key): part.pos for part in (*loaded.merged.parts, *written)}


def differences(before: loader.Loaded, after: loader.Loaded) -> list[Difference]:
    """Every part that `after` adds, removes or changes: settings first, then cards, then the rest."""
    olds, news = _parts(before), _parts(after)
    moved, places = _moved(olds, news), _places(before) | _places(after)
    found = []
    for key in sorted(news | olds, key=lambda key: _KINDS.index(key[0])):
        old, new, part = olds.get(key), news.get(key), news.get(key) or olds[key]
        details = tuple(_details(old, new, key in moved)) if old and new else ()
        if old and new and not details:
            continue
        if old and new:
            change, sentence = "changed", _changed(old, new, details)
        else:
            change, sentence = ("added", _added(part)) if new else ("removed", f"{part.subject} is removed.")
        # A card's title is spelled as its author likes.
        sentence = sentence if part.kind == "card" else _capital(sentence)
        found.append(
            Difference(part.kind, part.name, change, sentence, places[key], part.title, part.said, details)
        )
    return found


def summary(found: Sequence[Difference]) -> list[str]:
    """The sentences, with one in the place of many cards that change alike."""
    alike: dict[object, list[Difference]] = {}
    for each in found:
        aspects = tuple(detail.aspect for detail in each.details)
        alike.setdefault((each.change, aspects) if each.kind == "card" else each, []).append(each)
    sentences: list[str] = []
    for group in alike.values():
        reworded = group[0].change == "added" or any(each.aspect == "text" for each in group[0].details)
        if len(group) <= (_MOST_REWORDED if reworded else _MOST_ALIKE):
            sentences += map(str, group)
            continue
        first, count = group[0], len(group)
        aspects_changed = listing(_spaced(detail.aspect) for detail in first.details)
        what = f"differ in their {aspects_changed}" if aspects_changed else f"are {first.change}"
        sentences.append(f"{count} cards {what}. For example, {first}")
    return sentences


def base_of(loaded: loader.Loaded) -> loader.Loaded | None:
    """The game or edition that a variant builds on, or the game under a bare edition. None for a game."""
    layers = [layer for layer in loaded.merged.layers if layer.base]
    if len(layers) == len(loaded.merged.layers) and not loaded.overrides:
        games = [layer for layer in layers if layer.file.heading and layer.file.heading.role != "variant"]
        kept = {number for layer in games[:-1] for number in (layer.number, *layer.ancestors)}
        layers = [layer for layer in layers if layer.number in kept]
    try:
        return loader.build(layers, {}, []) if layers else None
    except RulesError:  # The game is not whole without its variants.
        return None
