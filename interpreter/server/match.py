"""One game at a table: its moves, its file, and how much of it the seats have been shown.

Nothing here keeps time or touches the network. A `LiveTable` calls it, one call at a time.
"""

from __future__ import annotations

import contextlib
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any

from attrs import evolve

from interpreter.errors import RuleFailure
from interpreter.game import Game, Move, Rules
from interpreter.looks import looks
from interpreter.play.record import Record
from interpreter.play.saves import SaveFile, why_unsaved
from interpreter.server import drafts, limits, pictures, reasons, scenes
from interpreter.server.beats import Beat, Line, add_scenes, beats
from interpreter.server.languages import Retelling
from interpreter.server.messages import Refused
from interpreter.server.pauses import AWAY, PASS, Pause, holders
from interpreter.server.phrases import phrase
from interpreter.server.plans import TablePlan
from interpreter.server.store import Store


class Stale(Refused):
    def __init__(self) -> None:
        super().__init__(phrase("stale"))


class Unsaved(Refused):
    pass


def _broken(failure: RuleFailure) -> str:
    """Without the folder, and without the rules' advice, which is for their author."""
    problem = failure.problems[0]
    if problem.pos:
        return phrase("rule_broke_at", line=problem.pos.brief, problem=problem.message)
    return phrase("rule_broke", problem=problem.message)


