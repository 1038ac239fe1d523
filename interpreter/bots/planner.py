"""A beam search over one player's next few moves."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import NamedTuple

from attrs import evolve, frozen

from interpreter import chance
from interpreter.bots.evaluation import WON, decisive
from interpreter.bots.forecast import Forecast
from interpreter.bots.positions import after, asked, at_rest, checksum, choices, find, identity
from interpreter.errors import RuleFailure
from interpreter.game import Game, Move

# Guesses at the others' sealed picks: as a rule, and when the game hangs on them. At a large table each
# guess costs more, and the best of many picks varies less.
_SEALED_WORLDS, _CROWDED_WORLDS, _CROWD = (3, 12), (2, 5), 4
_MOST_MOVES = 60  # Of more than these, a sample is tried.
_MOST_CHECKED = 4  # Candidates that are looked at for a finish that loses.
_BROKEN = 2 * WON


class Beam(NamedTuple):
    width: int  # The candidates of each length that are made longer.
    length: int
    follow_ups: int = _MOST_MOVES  # A first move that ranks below these is not tried again later.


_OPEN, _THOROUGH, _PICKS, _SEALED, _BLIND = Beam(2, 3, 3), Beam(5, 4), Beam(3, 6, 4), Beam(1, 6), Beam(1, 1)


class PlannedMove(NamedTuple):
    move: Move
    checksum: int  # Of the position in which the player expects to make it.


@frozen(eq=False)
class Candidate:
    """Some moves of one player, tried in each of several imagined games."""

    moves: tuple[Move, ...]
    before: tuple[Game, ...]  # The first imagined game, before each of the moves.
    games: Sequence[Game]  # Where the player is asked again; empty if no move can follow.
    value: int  # The player's mean lead, once the exchange has been played out by `Forecast`.


def _ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Best first, then shortest first, and otherwise in the order given."""
    return sorted(candidates, key=lambda each: (-each.value, len(each.moves)))


