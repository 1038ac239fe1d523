"""Pages that the workshop has made for the host to read or print."""

from __future__ import annotations

from interpreter.server.plans import new_token

_MOST_KEPT = 16


class Pages:
    """The latest few, each at a link that cannot be guessed."""

    def __init__(self) -> None:
        self._pages: dict[str, str] = {}

    def add(self, html: str) -> str:
        key = new_token()
        self._pages = dict([*self._pages.items(), (key, html)][-_MOST_KEPT:])
        return f"/pages/{key}"

    def get(self, key: str) -> str | None:
        return self._pages.get(key)
