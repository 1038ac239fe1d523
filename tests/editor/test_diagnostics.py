"""Errors as you type, and their quick fixes."""

import pytest
from lsprotocol import types as lsp

from rulelang.files import lookup
from rulelang.loader import diagnose

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_an_error_comes_and_goes_with_the_typing(edit):
    file = edit("extends deal\nset hand_limt = 9\n")
    [problem] = await file.problems()
    assert (file.at(problem.range), problem.severity) == ("hand_limt", lsp.DiagnosticSeverity.Error)
    assert problem.message.endswith("Did you mean `hand_limit`?")
    file.type("extends deal\nset hand_limit = 9\nsetting spare = 1\n")
    [problem] = await file.problems()
    assert (file.at(problem.range), problem.severity) == ("spare", lsp.DiagnosticSeverity.Warning)
    file.close()
    assert await file.problems() == []


async def test_the_server_says_what_the_command_says(edit, folder):
    text = 'extends deal\nremove card jackpt\ncard house:\n    copies 1\nset = 3\nalways "x": nope\n'
    (folder / "my.rules").write_text(text, encoding="utf-8")
    told, shown = diagnose([folder / "my.rules"]), await edit(text).problems()
    assert len(told) == len(shown) == 4
    for said, seen in zip(told, shown, strict=True):
        assert seen.message.startswith(said.message) and seen.message.endswith(said.advice)
        assert (seen.range.start.line + 1, seen.range.start.character + 1) == (said.pos.line, said.pos.column)


@pytest.mark.parametrize(
    "words",
    [
        "plain",
        "déjà",
        "de\u0301ja\u0300",
        "🃏🂡 𝒜",
        "a\u200bb\u00ad\u00a0c",
        "한\u1112\u1161\u11ab",
        "\f\u2028",
    ],
)
@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
async def test_the_fix_lands_on_the_word_whatever_stands_before_it(edit, words, mark, end):
    text = f'{mark}always "{words}": count(disc‸rad) < 99 # {words}{end}extends deal{end}'
    file = edit(text)
    [fix] = await file.fixes()
    assert file.at(fix.diagnostics[0].range) == "discrad"
    assert (fix.kind, fix.title) == (lsp.CodeActionKind.QuickFix, "Change `discrad` to `discard`")
    assert file.edited(fix.edit.changes[file.uri][0]) == text.replace("disc‸rad", "discard")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("extends d‸ael", "extends deal"),
        ("extends my_ho‸use", 'extends "my house"'),
        ('extends "my ho‸se"', 'extends "my house"'),
        (
            'extends deal\nremove always "nobody uses more pl‸ay than they have"',
            'extends deal\nremove always "nobody uses more plays than they have"',
        ),
        ("extends deal\nchan‸eg card house: copies 1", "extends deal\nchange card house: copies 1"),
        (
            "extends deal\nsetting café = 1\nset hand_limit = cafe\u0301e\u0301‸",
            "extends deal\nsetting café = 1\nset hand_limit = café",
        ),
    ],
)
async def test_a_fix_mends_the_file(edit, folder, wrong, right):
    (folder / "my house.rules").write_text("extends deal\n", encoding="utf-8")
    file = edit(wrong)
    [fix] = await file.fixes()
    assert file.edited(fix.edit.changes[file.uri][0]) == right


async def test_there_is_no_fix_on_another_line(edit):
    assert not await edit("extends de‸al\nset hand_limt = 9").fixes()


async def test_an_error_that_a_variant_causes_in_its_game_is_shown_in_the_variant(edit):
    file = edit("extends deal\nreplace define bankable(a: card, b: card) = a is b\n")
    [problem] = await file.problems()
    assert problem.message.startswith("deal.rules:") and "takes 2 values" in problem.message
    assert file.at(problem.range) == "bankable"
    place = problem.related_information[0].location
    assert place.uri == lookup.shipped()["deal"].as_uri()
    assert (
        "bankable(card)" in lookup.shipped()["deal"].read_text("utf-8").splitlines()[place.range.start.line]
    )


async def test_an_error_in_an_extended_file_is_marked_where_that_is_named(edit, folder):
    (folder / "base.rules").write_text("extends deal\nset hand_limt = 1\n", encoding="utf-8")
    file = edit("extends spy, ba‸se\n")
    [problem] = await file.problems()
    assert file.at(problem.range) == "base" and problem.message.startswith("base.rules:2: ")
    assert not await file.fixes()


async def test_a_file_is_checked_again_when_one_that_it_extends_is_saved_or_supplied(edit, folder):
    file = edit("extends base\nset extra = 2\n")
    assert [file.at(problem.range) for problem in await file.problems()] == ["base"]
    (folder / "base.rules").write_text("extends deal\n", encoding="utf-8")
    assert [file.at(problem.range) for problem in await file.problems()] == ["extra"]
    (folder / "base.rules").write_text("extends deal\nsetting extra = 1\nset hand_limit = extra\n", "utf-8")
    assert await file.problems() == []


async def test_unsaved_changes_to_an_extended_file_count_until_it_is_closed(edit, folder):
    scenario = 'scenario "its own":\n    players 2\n    given P1.hand = jackpot\n'
    (folder / "base.rules").write_text("extends deal\n", encoding="utf-8")
    base = edit("extends deal\n", "base.rules")
    file = edit("extends base\nset extra = 2\nremove card jackpot\n")
    assert len(await file.problems()) == 1
    base.type(f"extends deal\nsetting extra = 1\nset hand_limit = extra\n{scenario}")
    assert await file.problems() == []
    base.close()
    assert len(await file.problems()) == 1


async def test_a_piece_of_a_game_is_checked_as_part_of_it(edit, folder):
    streets = lookup.shipped()["streets"]
    assert await edit(streets.read_text(encoding="utf-8"), uri=streets.as_uri()).problems() == []
    (folder / "whole.rules").write_text("extends deal\nuses piece\n", encoding="utf-8")
    (folder / "piece.rules").write_text("set hand_limit = 1\n", encoding="utf-8")
    piece = edit("set hand_limt = 1\n", "piece.rules")
    assert [piece.at(problem.range) for problem in await piece.problems()] == ["hand_limt"]


async def test_a_text_that_is_in_no_file_yet(edit):
    file = edit("extends deal\nset hand_l‸imt = 9", uri="untitled:Untitled-1")
    assert [file.at(problem.range) for problem in await file.problems()] == ["hand_limt"]
    assert list((await file.fixes())[0].edit.changes) == ["untitled:Untitled-1"]
    file.type("extends deal\nsetting own = 1\nset hand_limit = o‸wn")
    assert (await file.definition()).uri == "untitled:Untitled-1"
