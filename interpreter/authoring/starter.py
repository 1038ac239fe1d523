"""The text of a new variant, with examples drawn from the game that it builds on."""

from __future__ import annotations

import os
import random
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from interpreter.authoring.recipes import recipe_named, recipes_for
from interpreter.game import load
from interpreter.scenarios import Runner
from interpreter.scenarios.inherited import run_inherited
from rulelang import loader
from rulelang import syntax as s
from rulelang.diagnostics import RulesError, listing, misuse
from rulelang.explaining import fresh_name
from rulelang.files import lookup
from rulelang.formatting import format_text
from rulelang.ir import model as m
from rulelang.parsing import indentation
from rulelang.parsing.tokens import quote
from rulelang.printing import rules_text
from rulelang.printing.lines import INDENT, flat
from rulelang.printing.values import value
from rulelang.source import Source, fold

_COMMENT_WIDTH = 100
_TRIAL_MOVES = 200


def _heading(path: Path, loaded: loader.Loaded) -> str:
    """The shortest variant that, saved at `path`, stands for the same rules as `loaded`."""
    links = [_link(path, layer) for layer in loaded.merged.layers if layer.named]
    title = re.sub(r"[_\s-]+", " ", lookup.stem(path) or "").strip()
    lines = [
        f"extends {', '.join(links)}",
        f'variant {quote(title[:1].upper() + title[1:])} "Say here, in a sentence, what it changes."',
        *(f"set {name} = {flat(value(new))}" for name, new in loaded.overrides.items()),
    ]
    text = "\n".join(lines) + "\n"
    if rules_text(loader.load([Source(str(path), text)])) != rules_text(loaded):
        raise misuse(f"beside `{path}`, `{lines[0]}` would mean other rules: choose another folder")
    return text


