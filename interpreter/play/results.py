"""The results of a finished game, in words."""

from __future__ import annotations

from interpreter.game import Game


def results_line(game: Game) -> str:
    """The best first. It is empty unless the rules declare a `result`, as the winners then say it all."""
    if not game.over or game.rules.ruleset.result is None:
        return ""
    ranked = sorted(game.results.items(), key=lambda each: -each[1])
    results = ", ".join(f"{player} {result}" for player, result in ranked)
    return game.rules.language.tr("Results: {results}.", results=results)
