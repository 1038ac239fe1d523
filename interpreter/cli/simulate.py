"""Play many games between bots, and report who wins, how long it takes and how each card fares.

Every figure has its 95% interval. The same seed gives the same figures, however the work is spread.
Ctrl-C reports the games that were finished.

examples: rulelang simulate deal --players 4 --games 2000 --report deal.html
          rulelang simulate bid --bots greedy,random --rotate
          rulelang simulate deal --sweep sets_to_win=1..4
"""

from __future__ import annotations

import argparse

from interpreter.cli import _studying as studying
from interpreter.cli._common import load_rules, warn_of
from interpreter.game import Rules
from interpreter.studies.plan import Arm, read_sweep
from rulelang.diagnostics import misuse, nearest
from rulelang.source import fold


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sweep",
        action="append",
        default=[],
        metavar="NAME=1..5",
        help="play the games for each value of a setting, or of `players`; also NAME=2,4,8",
    )
    studying.add_study(parser)


def _sweep(args: argparse.Namespace, rules: Rules) -> tuple[str, list[Arm]]:
    if len(args.sweep) > 1:
        raise misuse("`--sweep` varies one setting at a time: fix the others with `--set`")
    asked, values = read_sweep(args.sweep[0])
    names = {"players": "players"} | {fold(each.name): each.name for each in rules.ruleset.settings}
    if fold(asked) not in names:
        raise misuse(f"there is no setting called `{asked}` to sweep", nearest(asked, names.values()))
    name, arms = names[fold(asked)], []
    if any(fold(pair.partition("=")[0].strip()) == fold(name) for pair in args.set):
        raise misuse(f"`{name}` cannot be both swept and given with `--set`")
    for value in values:
        settings, label = args.set, " ".join([*args.rules, *args.set, f"{name}={value}"])
        if any(each.name == name for each in rules.ruleset.settings):
            varied, settings = rules.with_settings({name: value}), [*settings, f"{name}={value}"]
            players = studying.seats(args, varied.player_counts)
        elif args.players is None and isinstance(value, int):
            varied, players = rules, value
        else:
            raise misuse("`--sweep players=…` takes whole numbers, and takes the place of `--players`")
        arms.append(Arm(label, varied, players, studying.rules_words(args.rules, settings), value))
    return name, arms


def run(args: argparse.Namespace) -> int:
    from interpreter.studies import exports, figures, sheets, terminal, usage
    from rulelang.novelties import novelties

    rules, label = load_rules(args, warn=False), " ".join([*args.rules, *args.set])
    words = studying.rules_words(args.rules, args.set)
    if args.sweep:
        swept, arms = _sweep(args, rules)
        plan = studying.make_plan(args, arms, swept=swept)
        words += ("--sweep", args.sweep[0])
    else:
        plan = studying.make_plan(args, [Arm(label, rules, studying.seats(args, rules.player_counts), words)])
    warn_of(*(arm.rules for arm in plan.arms))
    study = studying.play(args, plan)
    summaries, title = figures.summaries(study), f"{rules.title} ({label})"

    novel = novelties(rules.loaded)

    def show() -> None:
        used = usage.least_usages(novel, summaries)
        about = [f"{sheets.headline(study)} {sheets.INTERVALS}", *sheets.caveats(study)]
        terminal.show_heading(title, [*usage.warnings(used, plan.bots), *about])
        terminal.show(usage.usage_sheets(novel, used))
        terminal.show(
            sheets.of_sweep(study, summaries) if plan.swept else sheets.of_arm(study, summaries[0], 6)
        )

    def as_page() -> str:
        from interpreter.studies.report import study_report

        return study_report(study, summaries, title, studying.command("simulate", args, plan, words), novel)

    return studying.deliver(
        args,
        study,
        summaries,
        show=show,
        as_json=lambda: exports.study_json(study, summaries, novel),
        as_csv=lambda: exports.study_csv(study, summaries),
        as_page=as_page,
    )
