"""Print what the `learned` bot finds things to be worth, as a `hint score`.

Put the lines in a file that extends the rules, and `greedy` and `search` use them too.

example: rulelang learn my.rules --players 3
"""

from __future__ import annotations

import argparse

from interpreter.cli._common import add_engine, add_rules, load_rules, say, whole
from rulelang.diagnostics import plural


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add = parser.add_argument
    add("--players", type=whole(0), metavar="N", help="by default, the fewest allowed")
    add("--games", type=whole(1), metavar="N", help="to learn from; by default, as many as `learned` plays")
    add("--seed", type=int, default=0, metavar="N", help="the same seed learns the same")
    add("--jobs", type=whole(1), metavar="N", help="processes; one for each core by default")
    add_engine(parser)


def run(args: argparse.Namespace) -> int:
    from interpreter.bots.learning import GAMES, as_hint
    from interpreter.cli._learning import lessons

    rules, games = load_rules(args), args.games or GAMES
    players = len(rules.new_game(args.players).players)  # Rules that cannot deal fail here, with the reason.
    name = f"learned={games}@{args.seed}"
    lesson = lessons([name], rules, players, args.jobs, args.engine)[name]
    say(f"# From {plural(games, 'game')} of {plural(players, 'player')}. The bot is `{name}`.")
    for number, each in enumerate(lesson.rounds, 1):
        say(
            f"# Round {number} did better on {each.better} of {plural(each.games // 2, 'deal')} "
            f"and worse on {each.worse}: {'kept' if each.kept else 'dropped'}."
        )
    if lesson.timed:
        say("# The largest weights make it play a new card sooner or later, which won more in a trial.")
    if lesson.improved:
        say(as_hint(rules, lesson.weights).removesuffix("\n"))
    else:
        say("# Nothing that was tried beat `greedy`, so there is no score. More `--games` may find one.")
    return 0
