import pytest

pytest.importorskip("pyspiel")


@pytest.fixture(scope="module")
def in_step(script):
    return script("hearts_in_step")


def test_hearts_agrees_with_open_spiel(in_step):
    steps = [in_step.play_in_step(seed)["steps"] for seed in range(60)]
    assert set(steps) == {52, 64}  # Without the pass, and with it.


def test_they_agree_on_a_deal_that_shoots_the_moon(in_step):
    assert in_step.play_in_step(214)["moons"] == 1


@pytest.mark.parametrize(
    ("change", "where"),
    [
        ("rule mine:\n    waive hearts_broken of play", "the legal cards"),
        ("rule mine:\n    waive follow_suit of play", "the legal cards"),
        ("set queen_points = 12", "the points"),
    ],
)
def test_other_rules_are_noticed(in_step, write, tmp_path, change, where):
    mine = str(tmp_path / write(f"extends hearts\n{change}\n"))
    with pytest.raises(in_step.Difference, match=where):
        in_step.play_in_step(0, (mine,))
