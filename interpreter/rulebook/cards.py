"""The design of a card: one piece of HTML and one stylesheet, at any size and with no inline style."""

from __future__ import annotations

from attrs import evolve, frozen
from markupsafe import Markup

from interpreter.looks import Face, Family, Looks, ink_on
from interpreter.rulebook._templates import TEMPLATES, stylesheet
from interpreter.rulebook.fitting import Box
from interpreter.translation import ENGLISH, Language

# In millimetres, as card.css lays them out.
_BOXES = {
    "title": Box(51, 13, (5.4, 4.6, 3.8, 3.1, 2.5, 2), leading=1.1, weight=1.1, breaks="(?<=/)"),
    "corner": Box(20, 6.5, (5.2, 4, 3, 2.2), leading=1, weight=1.1),
    "text": Box(52, 52, (3.5, 3.1, 2.8, 2.5, 2.2, 2, 1.8)),
    "emblem": Box(30, 16, (15, 11, 8, 5), leading=1, weight=1.1),
    "thumb": Box(57, 40, (12, 10.5, 9, 7.6, 6), leading=1.08, weight=1.08, breaks="(?<=/)"),
    "symbol": Box(57, 28, (27, 19, 12, 7), leading=1),
}
_BANDS, _EMBLEM, _RUNG, _DENSE_RUNG, _BELOW_SYMBOL = 8, 24, 6.5, 3.2, 28
_MOST_NAMED, _MOST_BANDS, _MOST_RUNGS = 3, 12, 10
# The heights to try for a picture, each with the smallest type that it may force on the text.
_PICTURES = ((32, 2.8), (24, 2.5), (17, 2.2), (12, 1.8))


@frozen
class Design:
    """What goes on a card, and which of its font sizes each box uses."""

    face: Face
    title: str
    text: str
    corner: str
    emblem: str
    symbol: str  # The picture on a thumbnail, which has no emblem.
    bands: tuple[Family, ...]
    ladders: tuple[Family, ...]
    rungs: int
    dense: bool
    steps: dict[str, int]
    room: float  # The height that the text shares with an emblem or a picture.
    picture: int | None

    @property
    def named(self) -> bool:
        return len(self.bands) <= _MOST_NAMED

    @property
    def whole(self) -> bool:
        return self.title == self.face.title and self.text == self.face.text


def _emblem(face: Face) -> str:
    if face.symbol:
        return face.symbol
    if 1 <= len(face.families) <= 2:
        return " ".join(family.mark for family in face.families)
    return face.corner if face.corner in face.title else ""


def design(face: Face, language: Language = ENGLISH) -> Design:
    ladders, rungs = face.ladders, max((len(family.ladder) for family in face.ladders), default=0)
    if max(len(ladders), rungs) > _MOST_RUNGS:  # The rulebook has room for them.
        ladders = ()
    dense = len(ladders) > 3 or rungs > 5
    room = _BOXES["text"].height - _BANDS * bool(face.families)
    room -= bool(ladders) * (8 + len(ladders) * (_DENSE_RUNG if dense else _RUNG))
    below_emblem = evolve(_BOXES["text"], height=room - _EMBLEM)
    emblem = _emblem(face) if not ladders and below_emblem.holds(face.text, below_emblem.sizes[1]) else ""
    boxes = _BOXES | {"text": below_emblem if emblem else evolve(below_emblem, height=room)}
    # A thumbnail has room for bands or for a picture.
    symbol = "" if face.families else face.symbol
    if symbol:
        boxes["thumb"] = evolve(boxes["thumb"], height=_BELOW_SYMBOL)
    wanted = {"title": face.title, "corner": face.corner, "text": face.text, "emblem": emblem}
    wanted["symbol"] = symbol
    more = f" … {language.tr('(The rulebook has the rest.)')}"
    words = {name: boxes[name].cut(text, more if name == "text" else "…") for name, text in wanted.items()}
    steps = {name: boxes[name].step(text) for name, text in (words | {"thumb": words["title"]}).items()}
    bands = face.families[:_MOST_BANDS]
    return Design(
        face,
        **words,
        bands=bands,
        ladders=ladders,
        rungs=rungs,
        dense=dense,
        steps=steps,
        room=room,
        picture=None,
    )


def illustrated(card: Design, picture: int) -> Design:
    """With a picture instead of the emblem, unless the text would have to be cut for it."""
    for height, size in _PICTURES:
        box = evolve(_BOXES["text"], height=card.room - height)
        if box.holds(card.text, size):
            return evolve(card, picture=picture, emblem="", steps=card.steps | {"text": box.step(card.text)})
    return card


def card_html(looks: Looks, name: str | None, picture: int | None = None) -> Markup:
    """One `<div class="card">`. None is the back of a card."""
    card = None if name is None else design(looks.faces[name], looks.language)
    card = illustrated(card, picture) if card and picture is not None else card
    return Markup(
        TEMPLATES.get_template("card.html").render(card=card, looks=looks, language=looks.language).strip()
    )


def card_css(looks: Looks) -> str:
    """The stylesheet of the cards, with a class `paint-rrggbb` for each colour of the ruleset."""
    colours = {face.tint for face in looks.faces.values()} | {each.paint for each in looks.families.values()}
    lines = [
        f".card-{name}-{step} {{ --{name}: {size * 100 / 63:.2f}cqw; }}"
        for name, box in _BOXES.items()
        for step, size in enumerate(box.sizes)
    ]
    lines += [f".paint-{each[1:]} {{ --paint: {each}; --ink: {ink_on(each)}; }}" for each in sorted(colours)]
    return stylesheet("card.css") + "\n".join(lines) + "\n"
