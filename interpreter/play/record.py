"""A game with its history: every move, and any earlier position."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from typing import overload

from interpreter.game import Game, Move, Story
from interpreter.scenarios.writing import ending_line, move_line, scenario_text, seed_line
from rulelang.ir import model as m
from rulelang.printing import rules_text
from rulelang.source import SAVE_MARK, fold

TITLE, _FAILING_TITLE = "saved game", "a rule breaks down"
# Saves that lack this line leave out a seed of 0.
SEED_PROMISE = "# The `seed` line near the end says how the cards were dealt."
_HEADER = (
    f"{SAVE_MARK}\n{SEED_PROMISE}\n"
    "# `rulelang play --resume FILE` goes on with it, and `rulelang replay FILE` tells it again.\n\n"
)
_MOST_CACHED, _MOST_CHECKPOINTS = 64, 32


class History(Sequence[Game]):
    """The game at the start and after each move, to look at or copy.

    Only the last used and a few evenly spaced checkpoints are kept. Any other is replayed from those.
    """

    def __init__(self, start: Game, moves: Sequence[tuple[str, Move]]) -> None:
        self._moves, self._stride = moves, 1
        self._checkpoints = {0: start}
        self._cache = OrderedDict[int, Game]()

    def __len__(self) -> int:
        return len(self._moves) + 1

    @overload
    def __getitem__(self, index: int) -> Game: ...
    @overload
    def __getitem__(self, index: slice) -> list[Game]: ...
    def __getitem__(self, index: int | slice) -> Game | list[Game]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        at = wanted = range(len(self))[index]
        while (game := self._cache.get(at) or self._checkpoints.get(at)) is None:
            at -= 1
        self.keep(at, game)
        for number in range(at, wanted):
            game = game.copy()
            game.apply(*self._moves[number])
            self.keep(number + 1, game)
        return game

    def keep(self, at: int, game: Game) -> None:
        self._cache[at] = game
        self._cache.move_to_end(at)
        if len(self._cache) > _MOST_CACHED:
            self._cache.popitem(last=False)
        if at % self._stride == 0:
            self._checkpoints[at] = game
        if len(self._checkpoints) > _MOST_CHECKPOINTS:
            self._stride *= 2
            self._checkpoints = {n: each for n, each in self._checkpoints.items() if n % self._stride == 0}

    def forget_after(self, last: int) -> None:
        for kept in (self._cache, self._checkpoints):
            for at in [at for at in kept if at > last]:
                del kept[at]


class Record:
    """A game that remembers how it went. Start it with a game just dealt from `seed`."""

    def __init__(self, game: Game, seed: int, bots: Mapping[str, str] | None = None) -> None:
        self.game, self.seed = game, seed
        self.bots = dict(bots or {})  # The name of the bot, for each player who is one.
        self.moves: list[tuple[str, Move]] = []
        self.positions = History(game.copy(), self.moves)
        self.start: m.Scenario | None = None  # The scenario whose position it began from, if any.
        self.givens: list[str] = []  # The lines that say that position.
        self.rules_text: str | None = None  # What a save has above its scenario.
        self._turns = [game.turn]  # The turn of each position.

    def apply(self, player: str, move: str) -> Story:
        """As `Game.apply`. A move that is refused, or in which a rule fails, is not recorded."""
        if not isinstance(move, Move) or player not in self.game.players:
            move = self.game.resolve(player, move)
            player = next(name for name in self.game.players if fold(name) == fold(player))
        story = self.game.apply(player, move)
        # The move is added last, so that `text` is right wherever Ctrl-C strikes.
        self._turns[len(self.moves) + 1 :] = [self.game.turn]
        self.positions.keep(len(self.moves) + 1, self.game.copy())
        self.moves.append((player, move))
        return story

    def tell_in(self, language: str) -> None:
        """Tell the whole game in a language, as `Rules.with_language` takes it."""
        rules = self.game.rules.with_language(language)
        self.game = self.game.told_by(rules)
        self.positions = History(self.positions[0].told_by(rules), self.moves)

    def rewind(self, count: int) -> None:
        """Keep only the first `count` moves."""
        self.game = self.positions[count].copy()
        del self.moves[count:]
        self.positions.forget_after(count)

    def replayed(self, **options: bool) -> Iterator[Game]:
        """One game under `Rules.with_options`, given at its start and again after each move."""
        rules = self.game.rules.with_options(**options)
        game = rules.start(self.start) if self.start else rules.new_game(self.game.players, self.seed)
        yield game
        for player, move in self.moves:
            game.apply(player, move)
            yield game

    def text(self, failing: tuple[str, str] | None = None) -> str:
        """The save. With the player and move in which a rule broke down, it is a test that fails there."""
        if self.rules_text is None:
            self.rules_text = f"{_HEADER}{rules_text(self.game.rules.loaded)}\n"
        return self.rules_text + self.scenario(failing)

    def scenario(self, failing: tuple[str, str] | None = None) -> str:
        players = self.game.players
        lines = [seed_line(0)] if not self.seed and SEED_PROMISE in (self.rules_text or "") else []
        lines += [f"# {name} is the bot {self.bots[name]}" for name in players if name in self.bots]
        lines += [*self.givens, *self.lines_from(0), *([move_line(*failing)] if failing else [])]
        return scenario_text(_FAILING_TITLE if failing else TITLE, players, self.seed, lines)

    def lines_from(self, first: int) -> Iterator[str]:
        """The scenario's lines for the moves from that one on, and for any end of the game."""
        for at in range(first, len(self.moves)):
            if self._turns[at] != (self._turns[at - 1] if at else 0):
                yield f"# Turn {self._turns[at]}"
            yield move_line(*self.moves[at])
        if (last := self.positions[-1]).over:
            yield ending_line(last.winners)
