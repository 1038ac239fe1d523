"""The tree of `search`, for one decision.

It holds the bot's own moves for as long as the bot keeps being asked, so a node is an information set: it
stands for every game that the bot cannot tell apart. An iteration selects a node by its upper confidence
bound, makes its moves in one imagined game, plays on for a round, and records the result. A node that
keeps being selected is expanded, and the tree widens as the iterations add up.

A second buys only some hundreds of playouts, so two things make each count. The score gives every node a
prior. And the nth playout of every node uses the same imagined game, and is recorded as its difference
from that of the score's first choice, which takes out most of the luck.

Floats get only `+ - * /` and square roots, which give the same bits everywhere, and so in tree.c.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable

from attrs import define

from interpreter import chance
from interpreter.bots.evaluation import WON, decisive
from interpreter.bots.forecast import Forecast, Gains
from interpreter.bots.planner import Candidate, PlannedMove, Planner
from interpreter.bots.playouts import NO_HORIZON, others_pick, playout
from interpreter.bots.positions import asked, identity
from interpreter.bots.seat import Seat
from interpreter.game import Game, Move

_SEALED_WORLDS = 6
_EXPAND_AT = 4
_FIRST_NODES, _WIDEN_EVERY = 5, 16
# These are chances of winning.
_DOUBT = 0.035  # How far the score is taken to misjudge a candidate.
_FORCED_DOUBT = 0.012  # The same for a choice that an event demands, such as a payment.
_BLIND_DOUBT = 0.2  # The same for rules with no score.
_NEGLIGIBLE = 0.003
_ASSUMED_PLAYOUTS, _ASSUMED_SPREAD = 3, 2.4  # Until a node has results, they spread by this many doubts.


@define(eq=False)
class TreeNode:
    """The figures are chances of winning, less that of the score's first choice."""

    candidate: Candidate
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
        spread = _ASSUMED_SPREAD * self.doubt
        squares = self.squares - self.total * self.total / self.visits + _ASSUMED_PLAYOUTS * spread * spread
        noise = squares / (self.visits + _ASSUMED_PLAYOUTS - 1)
        weight = noise / (self.doubt * self.doubt)  # The prior counts as this many playouts.
        self.mean = (self.total + weight * self.prior) / (self.visits + weight)
        self.error = math.sqrt(noise / (self.visits + weight))

    def upper_bound(self) -> float:
        return self.mean + 2 * self.error

    def merit(self) -> float:
        """What the final choice goes by. It takes some evidence to overrule the score."""
        return self.mean - self.error / 2 - _NEGLIGIBLE * (self.error > 0)


