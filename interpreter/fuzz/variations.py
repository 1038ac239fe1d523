"""The rules as they were given, with house rules stacked on them and settings changed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from attrs import evolve, frozen

from interpreter.game import Rules, load
from rulelang.diagnostics import RulesError, misuse
from rulelang.differences import Difference, base_of, differences
from rulelang.files import catalogue, lookup
from rulelang.novelties import Novelty, novelties_between
from rulelang.source import Label, Source, fold

_MOST_KEPT = 12


@frozen
class Variation:
    house_rules: tuple[str, ...] = ()  # Shipped names and paths.
    settings: tuple[tuple[str, str], ...] = ()

    def with_setting(self, name: str, value: object) -> Variation:
        return evolve(self, settings=tuple((dict(self.settings) | {name: str(value)}).items()))


def named_layers(rules: Rules) -> list[lookup.Layer]:
    return [layer for layer in rules.loaded.merged.layers if layer.named]


def own_sources(rules: Rules) -> set[Source]:
    """The files that are the user's, and so the likeliest to hold a fault."""
    return {layer.file.source for layer in rules.loaded.merged.layers if not layer.shipped}


def settings_given(rules: Rules) -> dict[str, str]:
    """What `--set` said, as it was written."""
    pairs = rules.loaded.overrides.items()
    return {name.text: value.pos.source.text.partition("=")[2].strip() for name, value in pairs}


@frozen
class Changes:
    """What a variant adds to its base game or changes in it."""

    files: frozenset[str] = frozenset()  # The names of the variant's files.
    parts: tuple[Novelty, ...] = ()  # Those that can run.
    differences: tuple[Difference, ...] = ()

    @classmethod
    def of(cls, rules: Rules, base: Rules | None) -> Changes:
        if base is None:
            return cls()
        after, before = rules.loaded, base.loaded
        ours, theirs = ({layer.file.source.name for layer in each.merged.layers} for each in (after, before))
        parts = novelties_between(before, after)
        return cls(frozenset(ours - theirs), tuple(parts), tuple(differences(before, after)))

    def is_new(self, kind: str, part: Label, file: str) -> bool:
        """Whether a coverage site is one that a search must reach. A `needs` is not there to fail."""
        if kind == "refusal" and part.kind != "rule":
            return False
        entry = kind in ("part", "rule", "definition") and any(each.label == part for each in self.parts)
        return entry or file in self.files


class VariationLoader:
    """Loads the variations of one ruleset."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.clashes: set[frozenset[str]] = set()  # House rules that do not load together.
        self._loaded: dict[Variation, Rules] = {Variation(): rules}

    def load(self, variation: Variation) -> Rules:
        if variation not in self._loaded:
            if len(self._loaded) > _MOST_KEPT:
                self._loaded = {Variation(): self.rules}
            if variation.settings:
                rules = self.load(evolve(variation, settings=())).with_settings(dict(variation.settings))
            else:
                origins = [layer.shipped or layer.file.source for layer in named_layers(self.rules)]
                rules = load(*origins, *variation.house_rules, settings=settings_given(self.rules))
            self._loaded[variation] = rules
        return self._loaded[variation]

    def stackable(self, names: Sequence[str]) -> Variation:
        """The house rules, without as few as must go for the rest to load."""
        kept = list(names)
        while True:
            for clash in sorted(map(sorted, self.clashes)):
                if set(clash) <= set(kept):
                    kept.remove(clash[len(names) % len(clash)])
            try:
                self.load(Variation(tuple(kept)))
            except RulesError as failure:
                self.clashes.add(self._blamed(kept, failure))
            else:
                return Variation(tuple(kept))

    def _blamed(self, names: Sequence[str], failure: RulesError) -> frozenset[str]:
        """The files that the first error points at, if they fail by themselves too, and otherwise all."""
        problem = failure.problems[0]
        places = [pos for pos in (problem.pos, *(pos for pos, _ in problem.related)) if pos]
        sources = {os.path.realpath(pos.source.name) for pos in places}
        blamed = [name for name in names if os.path.realpath(lookup.locate(name)) in sources]
        for suspects in (blamed, *([name for name in names if name in (*blamed, other)] for other in names)):
            try:
                self.load(Variation(tuple(suspects)))
            except RulesError:
                return frozenset(suspects)
        return frozenset(names)

    def base(self, variation: Variation) -> Rules | None:
        """The game that a variation builds on, with the settings that it has of the variation's."""
        if self._game is None or (self._game.rules is self.rules and not variation.house_rules):
            return None
        known = {each.name for each in self._game.rules.ruleset.settings}
        try:
            return self._game.load(
                Variation((), tuple(pair for pair in variation.settings if pair[0] in known))
            )
        except RulesError:
            return None

    @cached_property
    def _game(self) -> VariationLoader | None:
        loaded = self.rules.loaded
        if all(layer.base for layer in loaded.merged.layers) and not loaded.overrides:
            return self
        found = base_of(loaded)
        return VariationLoader(Rules(found)) if found else None


def house_rules(rules: Rules, names: Iterable[str | os.PathLike[str]]) -> tuple[list[str], list[str]]:
    """What `--mix` names, as house rules for these rules and those for other games.

    A folder stands for its files, and no name at all for the house rules that ship with the game.
    """
    layers = rules.loaded.merged.layers
    shelf = [entry.name for entry in catalogue.house_rules(catalogue.game_of(layers) or "")]
    paths: list[Path] = []
    for name in list(names) or shelf:
        is_folder = os.path.isdir(name) and fold(str(name)) not in lookup.shipped()
        paths += lookup.rules_in(Path(name)).values() if is_folder else [lookup.locate(name)]
    present = {os.path.realpath(layer.file.source.name) for layer in layers}
    games = {os.path.realpath(layer.file.source.name) for layer in layers if layer.base}
    fitting, foreign = [], []
    for real, path in {os.path.realpath(path): path for path in paths}.items():
        shipped = lookup.shipped_name(Path(real))
        if real in present:
            continue
        if shipped in shelf:
            fitting.append(str(shipped))
        elif _game_files(path) - games:
            foreign.append(shipped or str(path))
        else:
            VariationLoader(rules).load(
                Variation((str(path),))
            )  # An error in the file itself is the user's to see.
            fitting.append(shipped or str(path))
    if not fitting:
        raise misuse(f"there is no house rule for {rules.title} to mix: name some files after `--mix`")
    return fitting, foreign


def _game_files(path: Path) -> set[str]:
    headed = (layer.file for layer in lookup.gather([path], []))
    return {
        os.path.realpath(file.source.name) for file in headed if file.heading and file.heading.role == "game"
    }
