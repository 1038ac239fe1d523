from collections import Counter

import pytest

pytest.importorskip("pyspiel")


def test_leduc_agrees_with_open_spiel_over_its_whole_tree(script):
    assert script("leduc_in_step").walk_in_step() == {"deals": 120, "decisions": 4320, "endings": 5880}


def test_spades_agrees_with_open_spiel(script):
    seen = sum(map(script("spades_in_step").play_in_step, range(30)), Counter())
    assert seen["steps"] == 30 * 56 and seen["nils"] and seen["penalties"]


@pytest.mark.parametrize(
    ("change", "where"),
    [("set late_raise = 3", "the payoffs"), ("set raises_per_round = 3", "the legal moves")],
)
def test_another_leduc_is_noticed(script, write, tmp_path, change, where):
    in_step = script("leduc_in_step")
    with pytest.raises(in_step.Difference, match=where):
        in_step.walk_in_step((str(tmp_path / write(f"extends leduc\n{change}\n")),))


@pytest.mark.parametrize(
    ("change", "where"),
    [
        ("rule mine:\n    waive spades_broken of play", "the legal moves"),
        ("set bag_penalty = 50", "the scores"),
        ("set nil_bonus = 50", "the scores"),
    ],
)
def test_another_spades_is_noticed(script, write, tmp_path, change, where):
    in_step, mine = script("spades_in_step"), str(tmp_path / write(f"extends spades\n{change}\n"))
    with pytest.raises(in_step.Difference, match=where):
        for seed in range(30):
            in_step.play_in_step(seed, (mine,))
