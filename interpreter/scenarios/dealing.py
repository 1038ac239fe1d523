"""Finds a rigged deal: cards that are taken from a face-down pile before it has been shuffled."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Iterator
from functools import lru_cache

from interpreter.errors import RuleFailure
from interpreter.game import Game, Happening, Rules
from interpreter.scenarios.breaches import Breach, Tick, no_limit
from rulelang.diagnostics import Diagnostic
from rulelang.differences import base_of
from rulelang.ir import model as m
from rulelang.source import Pos

_GAMES, _MOST_MOVES = 3, 300
_BY_POSITION = ("first", "last", "take", "item")


def deal(game: Game, sample: int | None = None, tick: Tick = no_limit) -> Iterator[Breach]:
    """Which cards come off a face-down pile depends on chance. It deals new games to the same players."""
    ruleset = game.rules.ruleset
    homes = [card.home for card in ruleset.cards if card.copies]
    draws, shuffles = _lines(ruleset)
    mixed = {zone for zone in homes if homes.count(zone) > 1 and ruleset.zones[zone].sight == "down"}
    for seed in range(_GAMES):
        ordered = mixed & set[int]().union(*draws.values())
        if not ordered:
            return
        causes: dict[int, Happening] = {}  # For each depth of the event stack, the line that announced it.
        for turn, each in _trace(game, seed, tick):
            if each.step == "announce" or each.kind == "turn":
                causes[len(each.stack)] = each
            ordered -= shuffles.get(each.pos, set())
            taken = {card.home for card in ruleset.cards if card.name in each.cards}
            for zone in sorted(ordered & taken & draws.get(each.pos, set())):
                ordered.remove(zone)
                mixed.remove(zone)
                chain = [causes[depth] for depth in range(len(each.stack)) if depth in causes]
                yield _rigged(game.rules, zone, turn, each, chain)
            if not ordered:
                break


def _rigged(rules: Rules, zone: int, turn: int, draw: Happening, causes: list[Happening]) -> Breach:
    """A pile that nothing ever shuffles may be meant to lie in order, unless the set-up deals from it."""
    name, base = rules.ruleset.zones[zone].name, base_of(rules.loaded)
    rulesets = [rules.ruleset, *([base.ruleset] if base else [])]
    shuffled = {each.zones[n].name for each in rulesets for zones in _lines(each)[1].values() for n in zones}
    related = tuple((each.pos, f"{each.part} led there") for each in reversed(causes) if each.pos)
    problem = Diagnostic(
        draw.pos,
        f"this takes cards from `{name}` before it is shuffled, so they are the same in every game",
        "error" if name in shuffled or not turn else "warning",
        related=related[:3],
        advice=f"Have `shuffle {name}` run first, or have this wait until it has.",
    )
    return Breach("deal", problem, name, summary=f"cards are taken from {name} before it is shuffled")


@lru_cache(maxsize=2)
def _traced(rules: Rules) -> Rules:
    return rules.with_options(trace=True, cover=False)


def _trace(table: Game, seed: int, tick: Tick) -> Iterator[tuple[int, Happening]]:
    """The start of a random game, with the turn of each happening. Play itself reports any failure."""
    rng, turn = random.Random(seed), 0
    with contextlib.suppress(RuleFailure):
        game = _traced(table.rules).new_game(table.players, seed)
        for _ in range(_MOST_MOVES):
            for each in game.story.in_full():
                turn = each.turn or turn
                yield turn, each
            if game.over:
                return
            tick()
            game.apply(game.to_act[0], rng.choice(game.legal_moves(game.to_act[0])))


def _lines(rules: m.Ruleset) -> tuple[dict[Pos | None, set[int]], dict[Pos | None, set[int]]]:
    """The zones whose cards each `put` picks by their position, and those that each `shuffle` may mean."""
    draws: dict[Pos | None, set[int]] = {}
    shuffles: dict[Pos | None, set[int]] = {}
    for procedure in rules.procedures:
        values: dict[int, list[m.Expr]] = {}  # What each variable has been given so far.
        for line in m.statements(procedure.body):
            if line.op in ("for", "find"):
                values[line.value] = [line.args[0]]
            elif line.op == "assign" and line.args[0].op == "local":
                values.setdefault(line.args[0].value, []).append(line.args[1])
            elif line.op == "put":
                draws[line.pos] = _drawn_from(rules, line.args[0], values)
            elif line.op == "shuffle":
                zone = line.args[0]
                shuffles[line.pos] = {zone.value} if zone.op == "zone" else set(range(len(rules.zones)))
    return draws, shuffles


def _drawn_from(rules: m.Ruleset, cards: m.Expr, values: dict[int, list[m.Expr]]) -> set[int]:
    """`top(deck)` counts. `first(joker among deck)` does not, since it asks for a card by name."""
    found, pending, seen = set[int](), [(cards, False)], set[tuple[int, bool]]()
    while pending:
        expr, by_position = pending.pop()
        if (id(expr), by_position) in seen:
            continue
        seen.add((id(expr), by_position))
        if expr.op == "zone" and by_position:
            found.add(expr.value)
        elif expr.op in _BY_POSITION:
            pending.append((expr.args[0], True))
        elif expr.op == "local":
            pending += [(each, by_position) for each in values.get(expr.value, ())]
        elif expr.op == "call":
            pending.append((rules.definitions[expr.value].value, by_position))
        elif expr.op in ("cards", "one", "list", "join", "if"):
            pending += [(each, by_position) for each in expr.args if each.type != m.TRUTH]
        elif expr.op in ("sorted", "among", "each", "without", "random"):
            pending.append((expr.args[0], False))
    return found
