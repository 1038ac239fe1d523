"""The properties that no rules file can break, tested with faults put into the engine."""

import itertools

import pytest

from interpreter import Game, IllegalMove, Rules, load
from interpreter.fuzz import fuzz
from interpreter.scenarios import Runner
from interpreter.scenarios.properties import CHECKS
from rulelang.source import Source

APPLY, ZONES, VIEW = Game.apply, Game.zones, Game.view
LEGAL, RESOLVE, REDUCE = Game.legal_moves, Game.resolve, Game.__reduce__


def a_card_vanishes(game):
    zones = ZONES(game)
    return zones | {"discard": zones["discard"][:5]}


def a_card_is_in_two_places(game):
    zones = ZONES(game)
    return zones | {"discard": zones["discard"] + zones["pile"] * (len(zones["discard"]) > 3)}


def no_call_is_listed(game, player):
    return tuple(move for move in LEGAL(game, player) if move.verb != "call")


def a_text_means_the_first_move(game, player, text):
    RESOLVE(game, player, text)
    return LEGAL(game, player)[0]


def anyone_may_move(game, player, move):
    return APPLY(game, game.to_act[0] if game.to_act else player, move)


def a_refusal_makes_a_move(game, player, move):
    try:
        return APPLY(game, player, move)
    except IllegalMove:
        if game.to_act:
            APPLY(game, game.to_act[0], LEGAL(game, game.to_act[0])[0])
        raise


def a_pickle_is_dealt_anew(game):
    return REDUCE(game.imagine(game.players[0], 1))


def the_view_shows_the_deck(game, player):
    return VIEW(game, player) | {"next": ZONES(game)["deck"][:1]}


def a_call_crashes(game, player, move):
    story = APPLY(game, player, move)
    if move.startswith("call "):
        raise KeyError(move)
    return story


FAULTS = [
    ("zones", a_card_vanishes, "cards", "too few copies"),
    ("zones", a_card_is_in_two_places, "cards", "too many copies"),
    ("legal_moves", no_call_is_listed, "moves", "who has no move"),
    ("resolve", a_text_means_the_first_move, "moves", "means `"),
    ("apply", anyone_may_move, "moves", "is not listed, and is not refused"),
    ("apply", a_refusal_makes_a_move, "moves", "is refused, and changes the game"),
    ("__reduce__", a_pickle_is_dealt_anew, "copies", "a pickle of the game differs"),
    ("view", the_view_shows_the_deck, "secrets", "view depends on cards"),
]


def found(kind, games=6):
    findings = [each for each in fuzz(load("crazy_eights"), games=games).findings if each.kind == kind]
    assert findings
    return findings[0]


def outcome_of(finding):
    rules = load("crazy_eights", Source("found.rules", finding.scenario))
    return Runner(rules).run(rules.loaded.scenarios()[-1])


@pytest.mark.parametrize(
    ("method", "fault", "kind", "words"), FAULTS, ids=[each[1].__name__ for each in FAULTS]
)
def test_the_scenario_fails_until_the_engine_is_mended(monkeypatch, method, fault, kind, words):
    monkeypatch.setattr(Game, method, fault)
    finding = found(kind)
    assert words in finding.summary
    assert finding.scenario.endswith(f"check {kind}\n")
    assert finding.lines <= 12
    assert words in outcome_of(finding).problems[0].message
    monkeypatch.undo()
    assert outcome_of(finding).passed


def test_a_copy_that_shares_its_state(monkeypatch):
    game = load("crazy_eights").new_game(2)
    assert CHECKS["copies"](game) is None
    monkeypatch.setattr(Game, "copy", lambda game: game)
    assert CHECKS["copies"](game) == "moves in a copy of the game change the game itself"


def test_a_crash_is_a_finding_and_blames_the_engine(monkeypatch):
    monkeypatch.setattr(Game, "apply", a_call_crashes)
    finding = found("crash")
    assert "rulelang itself failed" in finding.summary
    assert ": call " in finding.scenario.splitlines()[-1]


def test_a_replay_that_goes_another_way(monkeypatch):
    deal, count = Rules.new_game, itertools.count()
    monkeypatch.setattr(
        Rules,
        "new_game",
        lambda rules, players, seed, *given: deal(rules, players, seed + next(count), *given),
    )
    finding = found("replays", games=1)
    assert "expect pile = " in finding.scenario
    assert not outcome_of(finding).passed
