"""Cards and tables from a spreadsheet's CSV or TSV, and a game's cards written out as such a list."""

import csv
import io
import os
import pickle
from pathlib import Path

import pytest

from interpreter import load
from interpreter.cli._watching import _Watched
from interpreter.play import saves
from interpreter.play.record import Record
from rulelang import loader
from rulelang.diagnostics import RulesError
from rulelang.editor.project import Project
from rulelang.files import reading
from rulelang.files.catalogue import games
from rulelang.formatting import format_text
from rulelang.parsing.tokens import quote
from rulelang.source import Source

RULES = 'extends toy\ntrait steps: list of number\ntrait rare = no\ncards are gem from "cards.csv"\n'
ROWS = [
    ["name", "copies", "title", "steps", "rare", "text"],
    ["jade", "2", "Épée; #1", "1, 2", "TRUE", '"Worth {this.value}," she said.\nIt\'s a|b.'],
    ["onyx", "", '"Ruby"', "3", "", "goal"],
]
RIGHT = {
    "jade": ("Épée; #1", 2, 1, (1, 2), True, '"Worth 1," she said.\nIt\'s a|b.'),
    "onyx": ('"Ruby"', 3, 1, (3,), False, "goal"),
}


def saved(rows=ROWS, separator=",", **options):
    csv.writer(out := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return out.getvalue()


FORMS = {
    "Excel, UTF-8": saved().encode("utf-8-sig"),
    "Excel in French": saved(separator=";").replace("TRUE", "VRAI").replace(";2;", ";2,00;").encode("cp1252"),
    "Excel, Unicode text": saved(separator="\t").encode("utf-16"),
    "a line for the separator": f"sep=;\r\n{saved(separator=';')}".encode(),
    "old Mac line ends": saved(lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
    "Numbers, with the table's name": f"Table 1\r\n{saved()}".encode(),
    "empty rows and columns": saved([[], *(["", *row, ""] for row in ROWS), [""] * 8]).encode(),
    "columns in another order": saved([row[::-1] for row in ROWS]).encode(),
    "notes": saved([[*row, "# notes"] for row in [list(map(str.upper, ROWS[0])), *ROWS[1:]]]).encode(),
}


def cards(rules):
    return {card.name: (*card.traits, card.text) for card in rules.ruleset.cards if not card.removed}


@pytest.fixture
def listed(toy, write):
    Path("cards.csv").write_text(saved(), encoding="utf-8", newline="")
    return write(RULES)


@pytest.mark.parametrize("form", FORMS)
def test_a_list_gives_the_same_cards_however_it_was_saved(listed, form):
    Path("cards.csv").write_bytes(FORMS[form])
    rules = load(listed)
    assert not rules.warnings and RIGHT.items() <= cards(rules).items() and len(cards(rules)) == 4


def test_tables_and_changes_come_from_lists_too(toy, write):
    write("name,title,points,sign\nhearts,Hearts,1,H\nspades,Spades,,S\n", "lists/Suits.csv")
    write('name\tvalue\ttitle\nruby\t\t"No" Gem\nopal\t7\t\n', "gems.tsv")
    write("name;points\nspades;4\n", "points.csv")
    write('extends toy\ntable suit "Suits." from "lists/suits.csv"\nchange cards from "gems.tsv"', "a.rules")
    text = 'extends a\nchange table suit from "points.csv"\n'
    rules = load(write(text))
    assert [column.values for column in rules.ruleset.columns] == [("Hearts", "Spades"), (1, 4), ("H", "S")]
    assert cards(rules) == {"ruby": ('"No" Gem', 3, 2, "Worth 2."), "opal": ("Opal", 3, 7, "Worth 7.")}
    assert format_text(text.replace(" from ", "  FROM ")) == text


def test_shown_rules_saves_and_pickles_hold_the_rows(listed, cli):
    rules = load(listed)
    packed = pickle.dumps(loader.pack(rules.loaded))
    saves.SaveFile("game.rules").write(Record(rules.new_game(), 0))
    assert cli("show", listed, "--out", "whole.rules")[0] == 0
    os.remove("cards.csv")
    for each in (load("whole.rules"), saves.open_save("game.rules")[0].game.rules):
        assert cards(each) == cards(rules)
    assert cards(loader.unpack(pickle.loads(packed))) == cards(rules)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('name,text,value\na,"x\ny",1\nb,x,3M', "3:3: error: row 3, column C (value): `3M` is not a number"),
        (
            "My cards\n\nvalue,name\nlots,a",
            "4:1: error: row 4, column A (value): the name `lots` is not known",
        ),
        ("name;value\na;1,5", "2:2: error: row 2, column B (value): "),
        ("name,valeu\na,1\nb,2", "1:2: error: row 1, column B (valeu): `valeu` is not something that a card"),
        ("name,value\nBlue Jade,1", "row 2, column A (name): a name is one word"),
        ("name,value\n,1", "row 2, column A (name): this row has no name"),
        ("name,value\na,1,000", "row 2, column C: this cell has no heading above it"),
        ("name,value\nruby,1", "row 2, column A (name): there is already a card ruby"),
        ('name,text\na,b\nc,"d\ne,f', "3:1: error: row 3: this row has a quote that is not closed"),
        ("card,value\na,1", "1:1: error: a list starts with a row of headings, one of them `name`"),
        ("name,steps\na,2/4/2007", "2:2: warning: row 2, column B (steps): `2/4/2007` is read as a division"),
        ('name,steps\na,"1,500"', "warning: row 2, column B (steps): `1,500` is read as 2 numbers"),
        ("name,value\na,(3)", "warning: row 2, column B (value): brackets do not make a number negative"),
        ("name,copies\na,2\nTotal,2", "warning: row 3, column A (name): this makes a card Total"),
    ],
)
def test_a_problem_names_its_row_and_column(listed, write, rows, message):
    write(rows, "cards.csv")
    (problem,) = map(str, loader.diagnose([listed]))
    assert problem.startswith("cards.csv:") and message in problem


