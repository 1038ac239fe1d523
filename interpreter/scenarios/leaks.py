"""Finds what lets a player learn of cards that they cannot see."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import lru_cache

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, Move, parse_zone
from interpreter.scenarios import mentions
from interpreter.scenarios.breaches import Breach, Tick, breach, no_limit
from rulelang.ir import model as m
from rulelang.source import Pos

_IMAGININGS = 8
_MOST_MOVES = 24


def secrets(game: Game, sample: int | None = None, tick: Tick = no_limit) -> Iterator[Breach]:
    """No view and no list of moves depends on what that player may not know."""
    trials = [(player, seed) for seed in range(_IMAGININGS) for player in game.players]
    if sample is not None:  # Mostly those who are asked, since they have the moves.
        trials = [each for each in trials if sample % 3 == 0 or each[0] in game.to_act] or trials
        trials = [trials[sample // 3 % len(trials)]]
    for player, seed in trials:
        tick()
        mine = game.legal_moves(player)
        try:
            other = game.imagine(player, seed)
            theirs = other.legal_moves(player)
        except RuleFailure:  # An imagined game need not be one that play can reach.
            continue
        if changed := sorted(set(mine) ^ set(theirs)):
            for move in {move.verb: move for move in reversed(changed)}.values():
                yield _by_move(player, move, other if move in mine else game)
        elif (sample is None or sample % 5 == 0) and game.view(player) != other.view(player):
            yield breach("secrets", f"{player}'s view depends on cards that {player} cannot see")
        elif _readers(game.rules.ruleset) and not game.over:
            yield from _by_effect(game, other, player, sample, tick)


def _by_move(player: str, move: Move, without: Game) -> Breach:
    """Points at the line that refuses the move in the game `without` it."""
    place = None
    try:
        without.resolve(player, move)
    except IllegalMove as refused:
        place = refused.pos
    except RuleFailure:
        pass
    message = f"whether {player} may `{move}` depends on cards that {player} cannot see"
    return breach("secrets", message, place or mentions.declared_at(without.rules.ruleset, move))


@lru_cache(maxsize=16)
def _readers(rules: m.Ruleset) -> dict[str, Pos]:
    """The counters that are changed in a block that looks at cards which only their owner sees."""
    found: dict[str, Pos] = {}
    for procedure in rules.procedures:
        statements = list(m.statements(procedure.body))
        looks = [arg for each in statements if each.op not in ("put", "say") for arg in each.args]
        if any(zone.sight == "owner" for zone in mentions.zones_read(rules, looks)):
            for each in statements:
                if each.op == "assign" and each.args[0].op == "counter":
                    found[rules.counters[each.args[0].value].name] = each.pos
    return found


def _by_effect(game: Game, other: Game, player: str, sample: int | None, tick: Tick) -> Iterator[Breach]:
    """A counter gives cards away if the same move, showing the same cards, leaves it with another value."""
    mover, readers = game.to_act[0], _readers(game.rules.ruleset)
    possible: set[Move] = set()
    with contextlib.suppress(RuleFailure):
        possible = set(other.legal_moves(mover))
    moves = [move for move in game.legal_moves(mover) if move in possible]
    moves = moves[:: len(moves) // _MOST_MOVES + 1]
    for move in moves if sample is None or not moves else [moves[sample // 7 % len(moves)]]:
        tick()
        real, imagined = game.copy(), other.copy()
        try:
            real.apply(mover, move)
            imagined.apply(mover, move)
        except RuleFailure:
            continue
        seen, also = real.view(player), imagined.view(player)
        counters, others = seen.pop("counters"), also.pop("counters")
        if seen != also or real.over:
            continue
        for name, value in counters.items():
            if value != others[name] and (pos := readers.get(parse_zone(name).name)):
                message = f"everyone sees `{name}`, and it depends on cards that {player} cannot see"
                yield breach("secrets", message, pos)
