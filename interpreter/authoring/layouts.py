"""Turns a game into a scenario's `given` lines: to try a card in, or to keep what was played."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from interpreter import bots
from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, Move, Rules
from interpreter.game.names import ZoneName, parse_zone
from interpreter.play import saves
from interpreter.scenarios.scripts import counted
from interpreter.scenarios.writing import move_line, scenario_text
from rulelang import syntax as s
from rulelang.diagnostics import misuse
from rulelang.files import lookup
from rulelang.ir import model as m
from rulelang.source import Source

Zones = dict[str, list[str]]  # The cards of each zone, by the name that a view gives it.
_ROUNDS_BEFORE = 3  # By then, there is something on the table for a card to act on.
_MOST_GAMES, _MOST_MOVES = 40, 400
_MOST_COMPARED = 12
_LONGEST_APPROACH = 20  # Moves.


@frozen
class Tryout:
    scenario: str  # It stops where the card can be played.
    player: str  # Who holds the card.


def scenario_in(text: str) -> s.Scenario:
    """The scenario of a text that holds nothing else."""
    return saves.choose_scenario(lookup.parse_file(Source("scenario", text)).scenarios[:1], "that text")


def given_lines(layout: Mapping[str, Sequence[str]]) -> list[str]:
    return [f"given {zone} = {', '.join(counted(cards))}" for zone, cards in layout.items() if cards]


def starting_zones(ruleset: m.Ruleset) -> set[str]:
    """The piles that a scenario fills by itself, with the cards that it does not name."""
    return {ruleset.zones[card.home].name for card in ruleset.cards if card.copies}


def tryout(rules: Rules, name: str, players: Sequence[str], seconds: float) -> Tryout:
    """A position from a game between bots, with the card put where it can be played at once.

    The search prefers one in which playing the card does more than spend it.
    """
    card = next((each for each in rules.ruleset.cards if each.name == name and not each.removed), None)
    if card is None or not card.copies:
        raise misuse(f"the game has no copy of `{name}` to try")
    search, found, deadline = _Search(rules, card, players), [], time.monotonic() + seconds
    for layout in _layouts(rules, players, deadline):
        for attempt, eventful in search.openings(layout):
            if eventful:
                return attempt
            found.append(attempt)
        if len(found) >= _MOST_COMPARED:
            break
    if not found:
        reason = f" In the last one: {search.refusal}" if search.refusal else ""
        raise misuse(f"{card.title} could not be played in any position that was tried.{reason}")
    return found[0]


def _layouts(rules: Rules, players: Sequence[str], deadline: float) -> Iterator[Zones]:
    """The start of each turn of some games. Each game's first rounds come after its others."""
    for seed in range(_MOST_GAMES):
        game, early, turn = rules.new_game(players, seed), [], 0
        moves = bots.play_out(game, bots.make_bots([bots.DEFAULT], players, seed))
        for _ in range(_MOST_MOVES):
            if game.over or time.monotonic() > deadline:
                break
            if game.turn > turn:
                turn = game.turn
                if turn > _ROUNDS_BEFORE * len(players):
                    yield _layout(game)
                else:
                    early.append(_layout(game))
            try:
                next(moves)
            except RuleFailure:  # The positions before it will still do.
                break
        yield from reversed(early)
        if time.monotonic() > deadline:
            return


def _layout(game: Game) -> Zones:
    """With the seats turned, so that it is the first player's turn."""
    players, piles = game.players, starting_zones(game.rules.ruleset)
    first, zones = players.index(game.current), game.zones()
    seats = dict(zip(players, players[first:] + players[:first], strict=True))
    found = {}
    for zone in zones:
        name = parse_zone(zone)
        if name.owner:
            found[zone] = zones[str(name._replace(owner=seats[name.owner]))]
        elif zone not in piles:
            found[zone] = zones[zone][:1]
    return found


