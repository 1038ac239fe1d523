"""Plays a batch of a study's games and counts what happens in them. This is all that a worker does."""

from __future__ import annotations

import pickle
import threading
import time
import traceback
from collections import Counter
from functools import lru_cache

from attrs import frozen

from interpreter.bots import make_bots, play_out
from interpreter.errors import RuleFailure
from interpreter.game import Game, Move, Story
from interpreter.play.endless import not_over
from interpreter.studies.plan import Arm, StudyPlan
from interpreter.studies.tally import Counts, Failure, Metric, StudyTally
from rulelang.diagnostics import RulesError, error

# A cluster's worker may run tasks in threads, which would share one `Rules` and gain nothing by it.
_ONE_AT_A_TIME = threading.Lock()


@frozen
class Batch:
    start: int
    stop: int
    tally: StudyTally
    seconds: float


class _Endless(RulesError):
    pass


class _Cards:
    """The cards' part in one game."""

    def __init__(self, game: Game) -> None:
        cards = game.rules.ruleset.cards
        self._plain = {card.name for card in cards if card.play is None and card.answer is None}
        self._uses: Counter[tuple[str, str, str]] = Counter()  # By card, verb and player.
        self._cancelled: Counter[str] = Counter()
        self._standing: set[int] = set()  # The depths on the stack of plays that have not been cancelled.

    def see_move(self, player: str, move: Move) -> None:
        """A card with no `play` or `answer` block is used by any move that names it from a hand."""
        for card in move.arguments:
            hidden = card.zone and not card.place
            if hidden and card.name in self._plain and str(card.zone).startswith(f"{player}."):
                self._uses[card.name, move.verb, player] += 1

    def see_story(self, story: Story) -> None:
        for what, player, card, depth in story.plays():
            if what == "played":
                self._uses[card, "", player] += 1
                self._standing.add(depth)
            elif depth in self._standing:
                self._cancelled[card] += 1
                self._standing.remove(depth)

    def counts(self, winners: tuple[str, ...]) -> Counts:
        uses: dict[tuple[str, str], dict[str, int]] = {}
        for (card, verb, player), times in self._uses.items():
            uses.setdefault((card, verb), {})[player] = times
        found = {}
        for (card, verb), players in uses.items():
            times = sum(players.values())
            found[Metric("played", card, verb)] = (times, 1)
            found[Metric("won", card, verb)] = (len(players.keys() & winners), len(players))
            if not verb:
                found[Metric("cancelled", card)] = (self._cancelled[card], times)
        return found


def play_game(arm: Arm, seed: int, bots: tuple[str, ...], most_moves: int) -> Counts:
    game = arm.rules.new_game(arm.players, seed)
    cards, moves = _Cards(game), 0
    cards.see_story(game.story)
    for player, move, story in play_out(game, make_bots(bots, game.players, seed)):
        moves += 1
        cards.see_move(player, move)
        cards.see_story(story)
        if moves >= most_moves and not game.over:
            raise _Endless([not_over(game, moves)])
    winners = game.winners
    counts = {
        Metric("drawn"): (int(not winners), 1),
        Metric("turns"): (game.turn, 1),
        Metric("moves"): (moves, 1),
    }
    for seat, player in enumerate(game.players):
        won, bot = int(player in winners), Metric("bot", bots[seat % len(bots)])
        wins, seats = counts.get(bot, (0, 0))
        counts[bot] = (wins + won, seats + 1)
        counts[Metric("seat", str(seat + 1))] = (won, 1)
        counts[Metric("share", str(seat + 1))] = (won, len(winners))
    return {**counts, **cards.counts(winners)}


def _failure(number: int, arm: int, cause: Exception) -> Failure:
    if not isinstance(cause, RulesError):
        where = traceback.extract_tb(cause.__traceback__)[-1]
        what = traceback.format_exception_only(cause)[-1].strip()
        cause = error(None, f"the game broke down at {where.filename}:{where.lineno}: {what}")
    kind = "rule" if isinstance(cause, RuleFailure) else "endless" if isinstance(cause, _Endless) else "bot"
    return Failure(number, arm, kind, cause.problems)


def _play_seed(plan: StudyPlan, number: int, tally: StudyTally) -> None:
    finished: dict[int, Counts] = {}
    for at, arm in enumerate(plan.arms):
        try:
            finished[at] = play_game(arm, plan.seed_of(number), plan.bots_of(number), plan.most_moves)
        except Exception as cause:  # Even a fault of our own comes back with its game's seed.
            tally.fail(_failure(number, at, cause))
            if not plan.keep_going:
                return
    if plan.paired and len(finished) < len(plan.arms):
        return
    for at, counts in finished.items():
        tally.arms[at].add(counts)
    if plan.paired:
        tally.pair(finished[0], finished[1])


def play_batch(plan: StudyPlan, start: int, stop: int) -> Batch:
    """Play the games numbered from `start` up to `stop`, or up to the first that fails."""
    began, tally = time.perf_counter(), StudyTally.none(len(plan.arms))
    for number in range(start, stop):
        _play_seed(plan, number, tally)
        tally.tried += 1
        if tally.failed and not plan.keep_going:
            break
    return Batch(start, stop, tally, time.perf_counter() - began)


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> StudyPlan:
    plan: StudyPlan = pickle.loads(packed)
    return plan


def play_packed(packed: bytes, start: int, stop: int) -> Batch:
    """The same for a pickled plan, which holds the text of its rules. A process compiles them once."""
    with _ONE_AT_A_TIME:
        return play_batch(_unpacked(packed), start, stop)
