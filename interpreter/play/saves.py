"""Saved games. A save is one rules file: the merged rules, then a scenario. docs/playing.md has the form."""

from __future__ import annotations

import contextlib
import errno
import itertools
import os
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Move, Rules, Story, load
from interpreter.play.record import SEED_PROMISE, TITLE, Record
from interpreter.scenarios.runner import Runner
from interpreter.scenarios.writing import INDENT
from interpreter.translation import ENGLISH, Language
from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, UsageError, error, misuse
from rulelang.files import lookup, reading, writing
from rulelang.parsing.tokens import quote
from rulelang.source import Pos, Source, fold

_DRAFT_SECONDS = 3600
_SCENARIO = re.compile(r"scenario\s*[^\w\s:]", re.IGNORECASE)
_BOT = re.compile(r"\s*#\s*(\S+) is the bot (\S+)\s*")


# ---- Reading


def _block(pos: Pos) -> list[str]:
    """The line at `pos` with those that are indented under it, and the comments among them."""
    first, *rest = (line.expandtabs(4) for line in pos.source.lines[pos.line - 1 :])
    margin = len(first) - len(first.lstrip())
    inside = itertools.takewhile(lambda line: not line[: margin + 1].strip() or line.lstrip()[0] == "#", rest)
    return [first, *inside]


def _given_line(pos: Pos) -> str:
    lines = (line.strip() for line in _block(pos))
    return f"\n{INDENT * 2}".join(line for line in lines if line and line[0] != "#")


def begin(rules: Rules, scenario: s.Scenario) -> tuple[Record, Iterator[Story]]:
    """A scenario at its start, and an iterator that makes its moves. What it expects is not tested."""
    rules = Runner(rules).rules_for(scenario)
    start = [scene for scene in scenario.scenes if scene.op in ("players", "seed", "given", "starts", "move")]
    checked = rules.loaded.scenario(evolve(scenario, scenes=tuple(start)))
    game = rules.start(checked)
    seats = {fold(player): player for player in game.players}
    notes = filter(None, map(_BOT.fullmatch, _block(scenario.pos)))
    bots = {seats[fold(note[1])]: note[2] for note in notes if fold(note[1]) in seats}
    record = Record(game, checked.seed, bots)
    record.start = checked
    record.givens = [_given_line(scene.pos) for scene in start if scene.op in ("given", "starts")]

    def moves() -> Iterator[Story]:
        for scene in checked.scenes:
            try:
                yield record.apply(game.players[scene.value[0]], scene.value[1])
            except IllegalMove as refused:
                raise error(scene.pos, str(refused)) from None
            except RuleFailure as failure:
                raise failure.with_related(
                    scene.pos, f"it happened at move {len(record.moves) + 1}"
                ) from None

    return record, moves()


def from_scenario(rules: Rules, scenario: s.Scenario, moves: int | None = None) -> Record:
    """The game after a scenario's moves, or after that many of them."""
    record, steps = begin(rules, scenario)
    for _ in itertools.islice(steps, moves):
        pass
    return record


def choose_scenario(scenarios: Sequence[s.Scenario], place: object, wanted: str | None = None) -> s.Scenario:
    """The scenario with that number or those words in its title. If there is only one, none is needed."""
    if not scenarios:
        raise misuse(f"`{place}` holds no saved game or other scenario")
    numbered = list(enumerate(scenarios, 1))
    fits = list(scenarios)
    if wanted is not None:
        exact = [each for number, each in numbered if fold(wanted) in (str(number), fold(each.title))]
        fits = exact or [each for each in scenarios if fold(wanted) in fold(each.title)]
    if len(fits) == 1:
        return fits[0]
    what = "several scenarios" if fits else "no scenario"
    called = "" if wanted is None else f" called `{wanted}`"
    titles = [f"{number:3}  {each.title}" for number, each in numbered if not fits or each in fits]
    advice = "\n".join(["Choose one with `--scenario`, by its number or by words of its title:", *titles])
    raise UsageError([Diagnostic(None, f"`{place}` has {what}{called}", advice=advice)])


