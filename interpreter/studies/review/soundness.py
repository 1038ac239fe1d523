"""Whether the rules are broken, by their scenarios and by a search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from interpreter.fuzz import Report
from interpreter.game import Rules
from interpreter.scenarios import Outcome, Runner
from interpreter.scenarios.inherited import is_tuned_game, run_inherited
from interpreter.studies.review.remarks import NOTE, UNDECIDED, Remark
from interpreter.studies.usage import shortened
from rulelang.diagnostics import Diagnostic, plural
from rulelang.novelties import Novelty

_WHOLE_PARTS = ("part", "rule", "definition")  # The kinds of place in a coverage that are no mere branch.


def broken(what: str, problem: Diagnostic, more: str = "") -> Remark:
    place = problem.pos.brief if problem.pos else ""
    message = f"{what}{place and ' at '}{place}: {problem.message.rstrip('.')}."
    return Remark("broken", place, message, "\n".join(filter(None, [str(problem), more])))


def _failed(outcome: Outcome) -> Remark:
    return broken(f"The scenario “{outcome.scenario.title}” fails", outcome.problems[0])


def of_scenarios(rules: Rules, is_variant: bool) -> Iterator[Remark]:
    """Those in the named files must pass. An inherited one may go otherwise, but no rule may break in it."""
    runner = Runner(rules)
    own = [runner.run(each) for each in ([] if is_tuned_game(rules) else rules.loaded.scenarios())]
    yield from (_failed(outcome) for outcome in own if not outcome.passed)
    if own and all(outcome.passed for outcome in own):
        yield Remark(NOTE, "scenarios", f"Its {plural(len(own), 'scenario')} pass{'es' * (len(own) == 1)}.")
    if not is_variant:
        return
    inherited = run_inherited(rules)
    yield from map(_failed, inherited.broken)
    if inherited.changed:
        share = f"{len(inherited.changed)} of the {plural(len(inherited), 'ruling')}"
        yield Remark(
            NOTE, "scenarios", f"It changes {share} that it inherits: `rulelang test --inherited` lists them."
        )


def of_search(report: Report, novelties: Sequence[Novelty]) -> Iterator[Remark]:
    for finding in report.findings:
        yield broken("The rules break", finding.problem, finding.scenario or "")
    places = report.coverage.places
    never_run = {str(each.part) for each in places if each.kind in _WHOLE_PARTS}
    never_run -= {str(each.part) for each in report.coverage.reached if each.kind in _WHOLE_PARTS}
    missed = [each for each in novelties if each.label in never_run]
    searched = f"{plural(report.moves, 'move')} of search"
    for each in missed:
        if each.kind not in ("card", "move"):  # Those are flagged if the bots do not use them.
            message = (
                f"The {each.label.replace('define', 'definition', 1)} never came into play in {searched}"
            )
            yield Remark("unreached", each.name, f"{message}, so nothing here may have tested it.")
    if untried := [each.title for each in missed if each.kind in ("card", "move")]:
        yield Remark(
            UNDECIDED, "search", f"In {searched} for faults, {shortened(untried)} never came into play."
        )
    for warning in report.warnings:
        yield Remark(UNDECIDED, "search", f"The search for faults warns: {warning}.")
    if report.moves and not (report.findings or missed):
        yield Remark(NOTE, "search", f"No rule broke in {searched}.")
