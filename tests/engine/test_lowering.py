"""The lowered form of every shipped ruleset is well formed, and spells out what the engines must agree on."""

import pytest
from attrs import evolve

from interpreter import load
from rulelang.files.catalogue import games, house_rules
from rulelang.ir import model as m
from rulelang.ir.lowered import Do, Op
from rulelang.ir.lowering import Lowering
from rulelang.ir.printer import program_text
from rulelang.ir.verifier import problems
from rulelang.source import Source

TOY = """
game "Toy"
players 2
zone deck is face down
counter n of each player
counter boss: player
card c: text "c"
define many = every a in numbers(1, boss.n) has a > 0
move take(card from deck):
    if many: boss.n += count(deck) + 1
turn:
    step act:
        let spare = 1
        let times = 2
        for p in players: ask p to take times times
"""


def lowered(*rules):
    return Lowering(load(*rules).ruleset).program


@pytest.mark.parametrize("game", [each.name for each in games()])
def test_shipped_games_and_their_house_rules_verify(game):
    for stack in [(game,), *((game, rule.name) for rule in house_rules(game)[::4])]:
        assert problems(lowered(*stack)) == []


@pytest.mark.parametrize(
    "line",
    [
        "range!long_list(1, counter[0](require!nothing(counter[1])))",
        "!work(more(v0, 0))",  # A loop with no small bound pays for each round.
        "add!overflow(counter[0](require!nothing(counter[1])), add(count(cards(zone[0])), 1))",
        "ask[0](v2, max(list(v1, 0)))  pause 2 keeps v1 v2 v3 v4",
        "settle  pause 4",
    ],
)
def test_checks_charges_and_pauses_are_spelled_out(line):
    assert line in program_text(lowered(Source("toy.rules", TOY)))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda ask: evolve(ask, pause=None), "marked wrongly as a pause"),
        (lambda ask: evolve(ask, args=ask.args[::-1]), "has the wrong types"),
        (lambda ask: evolve(ask, pause=evolve(ask.pause, live=(9,))), "has not been set"),
        (lambda ask: evolve(ask, args=(evolve(ask.args[0], value=0), ask.args[1])), "holds no player"),
        (
            lambda ask: evolve(
                ask, args=(evolve(ask.args[0], op=Op.REQUIRE, args=ask.args[:1]), ask.args[1])
            ),
            "no check",
        ),
        (lambda ask: evolve(ask, op=Do.OFFER, pause=None), "outside a lister"),
    ],
)
def test_the_verifier_finds_damage(damage, message):
    program = lowered(Source("toy.rules", TOY))
    step = program.procedures[number := program.rules.turn[0]]
    *before, loop = step.body
    assert loop.args[0].type == m.PLAYERS
    step = evolve(step, body=(*before, evolve(loop, body=(damage(loop.body[-1]),))))
    procedures = (*program.procedures[:number], step, *program.procedures[number + 1 :])
    assert any(message in each for each in problems(evolve(program, procedures=procedures)))
