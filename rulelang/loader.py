"""From names of files to a checked ruleset."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rulelang import limits
from rulelang import syntax as s
from rulelang.checker.context import Context
from rulelang.checker.ruleset import check, new_context
from rulelang.checker.scenarios import check_scenario
from rulelang.diagnostics import Diagnostic, RulesError, UsageError, error, in_order, misuse
from rulelang.files.lookup import Layer, Origin, gather, parse_file
from rulelang.ir import model as m
from rulelang.lint import passes
from rulelang.parsing.parser import parse_value
from rulelang.source import Source, fold
from rulelang.variants import cells, later, stacks
from rulelang.variants.merge import Merged, merge

Settings = Mapping[str, object]
_SETTING = "--set"


@frozen(eq=False)
class Loaded:
    """A checked ruleset, with what is needed to check more against it."""

    merged: Merged
    ruleset: m.Ruleset
    warnings: tuple[Diagnostic, ...]
    overrides: Mapping[s.Name, s.Expr]
    context: Context

    def with_settings(self, settings: Settings) -> Loaded:
        return build(self.merged.layers, {**self.overrides, **_overrides(settings)}, [])

    def for_scenario(self, scenario: s.Scenario) -> Loaded:
        """The rules with the scenario's own `set` lines applied."""
        known = {part.name.key: part.name.text for part in self.merged.parts if part.kind == "setting"}
        changes: dict[s.Name, s.Expr] = {}
        for part in scenario.settings:
            if part.name.key not in known:
                raise self.context.unknown(
                    part.name, f"there is no setting called `{part.name}`", known.values()
                )
            if part.name in changes or part.value is None:
                raise error(part.pos, f"{part.label} is set twice in this scenario")
            changes[part.name] = part.value
        return build(self.merged.layers, {**self.overrides, **changes}, []) if changes else self

    def scenario(self, scenario: s.Scenario) -> m.Scenario:
        """Check a scenario against these rules as they are: call `for_scenario` first."""
        self.context.restart()
        checked = check_scenario(self.context, self.ruleset, scenario)
        _raise_errors(self.context.problems)
        return checked

    def scenarios(self) -> list[s.Scenario]:
        """The scenarios written in the files that were named."""
        return [each for layer in self.merged.layers if layer.named for each in layer.file.scenarios]


def _errors(problems: list[Diagnostic]) -> list[Diagnostic]:
    return [problem for problem in problems if problem.severity == "error"]


def _called_wrongly(errors: list[Diagnostic]) -> bool:
    return bool(errors) and all(each.pos and each.pos.source.name == _SETTING for each in errors)


def _raise_errors(problems: list[Diagnostic]) -> None:
    if errors := _errors(problems):
        raise (UsageError if _called_wrongly(errors) else RulesError)(in_order(errors))


def _written(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]" if value else "nothing"
    if isinstance(value, int) and abs(value) > limits.LARGEST_NUMBER:
        raise misuse(limits.TOO_LARGE)
    return "nothing" if value is None else str(value)


def _overrides(settings: Settings) -> dict[s.Name, s.Expr]:
    found = {}
    for name, value in settings.items():
        try:
            expr = parse_value(Source(_SETTING, " ".join(f"{name}={_written(value)}".split())))
        except RulesError as failure:
            raise UsageError(failure.problems) from None
        found[s.Name(expr.pos, fold(str(name).strip()), str(name).strip())] = expr
    return found


def build(layers: Sequence[Layer], overrides: Mapping[s.Name, s.Expr], problems: list[Diagnostic]) -> Loaded:
    """Merge and check. `problems` holds any syntax errors, which are reported with whatever else is wrong."""
    loaded, problems = _attempt(layers, overrides, problems)
    _raise_errors(problems)
    assert loaded is not None
    return loaded