class _Search:
    def __init__(self, rules: Rules, card: m.Card, players: Sequence[str]) -> None:
        self._rules, self._card, self._players = rules, card, players
        ruleset = rules.ruleset
        owned = [zone for zone in ruleset.zones if zone.owned and zone.index is None]
        self._hand = min(owned, key=lambda zone: zone.sight != "owner").name if owned else ""
        self._answers = {each.name for each in ruleset.cards if each.answer is not None}
        own = {layer.file.source for layer in rules.loaded.merged.layers if not layer.base}
        self._new = {each.name for each in ruleset.cards if each.pos.source in own}
        self._has_effect = card.play is not None or card.answer is not None
        self._verbs = [
            move.verb for move in ruleset.moves if move.performs is not None or not self._has_effect
        ]
        self.refusal = ""

    def openings(self, layout: Zones) -> Iterator[tuple[Tryout, bool]]:
        """Each way to reach the card from a layout, and whether playing it there is eventful."""
        for holder in self._players[: 1 if self._card.play is not None else 2] if self._hand else ():
            given = self._holding(layout, holder)
            with contextlib.suppress(RuleFailure):
                for leads, game in self._approaches(self._rules.new_game(self._players, 0, given or None)):
                    if moves := self._plays(game, holder):
                        lines = [*given_lines(given), *(move_line(*lead) for lead in leads)]
                        text = scenario_text(f"trying {self._card.title}", self._players, 0, lines)
                        yield Tryout(text, holder), self._is_eventful(game, holder, moves[0])
                        break

    def _approaches(self, start: Game) -> Iterator[tuple[list[tuple[str, Move]], Game]]:
        """Moves that may lead to the card, with where they lead: none, any one, or a run such as the bids."""
        yield [], start.copy()
        if self._card.play is not None:
            return
        first = self._players[0]
        for move in start.legal_moves(first):
            game = start.copy()
            game.apply(first, move)
            yield [(first, move)], game
        leads = []
        run = () if self._has_effect else bots.play_out(start, bots.make_bots(["random"], self._players, 0))
        for player, move, _ in itertools.islice(run, _LONGEST_APPROACH):
            leads.append((player, move))
            yield leads, start.copy()

    def _holding(self, layout: Zones, holder: str) -> Zones:
        """Nobody holds an answer, so that the card takes effect.

        The variant's other new cards are left out, so that a saved scenario still loads without them.
        """
        layout = {zone: [card for card in cards if card not in self._new] for zone, cards in layout.items()}
        name, hand = self._card.name, str(ZoneName(holder, self._hand))
        hands = {zone for zone in layout if parse_zone(zone).name == self._hand}
        given = {
            zone: [card for card in cards if card not in self._answers or zone not in hands]
            for zone, cards in layout.items()
        }
        for zone, cards in given.items():
            if name in cards and zone != hand:
                given[zone] = [card for card in cards if card != name]
                if zone in hands and given[hand]:  # Some games need equal hands.
                    given[zone].append(given[hand].pop())
        given[hand] = [name, *(card for card in given[hand] if card != name)]
        return {zone: cards for zone, cards in given.items() if cards}

    def _plays(self, game: Game, holder: str) -> list[Move]:
        name = self._card.name
        moves = [
            move
            for move in game.legal_moves(holder)
            if move.verb in self._verbs and any(each.name == name for each in move.arguments[:1])
        ]
        if not moves and self._card.play is not None and self._verbs:
            try:
                game.resolve(holder, f"{self._verbs[0]} {name}")
            except IllegalMove as refused:
                self.refusal = str(refused)
        return moves

    def _is_eventful(self, game: Game, holder: str, move: Move) -> bool:
        before, question = game.zones(), game.question(holder)
        try:
            game.apply(holder, move)
        except RuleFailure:  # Its author should see that.
            return True
        changed = sum(cards != before[zone] for zone, cards in game.zones().items())
        return not self._has_effect or changed > 2 or game.question(holder) != question
