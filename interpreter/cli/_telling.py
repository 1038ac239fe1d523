"""Tells a game on standard output, in words or as JSON Lines."""

from __future__ import annotations

import json
from typing import Any

from interpreter.cli._common import say
from interpreter.game import Game
from interpreter.story import Happening
from rulelang.diagnostics import listing


class Teller:
    """In words it tells what a spectator sees. A trace, and JSON, tell everything."""

    def __init__(self, trace: bool = False, as_json: bool = False) -> None:
        self._trace, self._json = trace, as_json
        self._sealed = False

    def begin(self, game: Game, seed: int) -> None:
        if self._json:
            _write({"kind": "start", "game": game.rules.title, "players": game.players, "seed": seed})
        else:
            say(f"{game.rules.title}, between {listing(game.players)} (seed {seed})")
        self.tell(game)

    def tell(self, game: Game) -> None:
        """Tell the last move of a game."""
        everything = game.story.in_full()
        if self._json:
            for happening in everything:
                _write(_record(game, happening))
            return
        if self._trace:
            for happening in everything:
                say(_traced(happening))
            return
        told = [each for each in game.story if each.kind != "window"]
        if not told and not self._sealed:
            # The rules have no sentence for this move, so it speaks for itself, unless it is a bare verb.
            told = [
                Happening("say", f"{h.player}: {h.text}")
                for h in everything
                if h.kind == "move" and " " in h.text
            ]
        for happening in told:
            say(f"  {happening.text}" if happening.kind == "say" else f"\n{happening.text}")
        self._sealed = not game.over and game.view(None)["question"]["kind"] == "sealed"


def _traced(happening: Happening) -> str:
    if happening.kind in ("turn", "end"):
        return f"\n{happening.text}"
    if happening.kind == "move":
        return f"{happening.player}: {happening.text}"
    if happening.kind == "window":
        return f"    answers to {happening.text} are open"
    source = f"({happening.part}, {happening.pos.brief})" if happening.pos else ""
    if happening.kind == "say":
        return f"  {happening.text}  {source}"
    return f"    [{' > '.join(happening.stack)}] {happening.text}  {source}"


def _record(game: Game, happening: Happening) -> dict[str, Any]:
    record: dict[str, Any] = {"kind": happening.kind, "text": happening.text}
    if happening.player:
        record["player"] = happening.player
    if happening.pos:
        record |= {"part": happening.part, "file": happening.pos.source.name, "line": happening.pos.line}
    if happening.kind == "trace":
        record["stack"] = happening.stack
    if happening.kind == "end":
        record["winners"] = game.winners
    return record


def _write(record: dict[str, Any]) -> None:
    print(json.dumps(record))
