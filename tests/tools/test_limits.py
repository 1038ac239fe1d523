from pathlib import Path

import pytest
from tools.toy import GAME

from interpreter import RuleFailure, RulesError, load
from rulelang import limits
from rulelang.source import Source


def stacked(variant):
    return load(Source("toy.rules", GAME), Source("my.rules", variant))


def nested(depth):
    heads = "".join(f"{' ' * level}if yes:\n" for level in range(1, depth))
    return f"change step act:\n{heads}{' ' * depth}ask current to rest"


def arguments(count):
    return f"define f({', '.join(f'a{n}: number' for n in range(count))}) = 1"


DEEP = "nested more than 100 levels deep"
AT_LOAD = {
    "line": ("#" * 20_000 + "\nset goal = 1", "#" * 20_001, "the limit is 20,000 a line"),
    "brackets": (f"set goal = {'(' * 100}1{')' * 100}", f"set goal = {'(' * 101}1{')' * 101}", DEEP),
    "operators": ("set goal = 1" + " * 1" * 90, "set goal = 1" + " * 1" * 2000, DEEP),
    "signs in a text": (f'card a: text "{{{"-" * 90}1}}"', f'card a: text "{{{"-" * 2000}1}}"', DEEP),
    "blocks": (nested(90), nested(102), DEEP),
    "branches": (
        'change step draw_card:\n if no: say "a"\n' + ' else if no: say "a"\n' * 90,
        'change step draw_card:\n if no: say "a"\n' + ' else if no: say "a"\n' * 1000,
        DEEP,
    ),
    "definitions": (
        "define a0 = 1\n" + "".join(f"define a{n + 1} = a{n}\n" for n in range(45)),
        "define a0 = 1\n" + "".join(f"define a{n + 1} = a{n}\n" for n in range(101)),
        DEEP,
    ),
    "cards": (
        "change card ruby: copies 9997",
        "change card ruby: copies 9998",
        "the limit is 10,000 in a game",
    ),
    "copies": (
        "change card ruby: copies 0",
        f"change card ruby: copies {10**15}",
        "the limit is 10,000 cards",
    ),
    "numbers": (f"set goal = {2**63 - 1}", f"set goal = {2**63}", "does not fit in 64 bits"),
    "digits": (f"set goal = {'0' * 5000}1", f"set goal = {'9' * 5000}", "does not fit in 64 bits"),
    "sums": (f"counter n = -{2**63 - 1} - 1", f"counter n = -{2**63 - 1} - 2", "does not fit in 64 bits"),
    "players": ("players 2 to 64", "players 2 to 65", "at most 64"),
    "arguments": (arguments(12), arguments(13), "the limit is 12"),
    "lists": (
        "setting a = numbers(1, 100000)",
        "setting a = numbers(1, 100001)",
        "the limit is 100,000 items",
    ),
}


@pytest.mark.parametrize("name", AT_LOAD)
def test_rules_within_a_limit_start_and_those_past_it_are_refused(name):
    within, past, message = AT_LOAD[name]
    assert stacked(within).new_game().to_act == ("P1",)
    with pytest.raises(RulesError, match=message) as failure:
        stacked(past)
    assert failure.value.problems[0].pos.source.name == "my.rules"


def test_the_size_of_a_file(toy, cli):
    start = b"extends toy\n"
    Path("my.rules").write_bytes(start.ljust(limits.FILE_BYTES))
    assert cli("check", "my.rules")[0] == 0
    Path("my.rules").write_bytes(start.ljust(limits.FILE_BYTES + 1))
    assert (
        cli("check", "my.rules")[2]
        == "my.rules:1:1: error: this file is too large: the limit is 10 MB a file\n"
    )


def test_a_chain_of_files(toy, write, cli):
    for number in range(101):
        write(f"extends {f'v{number - 1}' if number else 'toy'}", f"v{number}.rules")
    assert cli("check", "v99.rules")[0] == 0
    assert "files extend each other more than 100 deep" in cli("check", "v100.rules")[2]


@pytest.mark.parametrize("line", ["$\n", "Dear all\n"])
def test_a_file_of_nothing_but_errors_is_given_up(write, cli, line):
    _, out, err = cli("check", write(line * 50_000))
    assert out == "my.rules: 101 errors\n"
    assert "the limit is 100 syntax errors a file" in err


@pytest.mark.parametrize(
    ("block", "line", "message"),
    [
        ("while yes: n += 1", 4, "100,000 steps between two questions"),
        ("announce echo", 2, "the limit is 200 on the stack"),
        ("let x = [1]\n while yes: x += x", 5, "the limit is 100,000 items"),
        ("n = count(numbers(1, n * 100000))", 4, "the limit is 100,000 items"),
        ("while yes: n *= n", 4, "does not fit in 64 bits"),
    ],
)
def test_a_limit_in_play_names_itself_and_leaves_the_game_as_it_was(block, line, message):
    game = stacked(f"counter n = 2\nevent echo: announce echo\nchange move rest:\n {block}").new_game()
    before = game.view("P1")
    with pytest.raises(RuleFailure, match=message) as failure:
        game.apply("P1", "rest")
    assert failure.value.problems[0].pos.brief == f"my.rules:{line}"
    assert game.view("P1") == before


def test_the_docs_state_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = [row.split("|")[2].strip() for row in page.splitlines() if row.startswith("| ")]
    numbers = {name: value for name, value in vars(limits).items() if isinstance(value, int)}
    for name in numbers.keys() - {"LANGUAGE_VERSION", "FILE_BYTES", "SMALLEST_NUMBER", "LARGEST_NUMBER"}:
        assert f"{numbers[name]:,}" in stated, name
    assert f"{limits.FILE_BYTES // 10**6} MB" in stated


@pytest.mark.parametrize(
    "line",
    [
        "repeat 20000 times: announce charge(current, left(current), 1)",
        "repeat 99999 times: n += sum(rent_of(current, c) for c in colour)",
    ],
)
def test_long_loops_of_a_shipped_games_own_parts_are_within_the_budget(line):
    rules = load(Source("my.rules", f"extends deal\ncounter n\nstep long before deal_hands:\n    {line}"))
    assert rules.new_game().to_act == ("P1",)
