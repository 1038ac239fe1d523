"""Finds turns and games that need never end."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve

from interpreter.errors import RuleFailure
from interpreter.game import Game, Move, parse_zone
from interpreter.scenarios import mentions
from interpreter.scenarios.breaches import Breach, Tick, breach, no_limit
from rulelang import limits
from rulelang.diagnostics import Diagnostic, listing
from rulelang.ir import model as m
from rulelang.source import Pos

LONGEST_TURN = 2000  # In moves.
_WALKS = 12
_TAIL = 40  # The moves at the end of a walk that are taken to be its loop.
_MOST_POSITIONS = 300

Made = tuple[Game, str, Move]  # A position, and the move that a player made in it.


def turns(
    game: Game, sample: int | None = None, tick: Tick = no_limit, longest: int = LONGEST_TURN
) -> Iterator[Breach]:
    """Nobody can keep this turn going for ever."""
    for seed in range(_WALKS) if sample is None else [sample % _WALKS]:
        walk = _stall(game, seed, longest, tick)
        if walk and (counter := _running_down([position for position, _, _ in walk[len(walk) // 2 :]])):
            message = (
                f"a turn can last more than {longest:,} moves, until `{parse_zone(counter).name}` runs out"
            )
            yield Breach("turns", Diagnostic(None, message, "warning"))
        elif walk:
            yield _endless_turn(walk[-_TAIL:])


def _stall(game: Game, seed: int, longest: int, tick: Tick) -> list[Made]:
    """Moves that keep the turn going to the limit, or none.

    Every other walk sticks to one verb while it can. Most shun some verbs, which may be what ends a loop.
    """
    rng, walk = random.Random(seed), list[Made]()
    finishing = mentions.finishing_verbs(game.rules.ruleset)
    verbs = [move.verb for move in game.rules.ruleset.moves if move.verb not in finishing]
    shunned = (
        [] if seed < 2 else verbs[seed // 2 % 4 :: 4] if seed < 10 else rng.sample(verbs, len(verbs) // 2)
    )
    reluctance = dict.fromkeys(finishing, 0.3) | {verb: 2.0 * (verb in shunned) for verb in verbs}
    while len(walk) < longest:
        again = walk[-1][2].verb if walk and seed % 2 else None
        options = [
            (rng.random() + reluctance[move.verb] - (move.verb == again), player, move)
            for player in game.players
            for move in game.legal_moves(player)
        ]
        for _, player, move in sorted(options):
            tick()
            after = game.copy()
            try:
                after.apply(player, move)
                for each in after.players:
                    after.legal_moves(each)
            except RuleFailure as failure:
                if failure.kind == "endless" and game.depth > limits.STACK_DEPTH - 10:
                    return walk  # Answers have filled the stack.
                continue
            if after.turn == game.turn and not after.over:
                walk.append((game, player, move))
                game = after
                break
        else:
            return []
    return walk


def _running_down(positions: Sequence[Game]) -> str | None:
    """A counter that is being used up, so that the turn is long but has an end."""
    views = [game.view(None)["counters"] for game in positions[:: max(1, len(positions) // 8)]]
    for name, last in views[-1].items():
        values = [view[name] for view in views]
        if type(last) is int and 0 < last < values[0] and all(a > b for a, b in pairwise(values)):
            return str(name)
    return None


def _endless_turn(loop: Sequence[Made]) -> Breach:
    """Blames the moves made at the bottom of the event stack, not the replies that they call for."""
    start = loop[0][0]
    rules, top = start.rules.ruleset, min(game.depth for game, _, _ in loop)
    finishing, order = mentions.finishing_verbs(rules), [move.verb for move in rules.moves]
    chain = top > start.depth or loop[-1][0].depth > top + _TAIL // 2
    leading = [(player, move) for game, player, move in loop if chain or game.depth == top]
    leading = [each for each in leading if each[1].verb not in finishing] or leading
    move = max((move for _, move in leading), key=lambda move: [*order, "pass"].index(move.verb))
    names = dict.fromkeys(f"`{_named(rules, each)}`" for _, each in leading)
    who = listing(player for player in start.players if any(player == each for each, _ in leading))
    what = "a chain of answers" if chain else "the turn" if start.turn else "the set-up"
    message = f"{who} can keep {what} going for ever, with {listing(sorted(names)[:4])} again and again"
    pos = mentions.declared_at(rules, move)
    found = breach("turns", message, pos)
    related = tuple((each, "that is changed here") for each in _changes(rules, move, pos))
    return Breach("turns", evolve(found.problem, related=related), move.verb)


def _named(rules: m.Ruleset, move: Move) -> str:
    card = mentions.performed(rules, move)
    return f"{move.verb} {card.name}" if card else move.verb


def _changes(rules: m.Ruleset, move: Move, declared: Pos | None) -> list[Pos]:
    """The first line of each other file that affects a move."""
    parts = mentions.parts_of(rules, move)
    places = [expr.pos for part in parts for expr in m.subexpressions(*mentions.of_offer(part))]
    places += [each.pos for part in parts for each in m.statements(rules.procedures[part.procedure].body)]
    own = [pos for pos in (rules.pos, declared) if pos]
    return list(
        {pos.source: pos for pos in places[::-1] if all(pos.source is not p.source for p in own)}.values()
    )


def ending(
    game: Game, sample: int | None = None, tick: Tick = no_limit, longest: int = LONGEST_TURN
) -> Iterator[Breach]:
    """The game can still end. It cannot if all that can follow is a few positions, none of them an end."""
    rules = game.rules.ruleset
    counts_turns = any(expr.op == "turn_number" for expr in m.reads(rules, mentions.of_play(rules)))
    if not game.over and not counts_turns and _goes_on(game, longest, tick) and _closed(game, tick):
        pos = rules.procedures[rules.turn[0]].pos if rules.turn else rules.pos
        yield breach("ending", "the game can never end from here, whatever the players do", pos)


def _closed(game: Game, tick: Tick) -> bool:
    def key(game: Game) -> str:
        views = [game.view(player) | {"turn": 0} for player in game.players]
        return json.dumps([game.zones(), game.counters(), views])

    seen, pending = {key(game)}, [game]
    for position in pending:
        for player in position.players:
            for move in position.legal_moves(player):
                tick()
                after = position.copy()
                after.apply(player, move)
                if after.over or len(seen) > _MOST_POSITIONS:
                    return False
                if (found := key(after)) not in seen:
                    seen.add(found)
                    pending.append(after)
    return True


def _goes_on(game: Game, longest: int, tick: Tick) -> bool:
    """Whether a random game stays unfinished. Positions that look alike may differ in hidden state."""
    game, rng = game.copy(), random.Random(0)
    for _ in range(longest):
        tick()
        game.apply(game.to_act[0], rng.choice(game.legal_moves(game.to_act[0])))
        if game.over:
            return False
    return True
