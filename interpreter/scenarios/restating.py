"""Restates the end of a played game: the position as `given` lines, and the moves that are left."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve

from interpreter.game import Game, Rules, parse_zone
from interpreter.scenarios import mentions
from interpreter.scenarios.scripts import Script
from rulelang.diagnostics import RulesError

_SEEDS = (0, 1, 2, 3)  # A shuffle or a random pick goes another way in the restatement.
_NEAREST_CUTS = 6
_MOST_SETUP_MOVES = 1000


def opening(rules: Rules, players: Sequence[str], seed: int) -> Game | None:
    """The game at the question where `given` lays out its position."""
    with contextlib.suppress(RulesError):
        game = rules.new_game(players, seed)
        for _ in range(_MOST_SETUP_MOVES):
            if game.turn or game.over:
                return None if game.over else game
            game.apply(game.to_act[0], game.legal_moves(game.to_act[0])[0])
    return None


def question_of(game: Game) -> object:
    question = game.question(None) or {}
    return question.get("kind"), question.get("verbs"), game.depth


def positions_of(rules: Rules, script: Script) -> list[Game]:
    """At the start, and after each of its `moves`."""
    game = script.start(rules)
    positions = [game.copy()]
    for step in script.moves:
        game.apply(*step)
        positions.append(game.copy())
    return positions


def restatements(rules: Rules, played: Script, positions: Sequence[Game]) -> Iterator[Script]:
    """The script from each position that `given` can lay out: the latest first, then in growing strides."""
    openings = {seed: game for seed in _SEEDS if (game := opening(rules, played.players, seed))}
    questions = [question_of(game) for game in openings.values()]
    cuts = [at for at, game in enumerate(positions) if game.turn_number and question_of(game) in questions][
        ::-1
    ]
    far = [at for at in cuts[_NEAREST_CUTS:] if not at or positions[at - 1].turn != positions[at].turn]
    strides = [at for number, at in enumerate(far, 1) if number < 5 or number.bit_count() <= 2]
    for at in dict.fromkeys([*cuts[:_NEAREST_CUTS], *strides, *far[-1:]]):
        for seed, first in openings.items():
            yield _from_position(evolve(played, seed=seed, moves=played.moves[at:]), positions[at], first)


def _counters(game: Game) -> dict[str, Any]:
    view = game.view(None)
    types = {each.name: each.type.kind for each in game.rules.ruleset.counters}
    counters = {
        name: value for name, value in game.counters().items() if types[parse_zone(name).name] != "card"
    }
    return counters | {"turn_number": game.turn_number, "next_player": view["next_player"]}


def _from_position(script: Script, game: Game, first: Game) -> Script:
    """The table turns, so that whoever has the turn sits where the first turn is taken."""
    ruleset, players = game.rules.ruleset, script.players
    zones = {name: tuple(cards) for name, cards in game.zones().items() if cards}
    homes = mentions.homes(ruleset)
    shift = players.index(game.current) - players.index(first.current)
    script = evolve(script, zones=zones, piles=homes, counters=_counters(game))
    # No `given` puts a player out, so where the rules allow a smaller table, they leave it.
    order = players[shift:] + players[:shift]
    left = [player for player in order if player not in game.view(None)["out"]]
    script = script.reseated(left if len(left) in game.rules.player_counts and not ruleset.teams else order)
    usual = _counters(first)
    changed = {
        name: value
        for name, value in script.counters.items()
        if usual[name] != (list(value) if isinstance(value, tuple) else value)
    }
    return evolve(script, counters=changed)