class Planner:
    """`worlds` are imagined games that all put the same question to the player."""

    def __init__(self, worlds: Sequence[Game], player: str, seed: int, forecast: Forecast) -> None:
        first = worlds[0]
        self._player, self._rng, self._forecast, self._turn = player, seed, forecast, first.turn
        self._scored, self._asked = forecast.evaluation.score is not None, asked(first)
        self.sealed = self._asked.kind == "sealed"
        self._finishers = self._asked.finishers(first.legal_moves(player))
        # In the open part of a turn, the player makes as many moves as are worth it.
        self.open = self._scored and bool(self._finishers) and at_rest(first, first.turn)
        if self.sealed:
            worlds = [forecast.settled(world, first.turn, until=player) for world in worlds]
        self._root = Candidate((), (), worlds, 0)
        # What finishing does to the lead. It follows any candidate, so all are valued as before it.
        self._finishing_gain = 0

    def candidates(self, thorough: bool = False) -> list[Candidate]:
        """All that were tried, best first. To be thorough takes several times as long."""
        game, player, question = self._root.games[0], self._player, self._asked
        if not self.open:
            beam = _BLIND if not self._scored else _SEALED if self.sealed else _PICKS
            return self._search(choices(game, player), beam)
        now, stop = self._forecast.lead(game, player), self._finish(self._root)
        if not decisive(stop.value):
            self._finishing_gain, stop = stop.value - now, evolve(stop, value=now)
        moves = [move for move in game.legal_moves(player) if move.verb not in question.finishing]
        found = self._search(moves, _THOROUGH if thorough else _OPEN)
        # An interruption, such as an offer, is no candidate unless it pays at once.
        found = _ranked(
            [stop, *[each for each in found if self._is_asked(each.moves[0]) or each.value > now]]
        )
        for _ in range(_MOST_CHECKED):
            if not found[0].games or decisive(stop.value) or self._finish(found[0]).value > -WON // 2:
                break
            found = [*found[1:], evolve(found[0], value=-WON)]
        return found

    def plan(self, candidate: Candidate, finish: bool) -> list[PlannedMove]:
        """With `finish`, the plan ends with the finishing move, if there is just one."""
        steps = list(zip(candidate.moves, candidate.before, strict=True))
        if finish and candidate.games and len(self._finishers) == 1:
            steps.append((self._finishers[0], candidate.games[0]))
        return [PlannedMove(move, checksum(game, self._player)) for move, game in steps]

    def _is_asked(self, move: Move) -> bool:
        return move.verb in (self._asked.verbs or ())

    def _finish(self, candidate: Candidate) -> Candidate:
        """The candidate with the best finishing move after it; or itself, if none is legal."""
        moves = self._asked.finishers(candidate.games[0].legal_moves(self._player))
        return _ranked(self._extend(candidate, moves) or [candidate])[0]

    def _search(self, moves: Sequence[Move], beam: Beam) -> list[Candidate]:
        self._rng, moves = chance.shuffled(self._rng, moves)
        found = level = _ranked(self._extend(self._root, moves))
        poor = {identity(each.moves[0]) for each in level[beam.follow_ups :]}
        for length in range(1, beam.length):
            if not found or found[0].value >= WON or not self._promising(beam, length, found[0], level):
                break
            parents, level = [each for each in level if each.games][: beam.width], []
            for at, parent in enumerate(parents):
                level += self.longer(parent, poor | self._transposed(parent, parents[:at]))
            level = _ranked(level)
            found = _ranked(found + level)
        return found

    def _promising(self, beam: Beam, length: int, best: Candidate, level: Sequence[Candidate]) -> bool:
        """Whether to try longer candidates. Sealed picks may gain nothing until there are enough of them."""
        if self.sealed:
            return bool(level) and level[0].value == best.value
        return length <= len(best.moves) + (beam is _THOROUGH)

    def _transposed(self, candidate: Candidate, earlier: Sequence[Candidate]) -> set[Hashable]:
        """The picks that would make what an earlier candidate led to. Their order seldom matters."""
        found = set()
        for other in () if self.open else earlier:
            extra = [*map(identity, other.moves)]
            for key in map(identity, candidate.moves):
                if key in extra:
                    extra.remove(key)
            if len(extra) == 1:
                found.add(extra[0])
        return found

    def longer(self, candidate: Candidate, without: Collection[Hashable] = ()) -> list[Candidate]:
        """The candidates with one move more, unless its identity is in `without`."""
        if not candidate.games:
            return []
        game = candidate.games[0]
        question = asked(game)
        skipped = question.finishing if self.open or self.sealed else ()
        moves = [move for move in choices(game, self._player) if move.verb not in skipped]
        return self._extend(candidate, [move for move in moves if identity(move) not in without])

    def _extend(self, candidate: Candidate, moves: Sequence[Move]) -> list[Candidate]:
        found = []
        for move in moves[:_MOST_MOVES]:
            try:
                found.append(self._try(candidate, move))
            except RuleFailure:
                # To shun the move would hide a broken rule. Real play shows whether it is broken.
                if candidate is self._root:
                    return [Candidate((move,), (candidate.games[0],), (), _BROKEN)]
        return found

    def _try(self, candidate: Candidate, move: Move) -> Candidate:
        player, turn, settled = self._player, self._turn, self._forecast.settled
        games = [
            after(game, player, same)
            for game in candidate.games
            if (same := find(game.legal_moves(player), move))
        ]
        finishes, shift = move.verb in self._asked.finishing, 0
        if self.open and not self._is_asked(move):
            ends, games = games, []
        elif self.open:
            games = ends = [settled(games[0], turn, answering=player)]
            end = ends[0]
            if finishes or end.turn != turn or end.to_act != (player,) or asked(end) != self._asked:
                games, shift = [], self._finishing_gain
        else:
            games = [settled(game, turn, until=player) for game in games]
            ends = [settled(game, turn) for game in games]
            if (self.sealed and finishes) or any(game is end for game, end in zip(games, ends, strict=True)):
                games = []
        value = sum([self._forecast.lead(end, player) for end in ends]) // len(ends)
        value -= 0 if decisive(value) else shift
        return Candidate((*candidate.moves, move), (*candidate.before, candidate.games[0]), games, value)


def best_plan(
    world: Game, imagine: Callable[[int], Game], player: str, seed: int, forecast: Forecast
) -> list[PlannedMove]:
    """What `greedy` does. `imagine` gives games that the player cannot tell from the real one.

    `world` is the one that it gives for `seed`.
    """
    worlds, sealed = [world], asked(world).kind == "sealed"
    counts = _CROWDED_WORLDS if len(world.players) >= _CROWD else _SEALED_WORLDS
    for count in counts if sealed else (1,):
        worlds += [imagine(seed + number) for number in range(len(worlds), count)]
        planner = Planner(worlds, player, seed, forecast)
        found = planner.candidates()
        if not any(decisive(each.value) for each in found):
            break
    return planner.plan(found[0], finish=sealed)
