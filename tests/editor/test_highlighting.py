"""The Pygments lexer and the TextMate grammar, against the parser."""

import json
import re
import runpy
from pathlib import Path

import pytest
from pygments import token
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename

from rulelang.checker.context import LITERALS, STATE
from rulelang.editor.describing import GLOSSARY
from rulelang.editor.lexer import RulesLexer
from rulelang.files import lookup, reading
from rulelang.parsing import indentation, parser
from rulelang.source import Source
from rulelang.vocabulary import FUNCTIONS

EXTENSION = Path(__file__).parents[2] / "editors" / "vscode"
GRAMMAR = EXTENSION / "syntaxes" / "rulelang.tmLanguage.json"
KEYWORDS = (token.Keyword, token.Operator.Word)
GIVEN = {*LITERALS, *STATE, "me", "this", "usual"}
NEWER = """teams 2
against is hostile
result(p: player) = p.result
move doubt in answer to claim
step tidy is never skipped:
    against each victim in ranked p in players by p.highest:
        shown as "An attack."
        ask me to choose 1 to 2 as loot from victim.bank
        ask me to choose prize from loot
        ask me to choose
        victim is out
    result = lowest + teams
    against = start
    if end > 1: end the turn
    else: start again keeping result
    the game is lost
"""


def words_in(patterns):
    return {
        word
        for each in patterns
        for word in re.findall(r"[a-z_]+", re.sub(r"\\u\w{4}|\\.|\(\?i\)", " ", each))
    }


def test_the_lexer_has_the_keywords_of_the_grammar_and_no_others():
    assert words_in(rule[0] for rule in RulesLexer.tokens["root"]) == parser.keywords() | GIVEN


def test_so_has_the_textmate_grammar():
    grammar = json.loads(GRAMMAR.read_text(encoding="utf-8"))
    rules = grammar["patterns"] + grammar["repository"]["value"]["patterns"]
    assert words_in(rule.get("match", "") for rule in rules) == parser.keywords() | GIVEN


def test_the_textmate_grammar_is_up_to_date():
    made = runpy.run_path(str(EXTENSION / "make_grammar.py"))["grammar"]()
    assert GRAMMAR.read_text(encoding="utf-8") == made, "run editors/vscode/make_grammar.py"


def test_the_glossary_has_all_that_the_language_gives():
    assert {*STATE, *FUNCTIONS} <= set(GLOSSARY)


@pytest.mark.parametrize("name", ["deal", "bid", "spy", "boomerang", "NEWER"])
def test_a_word_is_coloured_as_a_keyword_just_where_the_parser_takes_it_for_one(name):
    source = Source(name, NEWER) if name == "NEWER" else reading.read(lookup.shipped()[name])
    read = set()
    for block in indentation.blocks(source, []):
        parser.parse_block(block)
        words = (word for line in block for word in line.tokens if word.key.isalpha())
        read |= {(word.pos.line, word.pos.column, word.text) for word in words if word.type != "WORD"}
    coloured = {
        (number, at + word.start() + 1, word[0])
        for number, line in enumerate(source.lines, 1)
        for at, kind, text in RulesLexer().get_tokens_unprocessed(line)
        for word in re.finditer(r"\w+", text)
        if kind in KEYWORDS and line[:at].count('"') % 2 == 0
    }
    assert coloured == read


def test_texts_holes_and_comments():
    text = 'SAY "a # {me.hand} {{b}} \\" if" # if\nsay «if» "open\nif café'
    found = list(RulesLexer().get_tokens(text))
    assert "".join(piece for _, piece in found) == text + "\n"
    assert [piece for kind, piece in found if kind is token.Keyword] == ["SAY", "say", "if"]
    assert {(token.Name.Builtin, "me"), (token.Comment.Single, "# if"), (token.Name, "café")} <= set(found)


def test_pygments_finds_the_lexer():
    assert isinstance(get_lexer_by_name("rulelang"), RulesLexer)
    assert isinstance(get_lexer_for_filename("my.rules"), RulesLexer)


def test_the_extension_has_the_files_that_it_names():
    package = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    [language], [grammar] = package["contributes"]["languages"], package["contributes"]["grammars"]
    assert tuple(language["extensions"]) == lookup.SUFFIXES
    assert json.loads((EXTENSION / grammar["path"]).read_text("utf-8"))["scopeName"] == grammar["scopeName"]
    assert (
        json.loads((EXTENSION / language["configuration"]).read_text("utf-8"))["comments"]["lineComment"]
        == "#"
    )
    assert (EXTENSION / package["main"]).is_file()
