import pytest
from tools.toy import GAME


@pytest.fixture
def toy(write):
    """Put toy.rules in the working folder."""
    return write(GAME, "toy.rules")
