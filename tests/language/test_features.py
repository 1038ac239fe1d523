"""Every construct of the language, as scenarios in the files under features/ and variants/."""

from pathlib import Path

import pytest

from interpreter import load
from interpreter.scenarios import Runner

HERE = Path(__file__).parent
FILES = [
    path
    for folder in ("features", "variants")
    for path in sorted((HERE / folder).glob("*.rules"))
    if "\nscenario " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_scenarios_pass(path):
    rules = load(path)
    runner, scenarios = Runner(rules), rules.loaded.scenarios()
    problems = [str(problem) for each in scenarios for problem in runner.run(each).problems]
    assert scenarios and not problems, "\n".join(problems)
