"""Keeps the game saved, and says so when it cannot."""

from __future__ import annotations

import contextlib
import os

from interpreter.play import saves
from interpreter.play.record import Record
from interpreter.play.saves import SaveFile
from interpreter.scenarios.writing import INDENT, move_line
from interpreter.terminal.screen import Screen
from rulelang.diagnostics import printable
from rulelang.shell import command_line


def _offer(*words: str) -> None:
    """A command to paste, which must not be wrapped."""
    print(printable(f"  {command_line(['rulelang', *words])}"))


class Autosave:
    def __init__(self, screen: Screen, record: Record, file: SaveFile, lang: str | None = None) -> None:
        """`lang` is the command's `--lang`, for the commands that it offers."""
        self._language, self._options = record.game.rules.language, ["--lang", lang] if lang else []
        self._screen, self._record, self.file = screen, record, file
        self.trouble: str | None = None  # Why the last write failed.
        self._written = False

    def write(self) -> None:
        """Never raises for the disk: play goes on, and the next write tries again."""
        wanted = self.file.path
        try:
            self.file.write(self._record)
        except OSError as failure:
            self.trouble = f"`{wanted}`{self._language.tr(':')} {saves.why_unsaved(failure, self._language)}"
            return
        unnamed = not self._written and wanted.parent == saves.folder()
        self.trouble, self._written = None, True
        if self.file.path != wanted and not unnamed:
            self._screen.show(
                self._language.tr(
                    "`{path}` is left as it is. This game is saved as `{name}`.",
                    path=wanted,
                    name=self.file.path.name,
                )
            )

    def warn(self) -> None:
        if self.trouble:
            self._screen.refuse(
                self._language.tr(
                    "The game cannot be saved in {trouble}. Make room, or `save FILE` somewhere else.",
                    trouble=self.trouble,
                )
            )

    def save_as(self, name: str) -> None:
        file = SaveFile.called(name.strip("\"'"), self._record.game.rules)
        path, language = file.path, self._language
        if os.path.abspath(path) == os.path.abspath(self.file.path):
            return self.tell()
        if os.path.lexists(path):
            return self._screen.refuse(
                language.tr("`{path}` exists already, and is left as it is: choose another name", path=path)
            )
        try:
            file.write(self._record)
        except (OSError, ValueError) as failure:
            problem = saves.why_unsaved(failure, language)
            return self._screen.refuse(
                language.tr("`{path}` cannot be written: {problem}", path=path, problem=problem)
            )
        self.file = file
        self.tell()

    def tell(self) -> None:
        self.write()
        self.warn()
        if not self.trouble:
            print(
                printable(
                    self._language.tr("The game is saved after every move, in {path}", path=self.file.path)
                )
            )

    def write_failure(self, player: str, move: str) -> None:
        with contextlib.suppress(OSError):
            path = self.file.write_failure(self._record, player, move)
            self._screen.show(self._language.tr("To see the failure again:"))
            _offer("test", str(path))

    def close(self) -> bool:
        """Say how to come back to the game. If it cannot be saved, print what the save lacks."""
        self.write()
        record, path, language = self._record, str(self.file.path), self._language
        if not self.trouble:
            latest = not record.game.over and self.file.path == saves.latest(unfinished=True)
            print(printable(language.tr("The game is saved in {path}", path=path)))
            self._screen.show(
                language.tr("To see the game again:") if record.game.over else language.tr("To go on:")
            )
            _offer(
                *(["replay"] if record.game.over else ["play", "--resume"]),
                *[path] * (not latest),
                *self._options,
            )
            return True
        self._screen.refuse(language.tr("The game could not be saved in {trouble}", trouble=self.trouble))
        if (kept := self.file.moves_saved(record)) is not None:
            self._screen.show(
                language.tr("That file has the game so far. Add these lines to its end for the rest:")
            )
            print(printable("\n".join(INDENT + move_line(*each) for each in record.moves[kept:])))
        else:
            self._screen.show(
                language.tr("To keep it, copy these lines to the end of a file with the same rules:")
            )
            print(printable(record.scenario()))
        return False
