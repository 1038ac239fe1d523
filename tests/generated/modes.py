"""Plays generated rules in every mode, and compares what is seen.

A mode takes the rules and a `Script`, and gives one observation for the start and one for each move. An
observation is a dict, and a mode may leave out the keys that it cannot give. Another engine joins
as one more entry of `MODES`.
"""

import pickle
import random
from collections import Counter
from contextlib import contextmanager
from itertools import zip_longest
from typing import NamedTuple
from unittest import mock

from generated.strategy import DISCREET
from interpreter import RuleFailure, RulesError, load
from rulelang import limits, printing
from rulelang.ir import verifier
from rulelang.source import Source

_MOST_FAILURES = 3
_IMAGINE_EVERY = 4


class Disagreement(AssertionError):
    """`what` stays the same while the rules are shrunk."""

    def __init__(self, what, detail):
        super().__init__(f"{what}: {detail}")
        self.what = what


class Script(NamedTuple):
    players: int
    seed: int
    moves: list[tuple[str, str]]  # A move that fails leaves the game as it was, and play goes on.


class Failed(NamedTuple):
    kind: str
    cause: str
    player: str | None
    message: str
    place: tuple[int, int, str]
    stack: str


@contextmanager
def small_budgets():
    """So that rules which never end fail quickly. Rules must be loaded and played inside it."""
    with mock.patch.multiple(limits, STEPS=400, WORK=300_000):
        yield


def loaded(text):
    return load(Source("generated.rules", text))


def attempt(action, *arguments):
    """Its result, or how the rules failed. Any other exception is a fault of ours."""
    try:
        return action(*arguments)
    except RuleFailure as failure:
        problem = failure.problems[0]
        place = problem.pos.line, problem.pos.column, problem.pos.text
        return Failed(failure.kind, failure.cause, failure.player, problem.message, place, problem.advice)


# What is observed


def _moves(game, player):
    return attempt(lambda: [*map(str, game.legal_moves(player))])


def _story(game):
    story = game.story
    tellings = [story.in_full(), *map(story.told_to, (None, *game.players))]
    told = [[(h.kind, h.text, h.player, h.cards) for h in each if h.kind != "trace"] for each in tellings]
    return told, story.plays()


def _viewer(game, step):
    viewers = (*game.players, None)
    return viewers[step % len(viewers)]


