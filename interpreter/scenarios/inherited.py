"""Runs the scenarios of the rules that a variant builds on, to find the rulings that it changes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from attrs import frozen

from interpreter.game import Rules, load
from interpreter.scenarios.discovery import shipped_scenarios
from interpreter.scenarios.runner import Outcome, Runner
from rulelang import loader
from rulelang import syntax as s
from rulelang.diagnostics import RulesError
from rulelang.files import lookup, reading
from rulelang.parsing.parser import parse


@frozen
class Inheritance:
    """What became of the scenarios that passed before the variant."""

    kept: tuple[Outcome, ...]
    changed: tuple[Outcome, ...]  # The game now goes otherwise, which may well be the point of the variant.
    broken: tuple[Outcome, ...]  # A rule fails, which is never intended.

    def __len__(self) -> int:
        return len(self.kept) + len(self.changed) + len(self.broken)


def variant_files(names: Iterable[str]) -> list[Path]:
    """The files named, and those directly in the folders named that extend something."""
    found: list[Path] = []
    for name in names:
        if os.path.isdir(name):
            found += filter(_extends, lookup.rules_in(Path(name)).values())
        else:
            found.append(lookup.locate(name))
    return found


def _extends(path: Path) -> bool:
    try:
        return any(link.op == "extends" for link in parse(reading.read(path), []).links)
    except RulesError:
        return False


def is_tuned_game(rules: Rules) -> bool:
    """Whether only settings were changed, so that the game's own scenarios are the inherited ones."""
    return bool(rules.loaded.overrides) and all(layer.base for layer in rules.loaded.merged.layers)


def what_differs(outcome: Outcome) -> list[str]:
    """The first line of a scenario that no longer holds, and why."""
    problem, start = outcome.problems[0], outcome.scenario.pos
    places = [problem.pos, *(at for at, _ in problem.related)]
    pos = next((at for at in places if at and at.source is start.source), start)
    path = Path(pos.source.name)
    folder = f"{path.parent.name}/" if path.parent.parent.name == "scenarios" else ""
    elsewhere = f"{problem.pos.brief}: " if problem.pos and problem.pos is not pos else ""
    lines = [f"{folder}{pos.brief}: {pos.source_line.strip()}", elsewhere + problem.message]
    if not any(scene.op in ("given", "starts") for scene in outcome.scenario.scenes):
        lines.append("(It is dealt from a seed, so any change to the deck can change it.)")
    return lines


def run_inherited(rules: Rules) -> Inheritance:
    """`rules` are a variant, or a game with changed settings.

    A scenario that an edition or another variant underneath has already overruled is left out.
    """
    below = [layer for layer in rules.loaded.merged.layers if is_tuned_game(rules) or not layer.named]
    kept: list[Outcome] = []
    changed: list[Outcome] = []
    broken: list[Outcome] = []
    for scenarios, after, before in _suites(rules, below):
        for scenario in scenarios:
            outcome = after(scenario)
            if outcome.passed:
                kept.append(outcome)
            elif all(run(scenario).passed for run in before):
                (broken if outcome.failure else changed).append(outcome)
    return Inheritance(tuple(kept), tuple(changed), tuple(broken))


_Run = Callable[[s.Scenario], Outcome]


def _suites(
    rules: Rules, below: Sequence[lookup.Layer]
) -> Iterator[tuple[Sequence[s.Scenario], _Run, list[_Run]]]:
    """Each file's scenarios, with how to run them under the variant and without it."""
    layers = rules.loaded.merged.layers
    after = Runner(rules).run
    # What the variant extends directly. These may clash without it, so each is loaded by itself.
    parents = [
        [each for each in below if each is top or each.number in top.ancestors]
        for top in below
        if not any(top.number in other.ancestors for other in below)
    ]
    runs = [_lazily(partial(_built, parent)) for parent in parents]
    for layer in below:
        holders = [at for at, parent in enumerate(parents) if any(each is layer for each in parent)]
        before = [runs[at] for at in holders]
        yield layer.file.scenarios, after, before
        for path in _scenario_files(layer):
            own = _layers_of(path, layers)
            if own is None:
                continue
            if not any(each.file.parts for each in own):
                yield own[-1].file.scenarios, after, before
                continue

            def stacked(path: Path = path) -> Rules:  # The file has cards or rules of its own.
                named = [layer.file.source.name for layer in layers if layer.named]
                return Rules(loader.build(lookup.gather([path, *named], []), rules.loaded.overrides, []))

            files = [[Path(each.file.source.name) for each in parents[at]] for at in holders]
            yield (
                own[-1].file.scenarios,
                _lazily(stacked),
                [_lazily(partial(load, path, *each)) for each in files],
            )


def _built(layers: Sequence[lookup.Layer]) -> Rules:
    return Rules(loader.build(layers, {}, []))


def _scenario_files(layer: lookup.Layer) -> list[Path]:
    """Those in `scenarios/NAME/` beside `NAME.rules`."""
    if layer.shipped:
        return shipped_scenarios(layer.shipped)
    path = Path(layer.file.source.name)
    return list(lookup.rules_in(path.parent / "scenarios" / (lookup.stem(path) or path.name)).values())


def _layers_of(path: Path, ours: Sequence[lookup.Layer]) -> list[lookup.Layer] | None:
    """What a file of scenarios adds to the rules, itself last. None if it is about some other variant."""
    known = {Path(layer.file.source.name).resolve() for layer in ours}
    own = [each for each in lookup.gather([path], []) if Path(each.file.source.name).resolve() not in known]
    return own if own and not any(layer.shipped for layer in own) else None


def _lazily(make: Callable[[], Rules]) -> _Run:
    """Loads the rules only if a scenario needs them. If they do not load, every scenario fails."""

    @cache
    def runner() -> Runner | RulesError:
        try:
            return Runner(make())
        except RulesError as failure:
            return failure

    def run(scenario: s.Scenario) -> Outcome:
        found = runner()
        return found.run(scenario) if isinstance(found, Runner) else Outcome(scenario, found.problems)

    return run
