"""One open file among the files that it is checked with."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from attrs import evolve

from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, did_you_mean
from rulelang.editor import links
from rulelang.editor.knowledge import Knowledge
from rulelang.editor.links import Reach, real
from rulelang.editor.outline import outline
from rulelang.files import lookup
from rulelang.loader import diagnose
from rulelang.parsing.parser import parse
from rulelang.parsing.tokens import WORD
from rulelang.source import Pos, Source, fold
from rulelang.variants.merge import Merged, merge

_MOST_NEIGHBOURS = 50


class Project:
    """It is valid until any of the files changes. `opened` has the text of each file that is being edited.

    With `within`, it is checked alone, and reaches only shipped files and those under that folder.
    """

    def __init__(self, source: Source, opened: Mapping[Path, Source], within: Path | None = None) -> None:
        self.source, self._opened, self._within = source, opened, within
        self.reach = Reach([source], opened, within)
        # It may be a piece of a game, which makes sense only as part of that.
        if not (self.reach.has_game or within):
            wholes = (Reach([other], opened) for other in self._neighbours())
            own = real(source.name)
            self.reach = next((one for one in wholes if own in one.sources and one.has_game), self.reach)
        self._stamps = self.reach.stamps()

    def _neighbours(self) -> Iterator[Source]:
        yield from self._opened.values()
        path = real(self.source.name)
        folder = lookup.SHIPPED if lookup.shipped_name(path) else path.parent
        yield from map(links.read, list(lookup.rules_in(folder).values())[:_MOST_NEIGHBOURS])

    def changed_on_disk(self) -> bool:
        return self.reach.stamps() != self._stamps

    @cached_property
    def _origins(self) -> list[lookup.Origin]:
        """The loader reads what a file extends from disk, so unsaved texts are named ahead of the file."""
        *below, (_, root) = self.reach.sources.items()
        unsaved = {
            path for path, source in below if path in self._opened and source.lines != links.read(path).lines
        }
        ahead = [source if path in unsaved else path for path, source in below] if unsaved else []
        return [*ahead, root]

    def owns(self, pos: Pos) -> bool:
        return pos.source is self.source or real(pos.source.name) == real(self.source.name)

    @cached_property
    def problems(self) -> list[Diagnostic]:
        """What `rulelang check` says, each at a place in this file."""
        try:
            found = diagnose(self._origins, within=self._within)
        except RulesError as failure:
            found = list(failure.problems)
        return [here for problem in found if (here := self._relocated(problem))]

    def _relocated(self, problem: Diagnostic) -> Diagnostic | None:
        """A problem in another file goes on the line that has a part in it, or on the `extends`."""
        pos = problem.pos or Pos(self.source)
        places = [pos, *(place for place, _ in problem.related)]
        if any(_in_scenario(place) for place in places if not self.owns(place)):
            return None
        if self.owns(pos):
            return evolve(problem, pos=evolve(pos, source=self.source))
        causes = list(filter(self.owns, places))
        if not (causes or self._origins[-1] is self.source):
            return None
        place = causes[0] if causes else self._part_named_at(pos) or self._link_to(real(pos.source.name))
        others = tuple(note for note in problem.related if note[0] is not place)
        return evolve(
            problem,
            pos=evolve(place, source=self.source),
            message=f"{pos.brief}: {problem.message}{did_you_mean(problem.suggestion)}",
            suggestion=None,
            related=((pos, problem.message), *others),
        )

    def _part_named_at(self, pos: Pos) -> Pos | None:
        places = {fold(item.name): item.name_pos for item in outline(self.source)}
        return next((places[word] for word in re.findall(WORD, fold(pos.text)) if word in places), None)

    def _link_to(self, path: Path) -> Pos:
        if listed := links.lists_in(self.source).get(path):
            return listed.pos
        for link in links.links_in(self.source):
            if (found := links.target(self.source, link.target)) and (
                path in Reach([self._opened.get(real(found)) or links.read(found)], self._opened).sources
            ):
                return link.pos
        return Pos(self.source)

    @cached_property
    def knowledge(self) -> Knowledge:
        """From the first of these that merges: all the files, those below this one, or this one alone."""
        below: list[lookup.Origin] = [path for path in self.reach.sources if path != real(self.source.name)]
        for origins in (self._origins, below):
            with contextlib.suppress(RulesError):
                return Knowledge(merge(lookup.gather(origins, [], self._within), {}, []))
        file = parse(self.source, [])
        layer = lookup.Layer(file, 0, frozenset(), True, None)
        parts = tuple(part for part in file.parts if part.action == "add")
        return Knowledge(Merged((layer,), s.Heading(Pos(self.source), "game", "", ""), parts, {}, {}))


def _in_scenario(pos: Pos) -> bool:
    """Another file's scenarios are about that file's rules."""
    heads = (line for line in reversed(pos.source.lines[: pos.line]) if line[:1].isalpha())
    return next(heads, "").lower().startswith("scenario")
