"""How much the bots used what a variant adds or changes. Figures say nothing of what they never used."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from interpreter.studies.effects import Effect, holders
from interpreter.studies.figures import Figure, Summary, measure
from interpreter.studies.sheets import GAINED, Cell, Sheet, cell, effect_cell
from interpreter.studies.tally import Metric
from rulelang.diagnostics import listing, plural
from rulelang.novelties import Novelty

_GAMES_FOR_ONE_USE = 200  # Anything rarer leaves no mark on the figures.
_MOST_NAMED = 6


@frozen
class Usage:
    """Of a card or a move."""

    novelty: Novelty
    times: Figure
    effect: Effect | None = None
    keepers: int = 0  # For a card that cannot be played, the players who used it or ended with it.
    rank: int | None = None  # Of a dealt card by its worth, from 1.
    learned: Usage | None = None  # Among bots that have learnt the rules, if they took a second look.

    @property
    def subject(self) -> str:
        return self.novelty.title if self.novelty.kind == "card" else f"the move `{self.novelty.name}`"

    @property
    def unused(self) -> bool:
        return max(self.times.sums.x, self.keepers) * _GAMES_FOR_ONE_USE < self.times.sums.n

    @property
    def warning(self) -> str:
        times, games = self.times.sums.x, plural(self.times.sums.n, "game")
        verb = "made" if self.novelty.kind == "move" else "used" if self.times.key.verb else "played"
        how = (
            f"{verb} {self.subject} only {plural(times, 'time')}" if times else f"never {verb} {self.subject}"
        )
        return f"The bots {how} in {games}, so the figures say nothing of what it does.{self.second_look}"

    @property
    def second_look(self) -> str:
        """A sentence to follow another, or nothing."""
        if not self.learned:
            return ""
        bots, effect = " Bots that first learnt the rules", self.learned.effect
        if self.learned.unused:
            return f"{bots} passed over {self.subject} too."
        times, worth = cell(self.learned.times), effect_cell(effect)
        said = f"{bots} used {self.subject} {times.text} {times.aside} times a game"
        if self.learned.rank:
            said += f", and starting with it changed their chance to win by {worth.text} points {worth.aside}"
            said += f", which ranks it number {self.learned.rank} of the cards"
        return f"{said}."

    def as_data(self) -> dict[str, Any]:
        novelty = self.novelty
        return {
            "kind": novelty.kind,
            "name": novelty.name,
            "added": novelty.added,
            "times": self.times.sums.x,
            "unused": self.unused,
        }


def times_played(summary: Summary, name: str) -> Figure:
    """For any card, even one that no move has named."""
    verb = next((card.verb for card in summary.cards if card.name == name), "any")
    return measure(summary.tally, Metric("played", name, verb))


def _of_card(novelty: Novelty, summary: Summary) -> Usage:
    times = times_played(summary, novelty.name)
    keepers = holders(summary.tally.gained[[*summary.titles].index(novelty.name)]) if times.key.verb else 0
    effect = summary.effects.get(novelty.name)
    rank = [*summary.effects].index(novelty.name) + 1 if effect and effect.basis == "dealt" else None
    return Usage(novelty, times, effect, keepers, rank)


def usages(novelties: Sequence[Novelty], summary: Summary) -> list[Usage]:
    """The unused come first."""
    if not summary.tally.games:
        return []
    found = [
        _of_card(each, summary)
        if each.kind == "card"
        else Usage(each, measure(summary.tally, Metric("made", each.name)))
        for each in novelties
        if each.kind in ("card", "move")
    ]
    return sorted(found, key=lambda each: not each.unused)


def with_second_look(found: Sequence[Usage], summary: Summary) -> list[Usage]:
    """`summary` is of the same rules, played by `learned`."""
    again = {each.novelty: each for each in usages([each.novelty for each in found if each.unused], summary)}
    return [evolve(each, learned=again.get(each.novelty)) for each in found]


def least_usages(novelties: Sequence[Novelty], summaries: Sequence[Summary]) -> list[Usage]:
    """Over the values of a sweep, each where it was used the least."""
    found = [each for summary in summaries for each in usages(novelties, summary)]
    least = {each.novelty: each for each in sorted(found, key=lambda each: -each.times.sums.x)}
    return sorted((least[each] for each in novelties if each in least), key=lambda each: not each.unused)


def shortened(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return listing([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)


def warnings(found: Sequence[Usage], bots: Sequence[str]) -> list[str]:
    """The headline of a study whose bots passed over something new."""
    unused = [each for each in found if each.unused]
    if not unused:
        return []
    lines = [each.warning for each in unused]
    if len(unused) > 3:
        names = shortened([each.subject for each in unused])
        lines = [f"The bots never or hardly ever used {names}, so the figures say nothing of what they do."]
        lines += [each.second_look.strip() for each in unused if each.learned and not each.learned.unused]
    advice = "`rulelang review` and `--bots learned` have bots that first learn what things are worth."
    if any(each.learned for each in unused):
        return [*lines, "`rulelang review` tries harder, and judges whether a card is too strong."]
    return lines + [advice] * (not any(bot.startswith("learned") for bot in bots))


def usage_sheets(novelties: Sequence[Novelty], found: Sequence[Usage]) -> list[Sheet]:
    rows = [
        [
            Cell(each.subject + ("" if each.novelty.added else " (changed)") + bots, strong=each.unused),
            cell(each.times),
            effect_cell(each.effect),
        ]
        for first in found
        for each, bots in ((first, ""), (first.learned, ", among bots that learnt the rules"))
        if each
    ]
    notes = [GAINED] if any(each.effect and each.effect.basis == "gained" for each in found) else []
    if others := [f"`{each.label}`" for each in novelties if each.kind not in ("card", "move")]:
        notes.append(f"Not counted here: {shortened(others)}. `rulelang review` says if one never runs.")
    columns = ("", "Times a game", "Worth in points")
    return [Sheet("What the variant adds or changes", columns, rows, notes)] if novelties else []
