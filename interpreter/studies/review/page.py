"""A review as an HTML page: the verdict, and then the plots and tables behind it."""

from __future__ import annotations

from collections.abc import Sequence

from interpreter.studies import comparison, report, sheets, usage
from interpreter.studies.contests import Divergence
from interpreter.studies.review.verdict import Review
from rulelang.differences import differences


def review_page(review: Review, words: Sequence[str] = ()) -> str:
    """`words` name the rules in the command that gives the same figures."""
    evidence, blocks = review.evidence, list[report.Block](review.sheets())
    study, sides, novelties = evidence.compared, evidence.sides, evidence.novelties
    blocks += [sheets.Sheet(f"At {each.subject}", code=each.detail) for each in review.flags if each.detail]
    if study and len(sides) > 1:
        changed = differences(*(arm.rules.loaded for arm in evidence.arms))
        found = comparison.Comparison(study, changed, Divergence(0), sides, review.changes, novelties)
        blocks += usage.usage_sheets(novelties, usage.usages(novelties, sides[1]))
        blocks += [comparison.rules_sheet(changed), *report.comparison_blocks(found)]
    elif study and sides:
        blocks += [*report.overview(study, sides), *report.arm_blocks(study, sides[0], novelties)]
    command = review.command(words or evidence.arms[-1].words)
    return report.page(review.title, review.headline, command or "", blocks)
