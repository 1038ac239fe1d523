"""From the host's choice of rules to what the lobby shows of them, and to a game."""

from __future__ import annotations

import contextlib
import itertools
import secrets
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen

from interpreter import bots
from interpreter.authoring.browsing import setting_blank
from interpreter.authoring.layouts import scenario_in
from interpreter.errors import RuleFailure
from interpreter.game import Rules, load
from interpreter.looks import looks, title_of
from interpreter.play import saves
from interpreter.play.record import Record
from interpreter.rulebook.book import Comparison
from interpreter.server import problems
from interpreter.server.languages import translated
from interpreter.server.messages import Message, Refused
from interpreter.server.offerings import Offering, Offerings
from interpreter.server.plans import TablePlan
from interpreter.server.workers import LOADING
from interpreter.server.workshop.drafts import DraftStore
from interpreter.server.workshop.variant import Variant
from interpreter.translation import ENGLISH, Language, files
from rulelang.diagnostics import RulesError, misuse
from rulelang.ir import model as m

_TRIAL_MOVES = 300


@frozen
class Selection:
    """The rules that the host has chosen: a game or the workshop's variant, house rules and settings."""

    game: Offering | Variant
    extras: Sequence[Offering]
    settings: dict[str, str]

    @classmethod
    def sent(cls, message: Message, offerings: Offerings, drafts: DraftStore) -> Selection:
        game: Offering | Variant
        if message.has("variant"):
            game = Variant.sent(Message(message.get("variant", dict)), offerings)
        elif message.has("draft"):  # By name, so that it is dealt as it is now, whichever page edited it.
            draft = drafts.get(message.get("draft", str))
            game = Variant(draft.name, draft.text, offerings.folder, offerings.game)
        else:
            (game,) = offerings.named([message.get("game", str)])
        given = message.get("settings", dict, {})
        return cls(game, offerings.ticked(message), {name: Message(given).get(name, str) for name in given})

    def stacked(self, extras: Sequence[Offering]) -> Rules:
        paths = [extra.path for extra in extras]
        with LOADING:
            return self.game.load(paths) if isinstance(self.game, Variant) else load(self.game.path, *paths)

    def with_settings(self, rules: Rules) -> Rules:
        """Refuses values with which a short game breaks down, if it does not without them."""
        if not self.settings:
            return rules
        with LOADING:
            changed = rules.with_settings(self.settings)
        if (trouble := _trouble(changed)) and not _trouble(rules):
            raise misuse(f"With these settings, {trouble}.")
        return changed

    def culprits(self) -> list[Offering]:
        """The first house rule with which the rules do not load, after any other that it is at odds with."""

        def fails(extras: Sequence[Offering]) -> bool:
            with contextlib.suppress(RulesError):
                self.stacked(extras)
                return False
            return True

        count = next((n for n in range(len(self.extras)) if fails(self.extras[:n])), len(self.extras))
        if not count:
            return []
        *earlier, last = self.extras[:count]
        return [last] if fails([last]) else next(([e, last] for e in earlier if fails([e, last])), [last])


def _trouble(rules: Rules) -> str | None:
    try:
        game = rules.new_game()
        if game.over:
            return "the game is over before anybody has made a move"
        for _ in itertools.islice(
            bots.play_out(game, bots.make_bots(["random"], game.players, 0)), _TRIAL_MOVES
        ):
            pass
    except RuleFailure as failure:
        return f"the game breaks down: {failure.problems[0].message}"
    return None


def preview(selection: Selection, offerings: Offerings) -> dict[str, Any]:
    """A wrong setting still leaves the settings to mend it in, and a clash the house rules."""
    found: dict[str, Any] = {"problems": []}
    try:
        if isinstance(selection.game, Variant):
            found["extras"] = offerings.fitting(selection.stacked([]).loaded.merged.layers)
        rules = selection.stacked(selection.extras)
        found["settings"] = [_setting(rules, setting) for setting in rules.ruleset.settings]
        found["players"] = selection.with_settings(rules).ruleset.players
    except RulesError as failure:
        found["problems"] = problems.as_data(failure.problems, offerings.folder)
        if "settings" not in found:
            found["clash"] = [extra.key for extra in selection.culprits()]
    return found


def _setting(rules: Rules, setting: m.Variable) -> dict[str, Any]:
    """`value`, and the first of each pair of `choices`, are written as `--set` takes them."""
    blank = setting_blank(rules.ruleset, setting)
    return {
        "name": setting.name,
        "title": title_of(setting.name),
        "text": looks(rules).text("setting", setting.name),
        "number": setting.type == m.NUMBER,
        "value": blank.value if blank else "",
        "choices": (blank and blank.choices) or None,
        "range": setting.bounds,
    }


def _names(plan: TablePlan) -> tuple[str, ...]:
    return tuple(chair.name for chair in plan.chairs)


def shuffled(rules: Rules, plan: TablePlan) -> Record:
    """A game dealt from a seed that nobody is told."""
    seed = secrets.randbits(62)
    return Record(rules.new_game(_names(plan), seed), seed)


def _keep_changes(plan: TablePlan, rules: Rules, languages: Iterable[Language]) -> None:
    plan.own_files = [str(path.absolute()) for path in files.own_files(rules.loaded)]
    if comparison := Comparison.of(rules.loaded):
        plan.changes = comparison.in_words(rules)
        plan.translated_changes = {
            each.code: comparison.in_words(translated(rules, each, plan.own_files))
            for each in languages
            if each is not ENGLISH
        }


def deal(
    selection: Selection, message: Message, plan: TablePlan, languages: Iterable[Language] = ()
) -> Record:
    """A new game, one of the variant's scenarios, or a `position` that is sent as a scenario's text."""
    rules = selection.with_settings(selection.stacked(selection.extras)).with_options(windows=True)
    _keep_changes(plan, rules, languages)
    plan.house_rules = [
        *([selection.game.name] if isinstance(selection.game, Variant) else []),
        *(extra.title for extra in selection.extras),
        *(f"{title_of(name)} {value}" for name, value in selection.settings.items()),
    ]
    if message.has("position"):
        record = saves.from_scenario(rules, scenario_in(message.get("position", str)))
    elif message.has("scenario"):
        scenarios, number = rules.loaded.scenarios(), message.get("scenario", int)
        if not 0 <= number < len(scenarios):
            raise Refused("The variant has no such scenario.")
        record = saves.from_scenario(
            rules, scenarios[number], None if message.get("played", bool, False) else 0
        )
    else:
        return shuffled(rules, plan)
    if record.game.players != _names(plan):
        raise Refused(f"That scenario seats {', '.join(record.game.players)}.")
    return record
