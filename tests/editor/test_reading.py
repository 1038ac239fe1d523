"""Hover, go to definition, the outline, formatting and colours."""

import random
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from rulelang.editor.features import COLOURS
from rulelang.files import lookup

pytestmark = pytest.mark.asyncio(loop_scope="session")
SCENARIO = 'scenario "s":\n    players Ann, Bob\n    '


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("set hand_‸limit = usual + 2", ["setting = 9", "Cards you may keep", "changed by my.rules:2"]),
        (
            "set birthday_gift = 4\nchange card birth‸day: copies usual * 2",
            ["pays you 4M.", "copies 6", "It's My"],
        ),
        ("set oops = (\nremove card jack‸pot", ["Jackpot", "deal.rules:"]),
        ("rule r:\n    after char‸ge: say 1", ["Whoever owes money", "event charge(actor: player"]),
        ("rule r:\n    after charge when am‸ount > 1", ["a number"]),
        ("define twice = hand_limit * 2\nset cards_drawn = tw‸ice", ["define = 14"]),
        ('always "a": r‸ed.value > 0', ["value 3", "rent 2, 3 and 6"]),
        ('always "a": any oppo‸nents(current)', ["the other players"]),
        ('always "at most {hand_li‸mit}": yes', ["setting = 7"]),
        (SCENARIO + "Ann: ba‸nk money_1", ["move bank("]),
        (SCENARIO + "given Ann.ba‸nk = money_1", ["zone bank of each player"]),
    ],
)
async def test_hover(edit, text, told):
    hover = await edit(f"extends deal\n{text}").hover()
    assert [words for words in told if words not in hover.contents.value] == []


@pytest.mark.parametrize(
    "text", ["cha‸nge card house:", "change ca‸rd house:", "# hou‸se", 'variant "hou‸se"', "‸"]
)
async def test_keywords_comments_and_texts_have_no_hover(edit, text):
    assert await edit(f"extends deal\n{text}").hover() is None


async def test_hover_finds_its_word_among_odd_characters_and_keeps_a_text_a_text(edit):
    file = edit(
        'extends deal\r\nsetting é𝒜 = 3 "![a](b) <i> ```"\r\n'
        'always "🃏🃏🃏🃏 e\u0301e\u0301\u200b": 1<‸e\u0301𝒜+1'
    )
    hover = await file.hover()
    assert file.at(hover.range) == "e\u0301𝒜"
    assert r"!\[a\](b) \<i\>" in hover.contents.value and "````rulelang" in hover.contents.value
    assert file.at((await file.definition()).range) == "é𝒜"


@pytest.mark.parametrize(
    ("text", "name", "line"),
    [
        ("set hand_‸limit = 9", "deal.rules", "setting ‸hand_limit of"),
        ("remove card bal‸tic", "streets.rules", "    ‸baltic "),
        ("change move ba‸nk:", "deal.rules", "move ‸bank("),
        ('always "a": any current.ba‸nk', "deal.rules", "zone ‸bank of"),
        ("rule r:\n    waive a_pl‸ay of lay", "deal.rules", "    needs ‸a_play"),
        (
            "rule r:\n    after theft: shuffle tar‸get.hand",
            "deal.rules",
            "event theft(actor: player, ‸target",
        ),
        ("extends sp‸y", "spy.rules", "‸extends deal"),
    ],
)
async def test_definition_in_a_shipped_file(edit, text, name, line):
    place = await edit(f"extends deal\n{text}").definition()
    path, start = Path(to_fs_path(place.uri)), place.range.start
    found = path.read_text(encoding="utf-8").splitlines()[start.line]
    assert path.name == name and f"{found[: start.character]}‸{found[start.character :]}".startswith(line)


async def test_a_name_of_the_place_hides_a_name_of_the_rules(edit):
    file = edit('extends deal\nmove m(house from me.hand):\n    say "{hou‸se}"')
    place = await file.definition()
    assert (place.uri, place.range.start) == (file.uri, lsp.Position(1, 7))


async def test_the_outline_keeps_a_block_with_a_mistake(edit):
    file = edit(
        "extends deal\nset hand_limit = 9\nchange card house:\n    copies (\n    play:\n        as usual\n"
        "table size:\n    name | n\n    small | 1\nturn:\n    step one: say 1\n"
        'rule 𝒜:\n    after draw when yes:\n        say "x"\nscenario "🃏 wins":\n    players 2\n'
    )
    symbols = await file.outline()
    assert [(s.detail, s.name, [inner.name for inner in s.children]) for s in symbols] == [
        ("set", "hand_limit", []),
        ("change card", "house", ["play"]),
        ("table", "size", ["small"]),
        (None, "turn", ["one"]),
        ("rule", "𝒜", ["after draw"]),
        ("scenario", "🃏 wins", []),
    ]
    assert file.at(symbols[4].range) == 'rule 𝒜:\n    after draw when yes:\n        say "x"'
    assert file.at(symbols[4].selection_range) == "𝒜"


async def test_formatting_keeps_the_mark_and_the_line_ends(edit):
    file = edit("\ufeffextends deal\r\nset   hand_limit=9 # 🃏")
    [change] = await file.formatting()
    tidy = file.edited(change)
    assert (
        tidy.startswith("\ufeffextends deal\r\n")
        and "set hand_limit = 9 " in tidy
        and tidy.endswith("🃏\r\n")
    )
    for text in (tidy, "set   hand_limit = ("):
        file.type(text)
        assert not await file.formatting()


async def test_colours(edit):
    file = edit('# note\nalways "🃏": 12 > 1')
    data, found, line, column = await file.colours(), [], 0, 0
    for lines, columns, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + lines, columns if lines else column + columns
        stretch = lsp.Range(lsp.Position(line, column), lsp.Position(line, column + length))
        found.append((file.at(stretch), list(COLOURS.values())[kind]))
    assert {("# note", "comment"), ("always", "keyword"), ("🃏", "string"), ("12", "number")} <= set(found)


ODD = ["", "\0", "\ud800", "\r\u200b\n", '"{', "(" * 300, "a." * 300, "x" * 30_000, "\n".join("?" * 300)]
ODD += ["extends my", "extends ../..", 'extends "\0"', 'extends ""', "change", "else", "\t:\n  :\n ‸a"]
ODD += ['game "g"\nkind a is a\ncard b is a:\n    pl‸ay: b', 'scenario "s":\n    players 99999999\n    P‸']


def mangled(count):
    chance = random.Random(8)
    texts = [
        lookup.shipped()[name].read_text(encoding="utf-8") for name in ("spy", "boomerang", "characters")
    ]
    for _ in range(count):
        text = chance.choice(texts)[:900]
        for piece in [*chance.choices(["", "\n", ".", ":", "(", '"', "{", " 🃏", "\u0301", "\t"], k=3), "‸"]:
            at = chance.randrange(13, len(text))
            text = text[:at] + piece + text[at + chance.randrange(8) :]
        yield text


async def test_no_text_troubles_the_server(edit):
    file = edit("")
    for text in [*ODD, *mangled(15)]:
        file.type(text)
        for ask in (file.completions, file.hover, file.definition, file.fixes, file.formatting, file.colours):
            await ask()  # A failure in the server raises here.
        assert all(symbol.name and file.at(symbol.range) for symbol in await file.outline())
    file.type("extends deal\nset ")
    file.cursor = lsp.Position(99, 99)
    assert "hand_limit" in await file.completions()
    file.close()
    assert await file.hover() is None
