"""Checks the cards: their lines, where they start, and the ways to play them."""

from __future__ import annotations

from rulelang import limits
from rulelang import syntax as s
from rulelang.checker import declarations, moves
from rulelang.checker.context import Context, Symbol
from rulelang.diagnostics import error
from rulelang.ir import model as m
from rulelang.source import Label

_NO_TEXT = m.Variable("text", m.TEXT, "")
_MEANT = {"name": "title", "description": "text"} | dict.fromkeys(
    ("amount", "copy", "count", "number", "quantity"), "copies"
)
_RESERVED = ("title", "copies", "text", "starts", "play", "answer", "ruling", "owner", "zone")


def check_lines(cx: Context) -> None:
    """Every line of a card or kind must be one that the language or a `trait` has declared."""
    known = [*declarations.traits(cx), "text", "starts"]
    for trait in cx.all("trait"):
        if trait.part.name.key in _RESERVED:
            cx.report(trait.part.name.pos, f"every card already has `{trait.part.name}`")
    for symbol in cx.all("card") + cx.all("kind"):
        for entry in symbol.part.entries if symbol.part.action != "remove" else ():
            with cx.reporting():
                if entry.name.key not in known:
                    has = f"a card has {', '.join(known)}, and whatever `trait` declares"
                    message = f"`{entry.name}` is not something that a card has ({has})"
                    if entry.name.key in cx.symbols.get("setting", {}):
                        message = f"`{entry.name}` is a setting: write `set {entry.name} = …` at the margin"
                        raise error(entry.name.pos, message)
                    if entry.name.key in _MEANT:
                        raise error(entry.name.pos, message, _MEANT[entry.name.key])
                    raise cx.unknown(entry.name, message, known)


def _home(cx: Context, symbol: Symbol) -> int:
    """The zone that the card says, or the first that belongs to the table."""
    piles = [zone for zone in cx.all("zone") if not zone.part.owned and not zone.part.index]
    entry: s.Entry | None = declarations.inherited(cx, symbol).get(("entries", "starts"))
    if entry is None:
        if not piles:
            raise error(cx.merged.heading.pos, "the cards need a zone to start in: `zone deck is face down`")
        return piles[0].index
    zone = cx.find(entry.value, "zone") if isinstance(entry.value, s.Name) else None
    if zone is None or zone not in piles:
        raise error(entry.value.pos, "a card starts in a single zone that belongs to the table")
    return zone.index


def check_cards(cx: Context, restrictions: list[moves.Restriction]) -> tuple[list[m.Card], list[m.Way]]:
    check_lines(cx)
    ways, numbers = _ways(cx, restrictions)
    cards: list[m.Card] = []
    total, most = 0, (0, cx.merged.heading.pos)
    for symbol in cx.all("card"):
        with cx.reporting():
            part, lines = symbol.part, declarations.inherited(cx, symbol)
            values = []
            for index in declarations.traits(cx).values():
                with cx.reporting():
                    values.append(declarations.trait_value(cx, symbol.index, index))
            text = ""
            if entry := lines.get(("entries", "text")):
                with cx.only_words():
                    text = declarations.card_line(cx, symbol.index, entry.value, _NO_TEXT)
            kinds = tuple(cx.all("kind")[kind].part.name.text for kind in declarations.kinds_of(cx, symbol))
            own = {key: numbers[id(line)] for (_, key), line in lines.items() if id(line) in numbers}
            play = own.pop("play", None)
            removed = part.action == "remove"
            cards.append(
                m.Card(
                    part.name.text,
                    part.pos,
                    kinds,
                    text,
                    _home(cx, symbol),
                    tuple(values),
                    play,
                    tuple(own[key] for key in sorted(own, key=lambda key: (len(key), key))),
                    removed,
                )
            )
            total += (copies := declarations.trait_value(cx, symbol.index, m.COPIES))
            if copies >= most[0]:
                most = copies, lines.get(("entries", "copies"), part).pos
    if total > limits.CARDS:
        message = f"this makes {total:,} cards; the limit is {limits.CARDS:,} in a game"
        cx.report(most[1], message)
    return cards, ways


def _ways(cx: Context, restrictions: list[moves.Restriction]) -> tuple[list[m.Way], dict[int, int]]:
    """Cards that inherit one block share one way. The dict gives its position, by the block's identity."""
    users: dict[int, tuple[s.Way, Label, set[int]]] = {}
    for symbol in cx.all("kind") + cx.all("card"):
        with cx.reporting():
            for line in declarations.inherited(cx, symbol).values():
                if isinstance(line, s.Way):
                    _, _, cards = users.setdefault(id(line), (line, symbol.part.label, set()))
                    cards.update([symbol.index] if symbol.part.kind == "card" else [])
    ways: list[m.Way] = []
    numbers = {}
    for identity, (node, label, cards) in users.items():
        if cards:
            with cx.reporting():
                ways.append(moves.way(cx, node, label, cards, restrictions))
                numbers[identity] = len(ways) - 1
    return ways, numbers
