"""Naming a bot: the shipped ones, their budgets, and a user's own."""

import pickle
import sys

import pytest

from interpreter import load
from interpreter.bots import BotError, Seat, is_shipped, make_bot

BOTS = """
    import helper_of_my_bots

    def last(seat):
        return seat.moves[-1]

    class Seeded:
        def __init__(self, seed):
            self.seed = seed

        def choose(self, seat):
            return seat.moves[self.seed]

    class Plain:
        def choose(self, seat):
            return "  END "

    ready = Plain()
    number = 3

    def look_up(view):
        return view["nowhere"]

    def raises(seat):
        return look_up(seat.view())

    def quits(seat):
        raise SystemExit

    def illegal(seat):
        return "pay money_1"

    def forgets(seat):
        seat.moves[0]

    class Needy:
        def __init__(self, seed, depth):
            pass
    """


@pytest.fixture(autouse=True)
def my_bots(write, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path[:])
    write(BOTS, "my_bots.py")
    write("", "helper_of_my_bots.py")
    write("def broken(:\n", "typo.py")
    write("import not_installed_anywhere\n", "needs.py")
    write("def first(seat):\n    return seat.moves[0]\n", "random.py")
    write("def first(seat):\n    return seat.moves[0]\n", "folder_of_bots/inner.py")
    yield
    for name in ("helper_of_my_bots", "folder_of_bots", "folder_of_bots.inner"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("name", "index"),
    [
        ("my_bots:last", -1),
        ("my_bots:Seeded", 2),
        ("my_bots:Plain", -1),
        ("my_bots:ready", -1),
        ("my_bots.py:last", -1),
        ("random:first", 0),
        ("folder_of_bots.inner:first", 0),
        ("folder_of_bots/inner.py:first", 0),
    ],
)
def test_the_forms_of_a_users_bot(name, index):
    seat = Seat(load("deal").new_game(), "P1")
    move = make_bot(name, 2).choose(seat)
    assert (move, move.verb) == (seat.moves[index], seat.moves[index].verb)
    assert not is_shipped(name)


def test_a_users_bot_plays_a_whole_game(cli):
    code, out, _ = cli("run", "crazy_eights", "--bots", "my_bots:last,greedy")
    assert code == 0
    assert out.endswith("wins.\n")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (
            "my_bot:last",
            "no module called `my_bot`, in the current folder or installed. Did you mean `my_bots`?",
        ),
        ("gone.py:last", "there is no file `gone.py`"),
        ("my_bots:lats", "`my_bots` has nothing called `lats`. Did you mean `last`?"),
        ("my_bots:", "is named as in `my_bots:careful`"),
        ("my_bots:number", "`my_bots:number` is not a bot"),
        ("my_bots:Needy", "could not be made: TypeError"),
        ("typo:broken", "typo.py:1:1: error: the bot `typo:broken` could not be imported: SyntaxError"),
        ("needs:x", "needs.py:1:1: error: the bot `needs:x` could not be imported: ModuleNotFoundError"),
        ("my_bots:raises", "my_bots.py:21:5: error: the bot `my_bots:raises` failed: KeyError: 'nowhere'"),
        ("my_bots:raises", "my_bots.py:24:5: note: called from here"),
        ("my_bots:quits", "failed: SystemExit"),
        ("my_bots:illegal", "gave the illegal move `pay money_1`: "),
        ("my_bots:forgets", "gave None, which is not a move\n  In turn 1, the legal moves of P1 were `"),
        ("gredy", "Did you mean `greedy`?"),
        ("greedy=3", "only `search` and `learned` do"),
        ("learned=2s", "give the games to learn from"),
        ("search:500", "Did you mean `search=500`?"),
        *((f"search={budget}", "is not a budget") for budget in ("", "0", "0s", "-1", "1.5", "infs", "1m")),
    ],
)
def test_a_mistake_is_named(name, message, cli):
    code, _, err = cli("run", "deal", "--bots", name)
    assert code == 2
    assert message in err


def test_a_bots_error_can_cross_between_processes():
    with pytest.raises(BotError) as caught:
        make_bot("typo:broken", 0)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


@pytest.mark.parametrize("name", ["random", "Greedy", "search", "search=5", "SEARCH=.01s"])
def test_the_shipped_names(name):
    seat = Seat(load("crazy_eights").new_game(), "P1")
    assert is_shipped(name)
    assert make_bot(name, 0).choose(seat) in seat.moves
