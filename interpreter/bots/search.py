"""Information-set Monte Carlo tree search.

The tree holds the bot's own moves for as long as it keeps being asked, so a node is an information set:
it stands for every game that the bot cannot tell apart. An iteration selects the node with the highest
upper confidence bound, plays its moves in one imagined game, plays on for a round, and records the
result. A node that keeps being selected is expanded.

A budget buys only some hundreds of playouts, so two things make each count. The score hint gives every
node a prior. And a node's nth playout uses the same imagined game as every other node's nth, and is
recorded as its difference from that of `greedy`'s choice, which takes out most of the luck.
"""

from __future__ import annotations

import math
import time

from attrs import define, field

from interpreter.bots.greedy import GreedyBot, Plan
from interpreter.bots.judging import WON, decisive, has_score, lead, margin
from interpreter.bots.planner import Line, Planner
from interpreter.bots.playouts import Playouts
from interpreter.bots.seat import Seat
from interpreter.errors import RuleFailure
from interpreter.game import Game

ITERATIONS = 200
_SEALED_WORLDS = 6
_GAUGES = 4  # Whole games played to learn what a winning margin is.
_EXPAND_AT = 3
# These are chances of winning.
_PRIOR_ERROR = 0.035
_NOISE = 0.12  # The spread of a node's results, until it has some.
_NEGLIGIBLE = 0.004
H = 1
HS = 0


@define(eq=False)
class Node:
    """All figures are chances of winning, less that of the first node."""

    line: Line
    prior: float
    doubt: float  # The standard error of the prior.
    visits: int = 0
    total: float = 0
    squares: float = 0
    mean: float = field(init=False)
    error: float = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.mean, self.error = self.prior, self.doubt

    def record(self, result: float) -> None:
        self.visits += 1
        self.total += result
        self.squares += result * result
        noise = (self.squares - self.total**2 / self.visits + 3 * (2.4 * self.doubt) ** 2) / (self.visits + 2)
        weight = noise / self.doubt**2  # The prior counts as this many playouts.
        self.mean = (self.total + weight * self.prior) / (self.visits + weight)
        self.error = math.sqrt(noise / (self.visits + weight))

    def bound(self) -> float:
        return self.mean + 2 * self.error


class Tree:
    def __init__(self, seat: Seat, seed: int, sealed: bool, scale: float | None, playouts: Playouts) -> None:
        self._seat, self._seed, self._sealed, self._scale, self._playouts = (
            seat,
            seed,
            sealed,
            scale,
            playouts,
        )
        self._worlds: list[Game] = []
        self._baseline: list[float] = []
        worlds = [self._world(number) for number in range(_SEALED_WORLDS if sealed else 1)]
        self._planner = Planner(worlds, seat.player, seed, playouts.instinct)
        turns = (HS if sealed else H * len(worlds[0].players)) + 1
        self._horizon = worlds[0].turn + (turns if scale else 10**9)
        self._nodes: list[Node] = []
        self._known: set[tuple[tuple[str, ...], float]] = set()
        lines = self._planner.lines()
        self._first = lines[0] if lines else None
        if self._planner.open:
            self._known.add((_position(worlds[0]), lead(worlds[0], seat.player)))
        self._add(lines, 0)
        if lines:
            self._nodes[0].error = 0
            self._add(self._planner.longer(lines[0]), 0)
        self._iterations = 0

    def _add(self, lines: list[Line], correction: float) -> None:
        for line in lines:
            key = (
                (
                    _position(line.games[0])
                    if self._planner.open and line.games
                    else tuple(sorted(line.moves))
                ),
                line.value,
            )
            if key not in self._known:
                self._known.add(key)
                prior = self._prior(line) + correction
                self._nodes.append(Node(line, prior, _PRIOR_ERROR if self._scale else 0.2))

    def _prior(self, line: Line) -> float:
        assert self._first
        difference = self._chance(line.value) - self._chance(self._first.value)
        return max(difference, -_PRIOR_ERROR) if self._sealed else difference

    def _chance(self, value: float) -> float:
        if decisive(value):
            return (1 + value / WON) / 2
        return 0.5 + 0.5 * math.tanh(value / (self._scale or 1))

    def _world(self, number: int) -> Game:
        while len(self._worlds) <= number:
            seed, player = self._seed + len(self._worlds), self._seat.player
            if self._sealed:
                world = self._playouts.others_pick(self._seat.imagine(seed), player, seed)
            else:
                world = self._seat.imagine(seed)
            self._worlds.append(world)
        return self._worlds[number]

    def _play(self, line: Line, number: int) -> float:
        player, seed, playouts = self._seat.player, self._seed + number, self._playouts
        moves = [move for _, move in self._plan(line)]
        game = playouts.following(self._world(number), player, moves, self._planner.open, seed)
        return self._chance(lead(playouts.until_turn(game, self._horizon, seed), player))

    def _plan(self, line: Line) -> Plan:
        return self._planner.plan(line, stop=self._planner.open or self._sealed)

    def _best(self) -> Node:
        return max(self._nodes, key=lambda node: node.mean - node.error / 2 - _NEGLIGIBLE * (node.error > 0))

    def iterate(self) -> bool:
        """One iteration; False if no more could change the choice."""
        if len(self._nodes) < 2:
            return False
        best = self._best()
        rival = max((node for node in self._nodes if node is not best), key=Node.bound)
        if rival.bound() < best.mean - best.error + _NEGLIGIBLE * 3:
            return False
        node = best if best.error > rival.error else rival
        if node.visits == len(self._baseline):
            self._baseline.append(self._play(self._nodes[0].line, node.visits))
        node.record(self._play(node.line, node.visits) - self._baseline[node.visits])
        if node.visits == _EXPAND_AT and self._scale:
            self._add(self._planner.longer(node.line), min(0, node.mean - self._prior(node.line)))
        return True

    def plan(self) -> Plan:
        return self._plan(self._best().line) if self._nodes else []


def _position(game: Game) -> tuple[str, ...]:
    return tuple([" ".join(sorted(cards)) for cards in game.zones().values()])


class SearchBot(GreedyBot):
    """The budget is `iterations` for each decision, or `seconds` of the thread's CPU time."""

    def __init__(self, seed: int, iterations: int = ITERATIONS, seconds: float | None = None) -> None:
        super().__init__(seed)
        self._iterations, self._seconds = iterations, seconds
        self._margins: list[float] = []

    def _think(self, seat: Seat, sealed: bool) -> Plan:
        began = time.thread_time()
        world = seat.imagine(self._draw())
        scored = has_score(world)
        playouts = Playouts(scored, self._draw())
        if scored and len(self._margins) < _GAUGES:
            self._margins.append(abs(margin(playouts.until_turn(world, 10**9, self._draw()), seat.player)))
        scale = (sum(self._margins) / len(self._margins) or 1) if scored else None
        tree, done = Tree(seat, self._draw(), sealed, scale, playouts), 0
        while (
            done < self._iterations if self._seconds is None else time.thread_time() - began < self._seconds
        ) and tree.iterate():
            done += 1
        return tree.plan()