def refuse_if_cut_off(source: Source) -> Diagnostic | None:
    """Raises for a save that ends before its game is dealt. Gives a warning for one that may do so."""
    if not source.is_save:
        return None
    lines = [(number, line.strip()) for number, line in enumerate(source.lines, 1) if line.strip()]
    start = max((at for at, (_, line) in enumerate(lines) if _SCENARIO.match(line)), default=len(lines))
    words = [line.split()[0].lower() for _, line in lines[start + 1 :]]
    end = Pos(source, lines[-1][0])
    # Without its line end, the last line may be only the start of a longer number or name.
    undealt = len(words) <= 2 and not {"players", "seed"} <= {*words}
    torn = end.line == len(source.lines) and len(words) <= 2
    if not words or torn or (undealt and SEED_PROMISE in source.lines):
        advice = "Look for a whole copy of the file. Its rules may still serve for a new game."
        raise RulesError([Diagnostic(end, "this save is cut off here, before its `seed`", advice=advice)])
    doubt = (
        "this save has no `seed` and no move: if its seed was not 0, it was cut off, and this is another deal"
    )
    return Diagnostic(end, doubt, "warning", urgent=True) if words == ["players"] else None


def load_save(source: Source) -> Rules:
    """The rules of a file with a scenario, unless it is a save that was cut off."""
    doubt, rules = refuse_if_cut_off(source), load(source)
    return Rules(evolve(rules.loaded, warnings=(*rules.warnings, doubt))) if doubt else rules


def open_save(
    path: str | os.PathLike[str], scenario: str | None = None, **options: bool
) -> tuple[Record, SaveFile]:
    """The game in a file, under `Rules.with_options`, and where to go on saving it.

    Any file with a scenario opens. It is written over only if nothing in it would be lost by that.
    """
    path = lookup.locate(path)
    stamp = _stamp(path)
    source = reading.read(path)
    rules = load_save(source).with_options(**options)
    chosen = choose_scenario(rules.loaded.scenarios(), path, scenario)
    record = from_scenario(rules, chosen)
    if len(rules.loaded.merged.layers) == 1 and not chosen.settings:
        # The rules stay as they are written, with any edits, and so keep their line numbers.
        record.rules_text = "".join(f"{line}\n" for line in source.lines[: chosen.pos.line - 1])
        if record.text().split() == " ".join(source.lines).split() and len(rules.loaded.scenarios()) == 1:
            return record, SaveFile(os.path.realpath(path) if path.is_symlink() else path, stamp)
        record.rules_text = None
    return record, SaveFile.named_for(rules)


# ---- Writing


def folder() -> Path:
    """Where games are saved unless a file is named."""
    import platformdirs

    return Path(os.environ.get("RULELANG_SAVES") or platformdirs.user_data_path("rulelang", False) / "saves")


def why_unsaved(failure: Exception, language: Language) -> str:
    """The system words its errors in English, so the common ones have translations of our own."""
    if not isinstance(failure, OSError):
        return str(failure)
    full, barred = language.tr("the disk is full"), language.tr("writing there is not allowed")
    no_folder = language.tr("there is no such folder")
    known = {
        errno.ENOSPC: full,
        errno.EDQUOT: full,
        errno.EFBIG: language.tr("the file is too large"),
        errno.EACCES: barred,
        errno.EPERM: barred,
        errno.EROFS: barred,
        errno.ENOENT: no_folder,
        errno.ENOTDIR: no_folder,
        errno.ENAMETOOLONG: language.tr("the name is too long"),
    }
    return (language is not ENGLISH and known.get(failure.errno or 0)) or failure.strerror or str(failure)


def _text_of_save(path: Path) -> str:
    """Empty for any other file."""
    try:
        text = "\n".join(reading.read(path).lines).rstrip()
    except RulesError:
        return ""
    return text if f"\nscenario {quote(TITLE)}:" in text else ""


def is_save(name: str | os.PathLike[str]) -> bool:
    return bool(_text_of_save(lookup.locate(name)))


def latest(within: Path | None = None, rules: Rules | None = None, unfinished: bool = False) -> Path | None:
    """The save that was written last, perhaps only among those of the same game or those that can go on."""
    paths = lookup.rules_in(within or folder()).values()
    for path in sorted(paths, key=lambda path: _stamp(path) or (0, 0), reverse=True):
        text = _text_of_save(path)
        over = text.rpartition("\n")[2].lstrip().startswith("expect ")
        if text and not (unfinished and over) and (rules is None or f"\ngame {quote(rules.title)}" in text):
            return path
    return None


