"""A game that is over in a dozen moves, and ways to study it."""

import json
import subprocess
import sys
import time

import pytest

RACE = """
game "Race"
players 2 to 4
uses drawing

setting goal = 2 from 1 to 9
counter points of each player

card dash:
    title "Dash"
    copies 8
    play: announce gain(me)

card block:
    title "Block"
    copies 3
    answer threat: gain when threat.actor is not me: cancel threat

card dud:
    title "Dud"
    copies 4

event gain(actor: player):
    actor.points += 1
    if actor.points >= goal: actor wins

setup:
    step mix: shuffle deck
    step hand_out:
        for p in players: announce draw(p, 1)

turn:
    step stop:
        if turn_number > 12: the game is drawn
    step take: announce draw(current, 1)
    step act: ask current to play or toss

move play(card from me.hand) also to answer: perform card
move toss(card from me.hand): put card in discard

rule spent:
    before play: put card in discard
"""

# After some games in a process that has STALL set, this bot names the process in that file and stalls.
STALLING = """
import os, pathlib, time

made = 0

class Bot:
    def __init__(self, seed):
        global made
        made += 1
        self.seed = seed
        if made > 12 and os.environ.get("STALL"):
            pathlib.Path(f"{os.environ['STALL']}.{os.getpid()}").touch()
            time.sleep(600)

    def choose(self, seat):
        return seat.moves[self.seed % len(seat.moves)]
"""


@pytest.fixture
def race(write):
    return write(RACE, "race.rules")


@pytest.fixture
def stalling(write):
    write(STALLING, "stalling.py")
    return "stalling:Bot"


@pytest.fixture
def study(cli, monkeypatch):
    """Run a command between random bots in this process, unless the words say otherwise."""
    monkeypatch.setattr("interpreter.studies.divergence.MOVES", 500)

    def study(command, *words):
        usual = {"--bots": "random", "--games": 60} | ({} if "--scheduler" in words else {"--jobs": 1})
        return cli(command, *words, *(w for pair in usual.items() if pair[0] not in words for w in pair))

    return study


@pytest.fixture
def figures(study):
    def figures(command, *words, code=0):
        found, out, err = study(command, *words, "--json")
        assert found == code, err
        return json.loads(out)

    return figures


@pytest.fixture
def start():
    """Start `python -m …` as a process that does not outlive the test."""
    started = []

    def start(*words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        started.append(subprocess.Popen([sys.executable, "-m", *map(str, words)], **pipes | options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def until():
    def until(look):
        """The first true value. The deadline only keeps a broken test from hanging."""
        deadline = time.monotonic() + 180
        while not (found := look()):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return found

    return until
