"""Bots weigh the move that finishes a question, play for those who win with them, and offer trades."""

import itertools

import pytest

from interpreter import load
from interpreter.bots import Seat, make_bot, make_bots, play_out
from interpreter.bots.evaluation import Evaluation, cooperative, hinted_score
from interpreter.bots.playouts import playout

TOY = """
    game "Toy" "A test."
    players 2
    zone deck is face down
    card token: title "Token"
    counter points of each player = 3
    """
BOTS = pytest.mark.parametrize("bot", ["greedy", "search=10"])


def played(game, bot, seed=0, most=None):
    moves = play_out(game, make_bots([bot], game.players, seed))
    return [move for _, move, _ in itertools.islice(moves, most)]


def open_turn(write, moves):
    turn = """
    turn:
        step act:
            if turn_number > 6: the game is drawn
            ask current to rest until jump
    hint score(p: player) = p.points
    """
    return load(write(TOY + turn + moves)).new_game()


@BOTS
def test_a_finishing_move_that_loses_is_not_made(bot, write):
    moves = "move rest:\n        me.points -= 1\n        cancel turn\n    move jump: left(me) wins"
    assert played(open_turn(write, moves), bot) == ["rest"] * 6


@pytest.mark.parametrize(("cost", "best"), [(5, "rest"), (0, "jump")])
def test_the_cheaper_way_to_end_a_turn_is_taken(cost, best, write):
    moves = f"move rest:\n        me.points -= 1\n        cancel turn\n    move jump: me.points -= {cost}"
    assert played(open_turn(write, moves), "greedy", most=1) == [best]


def test_a_gain_is_left_if_finishing_would_then_lose(write):
    moves = """move rest:
        needs room "no": me.points < 4
        me.points += 1
    move jump:
        if me.points > 3: left(me) wins"""
    assert played(open_turn(write, moves), "greedy", most=1) == ["jump"]


@BOTS
@pytest.mark.parametrize("score", ["hint score(p: player) = done", "hint score(p: player) = done - 20", ""])
@pytest.mark.parametrize("winners", ["players", "[me, left(me)]"])
def test_players_who_win_together_do_so(winners, score, bot, write):
    rules = f"""
    counter done
    turn:
        step act: ask current to name
    move name(n from numbers(1, 5)):
        if n is not done + 1: the game is drawn
        done += 1
        if done is 5: {winners} wins
    {score}
    """
    game = load(write(TOY + rules)).new_game()
    played(game, bot.replace("10", "150"))
    assert game.winners == game.players


def test_in_a_cooperative_game_a_bot_gives_up_a_point_for_two_of_the_other(write):
    rules = """
    turn:
        step act: ask current to keep or give
    move keep: me.points += 1
    move give:
        me.points -= 1
        left(me).points += 3
    rule goal:
        whenever sum(p.points for p in players) > 30: players wins
    hint score(p: player) = p.points
    """
    assert played(load(write(TOY + rules)).new_game(), "greedy", most=4) == ["give"] * 4
    assert not any(cooperative(load(name).ruleset) for name in ("deal", "bid", "hearts"))


def test_a_lead_fits_in_64_bits_whatever_the_score(write):
    score = "hint score(p: player) = 9223372036854775807 if p is current else -9223372036854775807"
    game = load(write(f"extends deal\nreplace {score}\n")).new_game(5)
    evaluation = Evaluation(game, hinted_score(game))
    assert [evaluation.lead(game, player) for player in ("P1", "P2")] == [126 * 2**40, -159 * 2**39]


def test_a_playout_follows_from_its_arguments():
    game = load("bid").new_game(2, 1)
    ends = [playout(game, "P1", game.legal_moves("P1")[:1], True, 4, seed, {}) for seed in (1, 2, 3, 4, 1)]
    assert ends[0] == ends[-1]
    assert len({*ends}) > 1


