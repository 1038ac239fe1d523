"""Where each part of merged rules was written, and where it was changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from rulelang import syntax as s
from rulelang.diagnostics import listing, printable
from rulelang.loader import Loaded
from rulelang.source import Pos, Source, fold
from rulelang.variants.merge import Key

FILE_HEADING = "# ======== "


class Provenance:
    def __init__(self, loaded: Loaded) -> None:
        self._shipped = {layer.file.source for layer in loaded.merged.layers if layer.shipped}
        self._settings = {("setting", name.key) for name in loaded.overrides}
        self._written: dict[Key, list[s.Part]] = defaultdict(list)
        self._source: Source | None = None
        for layer in loaded.merged.layers:
            for part in layer.file.parts:
                if part.action != "every":
                    self._written[part.kind, part.name.key].append(part)
                    continue
                for card in loaded.ruleset.cards:
                    earlier = self._written.get(("card", fold(card.name)))
                    is_meant = part.name.key in ("card", *map(fold, card.kinds))
                    if earlier and is_meant and earlier[-1].action != "remove":
                        earlier.append(part)

    def place(self, pos: Pos) -> str:
        """A file and line. A shipped file goes by its name alone."""
        return pos.brief if pos.source in self._shipped else f"{pos.source.name}:{pos.line}"

    def declaration(self, part: s.Part) -> s.Part:
        """The part as it was first written."""
        return self._written[part.kind, part.name.key][0]

    def changes(self, parts: Sequence[s.Part]) -> list[str]:
        """The places that changed any of these parts, or added one of them to the first."""
        source, places = self.declaration(parts[0]).pos.source, []
        for part in parts:
            first, *later = self._written[part.kind, part.name.key]
            places += [self.place(each.pos) for each in [first] * (first.pos.source is not source) + later]
            places += ["--set"] * ((part.kind, part.name.key) in self._settings)
        return list(dict.fromkeys(places))

    def comments(self, parts: Sequence[s.Part]) -> list[str]:
        """For `rules_text`: a heading for each file, its author's comments, and what changed a block."""
        first, changes = self.declaration(parts[0]), self.changes(parts)
        lines = []
        if first.anchor:  # `before` or `after` has placed it among another file's parts.
            lines.append(f"# Added by {self.place(first.pos)}.")
        elif first.pos.source is not self._source:
            self._source = first.pos.source
            lines += [f"{FILE_HEADING}{first.pos.file_name}", ""]
        above = _comments_above(first)
        if changes or first.anchor:  # Its own comment may be outdated, so keep only a section heading.
            above = above[: len(above) - above[::-1].index("")] if "" in above and not first.anchor else []
        lines += above
        if changes:
            shown = changes if len(changes) < 6 else [*changes[:4], f"{len(changes) - 4} more"]
            lines.append(f"# {'Removed' if parts[0].action == 'remove' else 'Changed'} by {listing(shown)}.")
        return [printable(line).replace("\n", " ") for line in lines]


def _comments_above(part: s.Part) -> list[str]:
    """The unindented comments between a part and the code above it. A file's opening ones are left out."""
    in_table = part.kind == "card" and part.parents and part.pos == part.name.pos
    pos = part.parents[0].pos if in_table and part.parents else part.pos
    found: list[str] = []
    for number in range(pos.line - 2, -1, -1):
        line = pos.source.lines[number].rstrip()
        if line and not line.startswith("#"):
            return found[1:] if found[:1] == [""] else found
        if line or found[:1] != [""]:
            found.insert(0, line)
    return []
