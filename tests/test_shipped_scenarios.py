import pytest

from interpreter import load
from interpreter.scenarios import Runner
from interpreter.scenarios.discovery import scenario_files
from rulelang.files.lookup import SHIPPED

# Those of the house rules and of their pairs run in shelf/test_house_rules.py, on every game that they fit.
FILES = [path for path in scenario_files([str(SHIPPED)]) if path.parent.name not in ("house", "pairs")]


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(SHIPPED)))
def test_shipped_scenarios_pass(path):
    rules = load(path)
    runner = Runner(rules)
    problems = [str(problem) for each in rules.loaded.scenarios() for problem in runner.run(each).problems]
    assert not problems, "\n".join(problems)
