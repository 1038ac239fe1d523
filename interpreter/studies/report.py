"""A study as one HTML page that needs no other file, no script and no network."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from pathlib import Path

import jinja2
from attrs import frozen
from markupsafe import Markup

from interpreter.studies import comparison as comparing
from interpreter.studies import plots, sheets, usage
from interpreter.studies.figures import Summary
from interpreter.studies.running import Study
from interpreter.studies.sheets import Sheet
from interpreter.studies.usage import Usage
from rulelang.diagnostics import printable
from rulelang.novelties import Novelty


@frozen
class Plot:
    description: str
    svg: bytes

    @property
    def address(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode('ascii')}"


@frozen
class Folded:
    """Blocks that the reader opens."""

    title: str
    blocks: Sequence[Sheet | Plot]


Block = Sheet | Plot | Folded


def overview(study: Study, summaries: Sequence[Summary]) -> list[Plot]:
    if not any(each.tally.games for each in summaries):
        return []
    return [
        Plot(
            "Plots of wins and of game length. The tables have their figures.",
            plots.overview(study, summaries),
        )
    ]


def _cards(summaries: Sequence[Summary]) -> list[Plot]:
    svg = plots.cards(summaries) if summaries[0].tally.games else None
    return [Plot("A plot of the cards' figures, which the tables also have.", svg)] if svg else []


def ranking(summaries: Sequence[Summary], novelties: Sequence[Novelty]) -> list[Plot]:
    svg = plots.ranking(summaries, {each.name for each in novelties if each.kind == "card"})
    return [Plot("The cards ranked by their worth, which a table also has.", svg)] if svg else []


def _prose(text: str) -> Markup:
    """Words between backticks are code."""
    parts = printable(text).split("`")
    if len(parts) % 2 == 0:
        parts = ["`".join(parts)]
    return Markup().join(
        Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts)
    )


def page(
    title: str,
    headline: str,
    command: str,
    blocks: Sequence[Block],
    caveats: Sequence[str] = (),
    failures: Sequence[str] = (),
) -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent, encoding="utf-8"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.filters["prose"] = _prose
    text = pages.get_template("report.html").render(
        maker=plots.MAKER,
        title=title,
        headline=headline,
        caveats=caveats,
        failures=failures,
        blocks=blocks,
        command=command,
    )
    return printable(text) + "\n"


def _study_page(
    study: Study, title: str, command: str, blocks: Sequence[Block], used: Sequence[Usage]
) -> str:
    failures = [
        "\n".join([*map(str, each.problems), study.plan.command(each.arm, each.number)])
        for each in study.tally.failures
    ]
    caveats = [*usage.warnings(used, study.plan.bots), *sheets.caveats(study)]
    return page(title, f"{sheets.headline(study)} {sheets.INTERVALS}", command, blocks, caveats, failures)


def arm_blocks(study: Study, summary: Summary, novelties: Sequence[Novelty]) -> list[Block]:
    worth: list[Block] = [*ranking([summary], novelties), *sheets.worth_sheets(summary)]
    return [*sheets.game_sheets(study, summary), *worth, *_cards([summary]), *sheets.use_sheets(summary)]


def study_report(
    study: Study, summaries: Sequence[Summary], title: str, command: str, novelties: Sequence[Novelty] = ()
) -> str:
    used = usage.least_usages(novelties, summaries)
    blocks: list[Block] = [*usage.usage_sheets(novelties, used), *overview(study, summaries)]
    if study.plan.swept:
        blocks += sheets.of_sweep(study, summaries)
        for each in summaries:
            if found := sheets.of_arm(study, each):
                blocks.append(Folded(f"All figures for {study.plan.swept} = {each.arm.value}", found))
    elif (only := summaries[0]).tally.games:
        blocks += arm_blocks(study, only, novelties)
    return _study_page(study, title, command, blocks, used)


def comparison_blocks(comparison: comparing.Comparison) -> list[Block]:
    """The figures, with their plots."""
    sides = comparison.sides
    blocks: list[Block] = [*overview(comparison.study, sides)]
    if found := comparing.figure_sheets(comparison):
        game, *cards, noise = found
        blocks += [game, noise, *ranking(sides, comparison.novelties), *_cards(sides)]
        blocks.append(Folded("All figures of the cards", [*sheets.worth_sheets(sides[1]), *cards]))
    return blocks


def comparison_report(comparison: comparing.Comparison, title: str, command: str) -> str:
    used = comparison.usages
    blocks = [
        *usage.usage_sheets(comparison.novelties, used),
        comparing.rules_sheet(comparison.differences),
        comparing.scenario_sheet(comparison.divergence),
        *comparison_blocks(comparison),
    ]
    return _study_page(comparison.study, title, command, blocks, used)
