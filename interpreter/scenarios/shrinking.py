"""Shrinks a script by delta debugging: takes out the cards, counters, seats and moves that can go."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from attrs import evolve

from interpreter.game import Game, Rules, parse_move, parse_zone
from interpreter.scenarios import mentions
from interpreter.scenarios.breaches import PlayerMove
from interpreter.scenarios.budget import Budget
from interpreter.scenarios.reducer import Follower, Reducer
from interpreter.scenarios.scripts import Script

T = TypeVar("T")
Slot = tuple[str, int]  # A zone, and a position in it.
_MANY_CARDS = 12
_MOST_MOVES_SKIPPED = 8


def without_what_can_go(items: Sequence[T], try_without: Callable[[Sequence[T]], bool]) -> None:
    """Delta debugging: try to remove all the items, then each half of what had to stay, and so on."""
    if items and not try_without(items) and len(items) > 1:
        without_what_can_go(items[len(items) // 2 :], try_without)
        without_what_can_go(items[: len(items) // 2], try_without)


class Goal(Generic[T]):
    """The predicate that a shrunk script must still satisfy. `T` is the evidence of it, such as a breach."""

    def shown(self, script: Script, game: Game | None, budget: Budget) -> T | None:
        """`game` is the position after the script's `moves`, or None if a rule fails on the way there."""
        raise NotImplementedError

    def admits(self, script: Script, evidence: T) -> bool:
        """A final test of a smaller script that shows the goal. One that passes is kept."""
        return True

    def prefers(self, script: Script) -> bool:
        """Whether a script that ends a move sooner is the better one to show."""
        return False

    def restarted(self, script: Script, evidence: T) -> Goal[T]:
        """The same goal, for a separate attempt that starts from this script."""
        return self


def fitted(rules: Rules, script: Script, goal: Goal[T], budget: Budget) -> tuple[Script, T] | None:
    """The script with the moves that are legal in it, and its evidence, if it still shows the goal."""
    budget.spend(8)
    try:
        follower = Follower(script.start(rules), budget)
        follower.follow_loosely(script.moves, script.last)
    except Exception:  # The goal decides whether this is the failure that it wants.
        fitting, game = script, None
    else:
        fitting, game = evolve(script, moves=tuple(follower.made)), follower.game
    if (evidence := goal.shown(fitting, game, budget)) is not None:
        return fitting, evidence
    if script.moves and script.last and script.last[1] == "pass":
        # If nobody is asked for an answer, the failure comes in the move before.
        return fitted(rules, evolve(script, moves=script.moves[:-1], last=script.moves[-1]), goal, budget)
    return None


