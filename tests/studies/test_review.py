"""`review`, and the figures that it rests on, in a game of two moves."""

import json
import shlex
from pathlib import Path

import pytest
from attrs import evolve

from interpreter import load
from interpreter.bots import make_bots
from interpreter.bots.learning import Lesson, in_this_process
from interpreter.bots.learning.features import features_of
from interpreter.bots.learning.rounds import starting_weights
from interpreter.bots.learning.timing import with_timing
from interpreter.studies import records
from interpreter.studies.effects import Effect
from interpreter.studies.plan import Arm, StudyPlan
from interpreter.studies.playing import play_batch
from interpreter.studies.review import Work, review
from interpreter.studies.review.pacing import Pace, TooSlow
from interpreter.studies.review.pilot import most_telling, most_telling_for_moves
from interpreter.studies.tally import Metric

# Each player is dealt one card, and may play it. Then a die decides, with the points added.
DUEL = """
game "Duel"
players 2
uses drawing

counter points of each player
hint score(p: player) = p.points

card sword:
    copies 3
    play: me.points += 2
card stick:
    copies 6
    play: me.points += 1
card straw:
    copies 6

setup:
    step mix: shuffle deck
    step hand_out:
        for p in players: announce draw(p, 1)
turn:
    step fight:
        if turn_number is 3:
            ask current to rest
            if random(numbers(-9, 10)) + current.points > left(current).points: current wins
            else: left(current) wins
    step act: ask current to play or rest

move play(card from me.hand): perform card
move rest
"""
# The score does not count a curse, so `greedy` sees no reason to play it rather than rest.
CURSE = """
extends duel
counter cursed of each player
card curse:
    copies 3
    play: left(me).cursed = 1
step doom before fight:
    if turn_number is 3:
        for p in players: p.points -= 9 * p.cursed
"""
QUICK = "20,0,30,300,0,300"


@pytest.fixture(autouse=True)
def duel(write, tmp_path, monkeypatch):
    monkeypatch.setattr("interpreter.bots.learning.store.folder", lambda: tmp_path / "cache")
    return write(DUEL, "duel.rules")


@pytest.fixture
def judged(cli, write):
    def judged(text, *words, work=QUICK, code=0):
        found, out, err = cli(
            "review", write(text), "--work", work, "--jobs", 1, "--engine", "python", "--json", *words
        )
        assert found == code, err
        return json.loads(out)

    return judged


def flags(found):
    return [(each["kind"], each["subject"]) for each in found["flags"]]


def test_a_strong_card_outside_the_score_is_learnt_and_flagged(judged):
    found = judged(CURSE, work="20,1000,30,1000,0,600")
    assert flags(found) == [("too_strong", "curse")]
    assert "sword, the strongest old card" in found["flags"][0]["message"].lower()
    curse = found["cards"]["curse"]
    assert curse["played"]["value"] == pytest.approx(1 / 3, abs=0.06)
    # Its 9 points less the average card's 39 / 18, at 5% a point, and 18 / 17 for the rival's lack of it.
    assert curse["effect"]["low"] < 0.362 < curse["effect"]["high"]


def test_a_card_whose_gain_no_feature_shows_is_tried_eagerly(write):
    write(DUEL + "rule spent:\n    before play: put card in discard", "duel.rules")
    rules = load(
        write("""
        extends duel
        counter omen = "none"
        card sacrifice:
            copies 9
            play:
                needs early "it is too late": turn_number is 1
                me.points -= 1
                omen = "good"
        step fate before act:
            if turn_number is 2: ask current to rest
            if omen is "good" and turn_number is 2: left(current) wins
        """)
    )
    arm, usual = Arm("", rules, 2), starting_weights(rules)

    def plays(weights):
        plan = StudyPlan((evolve(arm, lessons={"learned": Lesson(weights, ())}),), 40, ("learned",))
        return play_batch(plan, 0, 40).tally.arms[0][Metric("played", "sacrifice")].x

    assert plays(usual) == 0
    assert plays(with_timing(rules, 2, usual, 800, 0, in_this_process, lambda _: None, False)) > 5


