"""Looks for a short scenario that passes under one ruleset and fails under the other.

Random moves are made under both, from positions of random games, until the two part. Then every move and
card that is not needed is left out. Whatever is reported has been run as a scenario under both.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice

from attrs import evolve, frozen

from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.scenarios import Runner
from interpreter.scenarios.writing import move_line
from interpreter.studies.plan import Arm
from interpreter.studies.positions import Dice, Positions, piles, player_names, stock
from interpreter.studies.trials import Item, Trial, moved, started, telling_lines
from rulelang.diagnostics import RulesError
from rulelang.files import parse_file
from rulelang.source import Source

MOVES = 20_000
_TRIAL_MOVES = 16
_DEALT_MOVES = 400
_FINDS = 4  # The shortest of these is reported.
_SHORT_ENOUGH = 6  # Lines.
_MOST_REPLAYS = 1500
_OTHER_SEEDS = (1, 2)

Judge = Callable[[Game, Game | None], list[str]]  # Gives the lines that could end the scenario here.


@frozen
class Divergence:
    moves_tried: int
    scenario: str | None = None
    passes: str = ""  # The labels of the two arms.
    fails: str = ""
    why: str = ""


@frozen
class _Contest:
    """Ours is the arm under which the scenario is to pass. Without `both`, only ours is played."""

    ours: Arm
    theirs: Arm
    judge: Judge
    both: bool = True

    def start(self, trial: Trial) -> tuple[Game | None, Game | None]:
        return started(trial, self.ours.rules), started(trial, self.theirs.rules) if self.both else None

    def lines(self, ours: Game | None, theirs: Game | None) -> list[str]:
        try:
            return self.judge(ours, theirs) if ours else []
        except RuleFailure:
            return []

    def ending(self, trial: Trial, steady: bool) -> str | None:
        """A line to follow the trial's moves. A `steady` one owes nothing to the luck of the shuffle."""
        lines: list[str] | None = None
        for seed in (trial.seed, *(trial.seed + more for more in _OTHER_SEEDS if steady)):
            ours, theirs = self.start(evolve(trial, seed=seed))
            for _, player, move in trial.of("move"):
                if self.both and not theirs:
                    return None
                ours, theirs = moved(ours, player, move), moved(theirs, player, move)
            found = self.lines(ours, theirs)
            lines = found if lines is None else [line for line in lines if line in found]
            if not lines:
                return None
        return lines[0] if lines else None

    def shrunk(self, trial: Trial, steady: bool) -> Trial:
        replays, progress = 0, True
        while progress:
            progress = False
            for cuts in (_runs, _moves_with_their_cards):
                at = 0
                while (cut := next(islice(cuts(trial.items), at, None), None)) and replays < _MOST_REPLAYS:
                    shorter = evolve(trial, items=tuple(x for i, x in enumerate(trial.items) if i not in cut))
                    replays += 1
                    if self.ending(shorter, steady):
                        trial, progress = shorter, True
                    else:
                        at += 1
        return trial

    def proved(self, trial: Trial, steady: bool) -> Divergence | None:
        if not self.ending(trial, steady):
            return None
        trial = self.shrunk(trial, steady)
        text = trial.written(
            f"{self.ours.label} differs from {self.theirs.label}", str(self.ending(trial, steady))
        )
        try:
            (scenario,) = parse_file(Source("scenario", text)).scenarios
        except RulesError:
            return None
        ours, theirs = (Runner(arm.rules).run(scenario) for arm in (self.ours, self.theirs))
        if not ours.passed or theirs.passed:
            return None
        return Divergence(0, text, self.ours.label, self.theirs.label, theirs.problems[0].message)


def _runs(items: Sequence[Item]) -> Iterator[Sequence[int]]:
    """What to try leaving out: long runs first, and at last single items."""
    size = len(items)
    while size:
        size = (size + 1) // 2
        yield from (range(start, start + size) for start in range(0, len(items), size))
        size *= size > 1


def _moves_with_their_cards(items: Sequence[Item]) -> Iterator[Sequence[int]]:
    """Moves may only make sense together, as a play and its answer do, or with the card that they use."""
    moves = [at for at, item in enumerate(items) if item.op == "move"]
    for first in range(len(moves)):
        for last in range(first, min(first + 4, len(moves))):
            run = moves[first : last + 1]
            words = {word.partition("@")[0] for at in run for word in items[at].value.split()}
            yield run
            yield [*run, *(at for at, item in enumerate(items) if item.op == "card" and item.value in words)]