def _link(path: Path, layer: lookup.Layer) -> str:
    if layer.shipped:
        return layer.shipped
    base = Path(layer.file.source.name)
    if lookup.stem(base) is None:
        raise misuse(f"`{base}` can be extended only once its name ends in .rules")
    try:
        target = Path(os.path.relpath(base.parent.resolve() / base.name, path.parent.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        target = base.resolve().as_posix()
    short = target.removesuffix(".rules")
    return short if short.isidentifier() else f'"{target}"'


def recipe_text(path: Path, loaded: loader.Loaded, names: Sequence[str]) -> str:
    """A variant made of recipes."""
    text = _heading(path, loaded)
    for name in names:
        text += "\n" + recipe_named(name, loaded).filled(loader.load([Source(str(path), text)]), {})
    loader.load([Source(str(path), text)])  # Two recipes can change one part.
    return text


def _recipe_list(loaded: loader.Loaded) -> str:
    fitting = recipes_for(loaded)
    width = max((len(each.name) for each in fitting), default=0)
    lead = _prose("For a card or rule that is ready to play, run `rulelang new` with `--recipe` and one of:")
    return lead + "".join(f"##   {each.name:{width}}  {each.description}\n" for each in fitting)


def starter_text(path: Path, loaded: loader.Loaded) -> str:
    """A commented variant. Its examples have been tried: switched on, they load and play."""
    text = _heading(path, loaded)
    name = f'"{path.name}"' if " " in path.name else path.name
    commands = {
        f"check {name}": "finds mistakes",
        f"run {name}": "has bots play a game",
        f"explain {name} WORD": "shows any part of the game, and how to change it",
        f"test --inherited {name}": "lists the rulings that you have changed",
    }
    width = max(map(len, commands))
    notes = [
        _prose(
            f"This file names only what it changes in {loaded.ruleset.title}. A line that starts with # is"
            " ignored. To switch on an example below, delete the # at the start of each of its lines."
        ),
        "".join(f"##   rulelang {command:{width}}  {what}\n" for command, what in commands.items()),
    ]
    working = text
    scenarios = [outcome.scenario for outcome in run_inherited(load(Source(str(path), text))).kept]
    for prose, candidates in _examples(loaded, scenarios):
        if code := next((each for each in candidates if _works(path, f"{working}\n{each}\n")), None):
            working += f"\n{code}\n"
            notes.append(_prose(prose) + textwrap.indent(code, "# ") + "\n")
    return "\n".join([text, *notes, *([_recipe_list(loaded)] if recipes_for(loaded) else [])])


def _prose(words: str) -> str:
    return textwrap.fill(words, _COMMENT_WIDTH, initial_indent="## ", subsequent_indent="## ") + "\n"


def _works(path: Path, text: str) -> bool:
    """Whether a variant loads with no warning, passes its scenarios and gets through the start of a game."""
    source = Source(str(path), text)
    try:
        rules = load(source)
        game, chance = rules.new_game(), random.Random(0)
        for _ in range(_TRIAL_MOVES):
            if not game.over:
                game.apply(game.to_act[0], chance.choice(game.legal_moves(game.to_act[0])))
    except RulesError:
        return False
    warned = any(each.pos and each.pos.source is source for each in rules.warnings)
    return not warned and all(Runner(rules).run(each).passed for each in rules.loaded.scenarios())


def _examples(loaded: loader.Loaded, scenarios: Sequence[s.Scenario]) -> Iterator[tuple[str, list[str]]]:
    """What each example teaches, and ways to write it, of which the first that loads is taken."""
    rules = loaded.ruleset
    changed = {name.key for name in loaded.overrides}
    numbers = [each for each in rules.settings if each.type == m.NUMBER and fold(each.name) not in changed]
    others = f" This game has {listing(each.name for each in rules.settings)}."
    yield (
        "Give a setting another value." + others * (len(rules.settings) > 1),
        [f"set {each.name} = {each.value + 1}" for each in numbers[:1]],
    )
    cards = sorted((c for c in rules.cards if c.copies), key=lambda c: (c.play is None, -c.copies))
    changes = [f'copies usual + 1\n{INDENT}title "My Card"', 'title "Lucky {usual}"']
    yield (
        "Change some lines of a card, and the rest stay. `usual` is the value as it was.",
        [f"change card {card.name}:\n{INDENT}{line}" for card in cards[:1] for line in changes],
    )
    yield "Take a card out of the game.", [f"remove card {card.name}" for card in cards[:0:-1][:3]]
    kinds = [f" is {card.kinds[0]}" if card.kinds else "" for card in cards[:1]]
    yield "Add a card.", [_new_card(fresh_name(loaded, "my_card"), kind, cards[0]) for kind in kinds]
    rule = f'rule {fresh_name(loaded, "my_rule")} "Every turn is announced.":'
    yield (
        "Add a rule. It can run before, after or instead of any event, or forbid a move.",
        [f'{rule}\n{INDENT}before turn:\n{INDENT * 2}say "Good luck, {{actor}}!"'],
    )
    seats = f'scenario "the game starts":\n{INDENT}players {rules.players[0]}\n{INDENT}check cards'
    yield (
        "A scenario lays out a position, makes moves and says what must follow. `rulelang test` runs it.",
        [*map(_scenario_text, _instructive(scenarios)[:3]), seats],
    )


def _new_card(name: str, kind: str, like: m.Card) -> str:
    lines = ['title "Good Luck"', 'text "Wish everyone luck."', "copies 2"]
    if like.play is not None:
        lines += ["play:", f'{INDENT}say "{{me}} wishes everyone luck."']
    return "\n".join([f"card {name}{kind}:", *(INDENT + line for line in lines)])


def _instructive(scenarios: Sequence[s.Scenario]) -> list[s.Scenario]:
    """Those that show a position, a move and its result, the shortest first."""

    def is_whole(scenario: s.Scenario) -> bool:
        return {"given", "move", "expect"} <= {scene.op for scene in scenario.scenes}

    return sorted(filter(is_whole, scenarios), key=lambda each: (len(each.settings), len(each.scenes)))


def _scenario_text(scenario: s.Scenario) -> str:
    source, first = scenario.pos.source, scenario.pos.line
    block = next(block for block in indentation.blocks(source, []) if block[0].tokens[0].pos.line == first)
    text = format_text("\n".join(source.lines[first - 1 : block[-1].tokens[-1].pos.line]))
    return text.rstrip("\n")