def test_a_card_whose_worth_shows_only_if_it_is_saved_is_flagged(judged, write, monkeypatch):
    """The score is for playing it at once, and the lesson is made to miss that waiting is better."""
    monkeypatch.setattr("interpreter.bots.learning.store.with_timing", lambda rules, seats, fit, *_: fit)
    spent = "rule spent:\n    before play: put card in discard"
    write(DUEL.replace("turn_number is 3", "turn_number is 9") + spent, "duel.rules")
    late = """
        extends duel
        card wine:
            copies 3
            play:
                if turn_number > 6: me.points += 20
                else: me.points += 1
        """
    assert flags(judged(late, work="20,800,30,600,0,600")) == [("too_strong", "wine")]


def test_a_card_or_a_move_is_also_judged_among_bots_that_do_not_guard_against_it(write):
    rules, base = load(write(CURSE)), load("duel.rules")
    texts = [each.text for each in features_of(rules.ruleset)]
    new = {"usual": 10, "{p}.cursed": -90, "count(curse among {p}.hand)": -5}
    plain = tuple(new.get(text, 0) for text in texts)
    guarded = tuple((new | {"count(sword among {p}.hand)": 40}).get(text, 0) for text in texts)
    assert sum(map(bool, guarded)) == 4

    def chosen(gain):
        def worth(weights, *_):
            return Effect(0.1 + gain * (weights == plain), 1e-4, holders=999)

        for_a_move = most_telling_for_moves(rules, base, guarded, lambda weights: {"hex": worth(weights)})
        return {most_telling(rules, base, guarded, worth), for_a_move}

    assert chosen(0.2) == {plain}
    assert chosen(0.02) == {guarded}


def test_a_twin_of_the_strongest_card_is_not_flagged_and_is_planted_beside_it(judged):
    found = judged("extends duel\ncard sabre:\n    copies 3\n    play: me.points += 2")
    assert flags(found) == []
    assert found["work"]["planted"] == 300
    assert found["cards"]["sabre"]["effect"]["out_of"] > 300


def test_a_flag_on_a_narrow_lead_is_put_to_the_test_by_planting(judged):
    def review_of(points):
        axe = f"extends duel\ncard axe:\n    copies 3\n    play: me.points += {points}"
        found = judged(axe, work="5,0,0,2000,0,50")
        return flags(found), found["work"]["planted"]

    assert review_of(4) == ([("too_strong", "axe")], 50)
    assert review_of(9) == ([("too_strong", "axe")], 0)


def test_a_card_is_not_cleared_while_the_games_that_it_would_win_fail(judged):
    lottery = """
        extends duel
        card lottery:
            copies 6
            play: me.points += 1
        step payout before fight:
            for p in players:
                if turn_number is 3 and lottery in p.hand and p.points > 0 and random(numbers(1, 4)) is 1:
                    p.points += 99 / (turn_number - 3)
        """
    found = judged(lottery, work="0,0,0,1500,0,0", code=1)
    assert "lottery" in [each["subject"] for each in found["undecided"]]
    assert "lottery" not in [each["subject"] for each in found["notes"]]


def test_a_game_that_fails_only_in_a_pilot_study_is_reported(write, monkeypatch):
    # The first seat always plays it in the main study, and saves it in one pilot.
    bomb = """
        extends duel
        card bomb:
            copies 3
            play:
                me.points += 1
                put this in discard
        step blast before fight:
            if turn_number is 3 and bomb in current.hand: current.points += 9 / (turn_number - 3)
        """
    rules = load(write(bomb))
    monkeypatch.setattr(
        "interpreter.studies.review.stages.learn", lambda *_: Lesson(starting_weights(rules), ())
    )
    found = review(rules, jobs=1, engine="python", work=Work(learned=200, compared=1000))
    assert found.evidence.compared.tally.failed == 0
    assert found.broken
    assert "bomb" in [each["subject"] for each in found.as_data()["undecided"]]


