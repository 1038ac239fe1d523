"""Say what a variant changes: in the rules, in one short scenario, and in the figures of many games.

Both sides play the same seeds, and each change is marked as real or as noise. `--set` applies to both.

examples: rulelang compare deal --with deal_official
          rulelang compare deal --with my.rules --players 4 --report my.html
          rulelang compare deal --with-set hand_limit=5
"""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from attrs import evolve

from interpreter.cli import _studying as studying
from interpreter.cli._common import load_rules, settings, warn_of
from interpreter.game import Rules, load
from interpreter.studies.plan import Arm
from rulelang.diagnostics import misuse
from rulelang.files import lookup

if TYPE_CHECKING:
    from interpreter.studies.comparison import Comparison

_ENOUGH_TO_LEARN = 500  # Games. Whoever asks for fewer would not wait for the learning.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--with",
        dest="variant",
        nargs="+",
        action="extend",
        default=[],
        metavar="RULES",
        help="the other side; files that name no game are stacked on the first",
    )
    parser.add_argument(
        "--with-set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a setting on that side only",
    )
    studying.add_study(parser)


def _variant(args: argparse.Namespace) -> tuple[list[str], Rules]:
    if not (args.variant or args.with_set):
        raise misuse("say what to compare it with: `--with RULES`, or `--with-set NAME=VALUE`")
    names = args.variant
    if not (names and any(layer.base for layer in lookup.gather(names, []))):
        names = [*args.rules, *names]
    rules = load(*names, settings=settings(args))
    own = settings(argparse.Namespace(set=args.with_set))
    return names, rules.with_settings(own) if own else rules


def _arms(args: argparse.Namespace) -> tuple[Arm, Arm]:
    base, (names, variant) = load_rules(args, warn=False), _variant(args)
    warn_of(base, variant)
    allowed = [count for count in base.player_counts if count in variant.player_counts]
    if not allowed:
        raise misuse("there is no number of players that both sides allow, so their games cannot be paired")
    players, label, other = (
        studying.seats(args, allowed),
        " ".join(args.rules),
        " ".join([*names, *args.with_set]),
    )
    return (
        Arm(label, base, players, studying.rules_words(args.rules, args.set)),
        Arm(
            other + " again" * (other == label),
            variant,
            players,
            studying.rules_words(names, args.set + args.with_set),
        ),
    )


def _with_second_look(args: argparse.Namespace, found: Comparison) -> Comparison:
    """`greedy` values only what the score foresaw. What it passes over is tried by bots that learn."""
    from interpreter.studies.figures import summaries

    study = found.study
    if study.stopped or study.plan.games < _ENOUGH_TO_LEARN or not any(each.unused for each in found.usages):
        return found
    plan = evolve(study.plan, arms=study.plan.arms[1:], paired=False, bots=("learned",), keep_going=True)
    try:
        again = studying.play(args, plan)
    except KeyboardInterrupt:  # While they were learning.
        return evolve(found, study=evolve(study, stopped="interrupted"))
    study = evolve(study, stopped=again.stopped, trouble=again.trouble)
    return evolve(found, study=study, second_look=summaries(again)[0])


def run(args: argparse.Namespace) -> int:
    from interpreter.studies import comparison, exports, sheets, terminal, usage
    from interpreter.studies.divergence import MOVES, find_divergence
    from rulelang.differences import differences

    base, variant = _arms(args)
    plan, tables = studying.make_plan(args, (base, variant), paired=True), studying.shows_tables(args)
    title = f"From {base.label} to {variant.label}" + (
        f", both with {' '.join(args.set)}" if args.set else ""
    )
    changed = differences(base.rules.loaded, variant.rules.loaded)
    if tables:
        terminal.show_heading(title)
        terminal.show([comparison.rules_sheet(changed)])
    with terminal.busy("looking for a scenario that tells them apart"):
        cards = [each.name for each in changed if each.kind == "card"]
        divergence = find_divergence(base, variant, cards, args.seed, MOVES if changed else MOVES // 20)
    if tables:
        terminal.show([comparison.scenario_sheet(divergence)])
    study = studying.play(args, plan)
    found = comparison.Comparison.of(study, changed, divergence)
    if args.bots is None:
        found = _with_second_look(args, found)

    def show() -> None:
        used = found.usages
        about = [f"{sheets.headline(study)} {sheets.INTERVALS}", *sheets.caveats(study)]
        intro = sheets.Sheet("Figures", notes=[*usage.warnings(used, plan.bots), *about])
        terminal.show([intro, *usage.usage_sheets(found.novelties, used)])
        terminal.show(
            [*sheets.worth_sheets(found.sides[1], 4), *comparison.figure_sheets(found, cards_shown=12)]
        )
        if unused := [each.subject for each in used if each.unused]:  # The last line is the one that is read.
            said = f"The bots hardly used {usage.shortened(unused)}."
            terminal.show([sheets.Sheet("Not judged", notes=[said + used[0].second_look])])

    def as_page() -> str:
        from interpreter.studies.report import comparison_report

        words = [*base.words, *(["--with", *args.variant] if args.variant else [])]
        words += [word for pair in args.with_set for word in ("--with-set", pair)]
        return comparison_report(found, title, studying.command("compare", args, plan, words))

    return studying.deliver(
        args,
        found.study,
        found.sides,
        show=show,
        as_json=lambda: exports.comparison_json(found),
        as_csv=lambda: exports.comparison_csv(found),
        as_page=as_page,
    )
