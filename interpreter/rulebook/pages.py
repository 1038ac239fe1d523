"""A rulebook and sheets of cards as one HTML page, which needs no other file and runs no script."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve
from markupsafe import Markup

from interpreter.game import Rules
from interpreter.looks import Face, looks
from interpreter.rulebook import _templates, blocks
from interpreter.rulebook.backs import backs_html, mirrored
from interpreter.rulebook.book import Changes, book, house_rules
from interpreter.rulebook.cards import card_css, card_html
from interpreter.rulebook.markdown import SIGNATURE
from interpreter.rulebook.pictures import Pictures, pictures_css
from rulelang.diagnostics import misuse
from rulelang.differences import base_of

PAPERS = ("a4", "letter")
PER_SHEET = 9


def _printed(face: Face) -> Face:
    """A card's face with only the fields that are printed, for comparing two of them."""
    families = tuple(each if face.ladder_title else evolve(each, ladder=()) for each in face.families)
    return evolve(face, name="", copies=0, worth=None, families=families)


def cards_to_print(rules: Rules, changed: bool = False) -> list[str]:
    """A name for each copy. With `changed`, only those that someone who has the base game lacks."""
    owned = {}
    if changed:
        base = base_of(rules.loaded)
        if base is None:
            raise misuse(f"{rules.title} is not a variant of another game, so it has no changed cards")
        owned = looks(Rules(base, language=rules.language)).faces
    names = []
    for name, face in looks(rules).faces.items():
        same = name in owned and _printed(owned[name]) == _printed(face)
        names += [name] * (face.copies - (owned[name].copies if same else 0))
    return names


def page_css(rules: Rules) -> str:
    """The stylesheet of the pages, the cards' included."""
    return _templates.stylesheet("page.css") + card_css(looks(rules))


def _page(
    rules: Rules,
    text: Sequence[blocks.Element],
    names: Sequence[str],
    paper: str,
    stylesheet: str | None,
    pictures: Pictures | None,
    backs: bool = False,
) -> str:
    if paper not in PAPERS:
        raise misuse(f"the paper is {' or '.join(PAPERS)}, not `{paper}`")
    shown, pictures = looks(rules), pictures or Pictures()
    fronts = {name: each for name, each in pictures.cards.items() if name in names}
    used = [*fronts.values(), *(pictures.backs.values() if backs else ())]
    numbers = {name: each.number for name, each in fronts.items()}
    return _templates.TEMPLATES.get_template("page.html").render(
        title=" + ".join([shown.title, *(each.term for each in house_rules(rules))]),
        blocks=[(type(block).__name__, block) for block in text],
        sheets=[names[start : start + PER_SHEET] for start in range(0, len(names), PER_SHEET)],
        cards={name: card_html(shown, name, numbers.get(name)) for name in shown.faces},
        paper=paper,
        language=rules.language,
        stylesheet=stylesheet,
        css=Markup(page_css(rules)),  # It holds nothing from the rules but checked colours.
        printing_css=pictures_css(used) if used or backs else "",
        backs=backs_html(rules, pictures) if backs else {},
        mirrored=mirrored,
        signature=SIGNATURE,
    )


def rulebook_html(
    rules: Rules,
    cards: bool = False,
    stylesheet: str | None = None,
    paper: str = "a4",
    changes: Changes | None = None,
    pictures: Pictures | None = None,
) -> str:
    """With `cards`, the sheets follow the rules. With `stylesheet`, the page links to `page_css` there."""
    names = cards_to_print(rules) if cards else []
    return _page(rules, book(rules, changes), names, paper, stylesheet, pictures)


def cards_html(
    rules: Rules,
    paper: str = "a4",
    changed: bool = False,
    stylesheet: str | None = None,
    pictures: Pictures | None = None,
    backs: bool = False,
) -> str:
    """Sheets of nine cards, each 63 × 88 mm, with cutting marks. With `backs`, theirs follow each sheet."""
    names = cards_to_print(rules, changed)
    nothing = [blocks.Paragraph(rules.language.tr("There are no cards to print."))]
    return _page(rules, [] if names else nothing, names, paper, stylesheet, pictures, backs)
