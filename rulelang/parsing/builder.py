"""Builds the syntax tree during parsing: one method for each rule or alias of grammar.lark.

A piece of a declaration comes back as a dict of the attributes that it sets, so that a declaration is
the sum of whichever pieces were written.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import count, pairwise
from typing import Any

from attrs import define, evolve, frozen

from rulelang import limits
from rulelang import syntax as s
from rulelang.diagnostics import error, nearest, plural
from rulelang.parsing.rows import Bar, Plain
from rulelang.parsing.tokens import Token, inside_quotes, unescape, whole_number
from rulelang.source import Pos, Sheet, fold

Pieces = dict[str, Any]
REMOVABLE = (
    "always", "card", "counter", "define", "event", "hint", "kind", "move", "row", "rule", "setting", "step",
    "table", "trait", "zone",
)  # fmt: skip
_HEADINGS = "a table starts with a line of headings, the first of them `name`"
_HOLE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]")


@define(eq=False)
class Match:
    """What one rule matched: its keywords and signs, and everything else."""

    pos: Pos
    words: list[str]
    items: list[Any]
    children: Sequence[Any] = ()  # Both, as the parser gave them.

    def pieces(self) -> Pieces:
        found: Pieces = {}
        for item in self.items:
            if isinstance(item, dict):
                found |= item
            elif isinstance(item, s.Text):
                found["text"] = item
        return found | _rulings(self.items)

    def name(self, word: str) -> s.Name:
        return s.Name(evolve(self.pos, width=len(word)), word, word)


def _rulings(items: Iterable[Any]) -> Pieces:
    texts = tuple(item.args[0] for item in items if isinstance(item, s.Statement) and item.op == "ruling")
    return {"rulings": texts} if texts else {}


def _needs_and_body(block: s.Block) -> tuple[tuple[s.Need, ...], s.Block]:
    needs = tuple(line for line in block if isinstance(line, s.Need))
    return needs, tuple(line for line in block if not isinstance(line, s.Need))


def _changing(part: s.Part, action: str) -> s.Part:
    """In a change, a block of nothing but rulings or `shown as` leaves the block as it was."""
    rulings = list(part.rulings or ())

    def stripped(block: Any) -> Any:
        texts = _rulings(block or ()).get("rulings", ())
        if not texts or len(texts) < len(block):
            return block
        rulings.extend(texts)
        return None

    body, ways = stripped(part.body), tuple(evolve(w, body=stripped(w.body) or ()) for w in part.ways)
    if body and all(isinstance(line, s.Statement) and line.op in ("shown", "ruling") for line in body):
        body = (*body, s.Statement(body[0].pos, "usual"))
    clauses = part.clauses or None
    return evolve(part, action=action, body=body, ways=ways, clauses=clauses, rulings=tuple(rulings) or None)


def _plain(text: s.Text) -> str:
    """A title as it was written: braces in it are only braces."""
    holes = [hole.pos.text for hole in text.holes]
    return text.pieces[0] + "".join(
        f"{{{h}}}{piece}" for h, piece in zip(holes, text.pieces[1:], strict=True)
    )


def _cell(items: tuple[s.Expr, ...]) -> s.Expr:
    return items[0] if len(items) == 1 else s.Operation(items[0].pos.through(items[-1].pos), "list", items)


@frozen
class _Gap:
    """An empty cell."""

    pos: Pos
    name: s.Name


def _as_written(cell: Pos) -> s.Text:
    return s.Text(cell, (cell.text,))


def _heading(cell: s.Entry | _Gap, corner: s.Name) -> s.Name:
    if isinstance(cell, _Gap):
        raise error(cell.pos, "this column has no heading")
    if isinstance(cell.value, s.Name):
        return cell.value
    words = cell.unquoted.words if cell.unquoted else cell.value
    if corner.key != "name" or not isinstance(words, s.Text):
        raise error(cell.pos, _HEADINGS)
    if not str(words).isidentifier():
        raise error(cell.pos, "a heading is one word", "_".join(re.findall(r"\w+", fold(str(words)))))
    return s.Name(cell.pos, fold(str(words)), str(words))


def _filled(cells: Iterable[s.Entry | _Gap], used: Container[s.Name] = ()) -> tuple[s.Entry, ...]:
    """An empty cell says `usual` under the headings that are `used`, and nothing under the others."""
    return tuple(
        cell
        if isinstance(cell, s.Entry)
        else s.Entry(cell.pos, cell.name, s.Name(cell.pos, "usual", "usual"))
        for cell in cells
        if isinstance(cell, s.Entry) or cell.name in used
    )


def _card(name: s.Name, entries: tuple[s.Entry, ...], kind_heading: str) -> s.Part:
    """A card of a table that has the kinds in a column."""
    cell = next((entry for entry in entries if entry.name.key == kind_heading), None)
    if cell is None:
        return s.Part(name.pos, "card", name, entries=entries)
    written = (
        cell.value.args if isinstance(cell.value, s.Operation) and cell.value.op == "list" else [cell.value]
    )
    kinds = tuple(each for each in written if isinstance(each, s.Name))
    if len(kinds) < len(written):
        raise error(cell.pos, "this cell takes the names of kinds, with commas between them")
    return s.Part(name.pos, "card", name, parents=kinds, entries=tuple(e for e in entries if e is not cell))


class Builder:
    def __init__(self, parse_hole: Callable[[Pos], s.Expr]) -> None:
        self._parse_hole = parse_hole

    def build(self, rule: str, children: list[Any]) -> Any:
        if rule in ("add", "lone_step", "lone_cell"):
            return children[0]
        words: list[str] = []
        items: list[Any] = []
        placed: list[Pos] = []
        for child in children:
            if not isinstance(child, Token):
                items.append(child)
                if isinstance(child, s.Node):
                    placed.append(child.pos)
                continue
            if child.type == "WORD":
                items.append(s.Name(child.pos, child.key, child.text))
            elif child.type in ("QUOTED", "FILE"):
                items.append(child)
            elif child.type == "NUMBER":
                items.append(s.Number(child.pos, whole_number(child.text)))
            elif child.key:
                words.append(child.key)
            if child.text:
                placed.append(child.pos)
        return getattr(self, rule)(Match(placed[0].through(placed[-1]), words, items, children))

    # The file

    def language(self, m: Match) -> tuple[()]:
        if m.items[0].value != limits.LANGUAGE_VERSION:
            known = f"this rulelang reads language {limits.LANGUAGE_VERSION}"
            raise error(m.pos, f"this file is written in language {m.items[0].value}, and {known}")
        return ()

    def heading(self, m: Match) -> tuple[s.Heading]:
        title = _plain(self.text(Match(m.pos, [], m.items[:1])))
        return (s.Heading(m.pos, m.words[0], title, "".join(map(_plain, m.items[1:]))),)

    def links(self, m: Match) -> tuple[s.Link, ...]:
        def target(token: Token) -> str:
            return token.text[1:-1].strip() if token.text[0] in '"“«„”»‘' else token.text

        return tuple(s.Link(token.pos, m.words[0], target(token)) for token in m.items)

    def change(self, m: Match) -> tuple[s.Part, ...]:
        """The rows and steps written under a `change` are changed if they exist, and added if not."""
        if not m.items[0]:
            return ()
        first, *rest = m.items[0]
        if first.kind == "card" and first.pos == first.name.pos:  # A table of cards.
            return tuple(evolve(card, action="put") for card in m.items[0])
        if m.words[0] == "replace":
            return (evolve(first, action="replace"), *rest)
        return (_changing(first, "change"), *(evolve(part, action="put") for part in rest))

    def change_every(self, m: Match) -> tuple[s.Part]:
        return (_changing(s.Part(m.pos, "card", m.items[0], **m.pieces()), "every"),)

    def set_setting(self, m: Match) -> tuple[s.Part]:
        return (s.Part(m.pos, "setting", m.items[0], "change", **m.pieces()),)

    def remove(self, m: Match) -> tuple[s.Part]:
        kind, name = m.items
        if kind.key not in REMOVABLE:
            message = "say what to remove and then its name, as in `remove card NAME`"
            raise error(kind.pos, message, nearest(kind.key, REMOVABLE))
        if isinstance(name, s.Text):
            name = s.Name(name.pos, fold(_plain(name)), _plain(name))
        return (s.Part(m.pos, kind.key, name, "remove"),)

    # Parts

    def part(self, m: Match) -> tuple[s.Part]:
        pieces = m.pieces()
        if m.words[0] == "move" and "body" in pieces:
            pieces["needs"], body = _needs_and_body(pieces["body"])
            pieces["body"] = body or None
        return (s.Part(m.pos, m.words[0], m.items[0], **pieces),)

    step = part

    def players(self, m: Match) -> tuple[s.Part]:
        return (s.Part(m.pos, "players", m.name("players"), "put", bounds=(m.items[0], m.items[-1])),)

    def teams(self, m: Match) -> tuple[s.Part]:
        return (s.Part(m.pos, "teams", m.name("teams"), "put", value=m.items[0]),)

    def lone_part(self, m: Match) -> tuple[s.Part]:
        kind = m.words[0]
        return (s.Part(m.pos, kind, m.name(kind), "put" if kind == "against" else "add", **m.pieces()),)

    def phase(self, m: Match) -> tuple[s.Part, ...]:
        name = m.name(m.words[0])
        steps = [evolve(item[0], home=name) for item in m.items if isinstance(item, tuple)]
        return (s.Part(m.pos, name.key, name, **m.pieces()), *steps)

    def always(self, m: Match) -> tuple[s.Part]:
        text, condition = m.items
        name = s.Name(text.pos, fold(_plain(text)), _plain(text))
        return (s.Part(m.pos, "always", name, text=text, value=condition),)

    def table(self, m: Match) -> tuple[s.Part, ...]:
        name, grid = m.items[0], m.items[-1] if isinstance(m.items[-1], list) else []
        used = {cell.name for _, cells in grid for cell in _filled(cells)}
        rows = [s.Part(row.pos, "row", row, home=name, entries=_filled(cells, used)) for row, cells in grid]
        return (s.Part(m.pos, "table", name, **m.pieces()), *rows)

    def listed(self, m: Match) -> tuple[()]:
        """Reached only where lists are not read. Otherwise lists.py has made a table of this line."""
        return ()

    def cards(self, m: Match) -> tuple[s.Part, ...]:
        *kinds, rows = m.items
        if not rows:
            raise error(m.pos, "this table has a line of headings and no cards")
        if kinds:
            return tuple(
                s.Part(c.pos, "card", c, parents=kinds[0], entries=_filled(cells)) for c, cells in rows
            )
        heading = "is" if any(cell.name.key == "is" for cell in rows[0][1]) else "kind"
        return tuple(_card(name, _filled(cells), heading) for name, cells in rows)

    def grid(self, m: Match) -> list[tuple[s.Name, tuple[s.Entry | _Gap, ...]]]:
        (corner, *columns), *rows = m.items
        while columns and isinstance(columns[-1], _Gap):
            columns.pop()
        headings = [_heading(column, corner) for column in columns]
        if corner.key != "name":
            raise error(corner.pos, _HEADINGS)
        found = []
        for name, *cells in rows:
            if len(cells) < len(headings) or not all(isinstance(c, _Gap) for c in cells[len(headings) :]):
                count = f"this row has {plural(len(cells) + 1, 'cell')}"
                raise error(name.pos, f"{count}, and the table has {plural(len(headings) + 1, 'column')}")
            found.append((name, tuple(evolve(c, name=h) for h, c in zip(headings, cells, strict=False))))
        return found

    def row(self, m: Match) -> list[Any]:
        """The row's name and its cells, which bear that name until they are given their headings."""
        name, cells = m.items[0], []
        for bar, content in pairwise(m.children):
            if not isinstance(bar, Token) or bar.key != "|":
                continue
            unquoted = None
            if isinstance(bar, Bar) and bar.words:
                is_words = isinstance(content, Plain) or isinstance(bar.pos.source, Sheet)
                words = self._words(bar.words) if is_words else _as_written(bar.words)
                unquoted = s.Unquoted(words, content.fault if isinstance(content, Plain) else None)
            value = _cell(content) if isinstance(content, tuple) else unquoted and unquoted.words
            cells.append(s.Entry(value.pos, name, value, unquoted) if value else _Gap(content.pos, name))
        return [name, *cells]

    def _words(self, cell: Pos) -> s.Text:
        """An unquoted cell, read as if it had quotes around it."""
        token = Token("QUOTED", f'"{cell.text}"', evolve(cell, column=cell.column - 1), "")
        text = self.text(Match(cell, [], [token]))
        return evolve(text, pieces=tuple(piece.replace("\\|", "|") for piece in text.pieces))

    def cell(self, m: Match) -> tuple[Any, ...]:
        return tuple(m.items)

    names = cell

    def ruling(self, m: Match) -> s.Statement:
        return s.Statement(m.pos, "ruling", (m.items[0],))

    def text(self, m: Match) -> s.Text:
        pieces, holes, written = [""], [], []
        for number, token in enumerate(m.items):
            inner, offset = inside_quotes(token)
            pieces[-1] += " " if number else ""
            at = 0
            for found in _HOLE.finditer(inner):
                pieces[-1] += unescape(inner[at : found.start()])
                at, sign = found.end(), found.group()
                pos = Pos(token.pos.source, token.pos.line, offset + found.start() + 1, len(sign))
                if sign in ("{{", "}}"):
                    pieces[-1] += sign[0]
                elif len(sign) == 1 or not sign[1:-1].strip():
                    raise error(pos, "in a text, `{name}` stands for a value; write `{{` or `}}` for a brace")
                else:
                    holes.append(self._parse_hole(pos))
                    written.append(" ".join(sign[1:-1].split()))
                    pieces.append("")
            pieces[-1] += unescape(inner[at:])
        return s.Text(m.pos, tuple(pieces), tuple(holes), tuple(written))

    def owned(self, m: Match) -> Pieces:
        return {"owned": True}

    def value(self, m: Match) -> Pieces:
        return {"value": m.items[0]}

    def bounds(self, m: Match) -> Pieces:
        return {"bounds": tuple(m.items)}

    def index(self, m: Match) -> Pieces:
        return {"index": m.items[0]}

    def sight(self, m: Match) -> Pieces:
        return {"sight": m.words[-1]}

    def typed(self, m: Match) -> Pieces:
        return {"type": m.items[0]}

    def type(self, m: Match) -> s.TypeName:
        return s.TypeName(m.pos, m.items[0], bool(m.words))

    def parents(self, m: Match) -> Pieces:
        return {"parents": m.items[0]}

    def anchor(self, m: Match) -> Pieces:
        return {"anchor": s.Relation(m.pos, m.words[0], m.items[0])}

    def timing(self, m: Match) -> Pieces:
        op = {"at": "anytime", "also": "answers", "along": "with", "in": "answer", "is": "never_skipped"}[
            m.words[0]
        ]
        return {"timing": s.Relation(m.pos, op, *m.items)}

    unskipped = timing

    def parameters(self, m: Match) -> Pieces:
        if len(m.items) > limits.ARGUMENTS:
            raise error(m.pos, f"there are {len(m.items)} arguments here; the limit is {limits.ARGUMENTS}")
        return {"parameters": tuple(m.items)}

    choices = parameters

    def typed_parameter(self, m: Match) -> s.Parameter:
        return s.Parameter(m.pos, *m.items)

    def chosen_parameter(self, m: Match) -> s.Parameter:
        return s.Parameter(m.pos, m.items[0], source=m.items[1], condition=m.pieces().get("where"))

    def entries(self, m: Match) -> Pieces:
        entries = tuple(item for item in m.items if isinstance(item, s.Entry))
        written = [item for item in m.items if isinstance(item, s.Way)]
        answers = (s.answer_key(number) for number in count())
        ways = tuple(evolve(w, name=evolve(w.name, key=next(answers))) if w.answered else w for w in written)
        return {"entries": entries, "ways": ways} | _rulings(m.items)

    def entry(self, m: Match) -> s.Entry:
        if m.words:
            return s.Entry(m.pos, m.name(m.words[0]), m.items[0])
        value = _cell(m.items[1])
        return s.Entry(m.pos.through(value.pos), m.items[0], value)

    def play(self, m: Match) -> s.Way:
        pieces = m.pieces()
        return s.Way(
            m.pos, m.name(m.words[0]), pieces.get("parameters", ()), *_needs_and_body(pieces["body"])
        )

    def answer(self, m: Match) -> s.Way:
        name, event = m.items[:2]
        answered = s.Parameter(name.pos, name, s.TypeName(event.pos, event, False))
        return evolve(self.play(m), answered=answered, when=m.pieces().get("when"))

    # Rules

    def clauses(self, m: Match) -> Pieces:
        return {"clauses": tuple(item for item in m.items if isinstance(item, s.Clause))} | _rulings(m.items)

    def hook(self, m: Match) -> s.Clause:
        pieces = m.pieces()
        return s.Clause(m.pos, m.words[0], m.items[0], pieces.get("when"), pieces.get("body", ()))

    forbid = hook

    def whenever(self, m: Match) -> s.Clause:
        return s.Clause(m.pos, "whenever", None, m.items[0], m.items[1]["body"])

    def waive(self, m: Match) -> s.Clause:
        return s.Clause(m.pos, "waive", m.items[1], m.pieces().get("when"), need=m.items[0])

    def when(self, m: Match) -> Pieces:
        return {m.words[0]: m.items[0]}

    where = until = times = when

    # Statements

    def block(self, m: Match) -> Pieces:
        return {"body": tuple(m.items)}

    def branch(self, m: Match) -> s.Statement:
        condition, then, *rest = m.items
        otherwise = () if not rest else rest[0]["body"] if isinstance(rest[0], dict) else (rest[0],)
        return s.Statement(m.pos, "if", (condition,), then["body"], otherwise)

    def for_each(self, m: Match) -> s.Statement:
        args = [item["where"] if isinstance(item, dict) else item for item in m.items[:-1]]
        return s.Statement(m.pos, m.words[0], tuple(args), m.items[-1]["body"])

    while_loop = repeat = against = for_each

    def need(self, m: Match) -> s.Need:
        return s.Need(m.pos, m.items[0], m.items[1] if len(m.items) == 3 else None, m.items[-1])

    def command(self, m: Match) -> s.Statement:
        return s.Statement(m.pos, m.words[0], tuple(m.items))

    let = assign = announce = wins = command

    def drawn(self, m: Match) -> s.Statement:
        return s.Statement(m.pos, m.words[-1])

    as_usual = drawn

    def out(self, m: Match) -> s.Statement:
        return s.Statement(m.pos, "out", tuple(m.items))

    def end_turn(self, m: Match) -> s.Statement:
        return s.Statement(m.pos, "end_turn")

    def restart(self, m: Match) -> s.Statement:
        return s.Statement(m.pos, "restart", m.items[0] if m.items else ())

    def do(self, m: Match) -> s.Statement:
        return s.Statement(m.pos, "do", tuple(m.items))

    def put(self, m: Match) -> s.Statement:
        return s.Statement(m.pos, "under" if "under" in m.words else "put", tuple(m.items))

    def again(self, m: Match) -> s.Statement:
        return s.Statement(m.pos, "again", (m.items[0], *(item for pair in m.items[1:] for item in pair)))

    field = cell

    def ask(self, m: Match) -> s.Ask:
        verbs = next(item for item in m.items if isinstance(item, tuple))
        pieces = {key: value for item in m.items if isinstance(item, dict) for key, value in item.items()}
        prompt = m.items[-1] if isinstance(m.items[-1], s.Text) else None
        return s.Ask(m.pos, m.items[0], verbs, prompt=prompt, **pieces)

    def choose(self, m: Match) -> s.Ask:
        who, *items = m.items
        bounds = items.pop(0) if isinstance(items[0], tuple) else ()
        name, source, *rest = items
        pieces = Match(m.pos, [], rest).pieces()
        choice = s.Parameter(name.pos.through(source.pos), name, source=source, condition=pieces.get("where"))
        return s.Ask(m.pos, who, (), prompt=pieces.get("text"), choice=choice, bounds=bounds)

    several = cell

    def secret(self, m: Match) -> Pieces:
        return {"sealed": True}

    def able(self, m: Match) -> Pieces:
        return {"optional": True}

    # Expressions

    def single(self, m: Match) -> Any:
        return m.items[0]

    hole = single

    def binary(self, m: Match) -> s.Operation:
        return s.Operation(m.pos, " ".join(m.words), tuple(m.items))

    unary = member = copies = binary

    def choice(self, m: Match) -> s.Operation:
        return s.Operation(m.pos, m.words[0], tuple(m.items))

    item = choice

    def call(self, m: Match) -> s.Operation:
        return s.Operation(m.pos, "call", tuple(m.items))

    def list_of(self, m: Match) -> s.Operation:
        return s.Operation(m.pos, "list", tuple(m.items))

    def quantifier(self, m: Match) -> s.Loop:
        return s.Loop(m.pos, m.words[0], *m.items)

    def gather(self, m: Match) -> s.Loop:
        return s.Loop(m.pos, "for", m.items[1], m.items[2], m.pieces().get("where"), m.items[0])

    # Scenarios

    def scenario(self, m: Match) -> tuple[s.Scenario]:
        title, *lines = m.items
        settings = tuple(line[0] for line in lines if isinstance(line, tuple))
        scenes = tuple(line for line in lines if isinstance(line, s.Scene))
        return (s.Scenario(m.pos, _plain(title), settings, scenes),)

    def seats(self, m: Match) -> s.Scene:
        """A keyword with a list of things, or with one."""
        first = m.items[0]
        return s.Scene(m.pos, m.words[0], first if isinstance(first, tuple) else (first,))

    seed = check = expect = seats

    def expect_players(self, m: Match) -> s.Scene:
        return s.Scene(m.pos, "waiting" if "waiting" in m.words else "winner", m.items[0])

    def expect_drawn(self, m: Match) -> s.Scene:
        return s.Scene(m.pos, "drawn")

    def given(self, m: Match) -> s.Scene:
        return s.Scene(m.pos, "starts" if "starts" in m.words else "given", (m.items[0], *m.items[1]))

    def moves(self, m: Match) -> s.Scene:
        player, first, *more = m.items
        verb = first.pieces[0].split()[0]
        moves = (first, *(evolve(each, pieces=(f"{verb} {each.pieces[0]}",)) for each in more))
        return s.Scene(m.pos, "cannot" if "cannot" in m.words else "move", (player,), moves)

    def words(self, m: Match) -> s.Text:
        return s.Text(m.pos, (" ".join(m.pos.text.split()),))
