"""A new currency, and new titles for colours and streets, reach every text of Deal and Bid."""

import random
import re

import pytest

from interpreter import RulesError, load
from interpreter.looks import looks
from interpreter.play.record import Record
from interpreter.play.saves import open_save
from interpreter.rulebook import rulebook_markdown
from rulelang import syntax as s
from rulelang.files.lookup import SHIPPED
from rulelang.parsing.parser import parse
from rulelang.printing import rules_text
from rulelang.source import Source

STREETS = parse(Source("streets", (SHIPPED / "parts/streets.rules").read_text(encoding="utf-8")), [])
COLOURS = [part.name.text for part in STREETS.parts if part.kind == "row"]
TITLES = {
    part.name.text: entry.value.pieces[0]
    for part in STREETS.parts
    for entry in part.entries
    if part.kind == "card" and entry.name.key == "title"
}
OLD_WORDS = re.compile(
    "|".join(
        [
            r"(?-i:(\b|\d)M\b)",
            *(rf"\b{re.escape(w.replace('_', ' '))}\b" for w in [*COLOURS, *TITLES.values()]),
        ]
    ),
    re.IGNORECASE,
)
THEME = "\n".join(
    [
        'change hint unit = " Cr"',
        "change table colour:\n    name | title",
        *(f'    {colour} | "outer ring{number}"' for number, colour in enumerate(COLOURS)),
        *(f'change card {name}:\n    title "Moon {number}"' for number, name in enumerate(TITLES)),
    ]
)
FILES = [
    path
    for pattern in ("deal*", "bid", "house/*", "recipes/*", "parts/stealing", "parts/drawing")
    for path in sorted(SHIPPED.glob(f"{pattern}.rules"))
]


def variant(lines, *others, base="deal"):
    return load(*others, Source("my.rules", f"extends {base}\n{lines}\n"))


def story(rules):
    game = rules.new_game(["Ann", "Bob", "Cy"], 3)
    told, chance = [], random.Random(1)
    for _ in range(300):
        if game.over:
            break
        player = game.to_act[0]
        told.append(game.view(player)["question"].get("prompt", ""))
        moves = game.legal_moves(player)
        told += (entry.text for entry in game.apply(player, chance.choice(moves)))
    return "\n".join(told)


def test_no_shipped_text_spells_out_the_currency_a_colour_or_a_street():
    assert len(FILES) > 70 and len(COLOURS) == 10 and len(TITLES) == 28
    for path in FILES:
        parts = parse(Source(path.name, path.read_text(encoding="utf-8")), []).parts
        texts = [str(node) for node in s.walk(*parts) if isinstance(node, s.Text)]
        assert not [text for text in texts if OLD_WORDS.search(text)], path.name


@pytest.mark.parametrize("games", [["deal"], ["deal_official"], ["bid", "open_auction"]])
def test_a_theme_reaches_the_rulebook_the_cards_the_prompts_and_the_story(games):
    rules = variant(THEME, *games[1:], base=games[0])
    book = rulebook_markdown(rules).partition("## The aim")[2]  # What differs names the old words too.
    faces = "\n".join(f"{face.title} {face.text} {face.corner}" for face in looks(rules).faces.values())
    for text in (book, faces, story(rules)):
        assert " Cr" in text and "outer ring" in text and "Moon " in text
        assert not OLD_WORDS.search(text)


def test_cards_of_two_colours_are_named_after_them():
    plain, themed = looks(load("deal")).faces, looks(variant(THEME)).faces
    assert plain["wild_brown_light_blue"].title == "Brown/Light Blue Wild"
    assert plain["rent_railroad_utility"].title == "Railroad/Utility Rent"
    assert themed["wild_brown_light_blue"].title == "Outer Ring0/Outer Ring1 Wild"
    assert themed["rent_railroad_utility"].title == "Outer Ring8/Outer Ring9 Rent"


@pytest.mark.parametrize(
    ("lines", "gift", "own"),
    [
        ('card mine:\n    text "3{unit}"', "2M", "3M"),
        ('setting unit = 7\ncard mine:\n    text "3{unit}"', "2M", "37"),
        ('define unit = "K"\nchange hint unit = "€"\ncard mine:\n    text "3{unit}"', "2€", "3K"),
        ('define unit = "K"\nchange hint unit = unit\ncard mine:\n    text "3{unit}"', "2K", "3K"),
        ('counter unit\ndefine shipped_unit = 1\ncard mine:\n    text "{shipped_unit}"', "2M", "1"),
        ('remove hint unit\ncard mine:\n    text "3{unit}"', "2", "3"),
        ('change hint unit = "M" if turn_number > 1 else "K"\ncard mine:\n    text "3"', "2", "3"),
        ('define headline(n: number) = n + 1\ncard mine:\n    text "{headline(2)}"', "2M", "3"),
    ],
)
def test_a_users_own_names_keep_their_meaning_when_shown_and_saved(tmp_path, lines, gift, own):
    rules = variant(lines)
    (tmp_path / "saved.rules").write_text(
        Record(rules.new_game(["Ann", "Bob"], 1), 1).text(), encoding="utf-8"
    )
    saved = open_save(tmp_path / "saved.rules")[0].game.rules
    for each in (rules, load(Source("shown.rules", rules_text(rules.loaded))), saved):
        faces = looks(each).faces
        assert (faces["birthday"].text, faces["mine"].text) == (f"Every opponent pays you {gift}.", own)
        assert faces["rent_red_yellow"].title == "Red/Yellow Rent"


def test_a_text_outlives_the_colour_that_it_names():
    gone = ["wild_railroad_utility", "rent_railroad_utility", "electric_company", "water_works", "hotel"]
    lines = [f"remove card {name}" for name in gone]
    rules = variant(
        "\n".join([*lines, "remove row utility", "change card house:\n    play: put this in discard"])
    )
    for each in (rules, load(Source("shown.rules", rules_text(rules.loaded)))):
        assert "not railroad or utility," in looks(each).faces["house"].text


def test_a_headline_is_of_rows():
    with pytest.raises(RulesError, match="a row of a table"):
        variant('card mine:\n    title "{headline(3)}"')
