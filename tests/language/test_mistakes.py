"""Every message for a mistake. Each file under mistakes/ has what is expected in a comment on the line.

A comment is `# error: TEXT`, `# warning: TEXT`, `# note: TEXT` or `# advice: TEXT`, and a line may have
several. Each must be part of a message for that line, and the file must get no other message. If the file
has no error, its scenarios are run, and their failures count too.
"""

import re
from pathlib import Path

import pytest

from interpreter import load
from interpreter.scenarios import Runner
from rulelang.diagnostics import did_you_mean
from rulelang.loader import diagnose
from rulelang.parsing.parser import parse
from rulelang.source import Source

FILES = sorted((Path(__file__).parent / "mistakes").glob("*.rules"))


def problems(path):
    found = diagnose([path])
    if all(problem.severity == "warning" for problem in found):
        rules = load(path)
        runner = Runner(rules)
        found += [problem for each in rules.loaded.scenarios() for problem in runner.run(each).problems]
    return found


def messages(path):
    """The line, sort and text of each. An error in another file has line 0."""
    for problem in problems(path):
        line = problem.pos.line if Path(problem.pos.source.name) == path else 0
        if not line and problem.severity == "warning":
            continue
        yield line, problem.severity, problem.message + did_you_mean(problem.suggestion)
        if problem.advice:
            yield line, "advice", " ".join(problem.advice.split())
        yield from (
            (pos.line, "note", note) for pos, note in problem.related if Path(pos.source.name) == path
        )


def expected(path):
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        pieces = re.split(r"\s+# (error|warning|note|advice): ", line)
        yield from ((number, sort, text) for sort, text in zip(pieces[1::2], pieces[2::2], strict=True))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_file_gets_the_messages_in_its_comments_and_no_others(path):
    unexpected, missing = list(messages(path)), []
    assert unexpected
    for line, sort, text in expected(path):
        found = next((each for each in unexpected if each[:2] == (line, sort) and text in each[2]), None)
        if found:
            unexpected.remove(found)
        else:
            missing.append((line, sort, text))
    assert (missing, unexpected) == ([], [])


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("set hand  limit = 9", "set hand_limit = 9"),
        ("remove card Just-Say No", "remove card just_say_no"),
        ('change card "Pass Go": copies 2', "change card pass_go: copies 2"),
        ("delete card jackpot", "remove card jackpot"),
        ('always "a b": 1 == 1', 'always "a b": 1 = 1'),
        ("rule r:\n    forbid pass go", "rule r:\n    forbid pass_go"),
        ("rule r:\n    forbid bank if yes", "rule r:\n    forbid bank when yes"),
    ],
)
def test_a_suggestion_in_place_of_the_marked_text_mends_the_slip(wrong, right):
    parse(Source("my.rules", wrong), found := [])
    (problem,) = found
    line, at = problem.pos.source_line, problem.pos.column - 1
    assert wrong.replace(line, line[:at] + problem.suggestion + line[at + problem.pos.width :]) == right
