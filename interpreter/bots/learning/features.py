"""The features of one player's position, derived from any ruleset. Each is a whole number."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from functools import lru_cache

from attrs import frozen

from interpreter.bots.evaluation import cooperative
from interpreter.bots.learning import terms
from rulelang.ir import model as m

MOST_VALUE = 2**31 - 1  # A feature is clamped to this.
_MOST_NAMES = 600  # With more pairs of a zone and a card's name, cards are told apart by kind and trait only.
_MOST_DEFINITIONS = 24
_WAITS = (3, 5)  # The rounds for which a bot can be made to save a card.
_FULLEST = 4
_READS = ("counter", "zone", "all_cards")
_UNSTEADY = ("random", "top", "nearest", "during", "answers_open")


class Source(Enum):
    """What a feature reads. What belongs to the table counts for the current player, unless it names one."""

    SCORE = 0  # The rules' `hint score`.
    CURRENT = 1
    NEXT = 2
    COUNTER = 3  # Counter `of`, as `magnitude` gives it.
    POSITIVE = 4  # Whether that is above 0.
    NAMED = 5  # Whether the table's counter `of` is the player, or lists them.
    CARDS = 6  # The sum of `values` over the cards in all rows of zone `of`.
    ATTACHED = 7  # How many cards in that zone are attached to another.
    ROWS = 8  # How many of its rows hold at least `least` cards.
    EXPRESSION = 9  # The feature's `expression`, or 0 if that fails.


@frozen
class Feature:
    source: Source
    text: str  # In the rules' language, with {p} for the player and {x} for a loop's variable.
    of: int = 0
    least: int = 0
    values: tuple[int, ...] = ()  # For each of `Ruleset.cards`.
    particular: bool = False  # It counts the cards of one name.
    held: bool = False  # It reads cards that only their owner sees, which as a rule are there to be played.
    expression: m.Expr | None = None  # Of the player in slot 0.
    waiting: str = ""  # The card that it counts in the first rounds. Trials set its weight, and no fit.


def magnitude(type: m.Type, value: object) -> int:
    """A number itself, 1 for true, the length of a list, and 1 for any other value but nothing."""
    if isinstance(value, tuple) and type.many:
        return len(value)
    return (
        int(value) if isinstance(value, int) and type.kind in ("number", "truth") else int(value is not None)
    )


@lru_cache(maxsize=16)
def features_of(rules: m.Ruleset) -> tuple[Feature, ...]:
    """The score comes first, if the rules have one, and those that are not fitted come last."""
    score = _score(rules)
    return (
        *([Feature(Source.SCORE, "usual")] if score else []),
        Feature(Source.CURRENT, _one_if("current is {p}")),
        Feature(Source.NEXT, _one_if("next_player is {p}")),
        *_counters(rules),
        *_zones(rules, scored=score is not None),
        *[*_definitions(rules, score)][:_MOST_DEFINITIONS],
        *_waits(rules),
    )


def _score(rules: m.Ruleset) -> m.Definition | None:
    return next((hint for hint in rules.hints if hint.name == "score"), None)


def unforeseen(rules: m.Ruleset) -> list[int]:
    """The positions of the features for whole counters, zones and so on that the score does not read."""
    if (score := _score(rules)) is None:
        return []
    read = {(each.op, each.value) for each in m.reads(rules, [score.value]) if each.op in _READS}

    def unread(feature: Feature) -> bool:
        if feature.source in (Source.COUNTER, Source.NAMED):
            return ("counter", feature.of) not in read
        if feature.source is Source.CARDS and {*feature.values} == {1}:
            return read.isdisjoint({("zone", feature.of), ("all_cards", feature.of)})
        if feature.source is Source.NEXT:
            return any(target.op == "next_player" for target in _assigned(rules))
        return feature.source is Source.ATTACHED

    return [at for at, feature in enumerate(features_of(rules)) if unread(feature)]


def _assigned(rules: m.Ruleset) -> list[m.Expr]:
    lines = (line for procedure in rules.procedures for line in m.statements(procedure.body))
    return [line.args[0] for line in lines if line.op == "assign"]


def _one_if(condition: str) -> str:
    return f"(1 if {condition} else 0)"


def _magnitude_text(type: m.Type, text: str) -> str:
    if type.many:
        return f"count({text})"
    return text if type == m.NUMBER else _one_if(text if type == m.TRUTH else f"{text} is not nothing")


def _counters(rules: m.Ruleset) -> Iterator[Feature]:
    allowances = _allowances(rules)
    changing = {target.value for target in _assigned(rules) if target.op == "counter"}
    for number, counter in enumerate(rules.counters):
        if number in allowances or number not in changing or counter.type == m.TEXT:
            continue
        if counter.type.kind == "player" and not counter.owned:
            test = f"{{p}} in {counter.name}" if counter.type.many else f"{counter.name} is {{p}}"
            yield Feature(Source.NAMED, _one_if(test), number)
            continue
        text = _magnitude_text(counter.type, f"{{p}}.{counter.name}" if counter.owned else counter.name)
        text = text if counter.owned else _if_current(text)
        yield Feature(Source.COUNTER, text, number)
        if counter.type == m.NUMBER or counter.type.many:
            yield Feature(Source.POSITIVE, _one_if(f"{text} > 0"), number)


def _if_current(text: str) -> str:
    return f"({text} if current is {{p}} else 0)"


def _allowances(rules: m.Ruleset) -> set[int]:
    """The counters that every turn sets afresh before it reads them, such as the plays that are left.

    To value one would be to hoard it. A mark that is only cleared for its owner lasts through the others'
    turns, and is no allowance.
    """
    found, read = set[int](), set[int]()
    for step in rules.turn:
        body = rules.procedures[step].body
        always = {id(line) for line in _unconditional(body)}
        for line in m.statements(body):
            used = line.args[1:] if line.op == "assign" else line.args
            read |= {each.value for each in m.reads(rules, used) if each.op == "counter"}
            if line.op == "assign" and id(line) in always and (target := line.args[0]).op == "counter":
                mark = line in body and target.args and line.args[1].op == "const" and not line.args[1].value
                found |= set() if mark else {target.value} - read
    return found


def _unconditional(block: tuple[m.Stmt, ...]) -> Iterator[m.Stmt]:
    for line in block:
        yield from _unconditional(line.body) if line.op == "for" else [line]


def _zones(rules: m.Ruleset, scored: bool) -> Iterator[Feature]:
    zones = [(number, zone) for number, zone in enumerate(rules.zones) if zone.owned or cooperative(rules)]
    measures = _measures(rules, by_name=len(zones) * len(rules.cards) <= _MOST_NAMES)
    attaching = any(line.op == "attach" for each in rules.procedures for line in m.statements(each.body))
    for number, zone in zones:
        name, whose = (f"{{p}}.{zone.name}", str) if zone.owned else (zone.name, _if_current)
        for values, text in measures.items():
            text, particular = whose(text.replace("{zone}", name)), sum(map(bool, values)) == 1
            yield Feature(Source.CARDS, text, number, 0, values, particular, zone.sight == "owner")
        if attaching:
            text = f"count(each {{x}} in {name} where host({{x}}) is not nothing)"
            yield Feature(Source.ATTACHED, whose(text), number)
        if zone.index is not None and not scored:
            for least in range(1, _FULLEST + 1):
                rows = f"each {{x}} in {rules.tables[zone.index].name}"
                yield Feature(
                    Source.ROWS, whose(f"count({rows} where count({name}[{{x}}]) >= {least})"), number, least
                )


def _measures(rules: m.Ruleset, by_name: bool) -> dict[tuple[int, ...], str]:
    """Ways to add up the cards of a zone: a value for each card, and how the sum is written."""
    cards = rules.cards
    found = {(1,) * len(cards): "count({zone})"}
    names = [card.name for card in cards if by_name and not card.removed]
    for name in dict.fromkeys([*names, *(kind for card in cards for kind in card.kinds)]):
        values = tuple([int(name == card.name or name in card.kinds) for card in cards])
        found.setdefault(values, f"count({name} among {{zone}})")
    for number, trait in enumerate(rules.traits):
        if number != m.COPIES and trait.type == m.NUMBER:
            values = tuple([card.traits[number] or 0 for card in cards])
            if len({*values}) > 2 and max(map(abs, values)) <= MOST_VALUE >> 14:  # So that no sum overflows.
                found.setdefault(values, f"sum({{x}}.{trait.name} for {{x}} in {{zone}})")
    return found


def _definitions(rules: m.Ruleset, score: m.Definition | None) -> Iterator[Feature]:
    """Those of a player that the score does not use. Without a score, also those of a player and a row."""
    in_score = {each.value for each in m.reads(rules, [score.value]) if each.op == "call"} if score else set()
    for number, definition in enumerate(rules.definitions):
        type, kinds = definition.value.type, [each.kind for each in definition.parameters if not each.many]
        plain = type in (m.NUMBER, m.TRUTH)
        if len(kinds) != len(definition.parameters) or number in in_score or not _is_name(definition.name):
            continue
        if kinds == ["player"] and (plain or type.many):
            text = _magnitude_text(type, f"{definition.name}({{p}})")
        elif kinds == ["player", "row"] and plain and not score:
            table = rules.tables[definition.parameters[1].of].name
            text = f"sum({_magnitude_text(type, f'{definition.name}({{p}}, {{x}})')} for {{x}} in {table})"
        else:
            continue
        parts = [*m.reads(rules, [definition.value])]
        if all(each.op not in _UNSTEADY for each in parts):
            zones = (rules.zones[each.value] for each in parts if each.op in ("zone", "all_cards"))
            held = any(zone.sight == "owner" for zone in zones)
            yield Feature(Source.EXPRESSION, text, held=held, expression=terms.definition(rules, number))


def _waits(rules: m.Ruleset) -> Iterator[Feature]:
    """For the cards that can be played from the first zone that only its owner sees."""
    hands = [number for number, zone in enumerate(rules.zones) if zone.owned and zone.sight == "owner"]
    if not hands or len(rules.cards) > _MOST_NAMES // len(rules.zones):
        return
    for number, card in enumerate(rules.cards):
        for rounds in _WAITS if card.play is not None and not card.removed else ():
            held = f"count({card.name} among {{p}}.{rules.zones[hands[0]].name})"
            text = f"({held} if turn_number <= {rounds} * count(players) else 0)"
            value = terms.held_early(number, hands[0], rounds)
            yield Feature(Source.EXPRESSION, text, expression=value, waiting=card.name)


def _is_name(name: str) -> bool:
    """The definition that a variant's `usual` stands for has no name that could be written."""
    return name.isidentifier()
