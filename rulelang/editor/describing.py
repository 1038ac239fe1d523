"""Says what a word stands for: in a line for a list of completions, and in full for a hover."""

from __future__ import annotations

import re

from rulelang import syntax as s
from rulelang.diagnostics import listing, printable
from rulelang.editor.knowledge import Knowledge, Word
from rulelang.printing import part_text
from rulelang.printing.document import inner_parts

_MARKUP = r"[\\`*\[\]<>#|~&]|(?<![^\W_])_|_(?![^\W_])"  # Inside a word, `_` means nothing.
_MOST_LINES = 25
_MOST_CHARACTERS = 300
# What the language itself gives.
GLOSSARY = {
    "me": "The player who makes the move or plays the card.",
    "this": "The card that is being described.",
    "usual": "The value as it was before this change.",
    "current": "The player whose turn it is.",
    "next_player": "Who has the next turn. A rule may change it.",
    "turn_number": "Which turn of the game this is.",
    "players": "Every player, in the order of their seats.",
    "answers_open": "Whether players are being asked to answer an event.",
    "turn": "A turn: `before turn` is its start, and `after turn` its end. It has an `actor`.",
    "play": "A card is played. It has an `actor` and a `card`.",
    "win": "The game ends. It has an `actor` and `winners`.",
    "title": "The card's name as players read it.",
    "copies": "How many of the card the game has.",
    "pass": "Gives no answer.",
    "choose": "Picks an item where the rules ask for a choice.",
    "done": "Stops choosing, once there are enough.",
    "happened": "Whether the event's own effect ran, and was not replaced.",
    "name": "The card's name as a value, as in `card.name is wanted`.",
    "count": "`count(LIST)`: how many items it has.",
    "sum": "`sum(LIST)`: its numbers added up.",
    "min": "`min(…)`: the least of several numbers, or of a list.",
    "max": "`max(…)`: the greatest of several numbers, or of a list.",
    "first": "`first(LIST)`: its first item, or nothing. `first(LIST, 3)` gives up to three.",
    "top": "`top(ZONE)`: its top card, or nothing. `top(ZONE, 3)` gives up to three.",
    "last": "`last(LIST)`: its last item, or nothing.",
    "sorted": "`sorted(CARDS)`: the cards in the order in which they were declared.",
    "numbers": "`numbers(1, 6)`: the numbers of that range.",
    "random": "`random(LIST)`: one of its items, by chance.",
    "left": "`left(p)`: the player on that player's left.",
    "right": "`right(p)`: the player on that player's right.",
    "opponents": "`opponents(p)`: the other players, going left, but for partners.",
    "partners": "`partners(p)`: the others of that player's team.",
    "headline": "`headline(ROWS)`: their titles with capitals, as in Brown/Light Blue.",
    "openly": "`openly(VALUE)`: the value. It says that telling it is meant, though cards hide it.",
    "seats_from": "`seats_from(p)`: that player and then the others, going left.",
    "attached": "`attached(card)`: the cards that are attached to it.",
    "host": "`host(card)`: the card that it is attached to.",
}
# The keywords whose meaning a reader cannot guess in full.
KEYWORDS = {
    "against": "`against victim:` makes its block an action that the player can answer, as with a refusal.",
    "announce": "`announce EVENT(…)` makes it happen, with the answers and rules that wait for it.",
    "choose": "`ask PLAYER to choose NAME from LIST` names the choice for the rest of the block.",
    "end the turn": "Ends the turn at once, but for steps that are never skipped and `after turn` rules.",
    "highest": "`highest p in LIST by VALUE`: the first item with the greatest value.",
    "lowest": "`lowest p in LIST by VALUE`: the first item with the least value.",
    "needs": '`needs NAME "why not": CONDITION`: it can be played only when that holds.',
    "ranked": "`ranked p in LIST by VALUE`: all the items, the highest first.",
    "result": "`result(p: player) = …`: each player's number when the game ends.",
    "shown as": "The words in which the table shows the event.",
    "start again": "Begins a new deal. `start again keeping points` keeps those counters.",
    "teams": "`teams 2`: the teams sit in turn, and a win is the whole team's.",
}


def _short(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else text[:_MOST_CHARACTERS] + "…"


def _value(known: Knowledge, word: Word) -> str | None:
    if word.part and word.kind in ("setting", "define") and not word.part.parameters:
        return known.value_of(word.name)
    return None


def detail(known: Knowledge, word: Word) -> str:
    """Its kind, with its value, title, arguments or type."""
    if (value := _value(known, word)) is not None:
        more = f" = {value}"
    elif word.kind == "card" and word.key in known.cards:
        more = f' "{known.cards[word.key].title}"'
    elif word.part and word.part.parameters:
        more = f" ({', '.join(parameter.name.text for parameter in word.part.parameters)})"
    elif word.type and word.kind != "player":
        return known.cx.describe(word.type)
    else:
        more = ""
    return printable(_short(word.kind + more))


def sentence(word: Word, markdown: bool) -> str:
    if word.kind == "keyword":
        return KEYWORDS.get(word.key, "")
    if word.pos is None and (
        word.kind in ("name", "event", "trait", "move", "function") or word.key == "name"
    ):
        return GLOSSARY.get(word.key, "")
    return _prose(word.text, markdown)


def _prose(text: str, markdown: bool) -> str:
    """A user's words stay words: they make no link, picture or HTML."""
    return printable(re.sub(_MARKUP, r"\\\g<0>", text) if markdown else text)


def _code(text: str, markdown: bool) -> str:
    lines = printable(text).rstrip("\n").split("\n")
    text = "\n".join(lines if len(lines) <= _MOST_LINES else [*lines[:_MOST_LINES], "    # …"])
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}rulelang\n{text}\n{fence}" if markdown else text


def hover(known: Knowledge, word: Word, markdown: bool) -> str:
    """The word as it is with every change applied, and where that is written."""
    name = f"**{_prose(word.name, True)}**" if markdown else word.name
    paragraphs = [f"{name}: {_prose(detail(known, word), markdown)}", sentence(word, markdown)]
    if part := word.part:
        inner = inner_parts(known.parts)[part.kind, part.name.key]
        changes = known.provenance.changes([part, *inner])
        place = known.provenance.declaration(part).pos.brief
        changed = [re.split(r"[/\\]", change)[-1] for change in changes]
        paragraphs += [
            _prose(_lines_of(known, part), markdown),
            _code(part_text(part, inner), markdown),
            _prose(f"Written at {place}{f', changed by {listing(changed)}' * bool(changes)}.", markdown),
        ]
    return "\n\n".join(filter(None, paragraphs))


def _lines_of(known: Knowledge, part: s.Part) -> str:
    """The values of a card's traits, or of a row's cells."""
    if part.kind == "card":
        names = [word.name for word in known.traits() if word.name != "title"]
    else:
        names = [entry.name.text for entry in part.entries if part.kind == "row"]
    values = {name: known.value_of(f"{part.name}.{name}") for name in names}
    return " · ".join(
        f"{name} {_short(value)}" for name, value in values.items() if value not in (None, "nothing")
    )