def _stamp(path: Path) -> tuple[int, int] | None:
    """What shows whether a file has changed: its time and size."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class SaveFile:
    """The file of one game. It replaces only what it wrote or opened, and otherwise takes a new name."""

    def __init__(self, path: str | os.PathLike[str], stamp: tuple[int, int] | None = None) -> None:
        self.path, self._stamp = Path(path), stamp
        self._bots: dict[str, str] | None = None  # Those in the file, once this object has written it.
        self._count, self._last = 0, list[tuple[str, Move]]()  # Its number of moves, and the last, if any.

    @classmethod
    def called(cls, name: str, rules: Rules) -> SaveFile:
        """For a name that a person gave: a folder, or a file, to which `.rules` is added if need be."""
        path = Path(os.path.expanduser(name))
        if os.path.isdir(path) or name.endswith(("/", os.sep)):
            return cls.named_for(rules, path)
        return cls(path if lookup.stem(path) else f"{path}.rules")

    @classmethod
    def named_for(cls, rules: Rules, within: Path | None = None) -> SaveFile:
        name = "-".join(re.findall(r"\w+", fold(rules.title)))[:40] or "game"
        return cls((within or folder()) / f"{name}-{time.strftime('%Y%m%d-%H%M')}.rules")

    def write(self, record: Record, failing: tuple[str, str] | None = None) -> Path:
        """All or nothing: after an OSError, or a kill, the file is as it was."""
        if failing or not self._append(record):
            self._write_whole(record.text(failing).encode("utf-8"))
        self._bots = None if failing else dict(record.bots)
        self._count, self._last = len(record.moves), record.moves[-1:]
        return self.path

    def moves_saved(self, record: Record) -> int | None:
        """How many of the record's moves the file has; None unless it has just the start of that game."""
        if self._bots != record.bots or self._count > len(record.moves):
            return None
        # A move that was taken back and made again is another object.
        return self._count if all(each is record.moves[self._count - 1] for each in self._last) else None

    def _append(self, record: Record) -> bool:
        """Add only the new lines if that is enough, so that a move costs the same in a game of any length."""
        saved = self.moves_saved(record)
        if saved is None or _stamp(self.path) != self._stamp or not os.access(self.path, os.W_OK):
            return False
        if saved < len(record.moves):
            lines = "".join(f"{INDENT}{line}\n" for line in record.lines_from(saved))
            bots, self._bots = self._bots, None  # After a Ctrl-C here, the next write is a whole one.
            try:
                writing.append(self.path, lines.encode("utf-8"))
            except OSError:
                self._bots = bots
                raise
            finally:
                self._stamp = _stamp(self.path)
        return True

    def _write_whole(self, data: bytes) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except FileExistsError:  # The system's words for it would blame the save itself.
            raise OSError(errno.ENOTDIR, f"`{self.path.parent}` is not a folder", str(self.path)) from None
        if self._stamp is None or _stamp(self.path) != self._stamp:
            self._create(data)
        else:
            writing.replace(self.path, data)
        self._stamp = _stamp(self.path)

    def write_failure(self, record: Record, player: str, move: str) -> Path:
        """Write, beside the save, a test that fails on the move in which a rule broke down."""
        name = f"{lookup.stem(self.path) or self.path.stem}-failure.rules"
        return SaveFile(self.path.with_name(name)).write(record, (player, move))

    def _create(self, data: bytes) -> None:
        """Write under the first name that is free."""
        for draft in self.path.parent.glob(writing.DRAFTS):
            with contextlib.suppress(OSError):
                if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                    draft.unlink()
        stem = lookup.stem(self.path) or self.path.stem
        others = (self.path.with_name(f"{stem}-{n}{self.path.name[len(stem) :]}") for n in itertools.count(2))
        for path in itertools.chain([self.path], others):
            with contextlib.suppress(FileExistsError):
                if not os.path.lexists(path):
                    writing.create(path, data)
                    self.path = path
                    return