def test_a_card_that_is_too_strong_in_the_hand_is_not_also_called_unused(judged):
    charm = """
        extends duel
        card charm:
            copies 3
            play:
                needs late "it is too soon": turn_number > 9
        step luck before fight:
            if turn_number is 3:
                for p in players: p.points += 9 * count(charm among p.hand)
        """
    found = judged(charm, work="5,0,0,1000,0,0")
    assert flags(found) == [("too_strong", "charm")]
    assert "hardly ever played" in found["flags"][0]["message"]


def test_a_lesson_is_too_slow_once_its_recent_speed_would_end_it_late():
    now = 0
    pace = Pace(load("duel.rules"), 1000, deadline=20, clock=lambda: now)
    for _ in range(5):
        now += 1
        pace.add(100)
    now += 1
    pace.add(1)  # A single pause.
    with pytest.raises(TooSlow) as slow:
        for _ in range(5):
            now += 1
            pace.add(10)
    assert slow.value.games_a_second < 500 / 11


def test_a_slow_lesson_gives_way_to_a_smaller_one_that_work_repeats(write, monkeypatch):
    def add(pace, games):
        if not slowed:
            slowed.append(pace)
            raise TooSlow(1)

    slowed, rules = [], load(write(CURSE))
    monkeypatch.setattr(Pace, "add", add)
    # The speeds are given and the time is ample, so the machine has no say.
    monkeypatch.setattr("interpreter.studies.review.stages._Reviewer._games_a_second", lambda _: 100)
    monkeypatch.setattr("interpreter.studies.review.stages._FUZZING", 0)
    for most in ("_MOST_SKILL", "_MOST_SEEDS"):
        monkeypatch.setattr(f"interpreter.studies.review.stages.{most}", 100)
    first = review(rules, seconds=3600, jobs=1, engine="python")
    assert first.evidence.work.learned == 200  # With its trials, the most that fits in 1,008 games.
    again = review(rules, jobs=1, engine="python", work=first.evidence.work)
    assert again.as_data()["cards"] == first.as_data()["cards"]


@pytest.mark.parametrize(("points", "flagged"), [(9, [("too_strong", "cheat")]), (2, [])])
def test_a_new_move_is_weighed_by_letting_only_one_player_make_it(judged, points, flagged):
    offer = "change step act: ask current to play, rest or cheat"
    found = judged(f"extends duel\nmove cheat: me.points += {points}\n{offer}", work="5,0,0,300,400,0")
    assert flags(found) == flagged
    # At 5% a point, less the 0.8 points of the card that the other plays.
    assert found["moves"]["cheat"]["low"] < (points - 0.8) * 0.05 < found["moves"]["cheat"]["high"]


def test_a_weak_card_is_not_too_strong_because_the_old_ones_are_disarmed(write, judged):
    write(DUEL.replace("me.points += 2", "me.points += 9"), "duel.rules")
    twig = "card twig:\n    copies 3\n    play: me.points += 4"
    found = judged(f"extends duel\n{twig}\nrule peace:\n    forbid sword when yes", work="5,0,0,1200,0,0")
    assert found["cards"]["twig"]["effect"]["low"] > found["cards"]["stick"]["effect"]["high"] + 0.03
    assert "too_strong" not in dict(flags(found))


def test_what_few_games_cannot_decide_is_not_called_fine(write, cli):
    name = write("extends duel\ncard axe:\n    copies 3\n    play: me.points += 4")
    code, out, _ = cli("review", name, "--work", "5,0,5,40,0,0", "--jobs", 1)
    assert code == 0
    assert "axe" in out.partition("Not decided")[2].partition("Also")[0].lower()
    assert "No problem was found" not in out
    assert "not too strong" not in out


def test_a_variant_that_changes_only_the_deals_reports_no_change(write):
    rules = load(write("extends duel\nstep again after mix: shuffle deck"))
    for seed in range(5):
        found = review(rules, seed=seed, jobs=1, work=Work(2, 0, 0, 200, 0))
        assert not found.flags
        assert any(each.estimate.value for each in found.changes)
        assert "real" not in {each.verdict for each in found.changes}


