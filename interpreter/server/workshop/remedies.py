"""What the page can offer beside a problem: an edit that mends it, or a place to start from."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from interpreter.errors import IllegalMove
from interpreter.scenarios import Runner
from interpreter.scenarios.runner import Outcome
from interpreter.server import problems
from interpreter.server.workshop import starting
from interpreter.server.workshop.variant import Variant, extends_line
from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, nearest
from rulelang.editor.fixing import quick_fix
from rulelang.editor.outline import outline
from rulelang.parsing.indentation import indent_of
from rulelang.parsing.parser import parse
from rulelang.parsing.tokens import OPENERS
from rulelang.source import Pos

Data = dict[str, Any]
_CODE = re.compile(r"[={}\[\]|_#]|\w\(|\w\.\w")  # What no sentence has.
_CALLED = re.compile(r"""(?:called|named) ["“]?([^\W\d]\w*(?: [A-Z]\w*)*)|\bcard ["“]([^"”]+)["”]""")
_WORDS_IN_A_SENTENCE = 5  # With so many, a line is English even if it starts as a declaration does.
_COMMAND = re.compile(r"`rulelang explain [^`]*`[^.]*\.")  # The page has no terminal.
_MOST_SENTENCES = 5


def _fix(label: str, first: int, last: int, lines: Sequence[str]) -> Data:
    """An edit that puts `lines` in the place of the lines from `first` to `last`."""
    return {"label": label, "first": first, "last": last, "lines": list(lines)}


def no_game(variant: Variant) -> Data:
    line = extends_line(variant.game, variant.folder)
    problem = Diagnostic(Pos(variant.source), "the first line must say which game this changes")
    fix = _fix(f"Add `{line}`", 1, 0, [line])
    return problems.as_data([problem], variant.folder)[0] | {"fixes": [fix], "detail": ""}


def with_remedies(found: Sequence[Diagnostic], variant: Variant) -> list[Data]:
    data, wishes = problems.as_data(found, variant.folder), _wishes(variant) if found else {}
    for problem, each in zip(found, data, strict=True):
        pos, each["fixes"] = problem.pos, []
        each["detail"] = _COMMAND.sub("The tabs Reference and Source have examples.", each["detail"])
        if not pos or pos.source.name != variant.source.name:
            continue
        if fix := quick_fix(problem):
            line = pos.source_line
            mended = line[: pos.column - 1] + fix[1] + line[pos.column - 1 + pos.width :]
            each["fixes"].append(_fix(fix[0], pos.line, pos.line, [mended]))
        if wish := wishes.pop(pos.line, None):
            each |= _nearest(variant, pos, *wish)
    return data


def _wishes(variant: Variant) -> dict[int, tuple[str, str]]:
    """By line, words that say what is wanted but do nothing, with the title of any card that they are in."""
    source, found = variant.source, {}
    parse(source, errors := list[Diagnostic]())
    for pos in (each.pos for each in errors if each.pos):
        line = pos.source_line
        if len(line.split()) > 1 and not _CODE.search(line) and not (indent_of(line) and '"' in line):
            called = _CALLED.search(line)
            found[pos.line] = (
                line,
                _title_around(variant, pos.line) or (called[1] or called[2] if called else ""),
            )
    for part in variant.file.parts:
        if (part.kind, part.action) == ("card", "add") and not part.ways:
            for text in (entry.value for entry in part.entries if entry.name.key == "text"):
                found[part.pos.line] = f"{text}.", _title_around(variant, part.pos.line)
    return dict(list(found.items())[:_MOST_SENTENCES])


def _card_around(variant: Variant, line: int) -> tuple[str, int, int] | None:
    """The name, first line and last line of a card that the text declares."""
    for item in outline(variant.source):
        if item.detail == "card" and item.first.line <= line <= item.last.line:
            return (item.name, item.first.line, item.last.line) if item.first.line < item.last.line else None
    return None


def _title_around(variant: Variant, line: int) -> str:
    if not (card := _card_around(variant, line)):
        return ""
    titles = (re.match(r'\s*title\s+"(.+)"', each) for each in variant.source.lines[card[1] : card[2]])
    return next((found[1] for found in titles if found), card[0].replace("_", " ").title())


def _nearest(variant: Variant, pos: Pos, sentence: str, title: str) -> Data:
    try:
        near = starting.nearest(variant, sentence, cards_only=bool(title))
    except RulesError:
        return {}
    first, last = (_card_around(variant, pos.line) or ("", pos.line, pos.line))[1:]
    found: Data = {"wish": {"sentence": sentence, "title": title, "first": first, "last": last, "near": near}}
    words = sentence.lower().split()
    is_long = bool(near) and len(words) >= _WORDS_IN_A_SENTENCE and not re.search('[":]', sentence)
    is_slip = words[0] in OPENERS or nearest(words[0], OPENERS, cutoff=0.8)
    if sentence == pos.source_line and not indent_of(sentence) and (is_long or not is_slip):
        found |= {"message": "this line is plain English, which the game cannot follow", "detail": ""}
        found |= {"fixes": [], "column": 1, "width": len(pos.source_line)}
    return found


def refused_move(outcome: Outcome) -> tuple[s.Scene, int] | None:
    """The line at which a scenario stopped because the rules forbid a move, and which of its moves it is."""
    if outcome.passed or outcome.failure or not outcome.game:
        return None
    for scene in outcome.scenario.scenes:
        for number, move in enumerate(scene.moves if scene.op == "move" else ()):
            if move.pos == outcome.problems[0].pos:
                try:
                    outcome.game.resolve(str(scene.args[0]), move.pieces[0])
                except IllegalMove as refused:
                    return (scene, number) if refused.reason == "illegal" else None
    return None


def cannot(variant: Variant, runner: Runner, outcome: Outcome) -> Data | None:
    """Turns a move that is now forbidden into a `cannot`. Later lines that needed it become comments."""
    scenario, refused = outcome.scenario, refused_move(outcome)
    if not refused or scenario.pos.source.name != variant.source.name:
        return None
    (scene, number), lines = refused, variant.source.lines
    player, moves = scene.args[0], [move.pieces[0] for move in scene.moves]
    margin, first, last = indent_of(scene.pos.source_line), scene.pos.line, scene.moves[-1].pos.line
    written = [f"{margin}{player}: {move}" for move in moves[:number]]
    written.append(f"{margin}{player} cannot: {moves[number]}")
    at = next(at for at, each in enumerate(scenario.scenes) if each is scene)
    mended = (
        evolve(scene, moves=scene.moves[:number]),
        evolve(scene, op="cannot", moves=(scene.moves[number],)),
    )
    if not runner.run(
        evolve(scenario, scenes=(*scenario.scenes[:at], *mended, *scenario.scenes[at + 1 :]))
    ).passed:
        end = next(item.last.line for item in outline(variant.source) if item.first.line == scenario.pos.line)
        written += [line and f"{margin}# {line.strip()}" for line in lines[last:end]]
        last = end
    return _fix(f"I meant to forbid it: write `{player} cannot: {moves[number]}`", first, last, written)
