"""A beam search over one player's next few moves."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from attrs import frozen

from interpreter import chance
from interpreter.bots.judging import (
    WON,
    Instinct,
    after,
    at_rest,
    decisive,
    finishing_moves,
    has_score,
    lead,
    question,
)
from interpreter.errors import RuleFailure
from interpreter.game import Game, Move
from interpreter.game.questions import asked_moves

Plan = list[tuple[Game, Move]]  # Each move, with the game in which the player expects to make it.
# Guesses at the others' sealed picks: as a rule, and when the game hangs on them. At a large table each
# guess costs more, and the best of many picks varies less.
_SEALED_WORLDS, _CROWDED_WORLDS, _CROWD = (3, 12), (2, 5), 4
_MOST_MOVES = 60  # Of more than these, a sample is tried.
_TIE = 1e-6
_LONGEST = 6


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
        self._scored, self._now = has_score(first), lead(first, player)
        self.asked = question(first, player)
        self.sealed = self.asked["kind"] == "sealed"
        self._ending = finishing_moves(first.legal_moves(player), self.asked)
        # In the open part of a turn, the player makes as many moves as are worth it.
        self.open = self._scored and bool(self._ending) and at_rest(first, first.turn)
        if self.sealed:
            worlds = [instinct.settled(world, first.turn, until=player) for world in worlds]
        self._root = Line((), (), worlds, 0)
        self._tried: set[tuple[Move, ...]] = set()

    def lines(self, thorough: bool = False) -> list[Line]:
        """Every line that was tried, best first. To be thorough takes several times as long."""
        game, player = self._root.games[0], self._player
        if not self.open:
            moves = asked_moves(game, player, self.asked)
            return self._beam(moves, 1 if self.sealed else 3, _LONGEST if self._scored else 1)
        moves = [move for move in game.legal_moves(player) if move not in self._ending]
        found = self._beam(moves, 5, 4) if thorough else self._beam(moves, 2, 3, follow_ups=4)
        # An interruption, such as an offer, is no line unless it pays at once.
        found = [
            each for each in found if each.moves[0].verb in self.asked["verbs"] or each.value > self._now
        ]
        return ranked([self._stop(game), *found])

    def plan(self, line: Line, stop: bool) -> Plan:
        """The line's moves, each with the game that it expects; with `stop`, the finishing move too."""
        steps = list(zip(line.before, line.moves, strict=True))
        if stop and line.games and len(self._ending) == 1:
            steps.append((line.games[0], self._ending[0]))
        return steps

    def _stop(self, game: Game) -> Line:
        """Stopping is worth the position as it stands: what follows would follow any other line too."""
        move, value = self._ending[0], self._now + _TIE
        if len(self._ending) > 1:
            best = ranked(self._extend(self._root, self._ending))[0]
            move, value = best.moves[0], best.value if decisive(best.value) else value
        return Line((move,), (game,), (), value)

    def _beam(
        self, moves: Sequence[Move], width: int, length: int, follow_ups: int = _MOST_MOVES
    ) -> list[Line]:
        """After the first move, only the best `follow_ups` of the first moves are tried, and new ones."""
        self._rng, moves = chance.shuffled(self._rng, moves)
        found = level = ranked(self._extend(self._root, moves))
        poor = {line.moves[0] for line in level[follow_ups:]}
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
            except RuleFailure:
                # To shun the move would hide a broken rule. Real play shows whether it is broken.
                if line is self._root:
                    return [Line((move,), (line.games[0],), (), WON)]
        return found

    def _try(self, line: Line, move: Move) -> Line:
        player, turn, settled = self._player, self._turn, self._instinct.settled
        games = [after(game, player, move) for game in line.games if move in game.legal_moves(player)]
        finishes = move.verb in self.asked["finishing"]
        if self.open and move.verb not in self.asked["verbs"]:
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


def best_plan(imagine: Callable[[int], Game], player: str, seed: int, instinct: Instinct) -> Plan:
    """What `greedy` does. `imagine` gives a game that the player cannot tell from the real one."""
    worlds = [imagine(seed)]
    sealed = question(worlds[0], player)["kind"] == "sealed"
    counts = _CROWDED_WORLDS if len(worlds[0].players) >= _CROWD else _SEALED_WORLDS
    for count in counts if sealed else (1,):
        worlds += [imagine(seed + number) for number in range(len(worlds), count)]
        planner = Planner(worlds, player, seed, instinct)
        lines = planner.lines()
        if not any(decisive(line.value) for line in lines):
            break
    return planner.plan(lines[0], stop=sealed)
