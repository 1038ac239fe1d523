import os
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from tools import texts
from tools.toy import GAME

from rulelang.diagnostics import RulesError
from rulelang.files import lookup
from rulelang.formatting import format_text
from rulelang.parsing.parser import parse
from rulelang.parsing.tokens import scan
from rulelang.source import Source

SHIPPED = lookup.rules_under(lookup.SHIPPED)
PARAGRAPHS = [
    paragraph
    for name in ("deal", "bid", "hearts", "deal_official")
    for paragraph in lookup.shipped()[name].read_text(encoding="utf-8").split("\n\n")
]


def meaning(text):
    problems = []
    file = parse(Source("x", text), problems)
    actions = [part.action for part in file.parts]
    return None if problems else (file.heading, file.links, file.parts, actions, file.scenarios)


def comments(text):
    source = Source("x", text)
    tokens = (token for number in range(len(source.lines)) for token in scan(source, number + 1))
    return [token.text.rstrip() for token in tokens if token.type == "COMMENT"]


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_format_is_idempotent_and_keeps_meaning_and_comments(chance):
    blocks = [chance.choice([texts.sentence(chance), chance.choice(PARAGRAPHS) + "\n"]) for _ in range(2)]
    text = texts.untidy(chance, "".join(blocks))
    assume(before := meaning(text))
    tidy = format_text(text)
    assert (meaning(tidy), comments(tidy)) == (before, comments(text))
    assert format_text(tidy) == tidy


def test_the_shipped_files_are_in_the_standard_layout(cli):
    code, out, _ = cli("format", "--check", lookup.SHIPPED)
    assert (code, out) == (0, f"{len(SHIPPED)} files already in the standard layout\n")


@pytest.mark.parametrize(
    ("untidy", "tidy"),
    [
        (
            "\n\n  EXTENDS Toy ,“my toy”\n\n\n\n  Set Goal=-1*( 2–3 )",
            'extends Toy, "my toy"\n\nset Goal = -1 * (2 - 3)\n',
        ),
        (
            "card a IS gem :\n\n\ttitle « A »\n\tvalue(1)\n\tx[1]",
            'card a is gem:\n    title "A"\n    value (1)\n    x [1]\n',
        ),
        ('card a: title “the "A"”', 'card a: title “the "A"”\n'),
        ("define f (p:player)=not(p . hand [ 1 ] in[ x ])", "define f(p: player) = not (p.hand[1] in [x])\n"),
        (
            "table t:\n name|n\n 猫|1,2 # a\n long_name|3 # b",
            "table t:\n    name      | n\n    猫        | 1, 2  # a\n    long_name | 3     # b\n",
        ),
        ('move m\n "Text.":\n  x = 1\n   + 2', 'move m\n        "Text.":\n    x = 1\n        + 2\n'),
        ("define d = f(\n 1,\n 2\n)", "define d = f(\n    1,\n    2\n)\n"),
        ('scenario "s":\n Ann :pay  a@bank ,b', 'scenario "s":\n    Ann: pay a@bank, b\n'),
        (
            "move m:\n# first\n  a\n  b\n  # last\n# next\nmove n",
            "move m:\n    # first\n    a\n    b\n    # last\n\n# next\nmove n\n",
        ),
        ("move m: # a\n\n x = 100 # b", "move m:      # a\n    x = 100  # b\n"),
        ("set a=1\r\nset b=2", "set a = 1\r\nset b = 2\r\n"),
        ("  # only this", "# only this\n"),
    ],
)
def test_the_standard_layout(untidy, tidy):
    assert format_text(untidy) == tidy


def test_a_folder_is_formatted_and_a_broken_file_left_alone(write, cli):
    for name in ("a.rules", "deep/b.rules.txt", "notes.txt", ".hidden/c.rules"):
        write("set goal=1", f"house/{name}")
    write("set goal=(1", "house/broken.rules")
    code, out, err = cli("format", "house")
    assert (code, out.splitlines()[-1]) == (1, "2 files formatted, 1 file could not be formatted")
    assert "broken.rules:1:10: error: this `(` is never closed" in err
    assert {path.name: path.read_text("utf-8") for path in Path("house").rglob("*") if path.is_file()} == {
        "a.rules": "set goal = 1\n",
        "b.rules.txt": "set goal = 1\n",
        "notes.txt": "set goal=1",
        "c.rules": "set goal=1",
        "broken.rules": "set goal=(1",
    }


def test_check_changes_nothing(write, cli):
    code, out, _ = cli("format", "--check", write("set goal=1"), write(GAME, "toy.rules"))
    assert (code, out.splitlines()[0]) == (1, "my.rules: would be formatted")
    assert Path("my.rules").read_text("utf-8") == "set goal=1"


def test_another_encoding_becomes_utf8(write, cli):
    Path("my.rules").write_bytes("card é\n".encode("utf-16"))
    assert cli("format", "my")[0] == 0
    assert Path("my.rules").read_bytes() == "card é\n".encode()


def test_a_failed_write_loses_nothing(write, cli, monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    name = write("set goal=1")
    monkeypatch.setattr(os, "fsync", full)
    code, _, err = cli("format", name)
    assert (code, err) == (2, "rulelang: error: `my.rules` cannot be written: No space left on device\n")
    assert [(path.name, path.read_text("utf-8")) for path in Path().iterdir()] == [(name, "set goal=1")]


@pytest.mark.skipif(os.name == "nt", reason="Windows has neither")
def test_links_and_permissions_are_kept(write, cli):
    real = Path(write("set goal=1"))
    real.chmod(0o640)
    Path("link.rules").symlink_to(real)
    cli("format", "link.rules")
    assert Path("link.rules").is_symlink()
    assert (real.read_text("utf-8"), real.stat().st_mode & 0o777) == ("set goal = 1\n", 0o640)


def test_a_shipped_name_is_not_a_file_to_rewrite(write, cli):
    assert cli("format", "deal") == (2, "", "rulelang: error: there is no file or folder called `deal`\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('game "A"\ngame  "B"', "2:1: error: this file already has a heading"),
        (f"set a=[{'1,' * 200}1] #{'x' * 19_500}", "would break this file: this line has 20,1"),
    ],
    ids=["two headings", "too long"],
)
def test_what_cannot_be_formatted_says_why(text, message):
    with pytest.raises(RulesError, match=message):
        format_text(text)
