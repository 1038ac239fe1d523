import json
import shlex
from collections import Counter

import numpy as np
import pytest

from interpreter import load
from interpreter.bots import make_bots, play_out
from interpreter.studies.figures import summaries
from interpreter.studies.plan import Arm, StudyPlan
from interpreter.studies.running import Study
from interpreter.studies.sheets import seat_verdict
from interpreter.studies.tally import Metric, StudyTally

SIEGE = """
game "Siege"
players 3
zone deck is face down
zone hand of each player is seen by its owner

card raid:
    play:
        for rival in opponents(me): announce hit(me, rival)
card wall:
    copies 2
    answer threat: hit when threat.target is me: cancel threat
card idle:
    play: say "Nothing."
card coin

event hit(actor: player, target: player)
move play(card from me.hand) also to answer: perform card
move spend(card from coin among me.hand): put card in deck

setup:
    step hand_out:
        put raid among deck in current.hand
        put coin among deck in current.hand
        for p in opponents(current): put first(wall among deck) in p.hand
turn:
    step all:
        ask current to play
        ask current to spend
        current wins
"""
EAGER = "def bot(seat): return next(move for move in seat.moves if move != 'pass')"


def test_the_figures_are_those_of_the_games_played_one_by_one(race, figures):
    found = figures("simulate", race, "--players", 3, "--seed", 5)
    rules, winners, turns, dashes = load(race), Counter(), 0, 0
    for seed in range(found["first_game_seed"], found["first_game_seed"] + 60):
        game = rules.new_game(3, seed)
        moves = [move for _, move, _ in play_out(game, make_bots(["random"], game.players, seed))]
        winners.update(game.winners or ["nobody"])
        turns, dashes = turns + game.turn, dashes + moves.count("play dash")
    assert found["games"] == 60
    assert found["wins"] == [winners["P1"], winners["P2"], winners["P3"]]
    assert found["drawn"] == winners["nobody"] > 0
    assert found["turns"]["count"] == turns == sum(length * games for length, games in found["lengths"])
    assert found["cards"]["dash"]["played"]["count"] == dashes
    assert found["cards"]["dash"]["cancelled"]["count"] == found["cards"]["block"]["played"]["count"] > 0


def test_a_play_that_two_players_refuse_is_cancelled_once(write, figures):
    write(EAGER, "eager.py")
    cards = figures("simulate", write(SIEGE), "--bots", "eager:bot", "--games", 10)["cards"]
    counts = {
        name: [
            card[each] and (card[each]["count"], card[each]["out_of"])
            for each in ("played", "cancelled", "won")
        ]
        for name, card in cards.items()
    }
    assert counts == {
        "raid": [(10, 10), (10, 10), (10, 10)],
        "wall": [(20, 10), (0, 20), (0, 20)],
        "idle": [(0, 10), (0, 0), (0, 0)],
        "coin": [(10, 10), None, (10, 10)],
    }
    assert cards["coin"]["verb"] == "spend"
    assert cards["idle"]["won"]["value"] is None


def test_another_seed_plays_other_games(race, figures):
    first, second = (figures("simulate", race, "--seed", seed) for seed in (0, 1))
    assert abs(first["first_game_seed"] - second["first_game_seed"]) > 60
    assert first["lengths"] != second["lengths"]


def test_rotation_gives_each_bot_each_seat(write, figures):
    write(EAGER + "\nother = bot", "eager.py")
    words = ("simulate", write(SIEGE), "--bots", "eager:bot,eager:other,eager:other", "--games", 30)
    fixed, rotated = figures(*words), figures(*words, "--rotate")
    assert fixed["wins"] == rotated["wins"] == [30, 0, 0]
    assert [(bot["count"], bot["out_of"]) for bot in fixed["by_bot"].values()] == [(30, 30), (0, 60)]
    assert [(bot["count"], bot["out_of"]) for bot in rotated["by_bot"].values()] == [(10, 30), (20, 60)]
    assert fixed["edges"] is None
    assert rotated["edges"] == [1, -1, -1]


def test_the_tables_say_who_has_an_edge(write, study):
    code, out, err = study("simulate", write(SIEGE))
    assert (code, err) == (0, "")
    assert "Seat 1 60 100.0% (94.0–100.0)" in " ".join(out.split())
    assert "Beyond noise, seat 1 wins more and seats 2 and 3 win less than an even share." in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("wins", "sides", "words"), [(520, 1, "No seat"), (535, 1, "Beyond noise"), (535, 2, "may be noise")]
)
def test_an_edge_is_judged_by_how_many_are_looked_for(race, wins, sides, words):
    tally = StudyTally.none(sides)
    first, one = (np.arange(1000) < wins).astype(int), np.ones(1000, int)
    shares = {Metric("share", "1"): (first, one), Metric("share", "2"): (1 - first, one)}
    tally.arms[0].add({Metric("turns"): (one, one), **shares})
    study = Study(StudyPlan((Arm("race", load(race), 2),) * sides, 1000, ("random",)), tally)
    assert words in seat_verdict(study, summaries(study)[0])


