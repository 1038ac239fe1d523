"""Asks one person one question, until they give moves or a command that changes the game."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Sequence

from rich.text import Text

from interpreter import chance
from interpreter.bots import Seat, base, make_bot
from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game
from interpreter.moves import Move
from interpreter.saves import Record
from interpreter.terminal import help, questions, why
from interpreter.terminal.drawing import Painter
from interpreter.terminal.keeper import Keeper
from interpreter.terminal.menu import Menu, Menus, card_of
from interpreter.terminal.typed import Reader
from rulelang import limits
from rulelang.diagnostics import did_you_mean, listing, nearest
from rulelang.source import fold

_NUMBERS = re.compile(r"[0-9]{1,6}(?:[\s,]+[0-9]{1,6})*,?")
_ALIASES = {"?": "help", "exit": "quit", "q": "quit", "look": "table"}
_FOR_THE_SESSION = ("table", "log", "back", "undo", "quit")
_MOST_PICKS = 100


class Command(Exception):
    """The person wants something of the session, and not a move."""

    def __init__(self, name: str, words: Sequence[str]) -> None:
        self.name, self.words = name, words


class _Withdrawn(Exception):
    """The person has left a menu without choosing."""


class Asker:
    def __init__(self, painter: Painter, keeper: Keeper, record: Record, player: str) -> None:
        self._painter, self._screen, self._keeper = painter, painter.screen, keeper
        self._record, self._game, self._player = record, record.game, player
        self._menus, self._reader = Menus(painter, self._game, player), Reader(self._game)
        self._picks = [move for _, move in record.moves[questions.first_pick(record, player) :]]
        self._gathers = questions.gathers(self._game, player)
        self.menu: Menu = {}

    def ask(self, earlier: Menu | None) -> list[Move]:
        """Moves that are legal one after another. Raises Command, or EOFError."""
        self.menu = self._menus.main(earlier if self._picks else None)
        self._show()
        while True:
            try:
                if moves := self._answer(self._read(f"{self._player}> ")):
                    return moves
            except IllegalMove as refused:
                self._screen.refuse(str(refused))
            except _Withdrawn:
                self._show()

    # Showing the question

    def _show(self) -> None:
        game, screen = self._game, self._screen
        question = game.question(self._player) or {}
        verbs = list(dict.fromkeys(move.verb for move in questions.asked_moves(game, self._player)))
        what = "answer or pass" if question["kind"] == "answers" else listing(verbs, "or").replace("_", " ")
        line = f"{self._player}{', in secret' * (question['kind'] == 'sealed')}: {what}"
        if debt := questions.owed(game, self._player):
            line += f" {self._painter.looks.amount(debt)}{' more' * bool(self._picks)}"
        texts = {
            self._painter.looks.text("move", move.verb)
            for e in self.menu.values()
            for move in e.moves
            if card_of(move)
        }
        about = texts.pop() if len(texts) == 1 and question["kind"] != "answers" and not self._picks else ""
        about = self._painter.once(self._player, about)
        screen.show()
        if self._picks:
            self._tell_picks("Picked: ", self._picks)
        screen.show(Text.assemble((f"{line}.", "bold"), " ", (about, "dim")))
        self._menus.show(self.menu)
        tip = "`back` takes back a pick." if self._picks else "Pick several at once, as in `1 2`, or `all`."
        if (self._gathers or self._picks) and self._painter.once(self._player, tip):
            screen.show(tip, "dim")

    def _tell_picks(self, lead: str, moves: Sequence[Move]) -> None:
        cards = [card.name for card in map(card_of, moves) if card]
        known = self._painter.looks
        if len(cards) == len(moves) and len({move.verb for move in moves}) == 1:
            *most, last = self._painter.cards(cards)
            total = f" = {known.amount(known.worth(cards))}" * bool(known.unit and self._gathers)
            self._painter.row([*most, last + total], lead)
        else:
            self._screen.flow(map(self._menus.phrase, moves), lead, ", ")

    def _read(self, prompt: str) -> str:
        moves = self._game.legal_moves(self._player)
        commands = {name: what for name, (_, what) in help.COMMANDS.items()}
        return self._screen.read(
            prompt,
            self._player,
            lambda text: self._reader.completions(text, moves, commands, help.topics(self._game)),
        )[: limits.LINE_CHARACTERS]

    # Reading the answer

    def _answer(self, line: str) -> list[Move]:
        if not line:
            raise _Withdrawn
        if self._command(line, self.menu):
            return []
        if fold(line) in ("all", "/all"):
            moves = self._everything()
        elif _NUMBERS.fullmatch(line):
            groups = [self._entry(self.menu, number) for number in re.findall("[0-9]+", line)]
            moves = [self._narrow(group) for group in groups]
        else:
            return self._tried(self._typed(line))[0]
        moves, closes = self._tried(moves)
        if closes:
            self._confirm(moves)
        return moves

    def _entry(self, menu: Menu, number: str) -> Sequence[Move]:
        if int(number) not in menu:
            numbers = sorted(menu)
            whole = len(numbers) > 2 and len(numbers) == numbers[-1] - numbers[0] + 1
            choice = f"{numbers[0]} to {numbers[-1]}" if whole else listing(map(str, numbers), "or")
            raise IllegalMove(f"there is no {number} here: choose {choice}")
        return menu[int(number)].moves

    def _typed(self, line: str) -> list[Move]:
        """Each part between commas is read in the position that the earlier ones lead to."""
        parts = [part.split() for part in line.split(",") if part.strip()]
        if len(parts) > 1 and self._reader.is_title(self._reader.verb(line.split())[1]):
            parts = [line.split()]  # The comma belongs to a title.
        game, moves = self._game, list[Move]()
        for words in parts:
            if moves:
                game = self._after(self._imagined() if len(moves) == 1 else game, moves[-1], " ".join(words))
            verb, rest = self._reader.verb(words)
            if verb is None and _NUMBERS.fullmatch(words[0]):
                fits = self._within(self._entry(self.menu, words[0]), words[1:])
            else:
                fits = self._fits(game, verb or (moves[-1].verb if moves else None), rest)
            moves.append(self._narrow(fits))
        return moves

    def _fits(self, game: Game, verb: str | None, words: Sequence[str]) -> list[Move]:
        try:
            return self._reader.fits(game, self._player, verb, words)
        except IllegalMove as refused:
            if verb is None and refused.reason == "unknown":
                known = [*help.COMMANDS, *(move.verb for move in game.legal_moves(self._player))]
                meant = did_you_mean(nearest(words[0], known)) or ". `help` says what you can type"
                raise IllegalMove(f"there is no move or command called `{words[0][:40]}`{meant}") from None
            if words and words[0].isdigit():
                raise IllegalMove(f"{refused}. To pick from the menu, type only the number") from None
            raise

    def _within(self, moves: Sequence[Move], words: Sequence[str]) -> Sequence[Move]:
        """Those of some moves that further words pick out."""
        verb, rest = self._reader.verb(words)
        found = [move for move in moves if verb in (None, move.verb) and self._reader.mentions(rest, move)]
        if not found:
            raise IllegalMove(f"`{' '.join(words)[:40]}` is not one of the choices there")
        return found

    def _narrow(self, moves: Sequence[Move]) -> Move:
        while len(moves) > 1:
            menu = self._menus.narrower(moves)
            cards = set(map(card_of, moves))
            card = cards.pop() if len(cards) == 1 else None
            lead = self._painter.card(card.name, short=False) + ": " if card else Text()
            self._screen.show(Text.assemble(lead, ("Which?", "bold"), (" Enter goes back.", "dim")))
            self._menus.show(menu)
            moves = self._choose(menu, moves)
        return moves[0]

    def _choose(self, menu: Menu, moves: Sequence[Move]) -> Sequence[Move]:
        while True:
            line = self._read("Which> ")
            if fold(line) in ("", "back", "undo"):
                raise _Withdrawn
            try:
                if line.isascii() and line.isdigit() and len(line) < 7:
                    return self._entry(menu, line)
                if not self._command(line, menu):
                    return self._within(moves, line.split())
            except IllegalMove as refused:
                self._screen.refuse(str(refused))

    # Trying moves out. That is done in an imagined game, so that it tells no secret.

    def _imagined(self) -> Game:
        return self._game.imagine(self._player, len(self._record.moves))

    def _after(self, game: Game, move: Move, following: str) -> Game:
        after = game.copy()
        after.apply(self._player, move)
        same = (after.turn, after.depth) == (game.turn, game.depth) and self._player in after.to_act
        if not same or (self._gathers and not questions.is_pick(game, after, self._player)):
            raise IllegalMove(
                f"`{move}` ends this question, so `{following}` cannot follow. Nothing was done"
            )
        return after

    def _tried(self, moves: list[Move]) -> tuple[list[Move], bool]:
        """The moves if each can follow the last, and whether they close some picks without saying so."""
        if not moves or (len(moves) == 1 and not self._gathers):
            return moves, False
        game = self._imagined()
        with contextlib.suppress(RuleFailure):  # Only real play should report that.
            for move, following in itertools.pairwise(moves):
                game = self._after(game, move, following)
                try:
                    game.resolve(self._player, following)
                except IllegalMove as refused:
                    raise IllegalMove(f"after `{move}`, {refused}. Nothing was done") from None
            if (
                self._gathers
                and card_of(moves[-1])
                and moves[-1] in questions.asked_moves(game, self._player)
            ):
                return moves, not self._goes_on(game, moves[-1])
        return moves, False

    def _goes_on(self, game: Game, move: Move) -> bool:
        """Make a move in an imagined game, and say whether the picking goes on."""
        before = game.copy()
        try:
            game.apply(self._player, move)
        except RuleFailure:
            return False
        return questions.is_pick(before, game, self._player)

    def _everything(self) -> list[Move]:
        game, moves = self._imagined(), list[Move]()
        while self._gathers and len(moves) < _MOST_PICKS:
            move = next(filter(card_of, questions.asked_moves(game, self._player)), None)
            moves += [move] if move else []
            if not move or not self._goes_on(game, move):
                break
        if not moves:
            raise IllegalMove("`all` is for a question that takes several cards together")
        return moves

    def _confirm(self, moves: Sequence[Move]) -> None:
        picks = [*self._picks, *moves]
        self._tell_picks(f"{self._menus.phrase(Move(moves[-1].verb)).plain}: ", picks)
        while True:
            line = fold(self._screen.read("Enter confirms, `back` does not> ", self._player))
            if line in ("", "y", "yes", "ok", "1"):
                return
            if line in ("back", "undo", "n", "no"):
                raise _Withdrawn
            if not self._command(line, {}):
                self._screen.refuse("press Enter to confirm these picks, or type `back`")

    # Commands

    def _command(self, line: str, menu: Menu) -> bool:
        """Carry out the line if it is a command. A legal move of the same name comes first."""
        first, *words = line.removeprefix("/").split() or [""]
        name = _ALIASES.get(fold(first), fold(first))
        verbs = {fold(move.verb) for move in self._game.legal_moves(self._player)}
        if name not in help.COMMANDS or name == "all" or (fold(first) in verbs and line[0] != "/"):
            return False
        if name in _FOR_THE_SESSION:
            raise Command(name, words)
        if name in ("help", "why") and words and words[-1] in map(str, menu):
            move = menu[int(words[-1])].moves[0]
            words[-1] = move.arguments[0].name if card_of(move) else move.verb
        if name == "help" and words:
            help.topic(self._painter, self._game, self._player, words)
        elif name == "help":
            help.commands(self._painter)
        elif name == "rules":
            help.rules(self._painter, self._game, words)
        elif name == "why" and [fold(word) for word in words[:1]] == ["not"]:
            self._painter.reasons(why.why_not(self._record, self._player, words[1:]))
        elif name == "why":
            self._painter.reasons(why.why(self._record, self._player, " ".join(words)))
        elif name == "hint":
            self._hint()
        elif words:
            self._keeper.save_as(line.split(None, 1)[1])
        else:
            self._keeper.tell()
        return True

    def _hint(self) -> None:
        """The bot sits in an imagined game, so it knows what the person knows."""
        game, moves = self._imagined(), list[Move]()
        bot = make_bot(base.DEFAULT, chance.derive(self._record.seed, len(self._record.moves)))
        while len(moves) < _MOST_PICKS:
            moves.append(game.resolve(self._player, bot.choose(Seat(game, self._player))))
            if not self._gathers or not self._goes_on(game, moves[-1]):
                break
        numbers = [str(n) for move in moves for n, entry in self.menu.items() if move in entry.moves]
        where = Text.assemble((f"({' '.join(numbers)})", "dim"))
        phrases = list(map(self._menus.phrase, moves))
        self._screen.flow(
            [*phrases[:-1], Text.assemble(phrases[-1], " ", where)], f"The {base.DEFAULT} bot would: ", ", "
        )
