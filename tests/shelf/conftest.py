import runpy
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest


@pytest.fixture(scope="session")
def script():
    """The names that a script of `benchmarks/` defines."""
    folder = Path(__file__).parents[2] / "benchmarks"

    def script(name):
        with mock.patch.object(sys, "path", [str(folder), *sys.path]):  # As when Python runs it.
            return SimpleNamespace(**runpy.run_path(str(folder / f"{name}.py")))

    return script
