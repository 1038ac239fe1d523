"""Warnings about rules that load, and will not play as their writer probably thinks."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from rulelang import syntax as s
from rulelang.checker import declarations
from rulelang.checker.context import Context
from rulelang.ir import model as m
from rulelang.source import Pos

Warnings = Iterator[tuple[Pos, str]]


def warnings(cx: Context, ruleset: m.Ruleset, silent: Collection[int]) -> Warnings:
    """`silent` are the events that nothing announces."""
    yield from _cards_that_do_nothing(ruleset)
    yield from _questions_left_open(cx, ruleset, silent)
    yield from _lines_that_reach_no_card(cx)
    yield from _choices_of_hidden_cards(ruleset)


def _cards_that_do_nothing(ruleset: m.Ruleset) -> Warnings:
    def acts(card: m.Card) -> bool:
        return card.play is not None or card.answer is not None

    cards = [card for card in ruleset.cards if card.kinds and not card.removed]
    lead: dict[str, int] = {}  # By how many the cards of a kind that act outnumber those that do not.
    for card in cards:
        for kind in card.kinds:
            lead[kind] = lead.get(kind, 0) + (1 if acts(card) else -1)
    for card in cards:
        if not acts(card) and lead[card.kinds[0]] > 1:
            others = f"unlike the others of kind {card.kinds[0]}"
            yield card.pos, f"card {card.name} has no `play:` block, {others}: a text alone does nothing"


def _questions_left_open(cx: Context, ruleset: m.Ruleset, silent: Collection[int]) -> Warnings:
    if not any(symbol.part.action == "remove" for symbol in cx.all("move")):
        return
    questions = {question.pos: question for question in ruleset.questions}
    unreached = {id(cx.all("event")[event].part) for event in silent}
    for node in s.walk(*(part for part in cx.merged.parts if id(part) not in unreached)):
        if isinstance(node, s.Ask) and not node.optional and (question := questions.get(node.pos)):
            needed, left = (node.until, question.finals) if node.until else (node.verbs, question.moves)
            if not left and (removal := cx.merged.removed.get(needed[0].key)):
                yield (
                    removal,
                    f"without move {needed[0]}, the game gets stuck at the `ask` of {node.pos.brief}",
                )


def _lines_that_reach_no_card(cx: Context) -> Warnings:
    changes = [
        part
        for layer in cx.merged.layers
        for part in layer.file.parts
        if not layer.shipped and (part.action, part.kind) == ("change", "kind")
    ]
    for part in changes:
        kind = cx.symbols.get("kind", {}).get(part.name.key)
        cards = [cx.all("card")[card] for card in declarations.sort(cx, kind)] if kind else []
        for entry in part.entries if cards else ():
            lines = (declarations.inherited(cx, card).get(("entries", entry.name.key)) for card in cards)
            if not any(node.pos == entry.value.pos for node in s.walk(*filter(None, lines))):
                cause = f"every {part.name} has its own `{entry.name}`"
                yield entry.pos, f"this changes nothing, as {cause}: write `change every {part.name}:`"


def _choices_of_hidden_cards(ruleset: m.Ruleset) -> Warnings:
    owners: list[m.Move | m.Way] = [*ruleset.moves, *ruleset.ways]
    hidden = [
        choice.source.pos
        for owner in owners
        for choice in owner.choices
        if _is_hidden(ruleset, choice.source)
    ]
    if hidden and not any(
        line.op == "show" for each in ruleset.procedures for line in m.statements(each.body)
    ):
        how = "pick one with `random(…)`, or `show` them first"
        yield from ((pos, f"choosing from these tells the player hidden cards: {how}") for pos in hidden)


def _is_hidden(ruleset: m.Ruleset, cards: m.Expr) -> bool:
    """Whether these are plainly cards that the player who chooses cannot see."""
    while cards.op in ("cards", "among", "each", "take"):
        cards = cards.args[0]
    if cards.op not in ("zone", "all_cards"):
        return False
    sight = ruleset.zones[cards.value].sight
    if sight != "owner":
        return bool(sight == "down")
    owner = cards.args[0]
    return owner.op in ("left", "right") or (owner.op == "local" and owner.value != 0)
