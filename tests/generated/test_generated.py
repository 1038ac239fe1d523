"""Generated rules mean one thing. `python benchmarks/generated.py` runs the same checks on fresh seeds."""

import pytest
from hypothesis import given, settings

from generated import modes, strategy
from generated.shrinking import shrunk
from rulelang.ir.lowered import Do, Op, statements, subexpressions


@settings(max_examples=12)
@given(strategy.rules_texts, strategy.seeds)
def test_every_mode_plays_the_same_game(text, seed):
    modes.check(text, seed)


@settings(max_examples=30)
@given(strategy.seeds)
def test_a_value_is_the_same_at_load_and_in_play(seed):
    modes.check_constant(*strategy.constant_texts(seed))


def test_the_rules_use_every_operation():
    unused = {*Op, *Do}
    for seed in range(100):
        program = modes.loaded(strategy.rules_text(seed)).machine.program
        procedures = program.procedures + program.move_listers + program.way_listers
        lines = [line for each in procedures for line in statements(each.body)]
        roots = [arg for line in lines for arg in line.args] + [each.value for each in program.functions]
        unused -= {each.op for each in (*lines, *subexpressions(*roots))}
        if not unused:
            break
    assert unused == set()


def test_most_games_last():
    with modes.small_budgets():
        scripts = [modes.random_script(modes.loaded(strategy.rules_text(seed)), 0, 20) for seed in range(10)]
    assert sum(len(script.moves) == 20 for script in scripts) > 5


def test_a_mode_that_plays_otherwise_is_caught():
    def misdealt(rules, script):
        return modes.replay(rules, script._replace(seed=script.seed + 1))

    with pytest.raises(modes.Disagreement, match="misdealt"):
        modes.check(strategy.rules_text(0, 1), modes={"misdealt": misdealt})


def test_shrinking_keeps_only_what_matters():
    text = 'game "G"\nmove a:\n    if (flag or (n > 1)):\n        n = (1 / (2 - 2))\nmove b: n = 1\n'
    assert (
        shrunk(text, lambda each: "move a" in each and "/" in each) == 'game "G"\nmove a:\n    n = (1 / 0)\n'
    )
