"""`rulelang review` for the page. It runs in a worker, and reports its progress."""

from __future__ import annotations

from typing import Any

from attrs import asdict

from interpreter import processes
from interpreter.server.workshop.variant import Variant


def review(variant: Variant, players: int | None, seconds: float, seed: int) -> dict[str, Any]:
    """The verdict, its main plots, and the page that has all the figures."""
    from interpreter.studies import report  # These bring Matplotlib and Hypothesis.
    from interpreter.studies import review as reviewing
    from interpreter.studies.review.page import review_page

    told = ("", 0.0)

    def progress(doing: str, done: float) -> None:
        nonlocal told
        if told != (doing, round(done, 2)):
            told = doing, round(done, 2)
            processes.report({"doing": doing, "done": done})

    found = reviewing.review(variant.load(), players, seconds, seed, label=variant.name, progress=progress)
    study, sides = found.evidence.compared, found.evidence.sides
    plots = (
        [*report.ranking(sides, found.evidence.novelties), *report.overview(study, sides)]
        if study and sides
        else []
    )
    return {
        "headline": found.headline,
        "verdict": [
            {
                "title": sheet.title,
                "points": [each.replace("`--seconds`", "seconds") for each in sheet.points],
            }
            for sheet in found.sheets()
        ],
        "flags": [asdict(flag) for flag in found.flags],
        "plots": [{"description": plot.description, "address": plot.address} for plot in plots],
        "page": review_page(found, [variant.name]),
    }
