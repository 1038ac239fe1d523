"""Files as people save them load exactly as the clean file does, or the message names the cause."""

import re
import textwrap
import unicodedata
from pathlib import Path

import pytest

from interpreter import load
from rulelang.printing import rules_text

CLEAN = """\
extends toy
variant "Café" "A variant."

set goal = 3

card épée is gem:
    title "Épée d'été"
    text "Worth {this.value}."
        "Sharp."
    value 4

table métal:
    name | weight
    fer  | 2

change move keep:
    needs léger "it is heavy": card is not épée or fer.weight > 1
    if card is épée:
        say "{me} keeps it."
    as usual
"""
TAIL = CLEAN.index("card épée")


def indented(unit):
    return re.sub(r"(?m)^(?:    )+", lambda lead: unit * (len(lead[0]) // 4), CLEAN)


def quoted(start, end):
    return re.sub(r'"([^"]*)"', rf"{start}\1{end}", CLEAN)


FORMS = {
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n\n", "\r\n\r"),
    "no last newline": CLEAN.rstrip(),
    "trailing spaces": CLEAN.replace("\n", " \t \n"),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n  \n\n"),
    "end-of-file mark": CLEAN + "\x1a",
    "UTF-8 with a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-le"),
    "UTF-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "UTF-16 with no BOM": CLEAN.encode("utf-16-le"),
    "UTF-32": CLEAN.encode("utf-32"),
    "two files joined": CLEAN[:TAIL].encode("utf-8-sig") + CLEAN[TAIL:].encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "Windows-1252 with curly quotes": quoted("“", "”").encode("cp1252"),
    "Windows-1252 with guillemets": quoted("«\u00a0", "\u00a0»").encode("cp1252"),
    "tabs": indented("\t"),
    "one space": indented(" "),
    "three spaces": indented("   "),
    "eight spaces": indented(" " * 8),
    "all indented": textwrap.indent(CLEAN, "    "),
    "a pasted block": CLEAN[:TAIL] + textwrap.indent(CLEAN[TAIL:], "    "),
    "a block pasted after a tab": CLEAN[:TAIL] + textwrap.indent(CLEAN[TAIL:], "\t"),
    "pasted from its first letter": textwrap.indent(CLEAN, "  ").lstrip(),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "zero-width spaces": CLEAN.replace("\n", "\n\u200b").replace("goal", "go\u200bal"),
    "a space before a colon": CLEAN.replace(":", " :"),
    "a narrow space before a colon": CLEAN.replace(":", "\u202f:"),
    "curly quotes": quoted("“", "”"),
    "German quotes": quoted("„", "“"),
    "guillemets": quoted("« ", " »"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "one name decomposed": CLEAN.replace("not épée", "not e\u0301pe\u0301e"),
}


def merged(data, name="my.rules"):
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    rules = load(name)
    assert not rules.warnings
    return rules_text(rules.loaded)


@pytest.mark.parametrize("form", FORMS)
def test_it_loads_as_the_clean_file_does(toy, form):
    assert merged(FORMS[form]) == merged(CLEAN)


def test_any_letter_case_will_do_and_names_keep_their_declared_spelling(toy):
    shouted = re.sub(r'"[^"]*"|(\w+)', lambda found: found[0].upper() if found[1] else found[0], CLEAN)
    assert merged(shouted).casefold() == merged(CLEAN).casefold()
    assert "setting goal = 3" in merged(shouted)


def test_an_editor_may_add_txt_to_the_name(toy, write, cli):
    assert merged(CLEAN, "Mine.rules.txt") == merged("extends mine")
    for name in ("Mine.rules.txt", "Mine.rules", "mine"):
        assert cli("check", name)[0] == 0


def test_an_accented_file_name_is_found_composed_or_not(toy):
    assert merged(CLEAN, "e\u0301te\u0301.rules") == merged("extends été")


@pytest.mark.parametrize(
    ("data", "start"),
    [
        (b"", "1:1: error: this file is empty"),
        (b"\xef\xbb\xbf\r\n", "1:1: error: this file is empty"),
        (b"# to do\n", "1:1: error: this file holds no rules"),
        (
            b"extends toy\ncard a:\n\tvalue 1\n    copies 2",
            "4:1: error: this block is indented with both tabs and",
        ),
        (
            b"extends toy\ncard a:\n    value 1\n  copies 2",
            "4:3: error: this line's indentation matches none",
        ),
        (b"PK\x03\x04\x14\x00", "1:1: error: this is a word-processor document (such as .docx"),
        (b"\xd0\xcf\x11\xe0\xa1", "1:1: error: this is a word-processor document (.doc)"),
        (b"{\\rtf1\\ansi extends toy}", "1:1: error: this is a word-processor document (rich text"),
        (b"%PDF-1.7", "1:1: error: this is a PDF document"),
        (b"<!DOCTYPE html>\n<p>extends toy", "1:1: error: this is a web page"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "1:1: error: this is not text"),
        (b"# caf\xc3\xa9\n# caf\xe9", "2:6: error: this file is in UTF-8, but this character is not"),
        (b"\xef\xbb\xbf# caf\xe9", "1:6: error: this file is in UTF-8, but this character is not"),
    ],
)
def test_the_message_names_the_cause(toy, cli, data, start):
    Path("my.rules").write_bytes(data)
    code, out, err = cli("check", "my.rules")
    assert (code, out) == (1, "my.rules: 1 error\n")
    assert err.startswith(f"my.rules:{start}")


def test_a_folder_is_named_as_one(write, cli):
    write("", "house/my.rules")
    assert cli("check", "house") == (2, "", "rulelang: error: `house` is a folder: name a rules file in it\n")


def test_a_circle_of_extends_is_spelled_out(write, cli):
    write("extends b", "a.rules")
    write("extends a", "b.rules")
    code, _, err = cli("check", "a.rules")
    assert code == 1
    assert (
        "b.rules:1:9: error: these files extend each other in a circle: a.rules extends b.rules extends a"
        in err
    )
