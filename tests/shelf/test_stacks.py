"""House rules together. `benchmarks/house_pairs.py` plays every pair; here a sample is played."""

import random
from itertools import combinations

import pytest

from rulelang import loader
from rulelang.files.catalogue import games, house_rules

SHELVES = {game.name: [rule.name for rule in house_rules(game.name)] for game in games()}
WITH_A_SHELF = [game for game, names in SHELVES.items() if names]


@pytest.fixture(scope="module")
def trouble(script):
    return script("house_pairs").trouble


@pytest.mark.parametrize("game", WITH_A_SHELF)
def test_pairs_load_without_a_warning(game):
    rng = random.Random(game)
    pairs = list(combinations(SHELVES[game], 2))
    for pair in rng.sample(pairs, min(len(pairs), 30)):
        assert loader.load([game, *rng.sample(pair, 2)]).warnings == (), pair


@pytest.mark.parametrize("game", SHELVES)
@pytest.mark.parametrize("step", [1, -1], ids=["forwards", "backwards"])
def test_the_whole_shelf_at_once_plays_to_the_end(game, step, trouble):
    seeds = (0, 3) if step > 0 else (1, 2)  # A seed also sets the size of the table.
    assert trouble([game, *SHELVES[game][::step]], seeds) is None


# The editions of Deal share a shelf. benchmarks/house_pairs.py plays every pair on both.
@pytest.mark.parametrize("game", [each for each in WITH_A_SHELF if each != "deal_official"])
def test_each_house_rule_plays_to_the_end_beside_another(game, trouble):
    names = random.Random(game).sample(SHELVES[game], len(SHELVES[game]))
    for seed in range(0, len(names), 2):
        assert trouble([game, names[seed - 1], names[seed]], [seed // 2]) is None


def test_a_rule_that_contradicts_one_of_the_shelf_is_refused_with_both_lines(write, trouble):
    mine = write("extends deal\nchange define sets_of = count(complete(p)) * 2\n")
    found = trouble(["same_colour_sets", mine], [0])
    assert "clash" in found and "my.rules:2:" in found and "same_colour_sets.rules:4:" in found


def test_a_game_that_breaks_down_is_reported_with_its_seed(write, trouble):
    mine = write('extends deal\nalways "nothing is discarded": discard is empty\n')
    found = trouble([mine], [3])
    assert "seed 3" in found and "nothing is discarded" in found
