"""A study as JSON and as CSV. docs/studies.md gives the forms."""

from __future__ import annotations

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from interpreter.studies.comparison import Comparison
from interpreter.studies.effects import Effect
from interpreter.studies.figures import EFFECT_MEASURES, FEEL_MEASURES, USE_MEASURES, Change, Figure, Summary
from interpreter.studies.intervals import Estimate
from interpreter.studies.running import Study
from interpreter.studies.tally import Metric
from interpreter.studies.usage import Usage, usages
from rulelang.diagnostics import printable
from rulelang.novelties import Novelty

KEY_COLUMNS = ("measure", "subject", "verb")
_ESTIMATE = ("value", "low", "high")
_PLACES = 6


def _estimate(found: Estimate | None) -> dict[str, Any]:
    values = (found.value, found.low, found.high) if found else (None, None, None)
    rounded = (None if each is None else round(each, _PLACES) for each in values)
    return dict(zip(_ESTIMATE, rounded, strict=True))


def figure_json(figure: Figure) -> dict[str, Any]:
    return {**_estimate(figure.estimate), "count": figure.sums.x, "out_of": figure.sums.n}


def effect_json(effect: Effect | None) -> dict[str, Any]:
    if not effect:
        return {**_estimate(None), "out_of": 0, "basis": None}
    return {**_estimate(effect.estimate), "out_of": effect.holders, "basis": effect.basis}


def arm_json(study: Study, summary: Summary) -> dict[str, Any]:
    figures, edges = summary.figures, summary.edges() if study.plan.seats_alike else None
    cards = {
        card.name: {"title": card.title, "verb": card.verb or None, "cancelled": None}
        | {key.measure: figure_json(figures[key]) for key in card.keys}
        | {"effect": effect_json(summary.effects.get(card.name))}
        for card in summary.cards
    }
    return {
        "rules": summary.arm.label,
        "title": summary.arm.rules.title,
        "players": summary.arm.players,
        "games": summary.tally.games,
        "drawn": figures[Metric("drawn")].sums.x,
        "wins": [figure.sums.x for figure in summary.of("seat")],
        "by_seat": [figure_json(figure) for figure in summary.of("seat")],
        "edges": None if edges is None else [edges.get(each.key.subject, 0) for each in summary.of("seat")],
        "by_bot": {figure.key.subject: figure_json(figure) for figure in summary.of("bot")},
        "draws": figure_json(figures[Metric("drawn")]),
        "turns": figure_json(figures[Metric("turns")]),
        "moves": figure_json(figures[Metric("moves")]),
        "lengths": sorted(summary.tally.lengths.items()),
        "feel": {figure.key.measure: figure_json(figure) for figure in summary.of(*FEEL_MEASURES)},
        "results": [figure_json(figure) for figure in summary.of("result")] or None,
        "figures": {figure.key.subject: figure_json(figure) for figure in summary.of("own")},
        "made": {figure.key.subject: figure_json(figure) for figure in summary.of("made")},
        "cards": cards,
        "ranking": [{"card": name, **effect_json(effect)} for name, effect in summary.effects.items()],
    }


def _frame(study: Study) -> dict[str, Any]:
    plan = study.plan
    failures = [
        {
            "kind": each.kind,
            "rules": plan.arms[each.arm].label,
            "seed": plan.seed_of(each.number),
            "message": "\n".join(map(str, each.problems)),
            "command": plan.command(each.arm, each.number),
        }
        for each in study.tally.failures
    ]
    return {
        "seed": plan.seed,
        "first_game_seed": plan.seed_of(0),
        "bots": plan.bots,
        "rotate": plan.rotate,
        "asked": plan.games,
        "engine": study.engine,
        "stopped": study.stopped,
        "failed": study.tally.failed,
        "failures": failures,
    }


