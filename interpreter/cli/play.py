"""Play at the terminal, against bots or with friends at one keyboard.

The game is saved after every move. Type `help` at the prompt for what you can do there.

example: rulelang play deal --players 3
         rulelang play --resume
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from interpreter.cli._common import (
    add_language,
    add_settings,
    load_rules,
    report,
    say,
    settings,
    warn_of,
    whole,
)
from rulelang import limits
from rulelang.diagnostics import misuse, plural

if TYPE_CHECKING:
    from interpreter.play.record import Record
    from interpreter.play.saves import SaveFile

_LATEST = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rules", nargs="*", metavar="RULES", help="shipped names or files, stacked left to right")
    add_settings(parser)
    add_language(parser)
    add("--players", type=whole(0), metavar="N", help="seats, with the bots; by default, the fewest allowed")
    add("--people", metavar="NAME,…", help="who is at the keyboard, or how many; by default, one")
    add("--bots", metavar="NAME,…", help="one for each of the other seats, or one for all")
    add("--seed", type=whole(-limits.LARGEST_NUMBER), metavar="N", help="the same seed deals the same game")
    add("--resume", nargs="?", const=_LATEST, metavar="FILE", help="go on with a saved game, or the latest")
    add("--from", dest="start", metavar="FILE", help="start from a scenario, after its moves")
    add("--scenario", metavar="TITLE", help="which one, by its number or words of its title")
    add("--moves", type=whole(0), metavar="N", help="make only this many of the scenario's moves")
    add("--save", metavar="FILE", help="where to save the game; a file that exists is never replaced")
    add(
        "--open-answers",
        action="store_true",
        help="pass the keyboard only to those who can answer: quicker, but it gives them away",
    )


def run(args: argparse.Namespace) -> int:
    from interpreter.cli._learning import lessons, waiting
    from interpreter.play.saves import SaveFile, is_save
    from interpreter.terminal import seating
    from interpreter.terminal.session import Session

    resumed = args.resume is not None
    if resumed:
        record, file = _resume(args)
        warn_of(record.game.rules)
    else:
        record = _from_scenario(args) if args.start else _deal(args)
        file = SaveFile.named_for(record.game.rules)
        report(record.game.rules.warnings)
    if args.lang is not None:
        record.tell_in(args.lang)
    language = record.game.rules.language
    people = args.people or (None if resumed or args.start else "1")
    with waiting(language):  # To choose a bot for a variant, it may build the C engine.
        notes = seating.seat(record, people, args.bots, resumed)
    if not (resumed or args.start) and is_save(args.rules[0]):
        notes.append(
            language.tr(
                "This is a new game under the rules in `{path}`. `--resume` goes on with its own.",
                path=args.rules[0],
            )
        )
    lessons([*record.bots.values()], record.game.rules, len(record.game.players))
    if resumed and not args.save and not file.path.exists():
        say(language.tr("The file that you named holds more than a save does, so it is left as it is."))
        say(language.tr("From here on, the game is saved in another: {path}", path=file.path))
    session = Session(
        record,
        SaveFile.called(args.save, record.game.rules) if args.save else file,
        args.open_answers,
        args.lang,
    )
    return 0 if session.run([*_greeting(record, resumed), *notes]) else 2


def _greeting(record: Record, resumed: bool) -> list[str]:
    game, bots = record.game, record.bots
    people = [player for player in game.players if player not in bots]
    language, made = game.rules.language, len(record.moves)
    seats = {"people": language.listing(people), "bots": language.listing(bots), "seed": record.seed}
    you = language.tr("You are {people} (seed {seed}).", **seats)
    if bots:
        you = language.trn(
            "You are {people}, against the bot {bots} (seed {seed}).",
            "You are {people}, against the bots {bots} (seed {seed}).",
            len(bots),
            **seats,
        )
    start = (
        language.trn("The game goes on after {count} move.", "The game goes on after {count} moves.", made)
        if resumed
        else language.trn("The scenario has made {count} move.", "The scenario has made {count} moves.", made)
    )
    return [
        f"{language.text(game.rules.title)}. {language.text(game.rules.ruleset.description)}",
        f"{start} {you}" if (resumed or made) and not game.over else you,
        language.tr("Type a number or a move. `rules` teaches the game, and `help` lists the rest."),
    ]


def _refuse(args: argparse.Namespace, reason: str, *options: str) -> None:
    for option in options:
        if getattr(args, "start" if option == "from" else option) not in (None, []):
            raise misuse(f"`--{option}` {reason}")


def _deal(args: argparse.Namespace) -> Record:
    import secrets

    from interpreter.play.record import Record
    from interpreter.terminal import seating

    _refuse(args, "goes with `--from`", "scenario", "moves")
    if not args.rules:
        raise misuse("name the rules to play, which `rulelang list` shows, or go on with `--resume`")
    rules = load_rules(args, warn=False)
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    return Record(rules.new_game(seating.new_table(rules, args.players, args.people, args.bots), seed), seed)


def _from_scenario(args: argparse.Namespace) -> Record:
    from attrs import evolve

    from interpreter.game import load
    from interpreter.play import saves
    from rulelang import syntax as s
    from rulelang.files import lookup, reading

    _refuse(args, "cannot go with `--from`: the scenario names its players", "players")
    path = lookup.locate(args.start)
    source = reading.read(path)
    if args.seed is None and (doubt := saves.refuse_if_cut_off(source)):
        report([doubt])
    written = lookup.parse_file(source)
    scenario = saves.choose_scenario(written.scenarios, args.start, args.scenario)
    # If other rules are named, only the scenario is taken from a whole game such as a save.
    whole_game = args.rules and written.heading and written.heading.role == "game"
    rules = load(*args.rules, *([] if whole_game else [path]), settings=settings(args))
    overridden = {name.key for name in rules.loaded.overrides}
    scenario = evolve(scenario, settings=tuple(p for p in scenario.settings if p.name.key not in overridden))
    if args.seed is not None:
        seed = s.Scene(scenario.pos, "seed", (s.Number(scenario.pos, args.seed),))
        scenario = evolve(scenario, scenes=(seed, *(each for each in scenario.scenes if each.op != "seed")))
    record = saves.from_scenario(rules, scenario, args.moves)
    if len(record.moves) < (args.moves or 0):
        raise misuse(
            f"`--moves {args.moves}` is too many: the scenario has {plural(len(record.moves), 'move')}"
        )
    return record


def _resume(args: argparse.Namespace) -> tuple[Record, SaveFile]:
    from interpreter.play import saves

    _refuse(
        args, "cannot go with `--resume`: a save has its own; try `--from`", "set", "players", "seed", "moves"
    )
    _refuse(args, "cannot go with `--resume`", "from")
    if args.resume and args.rules:
        raise misuse("a save has its own rules: to try its game under others, use `RULES --from FILE`")
    if args.resume or (len(args.rules) == 1 and saves.is_save(args.rules[0])):
        return saves.open_save(args.resume or args.rules[0], args.scenario)
    path = saves.latest(rules=load_rules(args, warn=False) if args.rules else None, unfinished=True)
    if path is None:
        which = f" of `{' '.join(args.rules)}`" if args.rules else ""
        raise misuse(
            f"there is no unfinished game{which} in `{saves.folder()}`: name a save after `--resume`"
        )
    return saves.open_save(path)
