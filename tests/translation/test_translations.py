"""`--lang`, `rulelang translate`, and the translations that ship."""

import html
import io
import json
import random
import re
from pathlib import Path

import pytest
from translation import pseudo

import interpreter
from interpreter import messages
from interpreter.errors import IllegalMove
from interpreter.game.refusals import for_player
from interpreter.terminal import help
from interpreter.translation import files
from rulelang.files import catalogue

GIFT = """
    extends deal
    card gift is action:
        text "Draw {cards_drawn} cards as a gift."
        play:
            say "{me} unwraps {top(deck)}."
            announce draw(me, cards_drawn)
"""
HEADER = 'msgid ""\nmsgstr "Language: fr\\n"\n\n'


def stacks():
    house = [(game, each.name) for game in ("deal", "bid") for each in catalogue.house_rules(game)]
    return [("deal",), ("bid",), ("deal_official",), *house]


def test_the_shipped_translations_are_whole_and_have_nothing_stale():
    """After a text has changed, edit its entry in the files of `files.SHIPPED`."""
    template = messages.template(*(interpreter.load(*stack).loaded for stack in stacks()))
    wanted = {files.key_of(each) for each in template if each.id}
    assert files.shipped_codes() == ["fr", "nb"]
    for code in files.shipped_codes():
        assert files.shipped(code).keys() == wanted
        assert all("language model" in (each / f"{code}.po").read_text("utf-8") for each in files.SHIPPED)


@pytest.mark.parametrize(
    "rules",
    ["deal", "bid", "deal characters heist tough_luck trading bankruptcy weak_no two_decks two_teams"],
)
def test_no_word_of_a_game_its_rulebook_or_its_cards_bypasses_translation(cli, tmp_path, rules):
    rules = rules.split()
    lang = pseudo.write(tmp_path, *rules)
    code, story, _ = cli("run", *rules, "--lang", lang, "--bots", "random")
    assert code == 0 and not pseudo.latin(story)
    page = cli("rulebook", *rules, "--lang", lang, "--html")[1]
    labels = " ".join(re.findall('aria-label="(.*?)"', page))
    assert not pseudo.latin(html.unescape(re.sub("(?s)<style>.*?</style>|<.*?>", " ", page) + labels), "A")

    game, rng = interpreter.load(*rules).with_language(lang).new_game(seed=2), random.Random(1)
    for _ in range(150):
        if not game.over:
            view = game.view(player := game.to_act[0])
            words = [view["question"].get("prompt", ""), *(each["text"] for each in view["stack"])]
            assert not pseudo.latin(" ".join(words))
            game.apply(player, rng.choice(game.legal_moves(player)))


@pytest.mark.parametrize("game", ["deal", "bid"])
def test_the_terminal_shows_no_english_but_what_is_typed(cli, tmp_path, monkeypatch, game):
    lang = pseudo.write(tmp_path, game)
    monkeypatch.setattr("sys.stdin", io.StringIO("rules all\n" + "1\n1\n0\n\n" * 12))
    code, shown, _ = cli("play", game, "--lang", lang, "--seed", 3, "--save", tmp_path / "game.rules")
    shown = "\n".join(line for line in shown.splitlines() if str(tmp_path) not in line)
    assert code == 0 and not pseudo.latin(shown, "rules", "all", "greedy")


def test_refusals_and_explanations_are_translated(cli, write, tmp_path, monkeypatch):
    hand = "wild_any, money_1, just_say_no, sly_deal, baltic, rent_any, birthday"
    start = write(f'extends deal\nscenario "x":\n    players Ann, Bob\n    given Ann.hand = {hand}\n')
    (tmp_path / "taken.rules").write_text("")
    typed = (
        "xyzzy; bnak; 99; 1 zz; bank 7; bank monye_1; bank money_1@hnad; bank money_1 end; bank money_5; "
        "bank wild_any; play money_1; play just_say_no; play sly_deal; pay money_1; bank money_1 money_1; "
        "money_5; end, end; bank money_1, bank money_1; all; back; undo; help zzz; save taken; "
        "save taken.rules/x; why; why zzz; why not; why not zzz; why not victory; why not lay; "
        "why not wild_any; why not hotel; why not end"
    )
    refused = typed.split("; ")
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*refused, "help", "bank money_1", "why", ""])))
    lang = pseudo.write(tmp_path, "deal")
    code, shown, _ = cli("play", "--from", start, "--lang", lang, "--save", tmp_path / "game.rules")
    replies = [each.partition("\n")[2] for each in shown.split("\nAnn> ")[1:]]
    assert code == 0 and all(map(str.strip, replies[: len(refused)]))
    # What is typed, and what is quoted from the rules file, is the same in every language.
    prose = re.sub(r"`[^`]*`|\w+\.rules:\d+|(?m:^ +\d+ \| .*(\n {6,}.*)*)", "", "\n".join(replies[:-1]))
    commands = " ".join(help.COMMANDS).split()
    assert not pseudo.latin(prose, *commands, "N", "greedy")


