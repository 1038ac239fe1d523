"""The shipped recipes, as files and as they are filled in."""

import re
from functools import cache

import pytest

from interpreter import load
from interpreter.authoring.recipes import FOLDER, recipes, recipes_for
from interpreter.scenarios import Runner
from interpreter.server.workshop import starting
from interpreter.server.workshop.variant import Variant
from rulelang.files import lookup
from rulelang.source import Source

GAMES = ("deal", "deal_official", "bid")
loaded = cache(lambda game: load(game).loaded)


def variant(game, text):
    return load(Source("my.rules", f"extends {game}\n{text}"))


def named(name):
    return next(recipe for recipe in recipes() if recipe.name == name)


def test_their_scenarios_pass_on_the_other_games_that_they_fit():
    game = "deal_official"
    assert {other for each in recipes() for other in each.games[1:]} == {game}
    others = [each for each in recipes() if game in each.games[1:]]
    # New cards do not disturb each other, so one load serves them all.
    stacks = [[each for each in others if each.card], *([each] for each in others if not each.card)]
    for stack in filter(None, stacks):
        rules = load(game, *(FOLDER / f"{each.name}.rules" for each in stack))
        outcomes = map(Runner(rules).run, rules.loaded.scenarios())
        assert [problem for outcome in outcomes for problem in outcome.problems] == []


@pytest.mark.parametrize("game", GAMES)
def test_all_of_them_load_together_under_other_names_and_values(game):
    blocks = []
    for number, recipe in enumerate(recipes_for(loaded(game))):
        values = {
            blank.name: f'"Card" {{{number}}}'
            if blank.kind == "text"
            else str(int(blank.value) + 1)
            if blank.kind == "number"
            else blank.choices[at + 2][0]
            for at, blank in enumerate(recipe.blanks(loaded(game)))
        }
        blocks.append(recipe.filled(loaded(game), values))
        assert all(value in blocks[-1] for value in values.values() if not value.startswith('"'))
    assert "#" not in "".join(blocks)
    assert variant(game, "\n".join(blocks)).warnings == ()


@pytest.mark.parametrize("title", ["Birthday", "Me", "Opponents", "Tribute", "7", "!", "Été", "税", "If"])
def test_any_title_gives_a_name_that_is_free(title):
    recipe, text = named("tribute"), ""
    for _ in range(2):
        so_far = variant("deal", text).loaded
        text += recipe.filled(so_far, {recipe.blanks(so_far)[0].name: title})
    cards = [card for card in variant("deal", text).ruleset.cards if card.title == title]
    assert [card.text for card in cards] == ["Every opponent pays you 3M."] * 2


@pytest.mark.parametrize(
    ("sentence", "name"),
    [
        ("Everybody has to give me 3 million", "tribute"),
        ("a card that lets me draw three more cards", "windfall"),
        ("the hand limit is 9", "hand_limit"),
        ("more Just Say No cards", "just_say_no"),
        ("the game ends after 10 rounds", "deadline"),
    ],
)
def test_plain_english_finds_its_recipe_or_setting(tmp_path, sentence, name):
    draft = Variant("my.rules", "extends deal", tmp_path, lookup.locate("deal"))
    assert starting.nearest(draft, sentence)[0]["name"] == name


def test_the_command_starts_from_recipes_and_names_a_slip(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("new", "my", "--from", "deal_official", "--recipe", "tribute", "truce")[0] == 0
    assert {"tribute", "truce"} <= {part.name.key for part in load("my.rules").loaded.merged.parts}
    code, _, err = cli("new", "other", "--from", "deal", "--recipe", "tribut")
    assert code == 2 and "Did you mean `tribute`?" in err


def test_the_manual_shows_their_lines_as_they_are():
    page = (FOLDER.parents[1] / "docs" / "recipes.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?m)^\w+ (\w+).*\n((?:    .*\n)+)", page.split("```")[1])
    assert len(blocks) > 10
    for name, lines in blocks:
        assert lines in named(name).filled(loaded("deal"), {})
