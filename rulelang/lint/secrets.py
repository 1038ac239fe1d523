"""Warnings about lines that give hidden cards away."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import evolve

from rulelang.checker.context import Context
from rulelang.diagnostics import Diagnostic
from rulelang.ir import model as m
from rulelang.lint import intent
from rulelang.lint.tracing import ME, OTHERS, Action, Origin, Route, Trace, players_of

_MOST_TOLD = 100  # Each is compared with every action of its trace.


def warnings(cx: Context, ruleset: m.Ruleset, traces: Sequence[Trace]) -> Iterator[Diagnostic]:
    # A zone that a step or a move shows may still be in sight when another move chooses from it.
    shows = (a for trace in traces if not trace.card for a in trace.actions if a.op == "show")
    peeked = {origin.zone for action in shows for origin in action.values[0]}
    for trace in traces:
        yield from _told_traits(cx, ruleset, trace)
        yield from _hidden_choices(cx, ruleset, trace, set() if trace.card else peeked)


def _is_among(card: Origin, cards: set[Origin]) -> bool:
    """Whether the cards hold this one, or all that were in its zone."""
    plain = evolve(card, read_at=None)
    wholes = (Origin(player, card.zone) for player in (card.player, *[OTHERS] * (card.player != ME)))
    return plain in cards or not cards.isdisjoint(wholes)


def _reveals(ruleset: m.Ruleset, action: Action) -> frozenset[Origin]:
    """The cards that an action brings into everyone's sight."""
    if action.op == "announce" and action.event == m.PLAY:
        return action.values[1]
    zones = (each.zone for each in action.values[1]) if action.op == "put" else ()
    laid_out = action.op == "attach" or any(z is not None and ruleset.zones[z].sight == "up" for z in zones)
    shown = action.op == "show" and OTHERS in players_of(action.values[1])
    return action.values[0] if laid_out or shown else frozenset()


def _is_revealed(ruleset: m.Ruleset, trace: Trace, card: Origin, sentence: Route) -> bool:
    """Whether a card comes into sight, before the sentence or after, with no branch that hides it."""
    shown, hidden = list[Route](), list[Route]()
    for action in trace.actions:
        if not action.route.excludes(sentence):
            if _is_among(card, set(_reveals(ruleset, action))):
                shown.append(action.route)
            elif action.op == "put" and _is_among(card, set(action.values[0])):
                hidden.append(action.route)
    return any(not any(map(route.excludes, hidden)) for route in shown)


def _told_traits(cx: Context, ruleset: m.Ruleset, trace: Trace) -> Iterator[Diagnostic]:
    told = [
        (action, origin, origin.read_at, ruleset.zones[origin.zone])
        for action in trace.actions
        if action.op == "tell"
        for origin in action.values[0]
        if origin.read_at and origin.zone is not None and ruleset.zones[origin.zone].sight != "up"
    ]
    for action, origin, read_at, zone in told[:_MOST_TOLD]:
        if not _is_revealed(ruleset, trace, origin, action.route):
            hole = action.exprs[0].pos
            pos = next((each for each in (hole, read_at) if not intent.is_shipped(cx, each)), hole)
            message = f"everyone is told this, though it comes from a card that is hidden in `{zone.name}`"
            advice = (
                'Leave it out, or tell just the card: those who cannot see it hear "a card".\n'
                f"If it is meant, write `openly({pos.text})`."
            )
            yield Diagnostic(pos, message, "warning", advice=advice)


def _hidden_choices(
    cx: Context, ruleset: m.Ruleset, trace: Trace, peeked: set[int | None]
) -> Iterator[Diagnostic]:
    shown = set(peeked)
    for action in trace.actions:
        if action.op == "show":
            shown.update(origin.zone for origin in action.values[0])
        if action.op != "choose" or action.exprs[0].type != m.CARDS:
            continue
        cards, chooser = action.values
        hidden = any(
            ruleset.zones[each.zone].sight == "down"
            or (ruleset.zones[each.zone].sight == "owner" and each.player not in players_of(chooser))
            for each in cards
            if each.zone is not None and each.zone not in shown and not _has_moved(each, action, trace)
        )
        if hidden and not intent.is_meant(cx, action.route, intent.SEEN):
            source = action.exprs[0].pos
            how = "pick one with `random(…)`, or `show` them first"
            advice = (
                f"To take one unseen: `let taken = random({source.text})`\n"
                f"To look first: `show {source.text} to me`, then `ask me to choose taken from {source.text}`"
            )
            pos = intent.own_lines(cx, action.route)[-1]
            message = f"choosing from these tells the player hidden cards: {how}"
            yield intent.warning(pos, message, advice, intent.SEEN)


def _has_moved(card: Origin, choice: Action, trace: Trace) -> bool:
    """Whether a card that has a name was put somewhere before the choice, as the cards just drawn are."""
    for action in trace.actions:
        if action is choice:
            break
        if card.pick and action.op == "put" and _is_among(card, set(action.values[0])):
            return True
    return False
