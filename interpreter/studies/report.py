"""A study as one HTML page that needs no other file, no script and no network."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from pathlib import Path

import jinja2
from attrs import frozen
from markupsafe import Markup

from interpreter.studies import comparison as comparing
from interpreter.studies import plots, sheets
from interpreter.studies.figures import Summary
from interpreter.studies.running import Study
from interpreter.studies.sheets import Sheet
from rulelang.diagnostics import printable


@frozen
class _Plot:
    description: str
    svg: bytes

    @property
    def address(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode('ascii')}"


@frozen
class _Folded:
    """Blocks that the reader opens."""

    title: str
    blocks: Sequence[Sheet | _Plot]


def _overview(study: Study, summaries: Sequence[Summary]) -> list[_Plot]:
    if not any(each.tally.games for each in summaries):
        return []
    return [
        _Plot(
            "Plots of wins and of game length. The tables have their figures.",
            plots.overview(study, summaries),
        )
    ]


def _cards(summaries: Sequence[Summary]) -> list[_Plot]:
    svg = plots.cards(summaries) if summaries[0].tally.games else None
    return [_Plot("A plot of the cards' figures, which the tables also have.", svg)] if svg else []


def _prose(text: str) -> Markup:
    """Words between backticks are code."""
    parts = printable(text).split("`")
    if len(parts) % 2 == 0:
        parts = ["`".join(parts)]
    return Markup().join(
        Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts)
    )


def _page(study: Study, title: str, command: str, blocks: Sequence[Sheet | _Plot | _Folded]) -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent, encoding="utf-8"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.filters["prose"] = _prose
    failures = [
        "\n".join([*map(str, each.problems), study.plan.command(each.arm, each.number)])
        for each in study.tally.failures
    ]
    page = pages.get_template("report.html").render(
        maker=plots.MAKER,
        title=title,
        headline=f"{sheets.headline(study)} {sheets.INTERVALS}",
        caveats=sheets.caveats(study),
        failures=failures,
        blocks=blocks,
        command=command,
    )
    return printable(page) + "\n"


def study_report(study: Study, summaries: Sequence[Summary], title: str, command: str) -> str:
    blocks: list[Sheet | _Plot | _Folded] = [*_overview(study, summaries)]
    if study.plan.swept:
        blocks += sheets.of_sweep(study, summaries)
        for each in summaries:
            if found := sheets.of_arm(study, each):
                blocks.append(_Folded(f"All figures for {study.plan.swept} = {each.arm.value}", found))
    elif found := sheets.of_arm(study, summaries[0]):
        cards = [sheet.title for sheet in found].index("Length") + 1
        blocks += [*found[:cards], *_cards(summaries), *found[cards:]]
    return _page(study, title, command, blocks)


def comparison_report(comparison: comparing.Comparison, title: str, command: str) -> str:
    study, sides = comparison.study, comparison.sides
    blocks: list[Sheet | _Plot | _Folded] = [
        comparing.rules_sheet(comparison.differences),
        comparing.scenario_sheet(comparison.divergence),
        *_overview(study, sides),
    ]
    if found := comparing.figure_sheets(comparison):
        game, *cards, noise = found
        blocks += [
            game,
            noise,
            *_cards(sides),
            *([_Folded("All figures of the cards", cards)] if cards else []),
        ]
    return _page(study, title, command, blocks)
