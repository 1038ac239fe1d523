"""The library for a search, and what it must know of the rules, as the numbers that search.h names."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from enum import IntFlag
from itertools import accumulate, chain
from pathlib import Path

from attrs import astuple, frozen

from interpreter.fuzz import habits
from interpreter.fuzz.archive import edited_words
from interpreter.fuzz.steering import Targets
from interpreter.fuzz.variations import Changes, Variation, VariationLoader, own_sources
from interpreter.game import Rules, flat
from interpreter.native import Library, library
from interpreter.scenarios import mentions
from rulelang.ir import model as m
from rulelang.source import fold

FILES = tuple(sorted(Path(__file__).parent.glob("*.[ch]")))
_MILLION = 1_000_000


class _Flag(IntFlag):
    EDITED = 1
    NUMERIC = 2
    FINISHING = 4
    PERFORMING = 8
    ANSWERING = 16
    PLAYABLE = 32
    FACE_DOWN = 64
    HAND = 128
    INDEXED = 256
    OWN = 512


@frozen(eq=False)
class SearchJob:
    """It pickles."""

    variation: Variation
    library: Library
    facts: array[int]


def search_job(loader: VariationLoader, variation: Variation, changes: Changes) -> SearchJob:
    """The library is not yet built. Raises Unavailable."""
    rules = loader.load(variation).with_options(cover=True)
    targets = Targets(rules, changes)
    built = library(rules.ruleset, FILES, tuple(targets.margins.values()))
    sections = [list(each) for each in _sections(rules, targets, len(built.hints))]
    starts = accumulate(map(len, sections), initial=len(sections) + 1)
    return SearchJob(variation, built, array("q", chain(starts, *sections)))


def _styles() -> Iterator[int]:
    named = [habits.ALL_STYLES[name] for name in ("keen", "eager", "meek", "ambusher")]
    for style in (habits.ALL_STYLES[habits.CAREFUL], habits.HURRIED, *named, *habits.STYLES.values()):
        yield from (round(value * _MILLION) for value in astuple(style))


def _sections(rules: Rules, targets: Targets, first_margin: int) -> Iterator[Iterable[int]]:
    ruleset, words, own, sites = rules.ruleset, edited_words(rules), own_sources(rules), rules.sites
    tests = [each.value for each in ruleset.invariants]  # Where these look, a fault can come to light.
    words |= {*map(fold, mentions.cards_named(ruleset, tests))}
    words |= {fold(each.name) for each in mentions.zones_read(ruleset, tests)}
    verbs, finishing = [move.verb for move in ruleset.moves], mentions.finishing_verbs(ruleset)
    kinds = {card.name: kind for kind, card in enumerate(ruleset.cards)}
    width, parts = max(len(event.fields) for event in ruleset.events), list(enumerate(targets.open_parts))

    def flags(*names: str, **holds: bool) -> int:
        edited = words.issuperset(map(fold, names))
        return _Flag.EDITED * edited + sum(_Flag[name] for name, value in holds.items() if value)

    def zone(place: flat.ZoneInstance | None) -> tuple[int, int, int]:
        if place is None:
            return 0, 0, 0
        each = ruleset.zones[place.zone]
        down, hand, indexed = each.sight == "down", each.sight == "owner", each.index is not None
        return place.zone + 1, place.row or 0, flags(each.name, FACE_DOWN=down, HAND=hand, INDEXED=indexed)

    def fields(event: m.Event) -> list[int]:
        found = [flags(event.name, NUMERIC=each.type == m.NUMBER) for each in event.fields]
        return found + [0] * (width - len(found))

    yield ruleset.players[0], first_margin, m.PLAY, width, habits.LONGEST_GAME, habits.PATIENCE
    yield _styles()
    yield map(verbs.index, habits.optional_verbs(rules))
    yield (
        flags(each.verb, FINISHING=each.verb in finishing, PERFORMING=each.performs is not None)
        for each in ruleset.moves
    )
    yield (
        flags(each.name, ANSWERING=each.answer is not None, PLAYABLE=each.play is not None)
        for each in ruleset.cards
    )
    yield chain.from_iterable(map(zone, flat.layout(rules).places))
    yield (flags(each.name, NUMERIC=each.type == m.NUMBER) for each in ruleset.counters)
    yield chain.from_iterable(map(fields, ruleset.events))
    variant = own & {layer.file.source for layer in rules.loaded.merged.layers if not layer.base}
    sources = (sites[site].pos.source if site in sites else None for site in range(flat.site_count(rules)))
    yield (_Flag.EDITED * (each in variant) + _Flag.OWN * (each in own) for each in sources)
    part_of = {margin: at for at, part in parts for margin in part.margins}
    yield (part_of.get(margin, -1) for margin in targets.margins)
    yield (value for at, part in parts for site in sorted(part.sites) for value in (at, site))
    yield (value for at, part in parts for card in sorted(part.cards) for value in (at, kinds[card]))