class Match:
    def __init__(self, plan: TablePlan, record: Record, file: SaveFile, store: Store) -> None:
        self.plan, self._record, self._file, self._store = plan, record, file, store
        self.looks = looks(record.game.rules)
        self.lines: dict[str, list[Line]] = {viewer: [] for viewer in plan.viewers}
        # Each seat's latest scenes, numbered from 1.
        self._scenes = {
            viewer: deque[tuple[int, scenes.Scene]](maxlen=scenes.KEPT) for viewer in plan.viewers
        }
        self.retellings: dict[str, dict[str, Retelling]] = {viewer: {} for viewer in plan.viewers}  # By code.
        self.pause: Pause | None = None
        self.trouble: str | None = None
        self._beats: deque[Beat] = deque(beats(plan.viewers, record.positions[0]))
        self._windows = 0
        self._made: Counter[str] = Counter()
        self._queue(0, live=False)
        self._tell()

    @property
    def game(self) -> Game:
        """The real game, which may be ahead of what the seats are shown."""
        return self._record.game

    # What the seats see

    def moves(self, player: str) -> Sequence[Move]:
        if self.pause:
            return self.pause.moves(player)
        try:
            return self.game.legal_moves(player)
        except RuleFailure as failure:
            self.trouble = _broken(failure)
            return ()

    def ticket(self, player: str) -> str:
        return self._ticket(player, self._shown.view(player))

    def draw(self) -> dict[str, pictures.Picture]:
        """A picture for each seat that has a link."""
        gauges = pictures.gauges(self.looks, self._shown)
        return {viewer: self._picture(viewer, gauges) for viewer in self.plan.viewers}

    def retell(self, player: str, rules: Rules) -> None:
        """From now on, draw a seat's picture in the language of these rules too."""
        self.retellings[player].setdefault(rules.language.code, Retelling(rules, player))

    def _picture(self, player: str, gauges: dict[str, Any]) -> pictures.Picture:
        view, pause = self._shown.view(player), self.pause
        moves = () if player in self.plan.bots else self.moves(player)
        picture = pictures.picture(self.looks, self._shown, view, moves, gauges) | {"trouble": self.trouble}
        retellings = self.retellings[player]
        for each in retellings.values():
            each.catch_up(self._record.positions, self.lines[player])
        return picture | {
            "words": {code: each.words(self._shown, picture) for code, each in retellings.items()},
            "ticket": self._ticket(player, view),
            "told": len(self.lines[player]),
            "scenes": tuple(self._scenes[player]),
            "pause": pause
            and {
                "id": f"{pause.number}.{pause.starts}",
                "phase": pause.phase,
                "seconds": limits.AWAY_TIME if pause.phase == AWAY else self.plan.pause,
                "chosen": pause.chosen.get(player),
                "thinking": player in pause.thinking,
            },
        }

    @property
    def _shown(self) -> Game:
        return self.pause.game if self.pause else self.game

    def _ticket(self, player: str, view: drafts.View) -> str:
        told, window = len(self.lines.get(player, ())), self.pause.number if self.pause else 0
        return pictures.ticket(view, self.moves(player), self._made[player], told, window)

    # What the seats do

    def draft(self, player: str, ticket: str, wanted: Sequence[str]) -> drafts.Draft:
        self._check(player, ticket)
        if self.pause or not drafts.is_picking(self.game, self.game.view(player)):
            raise Refused(phrase("not_picking"))
        with self._reporting():
            return drafts.try_out(self.game, player, wanted)

    def why_not(self, player: str, ticket: str, card: str, zone: str, code: str = "") -> dict[str, str]:
        self._check(player, ticket)
        retelling = self.retellings.get(player, {}).get(code)
        shown = self._shown.told_by(retelling.rules) if retelling else self._shown
        return reasons.why_not(shown, player, self.moves(player), card, zone)

    def move(self, player: str, ticket: str, moves: Sequence[str]) -> None:
        """One move, or a confirmed draft. In a pause it is only a choice, which counts when time is up."""
        self._check(player, ticket)
        if self.pause and len(moves) == 1 and moves[0] in (PASS, *self.pause.moves(player)):
            self.pause.chosen[player] = moves[0]
            self.pause.thinking.discard(player)
            return
        if not moves or moves[0] not in self.moves(player):
            raise Refused(phrase("not_your_move"))
        # A draft is judged in an imagined game, since a refusal from the real one could tell a secret.
        if len(moves) > 1 and list(self.draft(player, ticket, moves).picks) != list(moves):
            raise Refused(phrase("picks_clash"))
        with self._saving():
            before = self.game.view(player)
            self._record.apply(player, moves[0])
            for move in moves[1:]:
                # If a secret makes the real game differ from the imagined one, the player picks again.
                if not drafts.goes_on(before, self.game) or move not in self.game.legal_moves(player):
                    break
                before = self.game.view(player)
                self._record.apply(player, move)
        self._tell()

    def ask_for_time(self, player: str, ticket: str) -> None:
        """Anybody may, so asking does not prove that they hold an answer. One that is chosen stands."""
        self._check(player, ticket)
        if not self.pause:
            raise Stale
        self.pause.thinking.add(player)

    def end_pause(self) -> None:
        """If the answers cannot be saved, the pause stays.

        If one breaks a rule, or the host has turned pauses off, whoever holds an answer is asked outright.
        """
        if self.pause and self.plan.pausing and (answers := self.pause.answers()):
            try:
                with self._saving():
                    for player, move in answers:
                        self._record.apply(player, move)
            except Unsaved:
                raise
            except Refused:
                pass
        self.pause, self.plan.windows = None, self._windows
        self._remember()
        self._tell()

    def replan(self) -> None:
        """Keep a change to the plan."""
        self._record.bots = self.plan.bots
        self.plan.windows = self._windows - bool(self.pause)
        self._remember()

    def _check(self, player: str, ticket: str) -> None:
        if ticket != self.ticket(player):
            raise Stale

    # Saving and telling

    @contextlib.contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except RuleFailure as failure:
            self.trouble = _broken(failure)
            raise Refused(phrase("not_made", trouble=self.trouble)) from None

    @contextlib.contextmanager
    def _saving(self) -> Iterator[None]:
        """The moves made inside are all on the disk afterwards, or else none of them was made."""
        count = len(self._record.moves)
        try:
            with self._reporting():
                yield
            self.plan.save, was = self._file.write(self._record).name, self.plan.save
        except BaseException as failure:
            self._record.rewind(count)
            if isinstance(failure, OSError):
                self.trouble = phrase("cannot_save", problem=partial(why_unsaved, failure))
                raise Unsaved(phrase("not_made", trouble=self.trouble)) from None
            raise
        if self.plan.save != was:  # Somebody edited the file, so the game went on in a new one.
            self._remember()
        if any(move != PASS for _, move in self._record.moves[count:]):
            self.trouble = None  # A secret pass must not show by taking the notice down.
        self._queue(count)

    def _remember(self) -> None:
        # The game itself is safe. At worst, a restart repeats a pause.
        with contextlib.suppress(OSError):
            self._store.keep(self.plan)

    def _queue(self, start: int, live: bool = True) -> None:
        positions = self._record.positions
        for at, (player, move) in enumerate(self._record.moves[start:], start):
            self._made[player] += 1
            before, after = positions[at], positions[at + 1]
            found = beats(self.plan.viewers, after, before, player)
            if live and self.plan.viewers:
                add_scenes(found, after, before, player, move, cache(partial(pictures.gauges, self.looks)))
            self._beats += found

    def _tell(self) -> None:
        """Tell the story as far as the next pause."""
        while self._beats and not self.pause:
            beat = self._beats.popleft()
            for viewer, lines in beat.lines.items():
                kept = self._scenes[viewer]
                for scene in beat.scenes.get(viewer, ()):
                    number = kept[-1][0] + 1 if kept else 1
                    kept.append((number, evolve(scene, told=len(self.lines[viewer]) + scene.told)))
                self.lines[viewer] += lines
            if beat.window:
                self._windows += 1
                if self.plan.pausing and self._windows > self.plan.windows:
                    # The engine can be waiting only at the last window that it has reached.
                    last = not any(later.window for later in self._beats)
                    self.pause = Pause(self._windows, beat.window, holders(self.game) if last else {})
        if self._shown.over != self.plan.over:
            self.plan.over = self._shown.over
            self._remember()
