"""Plays games under one ruleset, and tests their positions."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable
from functools import partial

from attrs import Factory, define, evolve, frozen

from interpreter.errors import IllegalMove
from interpreter.fuzz import archive
from interpreter.fuzz.archive import Archive, Moment, Trail, steps_of
from interpreter.fuzz.budget import Budget
from interpreter.fuzz.habits import LONGEST_GAME, STYLES, Habit, Plan, Players, optional_verbs, player_names
from interpreter.fuzz.margins import margins, nearness
from interpreter.fuzz.scripts import Script, charged, counted
from interpreter.fuzz.variations import own_sources
from interpreter.game import Game, Rules
from interpreter.scenarios.breaches import Breach, Step, breach, from_error
from interpreter.scenarios.coverage import Coverage
from interpreter.scenarios.properties import PROPERTIES, appearance
from rulelang.diagnostics import Diagnostic
from rulelang.ir import model as m

# The chance that a position is tested for a property. Together the tests take about as long as the play.
_CHANCES = {"cards": 1 / 40, "secrets": 1 / 20, "moves": 1 / 150, "turns": 1 / 120, "copies": 1 / 500}
_WITH_OWN_EXCUSES = _CHANCES | {"moves": 1 / 12}
_ALL_MOVES = 1 / 40  # The chance that the moves which were not chosen are tried too.
_MOST_TRIED = 30
_REPLAYED = 8  # One game in so many.
_MOST_FAILURES = 4  # In one game. After a move fails, the player makes another.
_LONG_TURN, _DEEP_STACK = 300, 40
_EXCURSION = 30


@define
class Tally:
    games: int = 0
    moves: int = 0
    unfinished: int = 0
    warnings: set[str] = Factory(set)
    coverage: Coverage = Factory(Coverage)

    def add(self, other: Tally) -> None:
        self.games += other.games
        self.moves += other.moves
        self.unfinished += other.unfinished
        self.warnings |= other.warnings
        self.coverage.add(other.coverage)


@frozen
class Witness:
    """A breach, in a game that was played from its deal."""

    breach: Breach
    script: Script
    plan: Plan | None  # If the game was played by this alone.


class _Run:
    """One game as it is played, from its deal or from a position in the archive."""

    def __init__(self, game: Game, plan: Plan, trail: Trail, dealt: bool) -> None:
        self.game, self.plan, self.trail, self.dealt = game, plan, trail, dealt
        self.turns: deque[Moment] = deque(maxlen=len(game.players) + 1)  # How the last few began.
        self.failures = 0
        self.abandoned = False


class Explorer:
    """`found` is told of every breach. With the option `cover`, newly reached rules guide the search."""

    def __init__(
        self,
        rules: Rules,
        seed: int,
        budget: Budget,
        tally: Tally,
        found: Callable[[Witness], None],
        pickles: bool = False,
    ) -> None:
        self._pickles = pickles
        self._chances = _WITH_OWN_EXCUSES if _has_own_excuses(rules) else _CHANCES
        self._any_check = sum(self._chances.values())
        self.rules, self._budget, self._tally, self._found = rules, budget, tally, found
        self.won = False
        self.fruitless = 0  # Games in which nothing broke down and nobody won.
        self.dealt = 0  # Games that got as far as their first question.
        self._rng, self._archive = random.Random(seed), Archive(rules)
        self._reached = rules.reached
        self._sites = 0
        self._listed: set[str] = set()
        self._verbs, self._margins = optional_verbs(rules), margins(rules)
        self._breached: set[str] = set()

    def play(self, plan: Plan) -> None:
        self._tally.games += 1
        self._budget.spend()
        try:
            game = plan.deal(self.rules)
        except Exception as error:
            script = Script(player_names(self.rules, len(plan.habits)), plan.seed)
            self._found(Witness(from_error(error), script, plan))
            return
        self.dealt += 1
        run = _Run(game, plan, None, dealt=True)
        for name in ("secrets", "turns") if self._tally.games % 4 == 1 else ():
            self._check(run, name)
        self._go_on(run, Players(game, plan.habits, plan.seed), LONGEST_GAME)
        self._tally.coverage.note_end(game)
        if not (run.failures or run.abandoned):
            self.fruitless += not game.winners
            if not game.over:
                self._tally.unfinished += 1
                self._check(run, "ending")
            elif self._tally.games % _REPLAYED == 1:
                self._replay(run)

    def explore(self) -> None:
        """Go on for a while from a position that reached something new, with other habits."""
        rng, spot, aim = self._rng, self._archive.pick(self._rng), None
        if self._margins and rng.random() < 0.5:
            number = rng.randrange(len(self._margins))
            aim = partial(nearness, margin=self._margins[number])
            if nearest := self._archive.holder("margin", number):
                spot, nearest.visits = nearest, nearest.visits + 1
        if spot is None:
            return
        verbs = [None] * len(self._verbs) + [None, *self._verbs]
        habits = [Habit(rng.choice(list(STYLES)), rng.choice(verbs), rng.choice(verbs)) for _ in range(2)]
        seats = [rng.choice(habits) for _ in spot.plan.habits] if rng.random() < 0.75 else spot.plan.habits
        game, trail = rng.choice([spot.moments[-1], rng.choice(spot.moments)])
        run, wait = _Run(game.copy(), spot.plan, trail, dealt=False), rng.choice((0, 0, 1, 3)) * len(seats)
        self._go_on(run, Players(run.game, seats, rng.getrandbits(32), wait, aim), _EXCURSION + 4 * wait)

    def _go_on(self, run: _Run, players: Players, most: int) -> None:
        game, failed, tally = run.game, list[Step](), self._tally
        turn, length = game.turn, 0
        while players.moves < most and not game.over and not run.abandoned:
            self._budget.spend()
            try:
                step = players.choose(game, failed)
            except Exception as error:
                self._report(run, from_error(error), check="moves")
                step = None
            if step is None:
                if not failed:
                    self._check(run, "moves", whole=True)
                run.abandoned = True
                break
            self._try_others(run, step)
            before, depth = tally.coverage.before_move(game), game.depth
            if not self._apply(run, game, step):
                failed.append(step)
                run.failures += 1
                run.abandoned = run.failures >= _MOST_FAILURES
                continue
            failed, run.trail = [], (run.trail, step)
            tally.moves += 1
            tally.coverage.note_move(before, step[1], game)
            turn, length = game.turn, length + 1 if game.turn == turn else 0
            if not length and not game.over:
                run.turns.append((game.copy(), run.trail))
            if length == _LONG_TURN or depth < _DEEP_STACK <= game.depth:
                run.abandoned = self._check(run, "turns", whole=True)
            self._look(run, deeper=game.depth > depth)
        self.won |= bool(game.winners)
        self._check(run, "cards")

    def _apply(self, run: _Run, game: Game, step: Step) -> bool:
        try:
            game.apply(*step)
        except IllegalMove:
            self._check(run, "moves", whole=True)
            return False
        except Exception as error:
            self._report(run, charged(error, self._budget), last=step)
            return False
        return True

    def _try_others(self, run: _Run, chosen: Step) -> None:
        """A move that was never listed before is tried at once. Now and then, so are all the others."""
        player, game = chosen[0], run.game
        moves = game.legal_moves(player)
        if self._rng.random() < _ALL_MOVES:
            others = self._rng.sample(moves, min(len(moves), _MOST_TRIED))
        elif self._listed.issuperset(moves):
            return
        else:
            others = [move for move in moves if move not in self._listed][:_MOST_TRIED]
        for move in others:
            self._listed.add(move)
            self._budget.spend()
            after = game.copy()
            if not self._apply(run, after, (player, move)):
                break
            self.won |= bool(after.winners)
            shape = move.verb, *(each.name for each in move.arguments[:1])
            self._note(run, after, (run.trail, (player, move)), [("move", shape, 1)])

    def _note(self, run: _Run, game: Game, trail: Trail, features: list[archive.Feature]) -> bool:
        if len(self._reached) != self._sites:
            self._sites = len(self._reached)
            features.append(("rule", self._sites, 1))
        return bool(features) and self._archive.offer(features, game, trail, run.plan, run.turns)

    def _look(self, run: _Run, deeper: bool) -> None:
        game, luck = run.game, self._rng.random()
        features: list[archive.Feature] = [("depth", "stack", game.depth)] if deeper else []
        if luck < 0.1:
            features += self._archive.of_zones(game)
        if luck > (0.75 if deeper else 0.97):
            features += archive.of_view(game)
        if self._margins and (deeper or luck < 0.3):
            features += [("margin", at, nearness(game, each)) for at, each in enumerate(self._margins)]
        new = self._note(run, game, run.trail, features)
        if self._rng.random() < (0.3 if new else self._any_check):
            name = self._rng.choices(list(self._chances), list(self._chances.values()))[0]
            # The first pickle compiles the rules again, which a short visit to them is not worth.
            if name != "copies" or self._pickles:
                self._check(run, name)

    def _check(self, run: _Run, name: str, whole: bool = False) -> bool:
        sample = None if whole else self._rng.getrandbits(30)
        # A turn that can be endless takes long to show, and has been shown.
        if name == "turns" and name in self._breached and (whole or self._rng.random() < 0.9):
            return True
        try:
            found = next(PROPERTIES[name](run.game, sample, self._budget.spend), None)
        except Exception as error:
            found = from_error(error)
            # What breaks down further on is left for play to find, with the move that does it.
            if name != "moves" and (found.kind != "crash" or name in ("turns", "ending")):
                return False
        if found:
            self._breached.add(found.kind)
            if found.serious:
                self._report(run, found, check=name)
            else:
                self._tally.warnings.add(found.sentence)
        return found is not None

    def _replay(self, run: _Run) -> None:
        script = Script(run.game.players, run.plan.seed, steps_of(run.trail))
        self._budget.spend(len(script.moves))
        try:
            again = script.start(self.rules)
            for step in script.moves:
                again.apply(*step)
            if appearance(again) == appearance(run.game):
                return
        except Exception:  # Whatever it is, it did not happen the first time.
            pass
        zones = run.game.zones().items()
        expects = tuple(
            f"expect {name} = {', '.join(counted(sorted(cards)))}" for name, cards in zones if cards
        )
        found = breach("replays", "the same seed and the same moves give another game")
        self._found(Witness(found, evolve(script, expects=expects), None))

    def _report(self, run: _Run, found: Breach, last: Step | None = None, check: str | None = None) -> None:
        script = Script(run.game.players, run.plan.seed, steps_of(run.trail), last, check)
        self._found(Witness(found, script, run.plan if run.dealt else None))


def _has_own_excuses(rules: Rules) -> bool:
    """Whether a `needs` of the user's works out its text, which only a refused move makes it do."""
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