UNUSED = """
extends duel
card relic:
    play:
        needs late "it is too soon": turn_number > 9
        me wins
move pray:
    needs late "it is too soon": turn_number > 9
change step act: ask current to play, rest or pray
rule miracle:
    whenever turn_number > 9: current wins
"""


def test_what_is_never_reached_is_the_headline(judged):
    found = judged(UNUSED, work="20,0,0,50,0,0")
    assert flags(found) == [("never_used", "relic"), ("never_used", "pray"), ("unreached", "miracle")]


@pytest.mark.parametrize("words", [("simulate", "my.rules"), ("compare", "duel.rules", "--with", "my.rules")])
def test_studies_too_say_first_what_the_bots_never_used(write, study, figures, words):
    write(UNUSED)
    out = study(*words)[1].lower()
    assert out.index("the bots never played relic in 60 games") < out.index("seat 1")
    assert [(each["name"], each["unused"]) for each in figures(*words)["novelties"]] == [
        ("relic", True),
        ("pray", True),
    ]


def test_compare_has_learned_bots_try_what_greedy_passes_over(write, cli, monkeypatch):
    monkeypatch.setattr("interpreter.studies.divergence.MOVES", 200)
    lines = ("play:", 'needs early "it is too late": turn_number is 1', "me.points -= 1", "")
    # It costs now, and pays two turns later.
    write(CURSE.replace("play: ", "\n        ".join(lines)).replace("copies 3", "copies 9"))
    code, out, _ = cli(
        "compare", "duel.rules", "--with", "my.rules", "--games", 500, "--engine", "python", "--jobs", 1
    )
    out = " ".join(out.lower().split())
    assert "ranks it number 1 of the cards" in out
    assert code == 0
    assert out.index("never played curse") < out.index("learnt the rules used curse 0.") < out.index("seat 1")


def test_a_longer_and_less_fair_game_is_flagged(judged):
    found = judged(
        "extends duel\nchange step fight:\n    if turn_number is 5:\n"
        "        if random(numbers(1, 10)) > 1: current wins\n        else: left(current) wins"
    )
    assert flags(found) == [("less_fair", "seats"), ("longer", "turns")]


@pytest.mark.parametrize(
    "text",
    [
        'extends duel\nalways "no points": every p in players has p.points < 2',
        'extends duel\nscenario "wrong":\n    players Ann, Bob\n    expect winner Ann',
        "extends duel\nset nothing_here = 1",
    ],
)
def test_broken_rules_exit_with_1_and_name_the_line(judged, text):
    (flag,) = judged(text, work="20,0,0,40,0,0", code=1)["flags"]
    assert flag["kind"] == "broken"
    assert flag["subject"].startswith("my.rules:")


def test_a_timed_review_prints_the_command_that_repeats_it(write, cli):
    name = write("extends duel\ncard axe:\n    copies 3\n    play: me.points += 3")
    code, out, _ = cli("review", name, "--seconds", 2.5, "--seed", 3, "--jobs", 1, "--json")
    first = json.loads(out)
    again = json.loads(cli(*shlex.split(first["command"])[1:], "--jobs", 2, "--json")[1])
    assert code == 0
    assert all(first[key] == again[key] for key in ("cards", "changes", "base", "variant", "skill", "games"))


def test_a_review_can_be_stopped_and_says_so(write):
    stages = []
    rules = load(write(CURSE))
    found = review(
        rules,
        jobs=1,
        work=Work(5, 0, 0, 10**6, 0),
        engine="python",
        progress=lambda doing, done: stages.append(doing),
        stop=lambda: stages.count("playing") > 4,
    )
    assert found.games > 0
    assert found.as_data()["stopped"] == "interrupted"
    assert found.command(["my.rules"]) is None
    assert "stopped before its end" in " ".join(point for sheet in found.sheets() for point in sheet.points)


