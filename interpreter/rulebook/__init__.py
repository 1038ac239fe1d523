"""The rules as players read them, and the cards as they are shown and printed. See docs/printing.md."""

from interpreter.rulebook.cards import card_css, card_html
from interpreter.rulebook.markdown import rulebook_markdown
from interpreter.rulebook.pages import cards_html, page_css, rulebook_html
from interpreter.rulebook.pictures import read_pictures

__all__ = [
    "card_css",
    "card_html",
    "cards_html",
    "page_css",
    "read_pictures",
    "rulebook_html",
    "rulebook_markdown",
]
