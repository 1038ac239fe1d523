"""Looks for a short scenario that passes under one ruleset and fails under the other.

Random moves are made under both, from positions of random games, until the two disagree. Then every move and
card that is not needed is left out. Whatever is reported has been run as a scenario under both.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle

from attrs import evolve

from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.scenarios.scripts import Script, player_names
from interpreter.scenarios.writing import move_line
from interpreter.studies.contests import Contest, Divergence, Judge, moved
from interpreter.studies.evidence import telling_lines
from interpreter.studies.plan import Arm
from interpreter.studies.positions import Dice, Positions, piles, started, stock

MOVES = 20_000
_GIVEN_MOVES = 16
_DEALT_MOVES = 400
_FINDS = 4  # The shortest of these is reported.
_SHORT_ENOUGH = 6  # Lines.


class _Comparer:
    def __init__(self, base: Arm, variant: Arm, seed: int) -> None:
        self._base, self._variant, self._dice = base, variant, Dice(seed)
        self.tried = 0
        before, after = stock(base.rules), stock(variant.rules)
        self.unequal = [card for card in before | after if before[card] != after[card]]
        counts = set(base.rules.player_counts) & set(variant.rules.player_counts)
        # With two players, one opponent is every opponent.
        self._tables = sorted({base.players, max(base.players, 3)} & counts)
        self._unlike = frozenset(name for players in self._tables for name in self._unlike_counters(players))

    def _unlike_counters(self, players: int) -> list[str]:
        """Those that differ from the start. They restate a setting, and do not show what comes of it."""
        games = [
            started(Script(player_names(self._base.rules, players), 0), arm.rules)
            for arm in (self._base, self._variant)
        ]
        found = [game.view(None)["counters"] for game in games if game]
        return [name for each in found for name in each if each[name] != found[0].get(name)]

    def _contests(self, ignored: frozenset[str]) -> list[Contest]:
        def judge(ours: Game, theirs: Game | None) -> list[str]:
            return telling_lines(ours, theirs, ignored)

        return [Contest(self._variant, self._base, judge), Contest(self._base, self._variant, judge)]

    def _play(self, contests: list[Contest], script: Script, moves: int, lucky: bool) -> Divergence | None:
        """With `lucky`, a difference may hang on the seed."""
        games, made = contests[0].start(script), list(script.moves)
        for left in range(moves, -1, -1):
            self.tried += 1
            for contest, sides in zip(
                contests[: 1 if _same_moves(*games) else 2], (games, games[::-1]), strict=False
            ):
                if contest.lines(*sides):
                    script = evolve(script, moves=tuple(made))
                    return contest.proved(script, True) or (contest.proved(script, False) if lucky else None)
            ours = games[0]
            if not (ours and left) or ours.over:
                break
            try:
                player, move = self._dice.move(ours)
            except RuleFailure:
                break
            made.append((player, move))
            games = moved(ours, player, move), moved(games[1], player, move)
        return None

    def _best(
        self, contests: list[Contest], scripts: Iterator[Script], moves: int, budget: int, lucky: bool
    ) -> Divergence | None:
        finds: list[Divergence] = []
        end = self.tried + budget
        while self.tried < end and len(finds) < _FINDS:
            if found := self._play(contests, next(scripts), moves, lucky):
                finds.append(found)
                end = min(end, self.tried + budget // 5)
                if str(found.scenario).count("\n") <= _SHORT_ENOUGH:
                    break
        return min(finds, key=lambda each: str(each.scenario).count("\n"), default=None)

    def _positions(self, arms: Sequence[Arm], wanted: Sequence[str]) -> Iterator[Script]:
        sides = [arm.rules for arm in arms]
        sources = [iter(Positions(sides, players, wanted, self._dice)) for players in self._tables]
        return map(next, cycle(sources))

    def dealt(
        self, moves: int, budget: int, lucky: bool = True, any_counter: bool = False
    ) -> Divergence | None:
        scripts = (
            Script(player_names(self._base.rules, players), seed)
            for seed, players in enumerate(cycle(self._tables))
        )
        return self._best(
            self._contests(frozenset() if any_counter else self._unlike), scripts, moves, budget, lucky
        )

    def given(self, wanted: Sequence[str], budget: int) -> Divergence | None:
        """Piles of other cards shuffle differently, which says nothing of how the rules behave."""
        ignored = piles(self._base.rules, self.unequal) | piles(self._variant.rules, self.unequal)
        scripts = self._positions((self._base, self._variant), wanted)
        return self._best(
            self._contests(ignored | self._unlike), scripts, _GIVEN_MOVES, budget, not self.unequal
        )

    def lone_card(self, budget: int) -> Divergence | None:
        """A card that only one side has, put to use."""
        for ours, theirs in ((self._variant, self._base), (self._base, self._variant)):
            if lone := sorted(stock(ours.rules).keys() - stock(theirs.rules).keys()):
                contest = Contest(ours, theirs, _uses(ours, lone), both=False)
                if found := self._best([contest], self._positions([ours], lone), _GIVEN_MOVES, budget, False):
                    return found
        return None


def _same_moves(ours: Game | None, theirs: Game | None) -> bool:
    """If so, whatever tells the games apart can be said of either."""
    try:
        return bool(
            ours and theirs and all(ours.legal_moves(p) == theirs.legal_moves(p) for p in ours.players)
        )
    except RuleFailure:
        return False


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
    search = _Comparer(base, variant, seed)
    if search.unequal:
        found = search.given(wanted, moves // 4) or search.lone_card(moves // 10)
    else:
        found = search.dealt(0, 2, lucky=False) or search.given(wanted, moves * 4 // 5)
    found = found or search.dealt(_DEALT_MOVES, moves // 5) or search.dealt(0, 2, any_counter=True)
    return evolve(found or Divergence(0), moves_tried=search.tried)
