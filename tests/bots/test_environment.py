"""The PettingZoo environment."""

import subprocess
import sys

import pytest

pytest.importorskip("pettingzoo")

import numpy as np
from pettingzoo.test import api_test, seed_test

from interpreter import IllegalMove, load
from interpreter.bots import Seat, make_bot
from interpreter.rl import env
from rulelang.files.catalogue import games

# PettingZoo advises against observations with a mask in them, except in the card games that it lists.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array", "ignore:Observation space for each agent", "ignore:Action mask"
)
GAMES = [entry.name for entry in games()]
ODD = """
    game "Odd" "Arguments and counters of every type."
    players 2
    zone deck is face down
    card token: title "Token"
    counter seat = -5
    counter label: text
    counter favourites: list of card
    counter leader: player
    turn:
        step act:
            ask current to call
            if turn_number is 4: leader wins
    move call(n from [-12, 1, 12, 120], loud from [yes, no], p from players):
        seat = n
        leader = p
        favourites = deck
        label = "called"
    """


def seen(table, agent):
    values = table.observe(agent)["observation"]
    return {name: value for name, value in zip(table.features, values, strict=True) if value}


def allowed(table):
    return [table.vocabulary[word] for word in np.flatnonzero(table.last()[0]["action_mask"])]


@pytest.mark.parametrize("name", [*GAMES, "deal characters padlock spy", "bid open_auction", "odd"])
def test_pettingzoos_own_tests(name, write):
    rules = load(write(ODD)) if name == "odd" else load(*name.split())
    api_test(env(rules, players=rules.player_counts[-1]), num_cycles=40)
    seed_test(lambda: env(rules), num_cycles=30)


@pytest.mark.parametrize("name", [*GAMES, "odd"])
def test_every_legal_move_has_its_own_words_and_the_winner_is_rewarded(name, write):
    table = env(write(ODD) if name == "odd" else name)
    table.reset(seed=3)
    game, bot = table.game.copy(), make_bot("random", 1)
    while not game.over:
        player = game.to_act[0]
        assert len(table.unwrapped._fitting) == len(game.legal_moves(player))
        move = bot.choose(Seat(game, player))
        game.apply(player, move)
        while table.game.view(player) != game.view(player) or table.game.to_act != game.to_act:
            assert table.agent_selection == player
            table.step(table.action_for(move))
    rewards = {}
    for agent in table.agent_iter():
        _, rewards[agent], terminated, truncated, _ = table.last()
        assert (terminated, truncated) == (True, False)
        table.step(None)
    assert game.over and rewards == game.results
    if game.rules.ruleset.result is None:
        assert rewards == {player: 1 if player in game.winners else -1 for player in game.players}


def test_a_move_is_spelled_and_words_without_a_choice_are_filled_in(write):
    table = env(write(ODD))
    table.reset(seed=0)
    for choices, word in [
        (["digit 1", "digit -"], "digit 1"),
        (["digit 2", "digit end"], "digit 2"),
        (["digit 0", "digit end"], "digit 0"),
        (["truth no", "truth yes"], "truth no"),
        (["player me", "player left_1"], "player left_1"),
    ]:
        assert allowed(table) == choices
        table.step(table.vocabulary.index(word))
    assert table.agent_selection == "player_1"
    assert seen(table, "player_1").items() >= {"counter seat": 120, "counter leader me": 1, "seat": 1}.items()


def test_an_action_outside_the_mask_is_refused_and_changes_nothing():
    table = env("deal")
    table.reset(seed=0)
    before = seen(table, "player_0"), allowed(table)
    for action in (table.vocabulary.index("verb pay"), -1, 10**6, None, "end"):
        with pytest.raises(IllegalMove, match=r"the mask allows .*\(verb end\)"):
            table.step(action)
    assert (seen(table, "player_0"), allowed(table)) == before


def test_a_sealed_pick_shows_only_to_its_player():
    table = env("hearts")
    table.reset(seed=0)
    before, card = seen(table, "player_1"), allowed(table)[0]
    assert before["zone left_1.hand (hidden)"] == 13
    table.step(table.vocabulary.index(card))
    assert seen(table, "player_0")[f"picked {card}"] == 1
    assert seen(table, "player_1") == before
    assert not table.observe("player_1")["action_mask"].any()


def test_max_moves_truncates_and_render_tells_the_last_move():
    table = env("deal", settings={"cards_drawn": 1}, max_moves=1, render_mode="ansi")
    table.reset(seed=0)
    table.step(table.action_for("end"))
    assert table.last()[1:4] == (0, False, True)
    assert table.render() == "Turn 2: player_1\nplayer_1 draws a card."


def test_each_reset_deals_anew_and_follows_from_the_seed():
    def deals():
        table = env("crazy_eights")
        return [table.reset(seed=seed) or table.game.zones() for seed in (7, None, None)]

    first = deals()
    assert first == deals()
    assert first[0] != first[1] != first[2]


def test_the_missing_extra_is_named():
    code = "import sys; sys.modules['pettingzoo'] = None; import interpreter.rl"
    assert b"[rl]" in subprocess.run([sys.executable, "-c", code], capture_output=True).stderr


def make(table, *moves):
    for move in moves:
        before = table.game.copy()
        while table.game.story.in_full() == before.story.in_full() and not table.game.over:
            table.step(table.action_for(move))


def test_rewards_are_the_results():
    table = env("leduc")
    table.reset(seed=0)
    make(table, "raise", "raise", "fold")
    assert table.rewards == {"player_0": -3, "player_1": 3}
    assert seen(table, "player_1")["out left_1"] == 1


def test_names_choices_partners_knowledge_and_secret_counters(write):
    rules = """extends two_teams
counter gold of each player is seen by its owner = 7
counter wish: name
move scheme along with play:
    ask me to choose wanted from [money, house]
    wish = wanted
    me.gold += 1
    show top(deck) to me
    ask me to choose 1 to 3 as junk from me.hand
    put junk in discard
"""
    table = env(write(rules), players=4)
    table.reset(seed=0)
    make(table, "scheme")
    assert allowed(table) == sorted(["name money", "name house"], key=table.vocabulary.index)
    zones = table.game.zones()
    top, card = zones["deck"][0], zones["player_0.hand"][0]
    make(table, "choose house", f"choose {card}")
    mine, theirs = seen(table, "player_0"), seen(table, "player_1")
    shared = {"counter wish house": 1, "partner left_2": 1}
    own = {"counter me.gold": 8, f"known deck {top}": 1, f"known deck top {top}": 1, f"picked card {card}": 1}
    assert mine.items() >= (shared | own).items() and theirs.items() >= shared.items()
    assert not [name for name in theirs if name.startswith(("known", "picked", "counter left_3.gold"))]
    assert "verb done" in allowed(table)


@pytest.mark.parametrize("stack", [("cheat",), ("spades",), ("deal", "heist", "tough_luck", "trading")])
def test_every_position_of_the_newer_constructs_has_an_observation(stack):
    table = env(*stack, max_moves=150)
    table.reset(seed=1)
    for agent in table.agent_iter():
        observed, _, terminated, truncated, _ = table.last()
        assert table.observation_space(agent).contains(observed)
        table.action_space(agent).seed(len(table.game.zones()["deck"]) + table.game.turn)
        table.step(
            None if terminated or truncated else table.action_space(agent).sample(observed["action_mask"])
        )
