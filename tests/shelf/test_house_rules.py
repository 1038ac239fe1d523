"""Each house rule by itself, and the pairs whose scenarios ship."""

from functools import cache

import pytest

from interpreter import load
from interpreter.scenarios import Runner
from rulelang import loader
from rulelang.files import lookup, reading
from rulelang.files.catalogue import catalogue

HOUSE_RULES = [entry for entry in catalogue() if entry.games]
FITS = {entry.name: entry.games for entry in HOUSE_RULES}
PAIRS = lookup.rules_in(lookup.SHIPPED / "scenarios" / "pairs")


@cache
def runner(*stack):
    return Runner(load(*stack))


def parsed(path):
    return lookup.parse_file(reading.read(path))


def problems(scenario, *stack):
    return [str(problem) for problem in runner(*stack).run(scenario).problems]


def test_every_file_of_the_shelf_is_listed():
    assert set(lookup.rules_in(lookup.SHIPPED / "house")) == set(FITS)


@pytest.mark.parametrize("entry", HOUSE_RULES, ids=lambda entry: entry.name)
def test_a_house_rule_is_described_in_a_line_and_checks_clean(entry):
    assert entry.title and entry.description.endswith(".") and len(entry.description) <= 90
    assert entry.games in (("bid",), ("deal", "deal_official"))
    for game in entry.games:
        assert [str(problem) for problem in loader.diagnose([game, entry.name])] == []


@pytest.mark.parametrize(("game", "name"), [(game, name) for name in FITS for game in FITS[name]])
def test_its_scenarios_pass_with_it_and_fail_without(game, name):
    scenarios = parsed(lookup.shipped()[name]).scenarios
    assert scenarios
    for scenario in scenarios:
        assert problems(scenario, game, name) == []
        assert problems(scenario, game), f"line {scenario.pos.brief} passes without the house rule"


def test_most_house_rules_take_under_15_lines():
    texts = [lookup.shipped()[name].read_text(encoding="utf-8") for name in FITS]
    lengths = [len(text.partition("\nscenario ")[0].splitlines()) for text in texts]
    assert sum(length < 15 for length in lengths) > len(lengths) / 2


@pytest.mark.parametrize("name", PAIRS)
def test_a_telling_pair_holds_in_either_order_and_needs_both(name):
    file = parsed(PAIRS[name])
    first, second = (link.target for link in file.links)
    assert file.scenarios
    for game in FITS[first]:
        for scenario in file.scenarios:
            assert problems(scenario, game, first, second) == []
            assert problems(scenario, game, second, first) == []
            assert problems(scenario, game, first) and problems(scenario, game, second)


@pytest.mark.parametrize(("stack", "copies"), [(("spy", "two_decks"), 4), (("two_decks", "spy"), 2)])
def test_two_decks_doubles_the_new_cards_named_before_it(stack, copies):
    assert {card.name: card.copies for card in load("deal", *stack).ruleset.cards}["spy"] == copies


@pytest.mark.parametrize(
    ("game", "name", "ruling"),
    [
        ("deal", "costly_no", "Just Say No uses no play."),
        ("deal", "costly_wilds", "Moving a wild uses no play"),
        ("deal", "one_double_rent", "A second Double Rent multiplies"),
        ("deal", "bank_properties", "can be banked but a street"),
        ("deal", "same_colour_sets", "must be of different colours"),
        ("bid", "safe_sets", "Steal may break a complete set"),
        ("bid", "open_auction", "another sealed round"),
    ],
)
def test_a_ruling_that_it_overturns_leaves_the_rulebook(cli, game, name, ruling):
    assert ruling in cli("rulebook", game)[1]
    code, out, _ = cli("rulebook", game, name)
    assert code == 0 and ruling not in out
