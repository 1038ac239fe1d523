"""The chapters of a rulebook, from the titles, texts, rulings and hints of the rules."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from attrs import frozen

from interpreter.game import Rules
from interpreter.looks import Face, Looks, looks, one_line, title_of
from interpreter.rulebook.blocks import Bullet, Bullets, Element, Paragraph, Row, Title, grid
from interpreter.rulebook.liveness import dead_parts
from interpreter.rulebook.outline import Outline
from interpreter.rulebook.translated_changes import translated_changes
from interpreter.translation import ENGLISH, Language
from rulelang.differences import Difference, base_of, differences, in_words, summary
from rulelang.ir import model as m
from rulelang.loader import Loaded
from rulelang.source import fold

# The kinds of part that are left out unless they have a text.
_BACKSTAGE = ("define", "event", "kind", "trait", "counter", "table", "against")


def _chapter(title: str, blocks: Iterable[Element]) -> list[Element]:
    filled = [
        block for block in blocks if block not in (Paragraph(""), Bullets(()), Bullets((), numbered=True))
    ]
    return [Title(2, title), *filled] if filled else []


def _items(items: Iterable[Bullet | None], numbered: bool = False) -> Bullets:
    return Bullets(tuple(item for item in items if item), numbered)


def _quoted(language: Language, words: str) -> str:
    return language.tr("“{words}”", words=words)


def house_rules(rules: Rules) -> list[Bullet]:
    """The titles and descriptions of the variants that have them."""
    headings = (layer.file.heading for layer in rules.loaded.merged.layers if not layer.base)
    told = (
        (rules.language.text(each.title), rules.language.text(each.description)) for each in headings if each
    )
    return [Bullet(one_line(title), one_line(description)) for title, description in told]


def _is_wordless(difference: Difference) -> bool:
    """Whether a block or formula has changed, and the rules do not say how."""
    blocks = ("define", "event", "rule", "step", "move", "result")
    said = difference.text if difference.change == "added" else any(d.after for d in difference.details)
    return difference.kind in blocks and difference.change != "removed" and not said


@frozen
class Changes:
    """What differs from the base game, in words. A save has no base game, so a table keeps this beside it."""

    base: str
    house_rules: tuple[tuple[str, str], ...]  # The title and description of each.
    lines: tuple[str, ...]


@frozen
class Comparison:
    """What differs from the base game, before it is put into any language."""

    base: Loaded
    found: list[Difference]

    @classmethod
    def of(cls, loaded: Loaded) -> Comparison | None:
        base = base_of(loaded)
        if base is None:
            return None
        dead = dead_parts(loaded)
        found = [
            each
            for each in differences(base, loaded)
            if each.kind not in ("hint", "always")
            and (each.change == "removed" or (each.kind, fold(each.name)) not in dead)
            and (
                each.kind not in _BACKSTAGE
                or each.change == "changed"
                or (each.change == "added" and each.text)
            )
        ]
        return cls(base, found)

    def in_words(self, rules: Rules) -> Changes:
        """`rules` are those that were compared, in the language that is wanted."""
        base, language = self.base, rules.language
        worded = [each for each in self.found if not _is_wordless(each)]
        lines = summary(worded) if language is ENGLISH else translated_changes(worded, base, rules)
        files = (layer.file for layer in rules.loaded.merged.layers if not layer.base)
        described = [file.source for file in files if file.heading and file.heading.description]
        untold = [each for each in self.found if _is_wordless(each) and each.pos.source not in described]
        if places := language.listing(
            f"{_quoted(language, language.name(each.kind, each.title))} ({each.pos.brief})" for each in untold
        ):
            lines.append(language.tr("Only the rules file tells what is new in {places}.", places=places))
        before, after = (sum(card.copies for card in each.cards) for each in (base.ruleset, rules.ruleset))
        if before != after:
            lines.append(
                language.trn(
                    "The game has {count} card instead of {before}.",
                    "The game has {count} cards instead of {before}.",
                    after,
                    before=language.number(before),
                )
            )
        headings = tuple((item.term, item.text) for item in house_rules(rules))
        return Changes(one_line(language.text(base.ruleset.title)), headings, tuple(map(one_line, lines)))


def changes_of(rules: Rules) -> Changes | None:
    comparison = Comparison.of(rules.loaded)
    return comparison.in_words(rules) if comparison else None


def _changes(changes: Changes | None, language: Language) -> list[Element]:
    if changes is None:
        return []
    blocks: list[Element] = [
        _items(Bullet(language.text(title), language.text(text)) for title, text in changes.house_rules)
    ]
    if changes.lines:
        blocks += [Paragraph(language.tr("In detail:") if changes.house_rules else "")]
        blocks += [_items(Bullet("", line) for line in changes.lines)]
    return _chapter(language.tr("What differs from {game}", game=language.text(changes.base)), blocks)


def _aim(outline: Outline, ruleset: m.Ruleset, shown: Looks) -> Iterator[Element]:
    language = shown.language
    if ruleset.teams == 1:
        yield Paragraph(language.tr("The players are one team, and win or lose together."))
    elif ruleset.teams:
        yield Paragraph(
            language.tr(
                "The players form {count} teams, seated in turn. A win is the whole team's.",
                count=ruleset.teams,
            )
        )
    for key in outline.doing("wins", "over"):
        if key[0] in ("card", "kind"):
            names = [face.title for face in shown.faces.values() if face.name == outline.parts[key].name.text]
            yield Paragraph(language.tr("{card} can win the game.", card=(names or [outline.term(key)])[0]))
            continue
        yield Paragraph(" ".join([outline.text(key), *outline.terms(key)]))
        if key[0] == "rule":
            outline.skip(key)
    yield from (
        Paragraph(" ".join([outline.text(key), *outline.terms(key)]).strip())
        for key in outline.keys("result")
    )
    if outline.has("out"):
        last = (
            language.tr("The last team left wins.")
            if ruleset.teams
            else language.tr("The last player left wins.")
        )
        wins = f" {last}" * (ruleset.teams != 1 and ruleset.result is None)
        yield Paragraph(language.tr("A player who is out takes no further part.") + wins)


def _sorts(rules: Rules) -> dict[str, list[m.Card]]:
    """The cards of the game, by the first of their most general kinds."""
    roots = {p.name.text for p in rules.loaded.merged.parts if p.kind == "kind" and not p.parents}
    found: dict[str, list[m.Card]] = {}
    for card in rules.ruleset.cards:
        if card.present:
            kinds = (rules.language.name("kind", kind) for kind in card.kinds if kind in roots)
            root = next(kinds, rules.language.tr("other"))
            found.setdefault(title_of(root), []).append(card)
    return found


def _parts(
    outline: Outline, ruleset: m.Ruleset, sorts: dict[str, list[m.Card]], shown: Looks
) -> Iterator[Element]:
    counts = {kind: sum(card.copies for card in cards) for kind, cards in sorts.items()}
    language, total = shown.language, sum(counts.values())
    kinds = language.listing(
        language.trn("{count} {kind}", "{count} {kind}", count, kind=kind.lower())
        for kind, count in counts.items()
    )
    yield Paragraph(
        language.tr("The game has {count} cards: {kinds} cards.", count=language.number(total), kinds=kinds)
        if len(counts) > 1
        else language.trn("The game has {count} card.", "The game has {count} cards.", total)
    )
    sights = {
        "up": language.tr("Face up"),
        "down": language.tr("Face down"),
        "owner": language.tr("Seen only by its owner"),
    }
    secrets = {"owner": language.tr("Only its owner sees it."), "down": language.tr("Nobody sees it.")}
    starts: Counter[int] = Counter()
    for card in ruleset.cards:
        starts[card.home] += 0 if card.removed else card.copies
    rows = []
    for number, zone in enumerate(ruleset.zones):
        whose = language.tr("Each player's") if zone.owned else language.tr("Shared")
        if zone.index is not None:
            row = shown.heading("table", ruleset.tables[zone.index].name).lower()
            whose = language.tr("{whose}, one for each {row}", whose=whose, row=row)
        start = language.trn("Starts with {count} card.", "Starts with {count} cards.", starts[number])
        about = f"{shown.text('zone', zone.name)} {start if starts[number] else ''}".strip()
        rows.append(Row((shown.heading("zone", zone.name), whose, sights[zone.sight], about)))
    yield grid(
        (
            language.tr("Place"),
            language.tr("Whose"),
            language.tr("The cards are"),
            language.tr("What it holds"),
        ),
        rows,
    )
    counters = (
        Bullet(
            shown.heading("counter", each.name),
            f"{shown.text('counter', each.name)} {secrets.get(each.sight, '')}".strip(),
        )
        for each in ruleset.counters
        if ("counter", fold(each.name)) not in outline.dead
    )
    yield _items(item for item in counters if item.text)
    yield from _families(ruleset, shown)


def _families(ruleset: m.Ruleset, shown: Looks) -> Iterator[Element]:
    used = {family.name for face in shown.faces.values() for family in face.families}
    language = shown.language
    caption = next(
        (face.ladder_title for face in shown.faces.values() if face.ladders), language.tr("Amount")
    )
    headings = language.tr("Cards to complete it"), language.tr("{amount} for 1, 2, … cards", amount=caption)
    for table in ruleset.tables:
        rows = [
            Row(
                (
                    family.title,
                    str(shown.goal(family.name) or ""),
                    ", ".join(map(shown.amount, family.ladder)),
                ),
                family=family,
            )
            for family in (shown.families[row] for row in table.rows)
        ]
        found = grid((shown.heading("table", table.name), *headings), rows)
        yield Paragraph(shown.text("table", table.name))
        if used.intersection(table.rows) and len(found.headings) > 1:
            yield found


def _phase(outline: Outline, phase: str, language: Language) -> list[Element]:
    steps = [key for key in outline.keys("step") if (home := outline.parts[key].home) and home.key == phase]
    items = _items(map(outline.item, steps)).items
    text = " ".join(map(outline.text, outline.keys(phase)))
    kept = [_quoted(language, outline.term(key)) for key in steps if outline.parts[key].timing]
    early = language.trn(
        "Even a turn that is ended early has the step {steps}.",
        "Even a turn that is ended early has the steps {steps}.",
        len(kept),
        steps=language.listing(kept),
    )
    ending = [Paragraph(early)] if kept and outline.has("end_turn") else []
    return [Paragraph(text), Bullets(items, numbered=len(items) > 1), *ending]


def _answers(ruleset: m.Ruleset, shown: Looks) -> Bullet | None:
    titles = [shown.faces[c.name].title for c in ruleset.cards if c.answer is not None and c.copies]
    text = shown.language.tr(
        "{cards} can be played in answer to something, before it takes effect, whoever's turn it"
        " is. Those who can answer do so or pass, going left from the player who acted. The latest answer"
        " takes effect first.",
        cards=shown.language.listing(titles),
    )
    return Bullet(shown.language.tr("Answers"), text) if titles else None


def _more(outline: Outline, ruleset: m.Ruleset, shown: Looks) -> Iterator[Bullet | None]:
    for key in outline.keys("move"):
        timing = outline.parts[key].timing
        if timing and timing.op == "anytime":
            yield outline.item(key)
    for key in outline.keys("kind") + outline.keys("card"):
        yield from (Bullet("", text) for text in outline.terms(key))
    yield _answers(ruleset, shown)
    for kind in ("rule", "event", "define", "move"):
        # A part with no text would be a bare heading, so its children take its place.
        yield from (outline.item(key) for key in outline.keys(kind) if outline.text(key) or kind == "move")


def _cards(sorts: dict[str, list[m.Card]], shown: Looks) -> Iterator[Element]:
    language = shown.language
    for kind, cards in sorts.items():
        alike: dict[object, list[Face]] = {}
        for face in (shown.faces[card.name] for card in cards):
            alike.setdefault((face.text, face.worth, face.copies, face.families), []).append(face)
        rows = []
        for first, *others in alike.values():
            titles = ", ".join(face.title for face in (first, *others))
            worth = shown.amount(first.worth) if first.worth else ""
            copies = language.tr("{count} each", count=first.copies) if others else str(first.copies)
            rows.append(Row((titles, copies, worth, first.text), first.name))
        if len(sorts) > 1:
            yield Title(3, language.tr("{kind} cards", kind=kind))
        yield grid(
            (language.tr("Card"), language.tr("Copies"), language.tr("Value"), language.tr("What it does")),
            rows,
        )


def _numbers(outline: Outline, ruleset: m.Ruleset, shown: Looks) -> Iterator[Element]:
    language = shown.language
    rows = [
        Row(
            (
                shown.heading("setting", name),
                one_line(in_words(ruleset, type, value, language.text)),
                shown.text("setting", name),
            )
        )
        for name, type, value in ((each.name, each.type, each.value) for each in ruleset.settings)
        if ("setting", fold(name)) not in outline.dead
    ]
    if rows:
        yield grid((language.tr("Setting"), language.tr("Value"), language.tr("Meaning")), rows)


def _rulings(outline: Outline, ruleset: m.Ruleset, shown: Looks) -> Iterator[Element]:
    found: dict[object, Bullet] = {}
    for note in ruleset.notes:
        face = shown.faces.get(note.name) if note.kind == "card" else None
        if (face is None or face.copies) and (note.kind, fold(note.name)) not in outline.dead:
            for text in note.rulings:
                # A ruling that speaks of "this" needs its part's name, and is not a repeat of another's.
                own = shown.heading(note.kind, note.name) * one_line(text).startswith("This ")
                found.setdefault((own, one_line(text)), Bullet(face.title if face else own, shown.line(text)))
    if found:
        yield Paragraph(shown.language.tr("These settle cases that the source of the rules leaves open."))
        yield _items(sorted(found.values(), key=lambda item: bool(item.term)))


def book(rules: Rules, changes: Changes | None = None) -> list[Element]:
    ruleset, shown, outline = rules.ruleset, looks(rules), Outline(rules.loaded, rules.language)
    sorts, (least, most) = _sorts(rules), ruleset.players
    language = rules.language
    players = (
        language.trn("For {count} player.", "For {count} players.", most)
        if least == most
        else language.tr("For {fewest} to {most} players.", fewest=least, most=most)
    )
    # A part is told in the first chapter built that leads to it, so the turn's is built first.
    aim, turn = list(_aim(outline, ruleset, shown)), _phase(outline, "turn", language)
    return [
        Title(1, shown.title),
        Paragraph(f"{shown.description} {players}".strip()),
        *_changes(changes or changes_of(rules), language),
        *_chapter(language.tr("The aim"), aim),
        *_chapter(language.tr("The parts"), _parts(outline, ruleset, sorts, shown)),
        *_chapter(language.tr("Set-up"), _phase(outline, "setup", language)),
        *_chapter(language.tr("The turn"), turn),
        *_chapter(language.tr("More rules"), [_items(_more(outline, ruleset, shown))]),
        *_chapter(language.tr("The cards"), _cards(sorts, shown)),
        *_chapter(language.tr("Rulings"), _rulings(outline, ruleset, shown)),
        *_chapter(language.tr("Settings"), _numbers(outline, ruleset, shown)),
    ]
