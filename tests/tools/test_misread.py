"""What loads with another meaning than its writer's gets a warning, in every command."""

import io
from pathlib import Path

import pytest

from interpreter import load
from interpreter.looks import looks
from rulelang.differences import differences
from rulelang.formatting import format_text
from rulelang.printing import rules_text
from rulelang.source import Source

LISTS = "extends toy\ntable suit:\n name|rent\n red|1, 2\n blue|3\ntrait suits: list of suit\n"


def urgent(text):
    return [f"{each.pos.text}: {each.message}" for each in load(Source("my", text)).warnings if each.urgent]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("change row red: rent 2/4/7", "`2/4/7` is read as a division, which gives the one number 0"),
        ("change row red: rent 2 – 4 – 7", "a subtraction, which gives the one number -9"),
        ("change row red: rent 8/4", "a division, which gives the one number 2"),
        ("change row red: rent 2+4+7", "a sum, which gives the one number 13"),
        ("change row red: rent\n  - 2\n  - 4", "a subtraction, which gives the one number -6"),
        ("change row red: rent 500, 1,000", "`1,000` is read as 2 numbers"),
        ("change row red: rent 1,500", "`1,500` is read as 2 numbers"),
        ("change row red: rent 1,5, 2", "`1,5` is read as 2 numbers"),
        ("change table suit:\n name\trent\n red\t3-8", "`3-8` is read as a subtraction"),
        ("change card ruby: value 1/2", "`1/2` is read as a division"),
        ("change card ruby: suits red-blue", "`red-blue` is read as the first without the others"),
        ("change move rest:\n repeat 1-3 times: shuffle deck", "`1-3` is read as a"),
        ("change card ruby: value max(1,000, 2)", "`1,000` is read as 2 numbers"),
        ('change card ruby: text "Say ""No"" to it."', 'for a quote in a text, write `\\"`'),
        ("set goal = 0", "goal is 0, outside the range that the rules are made for: 1 to 3"),
        ("set goal = usual * 2", "goal is 4, outside the range"),
    ],
)
def test_it_is_warned_of_also_once_formatted(toy, line, message):
    for text in (LISTS + line, format_text(LISTS + line)):
        (warning,) = urgent(text)
        assert message.replace(" ", "") in warning.replace(" ", "")


@pytest.mark.parametrize(
    "line",
    [
        "change row red: rent 2,4,7",
        "change row red: rent 100,200,400",
        "change row red: rent 1, 500",
        "change row red: rent 2 * 3, -1, 8 / 2",
        "change card ruby: value (7 / 2)",
        "change card ruby: value 0 - 5 + goal / 3",
        'change card ruby: text "One." "Two."',
        'change card ruby: text ""',
        "change setting goal = 9 from 1 to 9",
    ],
)
def test_plain_arithmetic_and_lists_are_not(toy, line):
    assert urgent(LISTS + line) == []


@pytest.mark.parametrize(
    "command",
    [
        *("check F", "show F", "explain F goal", "run F", "test F", "rulebook F", "new other --from F"),
        *("play F --save s", "play --from F --save s", "play --resume F --save s", "replay F"),
        *("simulate F --games 2 --jobs 1", "compare toy --with F --games 2 --jobs 1", "fuzz F --games 1"),
    ],
)
def test_every_command_shows_it_once(toy, write, cli, monkeypatch, command):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    write('extends toy\nchange card ruby: value 1/2\nset goal = 1\nscenario "s":\n players 2')
    _, _, err = cli(*command.replace("F", "my.rules").split())
    assert err.count("my.rules:2:25: warning: `1/2` is read as a division") == 1, err


def test_a_setting_on_the_command_line_is_held_to_its_range(toy, cli):
    code, _, err = cli("run", "toy", "--set", "goal=-1")
    assert code == 0 and "--set:1:6: warning: goal is -1, outside the range" in err
    code, _, err = cli("simulate", "toy", "--sweep", "goal=0..2", "--games", 2, "--jobs", 1)
    assert code == 0 and err.count("outside the range") == err.count("goal is 0") == 1


