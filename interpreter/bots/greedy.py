"""A bot that looks a few of its own moves ahead, and takes the line that raises its lead the most."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from interpreter import chance
from interpreter.bots import judging
from interpreter.bots.judging import after, at_rest, lead, settled
from interpreter.bots.seat import Seat
from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.moves import Move

_PATIENCE = 60  # Decisions in one turn, after which the bot only tries to end it.
_MOST_MOVES = 60  # Of more than these, a sample is tried.
_SEALED_WORLDS = 5
_FOLLOW_UPS = 4


@frozen
class Line:
    """Some moves of one player, tried in each of several imagined games."""

    moves: tuple[Move, ...]
    before: tuple[Game, ...]  # The first imagined game, before each of the moves.
    games: Sequence[Game]  # Where the line can go on; empty if it cannot.
    value: float


class Planner:
    """A beam search over one player's moves, from imagined games that all ask the player the same."""

    def __init__(self, worlds: Sequence[Game], player: str, rng: int) -> None:
        self.player, self.rng, self.turn = player, rng, worlds[0].turn
        self.asked = judging.question(worlds[0], player)
        # In the open part of a turn, the player may stop after any move.
        self.open = bool(self.asked.get("finishing")) and at_rest(worlds[0], self.turn)
        if self.asked["kind"] == "sealed":
            worlds = [settled(world, self.turn, until=player) for world in worlds]
        self.root = Line((), (), worlds, 0)

    def lines(self, moves: Sequence[Move]) -> list[Line]:
        """The lines that were tried, best first."""
        ending = judging.finishing_moves(moves, self.asked)
        if self.open and ending:
            now = lead(self.root.games[0], self.player)
            found = self._beam([move for move in moves if move not in ending], 2, 3)
            endings = (
                self._beam(ending, 1, 1) if len(ending) > 1 or not found or found[0].value <= now else []
            )
            if endings and (not found or found[0].value <= now or endings[0].value > judging.WON / 100):
                return endings
            return found or endings
        self.open = False
        moves = judging.asked_moves(moves, self.asked)
        return self._beam(moves, 1 if len(self.root.games) > 1 else 3, 6)

    def _beam(self, moves: Sequence[Move], width: int, length: int) -> list[Line]:
        if len(moves) > 1:
            self.rng, moves = chance.shuffled(self.rng, moves)
        level = self._extend(self.root, moves[:_MOST_MOVES])
        level.sort(key=_worst_last)
        found = list(level)
        # Late in an open turn, only the moves that did well at first are tried, and those that are new.
        poor = {line.moves[0] for line in level[_FOLLOW_UPS:]} if self.open else set()
        tried: set[tuple[Move, ...]] = set()
        for _ in range(length - 1):
            best, parents, level = max(found, key=lambda line: line.value, default=None), level, []
            if best is None or best.value >= judging.WON:
                break
            for parent in [line for line in parents if line.games][:width]:
                if len(parent.moves) > len(best.moves) + 1:
                    continue
                game = parent.games[0]
                asked = judging.question(game, self.player)
                more = judging.asked_moves(game.legal_moves(self.player), asked)
                ending = (
                    judging.finishing_moves(more, asked) if self.open or asked["kind"] == "sealed" else ()
                )
                more = [move for move in more if move not in poor and move not in ending]
                if not self.open:  # The order of picks seldom matters.
                    more = [move for move in more if tuple(sorted((*parent.moves, move))) not in tried]
                    tried.update(tuple(sorted((*parent.moves, move))) for move in more)
                level += self._extend(parent, more[:_MOST_MOVES])
            level.sort(key=_worst_last)
            found += level
        return sorted(found, key=_worst_last)

    def _extend(self, line: Line, moves: Sequence[Move]) -> list[Line]:
        found = []
        for move in moves:
            try:
                found.append(self._try(line, move))
            except RuleFailure:  # Only real play should report that.
                continue
        return found

    def _try(self, line: Line, move: Move) -> Line:
        player, turn = self.player, self.turn
        games = [after(game, player, move) for game in line.games if move in game.legal_moves(player)]
        if self.open and move.verb not in self.asked["verbs"]:  # An interruption must pay at once.
            ends, games = games, []
        elif self.open:
            ends = games = [settled(game, turn, player) for game in games]
            games = [g for g in games if g.to_act == (player,) and g.turn == turn]
            games = [g for g in games if judging.question(g, player) == self.asked]
        else:
            games = [settled(game, turn, until=player) for game in games]
            ends = [settled(game, turn) for game in games]
            if any(game is end for game, end in zip(games, ends, strict=True)) or (
                self.asked["kind"] == "sealed" and move.verb in self.asked["finishing"]
            ):
                games = []
        value = sum(lead(end, player) for end in ends) / len(ends) if ends else -judging.WON
        return Line((*line.moves, move), (*line.before, line.games[0]), games, value)


def _worst_last(line: Line) -> tuple[float, int]:
    return -line.value, len(line.moves)


class GreedyBot:
    def __init__(self, seed: int) -> None:
        self._rng = chance.derive(seed)
        self._turn = self._decisions = 0
        self._plan: list[tuple[Game, Move]] = []

    def choose(self, seat: Seat) -> str:
        moves = seat.moves
        if len(moves) == 1:
            self._plan = self._plan[1:]
            return moves[0]
        view = seat.view()
        asked = view["question"]
        self._decisions = self._decisions + 1 if view["turn"] == self._turn else 0
        self._turn = view["turn"]
        if self._decisions > _PATIENCE and (ending := judging.finishing_moves(moves, asked)):
            return self._any(ending)
        if self._decisions > 10 * _PATIENCE:
            return self._any(moves)
        if self._plan:
            (expected, move), *self._plan = self._plan
            if move in moves and _alike(expected.view(seat.player), view):
                return move
        worlds = [
            seat.imagine(self._draw()) for _ in range(_SEALED_WORLDS if asked["kind"] == "sealed" else 1)
        ]
        lines = Planner(worlds, seat.player, self._draw()).lines(moves)
        if not lines:
            return self._any(moves)
        self._plan = list(zip(lines[0].before, lines[0].moves, strict=True))[1:]
        return lines[0].moves[0]

    def _draw(self, bound: int = 2**64) -> int:
        self._rng, number = chance.below(self._rng, bound)
        return number

    def _any(self, moves: Sequence[Move]) -> Move:
        return moves[self._draw(len(moves))]


def _alike(one: dict[str, Any], other: dict[str, Any]) -> bool:
    return all(one[key] == other[key] for key in one if key != "question")
