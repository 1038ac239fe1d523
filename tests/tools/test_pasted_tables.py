"""Tables load as they are pasted from a spreadsheet or from Markdown."""

import pytest

from interpreter import load
from rulelang.diagnostics import RulesError
from rulelang.formatting import format_text
from rulelang.printing import rules_text
from rulelang.source import Source

HEAD = 'extends toy\ntrait tint = ""\ntrait steps: list of number\ncards are gem:\n'
TAIL = "set goal = 3\n"
ROWS = [
    ["name", "copies", "title", "steps", "text", "tint"],
    ["jade", "2", "Salt and Pepper", "1, 2", "It's worth {this.value} (really!", "#00ff00"],
    ["onyx", "", "Ruby", "3", 'Say "No" to it:', ""],
    ["card", "goal + 2", "Wall-E #7", "", "50/50", "7"],
]
RIGHT = {
    "jade": ("Salt and Pepper", 2, 1, "#00ff00", (1, 2), "It's worth 1 (really!"),
    "onyx": ("Ruby", 3, 1, "", (3,), 'Say "No" to it:'),
    "card": ("Wall-E #7", 5, 1, "7", (), "50/50"),
}


def joined(separator, lead="    ", end="", rows=ROWS):
    return "".join(f"{lead}{separator.join(row)}{end}\n" for row in rows)


def excel(separator):
    def cell(text):
        return '"{}"'.format(text.replace('"', '""')) if '"' in text or separator in text else text

    return joined(separator, rows=[list(map(cell, row)) for row in ROWS])


FORMS = {
    "tabs": joined("\t", "\t"),
    "tabs, not indented": joined("\t", ""),
    "tabs, with only the first line indented": "    " + joined("\t", ""),
    "tabs, trimmed": joined("\t").replace("\t\n", "\n"),
    "tabs, with quotes doubled": excel("\t"),
    "semicolons": excel(";"),
    "semicolons, with empty rows and columns": excel(";").replace("\n", ";;\n;;;;;;;\n"),
    "commas": excel(","),
    "Markdown": joined(" | ", "    | ", " |", [ROWS[0], [":---:"] * 6, *ROWS[1:]]),
    "Markdown, not indented": joined("|", "|", "|", [[f"**{h}**" for h in ROWS[0]], ["-"] * 6, *ROWS[1:]]),
}


def cards(text):
    rules = load(Source("my.rules", text))
    assert not [each for each in rules.warnings if each.urgent]
    return {card.name: (*card.traits, card.text) for card in rules.ruleset.cards[2:]}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_cards_also_once_formatted_or_shown(toy, form):
    text = HEAD + FORMS[form] + TAIL
    assert cards(text) == cards(tidy := format_text(text)) == RIGHT
    assert format_text(tidy) == tidy
    assert cards(rules_text(load(Source("my.rules", text)).loaded)) == RIGHT


def test_between_bars_a_title_needs_no_quotes_and_a_value_stays_a_value(toy):
    text = """\
extends toy
setting Motto = "Shine"
cards are gem:
    name | value | title
    --- | --- | ---
    a | 1 | Motto
    b |   | Wall-E  # A comment.
    c | 3 | Agent #7
    d | 4 | It's Goal
    e | 5 | Goal
    f | 6 | "A|B" #7
    g | 7 |
"""
    titles = ["Shine", "Wall-E", "Agent #7", "It's Goal", "Goal", "A|B", "G"]
    for each in (text, format_text(text), format_text(text.replace("Agent #7", '"Agent #7"'))):
        assert [card[0] for card in cards(each).values()] == titles
    assert [card[2] for card in cards(text).values()] == [1, 1, 3, 4, 5, 6, 7]


def test_an_empty_cell_of_a_table_keeps_what_was_there_or_takes_the_default(toy, write):
    write("extends toy\ntable suit:\n name;title;points;steps\n hearts;Hearts;1;1, 2\n old_oak;;;", "a.rules")
    rules = load(write("extends a\nchange table suit:\n name|points|steps\n hearts||5, 6\n old_oak|2|"))
    for each in (rules, load(Source("whole", rules_text(rules.loaded)))):
        assert {column.name: column.values for column in each.ruleset.columns} == {
            "title": ("Hearts", "old oak"),
            "points": (1, 2),
            "steps": ((5, 6), ()),
        }


def test_one_row_may_have_a_title_and_sentences_use_it(write):
    rules = load(write('extends deal\nchange row railroad:\n    title "Shrine"'))
    for each in (rules, load(Source("whole", rules_text(rules.loaded)))):
        texts = {card.name: card.text for card in each.ruleset.cards}
        assert "the Shrine group" in texts["reading_rr"] and "the dark blue group" in texts["boardwalk"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("name\tvalue\njade\t3M", "4:6: error: `3M` is not a number or a name"),
        ("name\tvalue\njade\t\t3", "4:1: error: this row has 3 cells, and the table has 2 columns"),
        ("name;value\n;3", "4:1: error: this row has no name in its first cell"),
        ("name;;value\njade;1;3", "3:6: error: this column has no heading"),
        ("name;face value\njade;3", "3:6: error: a heading is one word. Did you mean `face_value`?"),
        ('name\ttext\njade\t"Two\nlines"', "4:6: error: this text has no closing quote on its line"),
        (" name value\n jade 3", "3:2: error: only spaces stand between these headings"),
        (" name;value\n Blue Jade;3", "4:2: error: a name is one word. Did you mean `blue_jade`?"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(toy, rows, message):
    with pytest.raises(RulesError) as failure:
        load(Source("my.rules", f"extends toy\ncards are gem:\n{rows}"))
    assert message in str(failure.value)


@pytest.mark.parametrize(
    ("rows", "signs"),
    [
        ('name | sign\n a | ;\n b | 1/2\n c | "x"', (";", "1/2", "x")),
        ("name,sign\n a,|\n b,x", ("|", "x")),
        ("| name | sign |\n | a | x\\|y |\n | b | \u200d |", ("x|y", "")),
    ],
)
def test_a_cell_of_signs_stays_as_it_was_written(toy, rows, signs):
    text = f"extends toy\ntable suit:\n {rows}"
    for each in (text, format_text(text)):
        assert load(Source("my.rules", each)).ruleset.columns[0].values == signs