class Shrinker(Generic[T]):
    """`script` and its `evidence` are the smallest so far, also when the budget has run out."""

    def __init__(self, rules: Rules, script: Script, evidence: T, goal: Goal[T], budget: Budget) -> None:
        self.rules, self.script, self.evidence = rules, script, evidence
        self._goal, self._budget = goal, budget

    def run(self) -> None:
        before, script = None, self.script
        if not script.steps:
            self._try(evolve(script.reseated(script.players[: self.rules.player_counts[0]]), seed=0))
        while before != self.script:
            before = self.script
            if self.script.given:
                self._drop_counters()
                self._drop_cards(coarsely=True)
                self._close_piles()
                self._drop_cards()
            self._drop_seats()
            self._try(evolve(self.script, seed=0))
            self._drop_moves()
            if self.script.given:
                self._start_later()
                self._end_sooner()
                self._deal_early()
                self._open_piles()
        for name in self.script.zones:
            zones = {**self.script.zones, name: tuple(sorted(self.script.zones[name]))}
            self._try(evolve(self.script, zones=zones), allow_equal=True)

    def _try(self, script: Script, allow_equal: bool = False) -> bool:
        """Keep what is legal of a script, if it shows the goal and is smaller."""
        if script == self.script or script.given != self.script.given:
            return False
        shown = fitted(self.rules, script, self._goal, self._budget)
        if shown is None:
            return False
        size, most = shown[0].size(self.rules.ruleset), self.script.size(self.rules.ruleset)
        return (size <= most if allow_equal else size < most) and self._accept(*shown)

    def _detour(self, script: Script) -> None:
        """Try a script that is no smaller, in case it then shrinks further."""
        if script != self.script and (shown := fitted(self.rules, script, self._goal, self._budget)):
            attempt = Shrinker(self.rules, *shown, self._goal.restarted(*shown), self._budget)
            attempt._drop_moves()
            attempt._drop_cards()
            self._try(attempt.script)

    def _accept(self, script: Script, evidence: T) -> bool:
        self._budget.moves -= 8 + len(script.moves)
        if admitted := self._goal.admits(script, evidence):
            self.script, self.evidence = script, evidence
        return admitted

    def _drop_counters(self) -> None:
        def try_without(names: Sequence[str]) -> bool:
            counters = {name: value for name, value in self.script.counters.items() if name not in names}
            return self._try(evolve(self.script, counters=counters))

        without_what_can_go(list(self.script.counters), try_without)

    def _drop_cards(self, coarsely: bool = False) -> None:
        """Cards that no move names go first: by zones, by layers across like zones, and then singly."""
        zones, gone = self.script.zones, set[Slot]()

        def try_without(groups: Sequence[list[Slot]]) -> bool:
            slots = gone.union(*groups)
            left = {
                name: kept
                for name, cards in zones.items()
                if (kept := tuple(card for at, card in enumerate(cards) if (name, at) not in slots))
                or (name in self._closed)
            }
            if slots != gone and self._try(evolve(self.script, zones=left or self._bare())):
                gone.update(slots)
                return True
            return slots == gone

        named = {name for _, move in self.script.steps for name in parse_move(move).names}
        idle = [
            [(name, at) for at, card in enumerate(cards) if card not in named]
            for name, cards in zones.items()
        ]
        without_what_can_go(idle, try_without)
        if coarsely:
            return
        layers: dict[tuple[str, int], list[Slot]] = {}
        for slots in idle:
            for depth, slot in enumerate(each for each in slots if each not in gone):
                layers.setdefault((parse_zone(slot[0]).name, depth), []).append(slot)
        without_what_can_go([layers[key] for key in sorted(layers)], try_without)
        slots = [(name, at) for name, cards in zones.items() for at in range(len(cards))]
        without_what_can_go([[slot] for slot in slots if slot not in gone], try_without)

    @property
    def _closed(self) -> frozenset[str]:
        """The piles that are given exactly, so that the cards which start there are out of the game."""
        return mentions.homes(self.rules.ruleset) - self.script.piles

    def _bare(self) -> dict[str, tuple[str, ...]]:
        """One empty zone to give, since a scenario that gives nothing is dealt from its seed instead."""
        owned = [zone.name for zone in self.rules.ruleset.zones if zone.owned and zone.index is None]
        return {f"{self.script.players[0]}.{name}": () for name in owned[:1] if not self.script.counters}

    def _close_piles(self) -> None:
        """Many cards may be named only to keep them out of a pile. Giving the pile exactly takes one line."""
        for name in sorted(self.script.piles):
            script = self.script
            if sum(map(len, script.zones.values())) > _MANY_CARDS:
                zones = {**script.zones, name: tuple(script.start(self.rules).zones()[name])}
                self._detour(evolve(script, zones=zones, piles=script.piles - {name}))

    def _open_piles(self) -> None:
        for name in sorted(self._closed):
            zones = {other: cards for other, cards in self.script.zones.items() if other != name}
            self._try(evolve(self.script, zones=zones or self._bare(), piles=self.script.piles | {name}))

    def _start_later(self) -> None:
        """The first few moves may only be there to bring on another player's turn."""
        script = self.script
        for at, (player, _) in enumerate(script.moves[:_MOST_MOVES_SKIPPED]):
            goes_on = any(each == player for each, _ in script.steps[at + 1 : at + 2])
            for first in () if goes_on else script.players[1:]:
                if self._try(evolve(script, moves=script.moves[at + 1 :]).turned_to(first)):
                    return

    def _end_sooner(self) -> None:
        """Try without the last move's card, in case the move before it then fails in the same way."""
        script = self.script
        if not (script.moves and script.last):
            return
        named = set(parse_move(script.last[1]).names)
        for name, cards in script.zones.items():
            for card in sorted(named.intersection(cards)):
                at = cards.index(card)
                zones = {**script.zones, name: cards[:at] + cards[at + 1 :]}
                sooner = evolve(script, zones=zones, moves=script.moves[:-1], last=script.moves[-1])
                if self._goal.prefers(sooner) and self._try(sooner):
                    return

    def _deal_early(self) -> None:
        """Turns may pass only so that a card is drawn. They can go if its player has it from the start."""
        script, game = self.script, self.script.start(self.rules)
        zones = {name: list(cards) for name, cards in script.zones.items()}
        for number, step in enumerate(script.steps):
            for argument in game.resolve(*step).arguments:
                piles = [name for name in sorted(script.piles) if argument.name in zones.get(name, ())]
                if piles and argument.zone and not argument.place:
                    zones[piles[0]].remove(argument.name)
                    zones.setdefault(argument.zone, []).append(argument.name)
            if number < len(script.moves):
                game.apply(*step)
        kept = {name: tuple(cards) for name, cards in zones.items() if cards or name not in script.piles}
        self._detour(evolve(script, zones=kept))

    def _drop_seats(self) -> None:
        for seat in reversed(range(len(self.script.players))):
            players = self.script.players
            if len(players) > self.rules.player_counts[0]:
                self._try(self.script.reseated(players[:seat] + players[seat + 1 :]))

    def _drop_moves(self) -> None:
        script = self.script

        def holds(game: Game, moves: list[PlayerMove]) -> bool:
            shorter = evolve(script, moves=tuple(moves))
            found = self._goal.shown(shorter, game, self._budget)
            return found is not None and self._accept(shorter, found)

        if script.moves:
            Reducer(script.start(self.rules), script.moves, holds, self._budget, script.last).run()
