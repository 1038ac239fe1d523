"""The tree of `search`, for one decision.

It holds the bot's own moves for as long as the bot keeps being asked, so a node is an information set: it
stands for every game that the bot cannot tell apart. An iteration selects a node by its upper confidence
bound, makes its moves in one imagined game, plays on for a round, and records the result. A node that
keeps being selected is expanded, and the tree widens as the iterations add up.

A second buys only some hundreds of playouts, so two things make each count. The score gives every node a
prior. And the nth playout of every node uses the same imagined game, and is recorded as its difference
from that of the score's first choice, which takes out most of the luck.
"""

from __future__ import annotations

import math
from collections.abc import Hashable

from attrs import define

from interpreter.bots.judging import WON, decisive, lead, question
from interpreter.bots.planner import Line, Plan, Planner
from interpreter.bots.playouts import Playouts
from interpreter.bots.seat import Seat
from interpreter.game import Game, Move

_SEALED_WORLDS = 6
_EXPAND_AT = 4
_FIRST_NODES, _WIDEN_EVERY = 5, 16
# These are chances of winning.
_DOUBT = 0.035  # How far the score is taken to misjudge a line.
_FORCED_DOUBT = 0.012  # The same for a choice that an event demands, such as a payment.
_BLIND_DOUBT = 0.2  # The same for rules with no score.
_NEGLIGIBLE = 0.003
_ASSUMED_PLAYOUTS, _ASSUMED_SPREAD = 3, 2.4  # Until a node has results, they spread by this many doubts.


@define(eq=False)
class Node:
    """The figures are chances of winning, less that of the score's first choice."""

    line: Line
    prior: float
    doubt: float
    mean: float
    error: float  # The standard error of the mean.
    visits: int = 0
    total: float = 0
    squares: float = 0

    def record(self, result: float) -> None:
        self.visits += 1
        self.total += result
        self.squares += result * result
        assumed = _ASSUMED_PLAYOUTS * (_ASSUMED_SPREAD * self.doubt) ** 2
        noise = (self.squares - self.total**2 / self.visits + assumed) / (self.visits + _ASSUMED_PLAYOUTS - 1)
        weight = noise / self.doubt**2  # The prior counts as this many playouts.
        self.mean = (self.total + weight * self.prior) / (self.visits + weight)
        self.error = math.sqrt(noise / (self.visits + weight))

    def upper_bound(self) -> float:
        return self.mean + 2 * self.error

    def merit(self) -> float:
        """What the final choice goes by. It takes some evidence to overrule the score."""
        return self.mean - self.error / 2 - _NEGLIGIBLE * (self.error > 0)