def _attempt(
    layers: Sequence[Layer], overrides: Mapping[s.Name, s.Expr], problems: list[Diagnostic]
) -> tuple[Loaded | None, list[Diagnostic]]:
    """The rules, if they check without the blocks that have syntax errors, and every problem."""
    worded = cells.with_words(layers, problems)
    named = later.with_own_names(worded)
    loaded, found = _checked(named, overrides, list(problems))
    if named is not worded and not _errors(problems) and _errors(found):
        # A file may use a name of one that is merely stacked with it, or that `uses` it.
        again, others = _checked(later.with_own_names(worded, everywhere=True), overrides, list(problems))
        if not _errors(others):
            return again, others
    return loaded, found


def _checked(
    layers: Sequence[Layer], overrides: Mapping[s.Name, s.Expr], problems: list[Diagnostic]
) -> tuple[Loaded | None, list[Diagnostic]]:
    syntax_errors = list(problems)
    try:
        merged = merge(layers, overrides, problems)
    except UsageError:
        raise
    except RulesError as failure:
        return None, syntax_errors or list(failure.problems)
    context, checked = new_context(merged, found := list[Diagnostic]()), None
    ruleset = check(context)
    if not _errors([*problems, *found]):
        passes.warn(context, ruleset)
    problems = [*problems, *stacks.with_causes(found, layers)]
    if not _errors(found):
        named = {layers[-1].file.source} if layers[-1].named else set()
        quiet = {layer.file.source for layer in layers if layer.shipped} - named
        warnings = (each for each in problems if not (each.pos and each.pos.source in quiet))
        checked = Loaded(context.merged, ruleset, tuple(in_order(warnings)), overrides, context)
    return checked, _without_cascades(problems, syntax_errors, layers) if syntax_errors else problems


def _without_cascades(
    problems: list[Diagnostic], syntax_errors: list[Diagnostic], layers: Sequence[Layer]
) -> list[Diagnostic]:
    """Drop the cascading errors, which only say that a block with a syntax error is missing."""
    lost = {word for layer in layers for word in layer.file.lost}
    heading = {layer.file.heading.pos for layer in layers if layer.file.heading}

    def is_cascade(problem: Diagnostic) -> bool:
        pos = problem.pos
        return pos is not None and (pos in heading or fold(pos.text) in lost)

    return syntax_errors + [each for each in problems[len(syntax_errors) :] if not is_cascade(each)]


def load(origins: Sequence[Origin], settings: Settings | None = None, within: Path | None = None) -> Loaded:
    """Load stacked rules. With `within`, files may extend only shipped rules and those under that folder."""
    problems: list[Diagnostic] = []
    return build(gather(origins, problems, within), _overrides(settings or {}), problems)


def diagnose(
    origins: Sequence[Origin], settings: Settings | None = None, within: Path | None = None
) -> list[Diagnostic]:
    """Every error and warning, those in the named files' scenarios included."""
    syntax_errors: list[Diagnostic] = []
    try:
        layers = gather(origins, syntax_errors, within)
    except UsageError:
        raise
    except RulesError as failure:
        return list(failure.problems)
    loaded, problems = _attempt(layers, _overrides(settings or {}), list(syntax_errors))
    if _called_wrongly(errors := _errors(problems)):
        raise UsageError(in_order(errors))
    if loaded is None:
        return in_order(errors)
    found: list[Diagnostic] = []
    for scenario in loaded.scenarios():
        try:
            loaded.for_scenario(scenario).scenario(scenario)
        except RulesError as failure:
            found += failure.problems
    found = _without_cascades(found, [], layers) if syntax_errors else found
    return in_order([*(errors or loaded.warnings), *found])


def pack(loaded: Loaded) -> Any:
    """Picklable data from which `unpack` makes the same rules without reading any file."""
    layers = [
        evolve(layer, file=s.File(layer.file.source, None, (), (), (), lists=layer.file.lists))
        for layer in loaded.merged.layers
    ]
    return layers, loaded.overrides


def unpack(packed: Any) -> Loaded:
    layers, overrides = packed
    files = (parse_file(layer.file.source, dict(layer.file.lists).__getitem__) for layer in layers)
    return build([evolve(layer, file=file) for layer, file in zip(layers, files, strict=True)], overrides, [])
