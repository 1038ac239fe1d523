"""A verdict on a variant or a game, within a time limit. docs/studies.md describes it.

`stages` gathers the `evidence`: the `soundness` of the rules, and studies between bots that have learnt them.
`timing` tunes when they play a new card, and `permits` weighs a new move. `strength` tests the cards,
and `verdict` puts it all into sentences.
"""

from interpreter.studies.review.evidence import Work
from interpreter.studies.review.remarks import Remark
from interpreter.studies.review.stages import SECONDS, review
from interpreter.studies.review.verdict import Review, unloadable

__all__ = ["SECONDS", "Remark", "Review", "Work", "review", "unloadable"]