class _Search:
    def __init__(self, base: Arm, variant: Arm, seed: int) -> None:
        self._base, self._variant, self._dice = base, variant, Dice(seed)
        self.tried = 0
        before, after = stock(base.rules), stock(variant.rules)
        self.unequal = [card for card in before | after if before[card] != after[card]]
        counts = set(base.rules.player_counts) & set(variant.rules.player_counts)
        # With two players, one opponent is every opponent.
        self._tables = sorted({base.players, max(base.players, 3)} & counts)

    def _contests(self, ignored: frozenset[str]) -> list[_Contest]:
        def judge(ours: Game, theirs: Game | None) -> list[str]:
            return telling_lines(ours, theirs, ignored)

        return [_Contest(self._variant, self._base, judge), _Contest(self._base, self._variant, judge)]

    def _play(self, contests: list[_Contest], trial: Trial, moves: int, lucky: bool) -> Divergence | None:
        """With `lucky`, a difference may hang on the seed."""
        games, items = contests[0].start(trial), list(trial.items)
        for left in range(moves, -1, -1):
            self.tried += 1
            for contest, sides in zip(contests, (games, games[::-1]), strict=False):
                if contest.lines(*sides):
                    trial = evolve(trial, items=tuple(items))
                    return contest.proved(trial, True) or (contest.proved(trial, False) if lucky else None)
            ours = games[0]
            if not (ours and left) or ours.over:
                break
            try:
                player, move = self._dice.move(ours)
            except RuleFailure:
                break
            items.append(Item("move", player, str(move)))
            games = moved(ours, player, move), moved(games[1], player, move)
        return None

    def _best(
        self, contests: list[_Contest], trials: Iterator[Trial], moves: int, budget: int, lucky: bool
    ) -> Divergence | None:
        finds: list[Divergence] = []
        end = self.tried + budget
        while self.tried < end and len(finds) < _FINDS:
            if found := self._play(contests, next(trials), moves, lucky):
                finds.append(found)
                end = min(end, self.tried + budget // 5)
                if str(found.scenario).count("\n") <= _SHORT_ENOUGH:
                    break
        return min(finds, key=lambda each: str(each.scenario).count("\n"), default=None)

    def _positions(self, arms: Sequence[Arm], wanted: Sequence[str]) -> Iterator[Trial]:
        sides = [arm.rules for arm in arms]
        sources = [iter(Positions(sides, players, wanted, self._dice)) for players in self._tables]
        return map(next, cycle(sources))

    def dealt(self, moves: int, budget: int) -> Divergence | None:
        trials = (Trial(player_names(players), seed) for seed, players in enumerate(cycle(self._tables)))
        return self._best(self._contests(frozenset()), trials, moves, budget, True)

    def given(self, wanted: Sequence[str], budget: int) -> Divergence | None:
        """Piles of other cards shuffle differently, which says nothing of how the rules behave."""
        ignored = piles(self._base.rules, self.unequal) | piles(self._variant.rules, self.unequal)
        trials = self._positions((self._base, self._variant), wanted)
        return self._best(self._contests(ignored), trials, _TRIAL_MOVES, budget, not self.unequal)

    def lone_card(self, budget: int) -> Divergence | None:
        """A card that only one side has, put to use."""
        for ours, theirs in ((self._variant, self._base), (self._base, self._variant)):
            if lone := sorted(stock(ours.rules).keys() - stock(theirs.rules).keys()):
                contest = _Contest(ours, theirs, _uses(ours, lone), both=False)
                if found := self._best([contest], self._positions([ours], lone), _TRIAL_MOVES, budget, False):
                    return found
        return None


def _uses(arm: Arm, cards: Sequence[str]) -> Judge:
    known = arm.rules.ruleset
    plain = {card.name for card in known.cards if card.play is None and card.answer is None}
    performing = {move.verb for move in known.moves if move.performs is not None}

    def judge(game: Game, _: Game | None) -> list[str]:
        return [
            move_line(player, move)
            for player in game.to_act
            for move in game.legal_moves(player)
            for card in move.arguments[:1]
            if card.name in cards and (card.name in plain or move.verb in performing)
        ]

    return judge


def find_divergence(
    base: Arm, variant: Arm, wanted: Sequence[str] = (), seed: int = 0, moves: int = MOVES
) -> Divergence:
    """`wanted` names cards that are worth trying more often. `moves` is about how many are tried."""
    search = _Search(base, variant, seed)
    if search.unequal:
        found = search.given(wanted, moves // 4) or search.lone_card(moves // 10)
    else:
        found = search.dealt(0, 2) or search.given(wanted, moves * 4 // 5)
    found = found or search.dealt(_DEALT_MOVES, moves // 5)
    return evolve(found or Divergence(0), moves_tried=search.tried)
