"""Runs a scenario, and says what it expected against what it found."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable

from attrs import evolve, frozen

from interpreter.errors import IllegalMove, RuleFailure
from interpreter.game import Game, Rules
from interpreter.game.names import Names, counted_names
from interpreter.scenarios.histories import Step, behind
from interpreter.scenarios.properties import CHECKS, complaint
from rulelang import syntax as s
from rulelang.diagnostics import Diagnostic, RulesError, listing
from rulelang.ir import model as m

_COMPARISONS = ("=", "same", "<", "<=", ">", ">=")
_MOVES_BEHIND = 12  # `check secrets` looks back over this many moves.


@frozen
class Outcome:
    scenario: s.Scenario
    problems: tuple[Diagnostic, ...]
    game: Game | None = None  # As far as it got.
    failure: RuleFailure | None = None  # If it stopped because a rule broke down.

    @property
    def passed(self) -> bool:
        return not self.problems


class Runner:
    """Runs scenarios under one ruleset, which it compiles once for each choice of settings."""

    def __init__(self, rules: Rules) -> None:
        self.variations: dict[tuple[s.Part, ...], Rules] = {(): rules}

    def rules_for(self, scenario: s.Scenario) -> Rules:
        if scenario.settings not in self.variations:
            plain = self.variations[()]
            self.variations[scenario.settings] = Rules(plain.loaded.for_scenario(scenario), plain.options)
        return self.variations[scenario.settings]

    def run(self, scenario: s.Scenario, watch: Callable[[Game], object] | None = None) -> Outcome:
        """`watch` is given the game at the start and after each move."""
        game, pos = None, scenario.pos
        try:
            rules = self.rules_for(scenario)
            checked = rules.loaded.scenario(scenario)
            game = rules.start(checked)
            if watch:
                watch(game)
            looks_back = any(scene.op == "check" and scene.value == "secrets" for scene in checked.scenes)
            steps = deque[Step](maxlen=_MOVES_BEHIND if looks_back else 0)
            for scene in checked.scenes:
                pos = scene.pos
                if problem := _play(game, rules.roster(checked.players).names, scene, steps):
                    message, _, advice = problem.partition("\n")
                    return Outcome(scenario, (Diagnostic(pos, message, advice=advice),), game)
                if watch and scene.op == "move":
                    watch(game)
        except RuleFailure as failure:
            (cause,) = failure.problems
            if not cause.pos or (cause.pos.source, cause.pos.line) != (pos.source, pos.line):
                related = (*cause.related, (pos, "it happened at this line of the scenario"))
                cause = evolve(cause, related=related)
            return Outcome(scenario, (cause,), game, failure)
        except RulesError as failure:
            return Outcome(scenario, failure.problems, game)
        return Outcome(scenario, (), game)


def _play(game: Game, names: Names, scene: m.Scene, steps: deque[Step]) -> str | None:
    """Carry out one line. Gives what is wrong, if anything is."""
    if scene.op in ("move", "cannot"):
        return _move(game, game.players[scene.value[0]], scene.value[1], scene.op == "move", steps)
    if scene.op == "holds":
        return _holds(game, names, scene)
    if scene.op == "expect":
        return _expect(game, names, scene.args[0])
    if scene.op == "check":
        return CHECKS[scene.value](game) or complaint(behind(list(steps) if scene.value == "secrets" else []))
    players = [game.players[seat] for seat in scene.value]
    if scene.op == "waiting":
        wanted, holds = f"to be waiting for {listing(players) or 'nobody'}", set(players) == set(game.to_act)
    else:
        wanted = f"to be won by {listing(players)}" if players else "to be drawn"
        holds = game.over and set(players) == set(game.winners)
    return None if holds else f"expected the game {wanted}, but found that {_status(game)}"


def _status(game: Game) -> str:
    if not game.over:
        return f"it is waiting for {listing(game.to_act)}"
    return f"it has been won by {listing(game.winners)}" if game.winners else "it is drawn"


def _move(game: Game, player: str, text: str, legal: bool, steps: deque[Step]) -> str | None:
    try:
        move = game.resolve(player, text)
    except IllegalMove as refused:
        return str(refused) if legal or refused.reason != "illegal" else None
    if not legal:
        return f"expected that {player} cannot `{text}`, but found that `{move}` is legal"
    if steps.maxlen:
        steps.append(Step(game.copy(), player, move))
    game.apply(player, move)
    return None


def _holds(game: Game, names: Names, scene: m.Scene) -> str | None:
    found = Counter(names.cards[card] for card in game.evaluate(scene.args[0]))
    wanted = Counter(names.rules.cards[kind].name for kind in scene.value)
    if found == wanted:
        return None
    differences = [("missing", wanted - found), ("not expected", found - wanted)]
    return "\n".join(
        [
            f"expected {scene.args[0].pos.text} = {counted_names(list(wanted.elements()))},"
            f" but found {counted_names(list(found.elements()))}",
            *(f"{label}: {counted_names(list(cards.elements()))}" for label, cards in differences if cards),
        ]
    )


def _expect(game: Game, names: Names, test: m.Expr) -> str | None:
    if test.op == "and":
        return _expect(game, names, test.args[0]) or _expect(game, names, test.args[1])
    if game.evaluate(test):
        return None
    inner = test.args[0] if test.op == "not" else test
    shown = inner.args if inner.op in (*_COMPARISONS, "any", "card_is", "has_sort", "contains") else ()
    values = [
        f"{side.pos.text} = {names.written(side.type, game.evaluate(side))}"
        for side in shown
        if side.op != "const" and side.type.kind != "event"
    ]
    return f"expected {test.pos.text}, but found {listing(values) or 'that it does not hold'}"