def study_json(
    study: Study, summaries: Sequence[Summary], novelties: Sequence[Novelty] = ()
) -> dict[str, Any]:
    arms = [arm_json(study, each) for each in summaries]
    for arm, summary in zip(arms, summaries, strict=True):
        arm["novelties"] = [each.as_data() for each in usages(novelties, summary)]
    if not study.plan.swept:
        return {**_frame(study), **arms[0]}
    seats = range(max(arm["players"] for arm in arms))
    return {
        **_frame(study),
        "games": sum(arm["games"] for arm in arms),
        "drawn": sum(arm["drawn"] for arm in arms),
        "wins": [sum(arm["wins"][seat] for arm in arms if seat < arm["players"]) for seat in seats],
        "swept": study.plan.swept,
        "sweep": [{"value": each.arm.value, **arm} for each, arm in zip(summaries, arms, strict=True)],
    }


def _key(key: Metric) -> dict[str, Any]:
    return dict(zip(KEY_COLUMNS, key, strict=True))


def change_json(change: Change) -> dict[str, Any]:
    return {
        **_key(change.key),
        "base": _estimate(change.before.estimate if change.before else None),
        "variant": _estimate(change.after.estimate if change.after else None),
        "change": _estimate(change.estimate),
        "p": None if change.chance is None else float(f"{change.chance:.3g}"),
        "verdict": change.verdict,
    }


def _second_look(usage: Usage | None) -> dict[str, Any]:
    return {"learned": usage and {"played": figure_json(usage.times), "effect": effect_json(usage.effect)}}


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    study, found = comparison.study, comparison.divergence
    scenario = {"text": found.scenario, "passes": found.passes, "fails": found.fails, "why": found.why}
    return {
        **_frame(study),
        "games": comparison.sides[0].tally.games,
        "differences": [
            {"kind": each.kind, "name": each.name, "change": each.change, "text": str(each)}
            for each in comparison.differences
        ],
        "novelties": [each.as_data() | _second_look(each.learned) for each in comparison.usages],
        "scenario": scenario if found.scenario else None,
        "base": arm_json(study, comparison.sides[0]),
        "variant": arm_json(study, comparison.sides[1]),
        "changes": [change_json(each) for each in comparison.changes],
    }


def _harmless(value: object) -> object:
    """A spreadsheet runs a text that starts like a formula, and some split cells at `;` or a tab."""
    if not isinstance(value, str):
        return value
    first, *rest = printable(" ".join(value.split())).split(";")
    return ";".join(
        f"'{part}"
        if unicodedata.normalize("NFKC", part).lstrip(' "').startswith(("=", "+", "-", "@"))
        else part
        for part in (first, *rest)
    )


def _csv(rows: Iterable[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for at, row in enumerate(rows):
        if not at:
            writer.writerow(row)
        writer.writerow(map(_harmless, row.values()))
    return text.getvalue()


def _titles(summaries: Sequence[Summary]) -> dict[Metric, str]:
    titles = {name: title for each in summaries for name, title in each.titles.items()}
    of_cards = (*USE_MEASURES, *EFFECT_MEASURES.values())
    return {key: titles[key.subject] for each in summaries for key in each.figures if key.measure in of_cards}


def study_csv(study: Study, summaries: Sequence[Summary]) -> str:
    titles = _titles(summaries)
    return _csv(
        {
            **_key(key),
            "title": titles.get(key),
            **figure_json(figure),
            **({"count": None} if key.measure in EFFECT_MEASURES.values() else {}),  # Worth is no count.
            "games": each.tally.games,
            "rules": each.arm.label,
            **({"swept": each.arm.value} if study.plan.swept else {}),
        }
        for each in summaries
        for key, figure in each.figures.items()
    )


def comparison_csv(comparison: Comparison) -> str:
    titles = _titles(comparison.sides)

    def row(change: Change) -> dict[str, Any]:
        flat = {**_key(change.key), "title": titles.get(change.key)}
        for name, value in change_json(change).items():
            parts = value if isinstance(value, dict) else {"value": value}
            flat |= {name if part == "value" else f"{name}_{part}": parts[part] for part in parts}
        return flat | {"games": comparison.sides[0].tally.games}

    return _csv(map(row, comparison.changes))