def test_a_sweep_is_a_study_for_each_value(race, figures):
    found = figures("simulate", race, "--sweep", "GOAL=1..2,4")
    assert [each["value"] for each in found["sweep"]] == [1, 2, 4]
    assert found["games"] == 180 == found["drawn"] + sum(found["wins"])
    alone = figures("simulate", race, "--set", "goal=4")
    assert all(found["sweep"][2][key] == alone[key] for key in ("wins", "drawn", "turns"))


def test_the_number_of_players_can_be_swept(race, figures, study):
    assert [len(each["wins"]) for each in figures("simulate", race, "--sweep", "players=2..4")["sweep"]] == [
        2,
        3,
        4,
    ]
    assert "Seat 4" in study("simulate", race, "--sweep", "players=2..4")[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--sweep goal", "needs the form NAME=1..5"),
        ("--sweep goal=3..1", "write `1..3`"),
        ("--sweep goal=1..x", "not a range of whole numbers"),
        ("--sweep goal=1..9999999999999999999", "at most 50 values"),
        ("--sweep goal=yes", "a number is needed"),
        ("--sweep gaol=1..2", "Did you mean `goal`?"),
        ("--sweep goal=1 --sweep goal=2", "one setting at a time"),
        ("--sweep goal=1..2 --set goal=3", "both swept and given"),
        ("--sweep players=2..9", "for 2 to 4 players, not 5"),
        ("--players 7", "for 2 to 4 players, not 7"),
        ("--players 3 --bots random,random", "one for each of the 3"),
        ("--bots rondom", "Did you mean `random`?"),
        ("--games 0", "not a whole number from 1"),
        ("--json --csv", "cannot both print"),
        ("--report race.rules", "ends in .html"),
        ("--report nowhere/a.html", "there is no folder called `nowhere`"),
        ("--scheduler nonsense", "tcp://HOST:PORT"),
    ],
)
def test_a_wrong_call_is_explained(race, study, words, message):
    code, out, err = study("simulate", race, *words.split())
    assert (code, out) == (2, "")
    assert message in err


BRITTLE = 'extends race\nalways "two points at most": every p in players has p.points < 3\nset goal = 4'


def test_a_rule_that_fails_stops_the_study_and_can_be_watched(race, write, study, cli):
    code, out, err = study("simulate", write(BRITTLE), "--json")
    found = json.loads(out)
    (failure,) = found["failures"]
    assert (code, found["stopped"], failure["kind"]) == (1, "failure", "rule")
    assert failure["seed"] == found["first_game_seed"] + found["games"]
    assert err.startswith("my.rules:2:")
    assert f"with seed {failure['seed']}" in err
    code, _, again = cli(*shlex.split(failure["command"])[1:])
    assert code == 1
    assert err.startswith(again)


def test_keep_going_leaves_out_the_games_that_fail(race, write, figures, study):
    found = figures("simulate", write(BRITTLE), "--keep-going", code=1)
    assert found["failed"] > len(found["failures"]) == 5
    assert found["games"] == 60 - found["failed"] == found["drawn"] + sum(found["wins"])
    assert "That may bias the figures" in study("simulate", "my.rules", "--keep-going")[1]


def test_a_game_that_never_ends_is_reported_with_its_seed(race, write, study):
    write("extends race\nremove step stop\nset goal = 1000000")
    code, out, err = study("simulate", "my.rules", "--games", 100_000, "--report", "r.html")
    assert (code, out) == (1, "")
    assert "not over after 20,000 moves" in err
    assert "This was game 1, with seed " in err
    assert "r.html was not written" in err


def test_a_bot_that_fails_is_not_blamed_on_the_rules(race, write, study):
    write("def bot(seat):\n    print('thinking')\n    return 1 / 0", "broken.py")
    code, out, err = study("simulate", race, "--bots", "broken:bot", "--json")
    assert (code, json.loads(out)["failures"][0]["kind"]) == (2, "bot")
    assert "ZeroDivisionError" in err
    assert "Traceback" not in err


@pytest.mark.parametrize("name", ["deal", "bid", "hearts", "crazy_eights"])
def test_every_shipped_game_has_figures_for_its_cards(name, figures):
    found = figures("simulate", name, "--games", 2)
    assert found["drawn"] + sum(found["wins"]) >= 2
    assert any(card["played"]["count"] for card in found["cards"].values())