def test_the_editor_marks_the_line_that_names_the_list_and_both_watchers_follow_it(listed, write):
    project, watched = Project(reading.read(Path(listed)), {}), _Watched([listed], lambda _: [])
    assert not project.problems and not project.changed_on_disk() and watched._look() == watched._stamps
    write("name,value\na,3M", "cards.csv")
    assert project.changed_on_disk() and watched._look() != watched._stamps
    (problem,) = Project(reading.read(Path(listed)), {}).problems
    assert problem.pos.line == 4 and problem.message.startswith("cards.csv:2: row 2, column B (value)")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("book.xlsx", "is a workbook, not a list: save its sheet as CSV"),
        ("renamed.csv", "is a workbook, not a list: save its sheet as CSV"),
        ("book.csv", "there is no `book.csv`, only a workbook"),
        ("card.csv", "there is no list called `card.csv` beside this file. Did you mean `cards.csv`?"),
        ("toy.rules", "a list is a file whose name ends in `.csv` or `.tsv`"),
    ],
)
def test_what_is_no_list_is_named(listed, write, cli, name, message):
    for each in ("book.xlsx", "renamed.csv"):
        Path(each).write_bytes(b"PK\x03\x04\x14\x00")
    code, _, err = cli("check", write(RULES.replace("cards.csv", name)))
    assert code == 1 and err.startswith("my.rules:4:20: error:") and message in err


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
@pytest.mark.parametrize(
    "name",
    ["../secret.csv", "..\\secret.csv", "a/../../secret.csv", "HERE/secret.csv", "link.csv", "LINK.csv",
     "up/secret.csv", "up/missing.csv", "../missing.csv"],
)  # fmt: skip
def test_no_list_is_read_from_outside_the_folder(write, tmp_path, name):
    write("name\nclassified", "secret.csv")
    write("", "served/keep")
    Path("served/link.csv").symlink_to(tmp_path / "secret.csv")
    Path("served/up").symlink_to(tmp_path)
    text = f'extends hearts\ncards from "{name.replace("HERE", str(tmp_path))}"'
    with pytest.raises(RulesError, match="must be in the folder of its rules file") as failure:
        loader.load([Source(str(tmp_path / "served/my.rules"), text)], within=tmp_path / "served")
    assert "classified" not in str(failure.value)


@pytest.mark.parametrize("game", [entry.name for entry in games()])
def test_any_games_cards_are_written_as_a_list_that_reads_back(write, cli, game):
    assert cli("show", game, "--out", "cards.csv") == (0, "Wrote cards.csv\n", "")
    again = load(write(f'extends {game}\nchange cards from "cards.csv"'))
    assert cards(again) == cards(load(game)) and not again.warnings
    assert [card.kinds for card in again.ruleset.cards] == [card.kinds for card in load(game).ruleset.cards]


def test_a_written_list_goes_on_following_settings(write, cli):
    cli("show", "deal", "--out", "cards.tsv")
    rules = load(write('extends deal\nchange cards from "cards.tsv"'), settings={"birthday_gift": 5})
    assert "5M" in cards(rules)["birthday"][-1]


@pytest.mark.parametrize("title", ["=1+2", "+1", "-x", "@SUM(A1)", "'=1", "＝1", 'a;=1,"{b}"\\n\n=2'])
def test_no_written_cell_is_a_formula(toy, write, cli, title):
    write(f"extends toy\nchange card ruby:\n title {quote(title)}\n value -3", "a.rules")
    cli("show", "a.rules", "--out", "cards.csv")
    with open("cards.csv", encoding="utf-8-sig", newline="") as file:
        assert [cell for row in csv.reader(file) for cell in row if cell[:1] in tuple("=+-@＝")] == ["-3"]
    assert cards(load(write('extends toy\nchange cards from "cards.csv"')))["ruby"][:3] == (title, 3, -3)


def test_out_writes_utf8_and_replaces_only_its_own_output(toy, write, cli):
    mine = write('extends toy\nchange card ruby: title "Épée ♠"')
    for name in (toy, mine):
        assert cli("show", name, "--out", "whole.rules")[0] == 0
    assert Path("whole.rules").read_text("utf-8") == cli("show", mine)[1]
    for words in ([toy, "--out", mine], ["whole.rules", "--out", "whole.rules"]):
        assert cli("show", *words)[0] == 2
    assert Path(mine).read_text("utf-8").startswith("extends toy")
    assert cli("show", toy, "--out", mine, "--force")[0] == 0
