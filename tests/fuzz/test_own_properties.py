"""The strategies and the state machine, as users' own tests use them."""

import pytest
from hypothesis import given, settings
from hypothesis.stateful import invariant, run_state_machine_as_test

from interpreter import load
from interpreter.fuzz import GameMachine, strategies
from interpreter.scenarios import Runner
from rulelang.source import Source

EIGHTS = load("crazy_eights")
QUICK = settings(max_examples=10, stateful_step_count=10)


@QUICK
@given(strategies.games(EIGHTS, players=3))
def test_games_are_over(game):
    assert game.over and len(game.players) == 3


@QUICK
@given(strategies.positions(EIGHTS))
def test_positions_are_in_progress(game):
    assert game.legal_moves(game.to_act[0])


@QUICK
@given(strategies.settings(load("crazy_eights", settings={"turn_limit": 7})))
def test_settings_keep_to_their_ranges_and_leave_given_ones_alone(changes):
    assert set(changes) <= {"starting_hand"}
    assert 1 <= changes.get("starting_hand", 1) <= 9


def test_a_wrong_number_of_players_is_refused():
    with pytest.raises(ValueError, match="2 to 5 players"):
        strategies.games(EIGHTS, players=9)


def test_a_machine_passes_on_sound_rules_and_sees_every_move():
    turns = []

    class Sound(GameMachine):
        game_rules = EIGHTS

        def moved(self, before, player, move):
            assert move in before.legal_moves(player)
            turns.append(self.game.turn)

    run_state_machine_as_test(Sound, settings=QUICK)
    assert max(turns) > 20


def test_a_machine_that_fails_prints_a_scenario_that_replays():
    class Small(GameMachine):
        game_rules, checks, players = EIGHTS, (), 2

        @invariant()
        def few_turns(self):
            assert self.game.turn < 3

    with pytest.raises(AssertionError) as failure:
        run_state_machine_as_test(Small, settings=QUICK)
    text = next(note for note in failure.value.__notes__ if note.startswith("scenario "))
    rules = load("crazy_eights", Source("found.rules", text))
    assert Runner(rules).run(rules.loaded.scenarios()[-1]).game.turn == 3
