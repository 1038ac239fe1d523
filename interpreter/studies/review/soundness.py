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


def broken(what: str, problem: Diagnostic, more: str = "") -> Remark:
    place = problem.pos.brief if problem.pos else ""
    message = f"{what}{place and ' at '}{place}: {problem.message.rstrip('.')}."
    message += "".join(f" At {pos.brief}, {note}." for pos, note in problem.related[:1])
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
        titles = shortened([f"“{each.scenario.title}”" for each in inherited.changed])
        yield Remark(NOTE, "scenarios", f"It changes {share} that it inherits: {titles}.")


def of_search(report: Report, novelties: Sequence[Novelty]) -> Iterator[Remark]:
    for finding in report.findings:
        yield broken("The rules break", finding.problem, finding.scenario or "")
    searched = f"{plural(report.moves, 'move')} of search"
    # A card or move is flagged if the bots do not use it, which the search does not decide.
    rules = {each.label: each.name for each in novelties if each.kind not in ("card", "move")}
    missed = [each for each in report.unreached if each.part in rules and not each.branch]
    for each in missed:
        message = f"The {each} never came into play in {searched}, so it may not have been tested at all."
        yield Remark("unreached", rules[each.part], message.replace("The define ", "The definition ", 1))
    if rest := [str(each) for each in report.unreached if each not in missed]:
        message = f"In {searched}, these parts were not reached, and may hide a fault: {shortened(rest)}."
        yield Remark(
            UNDECIDED, "search", message if report.moves else "There was no time to search for faults."
        )
    for warning in report.warnings:
        if warning != report.blind_spots:
            yield Remark(UNDECIDED, "search", f"The search for faults warns: {warning}.")
    if report.moves and not (report.findings or report.unreached):
        yield Remark(NOTE, "search", f"No rule broke in {searched}.")
