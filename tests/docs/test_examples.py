"""Every example in the README and the docs. A page runs from top to bottom, in an empty folder of its own.

The words after a block's opening fence say what must be true of it:

    rules           it checks clean and its scenarios pass. It is saved as my.rules, or as NAME.rules
                    if its first line is `# NAME.rules`
    rules more      it is added to the last saved file, which is checked once no more of these follow
    rules part      it parses
    rules wrong     it is saved too, and has an error, a warning or a failing scenario
    python          it runs, in one namespace for the page
    python sketch   it compiles
    sh              each `rulelang …` parses
    console         each `$ rulelang …` is run, and prints the lines under it; `...` skips any lines
"""

import contextlib
import io
import re
import shlex
import textwrap
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from interpreter import load
from interpreter.cli import commands, full_parser
from interpreter.scenarios import Runner
from rulelang import loader
from rulelang.files import lookup
from rulelang.source import Source

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
parser = cache(full_parser)


class Block(NamedTuple):
    kind: str
    text: str
    line: int


def blocks(text):
    return [
        Block(found[1].strip(), textwrap.dedent(found[2]), text.count("\n", 0, found.start()) + 1)
        for found in FENCE.finditer(text)
    ]


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def faults(path):
    if problems := loader.diagnose([path]):
        return [str(problem) for problem in problems]
    rules = load(path)
    runner = Runner(rules)
    return [str(problem) for each in rules.loaded.scenarios() for problem in runner.run(each).problems]


def command_lines(text):
    """The arguments of each `rulelang` in some lines of shell."""
    for line in text.replace("\\\n", " ").splitlines():
        for found in re.finditer(r"(?:^|&&|\||;|\$\()\s*rulelang\b([^&|;<>)]*)", line):
            yield shlex.split(found[1], comments=True)


def parse(words):
    told = io.StringIO()
    try:
        with contextlib.redirect_stdout(told), contextlib.redirect_stderr(told):
            parser().parse_args(words)
    except SystemExit as stop:
        assert stop.code == 0, f"rulelang {shlex.join(words)}\n{told.getvalue()}"


class Reader:
    """Does what a page says."""

    def __init__(self, cli):
        self.cli, self.saved, self.names = cli, None, {"__name__": "__main__"}

    def read(self, text, name):
        found = blocks(text)
        for block, following in zip(found, [*found[1:], None], strict=False):
            try:
                self.follow(block, unfinished=bool(following and following.kind == "rules more"))
            except Exception as failure:
                raise AssertionError(f"{name}:{block.line}: {failure}") from failure

    def follow(self, block, unfinished):
        if block.kind in ("rules", "rules more", "rules wrong"):
            self.save(block)
            if block.kind == "rules wrong":
                assert faults(self.saved), "nothing is wrong with this"
            elif not unfinished:
                assert not (found := faults(self.saved)), "\n".join(found)
        elif block.kind == "rules part":
            lookup.parse_file(Source("example", block.text))
        elif block.kind in ("python", "python sketch"):
            code = compile(block.text, "example", "exec")
            if block.kind == "python":
                with contextlib.redirect_stdout(io.StringIO()):
                    exec(code, self.names)
        elif block.kind in ("sh", "bash", "powershell"):
            for words in command_lines(block.text):
                parse(words)
        elif block.kind == "console":
            for session in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]:
                self.run(*session.rstrip().splitlines())
        else:
            assert not block.kind.startswith(("rules", "python")), f"`{block.kind}` is no kind of example"

    def save(self, block):
        text = block.text
        if block.kind == "rules more":
            text = f"{self.saved.read_text(encoding='utf-8')}\n{text}"
        else:
            named = re.match(r"# (\S+\.rules)\n", text)
            self.saved = Path(named[1] if named else "my.rules")
        self.saved.write_text(text, encoding="utf-8")

    def run(self, command, *shown):
        for words in command_lines(command):
            _, out, err = self.cli(*words)
            printed = "".join(f"{line.rstrip()}\n" for line in (err + out).splitlines())
            pattern = "".join(
                r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + "\n" for line in shown
            )
            assert re.fullmatch(pattern + r"\n*", printed), f"`{command}` prints:\n{printed}"


@pytest.fixture
def reader(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Reader(cli)


@each_page
def test_the_examples_work(page, reader):
    reader.read(page.read_text(encoding="utf-8"), page.name)


@each_page
def test_commands_in_the_text_exist_with_their_options(page, cli):
    for name, rest in re.findall(r"`rulelang ([a-z]+)([^`]*)`", prose(page)):
        assert name in commands()
        usage = cli(name, "--help")[1]
        for option in re.findall(r"(?<![\w-])--[a-z][a-z-]*", rest):
            assert re.search(rf"{option}(?![\w-])", usage), f"`rulelang {name}` has no {option}"


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)]*))?\)", prose(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor and path.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("rules", "extends deal\nset hand_limt = 9"),
        ("rules", "extends deal\nsetting unused = 1"),
        ("rules", 'extends deal\nscenario "x":\n    players Ann, Bob\n    expect winner Bob'),
        ("rules wrong", "extends deal\nset hand_limit = 9"),
        ("rules part", "card card card"),
        ("rules misspelt", "extends deal"),
        ("python", "1 / 0"),
        ("python sketch", "def"),
        ("sh", "cd games && rulelang run deal --player-count 4"),
        ("console", "$ rulelang check deal\ndeal: 3 errors"),
        ("console", "$ rulelang list\nGames"),
    ],
)
def test_a_bad_example_is_caught_with_its_line(reader, kind, text):
    with pytest.raises(AssertionError, match=r"page\.md:2:"):
        reader.read(f"# Title\n```{kind}\n{text}\n```\n", "page.md")
