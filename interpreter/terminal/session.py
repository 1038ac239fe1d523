"""One sitting at the terminal: the bots move, the keyboard goes round, and every move is saved."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence

from rich.text import Text

from interpreter import chance
from interpreter.bots import Bot, Seat, make_bot
from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game.moves import Move
from interpreter.game.questions import asked_moves
from interpreter.play.record import Record
from interpreter.play.results import results_line
from interpreter.play.saves import SaveFile
from interpreter.terminal import hot_seat, questions, why
from interpreter.terminal.asking import Asker, Command
from interpreter.terminal.autosave import Autosave
from interpreter.terminal.drawing import Painter
from interpreter.terminal.menu import Menus
from interpreter.terminal.news import News
from interpreter.terminal.screen import Screen
from interpreter.translation import ENGLISH

_PATIENCE = 0.7  # Seconds of bots' moves before the screen says that they are thinking.
_LOG_LINES = 20


class _Quit(Exception):
    pass


class Session:
    """With `open_answers`, the keyboard goes only to those who can answer, which gives them away."""

    def __init__(
        self, record: Record, file: SaveFile, open_answers: bool = False, lang: str | None = None
    ) -> None:
        self._record, self._screen = record, Screen()
        self._language = record.game.rules.language
        self._painter = Painter(self._screen, record.game.rules)
        self._autosave = Autosave(self._screen, record, file, lang)
        self._people = [player for player in record.game.players if player not in record.bots]
        self._shared, self._open_answers = len(self._people) > 1, open_answers
        self._bots = self._fresh_bots()
        self._holder = None if self._shared else self._people[0]  # Who has the keyboard.
        self._unasked = False  # The holder has not yet had time to read the screen.
        self._calls: list[str] = []  # Who gets the keyboard whether or not they can answer.
        self._news = News(self._painter, record, self._people)
        self._last_asked = dict.fromkeys(self._people, record.game.turn)
        self._drawn = False  # The table on the screen is up to date, apart from picks.
        self._stay = False  # The next question is put even if it has one answer.
        self._waited = time.monotonic()
        for at in range(
            hot_seat.last_open_move(record), len(record.positions)
        ):  # A save may stop amid answers.
            self._call(at)

    def _fresh_bots(self) -> dict[str, Bot]:
        record = self._record
        return {
            player: make_bot(record.bots[player], chance.derive(record.seed, seat, len(record.moves)))
            for seat, player in enumerate(record.game.players)
            if player in record.bots
        }

    def run(self, greeting: Sequence[str]) -> bool:
        """Play until the game ends or the people leave. Says whether the game is safe on the disk."""
        for line in greeting:
            self._screen.show(line)
        try:
            self._autosave.write()
            while not self._record.game.over:
                self._step()
            self._finish()
        except (_Quit, EOFError):
            pass
        finally:
            safe = self._autosave.close()
        return safe

    def _step(self) -> None:
        game = self._record.game
        bot = next((player for player in game.to_act if player in self._bots), None)
        if bot and (not self._calls or questions.is_kind(game, "answers")):
            return self._bot_moves(bot)
        waiting = [player for player in game.to_act if player in self._people]
        called = bool(self._calls)
        player = self._calls.pop(0) if called else self._holder if self._holder in waiting else waiting[0]
        assert player is not None
        # Putting any other question now would show that the people still in `_calls` hold no answer.
        asked = player in waiting and (not self._calls or questions.is_kind(game, "answers"))
        if player == self._holder and not asked:
            return None
        self._hand_over(player, called)
        if not asked:
            self._news.note(
                player,
                Text(
                    self._language.tr(
                        "You have nothing to answer. You got the keyboard so that nobody can tell."
                    )
                ),
            )
        elif move := self._only_move(player):
            phrase = Menus(self._painter, game, player).phrase(move)
            self._news.note(
                player, Text.assemble(self._language.tr("Your only move is made for you:"), " ", phrase)
            )
            self._apply(player, move, by_choice=False)
        else:
            self._ask(player)

    def _bot_moves(self, player: str) -> None:
        if time.monotonic() - self._waited > _PATIENCE:
            self._screen.busy(self._language.tr("The bots are thinking…"))
        game = self._record.game
        self._apply(
            player, game.resolve(player, self._bots[player].choose(Seat(game, player))), by_choice=False
        )

    def _apply(self, player: str, move: Move, by_choice: bool) -> None:
        try:
            self._record.apply(player, move)
        except RuleFailure as failure:
            self._report(failure, player, move, by_choice)
            raise
        self._autosave.write()
        self._call(len(self._record.moves))

    def _call(self, at: int) -> None:
        if self._shared and not self._open_answers:
            called = hot_seat.may_answer(self._record, self._people, at)
            self._calls += [each for each in called if each not in self._calls]

    def _report(self, failure: RuleFailure, player: str, move: Move, by_choice: bool) -> None:
        if not by_choice:
            self._news.tell(None if self._shared else self._holder)
        self._screen.refuse(self._language.tr("the rules broke down in that move, so it was not made"))
        self._autosave.write_failure(player, move)

    def _only_move(self, player: str) -> Move | None:
        record, game = self._record, self._record.game
        asked = asked_moves(game, player)
        picks = range(questions.first_pick(record, player), len(record.moves))
        # A pick that was a choice may still be taken back.
        if len(asked) != 1 or self._stay or any(questions.was_choice(record, at) for at in picks):
            return None
        # Moves that are open at any time need a prompt, so there is one at least once a round.
        overdue = game.turn - self._last_asked[player] >= len(game.players)
        return None if overdue and len(game.legal_moves(player)) > 1 else asked[0]

    # Asking

    def _ask(self, player: str) -> None:
        record = self._record
        self._stay, self._unasked, self._last_asked[player] = False, False, record.game.turn
        if not self._drawn:
            self._draw(player)
        self._autosave.warn()
        asker = Asker(self._painter, self._autosave, record, player)
        try:
            moves = asker.ask()
            self._waited = time.monotonic()
            self._make(player, moves)
            self._drawn = questions.first_pick(record, player) < len(record.moves)
        except Command as command:
            self._drawn = self._stay = True
            self._obey(player, command)
        except RuleFailure as failure:
            print(failure, file=sys.stderr)
            self._drawn, self._stay = False, True

    def _make(self, player: str, moves: Sequence[Move]) -> None:
        record, first = self._record, self._record.game.copy()
        for number, move in enumerate(moves):
            game = record.game
            try:
                if player not in game.to_act or (game.turn, game.depth) != (first.turn, first.depth):
                    raise IllegalMove("the question has changed")
                move = game.resolve(player, move)
            except IllegalMove:
                rest = self._language.listing(f"`{each}`" for each in moves[number:])
                return self._news.note(
                    player,
                    Text(self._language.tr("That changed things, so you have not made {moves}.", moves=rest)),
                )
            self._apply(player, move, by_choice=True)

    def _obey(self, player: str, command: Command) -> None:
        record = self._record
        if command.name == "quit":
            raise _Quit
        if command.name == "table":
            self._drawn = False
        elif command.name == "log":
            wanted = command.words[0][:6] if command.words else ""
            count = int(wanted) if wanted.isascii() and wanted.isdigit() else _LOG_LINES
            self._news.repeat(player, max(count, 1))
        elif questions.first_pick(record, player) < len(record.moves):
            self._rewind(
                len(record.moves) - 1 if command.name == "back" else questions.first_pick(record, player)
            )
        elif command.name == "back":
            self._screen.refuse(self._language.tr("there is no pick to take back: `undo` takes back a move"))
        else:
            self._undo(player)

    def _undo(self, player: str) -> None:
        record, positions = self._record, self._record.positions
        own = (at for at in reversed(range(len(record.moves))) if record.moves[at][0] == player)
        last = next((at for at in own if questions.was_choice(record, at)), None)
        if last is None:
            return self._screen.refuse(self._language.tr("you have made no move that could be taken back"))
        start = questions.first_pick(record, player, last)
        if self._shared and (problem := hot_seat.against_undo(record, player, start)):
            return self._screen.refuse(self._language.tr("that move stands, since {reason}", reason=problem))
        menus = Menus(self._painter, positions[start], player)
        phrases = [menus.phrase(move) for _, move in record.moves[start : last + 1]]
        self._rewind(start)
        self._news.note(
            player, Text.assemble(self._language.tr("You took back:"), " ", Text(", ").join(phrases))
        )
        self._drawn, self._bots = False, self._fresh_bots()

    def _rewind(self, count: int) -> None:
        self._record.rewind(count)
        self._autosave.write()
        self._news.rewind()

    # Showing

    def _draw(self, player: str) -> None:
        game = self._record.game
        self._painter.table(game, player, self._record.bots)
        self._screen.show()
        self._news.tell(player)
        if player in game.to_act:
            self._painter.chain(game.view(player))

    def _hand_over(self, player: str, called: bool) -> None:
        """`called` says that they get the keyboard whether or not they can answer."""
        if player == self._holder:
            return
        if self._holder is not None:
            if self._unasked and called:
                self._news.tell_until_answers(self._holder)
            elif self._unasked:
                self._draw(self._holder)
            if self._unasked or (not called and self._news.tell_own(self._holder)):
                self._pause(
                    self._language.tr("Press Enter to hide your cards, {player}", player=self._holder)
                )
            self._screen.clear()
        self._screen.heading(self._language.tr("Pass the keyboard to {player}", player=player))
        self._pause(self._language.tr("Press Enter when only {player} can see the screen", player=player))
        self._holder, self._unasked, self._drawn = player, True, False

    def _pause(self, prompt: str) -> None:
        # A move typed by habit must not uncover the next person's cards.
        while line := self._screen.read(f"{prompt}> ").lower().removeprefix("/"):
            if line in ("quit", "exit", "q"):
                raise _Quit
            if not self._screen.live:
                return

    def _finish(self) -> None:
        viewer = None if self._shared else self._holder
        if self._shared:
            self._screen.clear()
        self._painter.table(self._record.game, viewer, self._record.bots)
        self._screen.show()
        self._news.tell_the_end(viewer)
        if results := results_line(self._record.game):
            self._screen.show(results, "bold")
        if self._language is ENGLISH:  # It quotes the rules file.
            self._painter.reasons(why.ending(self._record)[:1])
