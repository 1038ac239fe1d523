"""Rules at the engine's edges: endless and heavy work, deep chains, imagined games and pickles."""

import pickle
from pathlib import Path

import pytest

from interpreter import RuleFailure, load
from interpreter.game import rules as rules_module
from rulelang import limits
from rulelang.diagnostics import UsageError
from rulelang.source import Source

FILES = Path(__file__).with_name("faults")
GAME = """game "G" "g"
players 2
zone deck is face down
zone pile is face up
counter n
counter xs: list of number
turn:
    step s: ask current to go
"""


def going(*lines, parts="", cards=10):
    block = "".join(f"    {line}\n" for line in lines)
    game = load(Source("g.rules", f"{GAME}card c: copies {cards}\n{parts}\nmove go:\n{block}")).new_game(2)
    game.apply("P1", "go")
    game.hint("score", "P1")
    return game


def chain(first, link, length):
    return "\n".join([first, *(link.format(n + 1, n) for n in range(length))])


@pytest.fixture
def little_work(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 1_000_000)


ENDLESS = "(every a in numbers(1, 100000) has every b in numbers(1, 100000) has a + b + n > 0)"
LONG = "xs = numbers(1, 20000)"
TOO_MUCH = {
    "rule": (["n += 1"], f"rule r:\n    after turn when {ENDLESS}: n += 1"),
    "whenever": (["n += 1"], f"rule r:\n    whenever {ENDLESS}: n += 1"),
    "condition": ([f"needs x: {ENDLESS}"], ""),
    "hint": (["n += 1"], f"hint score(p: player) = 1 if {ENDLESS} else 0"),
    "result": (["me wins"], f"result(p: player) = 1 if {ENDLESS} else 0"),
    "repeats": (["repeat 100000 times:", "    repeat 100000 times: n += 1"], ""),
    "searching": ([LONG, "for a in xs:", "    if 0 in xs: n += 1"], ""),
    "subtracting": ([LONG, "for a in xs: n = count(xs - xs)"], ""),
    "ranking": ([LONG, "for a in xs: n = highest b in xs by b"], ""),
    "shuffling": (["repeat 100000 times: shuffle deck"], ""),
    "values": (
        ["n = d30(1)"],
        chain("define d0(x: number) = x + n", "define d{0}(x: number) = d{1}(x) - d{1}(1)", 30),
    ),
    "blocks": (["d40"], chain("define d0: n += 1", "define d{0}:\n    d{1}\n    d{1}", 40)),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_endless_work_is_refused_wherever_it_is(name, little_work):
    lines, parts = TOO_MUCH[name]
    with pytest.raises(RuleFailure, match="this takes too long"):
        going(*lines, parts=parts)


@pytest.mark.parametrize("name", ["nested_loops", "many_combinations"])
def test_the_innermost_loop_is_blamed(name, little_work):
    with pytest.raises(RuleFailure, match="this takes too long") as failure:
        load(FILES / f"{name}.rules").new_game(2)
    assert failure.value.problems[0].pos.line == 13


HEAVY = {
    "nested loops": (["for a in numbers(1, 2000):", "    for b in numbers(1, 2000): n += 1"], 10, 4_000_000),
    "large deck": (
        ["shuffle deck", "while any deck: put top(deck) in pile", "n = count(pile)"],
        10_000,
        10_000,
    ),
    "short list": (["xs = [0, 1, 2]", "repeat 50000 times:", "    if n in xs: n += 1"], 10, 3),
    "growing list": (["repeat 10000 times: xs += 1", "n = count(xs)"], 10, 10_000),
}


@pytest.mark.parametrize("name", HEAVY)
def test_heavy_work_that_ends_still_plays(name):
    lines, cards, n = HEAVY[name]
    assert going(*lines, cards=cards).view(None)["counters"]["n"] == n


def test_thousands_of_events_that_nobody_can_answer_still_play(tmp_path):
    (tmp_path / "tolls.rules").write_text(
        "extends deal\nchange step draw_cards:\n"
        "    repeat 5000 times: announce charge(first(players), last(players), 1)\n"
    )
    assert load(tmp_path / "tolls.rules").new_game(2).to_act


def test_many_moves_are_all_listed():
    assert len(set(load(FILES / "many_moves.rules").new_game(2).legal_moves("P1"))) == 22**3


def test_events_and_definitions_nest_deeper_than_pythons_stack():
    parts = chain("define d0:\n    n += 1\n    if n < 190: announce e", "define d{0}: d{1}", 40)
    assert going("announce e", parts=f"{parts}\nevent e: d40").view(None)["counters"]["n"] == 190


def test_a_chain_of_events_stops_at_the_limit():
    with pytest.raises(RuleFailure, match="the limit is 200 on the stack"):
        going("announce e300", parts=chain("event e0: n += 1", "event e{0}: announce e{1}", 300))


def test_a_failure_in_the_turn_itself_shows_the_stack():
    with pytest.raises(RuleFailure, match="divides by zero") as failure:
        going("n = 0", parts="rule r:\n    before turn when turn_number = 2: n = 1 / n")
    assert "turn: actor P2" in failure.value.problems[0].advice


def test_an_event_may_have_a_line_without_values():
    assert going("announce e", parts="event e: the game is drawn").over


@pytest.mark.parametrize("options", [{}, {"cover": True}, {"trace": True}, {"caches": False}])
def test_a_bare_event_as_an_argument_is_worked_out_late_in_every_mode(options):
    game = load(FILES / "inlined_argument.rules").with_options(**options).new_game(2)
    game.apply("P1", "end")
    assert game.turn == 2


def test_a_number_in_a_list_has_64_bits():
    with pytest.raises(RuleFailure, match="does not fit in 64 bits") as failure:
        load(FILES / "overflow_in_a_list.rules").new_game(2)
    assert failure.value.problems[0].pos.line == 6


def test_each_scenario_takes_its_own_blame(cli):
    code, out, err = cli("test", FILES / "wrong_scenario_blamed.rules")
    assert code == 1 and "rules:11:12" in out + err and "rules:6:" not in out + err


@pytest.mark.parametrize("value", ["some k in [1, 0] has 1 / k = 1", "[1, 2] = [2, 1]"])
def test_a_setting_means_what_it_would_in_play(value):
    game = going("if known: n += 1", f"if {value}: n += 1", parts=f"setting known = {value}")
    assert game.view(None)["counters"]["n"] == 2


def test_an_always_does_not_fail_an_imagined_game():
    game = load(FILES / "always_in_imagined_games.rules").new_game(2)
    imagined = [game.imagine("P1", seed) for seed in range(20)]
    assert any("bomb" not in each.zones()["deck"] for each in imagined)
    for each in imagined:
        each.apply("P1", "big")


def test_a_rare_hand_is_imagined_without_the_real_one():
    rules = load("bid", "open_auction")

    def position(secret):
        given = {"Ann.hand": ["money_4"] * 8, "Bob.hand": ["money_5"] * 8 + [secret]}
        game = rules.new_game(["Ann", "Bob"], seed=1, given=given)
        for move in ["end", *["bid money_4"] * 8, "done"]:
            game.apply("Ann", move)
        game.apply("Bob", "bid money_5")
        return game

    one, other = position("nope"), position("steal")
    assert all(one.imagine("Ann", seed).zones() == other.imagine("Ann", seed).zones() for seed in range(10))


def test_a_pickled_game_keeps_its_story():
    game = going('say "Hello."')
    assert "Hello." in [each.text for each in pickle.loads(pickle.dumps(game)).story]


def test_another_versions_pickle_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(rules_module, "code_digest", lambda: "other")
        data = pickle.dumps(going("n += 1"))
    with pytest.raises(UsageError, match="another version"):
        pickle.loads(data)


def test_a_pickle_of_the_first_release_is_refused():
    with pytest.raises(UsageError, match="another version"):
        pickle.loads((FILES / "first_release.pickle").read_bytes())
