import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def script():
    """The names that a script of `benchmarks/` defines."""
    folder = Path(__file__).parents[2] / "benchmarks"
    return lambda name: SimpleNamespace(**runpy.run_path(str(folder / f"{name}.py")))