def traders(players=("Ann", "Bob"), bobs_brown="mediterranean"):
    given = {
        "Ann.group[brown]": ["baltic"],
        "Ann.group[red]": ["kentucky"],
        "Ann.group[dark_blue]": ["park_place"],
        "Bob.group[brown]": [bobs_brown] * bool(bobs_brown),
        "Bob.group[green]": ["pacific"],
        "Bob.group[dark_blue]": ["boardwalk"],
        "properties": [],
        "deck": [],
    }
    return load("bid").new_game(players, given=given)


@BOTS
@pytest.mark.parametrize("players", [("Ann", "Bob"), ("Ann", "Cy", "Bob")])
def test_a_trade_that_completes_a_set_for_each_is_offered_and_accepted(players, bot):
    game = traders(players)
    moves = played(game, bot, most=6)
    assert [move.verb for move in moves] == ["trade", "give", "done", "take", "done", "accept"]
    sizes = {zone: len(cards) for zone, cards in game.zones().items()}
    assert all(
        2 in (sizes[f"{each}.group[brown]"], sizes[f"{each}.group[dark_blue]"]) for each in ("Ann", "Bob")
    )


def test_no_trade_is_offered_by_which_only_one_side_gains():
    assert played(traders(bobs_brown=""), "greedy", most=1) == ["end"]


def test_a_player_who_declines_is_asked_ever_more_seldom():
    game, bot, turns = traders(), make_bot("greedy", 0), []
    while game.turn < 50:
        if game.to_act == ("Ann",):
            move = bot.choose(Seat(game, "Ann"))
            turns += [game.turn] * (move.verb == "trade")
            game.apply("Ann", move)
        else:
            game.apply("Bob", "decline" if "decline" in game.legal_moves("Bob") else "end")
    assert turns == [1, 5, 13, 29]


def test_a_bot_that_is_not_asked_still_gives_a_legal_move():
    groups = {"Ann.group[red]": ["kentucky"], "Bob.group[red]": ["indiana"], "Cy.group[red]": ["illinois"]}
    game = load("bid").new_game(["Ann", "Bob", "Cy"], given=groups)
    for player in ("Ann", "Bob"):
        assert make_bot("greedy", 0).choose(Seat(game, player)) in game.legal_moves(player)


def choosing(write, moves, players=2, heading=""):
    rules = f"""
    {heading}
    turn:
        step act:
            if turn_number > 20: the game is drawn
            ask current to first_way or second_way
    {moves}
    hint score(p: player) = p.points
    """
    return load(write(TOY.replace("players 2", f"players {players}") + rules)).new_game()


@BOTS
@pytest.mark.parametrize(
    ("players", "heading", "worse", "better"),
    [
        (4, "teams 2", "me.points += 1", "first(partners(me)).points += 5"),
        (4, "teams 2", "me.points += 9", "first(partners(me)) wins"),
        (
            2,
            "result(p: player) = shared\n    counter shared = 1",
            "the game is drawn",
            "\n        shared = 2\n        the game is drawn",
        ),
        (3, "", "me is out", "me.points -= 2"),
        (3, "", "me.points += 2", "left(me) is out"),
        (2, "result(p: player) = p.points", "me wins", "\n        me.points += 1\n        me wins"),
        (
            2,
            "result(p: player) = p.points - 9",
            "\n        me.points -= 1\n        left(me) wins",
            "left(me) wins",
        ),
    ],
)
def test_it_plays_for_its_team_and_its_result(players, heading, worse, better, bot, write):
    for first, second, expected in ((worse, better, "second_way"), (better, worse, "first_way")):
        game = choosing(write, f"move first_way: {first}\n    move second_way: {second}", players, heading)
        assert played(game, bot, most=1) == [expected]


def test_a_choice_of_several_is_planned_as_a_whole():
    aces, others = ["ace_of_clubs", "ace_of_spades"], ["two_of_clubs", "five_of_hearts", "king_of_hearts"]
    given = {"Ann.hand": others + aces, "Bob.hand": ["six_of_clubs"], "Cy.hand": ["six_of_hearts"]}
    game, bot = load("cheat").new_game(["Ann", "Bob", "Cy"], given=given), make_bot("greedy", 0)
    while game.to_act == ("Ann",):
        game.apply("Ann", bot.choose(Seat(game, "Ann")))
    assert sorted(game.zones()["laid"]) == aces