@pytest.mark.parametrize("name", ["duel.rules", "my.rules"])
def test_the_report_has_the_verdict_and_plots_and_keeps_titles_as_text(write, cli, name):
    write('extends duel\ncard odd:\n    title "<script>"\n    copies 4\n    play: me wins')
    assert cli("review", name, "--work", "5,0,30,150,0,0", "--jobs", 1, "--report", "r.html")[0] == 0
    page = Path("r.html").read_text(encoding="utf-8")
    assert "Against random play" in page
    assert "The cards ranked by their worth" in page
    assert "<script>" not in page


def test_a_planted_card_takes_one_cards_place_in_the_same_deal():
    layout = records.RecordLayout(load("deal"), 3)
    card, seats = layout.cards["deal_breaker"], set()

    def opening(seed, swap):
        return [[*pile] for pile in layout.rules.new_game(3, seed, swap=swap).piles]

    for seed in range(20):
        seat, swap = records.planting(layout, seed, lambda game: make_bots(["random"], game.players, 0), card)
        plain, planted = opening(seed, None), opening(seed, swap)
        moved = {a for x, y in zip(plain, planted, strict=True) for a, b in zip(x, y, strict=True) if a != b}
        assert moved <= {*swap}
        assert "deal_breaker" in layout.rules.new_game(3, seed, swap=swap).zones()[f"P{seat}.hand"]
        seats.add(seat)
    assert seats == {1, 2, 3}


SCRIPTED = """
game "Seesaw"
players 2
zone deck is face down
zone shelf of each player is face up
card coin:
    copies 2
counter points of each player
hint score(p: player) = p.points
hint figure_gap = first(players).points - last(players).points
setup:
    step hand_out:
        for p in players: put top(deck) in p.shelf
turn:
    step count:
        if turn_number is 2 or turn_number is 6: current.points += turn_number
        if turn_number is 3: current.points += 3
        if turn_number is 4: put current.shelf in deck
        if turn_number is 8: current wins
    step act:
        if turn_number < 3: ask current to nod or wave
        else: ask current to nod
move nod
move wave
"""


def test_how_a_scripted_game_feels(write, figures):
    found = figures("simulate", write(SCRIPTED), "--games", 4)
    assert {name: (each["count"], each["out_of"]) for name, each in found["feel"].items()} == {
        "lead_changes": (4, 4),  # Seat 1 leads in turns 3 and 5, and seat 2 in turn 7.
        "comebacks": (4, 4),
        "no_choice": (24, 32),
        "forced": (20, 28),
        "wiped_out": (4, 8),
    }
    assert found["figures"]["gap"]["value"] == -5
    assert found["made"]["nod"]["count"] + found["made"]["wave"]["count"] == 28


def test_results_and_teams_are_counted_for_each_seat(write, figures):
    write(SCRIPTED.replace("players 2", "players 4\nteams 2").replace("copies 2", "copies 4"), "teams.rules")
    assert figures("simulate", "teams.rules", "--games", 2)["results"] is None
    found = figures("simulate", write("extends teams\nresult(p: player) = p.points - 3"), "--games", 2)
    assert found["wins"] == [0, 2, 0, 2]
    assert [each["value"] for each in found["results"]] == [-3, 5, 0, -3]


def test_a_game_whose_second_seat_always_wins_is_not_called_fine(judged):
    assert flags(judged(SCRIPTED, work="5,0,0,40,0,0")) == [("unfair", "seats")]


def test_a_card_that_only_clogs_a_hand_is_never_used(judged):
    assert flags(judged("extends duel\ncard pebble:\n    copies 4", work="5,0,0,40,0,0")) == [
        ("never_used", "pebble")
    ]


def test_a_card_that_no_shuffle_deals_is_named_as_such(write, judged):
    found = judged(
        "extends duel\nzone stash is face up\nzone shelf of each player is face up\n"
        "card medal:\n    starts in stash\n"
        "rule honour:\n    after play when card is sword: put stash in actor.shelf"
    )
    assert found["cards"]["medal"]["effect"]["basis"] == "gained"
    assert flags(found) == []
    assert any("No shuffle deals" in each["message"] for each in found["undecided"])
