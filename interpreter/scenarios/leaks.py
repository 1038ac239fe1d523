"""Finds what lets a player learn of cards or counters that they cannot see."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from attrs import evolve

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, Move, parse_zone
from interpreter.scenarios import histories, mentions
from interpreter.scenarios.breaches import Breach, Tick, breach, no_limit
from rulelang.ir import model as m
from rulelang.source import Pos

_IMAGININGS = 8
_FOLLOWED = 4  # This many of them are also played on, in step with the game.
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
                yield from _by_move(player, move, other if move in mine else game)
            continue
        if (sample is None or sample % 5 < 2) and (found := _by_view(game, other, player, seed)):
            yield found
            continue
        if _readers(game.rules.ruleset) and not game.over:
            yield from _by_effect(game, other, player, sample, tick)
        if seed < _FOLLOWED and (sample is None or sample % 11 < 2):
            yield from histories.ahead(game, other if seed % 2 else game, player, seed, tick)


def _hidden_from(player: str, rules: m.Ruleset) -> str:
    counters = any(counter.sight != "up" for counter in rules.counters)
    return f"cards{' or counters' * counters} that {player} cannot see"


def _leak(message: str, pos: Pos | None, value: str) -> Breach:
    found = breach("secrets", message, pos)
    advice = f"If the players are meant to learn that, write `openly({value})`."
    return evolve(found, problem=evolve(found.problem, advice=advice))


def _without_openly(game: Game, player: str) -> dict[str, Any]:
    """The view, without the sentences that tell something `openly`."""
    rules, view = game.rules.ruleset, game.view(player)
    for event in view["stack"]:
        if mentions.is_open(rules, (each.sentence for each in rules.events if each.name == event["event"])):
            del event["text"]
    if game.pending and mentions.is_open(rules, [game.pending.prompt]):
        del view["question"]["prompt"]
    return view


def _by_view(game: Game, other: Game, player: str, seed: int) -> Breach | None:
    view = _without_openly(game, player)
    if view != _without_openly(other, player):
        return breach("secrets", f"{player}'s view depends on {_hidden_from(player, game.rules.ruleset)}")
    if seed % 2:
        return None
    twin = game.with_hands_reversed(player)
    with contextlib.suppress(RuleFailure):
        if view != _without_openly(twin, player):
            return breach("secrets", f"{player}'s view depends on the order of another player's hand")
        if histories.imagined(game, player) != histories.imagined(twin, player):
            message = f"what a bot in {player}'s seat imagines depends on the order of another player's hand"
            return breach("secrets", message)
    return None


def _by_move(player: str, move: Move, without: Game) -> Iterator[Breach]:
    """Points at the line that refuses the move in the game `without` it."""
    rules, place = without.rules.ruleset, None
    try:
        without.resolve(player, move)
    except IllegalMove as refused:
        place = refused.pos
    except RuleFailure:
        pass
    parts = mentions.parts_of(rules, move)
    refusing = [each.test for part in parts for each in part.conditions if each.pos == place]
    if not mentions.is_open(rules, refusing or [each.source for part in parts for each in part.choices]):
        message = f"whether {player} may `{move}` depends on {_hidden_from(player, rules)}"
        yield _leak(message, place or mentions.declared_at(rules, move), "…")


@lru_cache(maxsize=16)
def _readers(rules: m.Ruleset) -> dict[str, m.Stmt]:
    """The lines that change a counter, in a block that looks at a hand or at a secret counter."""
    found: dict[str, m.Stmt] = {}
    for procedure in rules.procedures:
        statements = list(m.statements(procedure.body))
        changes = [each for each in statements if each.op == "assign" and each.args[0].op == "counter"]
        looks = [
            arg
            for each in statements
            if each.op not in ("put", "say")
            for arg in each.args[each.op == "assign" :]
        ]
        if any(mentions.secret_reads(rules, looks)):
            for each in changes:
                value = each.args[1:]
                if any(mentions.secret_reads(rules, value)) or not mentions.is_open(rules, value):
                    found[rules.counters[each.args[0].value].name] = each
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
            if value != others[name] and (line := readers.get(parse_zone(name).name)):
                rules = game.rules.ruleset
                who = "everyone" if rules.counters[line.args[0].value].sight == "up" else player
                message = f"{who} sees `{name}`, and it depends on {_hidden_from(player, rules)}"
                plain = line.args[1].op not in ("+", "-", "*") and any(
                    mentions.secret_reads(rules, line.args[1:])
                )
                yield _leak(message, line.pos, line.args[1].pos.text if plain else "…")
