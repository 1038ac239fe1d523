"""Bots in whole games: on every shipped ruleset, and on rules that give them no help."""

import itertools
import os
import pickle
import subprocess
import sys

import pytest

from interpreter import RuleFailure, load
from interpreter.bots import Seat, make_bot, make_bots, play_out, search
from rulelang.files.catalogue import games, house_rules

GAMES = [entry.name for entry in games()]
TOY = """
    game "Toy" "A test."
    players 2
    zone deck is face down
    card token: title "Token"
    counter points of each player
    """


def played(game, names, seed=0, most=None):
    return [
        move for _, move, _ in itertools.islice(play_out(game, make_bots(names, game.players, seed)), most)
    ]


@pytest.mark.parametrize("name", GAMES)
def test_greedy_games_have_a_winner_at_the_smallest_and_the_largest_table(name):
    rules = load(name)
    for seats in {rules.player_counts[0], rules.player_counts[-1]}:
        game = rules.new_game(seats, 1)
        played(game, ["greedy"])
        assert game.winners


@pytest.mark.parametrize("name", ["deal", "bid"])
def test_greedy_beats_random(name):
    rules, wins = load(name), 0
    for seed in range(10):
        game = rules.new_game(2, seed)
        played(game, ["random", "greedy"] if seed % 2 else ["greedy", "random"], seed)
        wins += game.winners == (game.players[seed % 2],)
    assert wins >= 8


@pytest.mark.parametrize("name", ["deal", "bid"])
def test_greedy_has_a_score_under_every_house_rule(name):
    for entry in house_rules(name):
        game = load(name, entry.name).new_game(3, 2)
        assert len(played(game, ["greedy"], most=12)) == 12
        assert isinstance(game.hint("score", "P1"), int), entry.name


@pytest.mark.parametrize(
    ("name", "cards"), [("deal", "just_say_no deal_breaker sly_deal wild_any"), ("bid", "steal wild nope")]
)
def test_the_score_outlives_the_cards_that_it_names(name, cards, write):
    game = load(
        write(f"extends {name}\n" + "".join(f"remove card {card}\n" for card in cards.split()))
    ).new_game(2, 0)
    played(game, ["greedy"], most=20)
    assert game.hint("score", "P1") > 0


@pytest.mark.parametrize("name", GAMES)
def test_search_is_the_same_from_the_same_seed_even_if_pickled_between_moves(name):
    rules = load(name)
    game = rules.new_game(seed=3)
    bots = make_bots(["search=3"], game.players, 5)
    for expected in played(game.copy(), ["search=3"], 5, most=6):
        bots = pickle.loads(pickle.dumps(bots))
        assert next(play_out(game, bots))[1] == expected


def test_a_game_does_not_depend_on_the_process():
    command = [sys.executable, "-m", "interpreter.cli", "run", "bid", "--seed", "4", "--set", "sets_to_win=1"]
    first, second = (
        subprocess.run(
            [*command, "--bots", "greedy,search=3"],
            env={**os.environ, "PYTHONHASHSEED": hashing},
            capture_output=True,
            check=True,
        ).stdout
        for hashing in "12"
    )
    assert first == second
    assert b"wins." in first


@pytest.mark.parametrize("bot", ["greedy", "search=10"])
def test_without_a_score_a_win_is_taken_and_a_loss_avoided(bot, write):
    rules = load(
        write(
            TOY
            + """
    turn:
        step act: ask current to pick
    move pick(n from numbers(1, 9)):
        if turn_number is 1 and n is not 4: left(me) wins
        if turn_number is 2 and n is 7: me wins
    """
        )
    )
    assert played(rules.new_game(), [bot]) == ["pick 4", "pick 7"]


def test_without_a_score_greedy_still_plays_its_cards(write):
    game = load(write("extends deal\nremove hint score\nset sets_to_win = 1\n")).new_game(2, 1)
    assert game.hint("score", "P1") is None
    played(game, ["greedy"])
    assert game.winners


def test_search_needs_no_score_to_see_further_than_greedy(write):
    """Whoever takes the last of seven sticks wins, so only taking one is safe."""
    rules = load(
        write(
            TOY
            + """
    counter sticks = 7
    turn:
        step act: ask current to take
    move take(n from numbers(1, min(2, sticks))):
        sticks -= n
        if sticks is 0: me wins
    """
        )
    )
    assert [played(rules.new_game(), ["search=400"], seed, most=1) for seed in range(3)] == [["take 1"]] * 3


@pytest.mark.parametrize(
    "question", ["ask current to grab until end", "while turn_number > ended: ask current to grab or end"]
)
@pytest.mark.parametrize("bot", ["greedy", "search=2"])
def test_a_turn_ends_even_if_a_move_pays_for_ever(bot, question, write):
    rules = load(
        write(
            TOY
            + f"""
    counter ended
    turn:
        step act:
            if turn_number > 1: the game is drawn
            {question}
    move grab: me.points += 1
    move end: ended += 1
    hint score(p: player) = p.points
    """
        )
    )
    game = rules.new_game()
    assert played(game, [bot], most=300)[-1] == "end"
    assert game.over


@pytest.mark.parametrize("bot", ["greedy", "search=5"])
def test_a_broken_rule_is_met_in_real_play_and_not_hidden(bot, write):
    """Otherwise `simulate` would report sound figures for a game in which one move never happens."""
    rules = load(
        write(
            TOY
            + """
    turn:
        step act:
            if turn_number > 30: the game is drawn
            ask current to good or broken
    move good: me.points += 1
    move broken: me.points += 1 / (me.points - me.points)
    hint score(p: player) = p.points
    """
        )
    )
    with pytest.raises(RuleFailure, match="divides by zero"):
        played(rules.new_game(), [bot])


@pytest.mark.parametrize("bot", ["greedy", "search=5"])
def test_a_broken_score_is_reported(bot, write):
    rules = load(write("extends deal\nchange hint score = 1 / count(p.bank)\n"))
    with pytest.raises(RuleFailure, match=r"my.rules:2.*divides by zero"):
        played(rules.new_game(), [bot], most=1)


def test_a_budget_in_seconds_is_cpu_time_and_a_forced_move_takes_none(monkeypatch):
    clock = itertools.count()
    monkeypatch.setattr(search.time, "thread_time", lambda: next(clock) / 10)
    rules, bot = load("deal"), make_bot("search=1s", 0)
    assert bot.choose(Seat(rules.new_game(2, given={"P2.hand": ["baltic"]}), "P1")) == "end"
    assert next(clock) == 0
    bot.choose(Seat(rules.new_game(2, 0), "P1"))
    assert 10 <= next(clock) <= 20
