"""What a client sends: one JSON object to a message, none of which is trusted."""

from __future__ import annotations

import json
from typing import Any, TypeVar

T = TypeVar("T")
_KINDS: dict[type, str] = {
    str: "a text",
    int: "a whole number",
    bool: "true or false",
    dict: "an object",
    list: "a list",
}


class Refused(Exception):
    """A request that was not carried out. The message is for the person who made it."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message)
        self.message = message  # Unlike `str(self)`, it stays a `Phrase` if it is one.


class Message:
    def __init__(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise Refused("A message is a JSON object.")
        self._fields: dict[str, Any] = fields

    @classmethod
    def parse(cls, text: str) -> Message:
        try:
            fields = json.loads(text)
            json.dumps(fields, ensure_ascii=False).encode()  # JSON lets half a surrogate pair through.
        except (ValueError, RecursionError):
            raise Refused("A message is a JSON object.") from None
        return cls(fields)

    def has(self, key: str) -> bool:
        return self._fields.get(key) is not None

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self._fields[key] if self.has(key) else default
        if type(value) is not kind:
            raise Refused(f"`{key}` must be {_KINDS[kind]}.")
        return value

    def each(self, key: str, kind: type[T], most: int) -> list[T]:
        values = self._fields.get(key, [])
        if not isinstance(values, list) or len(values) > most or any(type(v) is not kind for v in values):
            raise Refused(f"`{key}` must be a list of at most {most}, each {_KINDS[kind]}.")
        return values

    def seconds(self, key: str, default: float, most: float) -> float:
        value = self._fields[key] if self.has(key) else default
        if type(value) not in (int, float) or not 0 <= value <= most:
            raise Refused(f"`{key}` must be a number of seconds from 0 to {most}.")
        return float(value)
