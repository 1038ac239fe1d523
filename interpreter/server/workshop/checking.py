"""What the workshop says of a text as it is typed, and what a search finds in it. It runs in a worker."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from interpreter.authoring.layouts import scenario_in
from interpreter.game import Rules
from interpreter.looks import looks
from interpreter.rulebook.book import changes_of
from interpreter.scenarios import Runner
from interpreter.server import problems
from interpreter.server.workshop import remedies, showing
from interpreter.server.workshop.variant import Variant
from rulelang.diagnostics import Diagnostic, RulesError


def check(variant: Variant, findings: Sequence[str] = ()) -> dict[str, Any]:
    """Every error and warning, how each scenario fares, and what the variant changes.

    `findings` are the scenarios of an earlier search, which are played again.
    """
    if not variant.names_a_game and not variant.file.lost & {"extends", "game"}:
        return {"problems": [remedies.no_game(variant)], "scenarios": []}
    try:
        rules = variant.load()
    except RulesError as failure:
        return {"problems": remedies.with_remedies(failure.problems, variant), "scenarios": []}
    runner = Runner(rules)
    outcomes = [runner.run(scenario) for scenario in rules.loaded.scenarios()]
    found = remedies.with_remedies([*rules.warnings, *looks(rules).problems, *_undealt(rules)], variant)
    for outcome in outcomes:
        failures = remedies.with_remedies(outcome.problems, variant)
        if fix := remedies.cannot(variant, runner, outcome):
            failures[0]["fixes"].append(fix)
        found += failures
    changes = changes_of(rules)
    return {
        "problems": found,
        "players": rules.ruleset.players,
        "scenarios": [
            {
                "title": outcome.scenario.title,
                "line": outcome.scenario.pos.line,
                "passed": outcome.passed,
                "players": outcome.game and outcome.game.players,
                "moves": sum(scene.op == "move" for scene in outcome.scenario.scenes),
            }
            for outcome in outcomes
        ],
        "changes": changes.lines if changes else (),
        "findings": [_recurs(runner, text) for text in findings],
        **showing.changed_cards(rules),
    }


def _undealt(rules: Rules) -> Sequence[Diagnostic]:
    """Rules that load can still break down, or end, before anybody has moved."""
    try:
        game = rules.new_game()
    except RulesError as failure:
        return failure.problems
    return [Diagnostic(None, "the game is over before anybody has made a move", "warning")] * game.over


def _recurs(runner: Runner, finding: str) -> bool:
    """Whether a finding still fails. One whose moves can no longer be made counts as mended."""
    scenario = scenario_in(finding)
    outcome = runner.run(scenario)
    return not outcome.passed and outcome.game is not None and not remedies.refused_move(outcome)


def fuzz(variant: Variant, seconds: float, seed: int) -> dict[str, Any]:
    from interpreter import fuzz as fuzzer  # It brings Hypothesis, which no table needs.

    report = fuzzer.fuzz(variant.load(), seconds, seed)
    return {
        "games": report.games,
        "moves": report.moves,
        "warnings": report.warnings,
        "findings": [
            {"problem": problems.as_data([each.problem], variant.folder)[0], "scenario": each.scenario}
            for each in report.findings
        ],
    }
