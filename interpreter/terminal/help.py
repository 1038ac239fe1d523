"""`help` and `rules`: the commands, one card or move or zone, and the rulebook."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from rich.text import Text

from interpreter.game import Game
from interpreter.rulebook.blocks import Bullet, Bullets, Element, Grid, Paragraph, Title
from interpreter.rulebook.book import book
from interpreter.terminal.drawing import Painter
from interpreter.terminal.typed import MoveReader, squashed
from interpreter.translation import ENGLISH, Language
from rulelang.diagnostics import nearest

COMMANDS = {
    "help": ("help, help CARD", "this list; what a card, move, place or numbered entry is"),
    "rules": ("rules, rules CHAPTER", "how the game is played"),
    "table": ("table", "draw the table again"),
    "log": ("log, log N", "the last 20, or N, things that happened"),
    "hint": ("hint", "what a bot would do in your place"),
    "why": (
        "why, why WORDS",
        "the rule and line behind the last thing that happened, or the last with those words",
    ),
    "why not": ("why not RULE", "why a rule did not apply, or a move or card is not offered"),
    "all": ("all", "pick every card, where several are asked for"),
    "back": ("back", "take back a pick"),
    "undo": ("undo", "take back your last move, and all that followed it"),
    "save": ("save, save FILE", "where the game is saved; go on saving it in FILE"),
    "quit": ("quit", "stop; `rulelang play --resume` goes on"),
}
_LONG_CHAPTERS = ("The parts", "The cards", "Rulings", "Settings")
_MOST_DESCRIBED = 8


def _usage(usage: str, language: Language) -> str:
    """A command is typed in English, but its placeholders are not typed."""
    placeholders = {
        "CARD": language.tr("CARD"),
        "CHAPTER": language.tr("CHAPTER"),
        "WORDS": language.tr("WORDS"),
        "RULE": language.tr("RULE"),
        "FILE": language.tr("FILE"),
    }
    return " ".join(placeholders.get(word, word) for word in usage.split())


def commands(painter: Painter) -> None:
    screen = painter.screen
    language = painter.language
    sentences = [
        language.tr(
            "Type the number of a move, or the move itself: a verb, then cards and other choices by their "
            "titles or the start of them."
        ),
        *[language.tr("Tab completes a word.")] * screen.colour,
        language.tr("Several numbers in a line make several moves, and so do commas after one verb."),
    ]
    screen.show(" ".join(sentences))
    rows = {_usage(usage, language): what for usage, what in COMMANDS.values()}
    width = max(map(len, rows)) + 2
    for usage, what in rows.items():
        screen.show(language.text(what), lead=Text.assemble("  ", (usage.ljust(width), "bold")))
    screen.show(language.tr("If the game has a move of the same name, put `/` before the command."), "dim")


def topic(painter: Painter, game: Game, player: str, words: Sequence[str]) -> None:
    known, screen, wanted = painter.looks, painter.screen, squashed(" ".join(words))
    language = painter.language
    names = MoveReader(game).names(words)
    notes = [
        note
        for note in game.rules.ruleset.notes
        if wanted in (squashed(note.name), squashed(language.name(note.kind, note.name)))
        and note.kind != "row"
    ]
    cards = [name for name in known.faces if [name.lower()] == [each.lower() for each in names]]
    family = known.families.get(names[0]) if len(names) == 1 else None
    if not (cards or notes or family or wanted in COMMANDS):
        cards = [name for name, face in known.faces.items() if wanted in squashed(face.title)]
    if len(cards) > _MOST_DESCRIBED:
        titles = language.listing((known.faces[name].title for name in cards), "or")
        screen.show(language.tr("Which card? {cards}.", cards=titles))
        return
    for name in cards:
        _card(painter, game, name)
    if family:
        ladder = ", ".join(map(known.amount, family.ladder))
        screen.show(
            painter.family(family)
            + (" " + language.tr("brings in {amounts} for 1, 2, … cards.", amounts=ladder) if ladder else "")
        )
        painter.row([painter.card(n) for n, face in known.faces.items() if family in face.families], "  ")
    for note in (note for note in notes if note.kind != "card"):
        screen.show(
            Text.assemble(
                (known.heading(note.kind, note.name), "bold"),
                f" ({note.kind})" * (language is ENGLISH),
                ". ",
                known.line(note.text),
            )
        )
        _rulings(painter, note.rulings)
        if note.kind == "zone":
            view = game.view(player)
            for key in (
                key for key, held in view["zones"].items() if held and known.zone(key).name == note.name
            ):
                painter.zone(view, key)
        elif note.kind == "kind":
            members = [c.name for c in game.rules.ruleset.cards if note.name in c.kinds and not c.removed]
            painter.row([painter.card(name) for name in members], "  ")
    if command := COMMANDS.get(" ".join(words).lower()):
        screen.show(f"{_usage(command[0], language)}{language.tr(':')} {language.text(command[1])}.")
    elif not (cards or notes or family):
        meant = language.did_you_mean(nearest("_".join(words), topics(game)))
        screen.refuse(
            language.tr("there is no card, move or place called `{name}`", name=" ".join(words)) + meant
        )


def topics(game: Game) -> list[str]:
    ruleset = game.rules.ruleset
    cards = [card.name for card in ruleset.cards if not card.removed]
    return [*cards, *(note.name for note in ruleset.notes if note.kind in ("move", "zone", "rule"))]


def _card(painter: Painter, game: Game, name: str) -> None:
    known, screen, face = painter.looks, painter.screen, painter.looks.faces[name]
    facts = [
        face.kind,
        painter.language.tr("worth {amount}", amount=known.amount(face.worth)) if face.worth else "",
        painter.language.tr("{count} in the game", count=face.copies),
    ]
    screen.show(Text.assemble(painter.card(name, short=False), "  ", ", ".join(filter(None, facts))))
    if face.text:
        screen.show(face.text, lead="  ")
    for family in face.ladders:
        amounts = ", ".join(map(known.amount, family.ladder))
        caption = painter.language.tr("{amount} for 1, 2, … cards", amount=face.ladder_title)
        screen.show(painter.family(family) + f" {caption}: {amounts}", lead="  ")
    ruleset = game.rules.ruleset
    kinds = next(card.kinds for card in ruleset.cards if card.name == name)
    parts = [("card", name), *(("kind", kind) for kind in kinds)]
    _rulings(
        painter, (text for note in ruleset.notes if (note.kind, note.name) in parts for text in note.rulings)
    )


def _rulings(painter: Painter, rulings: Iterable[str]) -> None:
    for ruling in dict.fromkeys(rulings):
        painter.screen.show(painter.looks.line(ruling), "dim", f"  {painter.language.tr('Ruling:')} ")


def rules(painter: Painter, game: Game, words: Sequence[str]) -> None:
    """The chapters that teach the game, or those whose titles have the words, or `all`."""
    chapters: dict[str, list[Element]] = {}
    for block in book(game.rules):
        if isinstance(block, Title) and block.level <= 2:
            chapter = chapters.setdefault(block.text, [])
        chapter.append(block)
    wanted = squashed(" ".join(words))
    long = [painter.language.text(title) for title in _LONG_CHAPTERS]
    chosen = [
        title
        for title in chapters
        if (wanted == "all" or wanted in squashed(title) if wanted else title not in long)
    ]
    for block in (block for title in chosen for block in chapters[title]):
        _block(painter, block)
    rest = [title for title in list(chapters)[1:] if title not in chosen]
    if rest and not (wanted and chosen):
        calls = (f"`rules {re.sub('^the ', '', title.lower())}`" for title in rest)
        painter.screen.show()
        lead = painter.language.tr("There is more:") if chosen else painter.language.tr("The chapters are:")
        painter.screen.show(f"{lead} {', '.join(calls)}.", "dim")


def _block(painter: Painter, block: Element) -> None:
    screen = painter.screen
    if isinstance(block, Title):
        screen.heading(block.text)
    elif isinstance(block, Paragraph):
        screen.show(block.text)
    elif isinstance(block, Bullets):
        for number, item in enumerate(block.items, 1):
            _item(painter, item, f"{number}. " if block.numbered else "- ")
    elif isinstance(block, Grid):
        for row in block.rows:
            pairs = zip(block.headings[1:], row.cells[1:], strict=True)
            cells = [cell if cell[-1] == "." else f"{heading}: {cell}." for heading, cell in pairs if cell]
            _item(painter, Bullet(row.cells[0], " ".join(cells)), "- ")


def _item(painter: Painter, item: Bullet, lead: str) -> None:
    term = f"{item.term}{': ' * bool(item.text)}" if item.term else ""
    painter.screen.show(Text.assemble((term, "bold"), item.text), lead=lead)
    for inner in item.inner:
        _item(painter, inner, " " * len(lead) + "- ")
