"""Explains a word: the parts that it names, those that mention it, and how a variant would change it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.checker.context import BUILT_IN_EVENTS
from rulelang.diagnostics import listing, misuse, nearest, plural
from rulelang.loader import Loaded
from rulelang.printing import part_text, resolved_parts
from rulelang.printing.document import inner_parts
from rulelang.printing.lines import INDENT, WIDTH, Break, wrapped
from rulelang.printing.values import value
from rulelang.source import Pos, fold
from rulelang.variants.provenance import Provenance

_MOST_LINES = 25
_BUILT_IN = {
    "turn": "its `actor` takes the steps of the turn",
    "play": "the `card` that its `actor` plays takes effect",
    "win": "the game ends with its `winners`, of whom the `actor` is the first",
}

# Words of the language that a card's author may ask about.
_CONSTRUCTS = {
    "against": "`against victim:` runs its block as an attack that the victim can answer. "
    "`against each victim in LIST:` does so for each in turn.",
    "choose": "`ask PLAYER to choose loot from LIST` names the chosen item for the rest of the block. "
    "`choose 1 to 3 as junk from LIST` chooses several.",
    "out": "`PLAYER is out` takes a player out of the game, or tests for that in a condition.",
    "teams": "`teams 2` seats two teams in turn. A win is the whole team's.",
    "partners": "`partners(p)` is the rest of a player's team, whom `opponents(p)` leaves out.",
    "result": "`result(p: player) = …` is each player's number when the game ends.",
    "headline": "`headline(ROWS)` gives their titles with capitals, as in Brown/Light Blue.",
    "openly": "`openly(VALUE)` says that telling a value is meant, though it comes from hidden cards.",
    "happened": "In an `after` rule, `happened` tests that the effect was not replaced.",
}


def explain(loaded: Loaded, word: str) -> str:
    """`word` is a name, a card's title, or a word of some text. UsageError gives the nearest name."""
    if not word.strip():
        raise misuse("give a word to explain, such as the name of a card")
    return "\n\n".join(_Explainer(loaded).sections(word.strip())) + "\n"


def suggestion(loaded: Loaded, part: s.Part) -> str:
    """A block that a variant can start from to change a part. As it stands, it changes nothing."""
    bare, usual = s.Part(part.pos, part.kind, part.name), (s.Statement(part.pos, "usual"),)
    if part.kind == "setting" and part.value:
        return "\n".join(wrapped([f"set {part.name} =", Break(1), *value(part.value)], 0)) + "\n"
    if part.kind in ("card", "kind"):
        lines = declarations.inherited(loaded.context, loaded.context.symbols[part.kind][part.name.key])
        entries = {line.name: line for line in (*lines.values(), *part.entries) if isinstance(line, s.Entry)}
        copies = s.Name(part.pos, "copies", "copies")
        entries.setdefault(copies, s.Entry(part.pos, copies, s.Number(part.pos, 1)))
        ways = [line for line in lines.values() if isinstance(line, s.Way)]
        kept = tuple(evolve(way, parameters=(), needs=(), body=usual, when=None) for way in ways)
        return part_text(evolve(bare, entries=tuple(entries.values()), ways=kept), verb="change")
    if part.kind in ("move", "step", "event") or part.body:
        return part_text(evolve(bare, needs=part.needs, body=usual), verb="change")
    if part.kind in ("define", "hint"):
        return part_text(evolve(bare, value=part.value), verb="change")
    inner = inner_parts(loaded.merged.parts)[part.kind, part.name.key]
    if part.kind in ("setup", "turn") and inner:
        name = fresh_name(loaded, "my_step")
        return f'step {name} after {inner[-1].name} "Say what happens.":\n{INDENT}say "Something happens."\n'
    return part_text(part, inner[:1], "" if part.kind in ("players", "teams", "against") else "change")


def fresh_name(loaded: Loaded, name: str) -> str:
    taken = {part.name.key for part in loaded.merged.parts}
    return next(
        each for n in range(1, len(taken) + 2) if (each := f"{name}_{n}" if n > 1 else name) not in taken
    )


def _names_in(part: s.Part) -> Iterator[s.Name]:
    """The names that a part mentions, but for its own and that of its table or phase."""
    return (n for n in s.walk(part) if isinstance(n, s.Name) and n is not part.name and n is not part.home)