class Tree:
    """`scale` is the margin by which games are won. None means no score, and playouts to the end."""

    def __init__(self, seat: Seat, seed: int, scale: int | None, forecast: Forecast) -> None:
        self._seat, self._seed, self._scale = seat, seed, scale
        first = seat.imagine(seed)
        kind = asked(first).kind
        self._sealed, forced = kind == "sealed", kind == "move" and first.depth > 1
        self._doubt = _BLIND_DOUBT if scale is None else _FORCED_DOUBT if forced else _DOUBT
        self._worlds = [] if self._sealed else [first]
        worlds = [self._world(number) for number in range(_SEALED_WORLDS if self._sealed else 1)]
        self._planner = Planner(worlds, seat.player, seed, forecast)
        # Sealed picks are a guessing game, in which many guesses are worth more than long playouts.
        turns = 1 if self._sealed else len(first.players) + 1
        self._horizon = first.turn + turns if scale else NO_HORIZON
        self._nodes: list[TreeNode] = []
        self._known: set[Hashable] = {(_position(first), forecast.lead(first, seat.player))}
        self._gains: Gains = {}
        self._baseline: list[float] = []
        self._waiting: list[TreeNode] = []  # Worst first. The tree takes them in as the search goes on.
        self._iterations = self._playouts = 0
        candidates = self._planner.candidates(thorough=True)
        self._first = candidates[0]
        self._nodes.append(TreeNode(self._first, 0, 0, 0, 0))
        self._known.add(self._outcome(self._first))
        if self._planner.open:  # A score cannot see what a card would do later, so try holding each back.
            for move in self._first.moves:
                self._add(
                    [each for each in candidates if _subject(move) not in map(_subject, each.moves)][:1]
                )
            self._widen(len(self._waiting))
        self._add(candidates + (self._planner.longer(self._first) if scale else []))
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
        node.record(self._play(node.candidate, node.visits) - self._baseline[node.visits])
        if node.visits == _EXPAND_AT and self._scale:
            # Bad news is handed down. Good news after so few playouts is mostly luck.
            self._add(self._planner.longer(node.candidate), min(0, node.mean - self._prior(node.candidate)))
        return True

    def _select(self) -> TreeNode | None:
        """The less certain of the best node and its likeliest rival, unless that rival has no hope."""
        best = self.best()
        rival = max(
            (node for node in self._nodes if node is not best), key=TreeNode.upper_bound, default=None
        )
        if rival is None or rival.upper_bound() < best.mean - best.error + 3 * _NEGLIGIBLE:
            return None
        return best if best.error > rival.error else rival

    def _widen(self, count: int) -> None:
        self._nodes += [self._waiting.pop() for _ in range(min(count, len(self._waiting)))]

    def best(self) -> TreeNode:
        return max(self._nodes, key=TreeNode.merit)

    def plan(self, candidate: Candidate) -> list[PlannedMove]:
        return self._planner.plan(candidate, finish=self._planner.open or self._sealed)

    def _add(self, candidates: list[Candidate], correction: float = 0) -> None:
        for candidate in candidates:
            if (outcome := self._outcome(candidate)) not in self._known:
                self._known.add(outcome)
                prior = self._prior(candidate) + correction
                self._waiting.append(TreeNode(candidate, prior, self._doubt, prior, self._doubt))
        self._waiting.sort(key=lambda node: (node.prior, -len(node.candidate.moves)))

    def _outcome(self, candidate: Candidate) -> Hashable:
        """Candidates that end alike are one node, and so a move that is later undone makes none."""
        if self._planner.open and candidate.games:
            return _position(candidate.games[0]), candidate.value
        return frozenset(Counter(map(identity, candidate.moves)).items()), candidate.value

    def _prior(self, candidate: Candidate) -> float:
        difference = self._chance(candidate.value) - self._chance(self._first.value)
        return max(difference, -_DOUBT) if self._sealed else difference  # A few guesses rule out nothing.

    def _chance(self, value: int) -> float:
        if decisive(value):
            return (1 + value / WON) / 2
        x = min(max(value / (self._scale or 1), -3), 3)
        return (1 + x * (27 + x * x) / (27 + 9 * x * x)) / 2  # Close to tanh.

    def _world(self, number: int) -> Game:
        while len(self._worlds) <= number:
            seed = self._seed + len(self._worlds)
            world = self._seat.imagine(seed, picks=not self._sealed)
            self._worlds.append(others_pick(world, self._seat.player, seed))
        return self._worlds[number]

    def _play(self, candidate: Candidate, number: int) -> float:
        world, moves = self._world(number), [planned.move for planned in self.plan(candidate)]
        self._playouts += 1
        # Random playouts that share their luck only go different ways with it.
        seed = self._seed + number if self._scale else chance.derive(self._seed, number, self._playouts)
        lead, _ = playout(
            world, self._seat.player, moves, self._planner.open, self._horizon, seed, self._gains
        )
        return self._chance(lead)


def _subject(move: Move) -> tuple[str, str]:
    """What a move is about: the card that it names first, or else its verb."""
    first = move.arguments[0] if move.arguments else None
    return ("card", first.name) if first and first.kind == "card" else ("verb", move.verb)


def _position(game: Game) -> tuple[str, ...]:
    return tuple([" ".join(sorted(cards)) for cards in game.zones().values()])
