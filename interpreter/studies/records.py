"""Plays one game of a study, and records it as a flat row of whole numbers.

Every figure is computed from such rows and nothing else, so either engine can run a study.
records.c is the twin of this file.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from interpreter import chance
from interpreter.bots import Bot, play_out
from interpreter.errors import RuleFailure
from interpreter.game import Game, Move, Rules, Story, flat
from interpreter.play.endless import not_over
from rulelang.diagnostics import RulesError
from rulelang.ir import model as m
from rulelang.ir.hints import FIGURE

Numbers = NDArray[np.int64]
MakeBots = Callable[[Game], Mapping[str, Bot]]

# The first columns of a record.
(
    TURNS,
    MOVES,
    FORCED_MOVES,  # Those that were the only legal move.
    TURNS_WITH_CHOICE,  # Those in which their player had several legal moves at some point.
    LEAD_CHANGES,
    LED_HALFWAY,  # 1 if somebody led halfway through a game that was won.
    COMEBACK,  # 1 if none of those leaders won.
    PLANTED_SEAT,  # The seat that was dealt a chosen card, counted from 1; or 0.
) = _SCALARS = range(8)
TIMES, USERS, WINNING_USERS = range(3)  # The last axis of `uses`.
NEVER_LAID, LAID, WIPED_OUT = range(3)  # The values of `table`.
_PLANTING_STREAM = 7  # Keeps the planting's random draws apart from those of the deal and the bots.


class Endless(RulesError):
    """A game was given up for its length."""


class RecordLayout:
    """The columns of a record for one ruleset and number of seats. After the scalars come these blocks:

    won, result  [seat]
    table        [seat] whether it has had face-up cards of its own, and begun a later turn with none
    made         [verb] moves
    figures      [figure] the rules' own, at the end of the game
    uses         [card, way, 3] way 0 is being played; the others are the `card_verbs` naming it from a hand
    cancelled    [card] plays
    dealt        [card, seat] copies owned at the opening
    gained       [card, seat] 1 if it used the card, or ended with one in a zone of its own other than a hand

    Cards are positions in `Ruleset.cards`.
    """

    def __init__(self, rules: Rules, seats: int) -> None:
        ruleset, layout = rules.ruleset, flat.layout(rules)
        self.rules, self.seats, cards = rules, seats, len(ruleset.cards)
        self.cards = {card.name: at for at, card in enumerate(ruleset.cards)}
        self.plain = {card.name for card in ruleset.cards if card.play is None and card.answer is None}
        self.verbs = {verb: at for at, verb in enumerate(dict.fromkeys(move.verb for move in ruleset.moves))}
        naming = (move.verb for move in ruleset.moves if _names_a_card(move))
        self.card_verbs = {verb: at for at, verb in enumerate(dict.fromkeys(naming), 1)}
        self.figures = [hint.name for hint in ruleset.hints if hint.name.startswith(FIGURE)]
        self.scored = any(hint.name == "score" for hint in ruleset.hints)
        places = enumerate(layout.places[: layout.zone_count(seats)])
        # Each zone that a seat owns, with the seat and the zone's sight.
        self.owned = [
            (zone, place.owner, ruleset.zones[place.zone].sight)
            for zone, place in places
            if place and place.owner is not None
        ]
        names = rules.roster(seats).names.zones
        self.hidden = {names[zone]: seat for zone, seat, sight in self.owned if sight != "up"}  # By name.
        hands, places_of = _hands(ruleset), layout.places
        self.keeping = [
            (zone, seat)
            for zone, seat, _ in self.owned
            if (place := places_of[zone]) and place.zone not in hands
        ]
        self._shapes = {
            "won": (seats,),
            "result": (seats,),
            "table": (seats,),
            "made": (len(self.verbs),),
            "figures": (len(self.figures),),
            "uses": (cards, 1 + len(self.card_verbs), 3),
            "cancelled": (cards,),
            "dealt": (cards, seats),
            "gained": (cards, seats),
        }
        ends = [*accumulate((int(np.prod(each)) for each in self._shapes.values()), initial=len(_SCALARS))]
        self.columns = {name: slice(*span) for name, span in zip(self._shapes, pairwise(ends), strict=True)}
        self.width = ends[-1]

    def block(self, records: Numbers, name: str) -> Numbers:
        """A view of one block of a record, or of an array of them."""
        return records[..., self.columns[name]].reshape(records.shape[:-1] + self._shapes[name])

    def is_opening(self, game: Game) -> bool:
        """The opening is the first position in which a turn has begun or somebody has a hand of cards."""
        piles = game.piles
        return bool(game.turn or game.over) or any(
            piles[at] for at, _, sight in self.owned if sight == "owner"
        )

    def holdings(self, game: Game) -> Iterator[tuple[int, int]]:
        """The seat and the number of every card in a zone that a seat owns."""
        piles = game.piles
        return ((seat, card) for zone, seat, _ in self.owned for card in piles[zone])


def _hands(rules: m.Ruleset) -> set[int]:
    """The declared zones that only their owner sees, and that moves choose cards from."""
    sources = m.subexpressions(*(choice.source for move in rules.moves for choice in move.choices))
    zones = {each.value for each in sources if each.op in ("zone", "all_cards")}
    return {zone for zone in zones if rules.zones[zone].sight == "owner"}


def _names_a_card(move: m.Move) -> bool:
    return move.performs is not None or any(choice.source.type == m.CARDS for choice in move.choices)


class _Recorder:
    def __init__(self, layout: RecordLayout, game: Game) -> None:
        self._layout, self._game = layout, game
        self._record: Numbers = np.zeros(layout.width, np.int64)
        self._seats = {player: seat for seat, player in enumerate(game.players)}
        self._made, self._table = [0] * len(layout.verbs), [NEVER_LAID] * layout.seats
        self._uses: dict[tuple[int, int], list[int]] = {}  # By card and way, the seat of each use.
        self._standing: set[int] = set()  # The depths on the stack of plays that have not been cancelled.
        self._leaders: list[frozenset[int]] = []  # At the start of each round but the first.
        self._opened = False
        self._turn = self._turn_with_choice = 0
        self._forced_player: str | None = None  # Who has only one legal move now.
        self._current = ""
        self.moves = self._forced = self._choices = 0
        self._see_position(game.story)

    def see_move(self, player: str, move: Move, story: Story) -> None:
        layout, seat = self._layout, self._seats[player]
        self.moves += 1
        if player == self._forced_player:
            self._forced += 1
        elif player == self._current and self._turn_with_choice != self._turn:
            self._turn_with_choice, self._choices = self._turn, self._choices + 1
        if move.verb in layout.verbs:
            self._made[layout.verbs[move.verb]] += 1
        way = layout.card_verbs.get(move.verb, 0)
        for card in move.arguments if way else ():  # A card that cannot be played is used by being named.
            if card.name in layout.plain and layout.hidden.get(card.zone or "") == seat:
                self._uses.setdefault((layout.cards[card.name], way), []).append(seat)
        self._see_position(story)

    def _see_position(self, story: Story) -> None:
        layout, game = self._layout, self._game
        for what, player, card, depth in story.plays():
            if what == "played":
                self._uses.setdefault((layout.cards[card], 0), []).append(self._seats[player])
                self._standing.add(depth)
            elif depth in self._standing:
                layout.block(self._record, "cancelled")[layout.cards[card]] += 1
                self._standing.remove(depth)
        if not self._opened and layout.is_opening(game):
            self._opened = True
            dealt, kinds = layout.block(self._record, "dealt"), flat.layout(game.rules).kinds
            for seat, number in layout.holdings(game):
                dealt[kinds[number], seat] += 1
        if game.over:
            return
        if game.turn != self._turn:
            self._see_turn()
        asked = game.to_act[0]
        self._forced_player = asked if len(game.legal_moves(asked)) == 1 else None

    def _see_turn(self) -> None:
        layout, game, piles = self._layout, self._game, self._game.piles
        laid = {seat for zone, seat, sight in layout.owned if piles[zone] and sight == "up"}
        for seat, before in enumerate(self._table):
            if before == (NEVER_LAID if seat in laid else LAID):
                self._table[seat] += 1
        # Within a round, whoever has just moved would seem to lead.
        if layout.scored and (game.turn - 1) // layout.seats > max(self._turn - 1, 0) // layout.seats:
            self._leaders.append(self._leading())
        self._turn, self._current = game.turn, game.current

    def _leading(self) -> frozenset[int]:
        """The seats with the best score, unless all are level."""
        try:
            scores = [self._game.hint("score", player) for player in self._game.players]
        except RuleFailure:  # A hint never stops a game.
            return frozenset()
        best, worst = max(scores), min(scores)
        return frozenset(seat for seat, score in enumerate(scores) if score == best != worst)

    def finished(self) -> Numbers:
        layout, game, record = self._layout, self._game, self._record
        winners = {self._seats[player] for player in game.winners}
        halfway = self._leaders[(len(self._leaders) - 1) // 2] if self._leaders and winners else frozenset()
        record[TURNS], record[MOVES], record[FORCED_MOVES] = game.turn, self.moves, self._forced
        record[TURNS_WITH_CHOICE] = self._choices
        record[LEAD_CHANGES] = sum(a.isdisjoint(b) for a, b in pairwise(filter(None, self._leaders)))
        record[LED_HALFWAY], record[COMEBACK] = bool(halfway), bool(halfway) and halfway.isdisjoint(winners)
        won = [seat in winners for seat in range(layout.seats)]
        record[layout.columns["won"]] = won
        record[layout.columns["result"]] = [*game.results.values()]
        record[layout.columns["table"]], record[layout.columns["made"]] = self._table, self._made
        record[layout.columns["figures"]] = [game.hint(name) for name in layout.figures]
        uses, gained = layout.block(record, "uses"), layout.block(record, "gained")
        for (card, way), seats in self._uses.items():
            uses[card, way] = len(seats), len({*seats}), len(winners.intersection(seats))
            gained[card, seats] = 1
        kinds = flat.layout(game.rules).kinds
        for zone, seat in layout.keeping:
            for number in game.piles[zone]:
                gained[kinds[number], seat] = 1
        return record


def planting(
    layout: RecordLayout, seed: int, bots: MakeBots, card: int
) -> tuple[int, tuple[int, int] | None]:
    """A random starting card from the pile of `card`: its seat, from 1, and its swap for a random copy.

    A shuffle moves cards without looking at them. So to swap two before the set-up gives the same deal with
    those two exchanged, and that is a deal which the rules themselves could have made.
    """
    game, numbering = layout.rules.new_game(layout.seats, seed), flat.layout(layout.rules)
    moves = play_out(game, bots(game))
    while not layout.is_opening(game):
        next(moves)
    copies = numbering.copies[card]
    home = numbering.homes[copies[0]]
    slots = [(seat, number) for seat, number in layout.holdings(game) if numbering.homes[number] == home]
    if not slots:
        return 0, None
    rng, slot = chance.below(chance.derive(seed, _PLANTING_STREAM, 0), len(slots))
    seat, number = slots[slot]
    return seat + 1, (number, copies[chance.below(rng, len(copies))[1]])


def record_game(
    layout: RecordLayout, seed: int, bots: MakeBots, most_moves: int, planted: int | None = None
) -> Numbers:
    """Play a game. With `planted`, one player starts with that card instead of one that the seed deals."""
    seat, swap = (0, None) if planted is None else planting(layout, seed, bots, planted)
    game = layout.rules.new_game(layout.seats, seed, swap=swap)
    recorder = _Recorder(layout, game)
    for player, move, story in play_out(game, bots(game)):
        recorder.see_move(player, move, story)
        if recorder.moves >= most_moves and not game.over:
            raise Endless([not_over(game, recorder.moves)])
    record = recorder.finished()
    record[PLANTED_SEAT] = seat
    return record
