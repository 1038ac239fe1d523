"""The reducer, and what a restatement must keep."""

import pytest

from interpreter import load
from interpreter.fuzz import fuzz, reduce_moves, strategies
from interpreter.fuzz.habits import Habit, Plan
from interpreter.fuzz.strategies import Examples
from interpreter.scenarios import Runner
from interpreter.scenarios.properties import CHECKS
from interpreter.scenarios.stalling import turns
from rulelang.printing import rules_text
from rulelang.source import Source


def variant(text):
    return load(Source("my.rules", text))


def outcome(text, finding):
    rules = variant(f"{text}\n{finding.scenario}")
    return Runner(rules).run(rules.loaded.scenarios()[-1])


def test_the_reducer_keeps_what_holds_and_little_else():
    def banked(game, moves):
        return len(game.zones()["Bob.bank"]) >= 2

    plan = Plan(1, (Habit(), Habit(), Habit()))
    start = plan.deal(load("deal"))
    moves = list(plan.play(start.copy()))
    before = start.zones()
    shorter = reduce_moves(start, moves, banked)
    assert start.zones() == before
    for step in shorter:
        start.apply(*step)
    assert banked(start, shorter)
    assert len(shorter) <= 8 < 100 < len(moves)


def test_the_reducer_stops_when_its_effort_is_spent():
    plan = Plan(1, (Habit(), Habit()))
    start = plan.deal(load("crazy_eights"))
    moves = list(plan.play(start.copy()))
    assert reduce_moves(start, moves, lambda game, moves: True, effort=0) == moves
    assert reduce_moves(start, moves, lambda game, moves: True) == []


def test_hypothesis_shrinks_a_plan_that_it_drew_earlier():
    draw = Examples(strategies.plans(load("deal")), 20, 0)
    crowded = next(plan for plan in draw.examples if len(plan.habits) > 3 and plan.seed)
    assert draw.shrink(crowded, lambda plan: len(plan.habits) > 2) == Plan(0, (Habit(),) * 3)


def test_counters_of_every_type_are_restated():
    text = """extends crazy_eights
counter debt
counter seen: truth
counter last_drawer: player
counter drawers: list of player
counter motto: text
counter latest: card
change move draw:
    as usual
    debt -= 1
    seen = yes
    last_drawer = me
    drawers += me
    motto = "a \\"{{quote}}\\""
    latest = top(pile)
always "few draws": debt > -3 or not seen or last_drawer is nobody or count(drawers) < 3 or motto is ""
"""
    (finding,) = fuzz(variant(text), games=3).findings
    assert "given debt = -2" in finding.scenario and "given drawers = [" in finding.scenario
    assert outcome(text, finding).failure.kind == "always"


def test_an_attachment_is_made_by_a_move_since_it_cannot_be_given():
    text = """extends crazy_eights
zone table is face up
move tie(card from me.hand) along with play:
    needs a_pile: table is empty and count(me.hand) > 2 and any discard
    put top(discard) in table
    attach card to top(table)
always "little follows a tie": not some card in table has any attached(card) and count(discard) > 1
"""
    finding = fuzz(variant(text), games=3).findings[0]
    assert ": tie " in finding.scenario and finding.lines <= 12
    assert outcome(text, finding).failure.kind == "always"


@pytest.mark.parametrize("whole", [False, True], ids=["a variant", "an edited copy"])
def test_a_stuck_player_is_not_restated_with_an_empty_hand(whole):
    """With no cards, a player would be stuck in Hearts as it is, and the scenario would outlive the fault."""
    text = "extends hearts\nrule late_queen:\n    forbid play when card is queen_of_spades\n"
    text = rules_text(variant(text).loaded) if whole else text
    (finding,) = fuzz(variant(text), games=1).findings
    assert "given " in finding.scenario and "queen_of_spades" in finding.scenario
    assert outcome(text, finding).failure.kind == "stuck"
    assert outcome("extends hearts\n", finding).passed


def test_a_free_move_with_a_limit_is_not_endless():
    given = {"P1.group[red]": ["wild_any"]}
    assert not list(turns(load("deal").new_game(2, given=given)))
    generous = load("deal", settings={"wild_moves_per_turn": 1000}).new_game(2, given=given)
    long = next(turns(generous, longest=200))
    assert not long.serious and "until `wild_moves_left` runs out" in long.sentence


def test_cards_that_are_shown_are_no_leak():
    game = load("deal", "spy").new_game(2, given={"P1.hand": ["spy"], "P2.hand": ["birthday", "pass_go"]})
    game.apply("P1", "play spy P2")
    assert "use birthday" in game.legal_moves("P1")
    assert CHECKS["secrets"](game) is None


def test_a_game_that_only_the_turn_limit_ends_can_end():
    given = {"deck": [], "pile": ["two_of_clubs"], "P1.hand": ["ace_of_hearts"], "P2.hand": ["ace_of_spades"]}
    assert CHECKS["ending"](load("crazy_eights").new_game(2, given=given)) is None
    endless = variant("extends crazy_eights\nremove step look_for_a_draw\n")
    assert "can never end" in CHECKS["ending"](endless.new_game(2, given=given))


@pytest.mark.parametrize("seed", [0, 1])
def test_a_move_that_only_the_fault_asks_for_is_left_out(seed):
    broken = "extends deal\nset hand_limit = -1\n"
    (finding,) = fuzz(variant(broken), games=1, seed=seed).findings
    assert "has no legal move" in outcome(broken, finding).problems[0].message
    assert outcome("extends deal\nset hand_limit = 7\n", finding).passed
