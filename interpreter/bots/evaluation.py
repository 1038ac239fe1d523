"""How good a position is for a player, as a whole number: their lead."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from interpreter.game import Game, flat
from rulelang.ir import model as m

Score = Callable[[Game, str], int]  # How well one player stands.

MOST_SCORE = 2**40  # A score is clamped to this, so a margin stays below 2**47.
WON = 2**54  # A sum of some hundreds of these still fits in 64 bits.
_MOST_RESULT, _PER_RESULT = 2**20, 2**32


def clamp(number: int, bound: int) -> int:
    return bound if number > bound else -bound if number < -bound else number


def decisive(lead: int) -> bool:
    """Whether a win or a loss went into a lead, or into a mean of a few leads."""
    return abs(lead) >= 2**48


def hinted_score(game: Game) -> Score | None:
    """The rules' `hint score`, if they have one."""
    return _hinted if any(hint.name == "score" for hint in game.rules.ruleset.hints) else None


def _hinted(game: Game, player: str) -> int:
    return game.hint("score", player) or 0


@lru_cache(maxsize=16)
def cooperative(ruleset: m.Ruleset) -> bool:
    """Whether the only way to win is `players wins`."""
    winners = []
    for procedure in ruleset.procedures:
        held = {}  # The checker puts the winners in a slot first.
        for line in m.statements(procedure.body):
            if line.op == "out":  # Then `players` are only those who are left.
                return False
            if line.op == "assign":
                held[line.args[0]] = line.args[1]
            elif line.op == "announce" and line.value == m.WIN:
                winners.append(held.get(line.args[1], line.args[1]))
    return bool(winners) and all(each.op == "players" for each in winners)


def allies(game: Game, player: str) -> list[str]:
    """The players who win when this one does, in seat order and with this one."""
    together, partners = cooperative(game.rules.ruleset), game.partners(player)
    return [each for each in game.players if together or each == player or each in partners]


class Evaluation:
    """Leads by one score. Without a score, only going out and the end of the game count.

    Rivals who are out in `game` are left out of account, as are allies while one is still in.
    """

    def __init__(self, game: Game, score: Score | None) -> None:
        self.score, self._players = score, game.players
        self._sides: dict[str, tuple[list[str], list[str]]] = {}
        self._out_loses = game.rules.ruleset.result is None  # A declared result may reward going out.
        out = flat.out(game) if self._out_loses else ()
        playing = [each for seat, each in enumerate(game.players) if seat not in out]
        for player in game.players:
            own = allies(game, player)
            rivals = [other for other in playing if other not in own]
            self._sides[player] = [each for each in own if each in playing] or own, rivals

    def standing(self, game: Game, player: str) -> int:
        if (out := flat.out(game)) and self._out_loses and self._players.index(player) in out:
            return -MOST_SCORE
        return clamp(self.score(game, player), MOST_SCORE) if self.score else 0

    def margin(self, game: Game, player: str) -> int:
        """The mean score of the player's side, less that of the rivals, of whom the best counts for more.

        The own side weighs a little more (64 to 62), so that what helps everybody alike is worth doing.
        """
        own, rivals = self._sides[player]
        margin = 64 * sum([self.standing(game, each) for each in own]) // len(own)
        if not rivals:
            return margin
        scores = [self.standing(game, each) for each in rivals]
        return margin - 31 * max(scores) - 31 * sum(scores) // len(scores)

    def lead(self, game: Game, player: str) -> int:
        """The margin, until the game is over. Then wins, and losses, are ranked by their results."""
        if not game.over:
            return self.margin(game, player)
        results, rivals = game.results, self._sides[player][1]
        own, best = results[player], max([results[each] for each in rivals], default=0)
        if game.winners or not rivals:
            won = player in game.winners
        elif own or best:
            won = own > best
        else:  # A draw throws a lead away, and mends no deficit.
            return min(self.margin(game, player), 0) - 1
        return (WON if won else -WON) + clamp(own, _MOST_RESULT) * _PER_RESULT
