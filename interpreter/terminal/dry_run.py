"""Tries a person's moves before they are made. That is done in an imagined game, so it tells no secret."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence

from interpreter.bots import Seat, make_bot
from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, Move
from interpreter.game.questions import asked_moves
from interpreter.game.refusals import for_player
from interpreter.terminal import questions
from interpreter.terminal.menu import card_of

_MOST_PICKS = 100


class DryRun:
    def __init__(self, game: Game, player: str, seed: int) -> None:
        self._game, self._player, self._seed = game, player, seed
        self._language = game.rules.language
        self.gathers = questions.gathers(game, player)

    def _imagined(self) -> Game:
        return self._game.imagine(self._player, self._seed)

    def nothing_done(self, reason: str) -> IllegalMove:
        """The refusal of a whole line of moves."""
        return IllegalMove(self._language.tr("{reason}. Nothing was done", reason=reason))

    def after(self, moves: Sequence[Move], following: str) -> Game:
        """The position in which `following` would be made. Raises IllegalMove if it would not be."""
        game, player, language = self._imagined(), self._player, self._language
        for move, next_move in itertools.pairwise([*moves, following]):
            before = game.copy()
            try:
                game.apply(player, move)
            except IllegalMove as refused:
                raise self.nothing_done(for_player(refused)) from None
            except RuleFailure:  # Only real play should report that.
                raise self.nothing_done(language.tr("make `{move}` by itself", move=move)) from None
            same = (game.turn, game.depth) == (before.turn, before.depth) and player in game.to_act
            if not same or (self.gathers and not questions.is_pick(before, game, player)):
                raise self.nothing_done(
                    language.tr(
                        "`{next}` cannot follow `{move}`, which ends this question", next=next_move, move=move
                    )
                )
        return game

    def check(self, moves: Sequence[Move]) -> None:
        """Raises IllegalMove unless each move can follow the last."""
        if len(moves) > 1:
            game = self.after(moves[:-1], moves[-1])
            try:
                game.resolve(self._player, moves[-1])
            except IllegalMove as refused:
                raise self.nothing_done(for_player(refused)) from None

    def closes(self, moves: Sequence[Move]) -> bool:
        """Whether the last move is a pick after which none can be taken back."""
        if not self.gathers or not card_of(moves[-1]):
            return False
        game = self.after(moves[:-1], moves[-1])
        return moves[-1] in asked_moves(game, self._player) and not self._goes_on(game, moves[-1])

    def _goes_on(self, game: Game, move: Move) -> bool:
        """Make the move, and say whether the picking goes on."""
        before = game.copy()
        with contextlib.suppress(RuleFailure):
            game.apply(self._player, move)
            return questions.is_pick(before, game, self._player)
        return False

    def everything(self) -> list[Move]:
        """Every card that can be picked, if the question takes them all."""
        game, moves, going = self._imagined(), list[Move](), self.gathers
        while going and len(moves) < _MOST_PICKS:
            cards = list(filter(card_of, asked_moves(game, self._player)))
            if not cards:
                break
            moves.append(cards[0])
            going = self._goes_on(game, cards[0])
            if not going and len(cards) > 1:
                raise IllegalMove(
                    self._language.tr("that would be more cards than this question takes: choose some")
                )
        if not moves:
            raise IllegalMove(self._language.tr("`all` is for a question that takes several cards together"))
        return moves

    def hint(self, name: str) -> list[Move]:
        """What a bot would do: one move, or all its picks."""
        game, moves, bot = self._imagined(), list[Move](), make_bot(name, self._seed)
        while len(moves) < _MOST_PICKS:
            moves.append(game.resolve(self._player, bot.choose(Seat(game, self._player))))
            if not self.gathers or not self._goes_on(game, moves[-1]):
                break
        return moves
