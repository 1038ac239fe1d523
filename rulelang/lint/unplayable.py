"""Warnings about cards whose text promises what no rule does."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from rulelang import syntax as s
from rulelang.checker.context import Context
from rulelang.diagnostics import Diagnostic
from rulelang.ir import model as m
from rulelang.lint import intent
from rulelang.source import fold


def warnings(cx: Context, ruleset: m.Ruleset) -> Iterator[Diagnostic]:
    cards = [card for card in ruleset.cards if card.copies]
    performing = [move for move in ruleset.moves if move.performs is not None]
    acting, answering = next(filter(_acts, cards), None), next((c for c in cards if c.answers), None)
    if acting and not performing:
        message = f"no move performs a card, so {acting.name} is never played"
        advice = "Add `move play(card from me.hand): perform card`, and name `play` in an `ask`."
        yield Diagnostic(acting.pos, message, "warning", advice=advice)
    elif answering and not any(move.answers for move in performing):
        message = f"no move answers with a card, so {answering.name} never answers"
        advice = f"Write `also to answer` after the arguments of move {performing[0].verb}."
        yield Diagnostic(answering.pos, message, "warning", advice=advice)
    if performing:
        yield from _without_use(cx, ruleset, cards)


def _acts(card: m.Card) -> bool:
    return card.play is not None or bool(card.answers)


def _mentions(cx: Context) -> set[str]:
    """The names that the rules of play use. Hints, checks and texts give a card no use."""
    found = set()
    for part in cx.merged.parts:
        if part.kind not in ("hint", "always"):
            heading = {id(each) for each in (part.name, *(part.parents or ()))}
            pending = [node for node in s.children(part) if id(node) not in heading]
            for node in pending:
                if isinstance(node, s.Name):
                    found.add(node.key)
                elif not isinstance(node, s.Text):
                    pending += s.children(node)
    return found


def _without_use(cx: Context, ruleset: m.Ruleset, cards: list[m.Card]) -> Iterator[Diagnostic]:
    members: dict[str, list[m.Card]] = {}
    for card in cards:
        for kind in card.kinds:
            members.setdefault(kind, []).append(card)
    mentions, defaults = cache(lambda: _mentions(cx)), [trait.value for trait in ruleset.traits]

    def traits(card: m.Card) -> set[int]:
        return {at for at, value in enumerate(card.traits) if at > m.COPIES and value != defaults[at]}

    @cache
    def is_played(kind: str) -> bool:
        return 2 * sum(map(_acts, members[kind])) >= len(members[kind])

    @cache
    def is_in_use(kind: str) -> bool:
        """Like money: one text for cards that differ in their traits. Or the rules name the kind."""
        has_text = any(entry.name.key == "text" for entry in cx.symbols["kind"][fold(kind)].part.entries)
        varied = len({card.traits[m.COPIES + 1 :] for card in members[kind]}) > 1
        return not is_played(kind) and ((has_text and varied) or fold(kind) in mentions())

    common = {at for card in cards if _acts(card) for at in traits(card)}
    for card in cards:
        if not card.text or _acts(card) or any(map(is_in_use, card.kinds)):
            continue
        # A trait that no playable card has is there for a rule to read.
        names = [card.name, *(ruleset.traits[at].name for at in traits(card) - common)]
        parts = [cx.values[fold(name)].part for name in (card.name, *card.kinds)]
        if mentions().isdisjoint(map(fold, names)) and not intent.says(parts, intent.NO_EFFECT):
            played = next(filter(is_played, card.kinds), None)
            others = f", unlike the others of kind {played}" if played else ", so it can never be played"
            message = f"card {card.name} has no `play:` block{others}: a text alone does nothing"
            usual = max(filter(is_played, members), key=lambda kind: len(members[kind]), default=None)
            head = f"card {card.name}" + "".join(f" is {each}" for each in card.kinds[:1] or [usual] if each)
            lines = [f"{head}:", '    text "…"', "    play:", "        …"]
            advice = "\n    ".join(["To make it playable, write what it does under `play:`", *lines])
            yield intent.warning(card.pos, message, advice, intent.NO_EFFECT)
