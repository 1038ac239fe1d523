"""The workshop's texts, kept as rules files beside the saved games. No request makes one lose a text."""

from __future__ import annotations

import hashlib
import itertools
import re
import threading
from pathlib import Path

from attrs import field, frozen

from interpreter.server import limits
from interpreter.server.messages import Refused
from interpreter.server.workshop.variant import is_plain_name
from rulelang.files import lookup, reading, writing
from rulelang.source import fold

_LONGEST_STEM = 80


def _as_in_a_text_area(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


@frozen
class RulesDraft:
    name: str
    text: str = field(converter=_as_in_a_text_area)

    @property
    def revision(self) -> str:
        return hashlib.blake2b(self.text.encode(), digest_size=12).hexdigest()


@frozen
class Edit:
    """A text that a page wants kept."""

    name: str
    text: str = field(converter=_as_in_a_text_area)
    base: str | None  # The revision that was edited; None for a new draft.
    writer: str  # The same for all the edits that one page makes to one draft.
    number: int  # It grows with each of them.


class DraftStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        # Each writer's last edit, since a page may not have heard the reply: its number and what came of it.
        self._written: dict[str, tuple[int, RulesDraft]] = {}

    def all(self) -> list[RulesDraft]:
        """The one that was edited last comes first."""
        with self._lock:
            paths = sorted(self._paths().values(), key=lambda path: -path.stat().st_mtime_ns)
            return [_read(path) for path in paths]

    def get(self, name: str) -> RulesDraft:
        with self._lock:
            return _read(self._path(name))

    def save(self, edit: Edit) -> RulesDraft:
        """If the draft has changed since the edit's base, both texts stay: the edit takes a new name."""
        with self._lock:
            number, last = self._written.get(edit.writer, (-1, None))
            if last and edit.number <= number:
                return last
            name = last.name if last else edit.name if is_plain_name(edit.name) else "my.rules"
            path = self._paths().get(fold(name))
            stored = _read(path) if path else None
            if stored and stored.text == edit.text:
                draft = stored
            elif path and stored and (stored == last or stored.revision == edit.base):
                writing.replace(path, edit.text.encode())
                draft = RulesDraft(stored.name, edit.text)
            elif len(self._paths()) >= limits.DRAFTS:
                raise Refused(f"There are {limits.DRAFTS} drafts, which is the limit. Delete one first.")
            else:
                self.folder.mkdir(exist_ok=True)
                path = _free_path(self.folder, name)
                writing.create(path, edit.text.encode())
                draft = RulesDraft(path.name, edit.text)
            self._written[edit.writer] = edit.number, draft
            return draft

    def rename(self, name: str, new_name: str) -> None:
        with self._lock:
            path = self._path(name)
            if self._paths().get(fold(new_name), path) != path:
                raise Refused(f"There is already a draft called {new_name}.")
            path.rename(self.folder / new_name)
            self._forget(name)

    def delete(self, name: str) -> None:
        """It goes to the folder `deleted`."""
        with self._lock:
            path, deleted = self._path(name), self.folder / "deleted"
            deleted.mkdir(exist_ok=True)
            path.rename(_free_path(deleted, path.name))
            self._forget(name)

    def _forget(self, name: str) -> None:
        self._written = {key: last for key, last in self._written.items() if fold(last[1].name) != fold(name)}

    def _paths(self) -> dict[str, Path]:
        """By folded name, since some file systems ignore letter case."""
        paths = self.folder.iterdir() if self.folder.is_dir() else ()
        return {fold(path.name): path for path in paths if is_plain_name(path.name) and path.is_file()}

    def _path(self, name: str) -> Path:
        if path := self._paths().get(fold(name)):
            return path
        raise Refused(f"There is no draft called {name} any more.")


def _read(path: Path) -> RulesDraft:
    try:
        text = path.read_bytes().decode("utf-8")
    except UnicodeDecodeError:  # Another editor has saved it.
        text = reading.read(path).text
    return RulesDraft(path.name, text)


def _free_path(folder: Path, name: str) -> Path:
    taken = {fold(path.name) for path in folder.iterdir()}
    stem = re.sub(r" [0-9]+$", "", lookup.stem(Path(name)) or name)[:_LONGEST_STEM]
    names = itertools.chain([name], (f"{stem} {number}.rules" for number in itertools.count(2)))
    return folder / next(each for each in names if fold(each) not in taken)
