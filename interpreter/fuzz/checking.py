"""Tests the games that the search plays, and turns what goes wrong in them into scripts."""

from __future__ import annotations

import random
from collections.abc import Callable

from attrs import evolve, frozen

from interpreter.fuzz.archive import steps_of
from interpreter.fuzz.habits import Plan
from interpreter.fuzz.reproducing import charged
from interpreter.fuzz.search import Playout
from interpreter.fuzz.variations import own_sources
from interpreter.game import Rules
from interpreter.scenarios import Runner
from interpreter.scenarios.breaches import Breach, PlayerMove, breach, from_error
from interpreter.scenarios.budget import Budget
from interpreter.scenarios.properties import PROPERTIES, appearance
from interpreter.scenarios.scripts import Script, counted, player_names
from rulelang.diagnostics import Diagnostic
from rulelang.ir import model as m

# The chance that a position is tested for a property. Together the tests take about as long as the play.
_CHANCES = {"cards": 1 / 40, "secrets": 1 / 20, "moves": 1 / 150, "turns": 1 / 120, "copies": 1 / 500}
_REPLAYED = 8  # One game in so many.


@frozen
class Witness:
    """A breach, in a game that was played from its deal."""

    breach: Breach
    script: Script
    plan: Plan | None  # If the game was played by this alone.


class PropertyChecker:
    """The search's `Observer`. `found` is told of every breach that is more than a warning."""

    def __init__(
        self, rules: Rules, seed: int, budget: Budget, found: Callable[[Witness], None], pickles: bool = False
    ) -> None:
        self._rules, self._budget, self._found, self._pickles = rules, budget, found, pickles
        self.warnings: set[str] = set()
        self._chances = _CHANCES | ({"moves": 1 / 12} if _has_computed_refusals(rules) else {})
        self._any_check = sum(self._chances.values())
        self._rng, self._games = random.Random(seed + 1), 0
        self._breached: set[str] = set()
        self._table_sizes: set[int] = set()

    def not_dealt(self, plan: Plan, error: Exception) -> None:
        script = Script(player_names(self._rules, len(plan.habits)), plan.seed)
        self._found(Witness(from_error(error), script, plan))

    def dealt(self, playout: Playout) -> None:
        self._games += 1
        if len(playout.game.players) not in self._table_sizes:
            self._table_sizes.add(len(playout.game.players))
            self.check(playout, "deal")
        for name in ("secrets", "turns") if self._games % 4 == 1 else ():
            self.check(playout, name, whole=False)

    def failed(self, playout: Playout, error: Exception, move: PlayerMove | None) -> None:
        if move:
            self._report(playout, charged(error, self._budget), last=move)
        else:
            self._report(playout, from_error(error), check="moves")

    def moved(self, playout: Playout, new: bool) -> None:
        if self._rng.random() < (0.3 if new else self._any_check):
            name = self._rng.choices(list(self._chances), list(self._chances.values()))[0]
            # The first pickle compiles the rules again, which a short visit to them is not worth.
            if name != "copies" or self._pickles:
                self.check(playout, name, whole=False)

    def ended(self, playout: Playout) -> None:
        if not playout.game.over:
            self.check(playout, "ending", whole=False)
        elif self._games % _REPLAYED == 1:
            self._replay(playout)

    def check(self, playout: Playout, name: str, whole: bool = True) -> bool:
        sample = None if whole else self._rng.getrandbits(30)
        # Showing that a turn is endless takes long, so it is seldom shown twice.
        if name == "turns" and name in self._breached and (whole or self._rng.random() < 0.9):
            return True
        try:
            found = next(PROPERTIES[name](playout.game, sample, self._budget.spend), None)
        except Exception as error:
            found = from_error(error)
            # What breaks down further on is left for play to find, with the move that does it.
            if name != "moves" and (found.kind != "crash" or name in ("turns", "ending", "deal")):
                return False
        if found:
            self._breached.add(found.kind)
            if found.serious:
                self._report(playout, found, check=name)
            else:
                self.warnings.add(found.sentence)
        return found is not None

    def _replay(self, playout: Playout) -> None:
        script = Script(playout.game.players, playout.plan.seed, steps_of(playout.trail))
        self._budget.spend(len(script.moves))
        try:
            again = script.start(self._rules)
            for step in script.moves:
                again.apply(*step)
            if appearance(again) == appearance(playout.game):
                return
        except Exception:  # Whatever it is, it did not happen the first time.
            pass
        zones = playout.game.zones().items()
        expects = tuple(
            f"expect {name} = {', '.join(counted(sorted(cards)))}" for name, cards in zones if cards
        )
        found = breach("replays", "the same seed and the same moves give another game")
        self._found(Witness(found, evolve(script, expects=expects), None))

    def _report(
        self, playout: Playout, found: Breach, last: PlayerMove | None = None, check: str | None = None
    ) -> None:
        script = Script(playout.game.players, playout.plan.seed, steps_of(playout.trail), last, check)
        self._found(Witness(found, script, playout.plan if playout.from_deal else None))


def _has_computed_refusals(rules: Rules) -> bool:
    """Whether the text of a user's `needs` has a value in it, which is worked out only for a refused move."""
    own = own_sources(rules)
    offers: list[m.Move | m.Way] = [*rules.ruleset.moves, *rules.ruleset.ways]
    texts = [each.message for offer in offers for each in offer.conditions if each.message]
    return any(text.args and text.pos.source in own for text in texts)


def unwinnable(rules: Rules, games: int) -> Breach:
    """It points at the first line that lets somebody win, if there is one."""
    ruleset = rules.ruleset
    wins = [
        each.pos
        for procedure in ruleset.procedures
        for each in m.statements(procedure.body)
        if each.op == "announce" and each.value == m.WIN
    ]
    message = f"nobody won any of {games:,} games, though the players tried"
    advice = "This is where a player would win." if wins else "No line of the rules says who `wins`."
    return Breach("unwinnable", Diagnostic(wins[0] if wins else ruleset.pos, message, advice=advice))


def won_in_a_scenario(rules: Rules) -> bool:
    """A scenario that is played from a deal to a win proves that the game can be won."""
    scenarios = (each for each in rules.loaded.scenarios() if not each.settings)
    dealt = (each for each in scenarios if all(scene.op not in ("given", "starts") for scene in each.scenes))
    return any(outcome.game and outcome.game.winners for outcome in map(Runner(rules).run, dealt))