def test_a_failed_save_is_told_in_the_language(cli, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    code, shown, _ = cli("play", "bid", "--lang", "nb", "--save", tmp_path / "file" / "game.rules")
    shown = " ".join(shown.split())
    assert code == 2 and "mappen finnes ikke. Frigjør plass" in shown and "Vil du beholde det" in shown


def test_a_language_changes_neither_the_moves_nor_the_save(cli, tmp_path):
    def played(lang):
        out = cli(
            "run", "bid", "--json", "--bots", "random", "--lang", lang, "--save", tmp_path / f"{lang}.rules"
        )[1]
        lines = [json.loads(line) for line in out.splitlines()]
        return [each | {"text": each["text"] if each["kind"] == "move" else ""} for each in lines]

    assert played("fr") == played("en")
    assert (tmp_path / "fr.rules").read_bytes() == (tmp_path / "en.rules").read_bytes()
    assert (
        cli("replay", tmp_path / "en.rules", "--lang", "nb")[1]
        == cli("run", "bid", "--bots", "random", "--lang", "nb")[1]
    )


def test_a_save_keeps_the_translation_of_a_text_that_house_rules_add_to(cli, tmp_path):
    cli("show", "deal", "weak_no", "costly_no", "--out", tmp_path / "merged.rules")
    book = cli("rulebook", tmp_path / "merged.rules", "--lang", "nb")[1]
    assert "fortsatt. Mot en doblet leie opphever det bare doblingen. I din egen tur koster" in book


def test_plurals_lists_and_reasons_follow_the_language(cli):
    assert "entre P1, P2 et P3" in cli("run", "deal", "--players", 3, "--lang", "fr_CA")[1]
    assert "Piochez 2 cartes, ou 5" in cli("rulebook", "deal", "--lang", "fr")[1]
    assert "Piochez 1 carte, ou 5" in cli("rulebook", "deal", "--lang", "fr", "--set", "cards_drawn=1")[1]
    game = interpreter.load("deal").with_language("no").new_game(given={"P1.hand": ["wild_any"]})
    with pytest.raises(IllegalMove) as refused:
        game.apply("P1", "bank wild_any")
    assert refused.value.said == "Flerfarget joker kan ikke settes i banken"
    assert str(refused.value).startswith("P1 cannot `bank wild_any`: ")
    assert for_player(refused.value).startswith("P1 kan ikke gjøre `bank wild_any`: Flerfarget")


def test_a_house_rule_brings_its_own_file_and_falls_back_to_english(cli, write):
    write(GIFT)
    code, out, _ = cli("translate", "my.rules", "--lang", "fr")
    assert code == 0 and "my.fr.po: 3 texts, 3 missing, 0 stale" in out
    assert cli("translate", "my.rules", "--lang", "fr", "--check")[0] == 1
    path, said = Path("my.fr.po"), 'msgid "{me} unwraps {top(deck)}."\nmsgstr "'
    path.write_text(path.read_text("utf-8").replace(said, said + "{top(deck)} pour {me}."), "utf-8")

    game = interpreter.load("my.rules").with_language("fr").new_game(given={"P1.hand": ["gift"]})
    assert game.apply("P1", "play gift")[0].text == "une carte pour P1."  # The deck is as hidden as ever.
    assert "Draw 2 cards as a gift." in cli("rulebook", "my.rules", "--lang", "fr")[1]

    write(GIFT.replace("unwraps", "opens"))
    assert "3 missing, 1 stale" in cli("translate", "my.rules", "--lang", "fr")[1]
    write(GIFT)
    assert "2 missing, 0 stale" in cli("translate", "my.rules", "--lang", "fr")[1]


def test_a_translated_title_is_not_the_one_that_rules_compare(write):
    write('extends deal\nrule lucky:\n    after play when card.title is "Pass Go": actor wins\n')
    game = interpreter.load("my.rules").with_language("fr").new_game(given={"P1.hand": ["pass_go"]})
    assert game.apply("P1", "play pass_go")[-1].text == "P1 gagne."


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (
            HEADER + 'msgid "{me} banks {card}."\nmsgstr "{me} a {me.hand}"',
            "5:16: error: `{me.hand}` is not a",
        ),
        (HEADER + 'msgid "{me} banks {card}."\nmsgstr ""\n"{me a"', "6:2: error: this `{` has no partner"),
        (HEADER + 'msgid "House"\nmaison', "5:1: error: this is not a line of a `.po` file"),
        ('msgid "House"\nmsgstr "Maison"', "the header must name a known language"),
        ('msgid ""\nmsgstr "Language: fr\\nPlural-Forms: nplurals=2; plural=1/n;\\n"', "this formula"),
    ],
)
def test_a_wrong_file_is_an_error_with_its_line(cli, write, text, problem):
    code, out, err = cli("run", "deal", "--lang", write(text, "x.po"))
    assert (code, out) == (1, "") and problem in err


@pytest.mark.parametrize(
    ("lang", "problem"), [("de", "no translation into German"), ("zz", "not a language")]
)
def test_a_language_that_is_not_there_is_refused(cli, lang, problem):
    code, _, err = cli("run", "deal", "--lang", lang)
    assert code == 2 and problem in err
