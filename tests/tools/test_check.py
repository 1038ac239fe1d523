import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tools import texts
from tools.toy import GAME

from rulelang.diagnostics import RulesError
from rulelang.files import reading
from rulelang.loader import diagnose
from rulelang.source import Source

TOY = Source("toy.rules", GAME)


def test_all_errors_come_in_one_run_in_the_order_of_the_file(toy, write, cli):
    name = write(
        """
        extends toy
        set gaol = 3
        move broken(:
        card pearl is gem:
            value "high"
            shine 3
        rule odd:
            after nothing_much: say "Hm."
            before turn:
                put 3 in deck
                score += 1
        set goal = 2 $
        """
    )
    code, out, err = cli("check", name)
    assert (code, out) == (1, "my.rules: 8 errors\n")
    assert re.findall(r"(?m)^my.rules:(\d+):\d+: error: ", err) == ["2", "3", "5", "6", "8", "10", "11", "12"]


def test_a_warning_is_no_failure(toy, write, cli):
    code, out, err = cli("check", write("extends toy\nsetting luck = 1"))
    assert (code, out) == (0, "my.rules: 1 warning\n")
    assert err.startswith("my.rules:2:9: warning: nothing uses setting luck\n")


@pytest.mark.parametrize(
    ("variant", "warnings"),
    [
        ('setting luck = 1\nchange card ruby: text "{luck}"', ["1: nothing uses setting luck"]),
        ("define luck = 1", ["1: nothing uses define luck"]),
        ("counter luck", ["1: nothing uses counter luck"]),
        ("event storm", ["1: nothing announces event storm"]),
        (
            'event storm\ncard roof:\n text "Dry."\n answer it: storm: cancel it',
            ["1: nothing announces event storm", "4: this answers event storm, which nothing announces"],
        ),
        (
            'event storm\nrule wet:\n after storm: say "Wet."',
            ["1: nothing announces event storm", "3: this waits for event storm, which nothing announces"],
        ),
        ("move dance", ["1: no question offers move dance"]),
        ("card pearl", ["1: card pearl has no `text`"]),
        ("set goal = 2", ["1: this changes nothing: setting goal already says the same"]),
        ("players 2 to 3", ["1: this changes nothing: players already"]),
        ("change card ruby:\n value 3\n copies 3", ["3: this changes nothing: card ruby already"]),
        ("change every gem: copies 3", ["1: this changes nothing: every gem already"]),
        (
            "change cards are gem:\n name | value\n ruby | 2\n opal | 2",
            ["3: this changes nothing: card ruby"],
        ),
        ('replace move rest "Do nothing."', ["1: this changes nothing: move rest already"]),
        ("change card ruby", ["1: this changes nothing: it only says"]),
        ('change card ruby:\n text "{usual}"\n value usual', ["1: this changes nothing: it only says"]),
        ("change move keep: as usual", ["1: this changes nothing: it only says"]),
        ('change card ruby:\n play: say "Hi."', ["1: this changes what card ruby does, but not its `text`"]),
        ('change every gem:\n play: say "Hi."', ["1: this changes what every gem does, but not its `text`"]),
        (
            'replace kind gem:\n text "Worth {this.value}."\n play: say "Hi."',
            ["1: this changes what kind gem does, but not its `text`"],
        ),
        ('change card ruby:\n text "Says hi."\n play: say "Hi."', []),
        ("change every gem: copies usual + 1\nplayers 2 to 4", []),
        ("change move keep:\n needs shiny: card is ruby\n as usual", []),
    ],
)
def test_what_is_legal_but_probably_wrong(variant, warnings):
    problems = diagnose([TOY, Source("my.rules", variant)])
    assert all(problem.severity == "warning" for problem in problems)
    found = [f"{problem.pos.line}: {problem.message}" for problem in problems]
    found = [text for text in found if "no move performs" not in text]  # The toy game plays no cards.
    assert [text[: len(start)] for text, start in zip(found, warnings, strict=True)] == warnings


def test_setting_what_a_shipped_game_no_longer_uses_is_pointed_out():
    variant = "extends deal\nset birthday_gift = 4\nremove card birthday"
    (problem,) = diagnose([Source("my.rules", variant)])
    assert (problem.pos.line, problem.message) == (
        2,
        "this changes nothing in play: nothing uses setting birthday_gift",
    )


def test_settling_a_clash_is_not_idle(toy, write):
    write("extends toy\nplayers 2 to 4", "four.rules")
    write("extends toy\nplayers 2 to 5", "five.rules")
    assert diagnose([write("extends four, five\nplayers 2 to 5")]) == []


def diagnosed(*sources):
    """Each problem can be shown, and has a place in one of the files."""
    for problem in diagnose(sources, within=Path("nowhere")):
        assert re.match(r"[\w.]+:\d+:\d+: (error|warning): \S", str(problem))


@settings(max_examples=150)
@given(st.text() | st.text('extnds "\\{}#:|\n\t\r é1“”\0'))
def test_no_text_makes_check_raise(text):
    diagnosed(Source("my.rules", text))


@settings(max_examples=100)
@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", "é".encode()]), st.binary())
def test_no_bytes_make_check_raise(start, data):
    try:
        source = reading.decode(start + data, "my.rules")
    except RulesError as failure:
        assert "save it as plain text" in str(failure)
    else:
        diagnosed(source)


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_no_sentence_of_the_grammar_makes_check_raise(chance):
    diagnosed(TOY, Source("my.rules", texts.sentence(chance) + texts.sentence(chance)))


@settings(max_examples=150)
@given(st.randoms(use_true_random=True))
def test_no_damaged_game_makes_check_raise(chance):
    diagnosed(Source("toy.rules", texts.damaged(chance, GAME)))