def _construct(node: s.Node) -> str | None:
    """The keyword under which `explain` lists a line, if it has one."""
    if isinstance(node, s.Ask):
        return "choose" if node.choice else None
    return node.op if isinstance(node, s.Statement) and node.op in _CONSTRUCTS else None


def _locals_of(part: s.Part) -> set[str]:
    """The names that a part binds itself."""
    found = set()
    for node in s.walk(part):
        if isinstance(node, s.Parameter | s.Need | s.Entry):
            found.add(node.name.key)
        elif isinstance(node, s.Loop):
            found.add(node.variable.key)
        elif isinstance(node, s.Statement) and node.op in ("let", "for", "against"):
            found.update(each.key for each in node.args[:1] if isinstance(each, s.Name))
    return found


def _as_name(words: str) -> str:
    return re.sub(r"\W+", "_", re.sub("['’]", "", fold(words))).strip("_")


def _indented(text: str) -> str:
    return textwrap.indent(text.rstrip("\n"), INDENT)


class _Explainer:
    def __init__(self, loaded: Loaded) -> None:
        self.loaded, self.provenance = loaded, Provenance(loaded)
        self.parts = [part for part in resolved_parts(loaded) if part.action != "remove"]
        self.inner = inner_parts(self.parts)

    def sections(self, word: str) -> Iterator[str]:
        key = self._key(word)
        named = [part for part in self.parts if part.name.key == key]
        yield from map(self._declared, named)
        if key in _BUILT_IN:
            yield f"Every game has the event `{key}`: {_BUILT_IN[key]}."
        if key in _CONSTRUCTS and all(part.kind in s.NAMELESS for part in named):
            yield textwrap.fill(_CONSTRUCTS[key], WIDTH)
        if not named and (removal := self.loaded.merged.removed.get(key)):
            yield f"`{word}` is removed by {self.provenance.place(removal)}."
        yield from (self._declared(kind, "It takes lines from ") for kind in self._kinds(named))
        if used := self._used(named):
            yield self._listed("It uses:", used)
        mentions = [(part, n.pos) for part in self.parts for n in _names_in(part) if n.key == key]
        mentions += [(part, n.pos) for part in self.parts for n in s.walk(part) if _construct(n) == key]
        if others := [(part, pos) for part, pos in mentions if not any(part is each for each in named)]:
            yield self._listed(f"`{key}` is mentioned by:", others)
        if not (
            named or mentions or key in self.loaded.merged.removed or key in (*BUILT_IN_EVENTS, *_CONSTRUCTS)
        ):
            yield self._listed(f"Nothing is called `{word}`, but these speak of it:", self._spoken(word))
        similar = [p.name.text for p in self.parts if f"_{key}_" in f"_{p.name.key}_" and p.name.key != key]
        if similar and (named or mentions):
            yield textwrap.fill(f"See also {listing(dict.fromkeys(similar))}.", WIDTH)
        yield from self._advice(key, named)

    def _key(self, word: str) -> str:
        """The name that a word or a card's title stands for."""
        names = {part.name.key for part in self.parts} | set(self.loaded.merged.removed)
        if fold(word) in names or _as_name(word) in names:
            return fold(word) if fold(word) in names else _as_name(word)
        titles = {
            _as_name(card.title): fold(card.name) for card in self.loaded.ruleset.cards if not card.removed
        }
        return titles.get(_as_name(word), fold(word))

    def _declared(self, part: s.Part, lead: str = "") -> str:
        inner = self.inner[part.kind, part.name.key]
        home = f" of {'table' if part.kind == 'row' else 'the'} {part.home}" if part.home else ""
        changes = self.provenance.changes([part, *inner])
        changed = f" and changed by {listing(changes)}" if changes else ""
        written = self.provenance.place(self.provenance.declaration(part).pos)
        return (
            f"{lead}{part.label}{home}, written at {written}{changed}:\n\n{_indented(part_text(part, inner))}"
        )

    def _kinds(self, named: Sequence[s.Part]) -> list[s.Part]:
        kinds = {part.name: part for part in self.parts if part.kind == "kind"}
        found = [name for part in named if part.kind in ("card", "kind") for name in part.parents or ()]
        for name in found:
            found += [parent for parent in kinds[name].parents or () if parent not in found]
        return [kinds[name] for name in found if kinds[name].entries or kinds[name].ways]

    def _used(self, named: Sequence[s.Part]) -> list[tuple[s.Part, Pos]]:
        """The settings, definitions and events behind the named parts, which are often what to change."""
        wanted = {
            p.name: p for p in self.parts if p.kind in ("setting", "define", "event") and p not in named
        }
        found: dict[s.Name, s.Part] = {}
        for part in (*named, *self._kinds(named)):
            for each in (part, *self.inner[part.kind, part.name.key]):
                hidden = _locals_of(each)
                found |= {n: wanted[n] for n in _names_in(each) if n in wanted and n.key not in hidden}
        return [(part, self.provenance.declaration(part).pos) for part in found.values()]

    def _spoken(self, word: str) -> list[tuple[s.Part, Pos]]:
        pattern = re.compile(rf"\b{re.escape(fold(word))}")
        found = [
            (part, node.pos)
            for part in self.parts
            for node in s.walk(part)
            if isinstance(node, s.Text) and len(word) > 1 and pattern.search(fold(str(node)))
        ]
        parts = [part for part in self.parts if part.kind != "always"]
        names = [part.name.text for part in parts]
        if not nearest(word, names, cutoff=0.85):  # A near match is reported as a typo instead.
            found += [(part, part.pos) for part in parts if len(word) > 2 and fold(word) in part.name.key]
        if not found:
            raise misuse(f"these rules say nothing of `{word}`", nearest(word, names, cutoff=0.5))
        return found

    def _listed(self, heading: str, found: Iterable[tuple[s.Part, Pos]]) -> str:
        """A line for each line of a file, which many cards of one table may share."""
        rows: dict[str, tuple[str, str]] = {}
        for part, pos in found:
            line = " ".join(pos.source_line.split())
            if part.kind == "setting" and pos == self.provenance.declaration(part).pos:
                line = " ".join(part_text(evolve(part, rulings=None, bounds=None)).split())
            shared = line.lower().startswith((part.label.lower(), f"{part.name.key} |", "cards are "))
            rows.setdefault(self.provenance.place(pos), ("" if shared else f"{part.label}: ", line))
        shown = list(rows.items())[:_MOST_LINES]
        width = max(len(place) for place, _ in shown)
        lines = [f"{INDENT}{place:{width}}  {label}{line}" for place, (label, line) in shown]
        lines = [line if len(line) <= WIDTH else f"{line[: WIDTH - 1]}…" for line in lines]
        more = [f"{INDENT}and {plural(len(rows) - len(shown), 'more line')}"] * (len(rows) > len(shown))
        return "\n".join([heading, *lines, *more])

    def _advice(self, key: str, named: Sequence[s.Part]) -> Iterator[str]:
        """The last section is always a block that loads in a variant of these rules."""
        blocks = [suggestion(self.loaded, part) for part in named]
        needing = [part for part in self.parts if any(need.name.key == key for need in _needs(part))]
        name = fresh_name(self.loaded, "my_rule")
        if needing:
            clauses = "".join(
                f"{INDENT}waive {key} of {part.name}\n" for part in needing if self._waivable(part)
            )
            blocks += [f"rule {name}:\n{clauses}"] if clauses else []
        elif key in BUILT_IN_EVENTS and not named:
            blocks.append(f'rule {name}:\n{INDENT}before {key}: say "{{actor}} is about to {key}."\n')
        if blocks:
            advice = (
                "To change it, paste this into a variant. Edit the lines you want, and delete the others."
            )
            if any("as usual" in block for block in blocks):
                advice += "\n`as usual` does what the block did before: add lines around it, or replace it."
            yield advice
            yield "\n".join(blocks).rstrip("\n")

    def _waivable(self, part: s.Part) -> bool:
        """If a move and a card share a name, `waive` means the move. A kind needs a card to waive for."""
        cx = self.loaded.context
        if part.kind == "move" or part.name.key in cx.symbols.get("move", {}):
            return part.kind == "move"
        return bool(declarations.sort(cx, cx.symbols[part.kind][part.name.key]))


def _needs(part: s.Part) -> list[s.Need]:
    return [*part.needs, *(need for way in part.ways for need in way.needs)]