@pytest.mark.parametrize(
    ("encoding", "title"),
    [
        *(("cp1251", "День рождения"), ("cp1251", "Да"), ("koi8-r", "День"), ("cp866", "Дом и сад")),
        *(("cp1253", "Γενέθλια"), ("cp1255", "יום הולדת"), ("cp1254", "Doğum günü"), ("gbk", "生日")),
        *(("cp1250", "Pożyczka"), ("cp1250", "Zapłać"), ("cp1250", "Příští"), ("shift_jis", "誕生日")),
        *(("mac_roman", "Fête d'été"), ("mac_roman", "Fødselsdag"), ("cp850", "Fødselsdag")),
    ],
)
def test_another_code_page_is_named_and_never_written_over(toy, cli, encoding, title):
    data = f'extends  toy\nchange card ruby: title "{title}"'.encode(encoding)
    Path("my.rules").write_bytes(data)
    assert "UTF-8" in cli("check", "my.rules")[2]
    assert cli("format", "my.rules")[0] == 1 and Path("my.rules").read_bytes() == data


@pytest.mark.parametrize(
    "title",
    ["Où est l’œuf créé çà et là, à Noël ? N°1, 5€", "Blåbær på øya, Ærlig ÅR", "¿Señal? Ação", "Größe"],
)
def test_western_text_in_windows_1252_stays_quiet(toy, cli, title):
    Path("my.rules").write_bytes(f'extends toy\nchange card ruby: title "{title}"'.encode("cp1252"))
    assert cli("check", "my.rules") == (0, "my.rules: no problems found\n", "")
    assert cli("format", "my.rules")[0] == 0 and title in Path("my.rules").read_text("utf-8")


@pytest.mark.parametrize("end", "\u2028\u2029\x85\v\f")
def test_a_word_processors_line_end_ends_a_line_and_breaks_a_text(toy, end):
    text = f'extends toy{end}# mine{end}set goal = 3{end}change card ruby:{end}  text "a{end}b"'
    for each in (text, format_text(text)):
        ruleset = load(Source("my", each)).ruleset
        assert (ruleset.settings[0].value, ruleset.cards[0].text) == (3, "a\nb")


def test_a_text_can_have_line_breaks(toy, write, cli):
    rules = load(write('extends toy\nchange card ruby: text "One.\\nTwo\\\\n."'))
    assert looks(rules).faces["ruby"].text == "One.\nTwo\\n."
    assert load(Source("whole", rules_text(rules.loaded))).ruleset.cards[0].text == "One.\nTwo\\n."
    assert "One.<br>Two" in cli("rulebook", "my.rules")[1]


@pytest.mark.parametrize(
    ("lines", "place"),
    [
        ('change hint tint = "red"', "2:20"),
        ('change hint paint = "red" if c is red else usual', "2:21"),
        ('trait ink = "pale"\nchange hint tint = card.ink', "2:13"),
        ("change hint worth = 1 / (card.value - card.value)", "2:"),
    ],
)
def test_a_bad_hint_is_blamed_on_the_users_line(write, lines, place):
    (problem,) = looks(load(write(f"extends deal\n{lines}"))).problems
    assert str(problem.pos).startswith(f"my.rules:{place}")


@pytest.mark.parametrize(
    ("line", "advice"),
    [("value 1,000", "write `1000`"), ("value 2,5", "numbers are whole"), ("copies 2-3", "a `-` subtracts")],
)
def test_a_number_that_is_refused_for_its_form_names_the_cause(toy, write, cli, line, advice):
    code, _, err = cli("check", write(f"extends toy\nchange card ruby: {line}"))
    assert code == 1 and advice in err


def test_a_row_with_another_title_differs_in_nothing_else():
    rules = load(Source("my", 'extends deal\nchange row railroad: title "Shrine"'))
    found = differences(load("deal").loaded, rules.loaded)
    assert [str(each) for each in found if each.kind == "row"] == ["The row “railroad” is called Shrine."]
    assert {detail.aspect for each in found for detail in each.details} <= {"title", "text"}
