"""A beam search over one player's next few moves."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from attrs import frozen

from interpreter import chance
from interpreter.bots.judging import (
    WON,
    Instinct,
    after,
    asked_moves,
    at_rest,
    finishing_moves,
    has_score,
    lead,
    question,
)
from interpreter.errors import RuleFailure
from interpreter.game import Game
from interpreter.moves import Move

_MOST_MOVES = 60  # Of more than these, a sample is tried.
_FOLLOW_UPS = 4
_LONGEST_OPEN, _LONGEST = 3, 6


@frozen(eq=False)
class Line:
    """Some moves of one player, tried in each of several imagined games."""

    moves: tuple[Move, ...]
    before: tuple[Game, ...]  # The first imagined game, before each of the moves.
    games: Sequence[Game]  # Where the player is asked again; empty if the line cannot go on.
    value: float  # The player's lead, once the rest has been played by instinct.


def ranked(lines: Sequence[Line]) -> list[Line]:
    """Best first. A move that adds nothing makes a line worse."""
    return sorted(lines, key=lambda line: (-line.value, len(line.moves)))


class Planner:
    """`worlds` are imagined games that all put the same question to the player."""

    def __init__(self, worlds: Sequence[Game], player: str, seed: int, instinct: Instinct) -> None:
        first = worlds[0]
        self._player, self._rng, self._instinct, self._turn = player, seed, instinct, first.turn
        self._scored = has_score(first)
        self.asked = question(first, player)
        self.sealed = self.asked["kind"] == "sealed"
        self._ending = finishing_moves(first.legal_moves(player), self.asked)
        # In the open part of a turn, the player makes as many moves as are worth it.
        self.open = self._scored and bool(self._ending) and at_rest(first, first.turn)
        if self.sealed:
            worlds = [instinct.settled(world, first.turn, until=player) for world in worlds]
        self._root = Line((), (), worlds, 0)
        self._tried: set[tuple[Move, ...]] = set()

    def lines(self) -> list[Line]:
        """Every line that was tried, best first."""
        game = self._root.games[0]
        if not self.open:
            moves = asked_moves(game, self._player, self.asked)
            return self._beam(moves, 1 if self.sealed else 3, _LONGEST if self._scored else 1)
        found = self._beam(
            [m for m in game.legal_moves(self._player) if m not in self._ending], 2, _LONGEST_OPEN
        )
        return ranked([self._stop(game), *found])

    def plan(self, line: Line, stop: bool) -> list[tuple[Game, Move]]:
        """The line's moves, each with the game that it expects; with `stop`, the finishing move too."""
        steps = list(zip(line.before, line.moves, strict=True))
        if stop and line.games and len(self._ending) == 1:
            steps.append((line.games[0], self._ending[0]))
        return steps

    def _stop(self, game: Game) -> Line:
        """Stopping is worth the position as it stands: what follows would follow any other line too."""
        value = lead(game, self._player)
        if len(self._ending) > 1 and (ends := ranked(self._extend(self._root, self._ending))):
            return Line(ends[0].moves, (game,), (), max(value, ends[0].value - WON / 1000))
        return Line((self._ending[0],), (game,), (), value + 1e-6)

    def _beam(self, moves: Sequence[Move], width: int, length: int) -> list[Line]:
        self._rng, moves = chance.shuffled(self._rng, moves)
        found = level = ranked(self._extend(self._root, moves))
        # Later in an open turn, only the moves that did well at first are tried, and those that are new.
        poor = {line.moves[0] for line in level[_FOLLOW_UPS:]} if self.open else ()
        for reached in range(1, length):
            if not found or found[0].value >= WON or reached > len(found[0].moves) + 1:
                break
            parents = [line for line in level if line.games][:width]
            level = ranked([line for parent in parents for line in self.longer(parent, poor)])
            found = ranked(found + level)
        return found

    def longer(self, line: Line, without: Collection[Move] = ()) -> list[Line]:
        """The lines with one move more that have not been tried."""
        if not line.games:
            return []
        game, moves = line.games[0], []
        asked = question(game, self._player)
        for move in asked_moves(game, self._player, asked):
            if move in without or ((self.open or self.sealed) and move.verb in asked["finishing"]):
                continue
            # The order of picks, such as those of a payment, seldom matters.
            key = (*line.moves, move) if self.open else tuple(sorted((*line.moves, move)))
            if key not in self._tried:
                self._tried.add(key)
                moves.append(move)
        return self._extend(line, moves)

    def _extend(self, line: Line, moves: Sequence[Move]) -> list[Line]:
        found = []
        for move in moves[:_MOST_MOVES]:
            try:
                found.append(self._try(line, move))
            except RuleFailure:  # It may be the imagined cards that break the rule. Real play reports it.
                continue
        return found

    def _try(self, line: Line, move: Move) -> Line:
        player, turn, settled = self._player, self._turn, self._instinct.settled
        games = [after(game, player, move) for game in line.games if move in game.legal_moves(player)]
        finishes = move.verb in self.asked["finishing"]
        if self.open and move.verb not in self.asked["verbs"]:  # An interruption has to pay at once.
            ends, games = games, []
        elif self.open:
            ends = [settled(game, turn, answering=player) for game in games]
            games = [g for g in ends if g.turn == turn and question(g, player) == self.asked and not finishes]
        else:
            games = [settled(game, turn, until=player) for game in games]
            ends = [settled(game, turn) for game in games]
            if (self.sealed and finishes) or any(game is end for game, end in zip(games, ends, strict=True)):
                games = []
        value = sum([lead(end, player) for end in ends]) / len(ends) if ends else -WON
        return Line((*line.moves, move), (*line.before, line.games[0]), games, value)
