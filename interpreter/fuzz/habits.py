"""Players with habits. Uniform play spends each card as it comes, and so never builds a long chain."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence

from attrs import frozen

from interpreter.game import Game, Move, Rules, parse_zone
from interpreter.scenarios import mentions
from interpreter.scenarios.breaches import PlayerMove
from interpreter.scenarios.scripts import player_names

LONGEST_GAME = 5000  # In moves. A game that goes on is left unfinished.
PATIENCE = 800  # After this many moves, players who are not trying to win hurry to the end.
_MOVES_WEIGHED, _MOVES_WEIGHED_CAREFULLY = 5, 64


@frozen
class Style:
    answers: float = 0.5  # The chance of answering, when asked.
    haste: float = 0.25  # The weight of a move that finishes a question, where other verbs have 1.
    hoards: int = 0  # The number of turns in which they do as little as they can.
    builds: bool = False  # While they hoard, they hold back only the cards that can be played.
    lurks: bool = False  # They stop hoarding once every card that can answer has been drawn.
    saves: bool = False  # They use a card that can answer for nothing else.
    performs: float = 1  # The weight of a move that plays a card.
    meddles: float = 0.04  # The weight of a move that is open at any time.
    keen: bool = False  # They go by the hint `score`.
    careful: bool = False  # They weigh many moves, take a win, and do not end the game without a winner.


STYLES = {
    "casual": Style(),
    "eager": Style(answers=1, haste=0.005, meddles=0.3),
    "fighter": Style(answers=1, haste=0.05, saves=True, performs=6),
    "keen": Style(haste=0.05, saves=True, keen=True),
    "meek": Style(answers=0, haste=3, meddles=0),
    "saver": Style(answers=1, haste=0.02, hoards=6, saves=True, performs=3),
    "hoarder": Style(answers=1, haste=0.02, hoards=20, saves=True, performs=6),
    "builder": Style(answers=1, haste=0.02, hoards=14, builds=True, saves=True, performs=6),
    "architect": Style(answers=1, haste=0.02, hoards=28, builds=True, saves=True, performs=6),
    "ambusher": Style(answers=1, haste=0.02, hoards=60, lurks=True, saves=True, performs=20),
    "miser": Style(answers=1, haste=0.02, hoards=40, saves=True, performs=6),
}
# Not drawn by chance: it is for a game that nobody has won yet.
CAREFUL = "careful"
ALL_STYLES = STYLES | {CAREFUL: Style(haste=0.05, keen=True, careful=True)}
HURRIED = Style(haste=20, meddles=0)


@frozen
class Habit:
    """One of `STYLES`, with a verb that the player avoids or one that they prefer."""

    style: str = "casual"
    shuns: str | None = None
    favours: str | None = None


@frozen
class Plan:
    """All that decides a game: the seed of the deal, and a habit for each seat."""

    seed: int
    habits: tuple[Habit, ...]

    def deal(self, rules: Rules) -> Game:
        return rules.new_game(player_names(rules, len(self.habits)), self.seed)

    def play(self, game: Game) -> Iterator[PlayerMove]:
        """Play a game on to its end, giving each move once it is made."""
        players = Players(game, self.habits, self.seed)
        while players.moves < LONGEST_GAME and (step := players.choose(game)):
            game.apply(*step)
            yield step


def optional_verbs(rules: Rules) -> list[str]:
    """The verbs that a habit may be about: those that a player can choose instead of another."""
    ruleset = rules.ruleset
    rivals = {move for question in ruleset.questions if len(question.moves) > 1 for move in question.moves}
    finishing = mentions.finishing_verbs(ruleset)
    verbs = [move.verb for number, move in enumerate(ruleset.moves) if number in rivals or move.anytime]
    return [verb for verb in verbs if verb not in finishing]


class Players:
    """Chooses every seat's moves. Nobody hoards beyond `wait` turns, and all try to raise any `aim`.

    They play the cards in `wanted` as soon as they can, and spend them on nothing else.
    """

    def __init__(
        self,
        game: Game,
        habits: Sequence[Habit],
        seed: int,
        wait: int = LONGEST_GAME,
        aim: Callable[[Game], int] | None = None,
        wanted: Collection[str] = (),
    ) -> None:
        ruleset = game.rules.ruleset
        self.moves, self._wait, self._aim, self._wanted = 0, wait, aim, wanted
        self._habits = dict(zip(game.players, habits, strict=True))
        self._rng = random.Random(seed)
        self._began = self._turn = game.turn
        self._made: Counter[str] = Counter()  # In this turn, by verb.
        self._finishing = mentions.finishing_verbs(ruleset)
        self._anytime = {move.verb for move in ruleset.moves if move.anytime}
        self._performing = {move.verb for move in ruleset.moves if move.performs is not None}
        self._answering = {card.name for card in ruleset.cards if card.answer is not None}
        self._playable = {card.name for card in ruleset.cards if card.play is not None}
        self._face_down = {zone.name for zone in ruleset.zones if zone.sight == "down"}
        self._lurking = any(ALL_STYLES[habit.style].lurks for habit in habits)
        self._scored = any(hint.name == "score" for hint in ruleset.hints)

    def choose(self, game: Game, failed: Collection[PlayerMove] = ()) -> PlayerMove | None:
        """The next move, other than those that have `failed`; None if there is none."""
        waiting, rng = game.to_act, self._rng
        if not waiting:
            return None
        if game.turn != self._turn:
            self._turn = game.turn
            self._made.clear()
            self._lurking = self._lurking and any(
                parse_zone(name).name in self._face_down and not self._answering.isdisjoint(cards)
                for name, cards in game.zones().items()
            )
        player = waiting[0] if len(waiting) == 1 else rng.choice(waiting)
        if self._anytime:
            other = rng.choice(game.players)
            if rng.random() < self._style(other).meddles / 2 and game.legal_moves(other):
                player = other
        moves = game.legal_moves(player)
        if failed:
            moves = [move for move in moves if (player, move) not in failed]
        if not moves:
            return None
        move = moves[0] if len(moves) == 1 else self._pick(game, player, moves)
        self.moves += 1
        self._made[move.verb] += 1
        return player, move

    def _style(self, player: str) -> Style:
        style = ALL_STYLES[self._habits[player].style]
        return HURRIED if self.moves > PATIENCE * (3 if style.keen else 1) else style

    def _hoards(self, style: Style) -> bool:
        waiting = self._lurking or not style.lurks
        return waiting and self._turn - self._began < min(style.hoards, self._wait)

    def _pick(self, game: Game, player: str, moves: Sequence[Move]) -> Move:
        style, rng = self._style(player), self._rng
        if "pass" in moves:
            answers = [move for move in moves if move != "pass"]
            return rng.choice(answers) if rng.random() < style.answers else moves[moves.index(Move("pass"))]
        if style.careful:
            weighed = rng.sample(moves, min(len(moves), _MOVES_WEIGHED_CAREFULLY))
            return max(weighed, key=lambda move: self._worth(game, player, move))
        if using := [move for move in moves if move.arguments and move.arguments[0].name in self._wanted]:
            plays = [move for move in using if move.verb in self._performing]
            if plays and rng.random() < 0.5:
                return rng.choice(plays)
            moves = [
                move for move in moves if move not in using or move.names[0] not in self._playable
            ] or moves
        hoarding = self._hoards(style)
        for saved in (
            self._answering if style.saves else (),
            self._playable if hoarding and style.builds else (),
        ):
            if saved:
                moves = [
                    move for move in moves if not move.arguments or move.arguments[0].name not in saved
                ] or moves
        groups: dict[str, list[Move]] = {}
        for move in moves:
            groups.setdefault(move.verb, []).append(move)
        weights = [self._liking(self._habits[player], style, group[0]) for group in groups.values()]
        count = _MOVES_WEIGHED if self._aim or (style.keen and self._scored) else 1
        picks = [rng.choice(group) for group in rng.choices(list(groups.values()), weights, k=count)]
        if count == 1:
            return picks[0]
        return max(dict.fromkeys(picks), key=lambda move: self._worth(game, player, move))

    def _liking(self, habit: Habit, style: Style, move: Move) -> float:
        verb = move.verb
        if verb in self._finishing:
            return 1e4 if self._hoards(style) and not style.builds else style.haste
        liking = style.meddles if verb in self._anytime else style.performs if verb in self._performing else 1
        if verb == habit.favours:
            return 10 * liking + 1
        # A move that takes no card from a hand may cost nothing, and would then fill every turn.
        spends = move.arguments and move.arguments[0].zone and not move.arguments[0].place
        return 1e-6 + (verb != habit.shuns) * liking / (1 if spends else 1 + self._made[verb] ** 2)

    def _worth(self, game: Game, player: str, move: Move) -> float:
        after = game.copy()
        try:
            after.apply(player, move)
            if self._aim:
                return self._aim(after)
            if after.over and (player in after.winners or not after.winners):
                return math.inf if after.winners else -math.inf
            return float(after.hint("score", player) or 0)
        except Exception:  # If the move is made, what goes wrong is reported then.
            return math.inf if self._aim else -math.inf
