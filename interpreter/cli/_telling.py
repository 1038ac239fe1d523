"""Tells a game on standard output, in words or as JSON Lines."""

from __future__ import annotations

import argparse
import json
from typing import Any

from interpreter.cli._common import add_language, say
from interpreter.game import Game, Happening
from interpreter.looks import looks
from interpreter.play.results import results_line
from interpreter.translation import ENGLISH


def add_telling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trace", action="store_true", help="show the stack, and the rule and line behind everything"
    )
    parser.add_argument("--json", action="store_true", help="write JSON Lines")
    add_language(parser)


class Teller:
    """In words it tells what the viewer sees, or a spectator. A trace, and JSON, tell everything."""

    def __init__(self, trace: bool = False, as_json: bool = False, viewer: str | None = None) -> None:
        self._trace, self._json, self._viewer = trace, as_json, viewer
        self._before: Game | None = None

    def begin(self, game: Game, seed: int) -> None:
        teams, language = game.view(None)["teams"], game.rules.language
        heading = {"game": language.text(game.rules.title), "seed": seed}
        if self._json:
            start = {"kind": "start", "game": game.rules.title, "players": game.players, "seed": seed}
            _write(start | ({"teams": teams} if teams else {}))
        elif teams:
            sides = f" {language.tr('against')} ".join(map(language.listing, teams))
            say(language.tr("{game}: {teams} (seed {seed})", teams=sides, **heading))
        else:
            names = language.listing(game.players)
            say(language.tr("{game}, between {names} (seed {seed})", names=names, **heading))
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
        else:
            self._narrate(game)
        if results := results_line(game):
            say(results)

    def _narrate(self, game: Game) -> None:
        told = [each for each in game.story.told_to(self._viewer) if each.kind not in ("window", "move")]
        if not told and self._before is not None and (line := _unspoken(self._before, game, self._viewer)):
            told = [Happening("say", line)]
        for happening in told:
            say(f"  {happening.text}" if happening.kind == "say" else f"\n{happening.text}")
        self._before = game.copy()


def _unspoken(before: Game, after: Game, viewer: str | None) -> str | None:
    """The text of a move that the rules have no sentence for, unless it is a pick or a bare verb."""
    made = next(each for each in after.story.in_full() if each.kind == "move")
    move = before.resolve(made.player or "", made.text)
    own = any(each.kind == "move" for each in after.story.told_to(viewer))
    picks = before.pending and (before.pending.sealed or before.pending.picks is not None)
    if not own and (not move.arguments or picks):
        return None
    language = after.rules.language
    verb, words = move.verb, [str(each) for each in move.arguments]
    if language is not ENGLISH:  # The names that are typed are English, so titles stand for them.
        verb = language.name("move", verb)
        words = [looks(after.rules).word(each.kind, each.name) for each in move.arguments]
    pairs = zip(move.arguments, words, strict=True)
    told = (
        word if own or each.kind != "card" or each.place else language.tr("(a card)") for each, word in pairs
    )
    return " ".join([f"{made.player}{language.tr(':')}", verb, *told])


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
        record |= {"winners": game.winners, "results": game.results, "out": game.view(None)["out"]}
    return record


def _write(record: dict[str, Any]) -> None:
    print(json.dumps(record))
