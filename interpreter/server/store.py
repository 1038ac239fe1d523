"""A server's folder of tables: a saved game and a plan for each, its token and drafts."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path

from attrs import asdict

from interpreter.play import saves
from interpreter.server.messages import Refused
from interpreter.server.plans import TablePlan, new_token, plan_as_stored
from interpreter.server.workshop.drafts import DraftStore
from rulelang.diagnostics import misuse
from rulelang.files import writing

_PLAN = ".table.json"


def default_folder(port: int) -> Path:
    """A link names its port, so the tables that it could lead to are those of that port."""
    return saves.folder() / f"port-{port}"


def _write(path: Path, text: str) -> None:
    """These files hold tokens, so they are for this user alone to read."""
    writing.replace(path, text.encode("utf-8"), 0o600)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.drafts = DraftStore(self.folder / "drafts")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite's lock works on every system, and ends with the process however that ends.
        try:
            self._lock = sqlite3.connect(folder / ".lock", timeout=0, check_same_thread=False)
            self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as failure:
            cause = "another server keeps its tables there" if "locked" in str(failure) else failure
            raise misuse(f"cannot use `{folder}`: {cause}. Give another folder with `--saves`") from None

    def host_token(self) -> str:
        path = self.folder / "host.token"
        token = path.read_text(encoding="utf-8", errors="replace").strip() if path.exists() else ""
        if len(token) < len(new_token()) or not token.isascii():
            _write(path, token := new_token())
        return token

    def plans(self, warn: Callable[[str], None]) -> list[TablePlan]:
        """Oldest first. A damaged one is left as it is."""
        found = []
        for path in self.folder.glob(f"*{_PLAN}"):
            try:
                plan = plan_as_stored(json.loads(path.read_text(encoding="utf-8")))
                if path != self._path(plan):
                    raise Refused("It has been renamed.")
                found.append(plan)
            except (OSError, ValueError, Refused) as failure:
                warn(f"{path}: warning: this table cannot be opened: {failure}")
        return sorted(found, key=lambda plan: plan.opened)

    def keep(self, plan: TablePlan) -> None:
        _write(self._path(plan), json.dumps(asdict(plan), indent=2))

    def forget(self, plan: TablePlan) -> None:
        """The saved game stays."""
        self._path(plan).unlink(missing_ok=True)

    def close(self) -> None:
        self._lock.close()

    def _path(self, plan: TablePlan) -> Path:
        return self.folder / f"{plan.key}{_PLAN}"
