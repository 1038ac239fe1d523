"""Two games that a player has observed alike must leave them with the same view and the same imagined games.

A game and a twin that the player cannot tell from it go on side by side, with other hidden choices in the
twin. What is *observed* of a move is worked out without the engine's memory of earlier moves, since that
memory is what is being tested.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from interpreter.errors import RuleFailure
from interpreter.game import Game, Move
from interpreter.scenarios.breaches import Breach, Tick, breach, no_limit
from interpreter.scenarios.mentions import declared_at

_MOVES_AHEAD = 5
_MOST_ALTERNATIVES = 3


class Step(NamedTuple):
    before: Game
    mover: str
    move: Move

    def after(self, forgetting: str | None = None) -> Game:
        game = self.before.without_memory(forgetting) if forgetting else self.before.copy()
        game.apply(self.mover, self.move)
        return game


def ahead(game: Game, twin: Game, player: str, seed: int, tick: Tick = no_limit) -> Iterator[Breach]:
    """Play on at random, for as long as the twin has a move that the player cannot tell from the game's."""
    rng = random.Random(seed)
    for _ in range(_MOVES_AHEAD):
        if not game.to_act or game.to_act != twin.to_act:
            return
        mover = rng.choice(game.to_act)
        try:
            if not (legal := game.legal_moves(mover)):
                return
            step = Step(game, mover, rng.choice(legal))
            game = step.after()
            alike = next(_lookalikes(step, game, twin, player, rng, tick), None)
            if alike is None:
                return
            twin = alike
            if found := _difference(step, game, twin, player):
                yield found
                return
        except RuleFailure:  # Left for play to find, with the move that does it.
            return


def behind(steps: Sequence[Step], tick: Tick = no_limit) -> Iterator[Breach]:
    """The same for the moves that were made, each against others that could have been made in its place."""
    rng = random.Random(0)
    for step in steps:
        game = step.after()
        for player in game.players:
            for twin in _lookalikes(step, game, step.before, player, rng, tick):
                if found := _difference(step, game, twin, player):
                    yield found


def _lookalikes(
    step: Step, game: Game, twin: Game, player: str, rng: random.Random, tick: Tick
) -> Iterator[Game]:
    """The twin after each move that the player observes as they did the step; other choices come first."""
    legal = twin.legal_moves(step.mover)
    others = [move for move in legal if move.verb == step.move.verb and move != step.move]
    others = [] if step.mover == player else rng.sample(others, min(len(others), _MOST_ALTERNATIVES))
    seen, fresh = _in_sight(game, player), None
    for move in [*others, *[step.move] * (step.move in legal)]:
        tick()
        other = Step(twin, step.mover, move)
        try:
            after = other.after()
            if _told(after, player) == _told(game, player) and _in_sight(after, player) == seen:
                fresh = fresh or _newly_learnt(step, player)
                if _newly_learnt(other, player) == fresh:
                    yield after
        except RuleFailure:
            continue


def _told(game: Game, player: str) -> list[tuple[str, str]]:
    return [(each.kind, each.text) for each in game.story.told_to(player)]


def _in_sight(game: Game, player: str) -> Any:
    """The view without the memory. Cards that start in different zones have different backs."""
    view, homes = game.view(player), {card.name: card.home for card in game.rules.ruleset.cards}
    backs = [[homes[card] for card in cards] for cards in game.zones().values()]
    return view | {"zones": game.without_memory(player).view(player)["zones"], "known": None}, backs


def _newly_learnt(step: Step, player: str) -> Any:
    view = step.after(forgetting=player).view(player)
    return view["zones"], view["known"]


def _difference(step: Step, game: Game, twin: Game, player: str) -> Breach | None:
    if game.view(player) != twin.view(player):
        what = f"what {player} remembers"
    elif game.to_act == twin.to_act and imagined(game, player) != imagined(twin, player):
        what = f"what a bot in {player}'s seat imagines"
    else:
        return None
    message = f"after {step.mover}'s `{step.move.verb}`, {what} depends on what {player} has not seen"
    return breach("secrets", message, declared_at(game.rules.ruleset, step.move))


def imagined(game: Game, player: str) -> Any:
    """The cards and counters of one game that the player imagines."""
    other = game.imagine(player)
    return other.zones(), other.counters()
