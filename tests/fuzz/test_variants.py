"""What the fuzzer says of a variant: what it did not reach, which line is to blame, and rigged deals."""

import pytest

from interpreter import load
from interpreter.fuzz import fuzz
from interpreter.scenarios import Runner
from interpreter.scenarios.properties import CHECKS
from rulelang.source import Source

TOY = """game "Toy" "A game."
players 2
zone deck is face down
zone hand of each player is seen by its owner
counter done
card red:
    copies 4
card blue:
    copies 4
"""
COUNTING = f"""{TOY}turn:
    step act: ask current to name
move name(n from numbers(1, 8)):
    if n is not done + 1: the game is drawn
    done += 1
    if done is 8: players wins
"""
RACE = f"""{TOY}turn:
    step act: ask current to go
move go: me wins
setup:
    step deal:
"""


def rules(text, *under):
    return load(*under, Source("my.rules", text))


def related_lines(finding):
    return [pos.line for pos, _ in finding.problem.related if pos.source.name == "my.rules"]


def test_a_game_that_is_won_only_together_is_not_called_unwinnable():
    report = fuzz(rules(COUNTING), games=12)
    assert report.coverage.won and not report.findings


def test_a_scenario_that_wins_from_the_deal_is_proof_and_one_from_a_given_position_is_not():
    lock = COUNTING.replace(
        "    if n is not done + 1: the game is drawn\n    done += 1\n", "    done = done * 9 + n\n"
    )
    lock = lock.replace(
        "if done is 8: players wins",
        "if done is 548781: players wins\n    if done > 548781: the game is drawn",
    )
    lock = lock.replace("548781", str(int("8352716", 9)))
    moves = "".join(f"    {('Ann', 'Bob')[at % 2]}: name {n}\n" for at, n in enumerate("8352716"))
    start = 'scenario "won":\n    players Ann, Bob\n'
    assert not fuzz(rules(lock + start + moves), games=12).findings
    given = f"    given done = {int('835271', 9)}\n    Ann: name 6\n"
    assert [each.kind for each in fuzz(rules(lock + start + given), games=12).findings] == ["unwinnable"]


def test_what_the_search_never_reached_is_the_headline(cli, write):
    text = """extends crazy_eights
move boast along with play:
    needs many: count(me.hand) > 60
    say "{me} boasts."
change move draw:
    as usual
    if count(me.hand) > 70: say "So many!"
"""
    found = fuzz(rules(text), games=2)
    assert [(each.part, each.line, each.branch) for each in found.unreached] == [
        ("move boast", 2, None),
        ("move draw", 7, 'say "So many!"'),
    ]
    assert found.reached == ("move draw",) and "move boast" in found.warnings[0]
    code, out, _ = cli("fuzz", write(text), "--games", 2)
    assert code == 0 and out.startswith("Not tested") and "Inconclusive" in out and "No findings" not in out


def test_the_search_steers_towards_a_new_rule():
    text = """extends crazy_eights
counter tilt
move lean(n from numbers(-6, 2)) along with play:
    needs once: leaned is not turn_number
    leaned = turn_number
    tilt += n
counter leaned
rule topple:
    whenever tilt > 24: tilt = 0
"""
    assert not fuzz(rules(text), games=12).unreached


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("rule dear:\n    after play when card is pass_go:\n        plays_left -= 1\n", 4),
        ("set hand_limit = -1\n", 2),
    ],
)
def test_a_fault_in_the_base_games_lines_points_at_the_variant_too(text, line):
    (finding,) = fuzz(rules(f"extends deal\n{text}"), games=4).findings
    assert finding.problem.pos.brief.startswith("deal.rules") and related_lines(finding) == [line]


def test_one_endless_loop_is_one_short_finding():
    text = "extends deal\nrule tax:\n    after charge when paid > 0: announce charge(actor, target, 1)\n"
    text += "rule refund:\n    after charge when paid >= 5:\n        announce charge(target, actor, 5)\n"
    (finding,) = fuzz(rules(text), 120, games=6).findings
    assert finding.lines <= 10 and related_lines(finding)


@pytest.mark.parametrize(
    ("lines", "rigged"),
    [
        (["for p in players: put top(deck, 2) in p.hand", "shuffle deck"], True),
        (["let two = top(deck, 2)", "for card in two: put card in current.hand", "shuffle deck"], True),
        (["for p in players: put top(deck, 2) in p.hand"], True),
        (["shuffle deck", "for p in players: put top(deck, 2) in p.hand"], False),
        (["for p in players: put first(red among deck) in p.hand", "shuffle deck"], False),
        (["for p in players: put random(deck) in p.hand"], False),
    ],
)
def test_cards_that_come_off_an_unshuffled_pile_are_a_rigged_deal(lines, rigged):
    game = rules(RACE + "".join(f"        {line}\n" for line in lines)).new_game()
    assert bool(CHECKS["deal"](game)) == rigged


def test_a_rigged_deal_comes_back_as_a_failing_scenario():
    text = "extends deal\nstep early before deal_hands: announce draw(current, 2)\n"
    (finding,) = fuzz(rules(text), games=1).findings
    assert finding.kind == "deal" and related_lines(finding) == [2]
    written = rules(text + finding.scenario)
    assert not Runner(written).run(written.loaded.scenarios()[0]).passed


def test_no_house_rule_draws_while_characters_are_picked():
    assert CHECKS["deal"](load("characters", "draw_five").new_game(3)) is None


def test_a_forgotten_shuffle_points_at_the_step_that_had_it():
    text = "extends bid\nreplace step deal_hands:\n"
    text += "    shuffle deck\n    for p in players: announce draw(p, 5)\n"
    (finding,) = fuzz(rules(text), games=1).findings
    assert "`properties` before it is shuffled" in finding.summary and related_lines(finding) == [2]


@pytest.mark.parametrize("games", [1, 2, 3])
def test_only_variations_that_were_played_are_counted(games):
    assert 1 <= fuzz(load("deal"), games=games, vary=True).variations <= games
