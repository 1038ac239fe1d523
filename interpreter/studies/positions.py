"""Positions to start trials from: those of random games, with a few more cards in each hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from interpreter import chance
from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.moves import Move
from interpreter.rules import Rules
from interpreter.studies.trials import Item, Trial

T = TypeVar("T")
_NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay")
_LONGEST_WALK = 600
_MOST_EXTRA_CARDS = 6


class Dice:
    def __init__(self, seed: int) -> None:
        self._state = chance.derive(seed)

    def below(self, bound: int) -> int:
        self._state, number = chance.below(self._state, bound)
        return number

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def move(self, game: Game) -> tuple[str, Move]:
        """Each verb is as likely as the next, except that a bare one, which mostly ends things, is rarer."""
        player = game.to_act[0]
        moves = game.legal_moves(player)
        verbs = {move.verb: 4 if move.arguments else 1 for move in moves}
        verb = self.pick([verb for verb, weight in verbs.items() for _ in range(weight)])
        return player, self.pick([move for move in moves if move.verb == verb])


def player_names(count: int) -> tuple[str, ...]:
    return tuple(_NAMES[seat] if count <= len(_NAMES) else f"P{seat + 1}" for seat in range(count))


def stock(rules: Rules) -> Counter[str]:
    return +Counter({card.name: card.copies for card in rules.ruleset.cards if not card.removed})


def piles(rules: Rules, cards: Sequence[str] | None = None) -> frozenset[str]:
    """The zones that these cards, or any, start in."""
    known = rules.ruleset
    chosen = stock(rules) if cards is None else cards
    return frozenset(
        known.zones[card.home].name for card in known.cards if card.name in chosen and not card.removed
    )


class Positions:
    """Only the cards, zones and counters that all of `sides` have are given."""

    def __init__(self, sides: Sequence[Rules], players: int, wanted: Sequence[str], dice: Dice) -> None:
        self._sides, self._dice, self._players = sides, dice, player_names(players)
        tables = [rules.table(self._players).names for rules in sides]
        self._stock = stock(sides[0]) & stock(sides[-1])
        self._wanted = [card for card in wanted if card in self._stock]
        self._zones = set(tables[0].zones) & set(tables[-1].zones)
        self._counters = [
            name for name, type in tables[0].counters
            if (name, type) in tables[-1].counters and type.kind == "number" and not type.many
        ]  # fmt: skip
        self._piles = piles(sides[0]) | piles(sides[-1])
        zones = [zone for zone in sides[0].ruleset.zones if zone.sight == "owner" and zone.index is None]
        hands = [f"{player}.{zone.name}" for zone in zones[:1] for player in self._players]
        self._hands = [hand for hand in hands if hand in self._zones]
        settings = [
            {each.value for each in rules.ruleset.settings if type(each.value) is int} for rules in sides
        ]
        # A setting that has changed may be a number of turns.
        self._turns = sorted(each for each in settings[0] ^ settings[-1] if 0 < each < 10**9)

    def __iter__(self) -> Iterator[Trial]:
        while True:
            for game in self._walk(self._dice.pick(self._sides)):
                yield self._trial(game)
            yield Trial(self._players, self._dice.below(100))

    def _walk(self, rules: Rules) -> Iterator[Game]:
        """A random game, at the first question of some of its turns."""
        try:
            game, turn = rules.new_game(self._players, self._dice.below(2**32)), 0
            for _ in range(_LONGEST_WALK):
                if game.over:
                    return
                if game.turn != turn and self._dice.below(2):
                    yield game
                turn = game.turn
                game.apply(*self._dice.move(game))
        except RuleFailure:
            return

    def _trial(self, game: Game) -> Trial:
        """A scenario starts in the first seat's turn, so the table is turned to suit."""
        view, dice, players = game.view(None), self._dice, self._players
        first = players.index(view["current"])
        seats = dict(zip(players[first:] + players[:first], players, strict=True))

        def turned(name: str) -> str:
            owner, dot, rest = name.partition(".")
            return f"{seats[owner]}.{rest}" if dot else name

        left = self._stock.copy()
        items = [Item("only", pile) for pile in sorted(self._piles & self._zones)]
        extras = [
            (hand, dice.pick(self._wanted if self._wanted and dice.below(2) else list(left)))
            for hand in self._hands * bool(left)
            for _ in range(dice.below(_MOST_EXTRA_CARDS + 1) * dice.below(2))
        ]
        zones = game.zones()
        homes = [pile for pile in zones if pile in self._piles]
        dealt = piles(self._sides[0], [card for zone in self._hands for card in zones[zone]])
        likely = [
            (hand, card) for hand, card in extras if not dealt or piles(self._sides[0], [card]) <= dealt
        ]
        placed = [
            (turned(zone), card) for zone, cards in zones.items() if zone not in homes for card in cards
        ]
        for zone, card in (*likely, *placed, *((pile, card) for pile in homes for card in zones[pile])):
            if left[card] and zone in self._zones:
                left[card] -= 1
                items.append(Item("card", zone, card))
        # A counter that is given hides a change in how the turn sets it, so they are given only at times.
        if not dice.below(3):
            items += [Item("counter", turned(name), view["counters"][name]) for name in self._counters]
        if not dice.below(3):
            items.append(Item("counter", "turn_number", dice.pick([game.turn, *self._turns])))
        return Trial(players, 0, tuple(items), self._piles)
