"""Asks one person one question, until they give moves or a command that changes the game."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rich.text import Text

from interpreter.bots.base import default_for, learners
from interpreter.errors import IllegalMove
from interpreter.game import Game, Move
from interpreter.game.refusals import for_player
from interpreter.play.record import Record
from interpreter.terminal import help, questions, why
from interpreter.terminal.autosave import Autosave
from interpreter.terminal.drawing import Painter
from interpreter.terminal.dry_run import DryRun
from interpreter.terminal.menu import Menu, Menus, card_of
from interpreter.terminal.typed import MoveReader
from rulelang import limits
from rulelang.diagnostics import nearest
from rulelang.source import fold

_NUMBERS = re.compile(r"[0-9]{1,6}(?:[\s,]+[0-9]{1,6})*,?")
_ALIASES = {"?": "help", "exit": "quit", "q": "quit", "look": "table"}
_FOR_THE_SESSION = ("table", "log", "back", "undo", "quit")


class Command(Exception):
    """Raised for a command that the session must carry out, such as `undo` or `quit`."""

    def __init__(self, name: str, words: Sequence[str]) -> None:
        self.name, self.words = name, words


class _Withdrawn(Exception):
    """The person has left a menu without choosing."""


class Asker:
    def __init__(self, painter: Painter, autosave: Autosave, record: Record, player: str) -> None:
        self._painter, self._screen, self._autosave = painter, painter.screen, autosave
        self._record, self._game, self._player = record, record.game, player
        self._language = painter.language
        self._menus, self._reader = Menus(painter, self._game, player), MoveReader(self._game)
        self._picks = [move for _, move in record.moves[questions.first_pick(record, player) :]]
        self._dry_run = DryRun(self._game, player, len(record.moves))
        self._menu = self._menus.main()

    def ask(self) -> list[Move]:
        """Moves that are legal one after another. Raises Command, or EOFError."""
        self._show()
        while True:
            try:
                if moves := self._answer(self._read(f"{self._player}> ")):
                    return moves
            except IllegalMove as refused:
                self._screen.refuse(for_player(refused))
            except _Withdrawn:
                self._show()

    # Showing the question

    def _show(self) -> None:
        game, screen = self._game, self._screen
        question = game.question(self._player) or {}
        language = self._language
        secret = language.tr("{moves}, in secret", moves="")
        what = question.get("prompt", language.tr("answer or pass")).removesuffix(secret).removesuffix(".")
        line = f"{self._player}{secret * (question['kind'] == 'sealed')}{language.tr(':')} {what}"
        if game.pending and not game.pending.prompt and (debt := questions.owed(game, self._player)):
            amount = self._painter.looks.amount(debt)
            line += " " + (language.tr("{amount} more", amount=amount) if self._picks else amount)
        line += "." * (line[-1] not in "?!")
        texts = {
            self._painter.looks.text("move", move.verb)
            for e in self._menu.values()
            for move in e.moves
            if card_of(move)
        }
        about = texts.pop() if len(texts) == 1 and question["kind"] != "answers" and not self._picks else ""
        about = self._painter.once(self._player, about)
        screen.show()
        if self._picks:
            self._tell_picks(language.tr("Picked:") + " ", self._picks)
        screen.show(Text.assemble((line, "bold"), " ", (about, "dim")))
        self._menus.show(self._menu)
        tip = (
            language.tr("`back` takes back a pick.")
            if self._picks
            else language.tr("Pick several at once, as in `1 2`.")
        )
        if (self._dry_run.gathers or self._picks) and self._painter.once(self._player, tip):
            screen.show(tip, "dim")

    def _tell_picks(self, lead: str, moves: Sequence[Move]) -> None:
        moves = [move for move in moves if move.arguments] or moves
        cards = [card.name for card in map(card_of, moves) if card]
        known = self._painter.looks
        if len(cards) == len(moves) and len({move.verb for move in moves}) == 1:
            *most, last = self._painter.cards(cards)
            total = f" = {known.amount(known.worth(cards))}" * bool(known.unit and self._dry_run.gathers)
            self._painter.row([*most, last + total], lead)
        else:
            self._screen.flow(map(self._menus.phrase, moves), lead, ", ")

    def _read(self, prompt: str) -> str:
        moves = self._game.legal_moves(self._player)
        commands = {name: self._language.text(what) for name, (_, what) in help.COMMANDS.items()}
        return self._screen.read(
            prompt,
            self._player,
            lambda text: self._reader.completions(text, moves, commands, help.topics(self._game)),
        )[: limits.LINE_CHARACTERS]

    # Reading the answer

    def _answer(self, line: str) -> list[Move]:
        if not line:
            raise _Withdrawn
        if self._command(line, self._menu):
            return []
        if fold(line) in ("all", "/all"):
            moves = self._dry_run.everything()
        elif _NUMBERS.fullmatch(line):
            groups = [self._entry(self._menu, number) for number in re.findall("[0-9]+", line)]
            moves = [self._narrow(group) for group in groups]
        else:
            return self._typed(line)
        self._dry_run.check(moves)
        if self._dry_run.closes(moves):
            self._confirm(moves)
        return moves

    def _entry(self, menu: Menu, number: str) -> Sequence[Move]:
        if int(number) not in menu:
            language = self._language
            span = language.tr("{first} to {last}", first=min(menu), last=max(menu))
            choice = span if len(menu) > 2 else language.listing(map(str, sorted(menu)), "or")
            raise IllegalMove(
                language.tr("there is no {number} here: choose {numbers}", number=number, numbers=choice)
            )
        return menu[int(number)].moves

    def _typed(self, line: str) -> list[Move]:
        """Each part between commas is read in the position that the earlier ones lead to."""
        parts = [part.split() for part in line.split(",") if part.strip()]
        if len(parts) > 1 and self._reader.is_title(self._reader.verb(line.split())[1]):
            parts = [line.split()]  # The comma belongs to a title.
        game, moves = self._game, list[Move]()
        for words in parts:
            if moves:
                game = self._dry_run.after(moves, " ".join(words))
            verb, rest = self._reader.verb(words)
            if verb is None and _NUMBERS.fullmatch(words[0]):
                fits, sure = self._within(self._entry(self._menu, words[0]), words[1:]), True
            else:
                fits, sure = self._fits(game, verb or (moves[-1].verb if moves else None), rest)
            moves.append(self._narrow(fits, sure))
        self._dry_run.check(moves)
        return moves

    def _fits(self, game: Game, verb: str | None, words: Sequence[str]) -> tuple[list[Move], bool]:
        try:
            return self._reader.fits(game, self._player, verb, words)
        except IllegalMove as refused:
            language, reason = self._language, for_player(refused)
            if verb is None and refused.reason == "unknown":
                known = [*help.COMMANDS, *(move.verb for move in game.legal_moves(self._player))]
                advice = language.did_you_mean(nearest(words[0], known))
                advice = advice or f". {language.tr('`help` says what you can type')}"
                reason = (
                    language.tr("there is no move or command called `{name}`", name=words[0][:40]) + advice
                )
            elif game is not self._game:
                raise self._dry_run.nothing_done(reason) from None
            elif words and words[0].isdigit():
                reason = language.tr("{reason}. To pick from the menu, type only the number", reason=reason)
            raise IllegalMove(reason) from None

    def _within(self, moves: Sequence[Move], words: Sequence[str]) -> Sequence[Move]:
        """Narrow a menu entry's moves down by the words that were typed after its number."""
        verb, rest = self._reader.verb(words)
        shared = {each for each in moves[0].arguments if all(each in move.arguments for move in moves)}
        apt = [move for move in moves if verb in (None, move.verb)]
        own = {move: Move(move.verb, tuple(a for a in move.arguments if a not in shared)) for move in apt}
        found = [move for move in apt if self._reader.mentions(rest, own[move])]
        found = found or [move for move in apt if self._reader.mentions(rest, move)]
        if not found:
            typed = " ".join(words)[:40]
            raise IllegalMove(self._language.tr("`{words}` is not one of the choices there", words=typed))
        return found

    def _narrow(self, moves: Sequence[Move], sure: bool = True) -> Move:
        while len(moves) > 1 or not sure:
            menu = self._menus.narrower(moves)
            cards = set(map(card_of, moves))
            card = cards.pop() if len(cards) == 1 < len(moves) else None
            lead = self._painter.card(card.name, short=False) + ": " if card else Text()
            self._screen.show(
                Text.assemble(
                    lead,
                    (
                        self._language.tr("Which?")
                        if len(moves) > 1
                        else self._language.tr("Do you mean this?"),
                        "bold",
                    ),
                    (" " + self._language.tr("Enter goes back."), "dim"),
                )
            )
            self._menus.show(menu)
            moves, sure = self._choose(menu, moves), True
        return moves[0]

    def _choose(self, menu: Menu, moves: Sequence[Move]) -> Sequence[Move]:
        while True:
            line = self._read(self._language.tr("{player}, which", player=self._player) + "> ")
            if fold(line) in ("", "back", "undo"):
                raise _Withdrawn
            try:
                if line.isascii() and line.isdigit() and len(line) < 7:
                    return self._entry(menu, line)
                if not self._command(line, menu):
                    return self._within(moves, line.split())
            except IllegalMove as refused:
                self._screen.refuse(for_player(refused))

    def _confirm(self, moves: Sequence[Move]) -> None:
        picks = [*self._picks, *moves]
        self._tell_picks(f"{self._menus.phrase(Move(moves[-1].verb)).plain}: ", picks)
        while True:
            line = fold(
                self._screen.read(
                    self._language.tr("Press Enter to confirm, or type `back`") + "> ", self._player
                )
            )
            if line in ("", "y", "yes", "ok", "1", fold(self._language.tr("yes"))):
                return
            if line in ("back", "undo", "n", "no", fold(self._language.tr("no"))):
                raise _Withdrawn
            if not self._command(line, {}):
                self._screen.refuse(self._language.tr("press Enter to confirm these picks, or type `back`"))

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
            self._autosave.save_as(line.split(None, 1)[1])
        else:
            self._autosave.tell()
        return True

    def _hint(self) -> None:
        self._screen.busy(self._language.tr("The bot is thinking…"))
        seated = learners([*self._record.bots.values()])
        bot = next(iter(seated), None) or default_for(self._game.rules, len(self._game.players))
        moves = self._dry_run.hint(bot)
        numbers = {entry.moves: str(number) for number, entry in self._menu.items()}
        keys = [numbers.get((move,)) for move in moves]
        line = " ".join(filter(None, keys)) if all(keys) else ", ".join(moves)
        self._screen.flow(
            map(self._menus.phrase, moves), self._language.tr("The {name} bot would:", name=bot) + " ", ", "
        )
        self._screen.show(self._language.tr("To do that, type: {line}", line=line), "dim")
