"""Positions in which to compare two rulesets: those of random games, with a few more cards in each hand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from interpreter import chance
from interpreter.errors import RuleFailure
from interpreter.game import Game, Move, Rules, parse_zone
from interpreter.scenarios.scripts import Script, player_names
from rulelang.diagnostics import RulesError

T = TypeVar("T")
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
        """The verb comes first: mostly one that plays a card, and seldom a bare one, which ends things."""
        player = game.to_act[0]
        moves = game.legal_moves(player)
        playing = {move.verb for move in game.rules.ruleset.moves if move.performs is not None}
        verbs = {move.verb: 12 if move.verb in playing else 4 if move.arguments else 1 for move in moves}
        verb = self.pick([verb for verb, weight in verbs.items() for _ in range(weight)])
        return player, self.pick([move for move in moves if move.verb == verb])


def started(script: Script, rules: Rules) -> Game | None:
    try:
        return script.start(rules)
    except RulesError:  # A rule broke down, or the script names a card or zone that these rules lack.
        return None


def stock(rules: Rules) -> Counter[str]:
    return +Counter({card.name: card.copies for card in rules.ruleset.cards if not card.removed})


def piles(rules: Rules, cards: Collection[str] | None = None) -> frozenset[str]:
    """The zones that these cards, or any, start in."""
    known = rules.ruleset
    chosen = stock(rules) if cards is None else cards
    return frozenset(
        known.zones[card.home].name for card in known.cards if card.name in chosen and not card.removed
    )


class Positions:
    """Only the cards, zones and counters that all of `sides` have are given."""

    def __init__(self, sides: Sequence[Rules], players: int, wanted: Sequence[str], dice: Dice) -> None:
        self._sides, self._dice, self._players = sides, dice, player_names(sides[0], players)
        tables = [rules.roster(self._players).names for rules in sides]
        self._stock = stock(sides[0]) & stock(sides[-1])
        self._wanted = [card for card in wanted if card in self._stock]
        self._zones = set(tables[0].zones) & set(tables[-1].zones)
        copies = {each.name for each in sides[0].ruleset.settings}  # Giving one would undo a change to it.
        self._counters = [
            name for name, type in tables[0].counters
            if (name, type) in tables[-1].counters and type.kind == "number" and not type.many
            and parse_zone(name).name not in copies
        ]  # fmt: skip
        self._piles = piles(sides[0]) | piles(sides[-1])
        self._closed = sorted(self._piles & self._zones)  # Given exactly.
        zones = [zone for zone in sides[0].ruleset.zones if zone.sight == "owner" and zone.index is None]
        hands = [f"{player}.{zone.name}" for zone in zones[:1] for player in self._players]
        self._hands = [hand for hand in hands if hand in self._zones]
        settings = [
            {each.value for each in rules.ruleset.settings if type(each.value) is int} for rules in sides
        ]
        # A setting that has changed may be a number of turns.
        self._turns = sorted(each for each in settings[0] ^ settings[-1] if 0 < each < 10**9)

    def __iter__(self) -> Iterator[Script]:
        while True:
            yield from self._walk(self._dice.pick(self._sides))
            yield Script(self._players, 0, zones=dict.fromkeys(self._closed, ()))  # The walk may give none.

    def _walk(self, rules: Rules) -> Iterator[Script]:
        """Some turns of a random game. At times it goes on from the script, so the added cards get about."""
        try:
            game, turn = rules.new_game(self._players, self._dice.below(2**32)), 0
            for _ in range(_LONGEST_WALK):
                if game.over:
                    yield self._script(game)
                    return
                if game.turn != turn and self._dice.below(2):
                    script = self._script(game)
                    yield script
                    if self._dice.below(2) and (other := started(script, rules)) and not other.over:
                        game = other
                turn = game.turn
                game.apply(*self._dice.move(game))
        except RuleFailure:
            return

    def _extras(self, zones: dict[str, list[str]]) -> list[tuple[str, str]]:
        """More cards for the hands, with the same backs as those that are there."""
        dice, rules = self._dice, self._sides[0]
        backs = piles(rules, {card for hand in self._hands for card in zones[hand]}) or self._piles
        fitting = [
            card for card in rules.ruleset.cards
            if card.name in self._stock and rules.ruleset.zones[card.home].name in backs
        ]  # fmt: skip
        active = [card for card in fitting if card.play is not None or card.answer is not None]
        wanted = [card for card in fitting if card.name in self._wanted]
        sources = [cards for cards in (fitting, active, wanted) if cards]
        return [
            (hand, dice.pick(dice.pick(sources)).name)
            for hand in self._hands * bool(sources)
            for _ in range(dice.below(_MOST_EXTRA_CARDS + 1) * dice.below(2))
        ]

    def _pooled(self, owned: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """One player takes over some of the others' zones, and so has more than a random game would give."""
        heir, zones = self._dice.pick(self._players), dict.fromkeys(zone for zone, _ in owned)
        taken = {zone for zone in zones if zone not in self._hands and self._dice.below(3)}
        return [
            (str(parse_zone(zone)._replace(owner=heir)) if zone in taken else zone, card)
            for zone, card in owned
        ]

    def _script(self, game: Game) -> Script:
        view, zones, dice, left = game.view(None), game.zones(), self._dice, self._stock.copy()
        held = [(zone, card) for zone, cards in zones.items() if zone not in self._piles for card in cards]
        piled = [(zone, card) for zone, cards in zones.items() if zone in self._piles for card in cards]
        given: dict[str, tuple[str, ...]] = dict.fromkeys(self._closed, ())
        counters = {}
        owned = [pair for pair in held if parse_zone(pair[0]).owner]
        if not dice.below(3):
            owned = self._pooled(owned)
        for zone, card in (
            *owned,
            *self._extras(zones),
            *(pair for pair in held if not parse_zone(pair[0]).owner),
            *piled,
        ):
            if left[card] and zone in self._zones:
                left[card] -= 1
                given[zone] = (*given.get(zone, ()), card)
        # A counter that is given hides a change in how the turn sets it, so they are given only at times.
        if not dice.below(3):
            counters = {name: view["counters"][name] for name in self._counters}
        if not dice.below(3):
            counters["turn_number"] = dice.pick([game.turn, *self._turns])
        first = view["current"] if dice.below(3) else dice.pick(self._players)
        return Script(self._players, 0, zones=given, counters=counters).turned_to(first)
