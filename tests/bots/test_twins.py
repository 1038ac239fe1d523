"""The bots in C make the same moves as those in Python. benchmarks/twins.py plays many more games."""

from functools import cache

import pytest
from attrs import evolve
from bots.test_learning import EVERY_TYPE, RACE, SCORE

from interpreter import load
from interpreter.bots.base import twins_of
from interpreter.bots.learning import Lesson, in_this_process, selfplay
from interpreter.bots.learning.features import features_of
from interpreter.bots.learning.rounds import starting_weights, train
from interpreter.bots.learning.selfplay import TrainingGames, play_training_games
from interpreter.bots.native import twins
from interpreter.bots.native.matches import Match
from interpreter.native.building import FLAGS, Unavailable, compiler
from interpreter.native.library import Library

SHIPPED = dict(deal=2, deal_official=3, bid=4, cheat=3, crazy_eights=2, hearts=4, leduc=2, spades=4)  # noqa: C408


@cache
def quickly_built(ruleset, jobs, extras):
    return Library(ruleset, jobs, extras, (*FLAGS, "-O0", "-Wall", "-Wextra", "-Werror"))


@pytest.fixture(autouse=True)
def strict_builds(monkeypatch):
    try:
        compiler()
    except Unavailable:
        pytest.skip("there is no C compiler")
    monkeypatch.setattr(twins, "library", quickly_built)


def any_weights(rules):
    return tuple(at % 7 - 3 or 5 for at in range(len(features_of(rules.ruleset))))


def assert_same(match, seeds):
    assert match.in_c(twins.bots_library(match.rules), seeds) == [*map(match.in_python, seeds)]


@pytest.mark.parametrize(("name", "seats"), SHIPPED.items())
def test_each_bot_makes_the_same_moves_in_a_shipped_game(name, seats):
    rules = load(name)
    lessons = {"learned": Lesson(any_weights(rules), ())}
    assert_same(Match(rules, ["greedy", "learned", "random", "greedy"][:seats], lessons, 100), range(1))
    assert_same(Match(rules, ["search=5", *["random"] * (seats - 1)], None, 3 * seats), range(1))


def test_training_games_give_the_same_samples_of_every_kind_of_feature(write, monkeypatch):
    rules = load(write(EVERY_TYPE + "remove hint score"), "padlock", "trading")
    batch = TrainingGames((any_weights(rules), starting_weights(rules)), range(2), 300)
    expected = play_training_games(rules, [batch])
    monkeypatch.setattr(selfplay, "_in_python", None)
    assert play_training_games(rules, [evolve(batch, native=True)]) == expected
    assert all(expected.positions)


def test_a_game_that_breaks_a_rule_is_left_to_python_so_the_lesson_is_the_same(write):
    rules = load(write(RACE.replace("me.points >= 14", "me.points >= 14 + 1 / (me.points - 5)") + SCORE))
    played = Match(rules, ["greedy"] * 2).in_c(twins.bots_library(rules), range(20))
    assert 0 < played.count(None) < 20
    batch = TrainingGames((starting_weights(rules),) * 2, range(20), 100)
    assert play_training_games(rules, [batch]) == play_training_games(rules, [evolve(batch, native=True)])
    one, other = (train(rules, 2, 60, 0, in_this_process, lambda _: None, in_c) for in_c in (False, True))
    assert one == other


def test_a_bot_of_the_users_or_with_a_clock_has_no_twin():
    assert [twins_of(["greedy", name]) for name in ("mine:bot", "search=1s")] == [None, None]
    assert twins_of(["search=7"])[0].iterations == 7