def _imagined(game, step):
    """An imagined game, and its next few moves."""
    game, seen = game.imagine(_viewer(game, step // _IMAGINE_EVERY), step), []
    for _ in range(3):
        seen.append(game.zones())
        if game.over or isinstance(moves := _moves(game, game.to_act[0]), Failed) or not moves:
            break
        seen.append(attempt(lambda move: game.apply(game.to_act[0], move).plays(), moves[step % len(moves)]))
    return seen


def glance(game, step):
    """What can be seen without working out anything of the rules."""
    return {"to_act": game.to_act, "zones": game.zones(), "story": _story(game), "results": game.results}


def observe(game, step):
    return glance(game, step) | {
        "moves": [_moves(game, player) for player in game.players],
        "view": attempt(game.view, _viewer(game, step)),
        "hints": (attempt(game.hint, "score", game.current), attempt(game.hint, "figure_sample")),
        "imagined": None if step % _IMAGINE_EVERY else attempt(_imagined, game, step),
    }


def replay(rules, script, between=lambda game: game, look=observe):
    game = attempt(rules.new_game, script.players, script.seed)
    if isinstance(game, Failed):
        yield {"failure": game}
        return
    yield {"failure": None} | look(game := between(game), 0)
    for step, move in enumerate(script.moves, 1):
        outcome = attempt(game.apply, *move)
        yield {"failure": outcome if isinstance(outcome, Failed) else None} | look(
            game := between(game), step
        )


# The modes


def _with(**options):
    return lambda rules, script: replay(rules.with_options(**options), script)


def _copied(rules, script):
    def between(game):
        """The game goes on in a copy, and another copy makes a move that must leave no trace."""
        copy, other = game.copy(), game.copy()
        if not other.over and not isinstance(moves := _moves(other, other.to_act[0]), Failed):
            attempt(other.apply, other.to_act[0], moves[-1])
        return copy

    return replay(rules, script, between)


def _shown(rules, script):
    """The rules as `show` prints them. Their lines lie elsewhere, and have fewer brackets."""
    return map(_unplaced, replay(loaded(printing.rules_text(rules.loaded)), script))


def _unplaced(seen):
    if isinstance(seen, Failed):
        return seen._replace(message=seen.message.partition("`")[0], place=None)
    if isinstance(seen, dict):
        return {
            key: value if key in ("view", "zones", "story") else _unplaced(value)
            for key, value in seen.items()
        }
    return type(seen)(map(_unplaced, seen)) if isinstance(seen, list | tuple) else seen


MODES = {
    "uncached": _with(caches=False),
    "covered": _with(cover=True, windows=True),
    "traced": _with(trace=True),
    "unobserved": lambda rules, script: replay(rules, script, look=glance),
    "copied": _copied,
    "pickled": lambda rules, script: replay(rules, script, lambda game: pickle.loads(pickle.dumps(game))),
    "shown": _shown,
}


# The checks


def random_script(rules, seed, most_moves=50, visit=lambda game, step: None):
    chance = random.Random(seed)
    script, failures = Script(chance.choice(rules.player_counts), seed, []), 0
    game = attempt(rules.new_game, script.players, seed)
    while not isinstance(game, Failed) and not game.over and len(script.moves) < most_moves:
        visit(game, len(script.moves))
        listed = {player: _moves(game, player) for player in game.players}
        if stuck := [player for player in game.to_act if not listed[player]]:
            raise Disagreement("no move", f"{stuck} after {script}")
        able = [player for player, moves in listed.items() if moves and not isinstance(moves, Failed)]
        asked = [player for player in able if player in game.to_act]
        if not able or failures == _MOST_FAILURES:
            break
        player = chance.choice(asked if asked and chance.random() < 0.85 else able)
        verbs = [move.split()[0] for move in listed[player]]
        (move,) = chance.choices(listed[player], [1 / count for count in map(Counter(verbs).get, verbs)])
        script.moves.append((player, move))
        before = glance(game, 0), game.view(player)
        if isinstance(attempt(game.apply, player, move), Failed):
            failures += 1
            _expect("a failed move changes nothing", before, (glance(game, 0), game.view(player)), script)
    return script


def _expect(what, wanted, found, where):
    if wanted == found:
        return
    while type(wanted) is type(found) and type(wanted) in (dict, list, tuple) and len(wanted) == len(found):
        keys = wanted if isinstance(wanted, dict) else range(len(wanted))
        key = next(key for key in keys if wanted[key] != found[key])
        wanted, found, where = wanted[key], found[key], f"{where} [{key}]"
    raise Disagreement(what, f"{where}\n  wanted {wanted}\n  found  {found}")


def _check_known(game, view, where):
    zones = game.zones()
    for zone, known in view["known"].items():
        misplaced = any(each["at"] is not None and zones[zone][each["at"]] != each["card"] for each in known)
        if misplaced or Counter(each["card"] for each in known) - Counter(zones[zone]):
            raise Disagreement("known", f"{where}: {zone} holds {zones[zone]}, and not {known}")


def check_knowledge(game, step, discreet):
    """What a player knows is true, and holds in an imagined game.

    Prompts and moves can give hidden things away, and then they rightly differ there.
    """
    viewer = _viewer(game, step)
    view, where = game.view(viewer), f"{viewer} after {step} moves"
    _check_known(game, view, where)
    if isinstance(imagined := attempt(game.imagine, viewer, step), Failed):
        return
    other = imagined.view(viewer)
    _check_known(imagined, other, f"imagined by {where}")
    if not discreet:
        view, other = (each | dict.fromkeys(("question", "stack", "picks")) for each in (view, other))
    _expect("imagined view", view, other, where)
    if discreet and viewer:
        moves = [_moves(each, viewer) for each in (game, imagined)]
        _expect(
            "imagined moves", *(each if isinstance(each, Failed) else sorted(each) for each in moves), where
        )


def check(text, seed=0, modes=MODES):
    """Raises Disagreement, or gives the observations of one random game."""
    with small_budgets():
        rules = loaded(text)
        _expect("verifier", [], verifier.problems(rules.machine.program), "the lowered form")
        script = random_script(
            rules, seed, visit=lambda game, step: check_knowledge(game, step, DISCREET in text)
        )
        plain = list(replay(rules, script))
        for name, mode in modes.items():
            expected = map(_unplaced, plain) if mode is _shown else plain
            for step, (wanted, found) in enumerate(zip_longest(expected, mode(rules, script), fillvalue={})):
                where = f"{script.players} players, seed {seed}, after {script.moves[:step]}"
                _expect(name, bool(wanted), bool(found), where)
                _expect(name, {key: wanted.get(key) for key in found}, found, where)
        return plain


def _constant(text):
    try:
        game = loaded(text).new_game(2)
        game.apply(game.current, "play act0")
    except RulesError as failure:
        problem = failure.problems[0]
        words = ("divides by zero", "64 bits", "asks for item", "too long", "is nothing")
        return next((each for each in words if each in problem.message), problem.message), problem.pos.text
    return game.view(None)["counters"]["got"]


def check_constant(at_load, in_play):
    """Gives the value, or the cause and the words of the failure."""
    found = _constant(at_load)
    _expect("constant", found, _constant(in_play), in_play)
    return found
