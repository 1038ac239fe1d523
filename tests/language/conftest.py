from pathlib import Path

import pytest

from interpreter import load


@pytest.fixture
def sandbox(write):
    """Load the sandbox with a variant on top."""
    return lambda text="": load(Path(__file__).with_name("sandbox.rules"), write(f'{text}\nvariant "Test"'))


@pytest.fixture
def doing(sandbox):
    """A game of Ann, Bob and Cy in which Ann has just made a move that consists of these lines."""

    def doing(*lines, parts="", given=None):
        block = "".join(f"\n    {line}" for line in lines)
        game = sandbox(f"{parts}\nmove go along with spend:{block}").new_game(["Ann", "Bob", "Cy"], 0, given)
        game.apply("Ann", "go")
        return game

    return doing
