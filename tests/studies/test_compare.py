import csv
import io

import pytest

from interpreter import load
from interpreter.scenarios.restating import positions_of, restatements
from interpreter.scenarios.scripts import Script
from interpreter.studies.divergence import find_divergence
from interpreter.studies.plan import Arm


def verdicts(found):
    return {(each["measure"], each["subject"]): each["verdict"] for each in found["changes"]}


def test_a_variant_is_told_in_three_ways(race, write, study):
    code, out, err = study("compare", race, "--with", write("extends race\nset goal = 1"), "--games", 100)
    assert (code, err) == (0, "")
    assert "goal" in out.partition("Rules and texts that differ")[2].partition("A scenario")[0]
    assert "    Ann: play dash\n    expect winner Ann\n" in out
    assert next(line for line in out.splitlines() if line.startswith("Turns")).endswith("real")
    assert "changed beyond noise" in out


def test_each_side_has_the_figures_that_simulate_gives(race, figures):
    found = figures("compare", race, "--with-set", "goal=3", "--players", 3)
    for side, goal in (("base", 2), ("variant", 3)):
        alone = figures("simulate", race, "--set", f"goal={goal}", "--players", 3)
        assert all(found[side][key] == alone[key] for key in ("wins", "drawn", "turns", "cards"))
    turns = next(each for each in found["changes"] if each["measure"] == "turns")
    assert turns["change"]["value"] == pytest.approx(
        turns["variant"]["value"] - turns["base"]["value"], abs=1e-5
    )


def test_the_same_rules_differ_in_nothing(race, figures, study):
    found = figures("compare", race, "--with", race)
    assert (found["differences"], found["scenario"]) == ([], None)
    assert {each["change"]["value"] for each in found["changes"]} == {0}
    out = study("compare", race, "--with", race)[1]
    assert "None was found" in out
    assert "none changed beyond noise" in out


def test_luck_among_many_figures_is_not_called_real(race, write, figures):
    """A second shuffle changes every game, and the odds of none."""
    cards = "".join(f"card extra_{number}:\n    play: announce gain(me)\n" for number in range(12))
    write(f"extends race\n{cards}", "many.rules")
    write("extends many\nchange step mix:\n    shuffle deck\n    shuffle deck", "twice.rules")
    seen = [
        verdict
        for seed in range(3)
        for verdict in verdicts(
            figures("compare", "many.rules", "--with", "twice.rules", "--games", 300, "--seed", seed)
        ).values()
    ]
    assert "doubtful" in seen
    assert "real" not in seen


def test_few_games_decide_nothing(race, figures):
    assert set(verdicts(figures("compare", race, "--with-set", "goal=1", "--games", 10)).values()) == {"few"}


def test_a_file_that_names_no_game_is_stacked_on_the_first_side(race, write, figures):
    found = figures("compare", race, "--with", write("remove card block"))
    assert found["variant"]["rules"] == "race.rules my.rules"
    assert verdicts(found)["played", "block"] == "unpaired"


def test_a_seed_that_fails_on_one_side_counts_on_neither(race, write, figures):
    write('extends race\nalways "early": turn_number < 10')
    found = figures("compare", race, "--with", "my.rules", "--keep-going", code=1)
    assert 0 < found["base"]["games"] == found["variant"]["games"] == 60 - found["failed"] < 60
    assert found["failures"][0]["command"].startswith("rulelang run my.rules ")


def test_the_csv_has_a_row_for_each_change(race, study, figures):
    rows = list(csv.DictReader(io.StringIO(study("compare", race, "--with-set", "goal=1", "--csv")[1])))
    assert {(row["measure"], row["subject"]): row["verdict"] for row in rows} == verdicts(
        figures("compare", race, "--with-set", "goal=1")
    )
    assert float(next(row for row in rows if row["measure"] == "turns")["change_high"]) < 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "say what to compare it with"),
        ("--with nothing_here", "no rules file or shipped ruleset called `nothing_here`"),
        ("--with-set gaol=2", "Did you mean `goal`?"),
        ("--with my.rules", "no number of players that both sides allow"),
    ],
)
def test_a_wrong_call_is_explained(race, write, study, words, message):
    write("extends race\nplayers 5")
    code, out, err = study("compare", race, *words.split())
    assert (code, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("base", "change", "shown"),
    [
        ("race", "change card block:\n    copies 5", "expect count(deck) = 14"),
        ("race", "card leap:\n    play: me wins", "Ann: play leap"),
        ("race", "rule no_waste:\n    forbid toss when card is dash", "Ann cannot: toss dash"),
        ("race", "change card dash:\n    play: me.points += 2", "expect Ann.points = 2"),
        ("race", "rule odd:\n    after gain: actor.points = 1 / (actor.points - 1)", "Ann: play dash"),
        ("deal", "set birthday_gift = 3", "Ann: play birthday"),
        ("deal", "set hand_limit = 9", "Ann: end"),
        ("deal", "set turn_limit = 100", "given turn_number = 100"),
        ("bid", "set extra_cards = 3", "expect count(Ann.hand) = 3"),
    ],
)
def test_the_scenario_is_short_and_passes_on_one_side_only(race, write, cli, base, change, shown):
    name = write(f"extends {base}\n{change}")
    found = find_divergence(Arm(base, load(base), 2), Arm("my", load(name), 2), moves=4000)
    assert shown in found.scenario
    assert len(found.scenario.splitlines()) <= 7
    assert cli("test", write(f"extends {found.passes}\n{found.scenario}", "passes.rules"))[0] == 0
    assert cli("test", write(f"extends {found.fails}\n{found.scenario}", "fails.rules"))[0] == 1


def test_a_long_game_is_restated_from_its_last_turn(race):
    rules, players = load(race), ("Ann", "Bob")
    game, moves = rules.new_game(players, 3), []
    while game.turn < 5:
        moves.append((game.to_act[0], game.legal_moves(game.to_act[0])[-1]))
        game.apply(*moves[-1])
    played = Script(players, 3, tuple(moves))
    short = next(each for each in restatements(rules, played, positions_of(rules, played)) if each.moves)
    assert moves[-1][0] == "Bob" and short.moves == (("Ann", moves[-1][1]),)
    again = positions_of(rules, short)[-1]
    assert sorted(again.zones()["Ann.hand"]) == sorted(game.zones()["Bob.hand"])
    assert again.zones()["deck"] == game.zones()["deck"]


def test_a_new_text_is_no_difference_in_play(race, write):
    name = write('extends race\nchange card dash:\n    title "Sprint"')
    found = find_divergence(Arm("race", load(race), 2), Arm("my", load(name), 2), moves=500)
    assert found.scenario is None
    assert found.moves_tried >= 500
