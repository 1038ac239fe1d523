"""The languages that a server offers, and what a seat is sent in one of them."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import Factory, define

from interpreter.game import Game, Rules
from interpreter.server.beats import Line
from interpreter.server.phrases import in_language
from interpreter.translation import ENGLISH, Language, files
from rulelang.diagnostics import RulesError

_log = logging.getLogger("rulelang.serve")
_WEIGHT = re.compile(r";\s*q=([01](?:\.[0-9]{1,3})?)")
_MOST_ACCEPTED = 1000  # Characters of an Accept-Language header.


class Languages:
    def __init__(self, served: Rules | None = None, chosen: str | None = None) -> None:
        """`served` and `chosen` are the rules and the `--lang` of the command line."""
        loaded = [served.loaded] if served else []
        codes = [*files.shipped_codes(), *files.codes_beside(*loaded)]
        self.offered = {"en": ENGLISH} | {
            each.code: each for each in (files.load(code, *loaded) for code in codes)
        }
        self._chosen = files.load(chosen, *loaded) if chosen else None
        if self._chosen:
            self.offered[self._chosen.code] = self._chosen
        self.names = {code: files.own_name(code) for code in self.offered}

    def get(self, code: str) -> Language:
        return self.offered.get(code, ENGLISH)

    def for_browser(self, picked: str, accepted: str) -> Language:
        """The player's own pick comes first, then the host's, and then the browser's Accept-Language."""
        if found := self.offered.get(picked) or self._chosen:
            return found
        ranges = accepted[:_MOST_ACCEPTED].split(",")
        weights = {each.partition(";")[0].strip(): float([*_WEIGHT.findall(each), 1][0]) for each in ranges}
        for tag in sorted(filter(weights.get, weights), key=lambda tag: -weights[tag]):
            if found := self.offered.get(tag) or self.offered.get(files.base_code(tag)):
                return found
        return ENGLISH


def translated(rules: Rules, language: Language, own_files: Sequence[str]) -> Rules:
    """A table's rules in a language, with the files of any house rule that was chosen in the lobby."""
    try:
        return rules.with_language(files.extended(language, [*map(Path, own_files)]))
    except RulesError as failure:
        _log.warning("%s", failure)
        return rules.with_language(language)


@define
class Retelling:
    """One seat's story and position in a language. It rests on that seat's own story and view alone."""

    rules: Rules
    viewer: str
    lines: list[Line] = Factory(list)  # One for each English line.
    _texts: list[str] = Factory(list)
    _read: int = 0  # The positions whose stories are in `_texts`.

    def catch_up(self, positions: Sequence[Game], lines: Sequence[Line]) -> None:
        while len(self._texts) < len(lines):
            story = positions[self._read].told_by(self.rules).story.told_to(self.viewer)
            self._texts += [each.text for each in story if each.kind not in ("window", "move")]
            self._read += 1
        self.lines += [lines[at] | {"text": self._texts[at]} for at in range(len(self.lines), len(lines))]

    def words(self, game: Game, picture: dict[str, Any]) -> dict[str, Any]:
        """The parts of a picture that have words in them."""
        view = game.told_by(self.rules).view(self.viewer)
        return {
            "view": picture["view"] | {"stack": view["stack"], "question": view["question"]},
            "asked": picture["asked"] and picture["asked"] | {"prompt": view["question"]["prompt"]},
            "trouble": picture["trouble"] and in_language(picture["trouble"], self.rules.language),
        }
