"""The rulebook, `explain`, the differences, `show` and the formatter, on teams, attacks and results."""

from pathlib import Path

import pytest

from interpreter import load
from interpreter.rulebook import rulebook_markdown
from interpreter.scenarios import Runner
from rulelang.differences import base_of, differences
from rulelang.explaining import explain
from rulelang.formatting import format_text
from rulelang.loader import diagnose
from rulelang.novelties import novelties
from rulelang.printing import rules_text
from rulelang.source import Source

FEATURES = Path(__file__).with_name("features")
VARIANT = """extends deal
teams 2
players 4
result(p: player) = count(p.bank) "Your bank counts."
counter gold of each player is seen by its owner
move doubt in answer to charge "Doubt it.": me.gold += 1

card raid is action:
    text "Raid."
    ruling "This cannot be refused."
    play:
        against each victim in opponents(me):
            shown as "{me} raids {victim}."
            ask me to choose loot from victim.bank "Pick"
            steal(me, loot)
        left(me) is out
        end the turn
    answer bill: rent: me.gold += 1
    answer threat: hostile when threat.target is me: cancel threat
"""


@pytest.fixture(scope="module")
def rules():
    return load(Source("my.rules", VARIANT))


@pytest.mark.parametrize(
    "name", ["against", "choosing", "deals", "ending_turns", "later_words", "names", "teams"]
)
def test_shown_and_formatted_rules_pass_the_same_scenarios(name):
    original = load(FEATURES / f"{name}.rules")
    text = rules_text(original.loaded)
    assert format_text(text) == text
    runner, scenarios = Runner(load(Source("shown.rules", text))), original.loaded.scenarios()
    assert scenarios and not [str(problem) for each in scenarios for problem in runner.run(each).problems]


def test_the_rulebook_tells_them(rules):
    book = rulebook_markdown(rules)
    for words in (
        "form 2 teams, seated in turn",
        "\nYour bank counts.",
        "**Gold:** Only its owner sees it.",
        "**Doubt (in answer to charge):** Doubt it.",
        "ended early has the step “Cut hand”",
        "is out takes no further part",
        "A stolen card goes",
        "**Raid:** This cannot be refused.",
    ):
        assert words in book


def test_the_rules_of_removed_cards_leave_the_rulebook_with_them():
    removals = "".join(f"\nremove card {name}" for name in ("double_rent", "sly_deal", "forced_deal"))
    whole, cut = (
        rulebook_markdown(load(Source("my.rules", f"extends deal_official{x}"))) for x in ("", removals)
    )
    for title in ("Double Rent", "Sly Deal", "Forced Deal"):
        assert whole.count(title) > 1
        assert [line for line in cut.splitlines() if title in line] == [f"- {title} is removed."]


def test_the_differences_name_them(rules):
    sentences = [str(each) for each in differences(base_of(rules.loaded), rules.loaded)]
    assert {"The players form 2 teams.", "The counter “gold” is new (seen by its owner)."} <= set(sentences)
    assert "result" in [each.label for each in novelties(rules.loaded)]
    changed = VARIANT.replace("cancel threat", "me.gold = 0").replace("teams 2", "teams 4")
    changed = changed.replace("seen by its owner", "face down")
    assert [str(each) for each in differences(rules.loaded, load(Source("my.rules", changed)).loaded)] == [
        "The number of teams is 4 instead of 2.",
        "Raid works differently.",
        "The counter “gold” is face down instead of seen by its owner.",
    ]


@pytest.mark.parametrize("word", ["teams", "result", "against", "gold", "doubt", "raid", "cut_hand"])
def test_explain_ends_with_a_block_that_loads(rules, word):
    block = explain(rules.loaded, word).split("\n\n")[-1]
    problems = diagnose([Source("my.rules", VARIANT), Source("change.rules", block)])
    assert word in block and not [str(each) for each in problems if each.severity == "error"]


@pytest.mark.parametrize("word", ["against", "choose", "out"])
def test_explain_finds_the_lines_of_a_construct(rules, word):
    assert "card raid: " in explain(rules.loaded, word)


def test_two_variants_with_a_part_of_one_name_are_told_to_rename_it():
    def variant(name, zone):
        return Source(
            name, f"extends deal\nmove toss(card from me.{zone}) along with bank: put card in discard"
        )

    (problem,) = diagnose([variant("a.rules", "hand"), variant("b.rules", "bank")])
    assert "Rename one of them, as in `toss_2`, in every line of b.rules" in problem.advice


def test_a_file_that_extends_both_may_declare_the_part_again(write):
    for name, copies in (("a", 1), ("b", 2)):
        write(f"extends deal\ncard new: copies {copies}", f"{name}.rules")
    assert load(write("extends a, b\ncard new: copies 3")).ruleset.cards[-1].copies == 3
