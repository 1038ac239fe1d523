"""Turns an array of records into each game's part in every figure."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from interpreter.studies import records as r
from interpreter.studies.records import Numbers, RecordLayout
from interpreter.studies.tally import Counts, Metric
from rulelang.ir.hints import FIGURE

MOST_STRATA = 5  # Later seats share the last stratum, so that a tally stays small at any table.


def counts(layout: RecordLayout, records: Numbers, bots: Sequence[Sequence[str]]) -> Counts:
    """`bots` has the bots of each game: one for each seat, or one for all."""
    one, won, table = (
        np.ones(len(records), np.int64),
        layout.block(records, "won"),
        layout.block(records, "table"),
    )
    winners, turns = won.sum(1), records[:, r.TURNS]
    found = {
        Metric("drawn"): (one * (winners == 0), one),
        Metric("turns"): (turns, one),
        Metric("moves"): (records[:, r.MOVES], one),
        Metric("forced"): (records[:, r.FORCED_MOVES], records[:, r.MOVES]),
        Metric("no_choice"): (np.maximum(turns - records[:, r.TURNS_WITH_CHOICE], 0), turns),
        Metric("lead_changes"): (records[:, r.LEAD_CHANGES], one),
        Metric("comebacks"): (records[:, r.COMEBACK], records[:, r.LED_HALFWAY]),
        Metric("wiped_out"): ((table == r.WIPED_OUT).sum(1), (table != r.NEVER_LAID).sum(1)),
    }
    for seat in range(layout.seats):
        found[Metric("seat", str(seat + 1))] = (won[:, seat], one)
        found[Metric("share", str(seat + 1))] = (won[:, seat], winners)
        found[Metric("result", str(seat + 1))] = (layout.block(records, "result")[:, seat], one)
    seated = np.broadcast_to(np.array(bots), won.shape)
    for bot in bots[0]:
        found[Metric("bot", bot)] = ((won * (seated == bot)).sum(1), (seated == bot).sum(1))
    for verb, column in zip(layout.verbs, layout.block(records, "made").T, strict=True):
        found[Metric("made", verb)] = (column, one)
    for name, column in zip(layout.figures, layout.block(records, "figures").T, strict=True):
        found[Metric("own", name.removeprefix(FIGURE))] = (column, one)
    uses, cancelled = layout.block(records, "uses"), layout.block(records, "cancelled")
    cards, verbs = layout.rules.ruleset.cards, ["", *layout.card_verbs]
    for card, way in np.argwhere(uses[..., r.TIMES].any(0)).tolist():
        name, use = cards[card].name, uses[:, card, way]
        found[Metric("played", name, verbs[way])] = (use[:, r.TIMES], one)
        found[Metric("won", name, verbs[way])] = (use[:, r.WINNING_USERS], use[:, r.USERS])
        if not way:
            found[Metric("cancelled", name)] = (cancelled[:, card], use[:, r.TIMES])
    return found


def holding_terms(held: Numbers, won: Numbers) -> Numbers:
    """From `held` [game, card, seat] and `won` [game, seat], the terms [card, game, term] of cards' effects.

    They are 1, the copies that winners hold, the copies held in each stratum of seats, and its winners.
    """
    games, cards, seats = held.shape
    strata = np.eye(min(seats, MOST_STRATA), dtype=np.int64)[np.minimum(range(seats), MOST_STRATA - 1)]
    parts = (
        np.ones((games, cards, 1), np.int64),
        held @ won[:, :, None],
        held @ strata,
        np.broadcast_to((won @ strata)[:, None], (games, cards, strata.shape[1])),
    )
    return np.concatenate(parts, axis=2).swapaxes(0, 1)


def planting_terms(layout: RecordLayout, control: Numbers, planted: Sequence[Numbers]) -> Numbers:
    """The terms [seed, term] of an experiment: 1, each card's gain in wins, and whether each was planted."""
    games, gains, done = np.arange(len(control)), [], []
    for records in planted:
        seat = records[:, r.PLANTED_SEAT]
        gain = (layout.block(records, "won") - layout.block(control, "won"))[games, seat - 1]
        gains.append(gain * (seat > 0))
        done.append(seat > 0)
    return np.column_stack([np.ones_like(games), *gains, *done]).astype(np.int64)
