"""From the host's choice of rules to what the lobby shows of them, and to a game."""

from __future__ import annotations

import secrets
from typing import Any

from interpreter.game import Rules, load
from interpreter.looks import looks, title_of
from interpreter.play import saves
from interpreter.play.record import Record
from interpreter.server import problems
from interpreter.server.messages import Message, Refused
from interpreter.server.offerings import Offerings
from interpreter.server.plans import TablePlan
from interpreter.server.workers import LOADING
from interpreter.server.workshop import Variant
from rulelang.diagnostics import RulesError
from rulelang.ir import model as m


def _rules(offerings: Offerings, message: Message) -> Rules:
    """The workshop's variant or the ticked files, before any setting is changed. A clash is a RulesError."""
    with LOADING:
        if message.has("variant"):
            return Variant.sent(Message(message.get("variant", dict)), offerings).load()
        return load(*offerings.origins(message))


def _set(rules: Rules, message: Message) -> Rules:
    given = message.get("settings", dict, {})
    settings = {name: Message(given).get(name, str) for name in given}
    with LOADING:
        return rules.with_settings(settings) if settings else rules


def preview(offerings: Offerings, message: Message) -> dict[str, Any]:
    """A wrong setting still leaves the list of settings to mend it in."""
    found: dict[str, Any] = {"problems": []}
    try:
        rules = _rules(offerings, message)
        found["settings"] = [_setting(rules, setting) for setting in rules.ruleset.settings]
        found["players"] = _set(rules, message).ruleset.players
    except RulesError as failure:
        found["problems"] = problems.as_data(failure.problems, offerings.folder)
    return found


def _setting(rules: Rules, setting: m.Variable) -> dict[str, Any]:
    """`value`, and the first of each pair of `choices`, are written as `--set` takes them."""
    kind, value, choices = setting.type, "", None
    if kind == m.NUMBER:
        value = str(setting.value)
    elif kind == m.TRUTH:
        value, choices = "yes" if setting.value else "no", [("yes", "Yes"), ("no", "No")]
    elif kind.kind == "row" and not kind.many and setting.value is not None:
        rows = rules.ruleset.tables[kind.of].rows
        value, choices = rows[setting.value], [(row, looks(rules).families[row].title) for row in rows]
    return {
        "name": setting.name,
        "title": title_of(setting.name),
        "text": looks(rules).text("setting", setting.name),
        "number": kind == m.NUMBER,
        "value": value,
        "choices": choices,
    }


def _names(plan: TablePlan) -> tuple[str, ...]:
    return tuple(chair.name for chair in plan.chairs)


def shuffled(rules: Rules, plan: TablePlan) -> Record:
    """A game dealt from a seed that nobody is told."""
    seed = secrets.randbits(62)
    return Record(rules.new_game(_names(plan), seed), seed)


def deal(offerings: Offerings, message: Message, plan: TablePlan) -> Record:
    """A new game, or one of the variant's scenarios."""
    rules = _set(_rules(offerings, message), message).with_options(windows=True)
    if not message.has("scenario"):
        return shuffled(rules, plan)
    scenarios, number = rules.loaded.scenarios(), message.get("scenario", int)
    if not 0 <= number < len(scenarios):
        raise Refused("The variant has no such scenario.")
    record = saves.from_scenario(rules, scenarios[number], None if message.get("played", bool, False) else 0)
    if record.game.players != _names(plan):
        raise Refused(f"That scenario seats {', '.join(record.game.players)}.")
    return record