class Tree:
    """`scale` is the margin by which games are won. None means no score, and playouts to the end."""

    def __init__(self, seat: Seat, seed: int, scale: float | None, playouts: Playouts) -> None:
        self._seat, self._seed, self._scale, self._playouts = seat, seed, scale, playouts
        first = seat.imagine(seed)
        kind = question(first, seat.player)["kind"]
        self._sealed, forced = kind == "sealed", kind == "move" and first.depth > 1
        self._doubt = _BLIND_DOUBT if scale is None else _FORCED_DOUBT if forced else _DOUBT
        self._worlds = [] if self._sealed else [first]
        worlds = [self._world(number) for number in range(_SEALED_WORLDS if self._sealed else 1)]
        self._planner = Planner(worlds, seat.player, seed, playouts.instinct)
        # Sealed picks are a guessing game, in which many guesses are worth more than long playouts.
        turns = 1 if self._sealed else len(first.players) + 1
        self._horizon = first.turn + turns if scale else math.inf
        self._nodes: list[Node] = []
        self._known: set[Hashable] = {(_position(first), lead(first, seat.player))}
        self._baseline: list[float] = []
        self._waiting: list[Node] = []  # Worst first. The tree takes them in as the search goes on.
        self._iterations = 0
        lines = self._planner.lines(thorough=True)
        self._first = lines[0]
        self._nodes.append(Node(self._first, 0, 0, 0, 0))
        self._known.add(self._outcome(self._first))
        if self._planner.open:  # A score cannot see what a card would do later, so try holding each back.
            for move in self._first.moves:
                self._add([line for line in lines if _subject(move) not in map(_subject, line.moves)][:1])
            self._widen(len(self._waiting))
        self._add(lines + (self._planner.longer(self._first) if scale else []))
        self._widen(_FIRST_NODES if scale and not self._sealed else len(self._waiting))

    def iterate(self) -> bool:
        """One iteration; False if more would hardly change the choice."""
        self._iterations += 1
        self._widen(self._iterations % _WIDEN_EVERY == 0)
        while (node := self._select()) is None:
            if not self._waiting:
                return False
            self._widen(1)
        if node.visits == len(self._baseline):
            self._baseline.append(self._play(self._first, node.visits))
        node.record(self._play(node.line, node.visits) - self._baseline[node.visits])
        if node.visits == _EXPAND_AT and self._scale:
            # Bad news is handed down. Good news after so few playouts is mostly luck.
            self._add(self._planner.longer(node.line), min(0, node.mean - self._prior(node.line)))
        return True

    def _select(self) -> Node | None:
        """The less certain of the best node and its likeliest rival, unless that rival has no hope."""
        best = self.best()
        rival = max((node for node in self._nodes if node is not best), key=Node.upper_bound, default=None)
        if rival is None or rival.upper_bound() < best.mean - best.error + 3 * _NEGLIGIBLE:
            return None
        return best if best.error > rival.error else rival

    def _widen(self, count: int) -> None:
        self._nodes += [self._waiting.pop() for _ in range(min(count, len(self._waiting)))]

    def best(self) -> Node:
        return max(self._nodes, key=Node.merit)

    def plan(self, line: Line) -> Plan:
        return self._planner.plan(line, stop=self._planner.open or self._sealed)

    def _add(self, lines: list[Line], correction: float = 0) -> None:
        for line in lines:
            if (outcome := self._outcome(line)) not in self._known:
                self._known.add(outcome)
                prior = self._prior(line) + correction
                self._waiting.append(Node(line, prior, self._doubt, prior, self._doubt))
        self._waiting.sort(key=lambda node: (node.prior, -len(node.line.moves)))

    def _outcome(self, line: Line) -> Hashable:
        """Lines that end alike are one node, and so a move that is later undone makes none."""
        same_position = self._planner.open and line.games
        return _position(line.games[0]) if same_position else tuple(sorted(line.moves)), line.value

    def _prior(self, line: Line) -> float:
        difference = self._chance(line.value) - self._chance(self._first.value)
        return max(difference, -_DOUBT) if self._sealed else difference  # A few guesses rule out nothing.

    def _chance(self, value: float) -> float:
        return (1 + (value / WON if decisive(value) else math.tanh(value / (self._scale or 1)))) / 2

    def _world(self, number: int) -> Game:
        while len(self._worlds) <= number:
            seed = self._seed + len(self._worlds)
            world = self._seat.imagine(seed, picks=not self._sealed)
            self._worlds.append(self._playouts.others_pick(world, self._seat.player, seed))
        return self._worlds[number]

    def _play(self, line: Line, number: int) -> float:
        player, seed, playouts = self._seat.player, self._seed + number, self._playouts
        moves = [move for _, move in self.plan(line)]
        game = playouts.following(self._world(number), player, moves, self._planner.open, seed)
        return self._chance(lead(playouts.until_turn(game, self._horizon, seed), player))


def _subject(move: Move) -> str:
    """What a move is about: as a rule, a card."""
    return move.arguments[0].name if move.arguments else move.verb


def _position(game: Game) -> tuple[str, ...]:
    return tuple([" ".join(sorted(cards)) for cards in game.zones().values()])
